// Smooth motion from frames that come a tick or more apart.
import { emptyWorld } from "./world.js";

/**
 * @typedef {import("./world.js").Entity} Entity
 * @typedef {import("./world.js").GameEvent} GameEvent
 * @typedef {import("./world.js").World} World
 *
 * @typedef {object} Changes What the picture has reached since it was last asked.
 * @property {Entity[]} appeared
 * @property {GameEvent[]} effects
 * @property {{entity: Entity, died: boolean}[]} vanished Each as it was last drawn.
 */

const FRAMES_KEPT = 64;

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
  return { ...before, tick: Math.max(tick, before.tick), entities, events: [], died: [] };
}

/** Plays frames back at an even pace, however unevenly they arrive. */
export class Playback {
  /** @type {World[]} */
  #worlds = [];
  #tick = 0;
  #sampledAt = NaN;
  /** Events that the picture has yet to reach. @type {GameEvent[]} */
  #events = [];
  #lastEvent = 0;
  #shown = emptyWorld(); // The frame that the picture was in when `changes` was last called.

  /** @param {World} world */
  add(world) {
    if (this.#worlds.at(-1)?.epoch !== world.epoch) [this.#events, this.#lastEvent] = [[], 0];
    this.#worlds = this.#worlds.filter((old) => old.epoch === world.epoch && old.tick < world.tick);
    if (!this.#worlds.length) this.#tick = world.tick;
    for (const event of world.events ?? []) {
      if (event.number <= this.#lastEvent) continue; // A frame may come again after resuming.
      this.#events.push({ ...event, tick: event.tick ?? world.tick });
      this.#lastEvent = event.number;
    }
    if (this.#worlds.push(world) > FRAMES_KEPT) this.#takeEvents(this.#worlds.shift()?.tick ?? 0);
  }

  /** @param {number} tick */
  #takeEvents(tick) {
    const first = this.#events.findIndex((event) => event.tick > tick);
    return this.#events.splice(0, first < 0 ? this.#events.length : first);
  }

  /** Call it after `sample`. @returns {Changes} */
  changes() {
    const reached = this.#worlds.filter((world) => world.tick <= this.#tick);
    const [before, now] = [this.#shown, reached.at(-1) ?? this.#shown];
    this.#shown = now;
    const effects = this.#takeEvents(this.#tick);
    if (now === before) return { appeared: [], effects, vanished: [] };
    const isCut = now.epoch !== before.epoch; // Ids mean other entities in another epoch.
    const died = new Set(isCut ? [] : reached.flatMap((world) => world.died ?? []));
    /** @param {World} a @param {World} b */
    const onlyIn = (a, b) => [...a.entities.values()].filter(({ id }) => isCut || !b.entities.has(id));
    const vanished = onlyIn(before, now).map((entity) => ({ entity, died: died.has(entity.id) }));
    return { appeared: onlyIn(now, before), effects, vanished };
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
    // It runs faster when it trails by more than the delay, and slower when by less. It never
    // stops, so it reaches the last tick of a world that has been paused.
    const speed = 0.8 + (0.2 * (newest.tick - this.#tick)) / delay;
    const tick = delay > 0 ? this.#tick + seconds * tickRate * speed : newest.tick;
    this.#tick = Math.min(Math.max(tick, worlds[0].tick), newest.tick);
    const next = worlds.findIndex((world) => world.tick > this.#tick);
    return next < 0 ? newest : interpolate(worlds[next - 1], worlds[next], this.#tick);
  }
}
