// Plays the frames that `foliot export` put in the page, which tools/export/frames.h describes. It
// answers those of the operator's requests that need no simulation, so the debugger works as ever.
import { Decoder } from "../foliot/decoder.js";
import { FoliotError } from "../foliot/error.js";
import { interpolate } from "../foliot/playback.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {import("../game.js").World} World
 * @typedef {{tick: number, count: number, welcome: number, frame: number}} Clip
 * @typedef {{welcome(welcome: Data): void, frame(world: World): void}} Audience
 */

/** @param {Uint8Array} bytes Messages, each after its length. */
function split(bytes) {
  const view = new DataView(bytes.buffer);
  const messages = [];
  for (let at = 0; at < bytes.length; at += 4 + view.getUint32(at)) messages.push(bytes.subarray(at + 4, at + 4 + view.getUint32(at)));
  return messages;
}

export class Player {
  #messages;
  #contents;
  /** @type {Clip[]} */
  #clips;
  #audience;
  #decoder = new Decoder();
  /** The clip that the decoder is in. @type {Clip | undefined} */
  #clip;
  /** @type {Data} */
  #welcome = {};
  /** The world a tick before the decoder's, while playing. @type {World | undefined} */
  #before;
  /** The tick that is drawn, with its fraction; undefined while paused. @type {number | undefined} */
  #playhead;
  #sampledAt = 0;

  /** @param {Uint8Array} bytes @param {Audience} audience */
  constructor(bytes, audience) {
    this.#messages = split(bytes);
    this.#audience = audience;
    this.#contents = this.#parse(this.#messages.length - 1);
    this.#clips = this.#contents.clips;
    this.#seek(this.#clips[0].tick);
  }

  get world() {
    return this.#decoder.world;
  }

  /** The world to draw now. @param {number} now In milliseconds. */
  sample(now) {
    // A hidden tab draws nothing, and comes back where it was.
    const seconds = Math.min(now - this.#sampledAt, 250) / 1000;
    this.#sampledAt = now;
    if (this.#playhead === undefined) return this.world;
    this.#playhead += seconds * this.#welcome.tick_rate;
    while (this.world.tick < Math.min(this.#playhead, this.#last)) {
      this.#before = this.world;
      this.#seek(this.world.tick + 1);
      this.#playhead = Math.max(this.#playhead, this.world.tick - 1); // Lost ticks take no time.
    }
    if (this.#playhead >= this.#last) this.#playhead = undefined;
    return this.#before && this.#playhead ? interpolate(this.#before, this.world, this.#playhead) : this.world;
  }

  /** @type {import("../debug/debugger.js").Request} */
  request = async (command, { tick, ticks, entity } = {}) => {
    if (command === "marks") return { marks: this.#contents.marks.filter((/** @type {Data} */ mark) => mark.tick >= this.#clips[0].tick) };
    if (command === "game") return this.#parse(Number(this.#clip?.welcome) + 1);
    if (command === "inspect") return { entity: this.world.entities.get(entity) ?? null };
    if (command === "seek" || command === "step") this.#seek(tick ?? this.world.tick + ticks);
    if (["seek", "step", "pause"].includes(command)) this.#playhead = undefined;
    else if (command === "resume") [this.#playhead, this.#before] = [this.world.tick, undefined];
    else if (command !== "status") throw new FoliotError("bad_request", "an exported page cannot do that");
    return {
      mode: "export", file: this.#contents.file, tick: this.world.tick, tick_rate: this.#welcome.tick_rate,
      first: this.#clips[0].tick, last: this.#last, paused: this.#playhead === undefined,
    };
  };

  get #last() {
    const { tick, count } = this.#clips[this.#clips.length - 1];
    return tick + count - 1;
  }

  /** @param {number} index Of a message in JSON. */
  #parse(index) {
    return JSON.parse(new TextDecoder().decode(this.#messages[index]));
  }

  /** A tick that the recording lost gives the nearest one beyond it. @param {number} wanted */
  #seek(wanted) {
    const clip = wanted < this.world.tick
      ? this.#clips.findLast(({ tick }) => tick <= wanted) : this.#clips.find(({ tick, count }) => wanted < tick + count);
    if (!clip || (this.#clip && wanted === this.world.tick)) return;
    const target = Math.min(Math.max(wanted, clip.tick), clip.tick + clip.count - 1);
    if (clip.welcome !== this.#clip?.welcome) {
      this.#welcome = this.#decoder.read(this.#messages[clip.welcome]);
      this.#audience.welcome(this.#welcome);
    }
    const from = clip === this.#clip && target > this.world.tick ? this.world.tick + 1 : clip.tick;
    for (let tick = from; tick <= target; tick++) this.#decoder.read(this.#messages[clip.frame + tick - clip.tick]);
    this.#clip = clip;
    this.#audience.frame(this.world);
  }
}
