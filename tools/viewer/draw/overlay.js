// What the debugger adds to the picture: true boxes, velocities, state names and the selection.
import { spotAfter } from "./bodies.js";
import { label, stroke } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("./bodies.js").Body} Body
 */

const ARROW_SECONDS = 0.25;

/** @param {Scene} scene @param {Body} body */
export function drawOverlay(scene, { entity, kind, x, y, ry }) {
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
  // Shots are many and seldom of interest, so only the selected one is named.
  if (entity.health === null && entity.id !== scene.selected) return;
  const leaves = Object.values(entity.states).map((path) => path?.split(".").at(-1));
  label(pen, leaves.filter(Boolean).slice(0, 3).join(" · "), { x, y: y + ry + 15 }, "#cbd5f5", 11);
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
  stroke(pen, "#fbbf24", 2);
}
