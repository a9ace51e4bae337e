// Smooth motion from frames that come a tick or more apart.
import { emptyWorld } from "./world.js";

/** @typedef {import("./world.js").World} World */

const FRAMES_KEPT = 32;

/**
 * The world `before`, with its entities moved toward where they are `after`. One that teleported or
 * changed zone on the way stays put, so it is never drawn where it has not been.
 * @param {World} before @param {World} after @param {number} tick From one's tick to the other's.
 * @returns {World}
 */
export function interpolate(before, after, tick) {
  if (tick >= after.tick || before.epoch !== after.epoch) return after;
  const share = Math.max(0, (tick - before.tick) / (after.tick - before.tick));
  const entities = new Map(before.entities);
  for (const [id, from] of before.entities) {
    const to = after.entities.get(id);
    if (!to || to === from || to.zone !== from.zone || to.teleported_at !== from.teleported_at) {
      continue;
    }
    const position = from.position.map((at, axis) => at + (to.position[axis] - at) * share);
    const moved = { ...from, position };
    if (from.lag !== undefined) moved.lag = from.lag + ((to.lag ?? 0) - from.lag) * share;
    entities.set(id, moved);
  }
  return { ...before, tick: Math.max(tick, before.tick), entities, events: [] };
}

/** Plays frames back at an even pace, however unevenly they arrive. */
export class Playback {
  /** @type {World[]} */
  #worlds = [];
  #tick = 0;
  #sampledAt = NaN;

  /** @param {World} world */
  add(world) {
    this.#worlds = this.#worlds.filter((old) => old.epoch === world.epoch && old.tick < world.tick);
    if (!this.#worlds.length) this.#tick = world.tick;
    if (this.#worlds.push(world) > FRAMES_KEPT) this.#worlds.shift();
  }

  /**
   * @param {number} now In milliseconds.
   * @param {number} tickRate
   * @param {number} delay How many ticks to stay behind the newest frame.
   */
  sample(now, tickRate, delay) {
    const worlds = this.#worlds;
    const seconds = Math.max(0, now - this.#sampledAt) / 1000 || 0;
    this.#sampledAt = now;
    if (!worlds.length) return emptyWorld();
    const newest = worlds[worlds.length - 1];
    // It leans toward the delay and never stops, so it comes to rest on a paused world's own tick.
    const speed = 0.8 + (0.2 * (newest.tick - this.#tick)) / delay;
    const tick = this.#tick + seconds * tickRate * speed;
    this.#tick = Math.min(Math.max(tick, worlds[0].tick), newest.tick);
    const next = worlds.findIndex((world) => world.tick > this.#tick);
    return next < 0 ? newest : interpolate(worlds[next - 1], worlds[next], this.#tick);
  }
}
