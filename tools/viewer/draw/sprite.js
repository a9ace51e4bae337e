// Paints a shape in a colour.
import { darken, lighten } from "./color.js";
import { SHAPES } from "./shapes.js";

/**
 * @typedef {import("./pen.js").Pen} Pen
 * @typedef {Record<import("./shapes.js").Paint | "rim", string | CanvasGradient>} Palette
 */

/** By shape and proportions. @type {Map<string, Path2D[]>} */
const paths = new Map();
/** @type {Map<string, Palette>} */
const palettes = new Map();

/** A shape's layers, stretched to some proportions so that outlines keep an even width.
 * @param {string} shape @param {number} rx @param {number} ry */
function pathsOf(shape, rx, ry) {
  // Rounded, so that an entity whose size keeps changing adds only so many.
  const [width, height] = [rx, ry].map((side) => Math.ceil((side / Math.max(rx, ry)) * 100) / 100);
  const { layers, slim = 0 } = SHAPES[shape];
  const key = `${shape} ${width} ${height}`;
  const made = paths.get(key) ?? layers.map(([, data]) => {
    const path = new Path2D();
    path.addPath(new Path2D(data), { a: Math.max(width, slim), d: height });
    return path;
  });
  paths.set(key, made);
  return made;
}

/** @param {Pen} pen @param {string} color */
function makePalette(pen, color) {
  const body = pen.createLinearGradient(0, -1, 0, 1);
  body.addColorStop(0, lighten(color, 0.3));
  body.addColorStop(0.45, color);
  body.addColorStop(1, darken(color, 0.35));
  const palette = {
    body,
    line: color,
    dark: darken(color, 0.42),
    light: lighten(color, 0.55),
    ink: darken(color, 0.9),
    white: lighten(color, 0.92),
    rim: darken(color, 0.8),
  };
  palettes.set(color, palette);
  return palette;
}

/** @type {Record<import("./shapes.js").Motion, (pen: Pen, time: number, pace: number) => void>} */
const MOTIONS = {
  flap: (pen, time) => pen.scale(1, 0.82 + 0.22 * Math.sin(time * 11)),
  spin: (pen, time) => pen.rotate(time * 2.5),
  sway: (pen, time) => pen.transform(1, 0, 0.09 * Math.sin(time * 5), 1, 0, 0),
  flicker: (pen, time) => pen.scale(1 + 0.08 * Math.sin(time * 47), 1 + 0.08 * Math.sin(time * 37)),
  stride: (pen, time, pace) => pen.rotate(0.35 * pace * Math.sin(time * 16)),
  counterstride: (pen, time, pace) => pen.rotate(-0.35 * pace * Math.sin(time * 16)),
};

/**
 * Paints at the origin, with the longer side from -1 to 1.
 * @param {Pen} pen @param {string} shape
 * @param {{color: string, rx: number, ry: number, time: number, pace: number}} pose
 *   `rx` and `ry` are half its size in pixels, and `pace` is from 0 when standing to 1 when running.
 */
export function paintSprite(pen, shape, { color, rx, ry, time, pace }) {
  const { layers, shines } = SHAPES[shape];
  const palette = palettes.get(color) ?? makePalette(pen, color);
  pathsOf(shape, rx, ry).forEach((path, i) => {
    const [paint, , motion] = layers[i];
    if (motion) {
      pen.save();
      MOTIONS[motion](pen, time, pace);
    }
    if (paint === "line" || (!shines && (paint === "body" || paint === "dark"))) {
      pen.strokeStyle = paint === "line" ? palette.line : palette.rim;
      pen.lineWidth = 3 / Math.max(rx, ry);
      pen.stroke(path);
    }
    pen.fillStyle = palette[paint];
    if (paint !== "line") pen.fill(path);
    if (motion) pen.restore();
  });
}
