// A game's own art: frames of sprite sheets, and layers of tiles. Until an image has loaded, and for
// good if there is none, the caller draws shapes instead.
import { lighten } from "./color.js";

/**
 * @typedef {import("./stage.js").Scene} Scene
 * @typedef {import("./pen.js").Pen} Pen
 */

/** Rises as images arrive, so that a still picture is drawn again. */
export let loadedCount = 0;

/** By the name that the game has for it. @type {Map<string, HTMLImageElement>} */
const images = new Map();
/** By colour and name. @type {Map<string, HTMLCanvasElement>} */
const tinted = new Map();
/** @type {Record<string, string>} */
let latest = {};

/** Loads the images that have changed. Each is drawn as it was until its new self has arrived.
 * @param {Record<string, string>} addresses By name, as in art.json. */
export function loadImages(addresses) {
  latest = addresses;
  /** @param {string} name @param {HTMLImageElement} [image] */
  const put = (name, image) => {
    if (image) images.set(name, image);
    else images.delete(name);
    tinted.clear();
    loadedCount++;
  };
  for (const name of images.keys()) if (!Object.hasOwn(addresses, name)) put(name);
  for (const [name, src] of Object.entries(addresses)) {
    if (images.get(name)?.getAttribute("src") === src) continue;
    const image = Object.assign(new Image(), { src });
    image.onload = () => latest[name] === src && put(name, image);
    image.onerror = () => latest[name] === src && put(name);
  }
}

/** The image with each pixel multiplied by a colour.
 * @param {string} name @param {HTMLImageElement} image @param {string} color */
function tint(name, image, color) {
  const known = tinted.get(color + name);
  if (known) return known;
  const copy = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  const pen = /** @type {Pen} */ (copy.getContext("2d"));
  pen.drawImage(image, 0, 0);
  pen.globalCompositeOperation = "multiply";
  pen.fillStyle = color;
  pen.fillRect(0, 0, image.width, image.height);
  pen.globalCompositeOperation = "destination-in"; // The fill has covered the clear pixels too.
  pen.drawImage(image, 0, 0);
  tinted.set(color + name, copy);
  return copy;
}

/**
 * Draws the present frame of an entity's animation, or its kind's still image. False if it has neither.
 * @param {Scene} scene @param {import("./bodies.js").Body} body @param {number | undefined} angle
 */
export function drawFrame({ pen, game, effects }, { entity, kind, x, y, scale, color, alpha }, angle) {
  const sprite = game.sprites.get(entity.animation ?? "") ?? kind.sprite;
  const image = sprite && images.get(sprite.sheet);
  if (!image) return false;
  const { frames, columns } = sprite;
  const frame = Math.min(entity.frame ?? 0, frames - 1);
  const [width, height] = [image.width / columns, image.height / Math.ceil(frames / columns)];
  const isFlipped = entity.facing === -1 && angle === undefined;
  const [right, down] = isFlipped ? sprite.flippedOffset : sprite.offset;
  // A state's colour is often a warning, and a player's tells it from the others, so they show on art too.
  const shade = sprite.isTintOwn ? color : sprite.tint ?? (color === kind.color ? undefined : lighten(color, 0.3));
  const source = shade ? tint(sprite.sheet, image, shade) : image;
  const paint = () => pen.drawImage(source, (frame % columns) * width, Math.floor(frame / columns) * height, width, height,
    -width / 2, -height / 2, width, height);
  pen.save();
  pen.globalAlpha = alpha;
  pen.imageSmoothingEnabled = scale * sprite.scale < 1;
  pen.translate(x, y);
  pen.rotate(angle ?? 0);
  pen.translate(right * scale, down * scale);
  pen.scale(scale * sprite.scale * (isFlipped ? -1 : 1), scale * sprite.scale);
  paint();
  pen.globalCompositeOperation = "lighter";
  if (effects.isFlashing(entity.id)) paint();
  pen.restore();
  return true;
}

/** Whether the zone has tiles, and every image that they need has loaded. @param {Scene} scene */
export const hasTiles = ({ space }) => space.tiles.length > 0 && space.tiles.every(({ sheet }) => images.has(sheet));

/** Edges are rounded to the screen's own pixels, or lines would show between tiles. @param {Scene} scene */
export function drawTileLayers({ pen, camera, space }) {
  const { width, height } = pen.canvas;
  const [across, along] = [width / camera.width, height / camera.height];
  const origin = camera.project([0, 0]);
  pen.save();
  pen.imageSmoothingEnabled = false;
  for (const { sheet, size, opacity, tiles } of space.tiles) {
    const image = /** @type {HTMLImageElement} */ (images.get(sheet));
    for (const [x, y, sourceX, sourceY, flips = 0, alpha = 1] of tiles) {
      const [left, right] = [x, x + size].map((at) => Math.round((origin.x + at * origin.scale) * across));
      const [top, bottom] = [y, y + size].map((at) => Math.round((origin.y + at * origin.scale) * along));
      if (right < 0 || bottom < 0 || left > width || top > height) continue;
      pen.globalAlpha = opacity * alpha;
      pen.setTransform(flips & 1 ? -1 : 1, 0, 0, flips & 2 ? -1 : 1, flips & 1 ? right : left, flips & 2 ? bottom : top);
      pen.drawImage(image, sourceX, sourceY, size, size, 0, 0, right - left, bottom - top);
    }
  }
  pen.restore();
}
