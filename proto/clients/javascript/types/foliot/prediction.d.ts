/**
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 */
export class Prediction {
    /**
     * @param {string | URL | Uint8Array} simulation @param {Uint8Array | string} excerpt
     * @param {(error: FoliotError) => void} report
     */
    constructor(simulation: string | URL | Uint8Array, excerpt: Uint8Array | string, report: (error: FoliotError) => void);
    /** Null while nothing is predicted. @type {Predictor | null} */
    predictor: Predictor | null;
    /** @param {Message} frame */
    hear({ predict }: Message): void;
    /** @param {Message} input @returns {number | undefined} The tick to stamp it with. */
    take(input: Message): number | undefined;
    /**
     * The picture, with the player's entity where it is predicted to be.
     * @param {World} picture @param {number} now In milliseconds. @param {number} tick Where to be by now.
     * @returns {World}
     */
    apply(picture: World, now: number, tick: number): World;
    #private;
}
export type Message = import("./world.js").Message;
export type World = import("./world.js").World;
import { Predictor } from "./predictor.js";
import { FoliotError } from "./error.js";
