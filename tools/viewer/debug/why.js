// The panel that explains a field, a transition or an entity's tick, as `foliot why` does.
import { button, byId, html } from "../dom.js";
import { FoliotError } from "../foliot/error.js";
import { counted, sentence, spell } from "../text.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {{entity?: number, field?: string, machine?: string, state?: string, transition?: number}} Question
 * @typedef {{select(id: number): void, seek(tick: number): void}} Links
 */

/** Text in which each `#12` selects that entity. @param {string} text @param {Links} links */
export function linkIds(text, links) {
  return text.split(/(#\d+)/).map((part, i) => (
    i % 2 ? button(part, () => links.select(Number(part.slice(1))), { class: "link" }) : part));
}

export class Why {
  #request;
  #links;
  /** Counts questions, so that a late answer does not replace a newer one. */
  #serial = 0;

  /** @param {import("./debugger.js").Request} request @param {Links} links */
  constructor(request, links) {
    this.#request = request;
    this.#links = links;
  }

  close() {
    this.#serial++;
    byId("why").replaceChildren();
  }

  /** @param {string} title @param {Question} question */
  async ask(title, question) {
    const serial = ++this.#serial;
    /** @param {Node[]} parts */
    const show = (...parts) => serial === this.#serial && byId("why").replaceChildren(
      html("header", {}, html("h3", {}, ...linkIds(title, this.#links)), button("×", () => this.close(), { "aria-label": "Close" })),
      ...parts);
    show(html("p", {}, "Playing it again…"));
    try {
      const answer = await this.#request("why", question);
      if (question.field) show(...this.#tellField(answer));
      else show(...(question.machine ? await this.#tellTransition(question, answer) : this.#tellTick(answer)));
    } catch (error) {
      if (!(error instanceof FoliotError)) throw error;
      show(html("p", {}, sentence(error.message)));
    }
  }

  /** @param {number} tick */
  #linkTo(tick) {
    return button(`tick ${tick}`, () => this.#links.seek(tick), { class: "link" });
  }

  /** @param {Data} answer */
  #tellField({ tick, value, last_change: changed, searched_to: limit, changes }) {
    const since = changed == null ? ["It has not changed since ", this.#linkTo(limit.tick), ", where the search ends."] : ["It last changed at ", this.#linkTo(changed), "."];
    return [
      html("p", {}, `It is ${spell(value, 5)} at tick ${tick}. `, ...since),
      ...changes.flatMap((/** @type {Data} */ { phase, from, to, appears, causes }) => [
        html("h4", {}, `${phase}: ${appears ? "it appears, as" : `${spell(from, 5)} →`} ${spell(to, 5)}`),
        this.#list(causes.flatMap((/** @type {Data} */ cause) => [...cause.because ?? [], cause])),
      ]),
    ];
  }

  /** @param {Data} answer */
  #tellTick({ tick, machines, steps, stop }) {
    const stays = Object.entries(machines).map(([name, { state, ticks, halted }]) => html("p", {},
      `${name} ${halted ? "has stopped for good in" : "was in"} ${state}${ticks == null ? "" : `, for ${counted(ticks, "tick")}`}.`));
    return [
      html("h4", {}, "In ", this.#linkTo(tick)),
      ...stays,
      steps.length ? this.#list(steps) : html("p", {}, "It read no signal, tried no transition and set nothing."),
      ...(stop ? [html("p", {}, `Then the world stopped: ${stop}`)] : []),
    ];
  }

  /** How it fared in the tick shown, and the last time that it was taken.
   * @param {Question} question @param {Data} answer */
  async #tellTransition({ entity, machine, state, transition }, { last_taken: taken, steps }) {
    const now = await this.#request("why", { entity });
    const tries = now.steps.filter((/** @type {Data} */ step) => (
      step.machine === machine && step.state === state && step.transition === transition));
    const isActive = `${now.machines[machine ?? ""]?.state}.`.startsWith(`${state}.`);
    const untried = isActive ? "its signal did not come, or another was taken first" : `the machine was not in ${state}`;
    const wait = now.machines[machine ?? ""]?.waits.find((/** @type {Data} */ each) => each.state === state && each.transition === transition);
    const present = [
      html("h4", {}, "In ", this.#linkTo(now.tick)),
      this.#list(tries.length ? tries : [{ ...wait, text: `It was not tried, as ${untried}.` }]),
    ];
    if (taken == null) return [...present, html("p", {}, "It was not taken in the ticks that were searched.")];
    const own = steps.filter((/** @type {Data} */ step) => step.machine === machine || step.type === "signal");
    return [...(taken === now.tick ? [] : present), html("h4", {}, "Last taken at ", this.#linkTo(taken)), this.#list(own)];
  }

  /** Each step, with its line of the game and the values that decided it. @param {Data[]} steps */
  #list(steps) {
    return html("ol", {}, ...steps.map(({ type, text, file, line, code, values = [], params = {} }, i) => {
      const facts = new Set([
        ...values.map((/** @type {Data} */ each) => `${each.expression} = ${each.text ?? spell(each.value, 5)}`),
        ...Object.entries(params).map(([name, value]) => `${name} = ${spell(value, 5)}`),
      ]);
      const isNewLine = code && (steps[i - 1]?.code !== code || steps[i - 1].line !== line);
      return html("li", { class: type },
        html("span", {}, ...linkIds(text, this.#links)),
        ...(isNewLine ? [html("code", {}, html("small", {}, `${file}:${line}`), code.trim())] : []),
        ...[...facts].map((fact) => html("var", {}, ...linkIds(fact, this.#links))));
    }));
  }
}
