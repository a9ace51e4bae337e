// Sticks and buttons for a touch screen. They lie beside the picture or below it, and never on it.
import { byId, html } from "../dom.js";
import { actAsKey, optionButtons } from "./legend.js";

/**
 * @typedef {import("./bindings.js").Binding} Binding
 * @typedef {import("./controls.js").Controls} Controls
 */

const DEAD_ZONE = 0.2; // Of a stick's reach, so that a resting thumb moves nothing.
const FULL_TILT = 0.8; // A thumb seldom goes all the way.

// A laptop may have both a keyboard and a touch screen, so the page follows whichever was used last.
document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
addEventListener("pointerup", ({ pointerType }) => pointerType === "touch" && document.body.classList.add("touch"));
addEventListener("keydown", ({ target }) => target instanceof HTMLInputElement || document.body.classList.remove("touch"));

/** A number's stick moves only sideways. @param {Controls} controls @param {Binding} input */
function makeStick(controls, input) {
  const knob = html("i");
  const stick = html("div", { class: `stick ${input.type}`, "aria-label": input.label }, html("span", {}, input.label), knob);
  /** @param {number[]} way */
  const moveKnob = ([right, down]) => (knob.style.translate = `${right * 70}% ${down * 70}%`);
  /** @param {PointerEvent} event */
  const follow = ({ clientX, clientY, pointerId }) => {
    if (!stick.hasPointerCapture(pointerId)) return;
    const { x, y, width, height } = stick.getBoundingClientRect();
    const offset = [clientX - x - width / 2, input.type === "vec" ? clientY - y - height / 2 : 0];
    const distance = Math.hypot(...offset) || 1;
    const reach = Math.min(distance / (width / 2), 1);
    const push = Math.min(Math.max((reach - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE), 0), 1);
    moveKnob(offset.map((part) => (part / distance) * reach));
    controls.tilt(input, offset.map((part) => Number(((part / distance) * push).toFixed(2))));
  };
  stick.onpointerdown = (event) => {
    stick.setPointerCapture(event.pointerId);
    follow(event);
  };
  stick.onpointermove = follow;
  stick.onlostpointercapture = () => {
    moveKnob([0, 0]);
    controls.tilt(input, undefined);
  };
  return stick;
}

/** @param {Controls} controls @param {Binding} input */
function makeButtons(controls, input) {
  const round = actAsKey(html("button", { class: "round", "data-input": input.name }, input.label), controls, input);
  if (!input.options.length) return [round];
  const choices = html("div", { class: "options" }, html("span", { class: "caption" }, input.label), ...optionButtons(controls, input));
  return input.keys.length && !input.points ? [choices, round] : [choices];
}

/** @param {Controls} controls @param {Binding[]} inputs */
export function showTouchControls(controls, inputs) {
  const sticks = inputs.filter(({ type, points }) => type === "number" || (type === "vec" && !points));
  const buttons = inputs.filter(({ type }) => type === "bool" || type === "signal");
  /** @param {boolean} aims */
  const sticksThat = (aims) => sticks.filter((input) => input.aims === aims).map((input) => makeStick(controls, input));
  byId("left-thumb").replaceChildren(...sticksThat(false));
  byId("right-thumb").replaceChildren(...buttons.flatMap((input) => makeButtons(controls, input)), ...sticksThat(true));
}
