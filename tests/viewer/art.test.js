// A game's own images. swatch.png has two frames of 16 by 16: red beside green, and then white.
import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, foliot } from "./harness.js";
import { boxOf, closeBrowser, locate, record, servePaused, viewerTest } from "./pages.js";

const SWATCH = new URL("swatch.png", import.meta.url);
const [RED, GREEN, WHITE, YELLOW] = ["#ff0000", "#00ff00", "#ffffff", "#ffff00"];

/** A room with one statue in its middle. */
function write(rig, { kind = "", zone = "", animation = "", facing = 1 }) {
  fs.copyFileSync(SWATCH, rig.file("swatch.png"));
  return rig.file("game.yaml", `
    animations: {turn: {frames: 2, frame_time: 10t, look: {${animation}}}}
    machines: {statue: {states: {standing: {enter: play(turn)}}}}
    kinds: {statue: {machines: [statue], size: [16, 16], look: {${kind}}}}
    zones:
      hall:
        bounds: {min: [0, 0], max: [128, 64]}
        look: {${zone}}
        entities: [{kind: statue, at: [64, 32], facing: ${facing}}]`);
}

async function show(rig, parts) {
  const server = await servePaused(rig, write(rig, parts));
  await server.ask("step");
  return { server, page: await rig.open(server, "?watch") };
}

const find = (page, color) => eventually(() => boxOf(page, color));

for (const facing of [1, -1]) {
  viewerTest(`a frame is drawn at its offset, facing ${facing}, and then the next`, async (rig) => {
    const { server, page } = await show(rig, { animation: "sheet: swatch.png, offset: [20, 0]", facing });
    const [red, green] = [await find(page, RED), await find(page, GREEN)];
    const unit = (red.bottom - red.top) / 16;
    assert.equal(Math.sign(green.left - red.left), facing);
    const middle = (Math.min(red.left, green.left) + Math.max(red.right, green.right)) / 2;
    assert.ok(Math.abs(middle - (480 + 20 * facing * unit)) < 3, `it is at ${middle}, with ${unit} to a unit`);
    await server.ask("step", { ticks: 10 });
    await eventually(async () => !await boxOf(page, RED) && (await boxOf(page, WHITE)).count > 200 * unit * unit);
  });
}

viewerTest("a tint multiplies the frame", async (rig) => {
  const { server, page } = await show(rig, { animation: `sheet: swatch.png, tint: "${YELLOW}"` });
  await server.ask("step", { ticks: 10 });
  assert.ok((await find(page, YELLOW)).count > 256);
});

viewerTest("tiles are drawn in their places, and flipped", async (rig) => {
  const { page } = await show(rig, { kind: "shape: none", zone: "tiles: {sheet: swatch.png, tiles: [[0, 0, 0, 0, 0], [112, 48, 0, 0, 1]]}" });
  const [red, green] = [await find(page, RED), await find(page, GREEN)];
  const unit = (red.right - red.left) / 128; // Red is outermost at both ends.
  assert.ok(Math.abs(green.left - red.left - 8 * unit) < 2 && Math.abs(red.right - green.right - 8 * unit) < 2);
  assert.ok(Math.abs(red.bottom - red.top - 64 * unit) < 2);
});

viewerTest("only a PNG that the game names, inside its folder, is served, and the rest fall back to shapes", async (rig) => {
  fs.mkdirSync(rig.file("game"));
  for (const name of ["outside.png", "game/named.png", "game/unnamed.png"]) fs.copyFileSync(SWATCH, rig.file(name));
  fs.symlinkSync(rig.file("outside.png"), rig.file("game/link.png"));
  rig.file("game/secret.png", "no image");
  const sheets = ["../outside.png", "link.png", "secret.png", "missing.png", rig.file("outside.png"), "named.png"];
  const kinds = sheets.map((sheet, i) => [`k${i}`, { size: [16, 16], look: { sheet, shape: "box", color: "#0000ff" } }]);
  const game = rig.file("game/game.json", JSON.stringify({ kinds: Object.fromEntries(kinds), entities: [{ kind: "k0" }] }));
  const server = await servePaused(rig, game);
  const get = (path) => fetch(`http://${server.address}/${path}`);
  const index = await (await get("art.json")).json();
  assert.deepEqual(Object.keys(index), ["named.png"]);
  assert.deepEqual(Buffer.from(await (await get(index["named.png"])).arrayBuffer()), fs.readFileSync(SWATCH));
  for (const path of ["unnamed.png", "named.png", "game.json"]) assert.equal((await get(path)).status, 404);
  const page = await rig.open(server, "?watch");
  await eventually(() => locate(page, 2)); // Its box, which is blue.
  assert.equal(await boxOf(page, RED), null);
});

viewerTest("an exported page carries the images", async (rig) => {
  const recording = record(rig, "a.replay", 5, [], write(rig, { kind: "sheet: swatch.png" }));
  foliot("export", recording, rig.file("a.html"), "--art", rig.folder);
  fs.rmSync(rig.file("swatch.png"));
  await find(await rig.open({ file: rig.file("a.html") }), GREEN);
});

closeBrowser();
