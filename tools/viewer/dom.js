// The only way that the viewer builds markup. Strings become text nodes and are never parsed, so a
// name from a player or a game cannot become an element.

/** @typedef {Record<string, string | number>} Attributes A name that starts with `--` sets CSS. */

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Node | string} label @param {() => void} act @param {Attributes} attributes */
export function button(label, act, attributes = {}) {
  return Object.assign(html("button", attributes, label), { onclick: act });
}

/** Disables a button, and has it say why when pointed at. @param {HTMLElement} element
 * @param {string | false | undefined} reason Nothing enables it. */
export function forbid(element, reason) {
  element.dataset.title ??= element.title;
  element.toggleAttribute("disabled", Boolean(reason));
  element.title = reason || element.dataset.title;
}

/** An element of index.html, typed for the most demanding use. @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds an element's children, but only if `data` has changed. Rebuilding on every frame would
 * swallow clicks and selections.
 * @template Data
 * @param {Element} element @param {Data} data @param {(data: Data) => (Node | string)[]} build
 */
export function render(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build(data));
}

/** @param {Element} element @param {string} text */
export function write(element, text) {
  render(element, text, () => (text ? [text] : []));
}

/** Whether a key press is meant for a field or the browser. @param {KeyboardEvent} event */
export function isForBrowser(event) {
  const { target } = event;
  const isTyping = target instanceof Element && target.matches("dialog *, select, input:not([type])");
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && event.key.length === 1;
  return isTyping || isShortcut;
}

/** Scrolls as little as shows it. Firefox's `scrollIntoView` leaves a part of an SVG half hidden.
 * @param {Element} element @param {Element} panel */
export function bringIntoView(element, panel) {
  const [inner, outer] = [element.getBoundingClientRect(), panel.getBoundingClientRect()];
  panel.scrollTop += Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0));
}
