// The shapes that a kind's `look` can name. Each is layers of SVG path data, from back to front, in
// a box from -1 to 1 that faces right. Wings and tails may reach outside the box.

/**
 * @typedef {"body" | "dark" | "light" | "ink" | "white" | "line"} Paint
 * @typedef {"flap" | "spin" | "sway" | "stride" | "counterstride" | "flicker"} Motion
 * @typedef {[Paint, string, Motion?]} Layer
 * @typedef {{layers: Layer[], points?: boolean, shines?: boolean, floats?: boolean, slim?: number}} Shape
 *   One that `points` turns to its velocity, and one that `shines` leaves a trail. `slim` is
 *   the least width for its height.
 */

/** @param {number} x @param {number} y @param {number} rx */
const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;

/** A polygon whose every other corner is at `inner`. @param {number} corners */
function polygon(corners, outer = 1, inner = outer) {
  const points = Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [(i / corners) * 2 * Math.PI, i % 2 ? inner : outer];
    return `${(Math.sin(angle) * radius).toFixed(3)} ${(-Math.cos(angle) * radius).toFixed(3)}`;
  });
  return `M${points.join("L")}z`;
}

/** A path of absolute x y pairs, and its mirror image. @param {string} path @param {"x" | "y"} axis */
function both(path, axis = "x") {
  let count = axis === "x" ? 0 : 1;
  return path + path.replace(/-?[\d.]+/g, (number) => (count++ % 2 ? number : ` ${-number}`));
}

/** @type {Record<string, Shape>} */
export const SHAPES = {
  none: { layers: [] },
  box: { layers: [["body", "M-1 -1H1V1H-1z"]] },
  circle: { layers: [["body", oval(0, 0, 1)]] },
  diamond: { layers: [["body", polygon(4)], ["light", polygon(4, 0.35)]] },
  hexagon: { layers: [["body", polygon(6)], ["dark", polygon(6, 0.5)]] },
  star: { layers: [["body", polygon(10, 1.1, 0.5), "spin"]] },
  ring: { layers: [["line", oval(0, 0, 0.9)]] },
  triangle: { points: true, layers: [["body", "M1 0L-1 .9L-.55 0L-1 -.9z"]] },
  orb: { shines: true, layers: [["body", oval(0, 0, 1)], ["white", oval(0, 0, 0.55)]] },
  bolt: { points: true, shines: true, layers: [
    ["body", "M1.4 0Q1 -.9 -2.2 0Q1 .9 1.4 0z"],
    ["white", oval(0.55, 0, 0.65, 0.22)],
  ] },
  heart: { floats: true, layers: [
    ["body", "M0 1C-1.9 -.3 -.6 -1.5 0 -.45C.6 -1.5 1.9 -.3 0 1z"],
    ["white", oval(-0.45, -0.35, 0.16)],
  ] },
  crystal: { floats: true, layers: [
    ["body", "M0 -1L.85 -.25L0 1L-.85 -.25z"],
    ["light", "M0 -1L.3 -.15L0 1L-.3 -.15z"],
    ["white", "M0 -1L.3 -.15L-.3 -.15z"],
  ] },
  hero: { slim: 0.55, layers: [
    ["light", "M-.3 -.2Q-1.1 -.3 -1.7 .05L-1.25 .12L-1.45 .4Q-.8 .1 -.3 .15z", "flap"],
    ["dark", "M-.55 .4H-.08V1H-.55z", "stride"],
    ["dark", "M.08 .4H.55V1H.08z", "counterstride"],
    ["body", "M-.6 -.15H.6L.82 .6Q0 .8 -.82 .6z"],
    ["body", "M-.88 -.52Q-.88 -1 0 -1Q.92 -1 .92 -.52Q.92 -.05 0 -.05Q-.88 -.05 -.88 -.52z"],
    ["ink", "M-.25 -.7H.78Q.9 -.5 .78 -.28H-.25Q-.5 -.5 -.25 -.7z"],
    ["white", oval(0.05, -0.49, 0.11) + oval(0.52, -0.49, 0.11)],
  ] },
  ship: { points: true, layers: [
    ["white", "M-.6 -.2L-1.5 0L-.6 .2z", "flicker"],
    ["dark", both("M.2 .2L-.7 1.05L-1.05 1L-.6 .2z", "y")],
    ["body", "M1.2 0Q.3 -.55 -.8 -.4L-.6 0L-.8 .4Q.3 .55 1.2 0z"],
    ["ink", oval(0.25, 0, 0.36, 0.17)],
  ] },
  blob: { layers: [
    ["body", "M-1 .7C-1.1 -.4 -.6 -1 0 -1C.6 -1 1.1 -.4 1 .7Q1 1 .6 1H-.6Q-1 1 -1 .7z", "sway"],
    ["white", "M-.5 -.35L.05 -.12Q0 .2 -.25 .2Q-.55 .15 -.5 -.35zM.8 -.35L.25 -.12Q.3 .2 .55 .2Q.85 .15 .8 -.35z"],
    ["ink", oval(-0.17, 0, 0.1) + oval(0.57, 0, 0.1) + oval(0.18, 0.55, 0.26, 0.08)],
  ] },
  ghost: { floats: true, layers: [
    ["body", "M-1 1V-.2C-1 -1.25 1 -1.25 1 -.2V1L.66 .68L.33 1L0 .68L-.33 1L-.66 .68z", "sway"],
    ["ink", oval(-0.2, -0.25, 0.24) + oval(0.5, -0.25, 0.24) + oval(0.16, 0.25, 0.16, 0.14)],
    ["white", oval(-0.14, -0.24, 0.09) + oval(0.56, -0.24, 0.09)],
  ] },
  reaper: { floats: true, layers: [
    ["dark", "M.95 -1.15H1.1L.95 .9H.8z"],
    ["white", "M.95 -1.2Q2 -1.3 2.3 -.45Q1.75 -.95 .95 -.9z"],
    ["body", "M-.25 -1.05Q.85 -.9 .7 -.2L.95 .9L.45 .7L.1 1L-.3 .7L-.7 1L-1.2 .8Q-.7 .2 -.7 -.3Q-.8 -.8 -.25 -1.05z", "sway"],
    ["ink", oval(0.12, -0.42, 0.48, 0.32)],
    ["white", "M-.2 -.52L.1 -.42L-.12 -.32zM.52 -.52L.22 -.42L.44 -.32z"],
  ] },
  demon: { layers: [
    ["dark", both("M.4 -.3L1.5 -.95L3 -.55Q2.4 -.35 2.5 .1Q1.9 -.15 1.7 .3Q1.1 0 .5 .3z"), "flap"],
    ["dark", "M-.2 .5Q-1.5 1.1 -1.5 .5L-1.8 .6L-1.4 .25L-1.1 .58L-1.35 .52Q-1.2 .8 -.2 .3z", "sway"],
    ["light", both("M.25 -.8Q.8 -.9 .75 -1.2Q1.25 -.8 .6 -.6z")],
    ["body", "M-.9 -.3Q0 -.5 .9 -.3L.5 .35L.65 .7L.3 1L.15 .55H-.15L-.3 1L-.65 .7L-.5 .35z"],
    ["body", "M-.65 -.7Q0 -1.05 .65 -.7Q.7 -.35 .05 -.2Q-.7 -.35 -.65 -.7z"],
    ["white", "M-.4 -.68L.02 -.56L-.3 -.5zM.56 -.68L.14 -.56L.46 -.5z" + oval(0, 0.03, 0.2, 0.1)],
  ] },
  bug: { points: true, layers: [
    ["dark", both("M.3 .3L.75 1.05L.5 1.05L0 .4L-.1 1.15L-.35 1.1L-.3 .4L-.85 1L-1.05 .85L-.5 .2z", "y"), "flap"],
    ["light", both("M.7 .35Q1.3 .55 1.45 .08Q1.15 .25 .8 .1z", "y")],
    ["body", oval(0.55, 0, 0.42)],
    ["body", oval(-0.25, 0, 0.75, 0.62)],
    ["ink", "M-1 -.04H.45V.04H-1z"],
    ["white", oval(0.72, 0.18, 0.11) + oval(0.72, -0.18, 0.11)],
  ] },
  squid: { floats: true, layers: [
    ["dark", both("M.08 .1Q0 .7 .25 1.3Q.25 .7 .38 .1zM.45 .1Q.5 .8 1.05 1.1Q.7 .6 .78 .1z"), "sway"],
    ["body", "M0 -1.1Q1 -.6 .95 .1Q.9 .4 0 .4Q-.9 .4 -.95 .1Q-1 -.6 0 -1.1z"],
    ["white", oval(-0.35, -0.08, 0.24) + oval(0.4, -0.08, 0.24)],
    ["ink", oval(-0.28, -0.05, 0.12) + oval(0.47, -0.05, 0.12)],
  ] },
  drone: { floats: true, layers: [
    ["dark", polygon(8, 1.3, 0.6), "spin"],
    ["body", oval(0, 0, 0.75)],
    ["ink", oval(0.08, 0, 0.44)],
    ["white", oval(0.16, 0, 0.2)],
  ] },
  mech: { layers: [
    ["white", both("M.3 .7L.42 1.25L.54 .7z"), "flicker"],
    ["dark", both("M.5 -.7L.95 -.85L1.1 -.2L1 .6L.55 .85L.2 .85z")],
    ["body", "M-.5 -1H.5L.85 -.45L.7 .45L.25 1H-.25L-.7 .45L-.85 -.45z"],
    ["ink", "M-.6 -.55L0 -.4L.6 -.55L.5 -.1L0 .02L-.5 -.1z" + oval(0, 0.48, 0.22, 0.27)],
    ["white", both("M.1 -.28L.48 -.4L.42 -.2L.1 -.14z") + oval(0, 0.48, 0.11, 0.14)],
  ] },
  gun: { points: true, layers: [
    ["dark", "M0 -.26H1.3V-.36H1.65V.36H1.3V.26H0z"],
    ["body", polygon(8, 0.92)],
    ["ink", oval(0, 0, 0.45)],
    ["white", oval(0, 0, 0.2)],
  ] },
};

/** @param {unknown} name */
export const isShape = (name) => typeof name === "string" && Object.hasOwn(SHAPES, name);
