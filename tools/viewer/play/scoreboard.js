// Who is playing, with a column for each public var that players keep.
import { byId, html, render } from "../dom.js";
import { playerColor } from "../game.js";
import { spaced, spellVar } from "../text.js";

/** @typedef {import("../game.js").World["players"][0]} Player */

const MOST_ROWS = 8;
const MOST_COLUMNS = 6;

/** @param {import("../game.js").Game} game @param {{players: Player[]}} world @param {number} [you] */
export function showPlayers(game, { players }, you) {
  const first = game.kinds.get(game.playerKind ?? "")?.color ?? playerColor(1);
  const columns = Object.keys(players[0]?.vars ?? {}).slice(0, MOST_COLUMNS);
  const byTeam = [...players].sort((a, b) => String(a.vars?.team).localeCompare(String(b.vars?.team)));
  const shown = byTeam.filter(({ player }, i) => i < MOST_ROWS || player === you);
  /** @param {number} player @param {Record<string, unknown>} vars */
  const colorOf = (player, { team }) => game.teamColors.get(String(team)) ?? (player > 1 ? playerColor(player) : first);
  /** @param {Player} each */
  const row = ({ player, name, entity, vars = {} }) => html("tr",
    { class: `${player === you ? "you" : ""} ${entity ? "" : "out"}`, "--color": colorOf(player, vars) },
    html("th", { scope: "row" }, html("bdi", {}, name || `player ${player}`)),
    ...columns.map((column) => html("td", {}, spellVar(vars[column]))));
  const heading = () => html("tr", {}, html("td"),
    ...columns.map((column) => html("th", { class: "caption", scope: "col" }, spaced(column))));
  const others = players.length - shown.length;
  render(byId("players"), { shown, you, first, others }, () => [
    ...(columns.length ? [heading()] : []),
    ...shown.map(row),
    ...(others ? [html("tr", {}, html("td", { colspan: columns.length + 1 }, `and ${others} more`))] : []),
  ]);
}
