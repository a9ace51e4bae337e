// Colours are "#rrggbb" throughout, so that they can be mixed and used as keys.

/** @type {CanvasRenderingContext2D | undefined} */
let reader;

/** Any opaque CSS colour as "#rrggbb"; undefined for anything else. @param {unknown} value */
export function readColor(value) {
  if (typeof value !== "string") return undefined;
  reader ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  reader.fillStyle = "transparent"; // Which stays if the next line is not a colour.
  reader.fillStyle = value;
  return reader.fillStyle.startsWith("#") ? reader.fillStyle : undefined;
}

/** @param {number} value From 0 to 255. */
const hex = (value) => Math.round(value).toString(16).padStart(2, "0");

/** @param {string} color */
const channelsOf = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/** @param {string} from @param {string} to @param {number} share */
export function mix(from, to, share) {
  const ends = channelsOf(to);
  return `#${channelsOf(from).map((start, i) => hex(start + (ends[i] - start) * share)).join("")}`;
}

/** The same hue, as bright as it can be. @param {string} color */
export function brighten(color) {
  const channels = channelsOf(color).map((value) => value + 1);
  return `#${channels.map((value) => hex((255 * value) / Math.max(...channels))).join("")}`;
}

/** @param {string} color @param {number} alpha */
export const fade = (color, alpha) => color + hex(255 * Math.min(Math.max(alpha, 0), 1));

/** @param {string} color @param {number} share */
export const lighten = (color, share) => mix(color, "#ffffff", share);

/** @param {string} color @param {number} share */
export const darken = (color, share) => mix(color, "#05060f", share);
