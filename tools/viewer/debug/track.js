// The scrubber, and the stretch of ticks that it and the marks cover.
import { byId, write } from "../dom.js";
import { clockTime } from "../text.js";

const LEAST_SPAN = 20; // Ticks.

export class Track {
  /** @type {import("../game.js").Data} */
  #status = { tick: 0, first: 0, last: 0, tick_rate: 1 };
  /** Undefined while it covers all. @type {{from: number, span: number} | undefined} */
  #window;
  #isHeld = false;

  /** @param {(tick: number) => void} seek */
  constructor(seek) {
    const scrubber = byId("scrubber");
    scrubber.oninput = () => seek(scrubber.valueAsNumber);
    scrubber.onpointerdown = () => (this.#isHeld = true);
    scrubber.onpointerup = scrubber.onpointercancel = () => (this.#isHeld = false);
    byId("zoom-in").onclick = () => this.#zoom(1 / 2, this.#status.tick, 1 / 2);
    byId("zoom-out").onclick = () => this.#zoom(2, this.#status.tick, 1 / 2);
    byId("track").addEventListener("wheel", (event) => {
      event.preventDefault();
      const { x, width } = byId("marks").getBoundingClientRect();
      const { from, span } = this.#covered;
      const share = (event.clientX - x) / width;
      this.#zoom(1.003 ** event.deltaY, from + span * (share + event.deltaX / width), share);
    }, { passive: false });
  }

  /** @param {import("../game.js").Data} status @param {boolean} isSeeking Its tick is about to change. */
  show(status, isSeeking) {
    const hasMoved = status.tick !== this.#status.tick;
    this.#status = status;
    const { from, span } = this.#covered;
    // It turns the page when the tick leaves it, and may be dragged away from a tick that stands still.
    if (this.#window && hasMoved && (status.tick < from || status.tick > from + span)) {
      this.#window = { from: status.tick - span / 2, span };
    }
    this.#draw(isSeeking);
  }

  get #covered() {
    const { first, last } = this.#status;
    const span = Math.round(Math.min(this.#window?.span ?? Infinity, last - first));
    return { from: Math.round(Math.min(Math.max(this.#window?.from ?? first, first), last - span)), span };
  }

  /** @param {number} factor @param {number} tick Comes to lie at `share` of the width. @param {number} share */
  #zoom(factor, tick, share) {
    const span = Math.max((this.#window?.span ?? this.#covered.span) * factor, LEAST_SPAN);
    this.#window = span < this.#status.last - this.#status.first ? { from: tick - span * share, span } : undefined;
    this.#draw(false);
  }

  /** @param {boolean} isSeeking */
  #draw(isSeeking) {
    const { from, span } = this.#covered;
    const { tick, tick_rate: rate } = this.#status;
    const scrubber = byId("scrubber");
    Object.assign(scrubber, { min: from, max: from + span });
    if (!this.#isHeld && !isSeeking) scrubber.value = tick;
    scrubber.style.setProperty("--share", String((scrubber.valueAsNumber - from) / (span || 1)));
    byId("marks").setAttribute("viewBox", `${from} 0 ${span || 1} 1`);
    write(byId("track-from"), clockTime(from, rate));
    write(byId("track-to"), clockTime(from + span, rate));
    byId("zoom-out").disabled = !this.#window;
    byId("zoom-in").disabled = span <= LEAST_SPAN;
  }
}
