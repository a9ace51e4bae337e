// A connection that keeps its world up to date, and comes back after a drop.
import { Clock } from "./clock.js";
import { Decoder } from "./decoder.js";
import { damaged, FoliotError } from "./error.js";
import { openLink } from "./link.js";
import { Playback } from "./playback.js";
import { Prediction } from "./prediction.js";
import { Pulse } from "./pulse.js";

/**
 * @typedef {import("./world.js").Entity} Entity
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 * @typedef {import("./world.js").GameEvent} GameEvent
 *
 * @typedef {object} Options
 * @property {"player" | "spectator" | "operator"} [role] The default is "player".
 * @property {string} [name]
 * @property {string} [room]
 * @property {string} [token]
 * @property {string} [resume] An earlier client's `welcome.resume`, as after reloading a page.
 * @property {"packed" | "plain" | "json"} [encoding] The default is "packed".
 * @property {number} [rate] Frames a second.
 * @property {"all" | {zone?: string, radius?: number, center?: number[]}} [view]
 * @property {number} [patience] Seconds to keep trying after a dropped connection; 60 by default.
 * @property {number} [silence] Seconds without a message after which the link is dead; 4 by default.
 * @property {number} [delay] Seconds by which `sample` trails the server. By default it adapts.
 * @property {boolean | string | URL | Uint8Array} [predict] Runs the player's own entity ahead, in a
 *   game that allows it. It is predict.wasm, or where to fetch that; `true` fetches the server's.
 * @property {typeof WebSocket} [WebSocket] For a runtime without a global one.
 *
 * @typedef {"connecting" | "open" | "reconnecting" | "closed"} Status
 *
 * @typedef {object} Happenings What `on` can listen for, and what the listener is given.
 * @property {Message} welcome
 * @property {World} frame
 * @property {GameEvent} event As its frame arrives.
 * @property {GameEvent} effect The same event, when `sample` reaches its tick.
 * @property {Entity} appear When `sample` first has it.
 * @property {{entity: Entity, died: boolean}} vanish When `sample` no longer has it.
 * @property {Message} room The room was paused, rewound or the like: `{state, tick, cause?}`.
 * @property {Message} message
 * @property {FoliotError} error
 * @property {Status} status
 */

const PASSING_ERRORS = ["bad_input", "failed", "timeout"]; // Worth coming back after.

const closedByUser = () => new FoliotError("disconnected", "the client was closed");

export class Client {
  /** The latest `welcome`. @type {Message} */
  welcome = {};
  /** @type {Status} */
  status = "connecting";
  /** Why it closed, unless `close` did it. @type {FoliotError | null} */
  failure = null;
  /** "running", or what the latest `room` message said. @type {string} */
  roomState = "running";
  /** The server's time, and how good the link is. */
  clock = new Clock();

  #url;
  #options;
  #decoder = new Decoder();
  #playback = new Playback();
  /** @type {import("./link.js").Link | undefined} */
  #link;
  /** @type {Pulse | undefined} */
  #pulse;
  /** @type {Prediction | undefined} */
  #prediction;
  #attempt = 0; // Counts links, so that one which was given up is no longer heard.
  #droppedAt = 0;
  #isFresh = true; // No frame has come since the last welcome.
  /** @type {FoliotError | null} */
  #refusal = null; // The last message, if it was an error that ends the game.
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Message} */
  #held = {};
  #serial = 0;
  /** @type {Map<number, {resolve(result: any): void, reject(error: Error): void}>} */
  #waiting = new Map();
  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();

  /**
   * Starts to connect. Listeners that are added at once miss nothing.
   * @param {string | URL} url `ws://`, `wss://`, `http://`, `https://` or, in Node, `tcp://`.
   * @param {Options} [options]
   */
  constructor(url, options = {}) {
    this.#url = new URL(url);
    this.#options = options;
    /** Settles on the first frame, or on an operator's welcome. @type {Promise<Client>} */
    this.ready = new Promise((resolve, reject) => this.#waiting.set(0, { resolve, reject }));
    this.ready.catch(() => {}); // Whoever does not wait for it hears the `error` instead.
    void this.#open();
  }

  /** The world as of the newest frame. */
  get world() {
    return this.#decoder.world;
  }

  /** @returns {Message} */
  get game() {
    return this.welcome.game;
  }

  /** What predicts the player's entity, with its `tick` and last `correction`; or null. */
  get predictor() {
    return this.#livePrediction?.predictor ?? null;
  }

  /** A world that stands still has no ticks to run ahead of. */
  get #livePrediction() {
    return this.status === "open" && this.roomState === "running" ? this.#prediction : undefined;
  }

  /**
   * The world to draw now: a little behind the newest frame, with a fractional tick. With `predict`,
   * the player's own entity is ahead instead. It also tells the listeners of `appear`, `effect` and
   * `vanish` what the picture has reached.
   * @param {number} [now] In milliseconds, as `requestAnimationFrame` gives it.
   */
  sample(now = performance.now()) {
    const tickRate = this.welcome.tick_rate ?? 1;
    const { delay = this.clock.delay / 1000 } = this.#options;
    const world = this.#playback.sample(now, tickRate, delay * tickRate);
    const { appeared, effects, vanished } = this.#playback.changes();
    // After a rewind the same id may vanish and appear, and must end up there.
    for (const gone of vanished) this.#tell("vanish", gone);
    for (const entity of appeared) this.#tell("appear", entity);
    for (const event of effects) this.#tell("effect", event);
    return this.#livePrediction?.apply(world, now, this.clock.serverTick(now) + this.clock.lead) ?? world;
  }

  /**
   * @template {keyof Happenings} Name
   * @param {Name} name @param {(value: Happenings[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * The first world, from the present one on, for which `test` holds.
   * @param {(world: World) => unknown} test
   * @returns {Promise<World>}
   */
  async until(test) {
    await this.ready;
    if (test(this.world)) return this.world;
    const stop = this.on("frame", (world) => test(world) && this.#settle(-id, world));
    const id = ++this.#serial;
    return this.#expect(-id).finally(stop);
  }

  /**
   * Sets held inputs. They are sent again whenever the server may have forgotten them.
   * @param {Record<string, number | boolean | number[]>} inputs
   * @param {{tick?: number}} [more]
   * @returns {number} Its `seq`, which `world.ack` reaches once it has been applied.
   */
  set(inputs, more = {}) {
    this.#held = { ...this.#held, ...structuredClone(inputs) };
    return this.#input({ set: inputs, ...more });
  }

  /**
   * Sends a signal. One that is sent while reconnecting is dropped, since it would come late.
   * @param {string} signal
   * @param {{value?: number, vector?: number[], label?: string, tick?: number}} [more]
   */
  signal(signal, more = {}) {
    return this.#input({ signal, ...more });
  }

  /** The round trip, in milliseconds. */
  async ping() {
    const start = performance.now();
    await this.#ask({ type: "ping" });
    return performance.now() - start;
  }

  /**
   * Runs an operator's command, and gives its result.
   * @param {string} command @param {Message} [args] @returns {Promise<Message>}
   */
  async request(command, args = {}) {
    return (await this.#ask({ ...args, type: "request", command })).result;
  }

  /** Sends any message, if connected. @param {Message} message */
  send(message) {
    if (this.status === "open") this.#link?.send(JSON.stringify(message));
  }

  /** Gives up the player's place at once, and closes. After `close` it is kept for a while. */
  leave() {
    this.send({ type: "leave" });
    this.close();
  }

  close() {
    this.#stop(null);
  }

  /** @param {Message} keys */
  #input(keys) {
    const seq = ++this.#serial;
    const input = { type: "input", seq, ...keys };
    // It is stamped even in a paused room, or it would overtake one that was stamped just before.
    this.send("tick" in keys ? input : { ...input, tick: this.#prediction?.take(input) });
    return seq;
  }

  /** @param {Message} message */
  async #ask(message) {
    await this.ready;
    if (this.status !== "open") throw new FoliotError("disconnected", "not connected");
    const id = ++this.#serial;
    this.send({ ...message, id });
    return this.#expect(id);
  }

  /** Waits for an answer: to a request if `id` is positive, else one that outlasts a reconnection.
   * @param {number} id @returns {Promise<any>} */
  #expect(id) {
    return new Promise((resolve, reject) => {
      if (this.status === "closed") reject(this.failure ?? closedByUser());
      else this.#waiting.set(id, { resolve, reject });
    });
  }

  /** @param {number} id @param {unknown} result */
  #settle(id, result) {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (result instanceof Error) waiter?.reject(result);
    else waiter?.resolve(result);
  }

  /** @template {keyof Happenings} Name @param {Name} name @param {Happenings[Name]} value */
  #tell(name, value) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) listener(value);
  }

  /** @param {Status} status */
  #become(status) {
    if (this.status !== status) this.#tell("status", (this.status = status));
  }

  async #open() {
    const attempt = ++this.#attempt;
    const isCurrent = () => attempt === this.#attempt;
    /** @type {import("./link.js").Handlers} */
    const handlers = {
      opened: () => isCurrent() && this.#greet(),
      heard: (data) => isCurrent() && this.#hear(data),
      closed: (why) => isCurrent() && this.#drop(why),
    };
    if (this.status === "reconnecting") this.#startPulse();
    try {
      const link = await openLink(this.#url, handlers, this.#options.WebSocket);
      if (isCurrent()) this.#link = link;
      else link.close();
    } catch (error) {
      this.#stop(new FoliotError("disconnected", String(error)));
    }
  }

  #greet() {
    const { role = "player", name, room, token, rate, view } = this.#options;
    const { encoding = role === "operator" ? "json" : "packed" } = this.#options;
    const resume = this.welcome.resume ?? this.#options.resume;
    this.#link?.send(JSON.stringify({
      type: "hello", protocol: 1, role, name, room, token, resume, encoding, rate, view,
      receipts: true, notices: true, predict: this.#options.predict ? true : undefined,
    }));
  }

  #startPulse() {
    this.#pulse ??= new Pulse({
      send: (message) => this.#link?.send(JSON.stringify(message)),
      timed: (time) => this.clock.noteRoundTrip(time),
      died: () => this.#drop("the server has stopped answering"),
    }, this.#options.silence ?? 4);
  }

  /** @param {Uint8Array | string} data */
  #hear(data) {
    const before = this.world;
    let message;
    try {
      message = this.#decoder.read(data);
    } catch {
      this.#stop(damaged());
      return;
    }
    if (message.type === "welcome") this.#startPulse();
    this.#pulse?.hear(message);
    const error = message.type === "error" ? new FoliotError(message.code, message.message) : null;
    const isAwaited = message.id > 0 && this.#waiting.has(message.id);
    this.#refusal = isAwaited || PASSING_ERRORS.includes(message.code) ? null : error;
    this.#tell("message", message);
    if (this.status === "closed") return;
    if (message.type === "welcome") this.#welcome(message);
    else if (message.type === "frame") this.#frame(message, before);
    else if (message.type === "room") this.#notice(message);
    else if (isAwaited) this.#settle(message.id, error ?? message);
    else if (error) this.#tell("error", error);
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    this.welcome = { resume: this.welcome.resume, ...welcome };
    this.#isFresh = true;
    this.#startPrediction(welcome.predict);
    this.clock.setRates(welcome.tick_rate ?? 1, this.#options.rate);
    if (this.status !== "open") this.roomState = "running"; // A notice follows if it is not.
    this.#become("open");
    this.#tell("welcome", this.welcome);
    if (this.#options.role === "operator") this.#settle(0, this);
  }

  /** @param {Uint8Array | string | undefined} excerpt */
  #startPrediction(excerpt) {
    const { predict } = this.#options;
    const site = this.#url.href.replace(/^(ws|tcp)(s?):/, "http$2:");
    const simulation = predict === true ? new URL("predict.wasm", site) : predict;
    this.#prediction = simulation && excerpt
      ? new Prediction(simulation, excerpt, (error) => this.#tell("error", error))
      : undefined;
  }

  /** @param {Message} notice */
  #notice(notice) {
    this.roomState = notice.state;
    this.#tell("room", notice);
  }

  /** @param {Message} frame @param {World} before */
  #frame(frame, before) {
    const { world } = this;
    this.#prediction?.hear(frame);
    this.#serial = Math.max(this.#serial, world.ack ?? 0); // An earlier client's, after `resume`.
    if (world.you && (this.#isFresh || world.you !== before.you || world.epoch !== before.epoch)) {
      // One a message, so that a bad one spoils no other. A reload may have taken some away.
      for (const [name, value] of Object.entries(this.#held)) {
        if (Object.hasOwn(this.game.inputs, name)) this.#input({ set: { [name]: value } });
      }
    }
    this.#isFresh = false;
    this.clock.noteFrame(world, performance.now());
    this.#playback.add(world);
    this.#settle(0, this);
    this.#tell("frame", world);
    for (const event of world.events) this.#tell("event", event);
  }

  /** @param {string} why */
  #drop(why) {
    const refusal = this.#refusal;
    const failure = refusal ?? new FoliotError("disconnected", why);
    if (this.status === "open") this.#droppedAt = performance.now();
    const waited = performance.now() - this.#droppedAt;
    const { patience = 60 } = this.#options;
    if (refusal || this.status === "connecting" || waited >= patience * 1000) {
      this.#stop(failure);
      return;
    }
    this.#hangUp(failure, (id) => id > 0);
    // Spread out, so that a server's clients do not all come back in the same instant.
    const pause = Math.min(50 + waited / 2, 2000) * (0.5 + Math.random());
    this.#timer = setTimeout(() => void this.#open(), pause);
    this.#become("reconnecting");
  }

  /** @param {FoliotError} failure @param {(id: number) => boolean} isLost */
  #hangUp(failure, isLost) {
    this.#attempt++;
    this.#link?.close();
    this.#pulse?.stop();
    this.#link = this.#pulse = undefined;
    clearTimeout(this.#timer);
    for (const id of [...this.#waiting.keys()].filter(isLost)) this.#settle(id, failure);
  }

  /** @param {FoliotError | null} failure */
  #stop(failure) {
    if (this.status === "closed") return;
    this.failure = failure;
    this.#hangUp(failure ?? closedByUser(), () => true);
    if (failure && failure !== this.#refusal) this.#tell("error", failure);
    this.#become("closed");
  }
}

/**
 * Connects, and waits for the first frame.
 * @param {string | URL} url @param {Options} [options]
 */
export function connect(url, options) {
  return new Client(url, options).ready;
}
