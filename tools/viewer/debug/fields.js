// A state's fields as rows of paths and values.
import { spell } from "../text.js";

/** @typedef {import("../game.js").Data} Data */

/** A map's leaves, by their paths. A list is one leaf. @param {Data} data @returns {[string, unknown][]} */
export function leavesOf(data, prefix = "") {
  return Object.entries(data).flatMap(([key, value]) => {
    const isMap = value && typeof value === "object" && !Array.isArray(value);
    return isMap ? leavesOf(value, `${prefix}${key}.`) : [/** @type {[string, unknown]} */ ([prefix + key, value])];
  });
}

/** The leaves in which two maps differ, spelled finely enough to tell them apart.
 * @param {Data} ours @param {Data} theirs */
export function differences(ours, theirs) {
  const [a, b] = [new Map(leavesOf(ours)), new Map(leavesOf(theirs))];
  return [...new Set([...a.keys(), ...b.keys()])]
    .filter((path) => JSON.stringify(a.get(path)) !== JSON.stringify(b.get(path)))
    .map((path) => {
      const digits = spell(a.get(path), 3) === spell(b.get(path), 3) ? 5 : 3;
      return { path, ours: spell(a.get(path), digits), theirs: spell(b.get(path), digits) };
    });
}
