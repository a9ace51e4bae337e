/**
 * The world `before`, with its entities moved toward where they are `after`. One that teleported or
 * changed zone on the way stays put, so it is never drawn where it has not been.
 * @param {World} before @param {World} after @param {number} tick From one's tick to the other's.
 * @returns {World}
 */
export function interpolate(before: World, after: World, tick: number): World;
/** Plays frames back at an even pace, however unevenly they arrive. */
export class Playback {
    /** @param {World} world */
    add(world: World): void;
    /** Call it after `sample`. @returns {Changes} */
    changes(): Changes;
    /**
     * @param {number} now In milliseconds.
     * @param {number} tickRate
     * @param {number} delay How many ticks to stay behind the newest frame.
     */
    sample(now: number, tickRate: number, delay: number): import("./world.js").World;
    #private;
}
export type Entity = import("./world.js").Entity;
export type GameEvent = import("./world.js").GameEvent;
export type World = import("./world.js").World;
/**
 * What the picture has reached since it was last asked.
 */
export type Changes = {
    appeared: Entity[];
    effects: GameEvent[];
    /**
     * Each as it was last drawn.
     */
    vanished: {
        entity: Entity;
        died: boolean;
    }[];
};
