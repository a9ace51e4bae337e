// A client for the foliot game server, for browsers and Node. It has no dependency and no build
// step, so a page can import it as it is. docs/clients.md shows its use.
export { Client, connect } from "./foliot/client.js";
export { Clock } from "./foliot/clock.js";
export { Decoder } from "./foliot/decoder.js";
export { FoliotError } from "./foliot/error.js";
export { Splitter } from "./foliot/link.js";
export { interpolate, Playback } from "./foliot/playback.js";

/**
 * @typedef {import("./foliot/client.js").Happenings} Happenings
 * @typedef {import("./foliot/client.js").Options} Options
 * @typedef {import("./foliot/client.js").Status} Status
 * @typedef {import("./foliot/world.js").Entity} Entity
 * @typedef {import("./foliot/world.js").GameEvent} GameEvent
 * @typedef {import("./foliot/world.js").Message} Message
 * @typedef {import("./foliot/world.js").World} World
 */
