// Joins the parts of an exported page, which has its frames inside it and talks to no server.
import { Debugger } from "../debug/debugger.js";
import { byId } from "../dom.js";
import { loadImages } from "../draw/images.js";
import { say } from "../notices.js";
import { Screen } from "../screen.js";
import { Player } from "./player.js";

const POLL_MS = 50;

const screen = new Screen();
const debug = new Debugger(screen, (command, args) => player.request(command, args));
const text = atob(byId("frames").textContent ?? "");
/** @type {Player} */
const player = new Player(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)), {
  welcome(welcome) {
    screen.meet(welcome);
    debug.meet(welcome);
  },
  frame: (world) => screen.stage?.hear(world),
});

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  screen.draw(player.sample(now), now, debug);
  debug.show(player.world);
}

loadImages(JSON.parse(byId("art").textContent ?? ""));
say("notice", "");
debug.reveal(true);
byId("overlay").checked = false;
byId("debug").textContent = "Inspector";
byId("debug").onclick = () => (byId("inspector").hidden = !byId("inspector").hidden);
byId("inspector").hidden = matchMedia("(max-width: 700px)").matches;
setInterval(() => void debug.poll(), POLL_MS);
requestAnimationFrame(draw);
