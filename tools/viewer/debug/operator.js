// The debugger's connections to a server. They are apart from the game's, so that a token pasted in
// the middle of a game does not cost the player its place.
import { goToRoom, recall, remember, room, server } from "../address.js";
import { byId, html, render } from "../dom.js";
import { Client, FoliotError } from "../foliot.js";
import { askForToken, checkToken, isAboutToken } from "../token.js";
import { Debugger } from "./debugger.js";

/** @typedef {import("../game.js").Data} Data */

const POLL_MS = 100;
const RETRY_MS = 1500;
const ROOMS_MS = 3000;
const OVERVIEW_RATE = 10;

export class Operator {
  /** @type {Client | undefined} */
  #client;
  /** A player is sent only what it can see, so while the page plays, this watches the rest.
   * @type {Client | undefined} */
  #overview;
  #room = room ?? "main";
  #isPlaying = false;
  #admitted;
  #roomsListedAt = -Infinity;
  #asking = new AbortController();

  /** @param {import("../screen.js").Screen} screen @param {() => void} admitted Called when a token is accepted. */
  constructor(screen, admitted) {
    this.#admitted = admitted;
    this.debug = new Debugger(screen, async (command, args) => {
      if (!this.#client) throw new FoliotError("disconnected", "not connected");
      return this.#client.request(command, { room: this.#room, ...args });
    });
    byId("debug").onclick = () => (this.#client ? this.debug.reveal(!this.debug.isShown) : this.#askToOpen());
    byId("match").onchange = () => goToRoom(byId("match").value);
  }

  /** Takes each welcome that the page gets. @param {Data} welcome */
  meet(welcome) {
    this.#room = welcome.room ?? this.#room;
    this.#isPlaying = welcome.player != null;
    this.debug.meet(welcome);
    // The operator's token was given where the page asked for a player's.
    const token = recall("join");
    if (!welcome.operator || !token) return;
    remember("token", token);
    remember("join", undefined);
    void this.open(token);
  }

  /** @param {import("../game.js").World} world What the page itself is sent. */
  show(world) {
    const overview = this.#overview?.world;
    this.debug.show(world, overview?.epoch === world.epoch && overview.entities.size ? overview : world);
  }

  /** @param {string} token */
  async open(token) {
    const problem = checkToken(token);
    this.#asking.abort();
    this.#client?.close();
    if (problem) return this.#refuse(problem);
    const client = new Client(server, { role: "operator", token, patience: 0 });
    const isNew = !this.#client || token !== recall("token");
    this.#client = client;
    try {
      await client.ready;
      remember("token", token);
      if (isNew || !this.debug.hasBeenShown) this.debug.reveal(true);
      this.debug.forget();
      this.#admitted();
      while (client.status === "open") await this.#poll(client, token);
    } catch (error) {
      if (!(error instanceof FoliotError)) throw error;
    }
    if (client !== this.#client) return;
    this.#watchAll(undefined);
    if (client.failure && isAboutToken(client.failure)) this.#refuse(`The server refused that token: ${client.failure.message}.`);
    else setTimeout(() => client === this.#client && this.open(token), RETRY_MS);
  }

  /** @param {string} problem */
  #refuse(problem) {
    this.#client = undefined;
    remember("token", undefined);
    this.debug.reveal(false);
    void this.#askToOpen(problem);
  }

  /** @param {string} [problem] */
  async #askToOpen(problem) {
    this.#asking = new AbortController();
    const token = await askForToken({
      title: "The debugger needs the operator's token",
      hint: "The command “foliot ctl link” prints an address that holds it.",
      problem,
      signal: this.#asking.signal,
    });
    if (token) void this.open(token);
  }

  /** @param {Client} client @param {string} token */
  async #poll(client, token) {
    const isSeen = this.debug.isShown && !document.hidden;
    this.#watchAll(isSeen && this.#isPlaying ? token : undefined);
    if (isSeen) await Promise.all([this.debug.poll(), this.#listRooms(client)]);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  /** @param {string | undefined} token Undefined stops it. */
  #watchAll(token) {
    if (token) {
      this.#overview ??= new Client(server, { role: "spectator", room: this.#room, token, rate: OVERVIEW_RATE });
    } else {
      this.#overview?.close();
      this.#overview = undefined;
    }
  }

  /** @param {Client} client */
  async #listRooms(client) {
    if (performance.now() - this.#roomsListedAt < ROOMS_MS || document.activeElement === byId("match")) return;
    this.#roomsListedAt = performance.now();
    const { rooms } = await client.request("rooms");
    const names = [...new Set([...rooms.map((/** @type {Data} */ each) => each.room), this.#room])];
    render(byId("match"), names, () => names.map((name) => html("option", { value: name }, `room ${name}`)));
    byId("match").value = this.#room;
  }
}
