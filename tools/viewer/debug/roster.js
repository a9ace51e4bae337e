// The list of entities, by the zone with bounds that each is in.
import { button, byId, html, render } from "../dom.js";
import { spaced } from "../text.js";

const MOST_LISTED = 100;

/**
 * @param {import("../game.js").Game} game @param {import("../game.js").Entity[]} entities
 * @param {(id: number) => void} select
 */
export function showRoster(game, entities, select) {
  const words = byId("find").value.toLowerCase().split(/\s+/);
  const found = entities.filter(({ id, kind, zone }) => words.every((word) => `${kind} #${id} ${zone ?? ""}`.toLowerCase().includes(word)));
  // The oldest are players and bosses, and stay in their places while shots come and go.
  const rows = found.sort((a, b) => a.id - b.id).slice(0, MOST_LISTED).map((entity) => (
    { id: entity.id, kind: entity.kind, color: game.kinds.get(entity.kind)?.color ?? "", place: game.spaceOf(entity).name }));
  const places = [...new Set(rows.map((row) => row.place))];
  const others = found.length - rows.length;
  /** @param {(typeof rows)[0]} row */
  const entry = ({ id, kind, color }) => {
    const made = button(kind, () => select(id), { "--color": color });
    made.append(html("small", {}, `#${id}`));
    // A row may be rebuilt between a press and its release, which would lose the click.
    made.onpointerdown = made.onclick;
    return made;
  };
  render(byId("roster"), [rows, others], () => [
    ...places.flatMap((place) => [
      ...(game.spaces.size ? [html("h3", { class: "caption" }, spaced(place ?? "world"))] : []),
      ...rows.filter((row) => row.place === place).map(entry),
    ]),
    ...(others ? [html("p", {}, `${others} more are not listed. Type a kind, a zone or an id to find them.`)] : []),
  ]);
}
