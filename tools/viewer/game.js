// A welcome's game, with a default for all that its `look` leaves out. A `look` is any data, so
// nothing else reads one: a value of the wrong type counts as absent here.
import { brighten, readColor } from "./draw/color.js";
import { isShape } from "./draw/shapes.js";
import { spaced } from "./text.js";

/**
 * @typedef {import("./foliot.js").Entity} Entity
 * @typedef {import("./foliot.js").World} World
 * @typedef {Record<string, any>} Data
 * @typedef {{min: number[], max: number[]}} Box
 * @typedef {Box & {type?: string}} Solid `type` is "one_way", or "rising" or "falling" for a slope.
 * @typedef {{color?: string, ring?: number, alpha?: number, hint?: string}} StateLook
 * @typedef {ReturnType<typeof readKind>} Kind
 * @typedef {ReturnType<typeof readSpace>} Space The world, or a zone that has bounds of its own.
 * @typedef {ReturnType<typeof readInput>} Input
 * @typedef {ReturnType<typeof readEvent>} EventLook
 */

const KIND_COLORS = ["#fb7185", "#c084fc", "#fb923c", "#a3e635", "#60a5fa", "#f472b6", "#facc15"];
const PLAYER_COLORS =
  ["#5eead4", "#fcd34d", "#93c5fd", "#f9a8d4", "#bef264", "#fdba74", "#c4b5fd", "#f1f5f9"];
const USUAL_SIZE = 24;
const USUAL_REGIONS = [
  { words: /ladder/i, color: "#d6a15c", pattern: "ladder" },
  { words: /spike/i, color: "#fb7185", pattern: "spikes" },
  { words: /water/i, color: "#38bdf8", pattern: "tint" },
  { words: /lava/i, color: "#f97316", pattern: "tint" },
];

/** @param {unknown} value @returns {Data} */
const map = (value) => (value && typeof value === "object" ? value : {});
/** @param {unknown} value */
const text = (value) => (typeof value === "string" ? value : undefined);
/** @param {unknown} value */
const positive = (value) => (typeof value === "number" && value > 0 ? value : undefined);

/**
 * @template Read
 * @param {unknown} data @param {(item: any, name: string, index: number) => Read} read
 */
function readAll(data, read) {
  return new Map(Object.entries(map(data)).map(([name, item], i) => [name, read(item, name, i)]));
}

/** @param {number} player From 1. */
export const playerColor = (player) => PLAYER_COLORS[(player - 1) % PLAYER_COLORS.length];

/** @param {Data} kind @param {boolean} isPlayer */
function usualShape(kind, isPlayer) {
  if (isPlayer) return "hero";
  if (kind.health) return "blob";
  return kind.size ? "box" : "orb";
}

/** @param {unknown} data @returns {StateLook} */
function readState(data) {
  const { color, ring, alpha, hint } = map(data);
  return { color: readColor(color), ring: positive(ring), alpha: alpha === 0 ? 0 : positive(alpha), hint: text(hint) };
}

/** @param {unknown} value @returns {value is number[]} */
const isNumbers = (value) => Array.isArray(value) && value.length >= 2 && value.every((part) => typeof part === "number");

/** An animation's frames or a kind's still image, if it names a sheet. @param {unknown} data @param {number} frames */
function readSprite(data, frames) {
  const look = map(data);
  const sheet = text(look.sheet);
  if (!sheet) return undefined;
  const offset = isNumbers(look.offset) ? look.offset : [0, 0];
  return {
    sheet, frames, offset,
    flippedOffset: isNumbers(look.flipped_offset) ? look.flipped_offset : [-offset[0], offset[1]],
    columns: Math.ceil(positive(look.columns) ?? frames),
    scale: positive(look.scale) ?? 1,
    tint: readColor(look.tint),
    isTintOwn: look.tint === true,
  };
}

/** @param {unknown} data */
function readTileLayer(data) {
  const look = map(data);
  return {
    sheet: text(look.sheet) ?? "",
    size: positive(look.size) ?? 16,
    opacity: look.opacity === 0 ? 0 : positive(look.opacity) ?? 1,
    tiles: [look.tiles].flat().filter(isNumbers),
  };
}

/** @param {Data} kind @param {string} name @param {number} index @param {Game} game */
function readKind(kind, name, index, game) {
  const look = map(kind.look);
  const isPlayer = name === game.playerKind;
  const radius = positive(look.radius);
  const point = radius ?? game.unit / (isPlayer || kind.health ? 2 : 6);
  const isSized = kind.size && !radius;
  const usualColor = isPlayer ? playerColor(1) : KIND_COLORS[index % KIND_COLORS.length];
  return {
    label: text(look.label) ?? spaced(name),
    color: readColor(look.color) ?? usualColor,
    shape: isShape(look.shape) ? String(look.shape) : usualShape(kind, isPlayer),
    /** @type {number[] | undefined} */
    size: kind.size,
    halfWidth: (isSized && kind.size[0] / 2) || point,
    halfHeight: (isSized && kind.size[game.up] / 2) || point,
    /** Whether it is drawn at its true size, which a placement or a script may change. */
    isSized: Boolean(isSized),
    /** @type {boolean | "one_way"} */
    solid: kind.solid ?? false,
    /** A solid with no shape of its own is drawn as a piece of the level. */
    isBlock: Boolean(kind.solid && isSized && !isShape(look.shape)),
    /** The types of its public vars. @type {Data} */
    types: map(kind.public),
    sprite: readSprite(look, 1),
    angle: text(look.angle),
    range: text(look.range),
    caption: [look.caption].flat().filter((name) => typeof name === "string"),
    isBoss: look.boss === true,
    /** @type {number | undefined} */
    health: kind.health,
    /** @type {string[]} */
    machines: kind.machines,
    bars: readAll(look.bars, (most) => positive(most) ?? 1),
    states: readAll(look.states, readState),
    /** @type {{name: string, parent?: string, at: number[], angle: number | string | null}[]} */
    bones: kind.bones ?? [],
  };
}

/** @param {string} name @param {unknown} data */
function readRegion(name, data) {
  const look = map(data);
  const usual = USUAL_REGIONS.find(({ words }) => words.test(name));
  const index = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return {
    color: readColor(look.color) ?? usual?.color ?? KIND_COLORS[index % KIND_COLORS.length],
    pattern: text(look.pattern) ?? usual?.pattern ?? "tint",
  };
}

/** @param {Data} space @param {string | null} name @param {Game} game */
function readSpace(space, name, game) {
  const floor = readColor(map(space.look).color);
  return {
    name,
    floor: floor ?? game.background,
    accent: readColor(map(space.look).accent) ?? (floor ? brighten(floor) : game.accent),
    /** @type {Box | undefined} */
    bounds: space.bounds,
    /** @type {Solid[]} */
    solids: space.solids ?? [],
    tiles: [map(space.look).tiles ?? []].flat().map(readTileLayer),
    regions: Object.entries(map(space.regions)).map(([region, boxes]) => (
      { name: region, boxes: /** @type {Box[]} */ (boxes), ...readRegion(region, game.regionLooks[region]) })),
    portals: /** @type {(Box & Data)[]} */ (space.portals ?? []).map(({ min, max, to, look }) => (
      { min, max, to: spaced(to), color: readColor(map(look).color) ?? "#c084fc" })),
  };
}

/** @param {Data} input @param {string} name */
function readInput(input, name) {
  const look = map(input.look);
  const keys = [look.keys].flat().filter((key) => typeof key === "string");
  return {
    name,
    /** @type {"vec" | "number" | "bool" | "signal"} */
    type: input.type,
    label: text(look.label) ?? spaced(name),
    /** @type {string[]} */
    keys,
    /** Whether its vector is the way to the pointer, or the place under it. */
    aims: look.aim === true,
    points: look.aim === "point",
    /** @type {string[]} */
    options: input.options ?? [],
    prices: readAll(look.options, (option) => positive(map(option).price)),
    power: positive(look.power) ?? positive(input.max) ?? 1,
  };
}

/** @param {unknown} data @param {number} unit */
function readEvent(data, unit) {
  const look = map(data);
  return {
    effect: text(look.effect) ?? (look.text ? "text" : "ring"),
    color: readColor(look.color) ?? "#fde68a",
    radius: positive(look.radius) ?? unit * 1.5,
    text: text(look.text),
    shake: Math.min(positive(look.shake) ?? 0, 1),
  };
}

/** The size of a typical entity, by which all else is scaled. @param {Data} game */
function findUnit(game) {
  /** @param {Data} kind */
  const extent = (kind) => 2 * (positive(map(kind.look).radius) ?? 0) || Math.max(...kind.size ?? [0]);
  const extents = Object.values(game.kinds).map(extent).filter(Boolean).sort((a, b) => a - b);
  return (game.player && extent(game.kinds[game.player])) || extents[extents.length >> 1] || USUAL_SIZE;
}

export class Game {
  /** @param {Data} game */
  constructor(game) {
    const look = map(game.look);
    /** @type {string} */
    this.title = text(look.title) ?? spaced(game.name ?? "foliot");
    this.about = text(look.about) ?? "";
    const usualNext = game.plays_on === false
      ? "That is the end of this game. Its host can start another." : "Stay here for the next round.";
    /** What comes after each outcome. */
    this.next = { won: text(look.won) ?? usualNext, lost: text(look.lost) ?? usualNext };
    /** Ticks until a fallen player comes back. @type {number | undefined} */
    this.respawn = game.respawn;
    /** The types of the public shared vars. @type {Data} */
    this.types = map(game.public);
    /** @type {Data} */
    this.regionLooks = map(look.regions);
    this.teamColors = readAll(look.teams, readColor);
    /** @type {number} */
    this.tickRate = game.tick_rate;
    /** @type {string | undefined} */
    this.playerKind = game.player;
    this.is3d = game.dimensions === 3;
    /** The axis along which an entity's height is drawn. */
    this.up = this.is3d && look.up === "z" ? 2 : 1;
    this.isSideOn = !this.is3d && (look.view ? look.view === "side" : Boolean(game.world.gravity[1]));
    /** @type {string} */
    this.background = readColor(look.background) ?? "#0d1120";
    /** @type {string} */
    this.accent = readColor(look.accent) ?? "#6d8cff";
    this.scale = positive(look.scale);
    /** @type {number} */
    this.unit = findUnit(game);
    /** @type {Map<string, Kind>} */
    this.kinds = readAll(game.kinds, (kind, name, index) => readKind(kind, name, index, this));
    this.sprites = readAll(game.animations, ({ look: art, frames }) => readSprite(art, frames));
    this.inputs = [...readAll(game.inputs, readInput).values()];
    this.events = readAll(look.events, (event) => readEvent(event, this.unit));
    this.usualEvent = readEvent({}, this.unit);
    this.world = readSpace(game.world, null, this);
    this.spaces = readAll(game.zones, (zone, name) => readSpace(zone, name, this));
    for (const [name, space] of this.spaces) if (!space.bounds) this.spaces.delete(name);
  }

  /** The space whose coordinates an entity or an event is in. @param {{zone?: string | null}} thing */
  spaceOf({ zone }) {
    return (zone != null && this.spaces.get(zone)) || this.world;
  }

  /** @param {Entity} entity */
  kindOf(entity) {
    return /** @type {Kind} */ (this.kinds.get(entity.kind));
  }

  /** @param {Entity} entity */
  maxHealthOf(entity) {
    return entity.max_health ?? this.kindOf(entity).health;
  }

  /** Its true box, if it has a size. @param {Entity} entity @returns {Box | undefined} */
  boxOf(entity) {
    const size = entity.size ?? this.kindOf(entity).size;
    if (!size) return undefined;
    const [min, max] = [-0.5, 0.5].map((side) => entity.position.map((at, axis) => at + side * size[axis]));
    return { min, max };
  }

  /** How an entity looks now. An inner state overrides an outer one. @param {Entity} entity */
  lookOf(entity) {
    const kind = this.kindOf(entity);
    const look = { color: kind.color, ring: 0, alpha: 1, hint: "" };
    if (entity.player && entity.player > 1) look.color = playerColor(entity.player);
    look.color = this.teamColors.get(String(entity.vars.team)) ?? look.color;
    if (!kind.states.size) return look;
    for (const name of Object.values(entity.states).flatMap((path) => path?.split(".") ?? [])) {
      const { color = look.color, ring = look.ring, alpha = look.alpha, hint = look.hint } = kind.states.get(name) ?? {};
      Object.assign(look, { color, ring, alpha, hint });
    }
    return look;
  }
}
