// Measures prediction through a slow link: node tests/load/prediction.js build/foliot [GAME...]
//
// A relay on loopback holds each packet for 65 to 85 ms, each way. In each game that is named, the
// JavaScript client presses what the kept playthrough pressed, and counts its corrections. With none
// named, it times a press and a shove. docs/prediction.md says what the figures mean.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../proto/clients/javascript/foliot.js";

const [binary, ...games] = process.argv.slice(2);
const [ONE_WAY_MS, JITTER_MS, FRAME_MS, MOST_TICKS, WARM_UP_TICKS] = [75, 20, 1000 / 60, 3600, 90];
const TOKEN = "operator-token-for-a-benchmark";

async function startRelay(port) {
  const listener = net.createServer((near) => {
    const far = net.connect(port, "127.0.0.1");
    for (const [from, to] of [[near, far], [far, near]]) {
      let sent = Promise.resolve();
      const later = (send) => {
        const due = sleep(ONE_WAY_MS + (Math.random() - 0.5) * JITTER_MS);
        sent = sent.then(() => due).then(send);
      };
      from.setNoDelay().on("error", () => to.destroy());
      from.on("data", (chunk) => later(() => to.write(chunk))).on("end", () => later(() => to.end()));
    }
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return listener.address().port;
}

async function start(flags, predict) {
  const server = spawn(binary, ["serve", ...flags, "--port", "0", "--no-record"],
    { env: { ...process.env, FOLIOT_OPERATOR_TOKEN: TOKEN }, stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  const port = (await once(createInterface(server.stdout), "line"))[0].split(":").at(-1);
  const operator = await connect(`tcp://127.0.0.1:${port}`, { role: "operator", token: TOKEN });
  const client = await connect(`tcp://127.0.0.1:${await startRelay(port)}`, { predict });
  const stop = () => {
    client.close();
    operator.close();
    server.kill();
  };
  return { client, operator, stop };
}

const press = (client, { set, signal, ...more }, stamp = {}) => {
  if (set) client.set(set, stamp);
  if (signal) client.signal(signal, { value: more.value, vector: more.vector, label: more.label, ...stamp });
};

const distance = (a, b) => Math.hypot(...a.map((at, axis) => at - b[axis]));

async function measure(game) {
  const { client, operator, stop } = await start([game, "--seed", "1", "--paused"], true);
  const log = fs.readFileSync(new URL(`../playthroughs/${game}.jsonl`, import.meta.url), "utf8")
    .trim().split("\n").map((line) => JSON.parse(line)).filter((line) => line.player === 1);
  const lastTick = Math.min(log.at(-1).tick + 60, MOST_TICKS);

  // The first presses go ahead, so that the playthrough holds while the clocks settle.
  while (log[0].tick <= WARM_UP_TICKS) press(client, log[0], { tick: log.shift().tick });
  await sleep(2000);
  await operator.request("resume");

  const tally = { ticks: 0, corrected: 0, largest: 0, bytes: 0, won: false };
  client.on("message", (message) => (tally.bytes += message.type === "frame" ? message.predict.length : 0));
  client.on("frame", (world) => {
    tally.won ||= world.outcome === "won";
    const correction = world.tick > WARM_UP_TICKS ? client.predictor.correction : 0;
    tally.ticks += world.tick > WARM_UP_TICKS;
    tally.corrected += correction > 1;
    tally.largest = Math.max(tally.largest, correction);
  });
  for (let next = performance.now(); client.world.tick < lastTick && !tally.won; next += FRAME_MS / 4) {
    await sleep(Math.max(0, next - performance.now()));
    client.sample();
    while (log[0]?.tick <= client.predictor?.tick + 1) press(client, log.shift());
  }
  const result = {
    game,
    round_trip_ms: Math.round(client.clock.roundTrip),
    ticks: tally.ticks,
    corrected_percent: Number(((100 * tally.corrected) / tally.ticks).toFixed(2)),
    largest_correction: Number(tally.largest.toFixed(1)),
    baseline_bytes: Math.round(tally.bytes / client.world.tick),
    won: tally.won,
  };
  stop();
  return result;
}

// In `duel`, with no enemy near: how many drawn frames until a press shows, and how long until the
// picture is within a unit of the truth after the frame that tells of a shove of 40 units.
async function measureFeel(predict) {
  const { client, operator, stop } = await start(["duel"], predict);
  const { you } = await client.until((world) => world.you);
  const place = (position) => operator.request("input", { input: { entity: you, edit: { position } } });
  const draw = async (frames = 1) => {
    for (; frames > 1; frames--) await draw();
    await sleep(FRAME_MS);
    return client.sample().entities.get(you).position;
  };
  await place([-5000, 0]);
  while (!client.sample().entities.has(you)) await sleep(FRAME_MS);
  await draw(150);
  const [frames, settling] = [[], []];
  for (let trial = 1; trial <= 20; trial++) {
    const before = await draw();
    client.set({ move: [0, 1] });
    for (frames.push(1); distance(await draw(), before) < 0.01;) frames[trial - 1]++;
    client.set({ move: [0, 0] });
    const rest = await draw(30);
    const goal = [rest[0] - 40, rest[1]];
    const heard = client.until((world) => distance(world.entities.get(you).position, goal) < 1).then(() => performance.now());
    void place(goal);
    while (distance(await draw(), goal) > 1);
    settling.push(Math.round(performance.now() - await heard));
    await draw(30);
  }
  stop();
  const range = (values) => [Math.min(...values), Math.max(...values)];
  return { predict, frames_until_a_press_shows: range(frames), ms_until_a_shove_settles: range(settling) };
}

for (const game of games) console.log(JSON.stringify(await measure(game)));
for (const predict of games.length ? [] : [true, false]) console.log(JSON.stringify(await measureFeel(predict)));
