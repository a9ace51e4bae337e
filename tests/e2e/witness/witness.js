// The JavaScript library's witness. tests/e2e/witnesses.py says what one does.
import { Client } from "../../../proto/clients/javascript/foliot.js";

const [url, encoding] = process.argv.slice(2);
const [rate, silence, radius] = process.argv.slice(4).map(Number);
const view = radius ? { radius } : "all";
const client = new Client(url, { encoding, rate, silence, view, name: "Zoë" });
const say = (keys) => console.log(JSON.stringify(keys));
const changes = [];

client.set({ move: [0, 1] });
client.on("frame", (world) => {
  const { clock } = client;
  say({
    world: { ...world, entities: Object.fromEntries(world.entities) },
    clock: [clock.roundTrip / 1000, clock.delay / 1000, clock.lead, clock.serverTick()],
  });
});
client.on("appear", ({ id }) => changes.push(["appeared", id]));
client.on("vanish", ({ entity, died }) => changes.push([died ? "died" : "left", entity.id]));
client.on("effect", ({ number }) => changes.push(["effect", number]));
const drawing = setInterval(() => {
  const { tick, entities } = client.sample();
  const x = entities.get(1)?.position[0] ?? 0;
  if (radius) say({ picture: [tick, x], changes });
  changes.length = 0;
  if (client.status !== "closed") return;
  say({ ended: client.failure.code });
  clearInterval(drawing);
}, 20);
