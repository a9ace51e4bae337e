/** All times are milliseconds, as `performance.now` gives them. */
export class Clock {
    /** The smoothed round trip; 0 until a ping has been answered. */
    roundTrip: number;
    /** How late frames have recently been, at worst. */
    jitter: number;
    /** @param {number} tickRate @param {number} [frameRate] */
    setRates(tickRate: number, frameRate?: number): void;
    /** @param {number} time */
    noteRoundTrip(time: number): void;
    /** @param {{epoch: number, tick: number}} frame @param {number} now */
    noteFrame({ epoch, tick }: {
        epoch: number;
        tick: number;
    }, now: number): void;
    /** How far the picture should trail the newest frame, so that it seldom has to wait for one. */
    get delay(): number;
    /** How many ticks ahead of `serverTick` to stamp an input, so that it arrives in time. */
    get lead(): number;
    /** The tick that the server is at, with a fraction. It stops soon after frames do. */
    serverTick(now?: number): number;
    #private;
}
