// witness.js URL ENCODING RATE: plays, and prints a line of JSON for the world of each frame.
import { Client } from "../../../proto/clients/javascript/foliot.js";

const [url, encoding, rate] = process.argv.slice(2);
const client = new Client(url, { encoding, rate: Number(rate), view: "all", name: "Zoë" });
client.set({ move: [0, 1] });
client.on("error", (error) => console.error(error));
client.on("frame", (world) => {
  console.log(JSON.stringify({ ...world, entities: Object.fromEntries(world.entities) }));
});
