// Reads as much of msgpack as the server writes, which is all but extensions.
import { damaged } from "./error.js";

const MAX_DEPTH = 256;
export const fromUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Sets a key that the game chose, which may be `__proto__`.
 * @param {any} map @param {string} key @param {unknown} value
 */
export function put(map, key, value) {
  if (key === "__proto__") {
    Object.defineProperty(map, key,
      { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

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

/** @param {Uint8Array} bytes */
export const unpack = (bytes) => new Unpacker(bytes).value();
