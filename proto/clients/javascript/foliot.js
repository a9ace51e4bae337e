// A client for the foliot game server, for browsers and Node. It is one file with no dependency, so
// that a page can import it as it is. docs/clients.md shows its use.

/**
 * @typedef {Record<string, any>} Message
 *
 * @typedef {object} Entity Never changed: a frame that changes an entity makes a new object.
 * @property {number} id
 * @property {string} kind
 * @property {number[]} position
 * @property {number[]} velocity Multiply by `pace` for the true velocity.
 * @property {number | null} health
 * @property {Record<string, string>} states
 * @property {Record<string, any>} vars
 * @property {Record<string, number[]>} [entered]
 * @property {number} [lag]
 * @property {number} [pace]
 * @property {number} [player]
 * @property {string | null} [zone]
 * @property {number} [facing]
 * @property {string | null} [animation]
 * @property {number} [frame]
 * @property {number} [teleported_at]
 *
 * @typedef {object} GameEvent
 * @property {number} number
 * @property {string} name
 * @property {number | null} entity
 * @property {string | null} zone
 * @property {number[]} position
 * @property {number} value
 *
 * @typedef {object} World What the client knows at one tick. Each frame makes a new one.
 * @property {number} epoch
 * @property {number} tick
 * @property {Map<number, Entity>} entities
 * @property {Record<string, Record<string, any>>} zones
 * @property {Record<string, any>} shared
 * @property {"won" | "lost" | null} outcome
 * @property {{player: number, name: string, entity: number | null}[]} players
 * @property {GameEvent[]} events Those that came with this frame.
 * @property {number | null} you
 * @property {number | null} ack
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
 * @property {number} [delay] Seconds by which `sample` trails the server; two frames by default.
 * @property {typeof WebSocket} [WebSocket] For a runtime without a global one.
 *
 * @typedef {"connecting" | "open" | "reconnecting" | "closed"} Status
 *
 * @typedef {object} Happenings What `on` can listen for, and what the listener is given.
 * @property {Message} welcome
 * @property {World} frame
 * @property {GameEvent} event
 * @property {Message} message
 * @property {FoliotError} error
 * @property {Status} status
 */

const ONE = 65536;
const KEEPALIVE_MS = 15000;
const MAX_MESSAGE = 2 ** 28;
const MAX_DEPTH = 256;
const FRAMES_KEPT = 32;
const PASSING_ERRORS = ["bad_input", "failed", "timeout"]; // Worth coming back after.
const toUtf8 = new TextEncoder();
const fromUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** A refusal by the server, with its `code`; or `disconnected`, or `bad_message`. */
export class FoliotError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "FoliotError";
    this.code = code;
  }
}

const damaged = () => new FoliotError("bad_message", "the server sent a damaged message");
const closedByUser = () => new FoliotError("disconnected", "the client was closed");

/**
 * Sets a key that the game chose, which may be `__proto__`.
 * @param {any} map @param {string} key @param {unknown} value
 */
function put(map, key, value) {
  if (key === "__proto__") {
    Object.defineProperty(map, key,
      { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

// msgpack -----------------------------------------------------------------------------------------

/** Reads as much of msgpack as the server writes, which is all but extensions. */
class Unpacker {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = 0;
  }

  /** Passes over `size` bytes, and says where they began. @param {number} size */
  take(size) {
    if (size > this.bytes.length - this.at) throw damaged();
    this.at += size;
    return this.at - size;
  }

  /** @param {number} size */
  slice(size) {
    return this.bytes.subarray(this.take(size), this.at);
  }

  /** @param {number} size @param {boolean} [signed] */
  integer(size, signed = false) {
    const start = this.take(size);
    let value = signed ? this.view.getInt8(start) : this.view.getUint8(start);
    for (let i = 1; i < size; i++) value = value * 256 + this.view.getUint8(start + i);
    return value;
  }

  /** @param {number} count @param {number} depth */
  list(count, depth) {
    const list = [];
    while (count-- > 0) list.push(this.value(depth + 1));
    return list;
  }

  /** @param {number} count @param {number} depth */
  map(count, depth) {
    const map = {};
    while (count-- > 0) put(map, this.value(depth + 1), this.value(depth + 1));
    return map;
  }

  /** @param {number} depth @returns {any} */
  value(depth = 0) {
    if (depth > MAX_DEPTH) throw damaged();
    const tag = this.integer(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return this.map(tag - 0x80, depth);
    if (tag < 0xa0) return this.list(tag - 0x90, depth);
    if (tag < 0xc0) return fromUtf8.decode(this.slice(tag - 0xa0));
    if (tag >= 0xe0) return tag - 256;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag >= 0xc4 && tag <= 0xc6) return this.slice(this.integer(1 << (tag - 0xc4)));
    if (tag === 0xca) return this.view.getFloat32(this.take(4));
    if (tag === 0xcb) return this.view.getFloat64(this.take(8));
    if (tag >= 0xcc && tag <= 0xd3) return this.integer(1 << (tag & 3), tag >= 0xd0);
    if (tag >= 0xd9 && tag <= 0xdb) {
      return fromUtf8.decode(this.slice(this.integer(1 << (tag - 0xd9))));
    }
    if (tag === 0xdc || tag === 0xdd) return this.list(this.integer(2 << (tag & 1)), depth);
    if (tag === 0xde || tag === 0xdf) return this.map(this.integer(2 << (tag & 1)), depth);
    throw damaged();
  }
}

// The packed encoding, as docs/packed.md describes it ---------------------------------------------

class Bits {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  bit() {
    const byte = this.bytes[this.at >>> 3];
    if (byte === undefined) throw damaged();
    return (byte >> (7 - (this.at++ & 7))) & 1;
  }

  count() {
    let zeros = 0;
    while (!this.bit()) {
      if (++zeros > 53) throw damaged();
    }
    let rest = 0;
    for (let i = 0; i < zeros; i++) rest = rest * 2 + this.bit();
    return zeros ? 2 ** zeros - 1 + rest : 0;
  }

  /** Reads places among `rows` rows; with `adding`, among those and the new ones.
   * @param {number} rows @param {boolean} adding */
  places(rows, adding) {
    const count = this.count();
    const places = [];
    let row = -1;
    while (places.length < count) places.push((row += this.count() + 1));
    if (row >= rows + (adding ? count : 0)) throw damaged();
    return places;
  }

  /** One correction for each row, or null if all are 0. @param {number} rows */
  corrections(rows) {
    let count = this.count();
    if (!count) return null;
    const scale = 2 ** this.count();
    const corrections = new Float64Array(rows);
    for (let row = -1; count > 0; count--) {
      row += this.count() + 1;
      if (row >= rows) throw damaged();
      corrections[row] = (this.count() + 1) * (this.bit() ? -scale : scale);
    }
    return corrections;
  }
}

/** A column without the rows `removed`, and with zeros at `added`.
 * @param {Float64Array} old @param {number[]} removed @param {number[]} added */
function respace(old, removed, added) {
  const cells = new Float64Array(old.length - removed.length + added.length);
  for (let row = 0, from = 0, gone = 0, come = 0; row < cells.length; row++) {
    if (added[come] === row) {
      come++;
      continue;
    }
    for (; removed[gone] === from; from++) gone++;
    cells[row] = old[from++];
  }
  return cells;
}

/** @param {number} speed */
const clampSpeed = (speed) => Math.min(Math.max(speed, -(2 ** 31)), 2 ** 31);

/** One field of a table: its columns, and for motion their memories. */
class Field {
  /** @param {Message} field @param {Message} layout */
  constructor(field, layout) {
    /** @type {string} */
    this.type = field.type;
    /** @type {string[]} */
    this.path = field.path.split(".");
    /** @type {(string | null)[]} */
    this.names = layout.names[field.names];
    const moves = this.type === "velocity" || this.type === "position";
    const width = moves || this.type === "vec" ? layout.dimensions : this.type === "text" ? 16 : 1;
    /** @type {number} */
    this.unit = moves ? layout.step : 1 / ONE;
    /** @type {Float64Array[]} */
    this.columns = Array.from({ length: width }, () => new Float64Array(0));
    /** @type {Float64Array[]} */
    this.memories = moves ? this.columns.slice() : [];
  }

  /** @param {number} row */
  value(row) {
    const cell = this.columns[0][row];
    switch (this.type) {
      case "integer": return cell;
      case "number": return cell / ONE;
      case "bool": return cell !== 0;
      case "entity": return cell || null;
      case "name": return this.names[cell] ?? null;
      case "text": {
        const bytes = this.columns.flatMap((c) => [0, 8, 16, 24].map((n) => (c[row] >>> n) & 255));
        return fromUtf8.decode(Uint8Array.from(bytes)).split("\0")[0];
      }
      default: return this.columns.map((column) => column[row] * this.unit);
    }
  }

  /** Stores a row's value at its path. @param {any} map @param {number} row */
  store(map, row) {
    const { path } = this;
    for (let i = 0; i < path.length - 1; i++) {
      if (!Object.hasOwn(map, path[i])) put(map, path[i], /^\d+$/.test(path[i + 1]) ? [] : {});
      map = map[path[i]];
    }
    put(map, path[path.length - 1], this.value(row));
  }
}

class Table {
  /** @param {Message} table @param {Message} layout @param {number} tickRate */
  constructor(table, layout, tickRate) {
    /** @type {string} */
    this.name = table.name;
    /** @type {Field[]} */
    this.fields = table.fields.map((/** @type {Message} */ field) => new Field(field, layout));
    this.velocity = this.fields.find((field) => field.type === "velocity");
    this.tickRate = tickRate;
    this.rows = 0;
    /** By top-level key, which rows the last frame changed. @type {Map<string, Uint8Array>} */
    this.changed = new Map();
    /** @type {Set<number>} */
    this.added = new Set();
    /** The first cell of each row that the last frame removed. @type {number[]} */
    this.removed = [];
  }

  /** @param {Bits} bits @param {boolean} full @param {number} elapsed */
  read(bits, full, elapsed) {
    if (full) this.#respace(Array.from({ length: this.rows }, (_, row) => row), []);
    const removed = bits.places(this.rows, false);
    const added = bits.places(this.rows - removed.length, true);
    this.removed = removed.map((row) => this.fields[0].columns[0][row]);
    this.added = new Set(added);
    this.changed.clear();
    if (removed.length || added.length) this.#respace(removed, added);
    if (!this.rows) return;
    for (const field of this.fields) {
      field.columns.forEach((_, axis) => this.#readColumn(bits, field, axis, elapsed));
    }
    for (const memory of full ? this.fields.flatMap((field) => field.memories) : []) {
      memory.set(bits.corrections(this.rows) ?? []);
    }
  }

  /** @param {number[]} removed @param {number[]} added */
  #respace(removed, added) {
    this.rows += added.length - removed.length;
    for (const field of this.fields) {
      field.columns = field.columns.map((column) => respace(column, removed, added));
      field.memories = field.memories.map((memory) => respace(memory, removed, added));
    }
  }

  /** @param {Bits} bits @param {Field} field @param {number} axis @param {number} elapsed */
  #readColumn(bits, field, axis, elapsed) {
    const corrections = bits.corrections(this.rows);
    const [cells, memory] = [field.columns[axis], field.memories[axis]];
    if (!corrections && !memory) return;
    const changed = this.changed.get(field.path[0]) ?? new Uint8Array(this.rows);
    this.changed.set(field.path[0], changed);
    const velocity = field.type === "position" ? this.velocity : undefined;
    const rate = this.tickRate;
    const half = rate >> 1;
    for (let row = 0; row < this.rows; row++) {
      const correction = corrections ? corrections[row] : 0;
      let change = correction;
      if (velocity) {
        const speed = clampSpeed(velocity.columns[axis][row]);
        const gain = clampSpeed(velocity.memories[axis][row]);
        const sum = memory[row] + speed * elapsed - Math.floor((gain * (elapsed - 1)) / 2);
        const whole = Math.floor((sum + half) / rate);
        change += whole;
        const edge = correction > 0 ? -half : rate - 1 - half;
        memory[row] = correction ? edge : sum - whole * rate;
      } else if (memory) {
        change = memory[row] += correction;
      }
      cells[row] += change;
      if (change) changed[row] = 1;
    }
    for (const row of memory ? this.added : []) memory[row] = 0;
  }

  /** A whole row, or only its first field and the keys that changed.
   * @param {number} row @param {boolean} whole */
  row(row, whole) {
    /** @type {Message} */
    const map = {};
    let any = whole;
    for (const field of this.fields) {
      const changed = whole || this.changed.get(field.path[0])?.[row] === 1;
      if (changed || field === this.fields[0]) field.store(map, row);
      any ||= changed;
    }
    return any ? map : null;
  }

  all() {
    return Array.from({ length: this.rows }, (_, row) => this.row(row, true));
  }
}

/** Turns a packed frame into the plain one. @param {Message} frame @param {Table[]} tables */
function unpackFrame(frame, tables) {
  const bits = new Bits(frame.data);
  const elapsed = bits.count();
  for (const table of tables) table.read(bits, frame.full, elapsed);
  const [world, players, events, ...kinds] = tables;
  /** @type {Message} */
  const plain = { ...frame, entities: [], events: events.all() };
  if (frame.full || world.changed.size) Object.assign(plain, world.row(0, true));
  if (players.changed.size || players.removed.length) plain.players = players.all();
  plain.removed = kinds.flatMap((kind) => kind.removed);
  for (const kind of kinds) {
    for (let row = 0; row < kind.rows; row++) {
      const isNew = kind.added.has(row);
      const keys = kind.row(row, isNew);
      if (!keys) continue;
      plain.entities.push(
        isNew ? { kind: kind.name, health: null, states: {}, vars: {}, ...keys } : keys);
    }
  }
  return plain;
}

// Worlds ------------------------------------------------------------------------------------------

/** @returns {World} */
function emptyWorld() {
  return {
    epoch: 0, tick: 0, entities: new Map(), zones: {}, shared: {}, outcome: null, players: [],
    events: [], you: null, ack: null,
  };
}

/** Rebuilds the server's world from its messages. It does no I/O, so it suits any transport. */
export class Decoder {
  world = emptyWorld();
  /** @type {Table[]} */
  #tables = [];

  /**
   * Reads one message, in any encoding and without its length, and applies it to `world`.
   * @param {Uint8Array | string} data
   * @returns {Message}
   */
  read(data) {
    try {
      if (typeof data !== "string" && data[0] === 0x7b) data = fromUtf8.decode(data);
      const message = typeof data === "string" ? JSON.parse(data) : new Unpacker(data).value();
      if (message.type === "welcome") {
        const { layout, tick_rate: rate } = message;
        this.#tables = layout?.tables.map((/** @type {Message} */ t) => new Table(t, layout, rate));
      } else if (message.type === "frame") {
        this.#apply(message.data ? unpackFrame(message, this.#tables) : message);
      }
      return message;
    } catch {
      throw damaged();
    }
  }

  /** @param {Message} frame */
  #apply(frame) {
    const { you, ack } = this.world;
    /** @type {World & Message} */
    const world = { ...(frame.full ? emptyWorld() : this.world), you, ack, events: [] };
    for (const key of Object.keys(world)) {
      if (key in frame && key !== "entities") world[key] = frame[key];
    }
    world.entities = new Map(world.entities);
    for (const id of frame.removed) world.entities.delete(id);
    for (const keys of frame.entities) {
      world.entities.set(keys.id, { ...world.entities.get(keys.id), ...keys });
    }
    this.world = world;
  }
}

/**
 * The world `before`, with its entities moved toward where they are `after`. One that teleported or
 * changed zone on the way stays put, so it is never drawn where it has not been.
 * @param {World} before @param {World} after @param {number} tick From one's tick to the other's.
 * @returns {World}
 */
export function interpolate(before, after, tick) {
  if (tick >= after.tick || before.epoch !== after.epoch) return after;
  const share = Math.max(0, (tick - before.tick) / (after.tick - before.tick));
  const entities = new Map(before.entities);
  for (const [id, from] of before.entities) {
    const to = after.entities.get(id);
    if (!to || to === from || to.zone !== from.zone || to.teleported_at !== from.teleported_at) {
      continue;
    }
    const position = from.position.map((at, axis) => at + (to.position[axis] - at) * share);
    const moved = { ...from, position };
    if (from.lag !== undefined) moved.lag = from.lag + ((to.lag ?? 0) - from.lag) * share;
    entities.set(id, moved);
  }
  return { ...before, tick: Math.max(tick, before.tick), entities, events: [] };
}

/** Plays frames back at an even pace, however unevenly they arrive. */
export class Playback {
  /** @type {World[]} */
  #worlds = [];
  #tick = 0;
  #sampledAt = NaN;

  /** @param {World} world */
  add(world) {
    this.#worlds = this.#worlds.filter((old) => old.epoch === world.epoch && old.tick < world.tick);
    if (!this.#worlds.length) this.#tick = world.tick;
    if (this.#worlds.push(world) > FRAMES_KEPT) this.#worlds.shift();
  }

  /**
   * @param {number} now In milliseconds.
   * @param {number} tickRate
   * @param {number} delay How many ticks to stay behind the newest frame.
   */
  sample(now, tickRate, delay) {
    const worlds = this.#worlds;
    const seconds = Math.max(0, now - this.#sampledAt) / 1000 || 0;
    this.#sampledAt = now;
    if (!worlds.length) return emptyWorld();
    const newest = worlds[worlds.length - 1];
    // It leans toward the delay and never stops, so it comes to rest on a paused world's own tick.
    const speed = 0.8 + (0.2 * (newest.tick - this.#tick)) / delay;
    const tick = this.#tick + seconds * tickRate * speed;
    this.#tick = Math.min(Math.max(tick, worlds[0].tick), newest.tick);
    const next = worlds.findIndex((world) => world.tick > this.#tick);
    return next < 0 ? newest : interpolate(worlds[next - 1], worlds[next], this.#tick);
  }
}

// Connections -------------------------------------------------------------------------------------

/**
 * @typedef {{send(text: string): void, close(): void}} Link
 * @typedef {object} Ears
 * @property {() => void} opened
 * @property {(data: Uint8Array | string) => void} heard
 * @property {(why: string) => void} closed
 */

/** @param {URL} url @param {Ears} ears @param {Options} options @returns {Promise<Link>} */
async function openWebSocket(url, ears, options) {
  const Socket = options.WebSocket ?? globalThis.WebSocket;
  if (!Socket) {
    throw new Error("there is no WebSocket here; use tcp://, or node --experimental-websocket");
  }
  const socket = new Socket(url.href.replace(/^http/, "ws").split("#")[0]);
  socket.binaryType = "arraybuffer";
  socket.onopen = ears.opened;
  socket.onmessage = ({ data }) =>
    ears.heard(typeof data === "string" ? data : new Uint8Array(data));
  socket.onclose = socket.onerror = () => ears.closed("the WebSocket closed");
  return socket;
}

/** Cuts a stream of chunks into messages, copying each byte at most once. */
export class Splitter {
  #part = new Uint8Array(4);
  #filled = 0;
  #inBody = false;

  /** @param {Uint8Array} chunk @returns {Generator<Uint8Array>} */
  *split(chunk) {
    while (chunk.length) {
      const piece = chunk.subarray(0, this.#part.length - this.#filled);
      chunk = chunk.subarray(piece.length);
      const part = this.#part;
      part.set(piece, this.#filled);
      if ((this.#filled += piece.length) < part.length) return;
      const size = this.#inBody ? 4 : new DataView(part.buffer).getUint32(0);
      if (!size || size > MAX_MESSAGE) throw damaged();
      [this.#part, this.#filled, this.#inBody] = [new Uint8Array(size), 0, !this.#inBody];
      if (!this.#inBody) yield part;
    }
  }
}

/** @param {URL} url @param {Ears} ears @returns {Promise<Link>} */
async function openTcp(url, ears) {
  const builtin = "node:net"; // In a variable, so that a bundler for browsers leaves it alone.
  const net = await import(builtin);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const socket = net.connect({ host, port: Number(url.port), noDelay: true }, ears.opened);
  const splitter = new Splitter();
  socket.on("data", (/** @type {Uint8Array} */ chunk) => {
    let messages;
    try {
      messages = [...splitter.split(chunk)];
    } catch {
      messages = [new Uint8Array(0)]; // Which the decoder refuses, as it does any damage.
    }
    messages.forEach(ears.heard);
  });
  socket.on("error", (/** @type {Error} */ error) => ears.closed(error.message));
  socket.on("close", () => ears.closed("the server closed the connection"));
  return {
    send(text) {
      const body = toUtf8.encode(text);
      const bytes = new Uint8Array(4 + body.length);
      new DataView(bytes.buffer).setUint32(0, body.length);
      bytes.set(body, 4);
      socket.write(bytes);
    },
    close: () => socket.destroySoon(),
  };
}

export class Client {
  /** The latest `welcome`. @type {Message} */
  welcome = {};
  /** @type {Status} */
  status = "connecting";
  /** Why it closed, unless `close` did it. @type {FoliotError | null} */
  failure = null;

  #url;
  #options;
  #decoder = new Decoder();
  #playback = new Playback();
  /** @type {Link | undefined} */
  #link;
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

  /**
   * The world to draw now: a little behind the newest frame, with a fractional tick.
   * @param {number} [now] In milliseconds, as `requestAnimationFrame` gives it.
   */
  sample(now = performance.now()) {
    const tickRate = this.welcome.tick_rate ?? 1;
    const { rate = tickRate, delay = 2 / Math.min(rate, tickRate) } = this.#options;
    return delay > 0 ? this.#playback.sample(now, tickRate, delay * tickRate) : this.world;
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
   * @param {string} signal @param {{value?: number, vector?: number[], tick?: number}} [more]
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

  close() {
    this.#stop(null);
  }

  /** @param {Message} keys */
  #input(keys) {
    const seq = ++this.#serial;
    this.send({ type: "input", seq, ...keys });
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
    /** @type {Ears} */
    const ears = {
      opened: () => isCurrent() && this.#greet(),
      heard: (data) => isCurrent() && this.#hear(data),
      closed: (why) => isCurrent() && this.#drop(why),
    };
    try {
      const open = this.#url.protocol === "tcp:" ? openTcp : openWebSocket;
      const link = await open(this.#url, ears, this.#options);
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
    this.#link?.send(JSON.stringify(
      { type: "hello", protocol: 1, role, name, room, token, resume, encoding, rate, view }));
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
    const error = message.type === "error" ? new FoliotError(message.code, message.message) : null;
    const isAwaited = message.id > 0 && this.#waiting.has(message.id);
    this.#refusal = isAwaited || PASSING_ERRORS.includes(message.code) ? null : error;
    this.#tell("message", message);
    if (this.status === "closed") return;
    if (message.type === "welcome") this.#welcome(message);
    else if (message.type === "frame") this.#frame(before);
    else if (isAwaited) this.#settle(message.id, error ?? message);
    else if (error) this.#tell("error", error);
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    this.welcome = { resume: this.welcome.resume, ...welcome };
    this.#isFresh = true;
    clearTimeout(this.#timer);
    this.#keepAlive();
    this.#become("open");
    this.#tell("welcome", this.welcome);
    if (this.#options.role === "operator") this.#settle(0, this);
  }

  #keepAlive() {
    this.#timer = setTimeout(() => {
      this.send({ type: "ping", id: 0 });
      this.#keepAlive();
    }, KEEPALIVE_MS);
  }

  /** @param {World} before */
  #frame(before) {
    const { world } = this;
    this.#serial = Math.max(this.#serial, world.ack ?? 0); // An earlier client's, after `resume`.
    if (world.you && (this.#isFresh || world.you !== before.you || world.epoch !== before.epoch)) {
      // One a message, so that a bad one spoils no other. A reload may have taken some away.
      for (const [name, value] of Object.entries(this.#held)) {
        if (Object.hasOwn(this.game.inputs, name)) this.#input({ set: { [name]: value } });
      }
    }
    this.#isFresh = false;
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
    this.#link = undefined;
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
