// The built-in games, played through the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, TOKEN } from "./harness.js";
import { closeBrowser, join, reads, servePaused, stepUntil, viewerTest } from "./pages.js";

/** The range of brightness in the middle of the selection's brackets. A bare floor has next to none. */
function contrastInSelection(page) {
  return page.locator("canvas").evaluate((canvas) => {
    const pen = canvas.getContext("2d");
    const pixels = new Uint32Array(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const [bracket] = new Uint32Array(Uint8Array.of(0xfd, 0xe0, 0x47, 0xff).buffer);
    const [first, last] = [pixels.indexOf(bracket), pixels.lastIndexOf(bracket)];
    if (first < 0) return 0;
    const [x, y] = [(first % canvas.width + last % canvas.width) / 2, (first + last) / canvas.width / 2];
    const { data } = pen.getImageData(x - 7, y - 7, 14, 14);
    const sums = Array.from({ length: 14 * 14 }, (_, i) => data[4 * i] + data[4 * i + 1] + data[4 * i + 2]);
    return Math.max(...sums) - Math.min(...sums);
  });
}

const builtIn = fs.readdirSync(new URL("../../sim/games", import.meta.url))
  .filter((name) => name.endsWith(".yaml")).map((name) => name.replace(".yaml", ""));
assert.ok(builtIn.includes("arena") && builtIn.includes("portals"));

async function pickRanger(server, page) {
  await reads(page, "#hint", /Pick a class/);
  await page.keyboard.press("Digit2");
  await stepUntil(server, "ranger", Boolean);
}

for (const game of builtIn) {
  viewerTest(`${game} draws its player, and its machine`, async (rig) => {
    const server = await servePaused(rig, game, "--seed", 1);
    const page = await join(rig, server);
    if (game === "rivals") await pickRanger(server, page); // Until then a player is not drawn.
    await server.ask("step", { ticks: 60 });
    await page.evaluate((token) => (location.hash = `token=${token}`), TOKEN);
    await page.uncheck("#overlay");
    const { kind: player } = (await server.ask("state")).entities.find((each) => each.player);
    await page.locator("#roster button", { hasText: new RegExp(`^${player}#`) }).click();
    await reads(page, ".state.leaf", /./);
    await eventually(async () => await contrastInSelection(page) > 100);
  });
}

viewerTest("a tower is chosen by its key, and bought with a click on a plot", async (rig) => {
  const server = await servePaused(rig, "towers");
  const page = await join(rig, server);
  await reads(page, "#controls .option", /archer \(50\).*cannon \(80\)/);
  await page.keyboard.press("Digit2");
  await eventually(async () => {
    await page.mouse.click(480 + 43, 300 - 34); // The plot at [50, -40]. The valley fills most of the page.
    await server.ask("step", { ticks: 5 });
    return server.find("cannon");
  });
  assert.deepEqual((await server.find("cannon")).position, [50, -40]);
  await reads(page, "#scores", /gold80/);
});

viewerTest("rivals has a scoreboard, and shows a player its own stamina", async (rig) => {
  const server = await servePaused(rig, "rivals");
  const page = await join(rig, server, "?name=ann");
  await pickRanger(server, page);
  await reads(page, "#players tr", /class.*kills.*\|annranger00blue/);
  await reads(page, "#vitals", /stamina5 \/ 5/);
});

closeBrowser();
