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

/** @param {string} from @param {string} to @param {number} share */
export function mix(from, to, share) {
  /** @param {number} at */
  const channel = (at) => {
    const [a, b] = [from, to].map((color) => parseInt(color.slice(at, at + 2), 16));
    return hex(a + (b - a) * share);
  };
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

/** @param {string} color @param {number} alpha */
export const fade = (color, alpha) => color + hex(255 * Math.min(Math.max(alpha, 0), 1));

/** @param {string} color @param {number} share */
export const lighten = (color, share) => mix(color, "#ffffff", share);

/** @param {string} color @param {number} share */
export const darken = (color, share) => mix(color, "#05060f", share);
