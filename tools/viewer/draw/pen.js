// Strokes that several kinds of drawing share.
import { fade } from "./color.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const TURN = 2 * Math.PI;
const FONT = 'Inter, "Segoe UI", "Helvetica Neue", Roboto, "Liberation Sans", sans-serif';
const GLOW_PIXELS = 64;

/** Drawing a ready image is many times cheaper than a blur. @type {Map<string, HTMLCanvasElement>} */
const glows = new Map();

/** @param {string} color */
function makeGlow(color) {
  const image = Object.assign(document.createElement("canvas"), { width: GLOW_PIXELS, height: GLOW_PIXELS });
  const pen = /** @type {Pen} */ (image.getContext("2d"));
  const middle = GLOW_PIXELS / 2;
  const light = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
  for (let i = 0; i <= 8; i++) light.addColorStop(i / 8, fade(color, (1 - i / 8) ** 2.2));
  pen.fillStyle = light;
  pen.fillRect(0, 0, GLOW_PIXELS, GLOW_PIXELS);
  glows.set(color, image);
  return image;
}

/**
 * Adds a soft light.
 * @param {Pen} pen @param {{x: number, y: number}} at @param {number} radius
 * @param {string} color @param {number} strength
 */
export function glow(pen, { x, y }, radius, color, strength) {
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha = Math.min(Math.max(strength, 0), 1);
  pen.drawImage(glows.get(color) ?? makeGlow(color), x - radius, y - radius, 2 * radius, 2 * radius);
  pen.globalAlpha = 1;
  pen.globalCompositeOperation = "source-over";
}

/** Strokes the current path. @param {Pen} pen @param {string} color @param {number} width */
export function stroke(pen, color, width) {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

/** Fills the current path. @param {Pen} pen @param {string | CanvasGradient} color */
export function fill(pen, color) {
  pen.fillStyle = color;
  pen.fill();
}

/** Strokes the current path as a line of light. @param {Pen} pen @param {string} color */
export function neon(pen, color) {
  stroke(pen, fade(color, 0.07), 16);
  stroke(pen, fade(color, 0.16), 7);
  stroke(pen, fade(color, 0.9), 2);
}

/**
 * Centred text that can be read on any background.
 * @param {Pen} pen @param {string} text @param {{x: number, y: number}} at @param {string} color
 */
export function label(pen, text, { x, y }, color, size = 12) {
  pen.font = `700 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.strokeStyle = "#05060fcc";
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = color;
  pen.fillText(text, x, y);
}

/** A steady value from 0 to 1 for each pair, so that a paused picture holds still.
 * @param {number} a @param {number} b */
export function scatter(a, b) {
  const wave = Math.sin(a * 127.1 + b * 311.7) * 43758.5453;
  return wave - Math.floor(wave);
}
