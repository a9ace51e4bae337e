// The bar that pauses, steps, seeks, bookmarks and saves. Whatever would drop ticks asks first.
import { confirmLoss } from "../dialog.js";
import { button, byId, forbid, html, write } from "../dom.js";
import { FoliotError } from "../foliot/error.js";
import { clockTime, counted, duration, readTick, sentence } from "../text.js";
import { Marks } from "./marks.js";
import { Track } from "./track.js";

/** @typedef {import("../game.js").Data} Data */

const REMARK_MS = 6000;
const READ_ONLY = "A recording cannot be changed. Take it over first.";

/** @param {string} name @param {string} base64 */
function download(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** What is wrong with the room. @param {Data} status */
function alarmsOf({ failure, recorder, notice }) {
  return [failure && `Stopped: ${failure}`, notice && sentence(notice.text), recorder === "failing" && "The recording cannot be written."]
    .filter(Boolean).join("\n");
}

/** @param {Data} status */
function remarkOn({ mode, tick, last, scouted, ghost }) {
  if (mode === "live" && tick < last) return `Resuming here drops the ${counted(last - tick, "tick")} ahead.`;
  if (scouted != null) return `Looking for marks: tick ${scouted} of ${last}.`;
  if (!ghost) return "";
  return ghost.difference == null ? "The two runs do not differ." : `The two runs first differ at tick ${ghost.difference}.`;
}

export class Timeline {
  /** The room's, as last heard. @type {Data} */
  status = {};
  #request;
  #marks = new Marks((tick) => void this.seek(tick));
  #track = new Track((tick) => void this.seek(tick));
  /** @type {string | undefined} */
  #marksVersion;
  /** Where it was told to go, until the server is there. @type {number | undefined} */
  #wanted;
  #remark = { text: "", until: 0 };

  /** @param {import("./debugger.js").Request} request */
  constructor(request) {
    this.#request = request;
    byId("pause").onclick = () => (this.status.paused ? this.#change("Resume", "resume") : this.#order("pause"));
    byId("back").onclick = () => this.#order("step", { ticks: -1 });
    byId("forward").onclick = () => this.#order("step", { ticks: 1 });
    byId("takeover").onclick = () => this.#change("Take over", "takeover");
    byId("bookmark").onclick = () => this.#bookmark();
    byId("mark-name").onkeydown = ({ key }) => void (key === "Enter" && this.#bookmark());
    byId("go-to").onkeydown = ({ key }) => void (key === "Enter" && this.#goTo());
    byId("save").onclick = () => this.#fetch("save", "save");
    byId("history").onclick = () => this.#fetch("history", "replay");
  }

  forgetMarks() {
    this.#marksVersion = undefined;
  }

  async poll() {
    const status = await this.#request("status");
    this.#show(status);
    const version = `${status.mode} ${status.marks_version}`;
    if (version === this.#marksVersion) return;
    const { marks } = await this.#request("marks");
    this.#marksVersion = version;
    this.#marks.replace(marks, status.tick_rate);
  }

  /** One seek at a time, so that a fast drag builds no queue on the server. @param {number} tick */
  async seek(tick) {
    const isSeeking = this.#wanted !== undefined;
    this.#wanted = tick;
    if (isSeeking) return;
    for (let reached; reached !== this.#wanted;) {
      reached = this.#wanted;
      await this.#order("seek", { tick: Math.max(this.#wanted, this.status.first) });
    }
    this.#wanted = undefined;
  }

  /** @param {number} entity @param {string} send A signal's name. */
  async send(entity, send) {
    const isSent = await this.#change("Send", "input", { input: { entity, send } });
    if (isSent && this.status.paused) this.#note(`#${entity} gets ${send} in the next tick. Step or resume to see it.`);
  }

  /** @param {unknown} error */
  complain(error) {
    if (!(error instanceof FoliotError)) throw error;
    this.#note(sentence(error.message));
  }

  /** @param {string} text */
  #note(text) {
    this.#remark = { text, until: performance.now() + REMARK_MS };
    write(byId("remark"), text);
  }

  /** Runs a command that answers with the status, and says whether it worked.
   * @param {string} command @param {Data} [args] */
  async #order(command, args) {
    try {
      const status = await this.#request(command, args);
      if (command !== "status") this.#remark.until = 0;
      this.#show(status);
      return true;
    } catch (error) {
      this.complain(error);
      return false;
    }
  }

  /** Runs a command that makes the tick shown the latest.
   * @param {string} verb @param {string} command @param {Data} [args] */
  async #change(verb, command, args) {
    // Asked afresh, since another operator may have moved the room. A playing recording holds still for the answer.
    if (!await this.#order(command === "takeover" ? "pause" : "status")) return false;
    const { mode, tick, last, tick_rate: rate } = this.status;
    if (tick === last || (mode !== "live" && command === "resume")) return this.#order(command, args);
    const bookmarks = this.#marks.all.filter((mark) => mark.group === "bookmark" && mark.tick > tick).length;
    const isAgreed = await confirmLoss({
      title: `${verb} at tick ${tick}?`,
      text: `The timeline loses the ${counted(last - tick, "tick")} after it (${duration(last - tick, rate)})` +
        `${bookmarks ? ` and ${counted(bookmarks, "bookmark")}` : ""}. ${mode === "live" ? "All before it stays." : "The file is not changed."}`,
      verb: `Drop and ${verb.toLowerCase()}`,
      more: mode === "live" ? [button("Download them", () => this.#fetch("history", "replay"))] : [],
    });
    return isAgreed && await this.#order("seek", { tick }) && this.#order(command, args);
  }

  async #bookmark() {
    const field = byId("mark-name");
    if (!await this.#order("bookmark", { name: field.value.trim() || "bookmark" })) return;
    field.value = "";
    field.blur();
  }

  #goTo() {
    const field = byId("go-to");
    const text = field.value.trim();
    const { tick: now, first, last, tick_rate: rate } = this.status;
    const tick = readTick(text, now, rate) ?? this.#marks.all.findLast((mark) => mark.group === "bookmark" && mark.name === text)?.tick;
    if (tick === undefined) return this.#note("Type a tick, a time such as 1:07.5 or 39m30s, a step such as -5s, or a bookmark's name.");
    if (tick < first || tick > last) return this.#note(`There is no tick ${tick}. The timeline holds ticks ${first} to ${last}.`);
    field.value = "";
    field.blur();
    void this.seek(tick);
  }

  /** @param {string} command @param {string} extension */
  #fetch(command, extension) {
    this.#request(command).then(
      ({ tick, last, data }) => download(`${this.status.game}-${tick ?? last}.${extension}`, data),
      (error) => this.complain(error));
  }

  /** @param {Data} status */
  #show(status) {
    this.status = status;
    const { tick, first, last, paused, mode, file } = status;
    const isLive = mode === "live";
    this.#track.show(status, this.#wanted !== undefined);
    this.#marks.follow(tick);
    write(byId("pause"), !paused ? "Pause" : isLive ? "Resume" : "Play");
    write(byId("clock"), clockTime(tick, status.tick_rate));
    write(byId("tick"), `tick ${tick} of ${last}`);
    write(byId("file"), file ?? "");
    write(byId("alarm"), alarmsOf(status));
    write(byId("remark"), performance.now() < this.#remark.until ? this.#remark.text : remarkOn(status));
    const isAtEnd = !isLive && tick >= last && "This is the end of the recording.";
    forbid(byId("back"), tick <= first && "This is the first tick that is kept.");
    forbid(byId("forward"), isAtEnd);
    forbid(byId("pause"), isAtEnd);
    for (const id of ["role", "bookmark", "mark-name"]) forbid(byId(id), !isLive && READ_ONLY);
    byId("match").hidden = Boolean(file);
    byId("takeover").hidden = isLive;
    byId("changes").hidden = mode === "export";
  }
}
