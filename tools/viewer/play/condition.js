// Says why the picture stands still or jumps back, which would otherwise look like a broken page.
import { say } from "../notices.js";
import { duration } from "../text.js";

const CHECK_MS = 250;
const SILENCE_MS = 2000;
/** @type {Record<string, string>} */
const WORDS = {
  paused: "The host has paused the game.",
  past: "The host has paused the game, and is looking at an earlier moment.",
  ended: "This is the end of the recording.",
  failed: "The game has stopped on an error. It goes on when its host has mended it.",
};

/**
 * Follows a client's room until the client closes.
 * @param {import("../foliot.js").Client} client
 * @param {() => boolean} isDebugging The timeline then shows all of it but a silence.
 */
export function reportCondition(client, isDebugging) {
  let heardAt = Infinity;
  let latestTick = 0;

  const check = () => {
    const { roomState: state, world: { tick } } = client;
    const rate = client.welcome.tick_rate;
    const silence = performance.now() - heardAt;
    const isHung = state === "running" && silence > Math.max(SILENCE_MS, 3000 / rate);
    const hung = `The server has sent nothing for ${Math.floor(silence / 1000)} s. It may be overloaded, or the network down.`;
    say("condition", client.status !== "open" ? "" : isHung ? hung : isDebugging() ? "" : WORDS[state] ?? "");
    if (state !== "running" || tick >= latestTick) return;
    if (!isDebugging()) say("news", `The host has rewound the game by ${duration(latestTick - tick, rate)}.`);
    latestTick = tick;
  };
  const timer = setInterval(check, CHECK_MS);

  client.on("room", () => (heardAt = performance.now()));
  client.on("frame", ({ tick }) => ([heardAt, latestTick] = [performance.now(), Math.max(latestTick, tick)]));
  client.on("status", (status) => {
    if (status === "closed") clearInterval(timer);
    say("condition", "");
  });
}
