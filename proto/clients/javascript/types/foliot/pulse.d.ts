/**
 * @typedef {object} PulseHost
 * @property {(message: import("./world.js").Message) => void} send
 * @property {(time: number) => void} timed A ping came back after this many milliseconds.
 * @property {() => void} died
 */
/** One for each connection. */
export class Pulse {
    /** @param {PulseHost} host @param {number} silence Seconds after which it is dead; 0 for never. */
    constructor(host: PulseHost, silence: number);
    /** @param {import("./world.js").Message} message Each one that arrives. */
    hear(message: import("./world.js").Message): void;
    stop(): void;
    #private;
}
export type PulseHost = {
    send: (message: import("./world.js").Message) => void;
    /**
     * A ping came back after this many milliseconds.
     */
    timed: (time: number) => void;
    died: () => void;
};
