// Sparks, rings and numbers: for the game's events, and for the hurts and deaths that frames show.
// They age by the world's tick, so a pause holds them still and stepping moves them on.
import { spell } from "../text.js";
import { fade, lighten } from "./color.js";
import { fill, glow, label, scatter, stroke, TURN } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("../game.js").World} World
 * @typedef {import("../game.js").Entity} Entity
 * @typedef {{effect: string, color: string, radius: number, text?: string, from?: number[]}} Style
 * @typedef {Style & {position: number[], zone?: string | null, tick: number, seed: number}} Effect
 * @typedef {{x: number, y: number, radius: number, age: number}} Moment `age` is from 0 to 1.
 */

const MOST_EFFECTS = 200;
const MOST_WATCHED = 2000; // In a larger world, hurts and deaths go unmarked.
const FLASH_SECONDS = 0.08;
const GROW_SECONDS = 0.22;
const SHAKE_SECONDS = 0.3;

/** @param {number} age */
const easeOut = (age) => 1 - (1 - age) ** 3;

/** @type {Record<string, {seconds: number, draw(scene: Scene, effect: Effect, at: Moment): void}>} */
const STYLES = {
  ring: { seconds: 0.45, draw({ pen, camera }, { color }, { x, y, radius, age }) {
    const reach = radius * (0.3 + 0.7 * easeOut(age));
    pen.beginPath();
    pen.ellipse(x, y, reach, reach * camera.squash, 0, 0, TURN);
    fill(pen, fade(color, 0.18 * (1 - age)));
    stroke(pen, fade(color, 1 - age), 1 + 4 * (1 - age));
  } },
  burst: { seconds: 0.55, draw({ pen }, { color, seed }, at) {
    const { x, y, radius, age } = at;
    glow(pen, at, radius * 1.3, color, (1 - age) ** 2);
    pen.beginPath();
    for (let spark = 0; spark < 14; spark++) {
      const [angle, reach] = [scatter(seed, spark) * TURN, radius * (0.4 + 0.8 * scatter(spark, seed))];
      const [head, tail] = [reach * easeOut(age), reach * easeOut(Math.max(age - 0.12, 0))];
      pen.moveTo(x + Math.cos(angle) * tail, y + Math.sin(angle) * tail);
      pen.lineTo(x + Math.cos(angle) * head, y + Math.sin(angle) * head);
    }
    stroke(pen, fade(lighten(color, 0.4), 1.4 * (1 - age)), 2.5 - 1.5 * age);
  } },
  slash: { seconds: 0.22, draw({ pen, camera }, { color, from }, at) {
    const { x, y, radius, age } = at;
    const source = from ? camera.project(from) : at;
    const isAimed = Math.hypot(x - source.x, y - source.y) > radius / 8;
    glow(pen, at, radius * 1.5, color, 0.4 * (1 - age));
    pen.save();
    pen.translate(x, y);
    pen.rotate(isAimed ? Math.atan2(y - source.y, x - source.x) + (age - 0.4) * 0.9 : age * TURN);
    pen.beginPath();
    pen.arc(0, 0, radius, -TURN / 4, TURN / 4);
    pen.ellipse(0, 0, radius * (0.5 + 0.45 * age), radius, 0, TURN / 4, -TURN / 4, true);
    fill(pen, fade(lighten(color, 0.4), 1.3 * (1 - age)));
    pen.restore();
  } },
  beam: { seconds: 0.2, draw({ pen, camera }, { color, from }, at) {
    const source = from ? camera.project(from) : at;
    pen.beginPath();
    pen.moveTo(source.x, source.y);
    pen.lineTo(at.x, at.y);
    stroke(pen, fade(color, 0.5 * (1 - at.age)), 2 * at.radius);
    stroke(pen, fade(lighten(color, 0.6), 1 - at.age), 0.7 * at.radius);
    glow(pen, at, at.radius * 5, color, 1 - at.age);
  } },
  text: { seconds: 0.9, draw({ pen }, { color, text = "", seed }, { x, y, age }) {
    const at = { x: x + (scatter(seed, 0) - 0.5) * 40 * easeOut(age), y: y - 22 - 34 * easeOut(age) };
    pen.globalAlpha = Math.min(3 * (1 - age), 1);
    label(pen, text, at, color, 15);
    pen.globalAlpha = 1;
  } },
};

export class Effects {
  #game;
  /** @type {World | undefined} */
  #before;
  /** @type {Effect[]} */
  #effects = [];
  /** The tick of each entity's last hurt, and of its birth. @type {Map<number, number>} */
  #hurtAt = new Map();
  /** @type {Map<number, number>} */
  #bornAt = new Map();
  #jolt = { tick: 0, strength: 0 };
  #count = 0;
  /** The tick that is being drawn. */
  now = 0;

  /** @param {import("../game.js").Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** Takes each frame's world, in order. @param {World} world */
  hear(world) {
    const before = this.#before;
    this.#before = world;
    const isCut = !before || before.epoch !== world.epoch || world.tick < before.tick ||
      world.tick - before.tick > this.#game.tickRate;
    this.#effects = isCut ? [] : this.#effects.filter((effect) => this.#since(effect.tick, world.tick) < 2);
    for (const ticks of [this.#hurtAt, this.#bornAt]) {
      for (const [id, tick] of ticks) if (isCut || this.#since(tick, world.tick) > 1) ticks.delete(id);
    }
    if (isCut) this.#jolt.strength = 0;
    else if (world.entities.size <= MOST_WATCHED) this.#compare(before, world);
    for (const event of world.events.slice(-MOST_EFFECTS)) {
      const look = this.#game.events.get(event.name) ?? this.#game.usualEvent;
      const from = world.entities.get(event.entity ?? 0)?.position;
      this.#add(event, { ...look, text: look.text ?? spell(event.value || event.name), from });
      if (look.shake) this.#jolt = { tick: world.tick, strength: look.shake };
    }
    this.#effects = this.#effects.slice(-MOST_EFFECTS);
  }

  /** @param {number} id */
  isFlashing(id) {
    const seconds = this.#since(this.#hurtAt.get(id) ?? -Infinity);
    return seconds >= 0 && seconds < FLASH_SECONDS;
  }

  /** From a half to 1, as a new entity swells to its size. @param {number} id */
  growthOf(id) {
    const age = this.#since(this.#bornAt.get(id) ?? -Infinity) / GROW_SECONDS;
    return 0.5 + 0.5 * easeOut(Math.min(Math.max(age, 0), 1));
  }

  /** Pixels by which to move the whole picture. */
  get shake() {
    const age = this.#since(this.#jolt.tick) / SHAKE_SECONDS;
    const reach = age >= 0 && age < 1 ? 12 * this.#jolt.strength * (1 - age) ** 2 : 0;
    return [reach * Math.sin(age * 31), reach * Math.cos(age * 23)];
  }

  /** @param {Scene} scene */
  draw(scene) {
    for (const effect of this.#effects) {
      const style = Object.hasOwn(STYLES, effect.effect) ? STYLES[effect.effect] : undefined;
      const age = this.#since(effect.tick) / (style?.seconds ?? 0);
      if (!(age >= 0 && age < 1) || this.#game.spaceOf(effect) !== scene.space) continue;
      const { x, y, scale } = scene.camera.project(effect.position);
      if (scale) style?.draw(scene, effect, { x, y, radius: effect.radius * scale, age });
    }
  }

  /** In seconds. @param {number} tick */
  #since(tick, now = this.now) {
    return (now - tick) / this.#game.tickRate;
  }

  /** @param {{position: number[], zone?: string | null}} place @param {Style} style */
  #add({ position, zone }, style) {
    this.#effects.push({ ...style, position, zone, tick: this.#before?.tick ?? 0, seed: this.#count++ });
  }

  /** @param {World} before @param {World} world */
  #compare(before, world) {
    for (const entity of world.entities.values()) {
      const old = before.entities.get(entity.id);
      if (!old) this.#bornAt.set(entity.id, world.tick);
      else if (old.health !== entity.health) this.#markHealth(entity, old, world);
      if (old && old.teleported_at !== entity.teleported_at) this.#mark(entity, "ring", 3);
    }
    // Not those that only left the view, or a burst would give away where one went into hiding.
    for (const old of world.died.map((id) => before.entities.get(id))) {
      if (old) this.#mark(old, "burst", old.health === null ? 2 : 4);
    }
  }

  /** @param {Entity} entity @param {Entity} old @param {World} world */
  #markHealth(entity, old, world) {
    const change = (entity.health ?? 0) - (old.health ?? 0);
    const isYou = entity.id === world.you;
    const most = this.#game.maxHealthOf(entity) ?? 1;
    if (change > 0 && change < most / 20) return; // Slow healing would fill the screen with numbers.
    const color = change > 0 ? "#4ade80" : isYou ? "#fb7185" : "#fef3c7";
    const text = `${change > 0 ? "+" : "−"}${spell(Math.abs(change))}`;
    this.#add(entity, { effect: "text", color, radius: 0, text });
    if (change > 0) return;
    this.#hurtAt.set(entity.id, world.tick);
    this.#mark(entity, "burst", 2);
    if (isYou) this.#jolt = { tick: world.tick, strength: 0.6 };
  }

  /** @param {Entity} entity @param {string} effect @param {number} reach In the entity's own radii. */
  #mark(entity, effect, reach) {
    const { color, halfWidth, halfHeight, shape } = this.#game.kindOf(entity);
    const radius = reach * Math.min(halfWidth, halfHeight, this.#game.unit);
    if (shape !== "none") this.#add(entity, { effect, color, radius });
  }
}
