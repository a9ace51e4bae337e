// What a client sends to keep a connection healthy: receipts for frames, so that the server does not
// pile them up in a proxy, and pings, which time the link and show when it has died.

const RECEIPT_MS = 50;
const BEAT_MS = 1000;

/**
 * @typedef {object} PulseHost
 * @property {(message: import("./world.js").Message) => void} send
 * @property {(time: number) => void} timed A ping came back after this many milliseconds.
 * @property {() => void} died
 */

/** One for each connection. */
export class Pulse {
  #host;
  #wantsReceipts = false; // Only if the welcome says so, since a version 1 server refuses them.
  #framesRead = 0;
  #framesReported = 0;
  #reportedAt = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #receiptTimer;
  #beatTimer;
  #pingedAt = NaN; // NaN while no ping is out.
  #isWelcome = false;
  #silentBeats = 0;

  /** @param {PulseHost} host @param {number} silence Seconds after which it is dead; 0 for never. */
  constructor(host, silence) {
    this.#host = host;
    // Beats are counted, not timed, so that a page which was frozen does not blame the link.
    this.#beatTimer = setInterval(() => {
      if (silence > 0 && ++this.#silentBeats > silence) host.died();
      else this.#ping();
    }, BEAT_MS);
  }

  /** @param {import("./world.js").Message} message Each one that arrives. */
  hear(message) {
    this.#silentBeats = 0;
    if (message.type === "welcome") {
      this.#wantsReceipts = message.receipts === true;
      this.#isWelcome = true;
      this.#ping();
    } else if (message.type === "frame") {
      this.#framesRead++;
      this.#report();
    } else if (message.type === "pong" && message.id === "link" && this.#pingedAt >= 0) {
      this.#host.timed(performance.now() - this.#pingedAt);
      this.#pingedAt = NaN;
    }
  }

  stop() {
    clearInterval(this.#beatTimer);
    clearTimeout(this.#receiptTimer);
  }

  #ping() {
    if (!this.#isWelcome || this.#pingedAt >= 0) return;
    this.#pingedAt = performance.now();
    this.#host.send({ type: "ping", id: "link", link: true });
  }

  #report() {
    clearTimeout(this.#receiptTimer);
    if (!this.#wantsReceipts || this.#framesReported === this.#framesRead) return;
    const wait = this.#reportedAt + RECEIPT_MS - performance.now();
    if (wait > 0) {
      this.#receiptTimer = setTimeout(() => this.#report(), wait);
      return;
    }
    this.#reportedAt = performance.now();
    this.#framesReported = this.#framesRead;
    this.#host.send({ type: "receipt", frames: this.#framesRead });
  }
}
