// Where things are on the screen: seen flat, or in perspective.

/**
 * @typedef {import("../game.js").Box} Box
 * @typedef {{x: number, y: number, scale: number, depth: number}} Spot `scale` is pixels a unit.
 * @typedef {{bounds?: Box, crowd: Box, focus?: number[], zoom: number}} Subject
 *   The space's walls, a box around all that is in it, and the point to follow.
 * @typedef {FlatCamera | DeepCamera} Camera
 */

const USUAL_HEIGHT = 720; // Of the window for which `look.scale` is given.
const LEAST_HEIGHT = 540; // A lower window, such as a phone's, shows less and not smaller.
const UNIT_PIXELS = 34; // How large a typical entity is drawn in it.
const MARGIN = [16, 70]; // Pixels kept free beside a fitted space, and above and below for the HUD.
const LEAST_FIT = 0.4; // A space is shown whole unless that would shrink it below this.
const PITCH = 0.68; // Radians by which the camera in 3D looks down.

/** @param {number} value @param {number} low @param {number} high */
const within = (value, low, high) => (low > high ? (low + high) / 2 : Math.min(Math.max(value, low), high));

/** @param {Box} box */
export const centerOf = ({ min, max }) => min.map((low, axis) => (low + max[axis]) / 2);

class Lens {
  width = 1;
  height = 1;
  /** The point looked at, then a measure of zoom. @type {number[]} */
  pose = [];

  /** @param {import("../game.js").Game} game */
  constructor(game) {
    this.game = game;
  }

  /** Eases toward a pose. @param {number[]} pose @param {number} seconds Infinity to cut. */
  approach(pose, seconds) {
    const rest = Math.exp(-7 * seconds);
    this.pose = pose.map((goal, i) => {
      const gap = ((this.pose[i] ?? goal) - goal) * rest;
      // It must come to a full stop, or the scenery would be drawn anew for ever.
      const least = (i === pose.length - 1 ? goal : this.game.unit) / 2000;
      return Math.abs(gap) < least ? goal : goal + gap;
    });
  }
}

export class FlatCamera extends Lens {
  /** How much a circle on the floor is flattened. */
  squash = 1;

  /** @param {Subject} subject @param {number} seconds */
  follow({ bounds, crowd, focus, zoom }, seconds) {
    const usable = [this.width, this.height].map((size, axis) => Math.max(size - 2 * MARGIN[axis], size * 0.8));
    const usual = (this.game.scale ?? UNIT_PIXELS / this.game.unit) * Math.max(this.height, LEAST_HEIGHT) / USUAL_HEIGHT;
    const box = bounds ?? crowd;
    const fit = Math.min(...usable.map((size, axis) => size / (box.max[axis] - box.min[axis])));
    const isWhole = !focus || (bounds && fit >= usual * LEAST_FIT);
    const scale = zoom * (isWhole ? Math.min(fit, usual * (bounds ? 3 : 1)) : usual);
    const center = (focus ?? centerOf(box)).map((wanted, axis) => {
      const reach = usable[axis] / 2 / scale;
      return bounds ? within(wanted, bounds.min[axis] + reach, bounds.max[axis] - reach) : wanted;
    });
    this.approach([...center, scale], seconds);
  }

  /** @param {number[]} point @returns {Spot} */
  project(point) {
    const [x, y, scale] = this.pose;
    return {
      x: this.width / 2 + (point[0] - x) * scale,
      y: this.height / 2 + (point[1] - y) * scale,
      scale,
      depth: 0,
    };
  }

  /** The point of the world at a pixel. @param {number[]} pixel @returns {number[] | undefined} */
  unproject([right, down]) {
    const [x, y, scale] = this.pose;
    return scale ? [x + (right - this.width / 2) / scale, y + (down - this.height / 2) / scale] : undefined;
  }

  /** Adds a box to the path. @param {CanvasRenderingContext2D} pen @param {Box} box */
  traceBox(pen, { min, max }) {
    const { x, y, scale } = this.project(min);
    pen.rect(x, y, (max[0] - min[0]) * scale, (max[1] - min[1]) * scale);
  }

  /** @param {number} right @param {number} down */
  alongFloor(right, down) {
    return [right, down];
  }
}

/** The six faces of a box, each as four corners. @param {Box} box */
export function facesOf({ min, max }) {
  return [0, 1, 2].flatMap((axis) => [min, max].map((side) => ({
    axis,
    outward: side === max ? 1 : -1,
    corners: [[min, min], [max, min], [max, max], [min, max]].map((ends) => [0, 1, 2].map(
      (each) => (each === axis ? side : ends[(each - axis + 2) % 3])[each])),
  })));
}

/** Looks down on its subject from behind, and never turns, so that the keys keep their meaning. */
export class DeepCamera extends Lens {
  squash = Math.sin(PITCH);
  /** The axis that leads into the screen, and which way along it. */
  ahead = this.game.up === 1 ? 2 : 1;
  aheadSign = this.game.up === 1 ? 1 : -1;

  get focalLength() {
    return Math.min(this.height * 1.15, this.width);
  }

  get horizon() {
    return this.height / 2 - Math.tan(PITCH) * this.focalLength;
  }

  /** Where the camera itself is. */
  get eye() {
    const eye = this.pose.slice(0, 3);
    eye[this.game.up] += Math.sin(PITCH) * this.pose[3];
    eye[this.ahead] -= this.aheadSign * Math.cos(PITCH) * this.pose[3];
    return eye;
  }

  /** @param {Subject} subject @param {number} seconds */
  follow({ bounds, crowd, focus, zoom }, seconds) {
    const { min, max } = bounds ?? crowd;
    const middle = centerOf({ min, max });
    if (bounds) middle[this.game.up] = min[this.game.up] + this.game.unit / 2;
    const whole = 1.15 * Math.max(max[0] - min[0], max[this.ahead] - min[this.ahead]);
    const usual = this.game.scale ? (USUAL_HEIGHT * 1.15) / this.game.scale : this.game.unit * 11;
    // In a small space it only leans toward the player, to keep the rest in sight.
    const pull = bounds && whole < 1.3 * usual ? 0.35 : 1;
    const center = middle.map((at, axis) => at + ((focus?.[axis] ?? at) - at) * pull);
    const distance = focus && pull === 1 ? usual : Math.max(whole, usual / 2);
    this.approach([...center, distance / zoom], seconds);
  }

  /** A point as right, up and depth from the eye. @param {number[]} point */
  #see(point) {
    const rise = point[this.game.up] - this.pose[this.game.up];
    const far = (point[this.ahead] - this.pose[this.ahead]) * this.aheadSign;
    const [sin, cos] = [Math.sin(PITCH), Math.cos(PITCH)];
    return [point[0] - this.pose[0], rise * cos + far * sin, this.pose[3] + far * cos - rise * sin];
  }

  /** @param {number[]} seen */
  #flatten([right, up, depth]) {
    const scale = this.focalLength / depth;
    return { x: this.width / 2 + right * scale, y: this.height / 2 - up * scale, scale, depth };
  }

  get #nearest() {
    return this.pose[3] / 20;
  }

  /** A point behind the camera has a scale of 0. @param {number[]} point @returns {Spot} */
  project(point) {
    const seen = this.#see(point);
    return seen[2] < this.#nearest ? { x: NaN, y: NaN, scale: 0, depth: 0 } : this.#flatten(seen);
  }

  /** The point of a level floor at a pixel; undefined above the horizon.
   * @param {number[]} pixel @param {number} height The floor's. */
  unproject([x, y], height) {
    const [right, up] = [(x - this.width / 2) / this.focalLength, (this.height / 2 - y) / this.focalLength];
    const way = this.alongFloor(right, -(Math.cos(PITCH) + up * Math.sin(PITCH)));
    way[this.game.up] = up * Math.cos(PITCH) - Math.sin(PITCH);
    const reach = (height - this.eye[this.game.up]) / way[this.game.up];
    return reach > 0 ? this.eye.map((at, axis) => at + way[axis] * reach) : undefined;
  }

  /**
   * Adds a polygon or a line to the path, less whatever is behind the camera.
   * @param {CanvasRenderingContext2D} pen @param {number[][]} corners
   */
  trace(pen, corners) {
    const near = this.#nearest;
    const kept = corners.map((corner) => this.#see(corner)).flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const share = (near - from[2]) / (to[2] - from[2]);
      const cut = share > 0 && share < 1 ? [from.map((at, axis) => at + (to[axis] - at) * share)] : [];
      return from[2] >= near ? [from, ...cut] : cut;
    });
    kept.map((seen) => this.#flatten(seen)).forEach(({ x, y }, i) => (i ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    if (kept.length) pen.closePath();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} box */
  traceBox(pen, box) {
    for (const face of facesOf(box)) this.trace(pen, face.corners);
  }

  /** @param {number} right @param {number} down */
  alongFloor(right, down) {
    const vector = [right, 0, 0];
    vector[this.ahead] = -down * this.aheadSign;
    return vector;
  }
}
