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
