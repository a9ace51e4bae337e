// A machine as a picture, with its active states lit.
import { svg, write } from "../dom.js";
import { shorten } from "../text.js";
import { HEAD, layOut, lineOf } from "./layout.js";

/**
 * @typedef {import("./layout.js").Card} Card
 * @typedef {import("./layout.js").Transition} Transition
 */

const WIDTH = 372;
const INDENT = 8;
const LETTER = 6.1; // The width of one, in the font of a transition's line.
const MOST_MARGIN = 60;

/** @param {Transition} transition */
function triggerOf({ signal, after, when }) {
  const parts = [signal && `on ${signal}`, after && `after ${after}`, when && `when ${when}`];
  return parts.filter(Boolean).join(", ") || "always";
}

/** @param {Transition} transition */
function describe(transition) {
  const targets = transition.to.map(({ state, weight }) => (weight === 1 ? state : `${state} ×${weight}`));
  return [triggerOf(transition), transition.do && `do ${transition.do.trim()}`,
    targets.length && `to ${targets.join(" or ")}`].filter(Boolean).join("\n");
}

export class Diagram {
  /** @type {{card: Card, group: SVGElement, timer: SVGElement}[]} */
  #states;
  /** @type {{from: Card, to: Card, path: SVGElement}[]} */
  #arrows;
  /** The pixels left and right of the cards, and between two lanes there. */
  #margins;
  #laneWidths;
  #active = "";
  #explain;

  /**
   * @param {import("./layout.js").Machine} machine
   * @param {(state: string, index: number, words: string) => void} explain Told of a click on a transition.
   */
  constructor(machine, explain) {
    this.#explain = explain;
    const { cards, arrows, lanes, height } = layOut(machine);
    this.#laneWidths = lanes.map((count) => Math.min(9, MOST_MARGIN / count));
    this.#margins = lanes.map((count, side) => (count ? 9 + count * this.#laneWidths[side] : 2));
    this.#states = cards.map((card) => this.#drawCard(card));
    this.#arrows = arrows.map((arrow) => ({ ...arrow, path: this.#drawArrow(arrow) }));
    this.element = svg("svg", { class: "diagram", viewBox: `0 0 ${WIDTH} ${height}` },
      ...this.#states.map((state) => state.group), ...this.#arrows.map((arrow) => arrow.path));
  }

  get isLit() {
    return Boolean(this.#active);
  }

  /**
   * Returns the innermost active state's element, if that is news.
   * @param {string} path @param {number[]} seconds In each state of the path, outermost first.
   */
  light(path, seconds) {
    /** @param {Card} card */
    const isActive = (card) => `${path}.`.startsWith(`${card.state.path}.`);
    for (const { card, timer } of this.#states) {
      const time = isActive(card) ? seconds[card.depth] : undefined;
      write(timer, time === undefined ? "" : `${time.toFixed(2)}s`);
    }
    if (path === this.#active) return undefined;
    this.#active = path;
    for (const { card, group } of this.#states) {
      group.classList.toggle("active", isActive(card));
      group.classList.toggle("leaf", card.state.path === path);
    }
    for (const arrow of this.#arrows) {
      // Drawn last, or an idle arrow in the same lane would cover it.
      if (arrow.path.classList.toggle("active", isActive(arrow.from))) this.element.append(arrow.path);
    }
    return this.#states.find(({ card }) => card.state.path === path)?.group;
  }

  /** @param {Card} card @param {number} side */
  #edgeOf(card, side) {
    const inset = this.#margins[side] + card.depth * INDENT;
    return side ? WIDTH - inset : inset;
  }

  /** @param {Card} card */
  #drawCard(card) {
    const { state, top, bottom } = card;
    const [left, right] = [this.#edgeOf(card, 0), this.#edgeOf(card, 1)];
    const room = Math.max(Math.floor((right - left - 20) / LETTER), 8);
    const y = top + HEAD / 2;
    const timer = svg("text", { class: "timer", x: right - 10, y });
    const lines = state.transitions.map((transition, index) => {
      const trigger = shorten(triggerOf(transition), room);
      const rest = room - trigger.length - 3; // The arrow shows the target too, so this gives way.
      const targets = rest < 5 ? "" : shorten(transition.to.map((choice) => choice.state).join(" | "), rest);
      const line = svg("text", { class: "line", x: left + 10, y: lineOf(card, index) }, trigger,
        svg("tspan", {}, targets && ` → ${targets}`), svg("title", {}, describe(transition)));
      line.onclick = () => this.#explain(state.path, index, shorten(triggerOf(transition), 60));
      return line;
    });
    const group = svg("g", { class: "state", "data-state": state.path },
      svg("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: 7 }),
      svg("text", { class: "name", x: left + 10, y }, shorten(state.name, (room * 2) / 3),
        svg("tspan", {}, card.isInitial ? " initial" : "")),
      timer, ...lines);
    return { card, group, timer };
  }

  /** @param {import("./layout.js").Arrow} arrow */
  #drawArrow({ from, to, start, end, side, lane }) {
    const way = side ? 1 : -1; // Both outward and, since it depends on the side, down.
    const inset = this.#margins[side] - 6 - (lane + 1) * this.#laneWidths[side];
    const x = side ? WIDTH - inset : inset;
    const bend = 6 * way;
    const tip = this.#edgeOf(to, side) + way;
    return svg("path", {
      class: "arrow",
      d: `M${this.#edgeOf(from, side)} ${start}H${x - bend}q${bend} 0 ${bend} ${bend}V${end - bend}` +
        `q0 ${bend} ${-bend} ${bend}H${tip}m${5 * way} -4L${tip} ${end}l${5 * way} 4`,
    });
  }
}
