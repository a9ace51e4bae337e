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
 * @property {number} [animated_at] The entity's clock when its animation began.
 * @property {number} [teleported_at]
 * @property {number[]} [size] Only if it can differ from its kind's, as for the next two.
 * @property {number} [max_health]
 * @property {boolean} [solid]
 *
 * @typedef {object} GameEvent
 * @property {number} number
 * @property {number} tick When it happened. A version 1 server does not say.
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
 * @property {{player: number, name: string, entity: number | null,
 *   vars?: Record<string, any>}[]} players
 * @property {GameEvent[]} events Those that came with this frame.
 * @property {number[]} died The ids that this frame removed because they are no longer in the world.
 * @property {Record<string, any>} personal The vars that only this player sees.
 * @property {number | null} you
 * @property {number | null} ack
 */

/** @returns {World} */
export function emptyWorld() {
  return {
    epoch: 0, tick: 0, entities: new Map(), zones: {}, shared: {}, outcome: null, players: [],
    events: [], died: [], personal: {}, you: null, ack: null,
  };
}
