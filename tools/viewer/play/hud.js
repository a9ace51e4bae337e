// The text and bars over the picture.
import { byId, html, render, write } from "../dom.js";
import { duration, spaced, spell, spellVar } from "../text.js";
import { showPlayers } from "./scoreboard.js";

/**
 * @typedef {import("../game.js").Game} Game
 * @typedef {import("../game.js").Space} Space
 * @typedef {import("../game.js").World} World
 * @typedef {{name: string, value: string, share?: number, color?: string}} Reading
 */

const MOST_ROWS = 8;
const MOST_PIPS = 24;
const OUTCOMES = { won: "Victory", lost: "Defeat" };

/** @param {Reading} reading */
function showReading({ name, value, share, color = "#60a5fa" }) {
  const line = html("div", { class: "reading" },
    html("span", { class: "caption" }, spaced(name)), html("b", {}, value));
  if (share === undefined) return line;
  const fill = html("i", { "--share": Math.min(Math.max(share, 0), 1), "--color": color });
  return html("div", { class: "meter" }, line, html("div", { class: "bar" }, fill));
}

/** @param {string} name @param {number} value @param {number} most @param {string} [color] */
function meter(name, value, most, color) {
  const left = most >= 100 ? Math.ceil(value) : spell(value, 1);
  const text = most === 1 ? `${Math.ceil(value * 100)}%` : `${left} / ${spell(most, 1)}`;
  return { name, value: text, share: Number((value / most).toFixed(3)), color };
}

/** @param {Game} game @param {import("../game.js").Entity} you @returns {Reading[]} */
function vitalsOf(game, you) {
  const kind = game.kindOf(you);
  const vars = Object.entries(you.vars).filter(([name]) => name !== kind.angle).map(([name, value]) => {
    const most = kind.bars.get(name);
    return most && typeof value === "number" ? meter(name, value, most) : { name, value: spellVar(value, kind.types[name]) };
  });
  const health = game.maxHealthOf(you);
  if (you.health === null || !health) return vars;
  const color = you.health / health > 0.34 ? "var(--accent)" : "var(--danger)";
  return [meter("health", you.health, health, color), ...vars];
}

/** @param {{name: string, round: number, waves: string[]}} zone */
function showWaves({ name, round, waves }) {
  const done = waves.filter((wave) => wave === "destroyed").length;
  const stage = done === waves.length ? "cleared" : `wave ${done + 1} of ${waves.length}`;
  const words = [spaced(name), round > 0 && `round ${round + 1}`, waves.length && stage];
  const pips = waves.length > MOST_PIPS ? [] : waves.map((wave) => html("i", { class: wave }));
  return html("div", { class: "waves" },
    html("span", { class: "caption" }, words.filter(Boolean).join(" · ")),
    html("div", { class: "pips" }, ...pips));
}

/** @param {Game} game @param {World} world @param {Space} space */
function showProgress(game, world, space) {
  const zones = Object.entries(world.zones)
    .map(([name, { round = 0, waves = [] }]) => ({ name, round, waves }))
    .filter(({ name, waves }) => game.spaceOf({ zone: name }) === space && (waves.length || space.name));
  const bosses = [];
  for (const entity of world.entities.values()) {
    const { isBoss, label, color } = game.kindOf(entity);
    const health = game.maxHealthOf(entity);
    if (!isBoss || !health || game.spaceOf(entity) !== space) continue;
    bosses.push(meter(label, entity.health ?? 0, health, color));
  }
  // A boss takes the place of the waves, or its bar would lie over the picture.
  render(byId("progress"), { zones: bosses.length ? [] : zones.slice(0, 3), bosses: bosses.slice(0, 3) },
    (some) => [...some.zones.map(showWaves), ...some.bosses.map(showReading)]);
}

/** An outcome or a fall, and what comes after it. @param {Game} game @param {World} world @param {number} [player] */
function showBanner(game, { outcome, players }, player) {
  const isOut = game.playerKind && players.some((each) => each.player === player && !each.entity);
  const wait = game.respawn === undefined
    ? "You are watching until the game brings you back." : `You come back after ${duration(game.respawn, game.tickRate)}.`;
  const words = outcome ? [OUTCOMES[outcome], player ? game.next[outcome] : ""] : isOut ? ["You are down", wait] : [];
  render(byId("banner"), words, ([title, next]) => (title ? [html("b", {}, title), html("span", {}, next)] : []));
  byId("banner").className = outcome ?? "";
}

/** @param {Game} game @param {import("../game.js").Data} welcome */
export function showGame(game, { player, room = "main" }) {
  const isPlaying = player != null;
  const place = room === "main" ? "" : `room ${room}`;
  document.title = [game.title, place, "foliot"].filter(Boolean).join(" · ");
  write(byId("room"), place);
  write(byId("title"), game.title);
  write(byId("about"), game.about);
  render(byId("zones"), isPlaying ? [] : [...game.spaces.keys()], (names) => [
    html("option", { value: "" }, "Follow"),
    ...names.map((name) => html("option", { value: name }, spaced(name))),
  ]);
  byId("zones").hidden = isPlaying || game.spaces.size < 2;
}

/** @param {Game} game @param {World} world @param {Space} space @param {number} [player] */
export function showWorld(game, world, space, player) {
  const you = world.entities.get(world.you ?? 0);
  const scores = Object.entries(world.shared).map(([name, value]) => ({ name, value: spellVar(value, game.types[name]) }));
  /** @param {Reading[]} readings */
  const list = (readings) => readings.slice(0, MOST_ROWS).map(showReading);
  render(byId("vitals"), you ? vitalsOf(game, you) : [], list);
  render(byId("scores"), scores, list);
  write(byId("hint"), you ? game.lookOf(you).hint : "");
  showProgress(game, world, space);
  showPlayers(game, world, player);
  showBanner(game, world, player);
}
