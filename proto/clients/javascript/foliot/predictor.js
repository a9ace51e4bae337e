// Runs the player's own entity ahead of the server. The work is done by foliot's own simulation, as
// WebAssembly; sim/include/foliot/predictor.h describes the calls that this passes on.
import { fromUtf8 } from "./msgpack.js";

/**
 * @typedef {import("./world.js").Entity} Entity
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 * @typedef {Record<string, (...values: (number | bigint)[]) => any>} Calls
 */

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const fetched = new Map();

/**
 * @param {string | URL | Uint8Array} source predict.wasm, or where to fetch it.
 * @returns {Promise<WebAssembly.Module>}
 */
export function loadSimulation(source) {
  if (source instanceof Uint8Array) return WebAssembly.compile(source.slice());
  const url = String(source);
  const module = fetched.get(url) ?? fetch(url).then(async (answer) => {
    if (!answer.ok) throw new Error(`${url} gave status ${answer.status}`);
    return WebAssembly.compile(await answer.arrayBuffer());
  });
  fetched.set(url, module);
  module.catch(() => fetched.delete(url));
  return module;
}

/** JSON carries bytes as Base64. @param {Uint8Array | string} data */
const toBytes = (data) =>
  (typeof data === "string" ? Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)) : data);

/** @param {string} text */
const toText = (text) => new TextEncoder().encode(`${text}\0`);

/** Any method throws if the server's bytes are damaged, or memory runs out. */
export class Predictor {
  #memory;
  #calls;
  #handle;

  /** @param {WebAssembly.Module} module @param {Uint8Array | string} excerpt A welcome's `predict`. */
  static async create(module, excerpt) {
    // It imports ways to print and to read files, and has no use for any.
    /** @type {Record<string, Record<string, () => never>>} */
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] = () => { throw new Error(`the simulation called ${name}`); };
    }
    return new Predictor((await WebAssembly.instantiate(module, imports)).exports, excerpt);
  }

  /** @param {WebAssembly.Exports} exports @param {Uint8Array | string} excerpt */
  constructor(exports, excerpt) {
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#calls = /** @type {Calls} */ (exports);
    this.#calls._initialize();
    const bytes = toBytes(excerpt);
    this.#handle = this.#call("create", bytes, bytes.length, 0);
    if (!this.#handle) throw new Error("the server's game is damaged");
  }

  /** The tick that it has got to, with a fraction. @returns {number} */
  get tick() {
    return this.#call("tick", this.#handle);
  }

  /** How far the last frame moved the entity, in units, before smoothing. @returns {number} */
  get correction() {
    return this.#call("correction", this.#handle);
  }

  /** @param {Uint8Array | string} baseline A frame's `predict`. */
  confirm(baseline) {
    const bytes = toBytes(baseline);
    if (!this.#call("confirm", this.#handle, bytes, bytes.length, 0)) {
      throw new Error("the server's baseline is damaged");
    }
  }

  /** @param {Message} input An `input` message. @returns {number} The tick to stamp it with, or 0. */
  take({ seq, set = {}, signal, label, value = 0, vector = [] }) {
    /** @param {unknown} given */
    const axes = (given) => [...[given].flat().map(Number), 0, 0, 0].slice(0, 3);
    const first = [this.#handle, BigInt(seq)];
    let tick = 0n;
    for (const [name, held] of Object.entries(set)) {
      tick = this.#call("set", ...first, toText(name), ...axes(held));
    }
    if (signal) {
      tick = this.#call("signal", ...first, toText(signal), label ? toText(label) : 0, value, ...axes(vector));
    }
    return Number(tick);
  }

  /**
   * Moves on, and gives the picture with the player's entity and the solids near it as predicted.
   * @param {World} picture @param {number} seconds @param {number} tick Where it should be by now.
   * @returns {World}
   */
  advance(picture, seconds, tick) {
    const idOf = (/** @type {number} */ n) => Number(this.#call("entity", this.#handle, n));
    const own = this.#call("advance", this.#handle, seconds, tick) && picture.entities.get(idOf(0));
    // Until the frames reach another zone, the client has nothing else of it to draw.
    if (!own || this.#name("zone") !== (own.zone ?? null)) return picture;
    const entities = new Map(picture.entities).set(own.id, this.#readOwn(own, picture.tick));
    for (let n = 0; idOf(n); n++) {
      const entity = entities.get(idOf(n));
      const position = entity?.position.map((_, axis) => this.#call("position", this.#handle, n, axis));
      if (entity && position) entities.set(entity.id, { ...entity, position });
    }
    return { ...picture, entities };
  }

  /** @param {Entity} entity As the frames have it. @param {number} drawnTick */
  #readOwn(entity, drawnTick) {
    /** @param {Message | undefined} map @param {(key: string, old: any) => any} read */
    const each = (map = {}, read) => Object.fromEntries(Object.entries(map).map(([key, old]) => [key, read(key, old)]));
    const depthOf = (/** @type {string} */ machine) => this.#name(`states.${machine}`)?.split(".").length ?? 0;
    /** @type {Entity} */
    const predicted = {
      ...entity,
      velocity: entity.velocity.map((_, axis) => this.#number("velocity", axis)),
      states: each(entity.states, (machine, old) => this.#name(`states.${machine}`) ?? old),
      entered: each(entity.entered, (machine) =>
        Array.from({ length: depthOf(machine) }, (_, depth) => this.#number(`entered.${machine}.${depth}`))),
      // An entity's clock is the picture's tick less its lag, and this one is ahead.
      lag: this.#number("lag") + drawnTick - this.tick,
    };
    if ("facing" in entity) predicted.facing = this.#number("facing");
    if ("animation" in entity) {
      predicted.animation = this.#name("animation");
      predicted.frame = this.#number("frame");
      predicted.animated_at = Math.floor(this.tick) - this.#number("lag") - this.#number("played");
    }
    return predicted;
  }

  /** @param {string} path @returns {number} */
  #number(path, axis = 0) {
    return this.#call("number", this.#handle, toText(path), axis);
  }

  /** @param {string} path */
  #name(path) {
    const at = this.#call("name", this.#handle, toText(path));
    const memory = new Uint8Array(this.#memory.buffer);
    return at ? fromUtf8.decode(memory.subarray(at, memory.indexOf(0, at))) : null;
  }

  /** Calls fo_predictor_NAME. Bytes are copied in, and passed by their address.
   * @param {string} name @param {(number | bigint | Uint8Array)[]} values */
  #call(name, ...values) {
    /** @type {number[]} */
    const copies = [];
    const result = this.#calls[`fo_predictor_${name}`](...values.map((value) => {
      if (!(value instanceof Uint8Array)) return value;
      const at = this.#calls.malloc(value.length + 1);
      if (!at) throw new Error("out of memory");
      new Uint8Array(this.#memory.buffer).set(value, at);
      copies.push(at);
      return at;
    }));
    for (const at of copies) this.#calls.free(at);
    return result;
  }
}
