// Walks to the right for 30 units: node example.js tcp://127.0.0.1:PORT
import process from "node:process";
import { connect } from "./foliot.js";

const client = await connect(process.argv[2], { name: "walker" });
/** @param {import("./foliot.js").World} world */
const x = (world) => world.entities.get(world.you ?? 0)?.position[0] ?? NaN;

const start = x(await client.until((world) => world.you));
client.set({ move: [1, 0] });
const end = x(await client.until((world) => x(world) >= start + 30));
console.log(`walked from ${start} to ${end}`);
client.close();
