// Places a machine's states and arrows. States form one column, each with its transitions as lines
// and its children inside it. Arrows run in lanes beside the column, down on the right and up on
// the left, so no label is ever crossed, whatever the machine.

/**
 * @typedef {object} Transition
 * @property {string | null} signal
 * @property {string | null} after
 * @property {string | null} when
 * @property {string | null} do
 * @property {{state: string, weight: number}[]} to
 *
 * @typedef {object} State
 * @property {string} name
 * @property {string} path
 * @property {string | null} parent
 * @property {string | null} initial
 * @property {Transition[]} transitions
 *
 * @typedef {{initial: string, states: State[]}} Machine
 * @typedef {{state: State, isInitial: boolean, depth: number, top: number, bottom: number}} Card
 * @typedef {{from: Card, to: Card, start: number, end: number, side: number, lane: number}} Arrow
 *   `side` is 0 for the left and 1 for the right.
 */

export const HEAD = 27;
export const LINE = 16;
const GAP = 9;

/** The middle of a card's line for its transition `index`. @param {Card} card @param {number} index */
export const lineOf = (card, index) => card.top + HEAD + LINE * (index + 0.5) - 2;

/** The states in the order in which an entity comes to them, so that most arrows lead down.
 * @param {Machine} machine */
function inOrderOfPlay({ initial, states }) {
  const named = new Map(states.map((state) => [state.name, state]));
  /** @type {Set<State>} */
  const met = new Set();
  const ahead = [named.get(initial)];
  while (ahead.length) {
    const state = ahead.pop();
    if (!state || met.has(state)) continue;
    met.add(state);
    const targets = state.transitions.flatMap(({ to }) => to.map((choice) => choice.state));
    ahead.push(...[state.initial, ...targets, state.parent].reverse().map((name) => named.get(name ?? "")));
  }
  return [...new Set([...met, ...states])];
}

/** Parents come before their children. @param {Machine} machine */
function placeCards(machine) {
  const states = inOrderOfPlay(machine);
  /** @type {Card[]} */
  const cards = [];
  let y = 2;
  /** @param {string | null} parent @param {string | null} first @param {number} depth */
  const place = (parent, first, depth) => {
    const children = states.filter((state) => state.parent === parent);
    for (const state of [...children.filter((s) => s.name === first), ...children.filter((s) => s.name !== first)]) {
      const card = { state, isInitial: state.name === first, depth, top: y, bottom: 0 };
      cards.push(card);
      y += HEAD + LINE * state.transitions.length + (state.transitions.length ? 3 : 0);
      place(state.name, state.initial, depth + 1);
      card.bottom = y;
      y += GAP;
    }
  };
  place(null, machine.initial, 0);
  return { cards, height: y - GAP + 2 };
}

/**
 * Gives lanes to one side's arrows, and says how many it took. Those with one target share a lane,
 * and short ones get the inner lanes, so that few cross.
 * @param {Arrow[]} arrows
 */
function shareLanes(arrows) {
  const bundles = [...new Set(arrows.map((arrow) => arrow.to))].map((to) => {
    const members = arrows.filter((arrow) => arrow.to === to);
    const heights = members.flatMap((arrow) => [arrow.start, arrow.end]);
    return { members, top: Math.min(...heights), bottom: Math.max(...heights) };
  });
  /** @type {(typeof bundles)[]} */
  const lanes = [];
  for (const bundle of bundles.sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    let lane = 0;
    while (lanes[lane]?.some((other) => other.top <= bundle.bottom && bundle.top <= other.bottom)) lane++;
    (lanes[lane] ??= []).push(bundle);
    for (const arrow of bundle.members) arrow.lane = lane;
  }
  return lanes.length;
}

/** @param {Machine} machine */
export function layOut(machine) {
  const { cards, height } = placeCards(machine);
  const named = new Map(cards.map((card) => [card.state.name, card]));
  /** @type {Arrow[]} */
  const arrows = cards.flatMap((from) => from.state.transitions.flatMap(
    (transition, index) => transition.to.map(({ state }) => {
      const to = /** @type {Card} */ (named.get(state));
      const [start, end] = [lineOf(from, index), to.top + HEAD / 2];
      return { from, to, start, end, side: Number(end > start), lane: 0 };
    })));
  const lanes = [0, 1].map((side) => shareLanes(arrows.filter((arrow) => arrow.side === side)));
  return { cards, arrows, lanes, height };
}
