import { damaged } from "./error.js";
import { fromUtf8, unpack } from "./msgpack.js";
import { frameUnpacker } from "./packed.js";
import { emptyWorld } from "./world.js";

/**
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 */

/** Rebuilds the server's world from its messages. It does no I/O, so it suits any transport. */
export class Decoder {
  world = emptyWorld();
  /** @param {Message} frame */
  #toPlain = (frame) => frame;

  /**
   * Reads one message, in any encoding and without its length, and applies it to `world`.
   * @param {Uint8Array | string} data
   * @returns {Message}
   */
  read(data) {
    try {
      if (typeof data !== "string" && data[0] === 0x7b) data = fromUtf8.decode(data);
      const message = typeof data === "string" ? JSON.parse(data) : unpack(data);
      if (message.type === "welcome") {
        this.#toPlain = message.layout ? frameUnpacker(message) : (frame) => frame;
      } else if (message.type === "frame") {
        this.#apply(this.#toPlain(message));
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
    const world = { ...(frame.full ? emptyWorld() : this.world), you, ack, events: [], died: [] };
    for (const key of Object.keys(world)) {
      if (key in frame && key !== "entities") world[key] = frame[key];
    }
    world.entities = new Map(world.entities);
    for (const id of frame.removed) world.entities.delete(id);
    for (const keys of frame.entities) {
      world.entities.set(keys.id, { ...world.entities.get(keys.id), ...keys });
    }
    const own = world.entities.get(world.you ?? 0);
    const hasChanged = own !== this.world.entities.get(world.you ?? 0) || frame.personal;
    if (own && hasChanged && Object.keys(world.personal).length) {
      world.entities.set(own.id, { ...own, vars: { ...own.vars, ...world.personal } });
    }
    this.world = world;
  }
}
