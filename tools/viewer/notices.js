// What the page has to say, over the picture. Each topic has one line, which the next replaces.
import { button, byId, html } from "./dom.js";

/**
 * @typedef {"notice" | "condition" | "news"} Topic
 *   The connection; why the room stands still; and what has just happened.
 */

const NEWS_MS = 6000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let newsTimer;

/** An empty text clears the line.
 * @param {Topic} topic @param {string} text @param {Record<string, () => void>} [actions] By their labels. */
export function say(topic, text, actions = {}) {
  const line = byId(topic);
  const buttons = Object.entries(actions).map(([label, act]) => button(label, act));
  if (topic === "news") clearTimeout(newsTimer);
  if (topic === "news" && text && !buttons.length) newsTimer = setTimeout(() => say("news", ""), NEWS_MS);
  // A screen reader would read it out again.
  if (line.textContent === text && !buttons.length) return;
  line.replaceChildren(...(text ? [html("span", {}, text), ...buttons] : []));
}
