// Joins the parts of the served page, and draws a picture whenever the browser wants one.
import { recall, remember, takeFragment } from "./address.js";
import { Operator } from "./debug/operator.js";
import { byId, write } from "./dom.js";
import { loadImages } from "./draw/images.js";
import { reportCondition } from "./play/condition.js";
import { Controls } from "./play/controls.js";
import { Screen } from "./screen.js";
import { Session } from "./session.js";

const screen = new Screen();
const session = new Session(adopt);
const operator = new Operator(screen, () => session.retry());
/** @type {Controls | undefined} */
let controls;

/** @param {import("./foliot.js").Client} client */
function adopt(client) {
  client.on("welcome", (welcome) => {
    const stage = screen.meet(welcome);
    const isPlaying = welcome.player != null;
    controls?.close();
    controls = new Controls(client, stage, isPlaying ? stage.game.inputs : [], () => operator.debug.takesClicks);
    write(byId("role"), isPlaying ? "Watch" : "Play");
    byId("role").hidden = !stage.game.playerKind;
    byId("role").onclick = () => (isPlaying ? session.watch() : session.play());
    operator.meet(welcome);
    // A reload may have changed them. If the server is gone, the next welcome asks again.
    fetch("art.json").then((answer) => answer.json()).then(loadImages, () => {});
  });
  client.on("frame", (world) => screen.stage?.hear(world));
  reportCondition(client, () => operator.debug.isShown);
}

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  const { client } = session;
  // Between a welcome and its first frame, the world may be one of another game.
  if (!client?.game || !screen.stage?.hasHeard) return;
  screen.draw(client.sample(now), now, operator.debug);
  controls?.update();
  operator.show(client.world);
}

addEventListener("hashchange", () => {
  const { token, join } = takeFragment();
  if (token) void operator.open(token);
  if (join) session.joinWith(join);
});

const { token = recall("token"), join } = takeFragment();
if (join) remember("join", join);
if (token) {
  remember("token", token);
  void operator.open(token);
}
void session.start(Boolean(join));
requestAnimationFrame(draw);
