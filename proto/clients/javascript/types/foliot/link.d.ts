/** @param {URL} url @param {Handlers} handlers @param {typeof WebSocket} [Socket] */
export function openLink(url: URL, handlers: Handlers, Socket?: typeof WebSocket): Promise<Link>;
/** Cuts a stream of chunks into messages, copying each byte at most once. */
export class Splitter {
    /** @param {Uint8Array} chunk @returns {Generator<Uint8Array>} */
    split(chunk: Uint8Array): Generator<Uint8Array>;
    #private;
}
export type Link = {
    send(text: string): void;
    close(): void;
};
export type Handlers = {
    opened: () => void;
    heard: (data: Uint8Array | string) => void;
    closed: (why: string) => void;
};
