// Does what proto/examples/predict.c does, in the encoding that is its third argument.
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../../proto/clients/javascript/foliot.js";

const [host, port, encoding] = process.argv.slice(2);
const client = await connect(`tcp://${host}:${port}`, { predict: true, encoding });
let isWaiting = Boolean(client.welcome.predict);
client.on("error", (error) => {
  console.error(error.code);
  isWaiting = false;
});
const { you } = await client.until((world) => world.you && (client.predictor || !isWaiting));
let known = client.world.entities.get(you).position[0];
for (const goal = known + 20; known < goal;) {
  await sleep(16);
  const drawn = client.sample().entities.get(you)?.position[0] ?? known;
  known = client.world.entities.get(you).position[0];
  client.set({ move: [1, 0] });
  console.log(drawn, known);
}
client.close();
