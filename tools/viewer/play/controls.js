// Turns keys, the pointer and the keys drawn on screen into the game's inputs.
import { byId, html, isForBrowser } from "../dom.js";
import { bind, capOf, followsPointer, lean, shownKeys } from "./bindings.js";

/** @typedef {import("../game.js").Input} Input */

// The pointer can move on every picture, which would soon pass the server's limit on messages.
const AIM_INTERVAL_MS = 50;

export class Controls {
  #client;
  #stage;
  #inputs;
  #closing = new AbortController();
  /** @type {Set<string>} */
  #down = new Set();
  /** What each held input was last set to, as JSON. @type {Map<string, string>} */
  #sent = new Map();
  /** @type {number[] | undefined} */
  #pointer;
  /** The last way that the player walked, to aim a signal by when there is no pointer. */
  #heading = [1, 0];
  #aimedAt = 0;

  /**
   * @param {import("../foliot.js").Client} client
   * @param {import("../draw/stage.js").Stage} stage
   * @param {Input[]} inputs
   */
  constructor(client, stage, inputs) {
    this.#client = client;
    this.#stage = stage;
    this.#inputs = bind(inputs);
    byId("controls").replaceChildren(...this.#inputs.map((input) => this.#legend(input)));
    this.#listen(stage.canvas);
  }

  close() {
    this.#closing.abort();
  }

  /** Keeps aiming at the pointer, which the player may walk past. */
  update() {
    if (performance.now() - this.#aimedAt < AIM_INTERVAL_MS) return;
    this.#aimedAt = performance.now();
    this.#hold();
  }

  /** @param {HTMLCanvasElement} canvas */
  #listen(canvas) {
    const options = { signal: this.#closing.signal };
    /** @param {PointerEvent} event */
    const point = (event) => (this.#pointer = [event.offsetX, event.offsetY]);
    addEventListener("keydown", (event) => {
      if (isForBrowser(event) || !this.#isBound(event.code)) return;
      event.preventDefault();
      this.#press(event.code);
    }, options);
    addEventListener("keyup", (event) => this.#release(event.code), options);
    // A key that is let go in another window sends no keyup here.
    addEventListener("blur", () => this.#down.forEach((code) => this.#release(code)), options);
    addEventListener("mouseup", (event) => this.#release(`Mouse${event.button}`), options);
    canvas.addEventListener("mousedown", (event) => this.#press(`Mouse${event.button}`), options);
    canvas.addEventListener("pointermove", point, options);
    canvas.addEventListener("pointerdown", point, options);
    canvas.addEventListener("pointerleave", () => (this.#pointer = undefined), options);
    canvas.addEventListener("contextmenu", (event) => {
      if (this.#isBound("Mouse2")) event.preventDefault();
    }, options);
  }

  /** @param {Input} input */
  #legend(input) {
    const caps = shownKeys(input).map((code) => {
      const cap = html("kbd", { "data-code": code }, capOf(code));
      cap.onpointerdown = () => this.#press(code);
      cap.onpointerup = cap.onpointerleave = () => this.#release(code);
      return cap;
    });
    return html("span", {}, ...(followsPointer(input) ? [html("kbd", {}, "Mouse")] : caps), input.label);
  }

  /** @param {string} code */
  #isBound(code) {
    return this.#inputs.some((input) => input.keys.includes(code));
  }

  /** @param {string} code */
  #press(code) {
    if (this.#down.has(code)) return;
    this.#down.add(code);
    this.#changed();
    for (const input of this.#inputs) {
      if (input.type !== "signal" || !input.keys.includes(code)) continue;
      this.#client.signal(input.name, input.aims ? { vector: this.#aim(input, this.#heading) } : {});
    }
  }

  /** @param {string} code */
  #release(code) {
    if (this.#down.delete(code)) this.#changed();
  }

  #changed() {
    for (const cap of byId("controls").querySelectorAll("kbd")) {
      cap.classList.toggle("down", this.#down.has(cap.dataset.code ?? ""));
    }
    this.#hold();
  }

  /** Sends the held inputs that have changed. */
  #hold() {
    const changes = this.#inputs
      .filter((input) => input.type !== "signal")
      .map((input) => /** @type {const} */ ([input.name, this.#valueOf(input)]))
      .filter(([name, value]) => this.#sent.get(name) !== JSON.stringify(value));
    if (!changes.length) return;
    for (const [name, value] of changes) this.#sent.set(name, JSON.stringify(value));
    this.#client.set(Object.fromEntries(changes));
  }

  /** @param {Input} input */
  #valueOf(input) {
    if (input.type === "bool") return input.keys.some((key) => this.#down.has(key));
    // With no pointer it is zero, which a game can take as a wish for help in aiming.
    if (followsPointer(input)) return this.#aim(input, [0, 0]);
    const way = lean(input, this.#down);
    if (input.type === "number") return way[0] * input.power;
    if (way.some(Boolean)) this.#heading = way;
    return this.#vector(way, input.power);
  }

  /** @param {Input} input @param {number[]} otherwise */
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
