// The rays that the selected entity cast in the tick shown, and the path that it follows.

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {{from: number[], to: number[], point: number[], found: boolean}} Ray
 * @typedef {{entity: number, rays: Ray[], path: number[][]}} Traced
 */

// The room waits while the server plays the tick again, so a running one is asked seldom: it rests
// for this many times as long as the last answer took, and for at least so many milliseconds.
const REST_FACTOR = 20;
const LEAST_REST_MS = 250;

export class Trace {
  /** @type {Traced | undefined} */
  latest;
  #request;
  #question = "";
  #restUntil = 0;

  /** @param {import("./debugger.js").Request} request */
  constructor(request) {
    this.#request = request;
  }

  /** @param {Data} status @param {number | undefined} entity */
  async poll({ epoch, tick, paused }, entity) {
    const question = JSON.stringify([epoch, tick, entity]);
    if (entity !== this.latest?.entity) this.latest = undefined;
    const start = performance.now();
    if (question === this.#question || (!paused && start < this.#restUntil)) return;
    this.#question = question;
    // A first tick was never computed, and an exported page computes none, so a refusal is no news.
    const answer = entity && await this.#request("trace", { entity }).catch(() => undefined);
    this.#restUntil = start + Math.max(REST_FACTOR * (performance.now() - start), LEAST_REST_MS);
    this.latest = answer ? { entity, rays: answer.rays, path: answer.path } : undefined;
  }
}
