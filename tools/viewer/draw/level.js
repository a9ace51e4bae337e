// The pieces of a level that are not plain boxes: slopes, one-way floors, regions and solid entities.
import { darken, fade, lighten, mix } from "./color.js";
import { fill, stroke } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("../game.js").Box} Box
 * @typedef {{left: number, top: number, right: number, bottom: number}} Rectangle In pixels.
 */

/** @param {Scene} scene @param {Box} box @returns {Rectangle} */
function rectangleOf({ camera }, { min, max }) {
  const [low, high] = [camera.project(min), camera.project(max)];
  return { left: low.x, top: low.y, right: high.x, bottom: high.y };
}

/** Adds a box or a slope to the path, clockwise, so that those which overlap fill as one.
 * @param {Scene} scene @param {import("../game.js").Solid} solid */
export function traceSolid(scene, solid) {
  const { pen, camera } = scene;
  if (solid.type !== "rising" && solid.type !== "falling") return camera.traceBox(pen, solid);
  const { left, top, right, bottom } = rectangleOf(scene, solid);
  pen.moveTo(left, bottom);
  pen.lineTo(solid.type === "rising" ? right : left, top);
  pen.lineTo(right, bottom);
  pen.closePath();
}

/** A plank along the top of its box, which is all of it that stops anything.
 * @param {Scene} scene @param {Box} box @param {string} color */
export function drawOneWay(scene, box, color) {
  const { pen } = scene;
  const { left, top, right, bottom } = rectangleOf(scene, box);
  const thickness = Math.min(Math.max(bottom - top, 3), 7);
  pen.fillStyle = mix(scene.space.floor, color, 0.6);
  pen.fillRect(left, top, right - left, thickness);
  pen.fillStyle = lighten(color, 0.25);
  pen.fillRect(left, top, right - left, 2);
  pen.beginPath();
  for (const [x, way] of [[left + 3, 1], [right - 3, -1]]) {
    pen.moveTo(x, top + thickness + 6);
    pen.lineTo(x + way * 6, top + thickness);
  }
  stroke(pen, fade(color, 0.5), 2);
}

/** Each adds its lines to the path. `step` is the pixels between two of its repeats.
 * @type {Record<string, (pen: import("./pen.js").Pen, at: Rectangle, step: number) => void>} */
const PATTERNS = {
  ladder(pen, { left, top, right, bottom }, step) {
    const inset = (right - left) / 6;
    for (const x of [left + inset, right - inset]) pen.rect(x, top, 0.5, bottom - top);
    for (let y = top + step / 2; y < bottom; y += step) pen.rect(left + inset, y, right - left - 2 * inset, 0.5);
  },
  spikes(pen, { left, top, right, bottom }, step) {
    const count = Math.max(Math.round((right - left) / step), 1);
    pen.moveTo(left, bottom);
    for (let i = 1; i <= 2 * count; i++) {
      pen.lineTo(left + ((right - left) * i) / (2 * count), i % 2 ? Math.max(top, bottom - 1.5 * step) : bottom);
    }
  },
};

/** @param {Scene} scene */
export function drawRegions(scene) {
  const { pen, camera, game, space } = scene;
  for (const { boxes, color, pattern } of space.regions.filter((region) => region.pattern !== "none")) {
    const trace = !game.is3d && Object.hasOwn(PATTERNS, pattern) ? PATTERNS[pattern] : undefined;
    pen.beginPath();
    for (const box of boxes) {
      if (trace) trace(pen, rectangleOf(scene, box), Math.max((game.unit / 2.5) * camera.project(box.min).scale, 4));
      else camera.traceBox(pen, box);
    }
    fill(pen, fade(color, trace ? 0.5 : 0.24));
    if (trace || game.is3d) stroke(pen, fade(color, 0.85), game.is3d ? 1 : 2);
  }
}

/** A door, a lift or a crate. While it is not solid, only its outline is left.
 * @param {Scene} scene @param {import("./bodies.js").Body} body */
export function drawBlock(scene, { entity, kind, color, alpha }) {
  const { pen, camera, game } = scene;
  const box = /** @type {Box} */ (game.boxOf(entity));
  const isSolid = entity.solid ?? true;
  pen.save();
  pen.globalAlpha = alpha;
  if (isSolid && kind.solid === "one_way" && !game.is3d) {
    drawOneWay(scene, box, color);
  } else {
    pen.beginPath();
    camera.traceBox(pen, box);
    pen.setLineDash(isSolid ? [] : [4, 5]);
    fill(pen, isSolid ? darken(color, 0.45) : fade(color, 0.06));
    stroke(pen, fade(color, isSolid ? 1 : 0.5), isSolid ? 2 : 1);
  }
  pen.restore();
}
