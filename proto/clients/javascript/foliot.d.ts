/**
 * The world `before`, with its entities moved toward where they are `after`. One that teleported or
 * changed zone on the way stays put, so it is never drawn where it has not been.
 * @param {World} before @param {World} after @param {number} tick From one's tick to the other's.
 * @returns {World}
 */
export function interpolate(before: World, after: World, tick: number): World;
/**
 * Connects, and waits for the first frame.
 * @param {string | URL} url @param {Options} [options]
 */
export function connect(url: string | URL, options?: Options): Promise<Client>;
/** A refusal by the server, with its `code`; or `disconnected`, or `bad_message`. */
export class FoliotError extends Error {
    /** @param {string} code @param {string} message */
    constructor(code: string, message: string);
    code: string;
}
/** Rebuilds the server's world from its messages. It does no I/O, so it suits any transport. */
export class Decoder {
    world: World;
    /**
     * Reads one message, in any encoding and without its length, and applies it to `world`.
     * @param {Uint8Array | string} data
     * @returns {Message}
     */
    read(data: Uint8Array | string): Message;
    #private;
}
/** Plays frames back at an even pace, however unevenly they arrive. */
export class Playback {
    /** @param {World} world */
    add(world: World): void;
    /**
     * @param {number} now In milliseconds.
     * @param {number} tickRate
     * @param {number} delay How many ticks to stay behind the newest frame.
     */
    sample(now: number, tickRate: number, delay: number): World;
    #private;
}
/** Cuts a stream of chunks into messages, copying each byte at most once. */
export class Splitter {
    /** @param {Uint8Array} chunk @returns {Generator<Uint8Array>} */
    split(chunk: Uint8Array): Generator<Uint8Array>;
    #private;
}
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
    /** Settles on the first frame, or on an operator's welcome. @type {Promise<Client>} */
    ready: Promise<Client>;
    /** The world as of the newest frame. */
    get world(): World;
    /** @returns {Message} */
    get game(): Message;
    /**
     * The world to draw now: a little behind the newest frame, with a fractional tick.
     * @param {number} [now] In milliseconds, as `requestAnimationFrame` gives it.
     */
    sample(now?: number): World;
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
     * @param {string} signal @param {{value?: number, vector?: number[], tick?: number}} [more]
     */
    signal(signal: string, more?: {
        value?: number;
        vector?: number[];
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
    close(): void;
    #private;
}
export type Link = {
    send(text: string): void;
    close(): void;
};
export type Ears = {
    opened: () => void;
    heard: (data: Uint8Array | string) => void;
    closed: (why: string) => void;
};
export type Message = Record<string, any>;
/**
 * Never changed: a frame that changes an entity makes a new object.
 */
export type Entity = {
    id: number;
    kind: string;
    position: number[];
    /**
     * Multiply by `pace` for the true velocity.
     */
    velocity: number[];
    health: number | null;
    states: Record<string, string>;
    vars: Record<string, any>;
    entered?: Record<string, number[]> | undefined;
    lag?: number | undefined;
    pace?: number | undefined;
    player?: number | undefined;
    zone?: string | null | undefined;
    facing?: number | undefined;
    animation?: string | null | undefined;
    frame?: number | undefined;
    teleported_at?: number | undefined;
};
export type GameEvent = {
    number: number;
    name: string;
    entity: number | null;
    zone: string | null;
    position: number[];
    value: number;
};
/**
 * What the client knows at one tick. Each frame makes a new one.
 */
export type World = {
    epoch: number;
    tick: number;
    entities: Map<number, Entity>;
    zones: Record<string, Record<string, any>>;
    shared: Record<string, any>;
    outcome: "won" | "lost" | null;
    players: {
        player: number;
        name: string;
        entity: number | null;
    }[];
    /**
     * Those that came with this frame.
     */
    events: GameEvent[];
    you: number | null;
    ack: number | null;
};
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
     * Seconds by which `sample` trails the server; two frames by default.
     */
    delay?: number | undefined;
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
    event: GameEvent;
    message: Message;
    error: FoliotError;
    status: Status;
};
