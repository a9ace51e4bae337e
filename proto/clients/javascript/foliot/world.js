// What a client knows of the game at one tick.

/**
 * @typedef {Record<string, any>} Message
 *
 * @typedef {object} Entity Never changed: a frame that changes an entity makes a new object.
 * @property {number} id
 * @property {string} kind
 * @property {number[]} position
 * @property {number[]} velocity Multiply by `pace` for the true velocity.
 * @property {number | null} health
 * @property {Record<string, string>} states
 * @property {Record<string, any>} vars
 * @property {Record<string, number[]>} [entered]
 * @property {number} [lag]
 * @property {number} [pace]
 * @property {number} [player]
 * @property {string | null} [zone]
 * @property {number} [facing]
 * @property {string | null} [animation]
 * @property {number} [frame]
 * @property {number} [teleported_at]
 *
 * @typedef {object} GameEvent
 * @property {number} number
 * @property {string} name
 * @property {number | null} entity
 * @property {string | null} zone
 * @property {number[]} position
 * @property {number} value
 *
 * @typedef {object} World What the client knows at one tick. Each frame makes a new one.
 * @property {number} epoch
 * @property {number} tick
 * @property {Map<number, Entity>} entities
 * @property {Record<string, Record<string, any>>} zones
 * @property {Record<string, any>} shared
 * @property {"won" | "lost" | null} outcome
 * @property {{player: number, name: string, entity: number | null}[]} players
 * @property {GameEvent[]} events Those that came with this frame.
 * @property {number | null} you
 * @property {number | null} ack
 */

/** @returns {World} */
export function emptyWorld() {
  return {
    epoch: 0, tick: 0, entities: new Map(), zones: {}, shared: {}, outcome: null, players: [],
    events: [], you: null, ack: null,
  };
}
