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
    /**
     * @param {number} now In milliseconds.
     * @param {number} tickRate
     * @param {number} delay How many ticks to stay behind the newest frame.
     */
    sample(now: number, tickRate: number, delay: number): import("./world.js").World;
    #private;
}
export type World = import("./world.js").World;
