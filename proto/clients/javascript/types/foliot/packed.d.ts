/**
 * A function that turns each packed frame after this welcome into the plain one.
 * @param {Message} welcome @returns {(frame: Message) => Message}
 */
export function frameUnpacker({ layout, tick_rate: rate }: Message): (frame: Message) => Message;
export type Message = import("./world.js").Message;
