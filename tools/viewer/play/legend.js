// The strip that shows a keyboard's player the controls. Its keys can be clicked too.
import { button, byId, html } from "../dom.js";
import { spaced } from "../text.js";
import { capOf, followsPointer, shownKeys } from "./bindings.js";

/**
 * @typedef {import("./bindings.js").Binding} Binding
 * @typedef {import("./controls.js").Controls} Controls
 */

/** Holds a key down for as long as an element is pressed.
 * @param {HTMLElement} element @param {Controls} controls @param {string | Binding} key */
export function actAsKey(element, controls, key) {
  element.onpointerdown = (event) => {
    event.preventDefault();
    controls.press(key);
  };
  element.onpointerup = element.onpointerleave = () => controls.release(key);
  return element;
}

/** A button for each of an input's options. @param {Controls} controls @param {Binding} input */
export function optionButtons(controls, input) {
  return input.options.map((option, i) => {
    const code = input.optionKeys[i] ?? "";
    const price = input.prices.get(option);
    const made = button(price ? `${spaced(option)} (${price})` : spaced(option), () => controls.choose(input, option),
      { class: "option", "data-input": input.name, "data-option": option, "data-code": code });
    if (code) made.prepend(html("small", {}, capOf(code)));
    return made;
  });
}

/** @param {Controls} controls @param {Binding[]} inputs */
export function showLegend(controls, inputs) {
  byId("controls").replaceChildren(...inputs.map((input) => {
    const caps = shownKeys(input).map((code) => (
      actAsKey(html("kbd", { "data-input": input.name, "data-code": code }, capOf(code)), controls, code)));
    return html("span", {}, ...(followsPointer(input) ? [html("kbd", {}, "Mouse")] : caps), input.label,
      ...optionButtons(controls, input));
  }));
}
