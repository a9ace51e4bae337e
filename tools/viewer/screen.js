// The picture and the HUD over it, whether the worlds come from a server or from an exported page.
import { byId } from "./dom.js";
import { Stage } from "./draw/stage.js";
import { Game } from "./game.js";
import { showGame, showWorld } from "./play/hud.js";

export class Screen {
  canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  /** Made anew by each welcome. @type {Stage | undefined} */
  stage;
  /** @type {number | undefined} */
  #player;

  constructor() {
    this.canvas.addEventListener("wheel", (event) => this.stage?.zoomBy(0.999 ** event.deltaY), { passive: true });
    // A button that kept the focus after a click would be pressed again by the game's Space.
    addEventListener("click", ({ target, detail }) => {
      if (detail && target instanceof Element && !target.closest("dialog")) target.closest("button")?.blur();
    });
  }

  /** @param {import("./game.js").Data} welcome */
  meet(welcome) {
    this.#player = welcome.player ?? undefined;
    this.stage = new Stage(this.canvas, new Game(welcome.game));
    showGame(this.stage.game, welcome);
    return this.stage;
  }

  /**
   * @param {import("./game.js").World} world @param {number} now In milliseconds.
   * @param {import("./debug/debugger.js").Debugger} debug
   */
  draw(world, now, debug) {
    const { stage } = this;
    if (!stage) return;
    stage.draw(world, now, { zone: byId("zones").value, ...debug.choicesFor(world) });
    showWorld(stage.game, world, stage.space, this.#player);
  }
}
