// The floor, walls, solids and portals of a 3D game.
import { centerOf, facesOf } from "./camera.js";
import { darken, fade, lighten, mix } from "./color.js";
import { spacing } from "./flat.js";
import { drawRegions } from "./level.js";
import { fill, glow, label, neon, scatter, stroke } from "./pen.js";

/**
 * @typedef {import("./stage.js").Scene & {camera: import("./camera.js").DeepCamera}} Scene
 * @typedef {import("../game.js").Box} Box
 */

const STARS = 140;
const MOST_LINES = 40; // To each side of the camera.

/** The height of the floor. @param {Pick<Scene, "game" | "space">} scene */
export const floorOf = ({ game, space }) => space.bounds?.min[game.up] ?? 0;

/** @param {Scene} scene */
function drawSky({ pen, camera, game, space }) {
  const { width, height } = camera;
  pen.fillStyle = darken(game.background, 0.4);
  pen.fillRect(0, 0, width, height);
  glow(pen, { x: width / 2, y: height * 0.25 }, width * 0.7, space.accent, 0.3);
  for (let star = 0; star < STARS; star++) {
    pen.fillStyle = fade("#ffffff", 0.5 * scatter(star, 3));
    pen.fillRect(scatter(star, 1) * width, scatter(star, 2) * height, 1.5, 1.5);
  }
}

/** Rules a face of the bounds into squares. @param {Scene} scene @param {number[][]} corners */
function traceGrid({ pen, camera }, [low, , high]) {
  const step = spacing(70, camera.focalLength / camera.pose[3]);
  for (const axis of [0, 1, 2].filter((each) => low[each] < high[each])) {
    const first = Math.ceil(Math.max(low[axis] / step, camera.pose[axis] / step - MOST_LINES));
    for (let line = first; line <= first + 2 * MOST_LINES && line * step < high[axis]; line++) {
      camera.trace(pen, [low, high].map((end) => end.map((at, i) => (i === axis ? line * step : at))));
    }
  }
}

/** Whether the camera sees a face's outside. @param {Scene} scene @param {ReturnType<typeof facesOf>[0]} face */
function facesCamera({ camera }, { axis, outward, corners }) {
  return (camera.eye[axis] - corners[0][axis]) * outward > 0;
}

/** The floor and the far walls. Near walls would hide the game. @param {Scene} scene */
export function drawDeepScenery(scene) {
  const { pen, camera, game, space } = scene;
  drawSky(scene);
  /** @param {number} sign */
  const far = (sign) => [0, 1, 2].map((axis) => camera.pose[axis] + sign * 4 * camera.pose[3]);
  const box = space.bounds ?? { min: far(-1), max: far(1) };
  if (!space.bounds) box.min[game.up] = 0;
  for (const face of facesOf(box)) {
    const isFloor = face.axis === game.up && face.outward < 0;
    if (!isFloor && (!space.bounds || face.axis === game.up || facesCamera(scene, face))) continue;
    pen.beginPath();
    camera.trace(pen, face.corners);
    fill(pen, isFloor ? space.floor : fade(space.accent, 0.05));
    if (isFloor) neon(pen, space.accent);
    else stroke(pen, fade(space.accent, 0.3), 1);
    pen.beginPath();
    traceGrid(scene, face.corners);
    stroke(pen, fade(space.accent, isFloor ? 0.2 : 0.06), 1);
  }
  drawRegions(scene);
}

/** @param {Scene} scene @param {import("../game.js").Solid} solid */
function drawSolid(scene, solid) {
  const { pen, camera, game, space } = scene;
  for (const face of facesOf(solid).filter((each) => facesCamera(scene, each))) {
    const light = face.axis === game.up ? 0.42 : face.axis === 0 ? 0.14 : 0.24;
    pen.beginPath();
    camera.trace(pen, face.corners);
    fill(pen, fade(mix(space.floor, space.accent, light), solid.type === "one_way" ? 0.45 : 0.92));
    stroke(pen, fade(space.accent, 0.75), 1.2);
  }
}

/** Frames that sink into the portal's broadest face. @param {Scene} scene
 * @param {import("../game.js").Space["portals"][0]} portal */
function drawPortal({ pen, camera, game, seconds }, portal) {
  const middle = centerOf(portal);
  const sizes = portal.max.map((high, axis) => high - portal.min[axis]);
  const thin = sizes.indexOf(Math.min(...sizes));
  /** @param {number} share */
  const traceFrame = (share) => {
    pen.beginPath();
    camera.trace(pen, facesOf(portal)[2 * thin].corners.map((corner) => corner.map(
      (at, axis) => middle[axis] + (axis === thin ? 0 : (at - middle[axis]) * share))));
  };
  const spot = camera.project(middle);
  glow(pen, spot, Math.max(...sizes) * spot.scale * 1.2, portal.color, 0.6);
  traceFrame(1);
  fill(pen, fade(portal.color, 0.2));
  neon(pen, portal.color);
  for (let frame = 0; frame < 4; frame++) {
    const share = 1 - ((seconds / 3 + frame / 4) % 1);
    traceFrame(share);
    stroke(pen, fade(lighten(portal.color, 0.4), share * 0.7), 1.5);
  }
  middle[game.up] = portal.max[game.up];
  const top = camera.project(middle);
  label(pen, portal.to, { x: top.x, y: top.y - 10 }, lighten(portal.color, 0.5));
}

/** What stands in the space, to be sorted by depth among the entities. @param {Scene} scene */
export function deepFurniture(scene) {
  /** @param {Box} box */
  const depthOf = (box) => {
    // Whatever stands on a slab is in front of it, however large the slab is.
    const isSlab = box.max[scene.game.up] <= floorOf(scene) + scene.game.unit / 4;
    return isSlab ? Number.MAX_VALUE : scene.camera.project(centerOf(box)).depth;
  };
  return [
    ...scene.space.solids.map((box) => ({ depth: depthOf(box), draw: () => drawSolid(scene, box) })),
    ...scene.space.portals.map((box) => ({ depth: depthOf(box), draw: () => drawPortal(scene, box) })),
  ];
}
