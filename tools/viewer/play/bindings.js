// Which keys drive which of a game's inputs.

/**
 * @typedef {import("../game.js").Input} Input
 * @typedef {Input & {optionKeys: string[]}} Binding
 *   An option's key chooses it. If the input has no `keys` to send it with, that key sends it too.
 */

const WASD = ["KeyW", "KeyA", "KeyS", "KeyD"];
const ARROWS = ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"];

// For an input that names no keys: the first of these that is still free. A vec's keys come in
// fours (up, left, down, right) and a number's in pairs (less, more).
const SPARE = {
  vec: [[...WASD, ...ARROWS], WASD, ARROWS, ["KeyT", "KeyF", "KeyG", "KeyH"]],
  number: [["KeyA", "KeyD", "ArrowLeft", "ArrowRight"], ["KeyQ", "KeyE"], ["KeyZ", "KeyC"]],
  button: ["Space", ..."JKLUIO1234567890"].map(
    (key) => [key.length > 1 ? key : `${/\d/.test(key) ? "Digit" : "Key"}${key}`]),
};

const DIGITS = [..."1234567890"].map((digit) => `Digit${digit}`);

const CAPS = new Map([
  ["ArrowUp", "↑"], ["ArrowLeft", "←"], ["ArrowDown", "↓"], ["ArrowRight", "→"],
  ["Mouse0", "Click"], ["Mouse1", "Middle click"], ["Mouse2", "Right click"],
]);

/** What is printed on a key. @param {string} code */
export function capOf(code) {
  return CAPS.get(code) ?? code.replace(/^(Key|Digit)|(?<=Shift|Control|Alt)(Left|Right)$/, "");
}

/** @param {Input} input */
export const followsPointer = (input) => input.type === "vec" && (input.aims || input.points);

/** The keys for an input that names none. @param {Input} input @param {Set<string>} taken */
function spareKeys(input, taken) {
  const isAimed = input.aims || input.points;
  if (followsPointer(input) || (input.options.length && !isAimed)) return [];
  const click = (input.points ? ["Mouse0", "Mouse2"] : input.aims ? ["Mouse0"] : []).find((key) => !taken.has(key));
  if (click && input.points) return [click];
  const choices = input.type === "vec" || input.type === "number" ? SPARE[input.type] : SPARE.button;
  return [...(click ? [click] : []), ...choices.find((choice) => !choice.some((key) => taken.has(key))) ?? []];
}

/** The inputs in the order in which to show them, each with its keys.
 * @param {Input[]} inputs @returns {Binding[]} */
export function bind(inputs) {
  const order = ["vec", "number", "bool", "signal"];
  const taken = new Set(inputs.flatMap((input) => input.keys));
  /** @param {string[]} keys */
  const take = (keys) => keys.filter((key) => taken.add(key));
  /** @param {Input} input */
  const rank = (input) => order.indexOf(input.type) * 2 + Number(input.name !== "move");
  return [...inputs].sort((a, b) => rank(a) - rank(b)).map((input) => {
    const { keys, options } = input;
    if (options.length > 1 && keys.length === options.length) return { ...input, keys: [], optionKeys: keys };
    const optionKeys = take(DIGITS.filter((key) => !taken.has(key)).slice(0, options.length));
    return { ...input, keys: keys.length ? keys : take(spareKeys(input, taken)), optionKeys };
  });
}

/** The keys worth showing: one set of directions, or two buttons. @param {Input} input */
export function shownKeys({ type, keys }) {
  const distinct = keys.filter((key, i) => keys.findIndex((k) => capOf(k) === capOf(key)) === i);
  return distinct.slice(0, type === "vec" ? 4 : 2);
}

/**
 * Which way an input's keys point, as [right, down] for a vec and as [more] for a number.
 * @param {Input} input @param {Set<unknown>} down
 */
export function lean({ type, keys }, down) {
  const group = type === "vec" ? 4 : 2;
  /** @param {number} place */
  const at = (place) => Number(keys.some((key, i) => i % group === place && down.has(key)));
  return type === "vec" ? [at(3) - at(1), at(2) - at(0)] : [at(1) - at(0)];
}
