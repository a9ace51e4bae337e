// Turns keys, the pointer and the controls on the screen into the game's inputs.
import { byId, isForBrowser } from "../dom.js";
import { say } from "../notices.js";
import { bind, followsPointer, lean } from "./bindings.js";
import { showLegend } from "./legend.js";
import { showTouchControls } from "./touch.js";

/** @typedef {import("./bindings.js").Binding} Binding */

// The pointer can move on every picture, which would soon pass the server's limit on messages.
const AIM_INTERVAL_MS = 50;

export class Controls {
  #client;
  #stage;
  #inputs;
  #closing = new AbortController();
  /** The keys that are down, and the inputs whose buttons on the screen are. @type {Set<string | Binding>} */
  #down = new Set();
  /** How far each stick is pushed, as [right, down] within a circle of 1. @type {Map<Binding, number[]>} */
  #sticks = new Map();
  /** Which option each input is sent with. @type {Map<Binding, string>} */
  #chosen;
  /** The input that the next press on the picture sends, with its place. @type {Binding | undefined} */
  #armed;
  /** What each held input was last set to, as JSON. @type {Map<string, string>} */
  #sent = new Map();
  /** @type {number[] | undefined} */
  #pointer;
  /** The last way that the player walked or aimed, to aim a signal by when there is no pointer. */
  #heading = [1, 0];
  #aimedAt = 0;

  /**
   * @param {import("../foliot.js").Client} client
   * @param {import("../draw/stage.js").Stage} stage
   * @param {import("../game.js").Input[]} inputs
   * @param {() => boolean} areClicksTaken Whether a press on the picture is the debugger's.
   */
  constructor(client, stage, inputs, areClicksTaken) {
    this.#client = client;
    this.#stage = stage;
    this.#inputs = bind(inputs);
    this.#chosen = new Map(this.#inputs.map((input) => [input, input.options[0]]));
    showLegend(this, this.#inputs);
    showTouchControls(this, this.#inputs);
    this.#listenToKeys();
    this.#listenToPointer(stage.canvas, areClicksTaken);
    this.#light();
  }

  close() {
    this.#closing.abort();
  }

  /** Keeps aiming at the pointer, which the player may walk past, and follows the sticks. */
  update() {
    if (performance.now() - this.#aimedAt < AIM_INTERVAL_MS) return;
    this.#aimedAt = performance.now();
    this.#hold();
  }

  /** @param {string | Binding} key A key's code, or an input for its button on the screen. */
  press(key) {
    if (this.#down.has(key)) return;
    this.#down.add(key);
    this.#hold();
    for (const input of this.#inputs) {
      const option = input.options[input.optionKeys.findIndex((code) => code === key)];
      if (option !== undefined) this.choose(input, option);
      else if (input.type === "signal" && (key === input || input.keys.some((code) => code === key))) this.#send(input);
    }
    this.#light();
  }

  /** @param {string | Binding} key */
  release(key) {
    if (!this.#down.delete(key)) return;
    this.#hold();
    this.#light();
  }

  /** @param {Binding} input @param {string} option */
  choose(input, option) {
    this.#chosen.set(input, option);
    if (!input.keys.length) this.#send(input);
    else if (input.points) this.#arm(input);
    this.#light();
  }

  /** @param {Binding} input @param {number[] | undefined} way Undefined lets the stick go. */
  tilt(input, way) {
    if (way) this.#sticks.set(input, way);
    else if (this.#sticks.delete(input)) this.#hold();
    // One thumb cannot both aim and press a button, so the stick that aims is the left button too.
    if (input.aims && way?.some(Boolean)) this.press("Mouse0");
    else if (input.aims) this.release("Mouse0");
  }

  #listenToKeys() {
    const options = { signal: this.#closing.signal };
    addEventListener("keydown", (event) => {
      if (isForBrowser(event) || !this.#isBound(event.code)) return;
      event.preventDefault();
      this.press(event.code);
    }, options);
    addEventListener("keyup", (event) => this.release(event.code), options);
    // A key that is let go in another window sends no keyup here.
    addEventListener("blur", () => this.#down.forEach((key) => this.release(key)), options);
  }

  /** @param {HTMLCanvasElement} canvas @param {() => boolean} areClicksTaken */
  #listenToPointer(canvas, areClicksTaken) {
    const options = { signal: this.#closing.signal };
    /** @param {MouseEvent} event */
    const point = (event) => (this.#pointer = [event.offsetX, event.offsetY]);
    /** @param {MouseEvent} event */
    const click = (event) => {
      point(event);
      if (areClicksTaken()) return;
      if (this.#armed && event.button === 0) this.#send(this.#armed);
      else this.press(`Mouse${event.button}`);
    };
    // Pointer events tell only of a mouse's first button, and mouse events tell of a finger too late.
    canvas.addEventListener("mousedown", click, options);
    addEventListener("mouseup", (event) => this.release(`Mouse${event.button}`), options);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "mouse") return;
      event.preventDefault();
      click(event);
    }, options);
    canvas.addEventListener("pointermove", point, options);
    canvas.addEventListener("pointerleave", (event) => {
      this.#pointer = undefined;
      if (event.pointerType !== "mouse") this.release("Mouse0");
    }, options);
    canvas.addEventListener("contextmenu", (event) => {
      if (this.#isBound("Mouse2")) event.preventDefault();
    }, options);
  }

  /** @param {string} code */
  #isBound(code) {
    return this.#inputs.some(({ keys, optionKeys }) => keys.includes(code) || optionKeys.includes(code));
  }

  /** Shows on the screen what is down, chosen and armed. */
  #light() {
    for (const element of document.querySelectorAll("[data-input]")) {
      const { input: name, code, option } = /** @type {HTMLElement} */ (element).dataset;
      const input = /** @type {Binding} */ (this.#inputs.find((each) => each.name === name));
      const isChoice = input.keys.length > 0 || input === this.#armed;
      const isDown = this.#down.has(code ?? input) || (option === undefined && input === this.#armed);
      element.classList.toggle("down", isDown);
      element.classList.toggle("chosen", isChoice && option !== undefined && option === this.#chosen.get(input));
    }
    byId("stage").classList.toggle("armed", Boolean(this.#armed));
  }

  /** @param {Binding} input */
  #arm(input) {
    this.#armed = input;
    if (!input.keys.includes("Mouse0")) say("news", `${input.label}: now pick a place.`);
  }

  /** Sends a signal. One that needs a place waits for a press on the picture, if the pointer is not on it.
   * @param {Binding} input */
  #send(input) {
    const vector = input.points ? this.#place() : input.aims ? this.#aim(input, this.#heading) : undefined;
    if (input.points && !vector) return this.#arm(input);
    this.#client.signal(input.name, { vector, label: this.#chosen.get(input) });
    if (input !== this.#armed) return;
    this.#armed = undefined;
    say("news", "");
    this.#light();
  }

  /** Sends the held inputs that have changed. */
  #hold() {
    const changes = this.#inputs
      .flatMap((input) => {
        const value = input.type === "signal" ? undefined : this.#valueOf(input);
        return value === undefined ? [] : [/** @type {const} */ ([input.name, value])];
      })
      .filter(([name, value]) => this.#sent.get(name) !== JSON.stringify(value));
    if (!changes.length) return;
    for (const [name, value] of changes) this.#sent.set(name, JSON.stringify(value));
    this.#client.set(Object.fromEntries(changes));
  }

  /** Undefined leaves it as it is. @param {Binding} input */
  #valueOf(input) {
    if (input.type === "bool") return this.#down.has(input) || input.keys.some((key) => this.#down.has(key));
    if (input.points) return this.#place();
    const stick = this.#sticks.get(input);
    // With no pointer it is zero, which a game can take as a wish for help in aiming.
    if (followsPointer(input) && !stick) return this.#aim(input, [0, 0]);
    const way = stick ?? lean(input, this.#down);
    if (input.type === "number") return way[0] * input.power;
    if (way.some(Boolean)) this.#heading = way;
    return this.#vector(way, input.power * (input.aims ? 1 : Math.min(Math.hypot(...way), 1)));
  }

  #place() {
    return this.#pointer && this.#stage.placeAt(this.#pointer)?.map((part) => Number(part.toFixed(3)));
  }

  /** @param {Binding} input @param {number[]} otherwise */
  #aim(input, otherwise) {
    return this.#vector((this.#pointer && this.#stage.wayTo(this.#pointer)) ?? otherwise, input.power);
  }

  /** A way across the screen as a vector of the world. @param {number[]} way @param {number} length */
  #vector([right, down], length) {
    const scale = length / (Math.hypot(right, down) || 1);
    return this.#stage.camera.alongFloor(right * scale, down * scale)
      .map((part) => Number(part.toPrecision(3)));
  }
}
