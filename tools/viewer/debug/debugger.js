// The debugger's panels. They learn and do everything through the operator's requests, which a server
// answers (operator.js) or an exported page does (export/player.js).
import { byId, isForBrowser } from "../dom.js";
import { Ghost } from "./ghost.js";
import { Inspector } from "./inspector.js";
import { Timeline } from "./timeline.js";
import { Trace } from "./trace.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {import("../game.js").World} World
 * @typedef {(command: string, args?: Data) => Promise<Data>} Request
 */

/** @type {Record<string, string>} */
const SHORTCUTS = {
  KeyP: "pause", Comma: "back", Period: "forward", Escape: "deselect",
  BracketLeft: "previous-mark", BracketRight: "next-mark", Minus: "zoom-out", Equal: "zoom-in",
};

export class Debugger {
  isShown = false;
  hasBeenShown = false;
  #screen;
  #timeline;
  #inspector;
  #ghost;
  #trace;

  /** @param {import("../screen.js").Screen} screen @param {Request} request */
  constructor(screen, request) {
    this.#screen = screen;
    this.#timeline = new Timeline(request);
    this.#ghost = new Ghost(request);
    this.#trace = new Trace(request);
    this.#inspector = new Inspector(request, this.#timeline, this.#ghost);
    screen.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const id = this.takesClicks ? screen.stage?.pick([offsetX, offsetY]) : undefined;
      if (id) this.#inspector.select(id);
    });
    // A moment later, when it is known whether the game has taken the key for itself.
    addEventListener("keydown", (event) => setTimeout(() => this.#obey(event)));
  }

  /** Whether a click on the picture selects. It then does not go to the game. */
  get takesClicks() {
    return this.isShown && (byId("selects").checked || byId("selects-label").hidden);
  }

  /** What to add to the picture of a world. @param {World} world */
  choicesFor(world) {
    const hasOverlay = this.isShown && byId("overlay").checked;
    return {
      selected: this.isShown ? this.#inspector.selected : undefined,
      hasOverlay,
      ghost: this.isShown ? this.#ghost.follow(Math.floor(world.tick)) : undefined,
      trace: hasOverlay ? this.#trace.latest : undefined,
    };
  }

  /** @param {boolean} isShown */
  reveal(isShown) {
    this.isShown = isShown;
    this.hasBeenShown ||= isShown;
    byId("inspector").hidden = byId("timeline").hidden = !isShown;
    byId("about").hidden = isShown;
  }

  /** Takes each welcome that the page gets. @param {Data} welcome */
  meet(welcome) {
    byId("selects-label").hidden = welcome.player == null;
    this.forget();
  }

  /** Drops what it knows of the game, which may now be another. */
  forget() {
    this.#inspector.forgetGame();
    this.#timeline.forgetMarks();
  }

  /** @param {World} world @param {World} whole The same with every entity, and perhaps a little older. */
  show(world, whole = world) {
    const game = this.#screen.stage?.game;
    if (this.isShown && game) this.#inspector.show(game, world, whole);
  }

  async poll() {
    try {
      await this.#timeline.poll();
      const { status } = this.#timeline;
      const traced = byId("overlay").checked ? this.#inspector.selected : undefined;
      await Promise.all([this.#inspector.poll(), this.#ghost.poll(status), this.#trace.poll(status, traced)]);
    } catch (error) {
      this.#timeline.complain(error);
    }
  }

  /** @param {KeyboardEvent} event */
  #obey(event) {
    if (!this.isShown || event.defaultPrevented || isForBrowser(event) || !SHORTCUTS[event.code]) return;
    byId(SHORTCUTS[event.code]).click();
  }
}
