// Draws a world on the canvas: chooses the space, points the camera, and paints from back to front.
import { Backdrop } from "./backdrop.js";
import { drawBody, drawDot, drawGround, drawTags, placeBody } from "./bodies.js";
import { DeepCamera, FlatCamera } from "./camera.js";
import { fade } from "./color.js";
import { deepFurniture, floorOf } from "./deep.js";
import { Effects } from "./effects.js";
import { flatFurniture } from "./flat.js";
import { loadedCount } from "./images.js";
import { drawGhosts, drawOverlay, drawSelection } from "./overlay.js";
import { fill } from "./pen.js";

/**
 * @typedef {import("../game.js").Game} Game
 * @typedef {import("../game.js").World} World
 * @typedef {import("../game.js").Entity} Entity
 * @typedef {import("./bodies.js").Body} Body
 *
 * @typedef {object} Choices
 * @property {string} zone The zone with bounds to show, or "" to follow a player.
 * @property {number | undefined} selected
 * @property {boolean} hasOverlay
 * @property {import("../game.js").Data} [ghost] A second run's state.
 * @property {import("../debug/trace.js").Traced} [trace]
 *
 * @typedef {object} Setting
 * @property {import("./pen.js").Pen} pen
 * @property {Game} game
 * @property {World} world
 * @property {import("../game.js").Space} space
 * @property {import("./camera.js").Camera} camera
 * @property {Effects} effects
 * @property {Map<number, number>} headings The way each entity last moved, for those that stop.
 * @property {number} seconds Of the world's time.
 *
 * @typedef {Setting & Choices} Scene All that one picture is drawn from.
 */

const MOST_SPRITES = 600; // More than this on the screen are drawn as dots.
const MOST_POINTERS = 24;
const PICK_PIXELS = 14;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** A box around some entities, with room to spare. @param {Game} game @param {Entity[]} entities */
function boxAround(game, entities) {
  const first = entities[0]?.position ?? (game.is3d ? [0, 0, 0] : [0, 0]);
  const [min, max] = [[...first], [...first]];
  for (const { position } of entities) {
    position.forEach((at, axis) => {
      min[axis] = Math.min(min[axis], at);
      max[axis] = Math.max(max[axis], at);
    });
  }
  return { min: min.map((at) => at - 2 * game.unit), max: max.map((at) => at + 2 * game.unit) };
}

/** An arrow at the screen's edge toward a body beyond it. @param {Scene} scene @param {Body} body */
function drawPointer({ pen, camera }, body) {
  const [x, y] = [body.x - camera.width / 2, body.y - camera.height / 2];
  const share = Math.min((camera.width / 2 - 12) / Math.abs(x), (camera.height / 2 - 12) / Math.abs(y));
  pen.save();
  pen.translate(camera.width / 2 + x * share, camera.height / 2 + y * share);
  pen.rotate(Math.atan2(y, x));
  pen.beginPath();
  pen.moveTo(6, 0);
  pen.lineTo(-6, 6);
  pen.lineTo(-6, -6);
  fill(pen, fade(body.color, 0.8));
  pen.restore();
}

/** Whether, in perspective, one body stands before another that can be hurt. @param {Body} near @param {Body} far */
function hides(near, far) {
  return far.kind.health && far.depth > near.depth &&
    Math.abs(far.x - near.x) < 1.5 * near.rx && Math.abs(far.y - near.y) < near.ry;
}

export class Stage {
  hasHeard = false;
  #pen;
  #effects;
  #backdrop = new Backdrop();
  /** What the last picture showed. @type {unknown[]} */
  #drawn = [];
  /** @type {Map<number, number>} */
  #headings = new Map();
  /** Those on the screen in the last picture. @type {Body[]} */
  #bodies = [];
  /** @type {Body | undefined} */
  #you;
  /** @type {number[] | undefined} */
  #focus;
  #zoom = 1;
  #drawnAt = -Infinity;

  /** @param {HTMLCanvasElement} canvas @param {Game} game */
  constructor(canvas, game) {
    this.canvas = canvas;
    this.camera = game.is3d ? new DeepCamera(game) : new FlatCamera(game);
    /** The zone, or the world, that is shown. */
    this.space = game.world;
    this.game = game;
    this.#pen = /** @type {import("./pen.js").Pen} */ (canvas.getContext("2d", { alpha: false }));
    this.#effects = new Effects(game);
  }

  /** Takes each frame's world, in order. @param {World} world */
  hear(world) {
    this.hasHeard = true;
    this.#effects.hear(world);
    for (const id of this.#headings.keys()) if (!world.entities.has(id)) this.#headings.delete(id);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1 / 8), 16);
  }

  /** The id of the entity at a pixel. @param {number[]} pixel */
  pick([x, y]) {
    /** @param {Body} body */
    const distance = (body) => Math.hypot(body.x - x, body.y - y);
    const near = this.#bodies.filter((body) => (
      Math.abs(body.x - x) < body.rx + PICK_PIXELS && Math.abs(body.y - y) < body.ry + PICK_PIXELS));
    return near.sort((a, b) => distance(a) - distance(b))[0]?.entity.id;
  }

  /** The point of the world at a pixel; in three dimensions, of the floor. @param {number[]} pixel */
  placeAt(pixel) {
    return this.camera.unproject(pixel, floorOf(this));
  }

  /** From the player to a pixel, as [right, down] along the floor. @param {number[]} pixel */
  wayTo([x, y]) {
    return this.#you?.scale ? [x - this.#you.x, (y - this.#you.y) / this.camera.squash] : undefined;
  }

  /** @param {World} world @param {number} now In milliseconds. @param {Choices} choices */
  draw(world, now, choices) {
    this.#fitCanvas();
    const entities = this.#pointCamera(world, now, choices);
    const shown = [world, ...Object.values(choices), ...this.camera.pose, this.canvas.width, this.canvas.height, loadedCount];
    if (shown.every((part, i) => part === this.#drawn[i])) return; // A pause costs nothing.
    this.#drawn = shown;
    this.#effects.now = world.tick;
    /** @type {Scene} */
    const scene = {
      ...choices, world, pen: this.#pen, game: this.game, space: this.space, camera: this.camera,
      effects: this.#effects, headings: this.#headings, seconds: world.tick / this.game.tickRate,
    };
    const bodies = entities.map((entity) => placeBody(scene, entity));
    this.#you = bodies.find((body) => body.entity.id === world.you);
    this.#bodies = bodies.filter((body) => this.#isOnScreen(body));
    const you = this.#you;
    if (you && this.#bodies.some((body) => hides(you, body))) you.alpha = Math.min(you.alpha, 0.55);

    const [right, down] = calm.matches ? [0, 0] : this.#effects.shake;
    this.#pen.translate(right, down);
    this.#paint(scene, this.#bodies);
    const unseen = this.#you ? bodies.filter((body) => body.entity.health && body.scale && !this.#isOnScreen(body)) : [];
    for (const body of unseen.slice(0, MOST_POINTERS)) drawPointer(scene, body);
  }

  #fitCanvas() {
    const { canvas, camera } = this;
    const density = Math.min(devicePixelRatio, 2);
    camera.width = Math.max(canvas.clientWidth, 1);
    camera.height = Math.max(canvas.clientHeight, 1);
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#pen.setTransform(density, 0, 0, density, 0, 0);
    this.#pen.lineCap = this.#pen.lineJoin = "round";
  }

  /** @param {Body} body */
  #isOnScreen({ x, y, radius, ring, scale }) {
    const reach = Math.max(2 * radius, ring * scale);
    return x > -reach && y > -reach && x < this.camera.width + reach && y < this.camera.height + reach;
  }

  /** Returns the entities of the space that it chose.
   * @param {World} world @param {number} now @param {Choices} choices */
  #pointCamera(world, now, { zone, selected }) {
    const game = this.game;
    const all = [...world.entities.values()];
    const chosen = game.spaces.get(zone);
    const leader = [world.you, selected, ...world.players.map((player) => player.entity)]
      .map((id) => world.entities.get(id ?? 0))
      .find((entity) => entity && (!chosen || game.spaceOf(entity) === chosen));
    const isAlive = all.some((entity) => game.spaceOf(entity) === this.space);
    const fallback = all[0] ? game.spaceOf(all[0]) : this.space.name ? this.space : [...game.spaces.values()][0];
    const space = chosen ?? (leader ? game.spaceOf(leader) : isAlive ? this.space : fallback ?? game.world);
    const isCut = space !== this.space;
    const entities = all.filter((entity) => game.spaceOf(entity) === space);
    // While a player waits to come back, the camera waits where it fell.
    this.#focus = leader?.position ?? (isCut || !world.players.length ? undefined : this.#focus);
    const subject = { bounds: space.bounds, crowd: boxAround(game, entities), focus: this.#focus, zoom: this.#zoom };
    this.camera.follow(subject, isCut ? Infinity : (now - this.#drawnAt) / 1000);
    this.space = space;
    this.#drawnAt = now;
    return entities;
  }

  /** @param {Scene} scene @param {Body[]} bodies */
  #paint(scene, bodies) {
    const { camera } = scene;
    this.#backdrop.draw(scene);
    const isCrowded = bodies.length > MOST_SPRITES;
    /** @param {Body} body */
    const isDetailed = ({ entity }) => !isCrowded || entity.player || entity.id === scene.selected;
    const detailed = bodies.filter(isDetailed);
    for (const body of bodies) if (!isDetailed(body)) drawDot(scene, body);
    for (const body of detailed) drawGround(scene, body);
    const standing = [
      ...(camera instanceof DeepCamera ? deepFurniture({ ...scene, camera }) : flatFurniture({ ...scene, camera })),
      // Seen flat, the small go in front of the large, so that a boss hides no shot and no gun.
      // Players go in front of all, so that no swarm hides one.
      ...detailed.map((body) => ({
        depth: body.depth || (body.entity.player ? 0 : body.radius),
        draw: () => drawBody(scene, body),
      })),
    ];
    for (const thing of standing.sort((a, b) => b.depth - a.depth)) thing.draw();
    scene.effects.draw(scene);
    if (scene.ghost) drawGhosts(scene, scene.ghost);
    if (scene.hasOverlay) drawOverlay(scene, detailed);
    for (const body of detailed) {
      if (body.entity.id === scene.selected) drawSelection(scene, body);
      drawTags(scene, body);
    }
  }
}
