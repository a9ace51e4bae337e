// Joins the parts of the page, and draws a picture whenever the browser wants one.
import { recall, takeFragment, wantsToWatch } from "./address.js";
import { Debugger } from "./debug/debugger.js";
import { byId, write } from "./dom.js";
import { Stage } from "./draw/stage.js";
import { Game } from "./game.js";
import { Controls } from "./play/controls.js";
import { showGame, showWorld } from "./play/hud.js";
import { Session } from "./session.js";

/** @type {{game: Game, stage: Stage, controls: Controls} | undefined} Made anew by each welcome. */
let parts;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const session = new Session(adopt);
const debug = new Debugger(canvas, (pixel) => parts?.stage.pick(pixel));

/** @param {import("./foliot.js").Client} client */
function adopt(client) {
  client.on("welcome", (welcome) => {
    const game = new Game(welcome.game);
    const isPlaying = welcome.player != null;
    const stage = new Stage(canvas, game);
    parts?.controls.close();
    parts = { game, stage, controls: new Controls(client, stage, isPlaying ? game.inputs : []) };
    showGame(game, isPlaying);
    write(byId("role"), isPlaying ? "Watch" : "Play");
    byId("role").hidden = !game.playerKind;
    debug.meet(game);
  });
  client.on("frame", (world) => parts?.stage.hear(world));
}

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  const { client } = session;
  // Between a welcome and its first frame, the world may be one of another game.
  if (!client || !parts?.stage.hasHeard || !client.game) return;
  const world = client.sample(now);
  const { game, stage, controls } = parts;
  stage.draw(world, now, {
    room: byId("rooms").value,
    selected: debug.selected,
    hasOverlay: debug.hasOverlay,
  });
  controls.update();
  showWorld(game, world, stage.space, client.welcome.player);
  debug.show(client.world);
}

function openDebugger() {
  takeFragment();
  const token = recall("token");
  if (token) debug.open(token);
  return Boolean(token);
}

byId("role").onclick = () => {
  session.enter(session.client?.welcome.player == null ? "player" : "spectator");
};
// A button that kept the focus after a click would be pressed again by the game's Space.
addEventListener("click", ({ target, detail }) => {
  if (detail && target instanceof Element) target.closest("button")?.blur();
});
addEventListener("hashchange", openDebugger);
canvas.addEventListener("wheel", (event) => parts?.stage.zoomBy(0.999 ** event.deltaY), { passive: true });

// An operator starts by watching, since joining would change the world that it came to see.
const isOperator = openDebugger();
const isWatching = wantsToWatch || (isOperator && !recall("resume"));
session.enter(isWatching ? "spectator" : "player");
requestAnimationFrame(draw);
