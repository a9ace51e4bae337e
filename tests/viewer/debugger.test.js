// The recipes of docs/debugger.md, each followed as a reader would.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { readTick } from "../../tools/viewer/text.js";
import { download, eventually, foliot, TOKEN } from "./harness.js";
import {
  boxOf, closeBrowser, GREEN, join, locate, read, reads, recipes, recipeTest, record, RED, scrubTo, servePaused, stepUntil,
  viewerTest, YARD,
} from "./pages.js";

const WIDE = { viewport: { width: 1280, height: 760 } };
const yard = fs.readFileSync(YARD, "utf8");

async function debug(rig, server, query = "") {
  const page = await rig.open(server, `${query}#token=${TOKEN}`, WIDE);
  await reads(page, "#tick", /^tick/);
  return page;
}

const select = (page, kind) => page.locator("#roster button", { hasText: new RegExp(`^${kind}#`) }).click();

async function type(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("each recipe in the manual has a test", () => {
  const tests = ["debugger", "export"].map((name) => read(`tests/viewer/${name}.test.js`)).join();
  assert.deepEqual(new Set([...tests.matchAll(/^recipeTest\("(.+?)"/gm)].map(([, heading]) => heading)), new Set(recipes.keys()));
});

test("a tick may be typed as a number, a time or a step", () => {
  const ticks = {
    "1200": 1200, "tick 1,200": 1200, "1:07.5": 3375, "1:00:00": 180000, "39m30s": 118500, "1m 2,5S": 3125, "0.14s": 7, "0:00": 0,
    "-5s": 750, "+3": 1003, "": undefined, "1.5": undefined, "soon": undefined, "-": undefined,
  };
  for (const [text, tick] of Object.entries(ticks)) assert.equal(readTick(text, 1000, 50), tick, text);
});

recipeTest("Ask why", async (rig, use) => {
  const game = rig.file("yard.yaml", yard
    .replace("vars: {grudge: 0}", "vars: {grudge: 0}\n    params: {spite: 21}")
    .replace("do: grudge = 42", 'do: "if health < 2 { grudge = spite * 2 }"'));
  const server = await rig.start("view", record(rig, "fight.replay", 60, [{ tick: 20, signal: "punch" }], game), "--from", 50);
  const page = await debug(rig, server);
  await select(page, "ogre");

  // The punch lands in tick 20, and the ogre reads its `hurt` in the next.
  await page.click("#fields >> text=vars.grudge");
  await reads(page, "#why", /It is 42 at tick 50\. It last changed at tick 21\./);
  await reads(page, "#why code", /yard\.yaml:\d+.*if health < 2 \{ grudge = spite \* 2 \}/);
  await reads(page, "#why var", /health = 1/);
  await reads(page, "#why var", /spite = 21/);

  await page.click("#machines >> text=temper");
  await reads(page, "#why", /It is awake\.angry at tick 50\. It last changed at tick 21\./);
  await page.locator(".line", { hasText: "on hurt" }).first().click();
  await reads(page, "#why", /not in asleep.*Last taken at tick 21/);
  await page.click("#why >> text=tick 21");
  await reads(page, "#tick", /^tick 21 /);
  await use(page, "Explain this tick").click();
  await reads(page, "#why", /this tick.*reads hurt from #2 hero.*enters awake/);
  await page.locator("#why li button", { hasText: "#2" }).first().click();
  await reads(page, "#subject", /^hero #2$/);

  await page.keyboard.press("Escape");
  await page.click("#fields >> text=shared.punches");
  await reads(page, "#why", /The world.*It is 1 at tick 21\. It last changed at tick 20\./);
});

viewerTest("a live room explains itself too", async (rig) => {
  const server = await servePaused(rig);
  await server.ask("step", { ticks: 9 });
  await server.ask("input", { input: { entity: 1, edit: { health: 1 } } });
  await server.ask("step", { ticks: 5 });
  const page = await debug(rig, server);
  await select(page, "ogre");
  await page.click("#fields >> text=health");
  await reads(page, "#why", /It is 1 at tick 14\. It last changed at tick 10\..*inputs: 2 → 1/);
});

recipeTest("Find a moment in a long recording", async (rig, use) => {
  const game = rig.file("yard.yaml", yard.replace("thrown = signal.vector", '"damage(self, 5)"'));
  const log = [{ tick: 900, signal: "punch" }, { tick: 1000, signal: "punch" }, { tick: 20000, signal: "throw" }];
  const recording = record(rig, "long.replay", 30000, log, game);
  const page = await debug(rig, await rig.start("view", recording));
  await reads(page, "#marks .player title", /^player 1 \(hero #2\) died/);
  await reads(page, "#tick", /^tick 0 of 30000$/);
  const strokeOf = (group) => page.locator(`#marks .${group} path`).first().evaluate((path) => getComputedStyle(path).stroke);
  assert.notEqual(await strokeOf("player"), await strokeOf("death"));

  await use(page, "deaths").click();
  await use(page, "Next mark").click();
  await reads(page, "#tick", /^tick 2000[01] /);
  await use(page, "Marks").click();
  await reads(page, "#mark-list span", /^lawn: wave 1\|player 1 \(hero #2\) died$/);
  await page.fill("#mark-filter", "LAWN");
  await reads(page, "#mark-list span", /^lawn: wave 1$/);
  await page.click("#mark-list button");
  await reads(page, "#tick", /^tick 0 /);

  await type(use(page, "Go to tick or time"), "11m");
  await reads(page, "#remark", /no tick 33000.*0 to 30000/);
  await type(use(page, "Go to tick or time"), "5m");
  await reads(page, "#tick", /^tick 15000 /);
  await use(page, "Zoom in").click();
  await reads(page, "#track-from, #track-to", /^2:30\.00\|7:30\.00$/);
  assert.equal(await page.getAttribute("#marks", "viewBox"), "7500 0 15000 1");
});

recipeTest("Go back and try something else", async (rig, use) => {
  const server = await servePaused(rig);
  await server.ask("step", { ticks: 200 });
  await server.ask("bookmark", { name: "late" });
  const page = await debug(rig, server);
  await scrubTo(page, 50);
  await use(page, "Bookmark name").fill("before");
  await use(page, "Add").click();
  await reads(page, "#marks .bookmark title", /^before, at 0:01\.00\|late, at 0:04\.00$/);

  await select(page, "ogre");
  await page.click("#signals >> text=soothe");
  await reads(page, "dialog", /Send at tick 50\?.*150 ticks after it \(3 s\) and 1 bookmark/);
  await use(page, "Cancel").click();
  await use(page, "Resume").click();
  assert.match(foliot("replay", await download(use(page, "Download them"), "yard-200.replay")), /tick 200\b/);
  assert.equal((await server.ask("status")).last, 200);
  await use(page, "Drop and resume").click();
  await reads(page, "#marks .bookmark title", /^before, at 0:01\.00$/);
  await eventually(async () => !(await server.ask("status")).paused);
});

recipeTest("Change the game while it runs", async (rig, use) => {
  const server = await servePaused(rig, rig.file("yard.yaml", yard), "--watch");
  await server.ask("step", { ticks: 10 });
  await server.ask("bookmark", { name: "early" });
  await server.ask("step", { ticks: 90 });
  const page = await debug(rig, server);
  rig.file("yard.yaml", yard.replace("grudge = 42", "grudg = 42"));
  await reads(page, "#alarm", /yard\.yaml:\d+:\d+.*grudg/);
  rig.file("yard.yaml", `${yard}look: {title: Garden}\n`);
  await reads(page, "#title", /^Garden$/);
  await reads(page, "#alarm", /^$/);
  await reads(page, "#marks .reload title", /reloaded, at 0:02\.00/);
  await type(use(page, "Go to tick or time"), "early");
  await reads(page, "#tick", /^tick 10 of 100$/);
  await reads(page, "#title", /^yard$/);
});

recipeTest("Play on from a recording or a save", async (rig, use) => {
  const save = rig.file("end.save");
  const server = await rig.start("view", record(rig, "fight.replay", 60, [], YARD, "--save", save), "--from", 30);
  const page = await debug(rig, server);
  await select(page, "ogre");
  await reads(page, "#file", /^fight\.replay$/);
  for (const control of ["#role", "#bookmark", "#signals >> text=soothe"]) {
    await eventually(async () => await page.isDisabled(control) && /Take it over first/.test(await page.getAttribute(control, "title")));
  }
  await use(page, "Take over").click();
  await reads(page, "dialog", /30 ticks after it.*The file is not changed/);
  await use(page, "Drop and take over").click();
  await reads(page, "#tick", /^tick 30 of 30$/);
  assert.equal((await server.ask("status")).first, 0);

  const saved = await rig.start("view", save);
  for (const [each, room] of [[page, server], [await debug(rig, saved), saved]]) {
    await use(each, "Play").click();
    await reads(each, "#vitals", /health/);
    await use(each, "Resume").click();
    await each.keyboard.down("KeyA");
    await eventually(async () => (await room.find("hero")).vars.leaning === -1);
    assert.equal((await room.ask("state")).entities.filter(({ kind }) => kind === "hero").length, 1);
    await each.close();
  }
});

recipeTest("Debug while you play", async (rig, use) => {
  const cellar = "  cellar:\n    bounds: {min: [0, 0], max: [50, 50]}\n    waves: [{entities: [{kind: ogre, at: [9, 9]}]}]\n";
  const server = await servePaused(rig, rig.file("yard.yaml", yard + cellar));
  await server.ask("input", { input: { spawn: "ogre", zone: "cellar", at: [20, 20] } });
  const page = await join(rig, server, "", WIDE);
  await use(page, "Debug").click();
  await type(page.locator("#answer"), TOKEN);
  await reads(page, "#roster", /world.*hero.*cellar.*ogre|cellar.*ogre.*world.*hero/);
  await use(page, "Find").fill("cellar");
  await reads(page, "#roster", /^cellar(ogre#\d)+$/);

  const clickOgre = async () => {
    const ogre = await eventually(() => locate(page, RED));
    await page.mouse.click(ogre.x, ogre.y);
  };
  await eventually(async () => {
    await clickOgre();
    return /^ogre #/.test(await page.textContent("#subject"));
  });
  // Inputs arrive in order, so a throw would be there before this key is.
  await page.keyboard.down("KeyA");
  await stepUntil(server, "hero", ({ vars }) => vars.leaning === -1);
  assert.deepEqual((await server.find("hero")).vars.thrown, [0, 0]);
  await use(page, "Clicks select, and do not play").uncheck();
  await clickOgre();
  await stepUntil(server, "hero", ({ vars }) => vars.thrown[0] > 6);
});

recipeTest("Debug another of the server's rooms", async (rig) => {
  const server = await servePaused(rig);
  await server.ask("create", { room: "den", paused: true });
  await server.ask("step", { room: "den", ticks: 7 });
  const link = foliot("ctl", "link", "--room", "den", "--port", server.address.split(":")[1],
    "--operator-token-file", rig.file("token", TOKEN)).trim();
  const page = await rig.open(server, link.slice(`http://${server.address}/`.length), WIDE);
  await reads(page, "#tick", /^tick 7 of 7$/);
  await reads(page, "#room", /^room den$/);
  await page.selectOption("#match", "main");
  await reads(page, "#tick", /^tick 0 of 0$/);
});

recipeTest("Compare two runs", async (rig, use) => {
  const walk = (x) => [{ tick: 30, set: { move: [x, 0] } }];
  const server = await rig.start("view", record(rig, "before.replay", 80, walk(1)), record(rig, "after.replay", 70, walk(-1)));
  const page = await debug(rig, server);
  await reads(page, "#remark", /first differ at tick 30\./);
  await reads(page, "#differences", /^No difference from the ghost, after\.replay$/);
  await reads(page, "#marks .difference title", /first difference/);
  await use(page, "Next mark").click();
  await reads(page, "#tick", /^tick 30 /);
  // At 50 units a second and 50 ticks a second, each has gone one unit from -100.
  await reads(page, "#differences", /#2 hero position \[-99, 0\] ghost: \[-101, 0\]/);

  await scrubTo(page, 70);
  await eventually(async () => (await boxOf(page, "#e879f9")).left < (await locate(page, GREEN)).x - 100);
  await scrubTo(page, 80);
  await reads(page, "#differences", /does not have this tick/);
  await eventually(async () => !await boxOf(page, "#e879f9"));
  assert.ok(await page.isDisabled("#forward") && await page.isDisabled("#pause"));
});

viewerTest("the selected entity's rays and path are drawn", async (rig) => {
  const [STOPPED, CLEAR, PATH] = ["#f87171", "#34d399", "#38bdf8"];
  const recording = rig.file("maze.replay");
  foliot("run", rig.file("maze.yaml", read("tests/viewer/maze.yaml")), "--ticks", 5, "--record", recording);
  const page = await debug(rig, await rig.start("view", recording, "--from", 3));
  await select(page, "scout");
  await eventually(() => boxOf(page, PATH));
  // All three start at the scout. One ray goes right as far as the wall, the other goes down, and
  // the path goes up and over the wall.
  const [stopped, clear, path] = await Promise.all([STOPPED, CLEAR, PATH].map((color) => boxOf(page, color)));
  assert.ok(stopped.right > clear.right + 20 && path.right > stopped.right + 20);
  assert.ok(path.top < stopped.top - 20 && clear.bottom > stopped.bottom + 20);
  await page.click("#deselect");
  await eventually(async () => !await boxOf(page, PATH));
});

viewerTest("damage to a recording and a failure are marked", async (rig) => {
  const game = rig.file("yard.yaml", `${yard}invariants: {nobody punches: shared.punches == 0}\n`);
  const recording = rig.file("broken.replay");
  assert.throws(() => record(rig, "broken.replay", 20000, [{ tick: 19000, signal: "punch" }], game), /nobody punches/);
  const bytes = fs.readFileSync(recording);
  bytes[bytes.length >> 1] ^= 1;
  fs.writeFileSync(recording, bytes);
  const page = await debug(rig, await rig.start("view", recording));
  await reads(page, "#marks .lost title", /^ticks \d+ to \d+ are lost to damage/);
  await reads(page, "#marks .failure title", /nobody punches.*at 6:20\.00/);
});

closeBrowser();
