/**
 * @param {string | URL | Uint8Array} source predict.wasm, or where to fetch it.
 * @returns {Promise<WebAssembly.Module>}
 */
export function loadSimulation(source: string | URL | Uint8Array): Promise<WebAssembly.Module>;
/** Any method throws if the server's bytes are damaged, or memory runs out. */
export class Predictor {
    /** @param {WebAssembly.Module} module @param {Uint8Array | string} excerpt A welcome's `predict`. */
    static create(module: WebAssembly.Module, excerpt: Uint8Array | string): Promise<Predictor>;
    /** @param {WebAssembly.Exports} exports @param {Uint8Array | string} excerpt */
    constructor(exports: WebAssembly.Exports, excerpt: Uint8Array | string);
    /** The tick that it has got to, with a fraction. @returns {number} */
    get tick(): number;
    /** How far the last frame moved the entity, in units, before smoothing. @returns {number} */
    get correction(): number;
    /** @param {Uint8Array | string} baseline A frame's `predict`. */
    confirm(baseline: Uint8Array | string): void;
    /** @param {Message} input An `input` message. @returns {number} The tick to stamp it with, or 0. */
    take({ seq, set, signal, label, value, vector }: Message): number;
    /**
     * Moves on, and gives the picture with the player's entity and the solids near it as predicted.
     * @param {World} picture @param {number} seconds @param {number} tick Where it should be by now.
     * @returns {World}
     */
    advance(picture: World, seconds: number, tick: number): World;
    #private;
}
export type Entity = import("./world.js").Entity;
export type Message = import("./world.js").Message;
export type World = import("./world.js").World;
export type Calls = Record<string, (...values: (number | bigint)[]) => any>;
