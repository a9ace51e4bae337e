/**
 * Connects, and waits for the first frame.
 * @param {string | URL} url @param {Options} [options]
 */
export function connect(url: string | URL, options?: Options): Promise<Client>;
export class Client {
    /**
     * Starts to connect. Listeners that are added at once miss nothing.
     * @param {string | URL} url `ws://`, `wss://`, `http://`, `https://` or, in Node, `tcp://`.
     * @param {Options} [options]
     */
    constructor(url: string | URL, options?: Options);
    /** The latest `welcome`. @type {Message} */
    welcome: Message;
    /** @type {Status} */
    status: Status;
    /** Why it closed, unless `close` did it. @type {FoliotError | null} */
    failure: FoliotError | null;
    /** "running", or what the latest `room` message said. @type {string} */
    roomState: string;
    /** The server's time, and how good the link is. */
    clock: Clock;
    /** Settles on the first frame, or on an operator's welcome. @type {Promise<Client>} */
    ready: Promise<Client>;
    /** The world as of the newest frame. */
    get world(): import("./world.js").World;
    /** @returns {Message} */
    get game(): Message;
    /** What predicts the player's entity, with its `tick` and last `correction`; or null. */
    get predictor(): import("./predictor.js").Predictor | null;
    /**
     * The world to draw now: a little behind the newest frame, with a fractional tick. With `predict`,
     * the player's own entity is ahead instead. It also tells the listeners of `appear`, `effect` and
     * `vanish` what the picture has reached.
     * @param {number} [now] In milliseconds, as `requestAnimationFrame` gives it.
     */
    sample(now?: number): import("./world.js").World;
    /**
     * @template {keyof Happenings} Name
     * @param {Name} name @param {(value: Happenings[Name]) => void} listener
     * @returns {() => void} Stops listening.
     */
    on<Name extends keyof Happenings>(name: Name, listener: (value: Happenings[Name]) => void): () => void;
    /**
     * The first world, from the present one on, for which `test` holds.
     * @param {(world: World) => unknown} test
     * @returns {Promise<World>}
     */
    until(test: (world: World) => unknown): Promise<World>;
    /**
     * Sets held inputs. They are sent again whenever the server may have forgotten them.
     * @param {Record<string, number | boolean | number[]>} inputs
     * @param {{tick?: number}} [more]
     * @returns {number} Its `seq`, which `world.ack` reaches once it has been applied.
     */
    set(inputs: Record<string, number | boolean | number[]>, more?: {
        tick?: number;
    }): number;
    /**
     * Sends a signal. One that is sent while reconnecting is dropped, since it would come late.
     * @param {string} signal
     * @param {{value?: number, vector?: number[], label?: string, tick?: number}} [more]
     */
    signal(signal: string, more?: {
        value?: number;
        vector?: number[];
        label?: string;
        tick?: number;
    }): number;
    /** The round trip, in milliseconds. */
    ping(): Promise<number>;
    /**
     * Runs an operator's command, and gives its result.
     * @param {string} command @param {Message} [args] @returns {Promise<Message>}
     */
    request(command: string, args?: Message): Promise<Message>;
    /** Sends any message, if connected. @param {Message} message */
    send(message: Message): void;
    /** Gives up the player's place at once, and closes. After `close` it is kept for a while. */
    leave(): void;
    close(): void;
    #private;
}
export type Entity = import("./world.js").Entity;
export type Message = import("./world.js").Message;
export type World = import("./world.js").World;
export type GameEvent = import("./world.js").GameEvent;
export type Options = {
    /**
     * The default is "player".
     */
    role?: "player" | "spectator" | "operator" | undefined;
    name?: string | undefined;
    room?: string | undefined;
    token?: string | undefined;
    /**
     * An earlier client's `welcome.resume`, as after reloading a page.
     */
    resume?: string | undefined;
    /**
     * The default is "packed".
     */
    encoding?: "packed" | "plain" | "json" | undefined;
    /**
     * Frames a second.
     */
    rate?: number | undefined;
    view?: {
        zone?: string;
        radius?: number;
        center?: number[];
    } | "all" | undefined;
    /**
     * Seconds to keep trying after a dropped connection; 60 by default.
     */
    patience?: number | undefined;
    /**
     * Seconds without a message after which the link is dead; 4 by default.
     */
    silence?: number | undefined;
    /**
     * Seconds by which `sample` trails the server. By default it adapts.
     */
    delay?: number | undefined;
    /**
     * Runs the player's own entity ahead, in a
     * game that allows it. It is predict.wasm, or where to fetch that; `true` fetches the server's.
     */
    predict?: string | boolean | Uint8Array<ArrayBufferLike> | URL | undefined;
    /**
     * For a runtime without a global one.
     */
    WebSocket?: {
        new (url: string | URL, protocols?: string | string[]): WebSocket;
        prototype: WebSocket;
        readonly CONNECTING: 0;
        readonly OPEN: 1;
        readonly CLOSING: 2;
        readonly CLOSED: 3;
    } | undefined;
};
export type Status = "connecting" | "open" | "reconnecting" | "closed";
/**
 * What `on` can listen for, and what the listener is given.
 */
export type Happenings = {
    welcome: Message;
    frame: World;
    /**
     * As its frame arrives.
     */
    event: GameEvent;
    /**
     * The same event, when `sample` reaches its tick.
     */
    effect: GameEvent;
    /**
     * When `sample` first has it.
     */
    appear: Entity;
    /**
     * When `sample` no longer has it.
     */
    vanish: {
        entity: Entity;
        died: boolean;
    };
    /**
     * The room was paused, rewound or the like: `{state, tick, cause?}`.
     */
    room: Message;
    message: Message;
    error: FoliotError;
    status: Status;
};
import { FoliotError } from "./error.js";
import { Clock } from "./clock.js";
