// The bar that pauses, steps, scrubs, bookmarks and saves.
import { byId, html, svg, write } from "../dom.js";
import { FoliotError } from "../foliot.js";
import { clockTime } from "../text.js";

/** @typedef {import("../game.js").Data} Data */

const COMPLAINT_MS = 6000;
const MARK_TOPS = new Map([["death", 0.55], ["wave", 0.15], ["bookmark", 0]]);

/** @param {string} name @param {string} base64 */
function download(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** What an operator should know before resuming. @param {Data} status */
function remarkOn({ failure, recorder, mode, tick, last }) {
  if (failure) return `Stopped: ${failure}`;
  if (recorder === "failing") return "The recording cannot be written.";
  return mode === "live" && tick < last ? `Resuming here drops the ${last - tick} ticks ahead.` : "";
}

export class Timeline {
  #request;
  /** @type {Data} */
  #status = {};
  /** @type {string | undefined} */
  #marksVersion;
  /** Where the scrubber was dragged to, until the server is there. @type {number | undefined} */
  #wanted;
  #isHeld = false;
  #complaint = { text: "", until: 0 };

  /** @param {import("./debugger.js").Request} request */
  constructor(request) {
    this.#request = request;
    const scrubber = byId("scrubber");
    scrubber.oninput = () => this.#seek(scrubber.valueAsNumber);
    scrubber.onpointerdown = () => (this.#isHeld = true);
    scrubber.onpointerup = scrubber.onpointercancel = () => (this.#isHeld = false);
    byId("pause").onclick = () => this.order(this.#status.paused ? "resume" : "pause");
    byId("back").onclick = () => this.order("step", { ticks: -1 });
    byId("forward").onclick = () => this.order("step", { ticks: 1 });
    byId("takeover").onclick = () => this.order("takeover");
    byId("bookmark").onclick = () => this.#bookmark();
    byId("mark-name").onkeydown = ({ key }) => void (key === "Enter" && this.#bookmark());
    byId("save").onclick = () => this.#fetch("save", "save");
    byId("history").onclick = () => this.#fetch("history", "replay");
  }

  async poll() {
    const status = await this.#request("status");
    this.#show(status);
    const version = `${status.epoch} ${status.marks_version}`;
    if (version === this.#marksVersion) return;
    const { marks } = await this.#request("marks");
    this.#marksVersion = version;
    byId("marks").replaceChildren(...marks.map((/** @type {Data} */ mark) => this.#drawMark(mark)));
  }

  /** Runs a command that answers with the status. @param {string} command @param {Data} [args] */
  order(command, args) {
    return this.#request(command, args).then((status) => this.#show(status), (error) => this.complain(error));
  }

  /** @param {unknown} error */
  complain(error) {
    if (!(error instanceof FoliotError)) throw error;
    this.#complaint = { text: error.message, until: performance.now() + COMPLAINT_MS };
    write(byId("remark"), error.message);
  }

  /** One seek at a time, so that a fast drag builds no queue on the server. @param {number} tick */
  async #seek(tick) {
    const isSeeking = this.#wanted !== undefined;
    this.#wanted = tick;
    if (isSeeking) return;
    for (let reached; reached !== this.#wanted;) {
      reached = this.#wanted;
      await this.order("seek", { tick: Math.max(this.#wanted, this.#status.first) });
    }
    this.#wanted = undefined;
  }

  #bookmark() {
    const field = byId("mark-name");
    void this.order("bookmark", { name: field.value.trim() || "bookmark" });
    field.value = "";
    field.blur();
  }

  /** @param {string} command @param {string} extension */
  #fetch(command, extension) {
    this.#request(command).then(
      ({ tick, last, data }) => download(`${this.#status.game}-${tick ?? last}.${extension}`, data),
      (error) => this.complain(error));
  }

  /** Drawn in ticks, so that only the view box changes as time passes. @param {Data} mark */
  #drawMark({ tick, type, name, wave }) {
    const words = type === "wave" ? `${name}: wave ${wave}` : type === "death" ? `${name} died` : name;
    const d = `M${tick} ${MARK_TOPS.get(type) ?? 0}V1`;
    const mark = svg("g", { class: type },
      svg("title", {}, `${words}, at ${clockTime(tick, this.#status.tick_rate)}`),
      svg("path", { d }), svg("path", { d, class: "target" }));
    mark.onclick = () => this.#seek(tick);
    return mark;
  }

  /** @param {Data} status */
  #show(status) {
    this.#status = status;
    const { tick, first, last, paused, mode } = status;
    const span = Math.max(last - first, 1);
    const scrubber = byId("scrubber");
    Object.assign(scrubber, { min: first, max: last });
    if (!this.#isHeld && this.#wanted === undefined) scrubber.value = tick;
    scrubber.style.setProperty("--share", String((scrubber.valueAsNumber - first) / span));
    byId("marks").setAttribute("viewBox", `${first} 0 ${span} 1`);
    write(byId("pause"), paused ? "Resume" : "Pause");
    write(byId("clock"), clockTime(tick, status.tick_rate));
    write(byId("tick"), `tick ${tick} of ${last}`);
    const { text, until } = this.#complaint;
    write(byId("remark"), performance.now() < until ? text : remarkOn(status));
    byId("back").disabled = tick <= first;
    byId("takeover").hidden = mode === "live";
    byId("bookmark").hidden = byId("mark-name").hidden = mode !== "live";
  }
}
