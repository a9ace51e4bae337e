// What the debugger adds to the picture: true boxes, velocities, state names, regions, rays,
// the selection and its path, and a second run's ghosts.
import { spotAfter } from "./bodies.js";
import { centerOf } from "./camera.js";
import { fade } from "./color.js";
import { hasTiles } from "./images.js";
import { traceSolid } from "./level.js";
import { fill, label, stroke, TURN } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("./bodies.js").Body} Body
 */

const ARROW_SECONDS = 0.15;
const GHOST_COLOR = "#e879f9";
const MOST_GHOSTS = 2000;

/** Its true box, and where it is going. @param {Scene} scene @param {Body} body */
function drawMotion(scene, { entity, x, y }) {
  const { pen, camera, game } = scene;
  const box = game.boxOf(entity);
  pen.beginPath();
  if (box) camera.traceBox(pen, box);
  else pen.rect(x - 1, y - 1, 2, 2);
  stroke(pen, "#86efacb0", 1);
  const ahead = spotAfter(scene, entity, ARROW_SECONDS);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(ahead.x, ahead.y);
  stroke(pen, "#7dd3fc80", 1);
}

/** The state of each body's first machine, where there is room for it. Shots are many and seldom
 * of interest, so they are named only when selected. @param {Scene} scene @param {Body[]} bodies */
function drawStateNames({ pen, selected }, bodies) {
  /** @type {{x: number, y: number}[]} */
  const taken = [];
  const chosen = bodies.filter(({ entity }) => entity.id === selected);
  for (const { entity, kind, x, y, ry } of [...chosen, ...bodies.filter((body) => body.kind.health)]) {
    const at = { x, y: y + ry + 15 };
    if (taken.some((other) => Math.abs(other.x - x) < 60 && Math.abs(other.y - at.y) < 12)) continue;
    taken.push(at);
    label(pen, entity.states[kind.machines[0]]?.split(".").at(-1) ?? "", at, "#cbd5f5", 11);
  }
}

/** Every region's true boxes and its name, however it looks to a player. @param {Scene} scene */
function outlineRegions({ pen, camera, space }) {
  for (const { name, boxes, color } of space.regions) {
    pen.beginPath();
    for (const box of boxes) camera.traceBox(pen, box);
    pen.setLineDash([3, 4]);
    stroke(pen, color, 1);
    pen.setLineDash([]);
    for (const box of boxes) label(pen, name, camera.project(centerOf(box)), color, 10);
  }
}

/** A line through some points of the world, with a dot at the last.
 * @param {Scene} scene @param {number[][]} points @param {string} color @param {number} width */
function drawLine({ pen, camera }, points, color, width) {
  const spots = points.map((point) => camera.project(point));
  pen.beginPath();
  for (const { x, y } of spots) pen.lineTo(x, y);
  stroke(pen, color, width);
  pen.beginPath();
  for (const { x, y } of spots.slice(-1)) pen.arc(x, y, 1.5 * width, 0, TURN);
  fill(pen, color);
}

/** A ray is red as far as what stopped it, and green if nothing did.
 * @param {Scene} scene @param {import("../debug/trace.js").Traced} trace */
function drawTrace(scene, { rays, path }) {
  for (const { from, to, point, found } of rays) {
    if (found) drawLine(scene, [point, to], "#f8717140", 1);
    drawLine(scene, [from, point], found ? "#f87171" : "#34d399", 2);
  }
  drawLine(scene, path, "#38bdf8", 2.5);
}

/** Outlines the entities of a second run. Its state comes a little late, so each is moved on by its velocity.
 * @param {Scene} scene @param {import("../game.js").Data} ghost */
export function drawGhosts(scene, { entities, tick }) {
  const { pen, game, world, space } = scene;
  const late = Math.abs(world.tick - tick) < game.tickRate / 4 ? (world.tick - tick) / game.tickRate : 0;
  pen.beginPath();
  for (const entity of entities.filter((/** @type {Body["entity"]} */ each) => game.spaceOf(each) === space).slice(0, MOST_GHOSTS)) {
    const { x, y, scale } = spotAfter(scene, entity, late);
    // The other run may be of another game.
    const { halfWidth = game.unit / 2, halfHeight = game.unit / 2, shape = "" } = game.kinds.get(entity.kind) ?? {};
    const [rx, ry] = [halfWidth * scale + 3, halfHeight * scale + 3];
    if (shape !== "none") pen.roundRect(x - rx, y - ry, 2 * rx, 2 * ry, Math.min(rx, ry) / 2);
  }
  fill(pen, fade(GHOST_COLOR, 0.14));
  stroke(pen, GHOST_COLOR, 2);
}

/** @param {Scene} scene @param {Body[]} bodies */
export function drawOverlay(scene, bodies) {
  const traced = scene.world.entities.get(scene.trace?.entity ?? 0);
  if (hasTiles(scene)) { // Tiles are drawn in place of the solids, and need not match them.
    scene.pen.beginPath();
    for (const solid of scene.space.solids) traceSolid(scene, solid);
    stroke(scene.pen, "#86efac80", 1);
  }
  outlineRegions(scene);
  if (scene.trace && traced && scene.game.spaceOf(traced) === scene.space) drawTrace(scene, scene.trace);
  for (const body of bodies) drawMotion(scene, body);
  drawStateNames(scene, bodies);
}

/** Brackets around a body. @param {Scene} scene @param {Body} body */
export function drawSelection({ pen }, { x, y, rx, ry }) {
  pen.beginPath();
  for (const [right, down] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
    const corner = { x: x + right * (rx + 12), y: y + down * (ry + 20) };
    pen.moveTo(corner.x - right * 8, corner.y);
    pen.lineTo(corner.x, corner.y);
    pen.lineTo(corner.x, corner.y - down * 8);
  }
  stroke(pen, "#fde047", 2);
}
