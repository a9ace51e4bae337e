// Entities: their shadows, telegraphs, skeletons, sprites, bars and names.
import { shorten, spaced, spellVar } from "../text.js";
import { darken, fade, lighten } from "./color.js";
import { floorOf } from "./deep.js";
import { drawFrame } from "./images.js";
import { drawBlock } from "./level.js";
import { fill, glow, label, stroke, TURN } from "./pen.js";
import { SHAPES } from "./shapes.js";
import { paintSprite } from "./sprite.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("../game.js").Entity} Entity
 * @typedef {ReturnType<typeof placeBody>} Body An entity as it appears on the screen.
 */

const LEAST_RADIUS = 1.5; // Pixels.
const TRAIL_SECONDS = 0.08;
const DEGREE = TURN / 360;

/** @param {Scene} scene @param {Entity} entity */
export function placeBody({ game, camera }, entity) {
  const kind = game.kindOf(entity);
  const { x, y, scale, depth } = camera.project(entity.position);
  const size = kind.isSized && entity.size;
  const rx = Math.max((size ? size[0] / 2 : kind.halfWidth) * scale, LEAST_RADIUS);
  const ry = Math.max((size ? size[game.up] / 2 : kind.halfHeight) * scale, LEAST_RADIUS);
  const { color, ring, alpha } = game.lookOf(entity);
  return { entity, kind, x, y, scale, depth, rx, ry, radius: Math.max(rx, ry), color, ring, alpha };
}

/** Where an entity will be in so many seconds. @param {Scene} scene @param {Entity} entity
 * @param {number} seconds */
export function spotAfter({ camera }, { position, velocity, pace = 1 }, seconds) {
  return camera.project(position.map((at, axis) => at + velocity[axis] * pace * seconds));
}

/** What lies under a body: its shadow, and the reach of an attack. @param {Scene} scene @param {Body} body */
export function drawGround(scene, body) {
  const { pen, game, camera, seconds } = scene;
  const { entity, kind } = body;
  const floor = game.is3d
    ? camera.project(entity.position.map((at, axis) => (axis === game.up ? floorOf(scene) : at)))
    : body;
  if (!game.isSideOn && !kind.isBlock && kind.shape !== "none" && kind.shape !== "ring" && (game.is3d || !SHAPES[kind.shape].shines)) {
    const reach = (body.rx / body.scale) * floor.scale;
    pen.beginPath();
    pen.ellipse(floor.x, floor.y + (game.is3d ? 0 : body.ry), reach * 1.1, reach * 0.42, 0, 0, TURN);
    fill(pen, fade("#000000", 0.38 * body.alpha));
  }
  /** @param {number} radius */
  const traceRing = (radius) => {
    const reach = radius * floor.scale;
    pen.beginPath();
    pen.ellipse(floor.x, floor.y, reach, reach * camera.squash, 0, 0, TURN);
  };
  const range = kind.range && entity.vars[kind.range];
  if (typeof range === "number" && range > 0) {
    traceRing(range);
    stroke(pen, fade(body.color, 0.22), 1);
  }
  if (!body.ring) return;
  traceRing(body.ring);
  fill(pen, fade(body.color, 0.1));
  stroke(pen, fade(body.color, 0.75), 1.5);
  traceRing(body.ring * ((seconds * 2) % 1));
  fill(pen, fade(body.color, 0.12));
}

/** Limbs between the bones, placed as the rules place parts. @param {Scene} scene @param {Body} body */
function drawSkeleton({ pen }, { entity, kind, x, y, scale, radius, color }) {
  /** @type {Map<string | undefined, {x: number, y: number, angle: number}>} */
  const joints = new Map();
  pen.beginPath();
  for (const { name, parent, at, angle } of kind.bones) {
    const from = joints.get(parent) ?? { x, y, angle: 0 };
    const own = typeof angle === "string" ? entity.vars[angle] : angle;
    const [sin, cos] = [Math.sin(from.angle * DEGREE), Math.cos(from.angle * DEGREE)];
    const joint = {
      x: from.x + (at[0] * cos - at[1] * sin) * scale * (entity.facing ?? 1),
      y: from.y + (at[0] * sin + at[1] * cos) * scale,
      angle: from.angle + (own ?? NaN), // Nothing is drawn below a private angle.
    };
    joints.set(name, joint);
    if (Number.isNaN(joint.x)) continue;
    pen.moveTo(from.x, from.y);
    pen.lineTo(joint.x, joint.y);
  }
  stroke(pen, darken(color, 0.8), radius * 0.22 + 3);
  stroke(pen, darken(color, 0.45), radius * 0.22);
  pen.beginPath();
  for (const joint of joints.values()) {
    pen.moveTo(joint.x, joint.y);
    pen.arc(joint.x, joint.y, radius * 0.08, 0, TURN);
  }
  fill(pen, lighten(color, 0.3));
}

/** Which way a sprite is turned, in radians; undefined if upright. @param {Scene} scene @param {Body} body */
function angleOf(scene, { entity, kind, x, y }) {
  const value = kind.angle && entity.vars[kind.angle];
  if (typeof value === "number") return value * DEGREE;
  if (Array.isArray(value)) return Math.atan2(value[1], value[0]);
  if (kind.angle !== "velocity" && !SHAPES[kind.shape].points) return undefined;
  const next = spotAfter(scene, { ...entity, pace: 1 }, 0.01);
  if (entity.velocity.some(Boolean)) scene.headings.set(entity.id, Math.atan2(next.y - y, next.x - x));
  return scene.headings.get(entity.id) ?? (entity.facing === -1 ? TURN / 2 : 0);
}

/** @param {Scene} scene @param {Body} body */
function drawTrail(scene, { entity, x, y, radius, color }) {
  const tail = spotAfter(scene, entity, -TRAIL_SECONDS);
  const way = Math.atan2(tail.y - y, tail.x - x);
  scene.pen.beginPath();
  scene.pen.arc(x, y, radius * 0.7, way + TURN / 4, way - TURN / 4);
  scene.pen.lineTo(tail.x, tail.y);
  fill(scene.pen, fade(color, 0.28));
}

/** @param {Scene} scene @param {Body} body */
export function drawBody(scene, body) {
  const { pen, game, world, effects } = scene;
  const { entity, kind, radius } = body;
  const { shines, floats, layers } = SHAPES[kind.shape];
  if (drawFrame(scene, body, kind.angle ? angleOf(scene, body) : undefined)) return;
  if (kind.isBlock) return drawBlock(scene, body);
  if (!layers.length) return;
  // Its own clock, so that it moves slowly when slowed and holds still when frozen.
  const time = (world.tick - (entity.lag ?? 0)) / game.tickRate + entity.id * 0.37;
  // A boss is hit many times a second, and would strobe.
  const color = effects.isFlashing(entity.id) ? lighten(body.color, kind.isBoss ? 0.12 : 0.7) : body.color;
  const angle = angleOf(scene, body);
  const pace = Math.min(Math.hypot(...entity.velocity) / game.unit / 3, 1);
  glow(pen, body, radius * (shines ? 4.5 : 2.8), body.color, (shines ? 0.75 : 0.36) * body.alpha);
  if (shines) drawTrail(scene, body);
  if (!game.is3d && kind.bones.length) drawSkeleton(scene, body);
  pen.save();
  pen.globalAlpha = Math.min(body.alpha, entity.health === 0 ? 0.55 : 1);
  pen.translate(body.x, body.y + (floats ? Math.sin(time * 3) * radius * 0.08 : 0));
  pen.rotate(angle ?? 0);
  const size = radius * effects.growthOf(entity.id);
  pen.scale(angle === undefined ? size * (entity.facing ?? 1) : size, size);
  paintSprite(pen, kind.shape, { color, rx: body.rx, ry: body.ry, time, pace });
  pen.restore();
}

/** For crowds too large to draw in full. @param {Scene} scene @param {Body} body */
export function drawDot({ pen }, { kind, x, y, rx, ry, color }) {
  if (kind.shape === "none") return;
  pen.fillStyle = color;
  pen.fillRect(x - rx, y - ry, 2 * rx, 2 * ry);
}

/** Its health once hurt, its player's name, and its caption. @param {Scene} scene @param {Body} body */
export function drawTags({ pen, game, world, hasOverlay }, { entity, kind, x, y, rx, ry, color }) {
  let top = y - ry - 9;
  const share = (entity.health ?? NaN) / (game.maxHealthOf(entity) ?? NaN);
  const isInHud = kind.isBoss || entity.id === world.you;
  if (hasOverlay ? share >= 0 : share > 0 && share < 1 && !isInHud) {
    const width = Math.min(Math.max(2 * rx, 26), 90);
    pen.fillStyle = "#05060fcc";
    pen.fillRect(x - width / 2 - 1, top - 1, width + 2, 5);
    pen.fillStyle = share > 0.6 ? "#4ade80" : share > 0.3 ? "#fbbf24" : "#fb7185";
    pen.fillRect(x - width / 2, top, width * Math.min(share, 1), 3);
    top -= 6;
  }
  kind.caption.filter((name) => entity.vars[name]).forEach((name, line) => {
    const words = `${spaced(name)}: ${spellVar(entity.vars[name], kind.types[name])}`;
    label(pen, shorten(words, 30), { x, y: y + ry + 14 + 11 * line }, "#c9d4e5", 10);
  });
  const player = entity.player && world.players.find((each) => each.entity === entity.id);
  const name = player && (player.name || (entity.id === world.you ? "you" : `player ${player.player}`));
  if (name) label(pen, shorten(name, 20), { x, y: top }, lighten(color, 0.5), 11);
}
