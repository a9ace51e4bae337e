// The second run of `foliot view A B`: its state at the tick shown, and how that differs from the first's.
import { differences } from "./fields.js";

/**
 * @typedef {import("../game.js").Data} Data
 * @typedef {{entity?: number, subject: string, path: string, ours: string, theirs: string}} Difference
 */

/** One extra spawn shifts every later id, but no key. @param {Data} entity */
const identityOf = (entity) => `${entity.kind} ${entity.key ?? entity.id}`;

/** @param {Data} ours @param {Data} theirs @returns {Difference[]} */
function compareStates(ours, theirs) {
  const twins = new Map(theirs.entities.map((/** @type {Data} */ entity) => [identityOf(entity), entity]));
  const ofEntities = ours.entities.flatMap((/** @type {Data} */ entity) => {
    const twin = twins.get(identityOf(entity));
    twins.delete(identityOf(entity));
    const rows = twin ? differences(entity, { ...twin, id: entity.id }) : [{ path: "", ours: "exists", theirs: "absent" }];
    return rows.map((row) => ({ ...row, entity: entity.id, subject: `#${entity.id} ${entity.kind}` }));
  });
  const ofGhosts = [...twins.values()].map(({ id, kind }) => ({ subject: `#${id} ${kind}`, path: "", ours: "absent", theirs: "exists" }));
  const [world, otherWorld] = [ours, theirs].map((state) => ({ ...state, entities: null, hash: null, tick: null }));
  return [...ofEntities, ...ofGhosts, ...differences(world, otherWorld).map((row) => ({ ...row, subject: "world" }))];
}

export class Ghost {
  /** The other file's name, if there is one. @type {string | undefined} */
  file;
  /** Those at the tick shown, while paused; null if the other run lacks that tick.
   * @type {Difference[] | null | undefined} */
  differences;
  #request;
  /** @type {Data | undefined} */
  #state;
  /** @type {number | undefined} */
  #askedTick;
  #isAsking = false;
  #compared = "";

  /** @param {import("./debugger.js").Request} request */
  constructor(request) {
    this.#request = request;
  }

  /** The newest state that it has. One request at a time brings it nearer to `tick`. @param {number} tick */
  follow(tick) {
    if (this.file && !this.#isAsking && tick !== this.#askedTick) {
      [this.#isAsking, this.#askedTick] = [true, tick];
      void this.#fetch(tick).then((state) => ([this.#state, this.#isAsking] = [state, false]));
    }
    return this.#state;
  }

  /** @param {Data} status */
  async poll({ ghost, paused, epoch, tick }) {
    this.file = ghost?.file;
    const moment = this.file && paused ? `${epoch} ${tick}` : "";
    if (moment === this.#compared) return;
    const [ours, theirs] = moment ? await Promise.all([this.#request("state", { tick }), this.#fetch(tick)]) : [];
    this.#compared = moment;
    this.differences = ours && (theirs ? compareStates(ours, theirs) : null);
  }

  /** Undefined outside the other run's ticks. @param {number} tick */
  #fetch(tick) {
    return this.#request("ghost", { tick }).catch(() => undefined);
  }
}
