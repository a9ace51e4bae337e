// The transports: WebSocket, and TCP in Node.
import { damaged } from "./error.js";

/**
 * @typedef {{send(text: string): void, close(): void}} Link
 * @typedef {object} Handlers
 * @property {() => void} opened
 * @property {(data: Uint8Array | string) => void} heard
 * @property {(why: string) => void} closed
 */

const MAX_MESSAGE = 2 ** 28;
const toUtf8 = new TextEncoder();

/** @param {URL} url @param {Handlers} handlers @returns {Promise<Link>} */
async function openWebSocket(url, handlers, Socket = globalThis.WebSocket) {
  if (!Socket) {
    throw new Error("there is no WebSocket here; use tcp://, or give the option WebSocket");
  }
  const socket = new Socket(url.href.replace(/^http/, "ws").split("#")[0]);
  socket.binaryType = "arraybuffer";
  // A page is never told why it could not connect.
  let why = `nothing answers at ${url.host}, or it refuses this page; see --allow-origin`;
  socket.onopen = () => {
    why = "the WebSocket closed";
    handlers.opened();
  };
  socket.onmessage = ({ data }) =>
    handlers.heard(typeof data === "string" ? data : new Uint8Array(data));
  socket.onclose = socket.onerror = () => handlers.closed(why);
  return socket;
}

/** Cuts a stream of chunks into messages, copying each byte at most once. */
export class Splitter {
  #part = new Uint8Array(4);
  #filled = 0;
  #inBody = false;

  /** @param {Uint8Array} chunk @returns {Generator<Uint8Array>} */
  *split(chunk) {
    while (chunk.length) {
      const piece = chunk.subarray(0, this.#part.length - this.#filled);
      chunk = chunk.subarray(piece.length);
      const part = this.#part;
      part.set(piece, this.#filled);
      if ((this.#filled += piece.length) < part.length) return;
      const size = this.#inBody ? 4 : new DataView(part.buffer).getUint32(0);
      if (!size || size > MAX_MESSAGE) throw damaged();
      [this.#part, this.#filled, this.#inBody] = [new Uint8Array(size), 0, !this.#inBody];
      if (!this.#inBody) yield part;
    }
  }
}

/** @param {URL} url @param {Handlers} handlers @returns {Promise<Link>} */
async function openTcp(url, handlers) {
  const builtin = "node:net"; // In a variable, so that a bundler for browsers leaves it alone.
  const net = await import(builtin);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const socket = net.connect({ host, port: Number(url.port), noDelay: true }, handlers.opened);
  const splitter = new Splitter();
  socket.on("data", (/** @type {Uint8Array} */ chunk) => {
    let messages;
    try {
      messages = [...splitter.split(chunk)];
    } catch {
      messages = [new Uint8Array(0)]; // Which the decoder refuses, as it does any damage.
    }
    messages.forEach(handlers.heard);
  });
  socket.on("error", (/** @type {Error} */ error) => handlers.closed(error.message));
  socket.on("close", () => handlers.closed("the server closed the connection"));
  return {
    send(text) {
      const body = toUtf8.encode(text);
      const bytes = new Uint8Array(4 + body.length);
      new DataView(bytes.buffer).setUint32(0, body.length);
      bytes.set(body, 4);
      socket.write(bytes);
    },
    close: () => socket.destroySoon(),
  };
}

/** @param {URL} url @param {Handlers} handlers @param {typeof WebSocket} [Socket] */
export function openLink(url, handlers, Socket) {
  return url.protocol === "tcp:" ? openTcp(url, handlers) : openWebSocket(url, handlers, Socket);
}
