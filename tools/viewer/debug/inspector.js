// The panel that lists entities, and shows one's fields and machines. With none selected, it shows
// the world's fields.
import { bringIntoView, button, byId, forbid, html, render, write } from "../dom.js";
import { counted, spell } from "../text.js";
import { Diagram } from "./diagram.js";
import { leavesOf } from "./fields.js";
import { showRoster } from "./roster.js";
import { linkIds, Why } from "./why.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {import("../game.js").Game} Game
 * @typedef {import("../game.js").World} World
 */

const SHOWN_ELSEWHERE = ["id", "kind", "states", "entered"];
const SENT_BY_THE_ENGINE = ["hurt", "landed", "died", "bump", "touched", "crushed"];
const ENTITY_FIELDS = ["owner", "origin"];
const MOST_DIFFERENCES = 100;

/** @param {import("./layout.js").Machine[]} machines */
function signalsToSend(machines) {
  const transitions = machines.flatMap(({ states }) => states.flatMap((state) => state.transitions));
  const heard = new Set(transitions.flatMap(({ signal }) => signal ?? []));
  return [...heard].filter((signal) => !SENT_BY_THE_ENGINE.includes(signal)).sort();
}

/** An entity's id, or each in a list, is written as `#12`. @param {unknown} value @returns {string} */
const spellIds = (value) => (Array.isArray(value) ? `[${value.map(spellIds).join(", ")}]` : value ? `#${value}` : "none");

export class Inspector {
  /** @type {number | undefined} */
  selected;
  #request;
  #timeline;
  #ghost;
  #why;
  /** @type {import("./why.js").Links} */
  #links = { select: (id) => this.select(id), seek: (tick) => void this.#timeline.seek(tick) };
  /** The game with its machines, which only an operator is told. @type {Data | undefined} */
  #design;
  /** The selected entity with its private fields; null if it is gone. @type {Data | null} */
  #fields = null;
  /** @type {Map<string, Diagram>} */
  #diagrams = new Map();
  /** What the diagrams were drawn for. */
  #subject = "";
  #gameCount = 0;

  /**
   * @param {import("./debugger.js").Request} request
   * @param {import("./timeline.js").Timeline} timeline @param {import("./ghost.js").Ghost} ghost
   */
  constructor(request, timeline, ghost) {
    this.#request = request;
    this.#timeline = timeline;
    this.#ghost = ghost;
    this.#why = new Why(request, this.#links);
    byId("deselect").onclick = () => {
      this.select(undefined);
      this.#why.close();
    };
    byId("explain").onclick = () => this.#explain("this tick", {});
  }

  /** @param {number | undefined} id */
  select(id) {
    if (id !== this.selected) this.#fields = null;
    this.selected = id;
  }

  forgetGame() {
    this.#design = undefined;
    this.#gameCount++;
  }

  async poll() {
    const [gameCount, entity] = [this.#gameCount, this.selected];
    const design = this.#design ?? await this.#request("game");
    if (gameCount === this.#gameCount) this.#design = design;
    if (!entity) return;
    const answer = await this.#request("inspect", { entity });
    if (entity === this.selected) this.#fields = answer.entity;
  }

  /** @param {Game} game @param {World} world @param {World} whole The same, with every entity. */
  show(game, world, whole) {
    const id = this.selected;
    // Frames come more often than answers, so the diagram follows them when it can.
    const entity = world.entities.get(id ?? 0) ?? this.#fields;
    const title = entity ? `${entity.kind} #${id}` : `#${id} is not in this tick`;
    write(byId("subject"), id ? title : `Entities (${whole.entities.size})`);
    byId("deselect").hidden = !id;
    byId("explain").hidden = !id || !this.#canExplain;
    byId("find").hidden = Boolean(id);
    byId("details").classList.toggle("explains", this.#canExplain);
    showRoster(game, id ? [] : [...whole.entities.values()], this.#links.select);
    this.#showFields(id ? this.#fields ?? {} : { shared: world.shared, outcome: world.outcome, zones: world.zones });
    this.#showDifferences();
    // Not before the fields, whose coming would push the lit state out of sight.
    this.#prepare(this.#design?.kinds[this.#fields?.kind]?.machines ?? []);
    this.#light(game, world, entity);
    const { mode } = this.#timeline.status;
    byId("signals").hidden = mode === "export";
    for (const send of byId("signals").querySelectorAll("button")) {
      forbid(send, mode !== "live" && "A recording cannot be changed. Take it over first.");
    }
  }

  /** It takes the simulation to explain, and an exported page has none. */
  get #canExplain() {
    return this.#timeline.status.mode !== "export";
  }

  /** @param {string} what @param {import("./why.js").Question} question */
  #explain(what, question) {
    const who = this.selected ? `#${this.selected} ${this.#fields?.kind ?? ""}` : "The world";
    if (this.#canExplain) void this.#why.ask(`${who}: ${what}`, { entity: this.selected, ...question });
  }

  /** A label that explains a field when it is clicked. @param {string} label @param {string} field */
  #askable(label, field) {
    return this.#canExplain ? button(label, () => this.#explain(field, { field }), { class: "askable", title: "Why?" }) : label;
  }

  /** The rows stay while their values change, or a click on a running game would be lost.
   * @param {Data} fields */
  #showFields(fields) {
    const kind = this.#design?.kinds[fields.kind];
    const types = { ...kind?.public, ...kind?.vars };
    const leaves = leavesOf(Object.fromEntries(Object.entries(fields).filter(([key]) => !SHOWN_ELSEWHERE.includes(key))));
    render(byId("fields"), [leaves.map(([path]) => path), this.#canExplain], () => leaves.flatMap(([field]) => [
      html("dt", {}, this.#askable(field, field)),
      html("dd"),
    ]));
    byId("fields").querySelectorAll("dd").forEach((cell, i) => {
      const [path, value] = leaves[i];
      const type = path.startsWith("vars.") ? types[path.slice("vars.".length)] : undefined;
      const isEntity = ENTITY_FIELDS.includes(path) || (type?.list ?? type) === "entity";
      render(cell, [isEntity, value], () => (isEntity ? linkIds(spellIds(value), this.#links) : [spell(value, 3)]));
    });
  }

  #showDifferences() {
    const { file, differences: all } = this.#ghost;
    const rows = all?.filter(({ entity }) => !this.selected || entity === this.selected) ?? [];
    const summary = all === undefined ? `Pause to compare with the ghost, ${file}.`
      : all === null ? `The ghost, ${file}, does not have this tick.`
        : `${rows.length ? counted(rows.length, "difference") : "No difference"} from the ghost, ${file}`;
    const shown = rows.slice(0, MOST_DIFFERENCES);
    render(byId("differences"), file && [summary, shown], () => (file ? [
      html("h3", {}, summary),
      ...shown.map(({ entity, subject, path, ours, theirs }) => html("p", {},
        ...(entity ? linkIds(subject, this.#links) : [subject]), ` ${path} `, html("b", {}, ours), " ", html("i", {}, `ghost: ${theirs}`))),
    ] : []));
  }

  /** @param {Game} game @param {World} world @param {Data | null} entity */
  #light(game, world, entity) {
    const clock = world.tick - (entity?.lag ?? 0);
    for (const [name, diagram] of this.#diagrams) {
      /** @type {number[]} */
      const entered = entity?.entered?.[name] ?? [];
      const isNew = !diagram.isLit; // The click that selected it has left the pointer over the panel.
      const lit = diagram.light(entity?.states[name] ?? "", entered.map((tick) => (clock - tick) / game.tickRate));
      const isFollowed = name === [...this.#diagrams.keys()][0] && (isNew || !byId("machines").matches(":hover"));
      if (isFollowed && lit) bringIntoView(lit, byId("machines"));
    }
  }

  /** Draws these machines, unless they are drawn already. @param {string[]} names */
  #prepare(names) {
    const subject = JSON.stringify([this.#gameCount, names]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    const machines = names.map((name) => this.#design?.machines[name]);
    this.#diagrams = new Map(names.map((machine, i) => [machine, new Diagram(machines[i],
      (state, transition, words) => this.#explain(`${state}, ${words}`, { machine, state, transition }))]));
    byId("machines").replaceChildren(...[...this.#diagrams].flatMap(
      ([name, diagram]) => [html("h3", { class: "caption" }, this.#askable(name, `states.${name}`)), diagram.element]));
    const buttons = signalsToSend(machines).map((send) => (
      button(send, () => void this.#timeline.send(Number(this.selected), send), { title: "Send this signal" })));
    byId("signals").replaceChildren(...(buttons.length ? [html("span", { class: "caption" }, "Send"), ...buttons] : []));
  }
}
