// The timeline's marks: on the track and in a list, filtered by their type and their words.
import { button, byId, html, render, svg } from "../dom.js";
import { clockTime } from "../text.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {{tick: number, until?: number, group: string, words: string, name: string}} Mark
 */

const MOST_LISTED = 300;

/** What the filter calls each group, and how far down the track its marks begin. Later ones are
 * drawn over earlier ones. @type {Record<string, [string, number]>} */
const GROUPS = {
  death: ["deaths", 0.62], wave: ["waves", 0.3], outcome: ["outcomes", 0.15], player: ["players' deaths", 0.15],
  reload: ["reloads", 0], lost: ["lost ticks", 0], failure: ["failures", 0], bookmark: ["bookmarks", 0],
  difference: ["first difference", 0],
};

/** A mark's group, and its words. @type {Record<string, (mark: Data) => [string, string]>} */
const TYPES = {
  wave: ({ name, wave }) => ["wave", `${name}: wave ${wave}`],
  death: ({ name, entity, player }) => (player ? ["player", `player ${player} (${name} #${entity}) died`] : ["death", `${name} #${entity} died`]),
  outcome: ({ name }) => ["outcome", name],
  reload: () => ["reload", "the game was reloaded"],
  load: () => ["reload", "a save was loaded"],
  gap: ({ tick, until }) => ["lost", `ticks ${tick} to ${until} were not recorded`],
  damage: ({ tick, until }) => ["lost", `ticks ${tick} to ${until} are lost to damage`],
  failure: ({ name }) => ["failure", `stopped: ${name}`],
  difference: () => ["difference", "the first difference from the ghost"],
  bookmark: ({ name }) => ["bookmark", name],
};

export class Marks {
  /** In order of their ticks. @type {Mark[]} */
  all = [];
  /** Those that pass the filter. @type {Mark[]} */
  #shown = [];
  /** @type {Set<string>} */
  #hiddenGroups = new Set();
  #tickRate = 1;
  #tick = 0;
  #seek;

  /** @param {(tick: number) => void} seek */
  constructor(seek) {
    this.#seek = seek;
    byId("mark-filter").oninput = () => this.#draw();
    byId("previous-mark").onclick = () => this.#seek(this.#previous?.tick ?? this.#tick);
    byId("next-mark").onclick = () => this.#seek(this.#next?.tick ?? this.#tick);
    byId("list-marks").onclick = () => {
      byId("mark-panel").hidden = !byId("mark-panel").hidden;
      byId("list-marks").ariaExpanded = String(!byId("mark-panel").hidden);
      this.follow(this.#tick);
      byId("mark-list").querySelector(".now")?.scrollIntoView({ block: "center" });
    };
  }

  /** @param {Data[]} marks As the server lists them. @param {number} tickRate */
  replace(marks, tickRate) {
    this.#tickRate = tickRate;
    this.all = marks.filter(({ type }) => Object.hasOwn(TYPES, type)).map((mark) => {
      const [group, words] = TYPES[mark.type](mark);
      return { tick: mark.tick, until: mark.until, name: mark.name, group, words };
    }).sort((a, b) => a.tick - b.tick);
    this.#draw();
  }

  /** Takes the tick that is shown. @param {number} tick */
  follow(tick) {
    this.#tick = tick;
    byId("previous-mark").disabled = !this.#previous;
    byId("next-mark").disabled = !this.#next;
    if (!byId("mark-panel").hidden) this.#list();
  }

  get #previous() {
    return this.#shown.findLast(({ tick }) => tick < this.#tick);
  }

  get #next() {
    return this.#shown.find(({ tick }) => tick > this.#tick);
  }

  #draw() {
    const words = byId("mark-filter").value.trim().toLowerCase();
    this.#shown = this.all.filter((mark) => !this.#hiddenGroups.has(mark.group) && mark.words.toLowerCase().includes(words));
    const groups = Object.keys(GROUPS).filter((group) => this.all.some((mark) => mark.group === group));
    byId("marks").replaceChildren(...groups.flatMap(
      (group) => this.#shown.filter((mark) => mark.group === group).map((mark) => this.#drawMark(mark))));
    render(byId("mark-groups"), [groups, [...this.#hiddenGroups]], () => groups.map((group) => button(GROUPS[group][0], () => {
      if (!this.#hiddenGroups.delete(group)) this.#hiddenGroups.add(group);
      this.#draw();
    }, { class: group, "aria-pressed": String(!this.#hiddenGroups.has(group)), title: "Show or hide these marks" })));
    byId("list-marks").textContent = this.#shown.length < this.all.length
      ? `Marks (${this.#shown.length} of ${this.all.length})` : `Marks (${this.all.length})`;
    this.follow(this.#tick);
  }

  /** Drawn in ticks, so that only the view box changes as time passes or the zoom does. @param {Mark} mark */
  #drawMark({ tick, until, group, words }) {
    const d = until ? `M${tick} 0H${until}V1H${tick}z` : `M${tick} ${GROUPS[group][1]}V1`;
    const mark = svg("g", { class: group },
      svg("title", {}, `${words}, at ${clockTime(tick, this.#tickRate)}`),
      svg("path", { d }), svg("path", { d, class: "target" }));
    mark.onclick = () => this.#seek(tick);
    return mark;
  }

  /** Lists a page of marks: the one that the tick shown is on. */
  #list() {
    const reached = this.#shown.findLastIndex(({ tick }) => tick <= this.#tick);
    const start = Math.floor(Math.max(reached, 0) / MOST_LISTED) * MOST_LISTED;
    const [page, later] = [this.#shown.slice(start, start + MOST_LISTED), this.#shown.slice(start + MOST_LISTED)];
    render(byId("mark-list"), [page, later.length], () => [
      ...(start ? [button(`${start} earlier…`, () => this.#seek(this.#shown[start].tick - 1))] : []),
      ...page.map(({ tick, group, words }) => {
        const row = button(html("time", {}, clockTime(tick, this.#tickRate)), () => this.#seek(tick), { class: group, "data-tick": tick });
        row.append(html("span", {}, words), html("small", {}, `tick ${tick}`));
        return row;
      }),
      ...(later.length ? [button(`${later.length} later…`, () => this.#seek(later[0].tick))] : []),
    ]);
    byId("mark-list").querySelectorAll("[data-tick]").forEach((row, i) => row.classList.toggle("now", start + i === reached));
  }
}
