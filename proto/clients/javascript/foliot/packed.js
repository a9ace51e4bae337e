// The packed encoding, as docs/packed.md describes it.
import { damaged } from "./error.js";
import { fromUtf8, put } from "./msgpack.js";

/** @typedef {import("./world.js").Message} Message */

const ONE = 65536;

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
function reorder(old, removed, added) {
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
    /** Whether it is the length of the list at `path`, whose items come before it. */
    this.isLength = Boolean(field.path.startsWith("lengths."));
    /** @type {string[]} */
    this.path = field.path.split(".").slice(this.isLength ? 1 : 0);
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
    if (this.isLength) map[path[path.length - 1]].splice(this.value(row));
    else put(map, path[path.length - 1], this.value(row));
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
    if (full) this.#reorder(Array.from({ length: this.rows }, (_, row) => row), []);
    const removed = bits.places(this.rows, false);
    const added = bits.places(this.rows - removed.length, true);
    this.removed = removed.map((row) => this.fields[0].columns[0][row]);
    this.added = new Set(added);
    this.changed.clear();
    if (removed.length || added.length) this.#reorder(removed, added);
    if (!this.rows) return;
    for (const field of this.fields) {
      field.columns.forEach((_, axis) => this.#readColumn(bits, field, axis, elapsed));
    }
    for (const memory of full ? this.fields.flatMap((field) => field.memories) : []) {
      memory.set(bits.corrections(this.rows) ?? []);
    }
  }

  /** @param {number[]} removed @param {number[]} added */
  #reorder(removed, added) {
    this.rows += added.length - removed.length;
    for (const field of this.fields) {
      field.columns = field.columns.map((column) => reorder(column, removed, added));
      field.memories = field.memories.map((memory) => reorder(memory, removed, added));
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

/** @param {Message} frame @param {Table[]} tables */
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

/**
 * A function that turns each packed frame after this welcome into the plain one.
 * @param {Message} welcome @returns {(frame: Message) => Message}
 */
export function frameUnpacker({ layout, tick_rate: rate }) {
  const tables = layout.tables.map((/** @type {Message} */ table) => new Table(table, layout, rate));
  return (frame) => unpackFrame(frame, tables);
}
