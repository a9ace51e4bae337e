// What the debugger adds to the picture: true boxes, velocities, state names and the selection.
import { spotAfter } from "./bodies.js";
import { label, stroke } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("./bodies.js").Body} Body
 */

const ARROW_SECONDS = 0.15;

/** Its true box, and where it is going. @param {Scene} scene @param {Body} body */
function drawMotion(scene, { entity, kind, x, y }) {
  const { pen, camera } = scene;
  const { size } = kind;
  pen.beginPath();
  if (size) {
    const [min, max] = [-0.5, 0.5].map((side) => entity.position.map((at, axis) => at + side * size[axis]));
    camera.traceBox(pen, { min, max });
  } else {
    pen.rect(x - 1, y - 1, 2, 2);
  }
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

/** @param {Scene} scene @param {Body[]} bodies */
export function drawOverlay(scene, bodies) {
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
