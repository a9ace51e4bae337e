// The operator's side of the page. It has a connection of its own, so that a token pasted in the
// middle of a game does not cost the player its place.
import { remember, room, server } from "../address.js";
import { askForToken } from "../ask.js";
import { byId, isForBrowser } from "../dom.js";
import { Client, FoliotError } from "../foliot.js";
import { Inspector } from "./inspector.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {(command: string, args?: Data) => Promise<Data>} Request
 */

const POLL_MS = 100;
const RETRY_MS = 1500;

export class Debugger {
  /** @type {Client | undefined} */
  #client;
  /** @type {import("../game.js").Game | undefined} */
  #game;
  #isShown = false;
  /** @type {Request} */
  #request = async (command, args) => {
    if (!this.#client) throw new FoliotError("disconnected", "not connected");
    return this.#client.request(command, { room, ...args });
  };
  #timeline = new Timeline(this.#request);
  #inspector = new Inspector(this.#request, (input) => this.#timeline.order("input", { input }));

  /** @param {HTMLCanvasElement} canvas @param {(pixel: number[]) => number | undefined} pick */
  constructor(canvas, pick) {
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const id = this.#isShown ? pick([offsetX, offsetY]) : undefined;
      if (id) this.#inspector.select(id);
    });
    byId("debug").onclick = () => {
      if (this.#client) this.#reveal(!this.#isShown);
      else this.#askToOpen("`foliot ctl link` prints an address that holds it.");
    };
    // A moment later, when it is known whether the game has taken the key for itself.
    addEventListener("keydown", (event) => setTimeout(() => this.#obey(event)));
  }

  get selected() {
    return this.#isShown ? this.#inspector.selected : undefined;
  }

  get hasOverlay() {
    return this.#isShown && byId("overlay").checked;
  }

  /** @param {string} token */
  async open(token) {
    this.#client?.close();
    const client = new Client(server, { role: "operator", token, patience: 0 });
    this.#client = client;
    try {
      await client.ready;
      remember("token", token);
      this.#reveal(true);
      this.#inspector.forgetGame();
      while (client.status === "open") await this.#poll();
    } catch (error) {
      if (!(error instanceof FoliotError)) throw error;
    }
    if (client !== this.#client) return;
    if (client.failure?.code === "bad_token") {
      this.#client = undefined;
      remember("token", undefined);
      this.#reveal(false);
      this.#askToOpen("The server refused that token. `foliot ctl link` prints the right one.");
    } else {
      setTimeout(() => client === this.#client && this.open(token), RETRY_MS);
    }
  }

  /** Takes each game that the page is welcomed to. @param {import("../game.js").Game} game */
  meet(game) {
    this.#game = game;
    this.#inspector.forgetGame();
  }

  /** @param {import("../game.js").World} world */
  show(world) {
    if (this.#isShown && this.#game) this.#inspector.show(this.#game, world);
  }

  /** @param {string} hint */
  #askToOpen(hint) {
    askForToken("The debugger needs the operator's token", hint, (token) => void this.open(token));
  }

  /** @param {boolean} isShown */
  #reveal(isShown) {
    this.#isShown = isShown;
    byId("inspector").hidden = byId("timeline").hidden = !isShown;
    byId("about").hidden = isShown;
  }

  async #poll() {
    if (this.#isShown && !document.hidden) {
      await Promise.all([this.#timeline.poll(), this.#inspector.poll()])
        .catch((error) => this.#timeline.complain(error));
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  /** @param {KeyboardEvent} event */
  #obey(event) {
    if (!this.#isShown || event.defaultPrevented || isForBrowser(event)) return;
    const button = { KeyP: "pause", Comma: "back", Period: "forward", Escape: "deselect" }[event.code];
    if (button) byId(button).click();
  }
}
