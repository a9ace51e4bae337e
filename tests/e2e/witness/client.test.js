// client.test.js PORT TOKEN: the JavaScript client, with the game in test_clients.py.
import assert from "node:assert/strict";
import test from "node:test";
import {
  Decoder, Playback, Splitter, connect, interpolate,
} from "../../../proto/clients/javascript/foliot.js";

const [url, token] = [`http://127.0.0.1:${process.argv[2]}`, process.argv[3]];
const worldAt = (tick, entity, epoch = 0) => ({ epoch, tick, entities: new Map([[1, entity]]) });
const x = (world) => world.entities.get(1).position[0];

test("a stream may be cut at any two bytes", () => {
  const stream = Uint8Array.of(0, 0, 0, 1, 7, 0, 0, 0, 3, 8, 9, 10);
  for (let a = 0; a <= stream.length; a++) {
    for (let b = a; b <= stream.length; b++) {
      const splitter = new Splitter();
      const chunks = [stream.slice(0, a), stream.slice(a, b), stream.slice(b)];
      const messages = chunks.flatMap((chunk) => [...splitter.split(chunk)]);
      assert.deepEqual(messages.map((bytes) => [...bytes]), [[7], [8, 9, 10]]);
    }
  }
});

test("motion is interpolated, but not a teleport or a change of zone", () => {
  const before = worldAt(10, { position: [0, 0], zone: "a" });
  const after = (more) => worldAt(14, { position: [8, 0], zone: "a", ...more });
  assert.equal(x(interpolate(before, after({}), 11)), 2);
  assert.equal(x(interpolate(before, after({ teleported_at: 12 }), 13.9)), 0);
  assert.equal(x(interpolate(before, after({ zone: "b" }), 13.9)), 0);
  assert.equal(x(interpolate(before, after({ zone: "b" }), 14)), 8);
});

test("playback is even when frames come in pairs, rests on the last, and jumps on a rewind", () => {
  const playback = new Playback();
  let shown = 0;
  for (let tick = 0; tick < 120; tick++) {
    for (const due of tick % 2 || tick > 100 ? [] : [tick - 1, tick]) {
      playback.add(worldAt(due, { position: [due, 0] }));
    }
    const now = x(playback.sample((tick * 1000) / 60, 60, 2));
    if (tick > 50 && tick <= 100) assert.ok(Math.abs(now - shown - 1) < 0.1, `at ${tick}`);
    shown = now;
  }
  assert.equal(shown, 100);
  playback.add(worldAt(5, { position: [5, 0] }, 1));
  assert.equal(x(playback.sample(2001, 60, 2)), 5);
});

test("a count that the bytes cannot hold is damage, and a key cannot reach a prototype", () => {
  const damage = Uint8Array.of(0xdd, 255, 255, 255, 255);
  assert.throws(() => new Decoder().read(damage), { code: "bad_message" });
  const message = new Decoder().read(Buffer.from("\x81\xa9__proto__\x81\xa4type\xa1x", "latin1"));
  assert.equal(message.type, undefined);
});

test("it signals, pings, makes requests and goes on after a refusal", async () => {
  const client = await connect(url, { token });
  const heard = [];
  client.on("error", (error) => heard.push(error.code));
  client.on("event", (event) => heard.push(event.value));
  await client.until((world) => world.you);
  client.signal("whisper");
  await assert.rejects(client.request("dance"), { code: "bad_request" });
  const seq = client.signal("shout", { value: 2.5 });
  await client.until((world) => world.ack === seq);
  assert.deepEqual(heard, ["bad_input", 2.5]);
  assert.ok((await client.ping()) > 0);
  assert.equal((await client.request("status")).game, "walk");
  const waiting = client.until(() => false);
  client.close();
  await assert.rejects(waiting, { code: "disconnected" });
});

test("a refused or replaced client closes, and says why", async () => {
  await assert.rejects(connect(url, { room: "attic" }), { code: "no_room" });
  const first = await connect(url);
  const ending = assert.rejects(first.until(() => false), { code: "replaced" });
  const second = await connect(url, { resume: first.welcome.resume });
  await ending;
  assert.deepEqual([first.status, second.welcome.player], ["closed", first.welcome.player]);
  second.close();
});
