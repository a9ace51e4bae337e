// The text and bars over the picture.
import { byId, html, render, write } from "../dom.js";
import { playerColor } from "../game.js";
import { spaced, spell } from "../text.js";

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
    return most && typeof value === "number" ? meter(name, value, most) : { name, value: spell(value, 1) };
  });
  if (you.health === null || !kind.health) return vars;
  const color = you.health / kind.health > 0.34 ? "var(--accent)" : "var(--danger)";
  return [meter("health", you.health, kind.health, color), ...vars];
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
    const { isBoss, label, health, color } = game.kindOf(entity);
    if (!isBoss || !health || game.spaceOf(entity) !== space) continue;
    bosses.push(meter(label, entity.health ?? 0, health, color));
  }
  // A boss takes the place of the waves, or its bar would lie over the room.
  render(byId("progress"), { zones: bosses.length ? [] : zones.slice(0, 3), bosses: bosses.slice(0, 3) },
    (some) => [...some.zones.map(showWaves), ...some.bosses.map(showReading)]);
}

/** @param {Game} game @param {World} world @param {number | undefined} you */
function showPlayers(game, { players }, you) {
  const first = game.kinds.get(game.playerKind ?? "")?.color ?? playerColor(1);
  render(byId("players"), { players, you, first }, () => [
    ...players.slice(0, MOST_ROWS).map(({ player, name, entity }) => html("li", {
      class: `${player === you ? "you" : ""} ${entity ? "" : "out"}`,
      "--color": player > 1 ? playerColor(player) : first,
    }, html("bdi", {}, name || `player ${player}`))),
    ...(players.length > MOST_ROWS ? [`and ${players.length - MOST_ROWS} more`] : []),
  ]);
}

/** @param {Game} game @param {boolean} isPlaying */
export function showGame(game, isPlaying) {
  document.title = `${game.title} · foliot`;
  write(byId("title"), game.title);
  write(byId("about"), game.about);
  render(byId("rooms"), isPlaying ? [] : [...game.rooms.keys()], (names) => [
    html("option", { value: "" }, "Follow"),
    ...names.map((name) => html("option", { value: name }, spaced(name))),
  ]);
  byId("rooms").hidden = isPlaying || game.rooms.size < 2;
}

/** @param {Game} game @param {World} world @param {Space} space @param {number} [player] */
export function showWorld(game, world, space, player) {
  const you = world.entities.get(world.you ?? 0);
  const scores = Object.entries(world.shared).map(([name, value]) => ({ name, value: spell(value, 1) }));
  /** @param {Reading[]} readings */
  const list = (readings) => readings.slice(0, MOST_ROWS).map(showReading);
  render(byId("vitals"), you ? vitalsOf(game, you) : [], list);
  render(byId("scores"), scores, list);
  showProgress(game, world, space);
  showPlayers(game, world, player);

  const isOut = game.playerKind && world.players.some((each) => each.player === player && !each.entity);
  write(byId("banner"), world.outcome ? OUTCOMES[world.outcome] : isOut ? "You are down" : "");
  byId("banner").className = world.outcome ?? "";
}
