// The floor, walls and portals of a 2D game.
import { centerOf } from "./camera.js";
import { darken, fade, lighten, mix } from "./color.js";
import { drawTileLayers, hasTiles } from "./images.js";
import { drawOneWay, drawRegions, traceSolid } from "./level.js";
import { fill, glow, label, neon, scatter, stroke, TURN } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene & {camera: import("./camera.js").FlatCamera}} Scene
 * @typedef {import("../game.js").Box} Box
 */

/** A round spacing in units, of about so many pixels. @param {number} pixels @param {number} scale */
export const spacing = (pixels, scale) => 2 ** Math.round(Math.log2(pixels / scale));

/**
 * Visits the cells of a lattice that cover the screen. With a `drift` below 1 it seems far away.
 * @param {Scene} scene @param {number} size In pixels. @param {number} drift
 * @param {(x: number, y: number, luck: number) => void} visit
 */
function eachCell({ camera }, size, drift, visit) {
  const origin = camera.project([0, 0]);
  const [left, top] = [origin.x * drift, origin.y * drift];
  for (let column = Math.floor(-left / size); left + column * size < camera.width; column++) {
    for (let row = Math.floor(-top / size); top + row * size < camera.height; row++) {
      visit(left + column * size, top + row * size, scatter(column, row));
    }
  }
}

/** @param {Scene} scene */
function drawTiles(scene) {
  const { pen, camera, space } = scene;
  const size = spacing(56, camera.pose[2]) * camera.pose[2];
  eachCell(scene, size, 1, (x, y, luck) => {
    pen.fillStyle = fade(space.accent, 0.035 + 0.05 * luck ** 3);
    pen.fillRect(x + 1, y + 1, size - 2, size - 2);
    if (luck > 0.3) return;
    pen.fillStyle = fade(space.accent, 0.3);
    pen.fillRect(x - 3, y - 0.5, 6, 1);
    pen.fillRect(x - 0.5, y - 3, 1, 6);
  });
}

/** Stars, and ranges of spires that pass at different speeds. @param {Scene} scene */
function drawDistance(scene) {
  const { pen, camera, space } = scene;
  eachCell(scene, 70, 0.1, (x, y, luck) => {
    pen.fillStyle = fade("#ffffff", 0.1 + 0.5 * scatter(luck, 2));
    pen.fillRect(x + luck * 70, y + scatter(luck, 1) * 70, 1.5, 1.5);
  });
  const ground = Math.min(space.bounds ? camera.project(space.bounds.max).y : Infinity, camera.height);
  for (const [layer, drift] of [0.2, 0.35, 0.55].entries()) {
    const [step, left] = [46 + layer * 22, camera.project([0, 0]).x * drift];
    pen.beginPath();
    pen.moveTo(-step, camera.height);
    for (let i = Math.floor(-left / step); left + (i - 1) * step < camera.width; i++) {
      const rise = 0.4 - layer * 0.12 + 0.1 * Math.sin(i / 2.3 + layer) + 0.13 * scatter(i, layer);
      pen.lineTo(left + i * step, ground - rise * camera.height);
    }
    pen.lineTo(camera.width + step, camera.height);
    fill(pen, mix(space.floor, space.accent, 0.17 - layer * 0.05));
  }
}

/** @param {Scene} scene */
function drawSolids(scene) {
  const { pen, camera, game, space } = scene;
  const stone = game.isSideOn ? darken(space.floor, 0.35) : mix(space.floor, space.accent, 0.25);
  const traceSolids = () => {
    pen.beginPath();
    for (const solid of space.solids) if (solid.type !== "one_way") traceSolid(scene, solid);
  };
  traceSolids();
  // Filling after stroking hides the edges where two solids meet.
  stroke(pen, fade(space.accent, 0.1), 12);
  stroke(pen, mix(stone, space.accent, 0.7), 3);
  pen.translate(0, -2);
  traceSolids();
  fill(pen, lighten(space.accent, 0.25));
  pen.translate(0, 2);
  traceSolids();
  fill(pen, stone);
  pen.save();
  pen.clip();
  const size = spacing(32, camera.pose[2]) * camera.pose[2];
  eachCell(scene, size, 1, (x, y, luck) => {
    pen.fillStyle = fade("#000000", 0.1 + 0.2 * luck);
    pen.fillRect(x + 1, y + 1, size - 2, size - 2);
  });
  pen.restore();
  for (const solid of space.solids) if (solid.type === "one_way") drawOneWay(scene, solid, space.accent);
}

/** @param {Scene} scene @param {import("../game.js").Space["portals"][0]} portal */
function drawPortal({ pen, camera, seconds }, portal) {
  const [low, high, middle] = [portal.min, portal.max, centerOf(portal)].map((at) => camera.project(at));
  const [rx, ry] = [(high.x - low.x) / 2, (high.y - low.y) / 2];
  glow(pen, middle, 2.2 * Math.max(rx, ry), portal.color, 0.7);
  for (let ring = 0; ring < 3; ring++) {
    const size = 1 - ((seconds / 2 + ring / 3) % 1);
    pen.beginPath();
    pen.ellipse(middle.x, middle.y, rx * size, ry * size, 0, 0, TURN);
    stroke(pen, fade(lighten(portal.color, 0.4), size), 1.5);
  }
  pen.beginPath();
  pen.ellipse(middle.x, middle.y, rx, ry, 0, 0, TURN);
  neon(pen, portal.color);
  label(pen, portal.to, { x: middle.x, y: low.y - 10 }, lighten(portal.color, 0.5), 11);
}

/** @param {Scene} scene */
export function drawFlatScenery(scene) {
  const { pen, camera, game, space } = scene;
  const { width, height } = camera;
  const traceBounds = () => {
    pen.beginPath();
    if (space.bounds) camera.traceBox(pen, space.bounds);
    else pen.rect(0, 0, width, height);
  };
  pen.fillStyle = darken(game.background, 0.4);
  pen.fillRect(0, 0, width, height);
  traceBounds();
  if (space.bounds && !game.isSideOn) neon(pen, space.accent);
  fill(pen, game.isSideOn ? space.floor : darken(space.floor, 0.45));
  pen.save();
  pen.clip();
  glow(pen, { x: width / 2, y: height / 2 }, Math.max(width, height) * 0.7, space.accent, game.isSideOn ? 0.34 : 0.16);
  (game.isSideOn ? drawDistance : drawTiles)(scene);
  if (hasTiles(scene)) {
    drawTileLayers(scene);
  } else {
    drawRegions(scene);
    if (space.solids.length) drawSolids(scene);
  }
  pen.restore();
  traceBounds();
  if (space.bounds) stroke(pen, fade(space.accent, game.isSideOn ? 0.35 : 0.9), 1.5);
}

/** What stands in the space, all of it behind the entities. @param {Scene} scene */
export function flatFurniture(scene) {
  return scene.space.portals.map((portal) => ({ depth: Number.MAX_VALUE, draw: () => drawPortal(scene, portal) }));
}
