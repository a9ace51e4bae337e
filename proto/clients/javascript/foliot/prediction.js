// A client's prediction, from one welcome to the next. It starts once the simulation has loaded, and
// if anything goes wrong it says so once and stops, which leaves the client as it would be without.
import { FoliotError } from "./error.js";
import { loadSimulation, Predictor } from "./predictor.js";

/**
 * @typedef {import("./world.js").Message} Message
 * @typedef {import("./world.js").World} World
 */

export class Prediction {
  /** Null while nothing is predicted. @type {Predictor | null} */
  predictor = null;
  #report;
  #sampledAt = NaN;
  /** The latest frame's `predict`. @type {Uint8Array | string | undefined} */
  #baseline;

  /**
   * @param {string | URL | Uint8Array} simulation @param {Uint8Array | string} excerpt
   * @param {(error: FoliotError) => void} report
   */
  constructor(simulation, excerpt, report) {
    this.#report = report;
    loadSimulation(simulation).then((module) => Predictor.create(module, excerpt)).then((predictor) => {
      this.predictor = predictor;
      this.hear({ predict: this.#baseline });
    }, (error) => this.#fail(error));
  }

  /** @param {Message} frame */
  hear({ predict }) {
    this.#baseline = predict;
    if (predict) this.#try((predictor) => predictor.confirm(predict));
  }

  /** @param {Message} input @returns {number | undefined} The tick to stamp it with. */
  take(input) {
    return this.#try((predictor) => predictor.take(input)) || undefined;
  }

  /**
   * The picture, with the player's entity where it is predicted to be.
   * @param {World} picture @param {number} now In milliseconds. @param {number} tick Where to be by now.
   * @returns {World}
   */
  apply(picture, now, tick) {
    const seconds = Math.max(0, now - this.#sampledAt) / 1000 || 0;
    this.#sampledAt = now;
    return this.#try((predictor) => predictor.advance(picture, seconds, tick)) ?? picture;
  }

  /** @template Result @param {(predictor: Predictor) => Result} work */
  #try(work) {
    try {
      return this.predictor ? work(this.predictor) : undefined;
    } catch (error) {
      return this.#fail(error);
    }
  }

  /** @param {unknown} error @returns {undefined} */
  #fail(error) {
    this.predictor = null;
    this.#report(new FoliotError("no_prediction", `the client goes on without prediction: ${error}`));
  }
}
