/**
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 */
/** Rebuilds the server's world from its messages. It does no I/O, so it suits any transport. */
export class Decoder {
    world: import("./world.js").World;
    /**
     * Reads one message, in any encoding and without its length, and applies it to `world`.
     * @param {Uint8Array | string} data
     * @returns {Message}
     */
    read(data: Uint8Array | string): Message;
    #private;
}
export type Message = import("./world.js").Message;
export type World = import("./world.js").World;
