// Keeps time with the server, from when its frames arrive. docs/clients.md gives the rules, which
// every library follows.

const MAX_JITTER = 0.25; // Seconds. More delay than this would hurt more than a stutter does.
const PAUSE = 0.5; // A frame that is this many seconds late means that the world had stopped.

/** All times are milliseconds, as `performance.now` gives them. */
export class Clock {
  /** The smoothed round trip; 0 until a ping has been answered. */
  roundTrip = 0;
  /** How late frames have recently been, at worst. */
  jitter = 0;

  #tickTime = 1000;
  #frameTime = 1000;
  #epoch = NaN;
  #origin = 0; // When tick 0 would have arrived, had it come as quickly as the quickest frames do.
  #arrivedAt = NaN;

  /** @param {number} tickRate @param {number} [frameRate] */
  setRates(tickRate, frameRate = tickRate) {
    this.#tickTime = 1000 / tickRate;
    this.#frameTime = 1000 / Math.min(frameRate, tickRate);
    this.#epoch = NaN;
  }

  /** @param {number} time */
  noteRoundTrip(time) {
    this.roundTrip = this.roundTrip ? this.roundTrip + (time - this.roundTrip) / 4 : time;
  }

  /** @param {{epoch: number, tick: number}} frame @param {number} now */
  noteFrame({ epoch, tick }, now) {
    const late = now - tick * this.#tickTime - this.#origin;
    const seconds = (now - this.#arrivedAt) / 1000;
    if (epoch !== this.#epoch || late > PAUSE * 1000) {
      this.#origin += late;
    } else {
      const faded = this.jitter * Math.max(0, 1 - seconds / 4);
      this.jitter = Math.max(faded, Math.min(late, MAX_JITTER * 1000));
      this.#origin += late < 0 ? late : late * Math.min(1, seconds / 2);
    }
    this.#epoch = epoch;
    this.#arrivedAt = now;
  }

  /** How far the picture should trail the newest frame, so that it seldom has to wait for one. */
  get delay() {
    return this.#frameTime + Math.max(this.#frameTime, 1.5 * this.jitter);
  }

  /** How many ticks ahead of `serverTick` to stamp an input, so that it arrives in time. */
  get lead() {
    return Math.ceil((this.roundTrip / 2 + this.jitter) / this.#tickTime) + 1;
  }

  /** The tick that the server is at, with a fraction. It stops soon after frames do. */
  serverTick(now = performance.now()) {
    const time = Math.min(now, this.#arrivedAt + this.#frameTime + PAUSE * 1000);
    return (time - this.#origin + this.roundTrip / 2) / this.#tickTime || 0;
  }
}
