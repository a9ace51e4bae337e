// Values, as people read them.

/** @param {unknown} value @returns {string} */
export function spell(value, digits = 2) {
  if (value == null) return "none";
  if (typeof value === "number") return String(Number(value.toFixed(digits)));
  if (Array.isArray(value)) return `[${value.map((item) => spell(item, digits)).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const pairs = Object.entries(value).map(([key, item]) => `${key}: ${spell(item, digits)}`);
  return `{${pairs.join(", ")}}`;
}

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} text @param {number} most */
export function shorten(text, most) {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

/** As minutes and seconds: 1:07.25. @param {number} ticks @param {number} tickRate */
export function clockTime(ticks, tickRate) {
  const hundredths = Math.floor((ticks * 100) / tickRate);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

/** A length of time, such as "1.5 s". @param {number} ticks @param {number} tickRate */
export const duration = (ticks, tickRate) => `${spell(ticks / tickRate, ticks < tickRate ? 2 : 1)} s`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A server's message, with a capital and a full stop. @param {string} message */
export const sentence = (message) => message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");

/** A var for players, to whom a list is its items. @param {unknown} value @param {string} [type] */
export function spellVar(value, type) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!Array.isArray(value) || type === "vec") return spaced(spell(value, 1));
  return value.map((item) => spaced(spell(item, 1))).join(", ") || "empty";
}

/**
 * Reads "1200", "1:07.5" or "39m30s" as a tick. With a sign before it, it is a step from `now`.
 * @param {string} text @param {number} now @param {number} tickRate
 */
export function readTick(text, now, tickRate) {
  const [, sign, rest] = /^(?:tick)?\s*([+-]?)(.*)$/s.exec(text.toLowerCase()) ?? [];
  const amount = rest.replace(/\s/g, "");
  const clock = /^(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)$/.exec(amount);
  const units = /^(?=.)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:[.,]\d+)?)s)?$/.exec(amount);
  const [hours, minutes, seconds] = (clock ?? units ?? []).slice(1).map((part) => Number(part?.replace(",", ".") ?? 0));
  const ticks = /^(\d+|\d{1,3}(,\d{3})+)$/.test(amount)
    ? Number(amount.replaceAll(",", "")) : Math.ceil((hours * 3600 + minutes * 60 + seconds) * tickRate - 1e-6);
  if (Number.isNaN(ticks)) return undefined;
  return sign ? now + Number(`${sign}${ticks}`) : Math.abs(ticks);
}
