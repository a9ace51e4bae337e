// The panel that lists entities, and shows one's fields and machines.
import { byId, html, render, write } from "../dom.js";
import { spell } from "../text.js";
import { Diagram } from "./diagram.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {import("../game.js").Game} Game
 * @typedef {import("../game.js").World} World
 */

const MOST_LISTED = 100;
const SHOWN_ELSEWHERE = ["id", "kind", "states", "entered"];
const SENT_BY_THE_ENGINE = ["hurt", "landed", "died", "bump", "touched"];

/** A map's leaves, as paths and their values.
 * @param {Data} data @returns {[string, string][]} */
function leavesOf(data, prefix = "") {
  return Object.entries(data).flatMap(([key, value]) => {
    const isMap = value && typeof value === "object" && !Array.isArray(value);
    return isMap ? leavesOf(value, `${prefix}${key}.`) : [[prefix + key, spell(value, 3)]];
  });
}

/** @param {import("./layout.js").Machine[]} machines */
function signalsToSend(machines) {
  const transitions = machines.flatMap(({ states }) => states.flatMap((state) => state.transitions));
  const heard = new Set(transitions.flatMap(({ signal }) => signal ?? []));
  return [...heard].filter((signal) => !SENT_BY_THE_ENGINE.includes(signal)).sort();
}

export class Inspector {
  /** @type {number | undefined} */
  selected;
  #request;
  #send;
  /** The game with its machines, which only an operator is told. @type {Data | undefined} */
  #design;
  /** The selected entity with its private fields; null if it is gone. @type {Data | null} */
  #fields = null;
  /** @type {Map<string, Diagram>} */
  #diagrams = new Map();
  /** What the diagrams were drawn for. */
  #subject = "";
  #edition = 0;

  /** @param {import("./debugger.js").Request} request @param {(input: Data) => void} send */
  constructor(request, send) {
    this.#request = request;
    this.#send = send;
    byId("deselect").onclick = () => this.select(undefined);
  }

  /** @param {number | undefined} id */
  select(id) {
    this.selected = id;
    this.#fields = null;
  }

  forgetGame() {
    this.#design = undefined;
    this.#edition++;
  }

  async poll() {
    const [edition, entity] = [this.#edition, this.selected];
    const design = this.#design ?? await this.#request("game");
    if (edition === this.#edition) this.#design = design;
    if (!entity) return;
    const answer = await this.#request("inspect", { entity });
    if (entity === this.selected) this.#fields = answer.entity;
  }

  /** @param {Game} game @param {World} world */
  show(game, world) {
    const id = this.selected;
    // Frames come more often than answers, so the diagram follows them when it can.
    const entity = world.entities.get(id ?? 0) ?? this.#fields;
    const title = entity ? `${entity.kind} #${id}` : `#${id} is not in this tick`;
    write(byId("subject"), id ? title : `Entities (${world.entities.size})`);
    byId("deselect").hidden = !id;
    this.#showRoster(game, id ? [] : [...world.entities.values()]);
    const fields = Object.entries(this.#fields ?? {}).filter(([key]) => !SHOWN_ELSEWHERE.includes(key));
    render(byId("fields"), leavesOf(Object.fromEntries(fields)), (leaves) => leaves.flatMap(
      ([path, value]) => [html("dt", {}, path), html("dd", {}, value)]));

    // Not before the fields, whose coming would push the lit state out of sight.
    this.#prepare(this.#design?.kinds[this.#fields?.kind]?.machines ?? []);
    const clock = world.tick - (entity?.lag ?? 0);
    for (const [name, diagram] of this.#diagrams) {
      /** @type {number[]} */
      const entered = entity?.entered?.[name] ?? [];
      const lit = diagram.light(entity?.states[name] ?? "", entered.map((tick) => (clock - tick) / game.tickRate));
      const isFollowed = name === [...this.#diagrams.keys()][0] && !byId("machines").matches(":hover");
      if (isFollowed) lit?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Game} game @param {import("../game.js").Entity[]} entities */
  #showRoster(game, entities) {
    // The oldest are players and bosses, and stay in their places while shots come and go.
    const rows = entities.sort((a, b) => a.id - b.id).slice(0, MOST_LISTED)
      .map((entity) => ({ id: entity.id, kind: entity.kind, color: game.kindOf(entity).color }));
    render(byId("roster"), rows, () => rows.map(({ id, kind, color }) => {
      const button = html("button", { "--color": color }, kind, html("small", {}, `#${id}`));
      // A row may be rebuilt between a press and its release, which would lose the click.
      button.onpointerdown = button.onclick = () => this.select(id);
      return button;
    }));
  }

  /** Draws these machines, unless they are drawn already. @param {string[]} names */
  #prepare(names) {
    const subject = JSON.stringify([this.#edition, names]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    const machines = names.map((name) => this.#design?.machines[name]);
    this.#diagrams = new Map(names.map((name, i) => [name, new Diagram(machines[i])]));
    byId("machines").replaceChildren(...[...this.#diagrams].flatMap(
      ([name, diagram]) => [html("h3", { class: "caption" }, name), diagram.element]));
    const buttons = signalsToSend(machines).map((send) => {
      const button = html("button", { title: "Send this signal" }, send);
      button.onclick = () => this.#send({ entity: this.selected, send });
      return button;
    });
    byId("signals").replaceChildren(...(buttons.length ? [html("span", { class: "caption" }, "Send"), ...buttons] : []));
  }
}
