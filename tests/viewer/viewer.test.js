// The viewer in a real browser. Servers are paused and stepped by hand wherever time would matter.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { download, eventually, foliot, TOKEN } from "./harness.js";
import {
  boxOf, closeBrowser, GREEN, join, locate, read, reads, record, RED, scrubTo, servePaused, stepUntil, viewerTest, YARD,
} from "./pages.js";

viewerTest("a visitor plays at once, with keys that the game did not name", async (rig) => {
  const server = await rig.start("serve", YARD, "--no-record");
  const page = await rig.open(server, "?name=ann");
  await reads(page, "#vitals", /health5 \/ 5/);
  assert.deepEqual(await page.locator("#controls span").allTextContents(),
    ["WASDmove", "Spacepunch", "ClickJThrow a stone"]);
  await reads(page, "#players", /^ann$/);
  await reads(page, "#progress", /lawn · wave 1 of 1/);

  await page.keyboard.down("ArrowDown");
  await eventually(async () => String((await server.find("hero")).position) === "-100,90");
  await page.keyboard.up("ArrowDown");
  await eventually(async () => (await locate(page, GREEN))?.y > (await locate(page, RED))?.y + 100);

  await page.keyboard.press("Space");
  await eventually(async () => (await server.find("ogre")).health === 1);
  await reads(page, "#scores", /punches1/);
  await server.ask("input", { input: { entity: (await server.find("ogre")).id, send: "yield" } });
  await reads(page, "#banner", /Victory/);
});

viewerTest("a click aims from the player to the pointer, and losing focus lets keys go", async (rig) => {
  const server = await servePaused(rig);
  const page = await join(rig, server);
  await eventually(async () => {
    const hero = await locate(page, GREEN);
    await page.mouse.click(hero.x, hero.y - 150);
    await server.ask("step");
    const [x, y] = (await server.find("hero")).vars.thrown;
    return Math.abs(x) < 0.2 && Math.abs(y + 7) < 0.1;
  });
  await page.keyboard.down("KeyA");
  await stepUntil(server, "hero", ({ vars }) => vars.leaning === -1);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await stepUntil(server, "hero", ({ vars }) => vars.leaning === 0);
});

viewerTest("an operator hurts an enemy, inspects its machine, scrubs back and saves", async (rig) => {
  const server = await servePaused(rig);
  const page = await join(rig, server);
  await page.click("#debug");
  await page.fill("#answer", "not-the-token-of-this-server");
  await page.keyboard.press("Enter");
  await reads(page, "dialog[open] #problem", /refused/);
  await page.fill("#answer", TOKEN);
  await page.keyboard.press("Enter");
  await server.ask("step", { ticks: 9 });
  await reads(page, "#tick", /^tick 10 of 10$/);

  await page.keyboard.press("Space");
  await stepUntil(server, "ogre", ({ states }) => states.temper === "awake.angry");
  await server.ask("step", { ticks: 100 });
  await eventually(async () => {
    const ogre = await locate(page, RED);
    await page.mouse.click(ogre.x, ogre.y);
    return /^ogre #/.test(await page.textContent("#subject"));
  });
  await reads(page, ".state.active > .name", /^awake\|angry initial$/);
  await reads(page, ".state.leaf > .timer", /^2\.00s$/);
  await reads(page, "#fields", /health1.*vars\.grudge42/);
  assert.equal(await page.locator(".arrow").count(), 2);

  await scrubTo(page, 5);
  await reads(page, ".state.active > .name", /^asleep initial$/);
  await reads(page, "#fields", /health2.*vars\.grudge0/);
  await page.keyboard.press("Period");
  await reads(page, "#clock", /^0:00\.12$/);

  const saved = JSON.parse(foliot("show", await download(page.locator("#save"), "yard-6.save"), "--json"));
  assert.equal(saved.hash, (await server.ask("state", { tick: 6 })).hash);

  assert.deepEqual(await page.locator("#signals button").allTextContents(), ["soothe", "yield"]);
  await scrubTo(page, 100);
  await reads(page, "#fields", /vars\.grudge42/);
  await page.click("#signals >> text=soothe");
  await page.click("#agree");
  await stepUntil(server, "ogre", ({ vars }) => vars.grudge === 7);
  await page.click("#pause");
  await eventually(async () => !(await server.ask("status")).paused);
});

viewerTest("foliot view opens a recording, with its marks, and a save", async (rig) => {
  const save = rig.file("end.save");
  const punches = [20, 30].map((tick) => ({ tick, signal: "punch" }));
  const recording = record(rig, "fight.replay", 60, punches, YARD, "--save", save);

  const server = await rig.start("view", recording);
  const page = await rig.open(server, `#token=${TOKEN}`);
  await reads(page, "#tick", /^tick 0 of 60$/);
  assert.equal(page.url(), `http://${server.address}/`);
  await scrubTo(page, 25);
  await reads(page, "#scores", /punches1/);
  await page.click("#pause");
  await reads(page, "#progress", /lawn · cleared/);
  await reads(page, "#marks title", /ogre #\d died, at 0:00\.6.*lawn: wave 1, at 0:00\.00/);
  await page.locator("#marks .wave").dispatchEvent("click");
  await eventually(() => locate(page, RED));
  await page.close();

  const savedServer = await rig.start("view", save);
  const savedPage = await rig.open(savedServer, `#token=${TOKEN}`);
  await reads(savedPage, "#tick", /^tick 60 of 60$/);
  await reads(savedPage, "#scores", /punches2/);
  assert.equal((await savedServer.ask("status")).spectators, 1);
});

viewerTest("hostile names stay text, and a look of the wrong types does no harm", async (rig) => {
  const bait = "<img src=x onerror=alert(1)><u>";
  const game = {
    name: bait,
    look: { about: bait, background: "url(x)", scale: "big", events: { [bait]: 7 } },
    inputs: { go: { type: "signal", look: { label: bait, keys: [bait, 3] } } },
    player: { kind: bait },
    machines: { [bait]: { states: { [bait]: { transitions: [{ signal: "go", to: bait }] } } } },
    kinds: { [bait]: {
      machines: [bait], health: 1,
      look: { boss: true, shape: "constructor", color: [1], radius: -1, states: { [bait]: null }, bars: 5 },
    } },
    zones: { [bait]: { bounds: { min: [-9, -9], max: [9, 9] }, look: 3 } },
  };
  game.player.zone = bait;
  const server = await servePaused(rig, rig.file("bait.json", JSON.stringify(game)));
  const page = await join(rig, server, `?name=${encodeURIComponent(bait)}`);
  await page.evaluate((token) => (location.hash = `token=${token}`), TOKEN);
  await page.fill("#mark-name", bait);
  await page.click("#bookmark");
  await page.click("#roster button");
  for (const place of ["#title", "#about", "#players", "#controls", "#progress", "#subject", "#marks", "#machines"]) {
    await reads(page, place, /<img src=x onerror=alert\(1\)><u>/);
  }
  assert.equal(await page.locator("img, u").count(), 0);
});

viewerTest("a drop and a reload keep the player, and a new server is joined", async (rig) => {
  const server = await servePaused(rig);
  const relay = await rig.relay(server);
  const page = await rig.open(relay);
  await stepUntil(server, "hero", Boolean);
  await reads(page, "#vitals", /health/);

  relay.turnTo(undefined);
  await reads(page, "#notice", /Reconnecting/);
  relay.turnTo(server);
  await reads(page, "#notice", /^$/);
  await page.reload();
  await reads(page, "#vitals", /health/);
  await server.ask("step");
  assert.equal((await server.ask("state")).entities.filter(({ kind }) => kind === "hero").length, 1);

  const next = await rig.start("serve", "duel", "--no-record");
  relay.turnTo(next);
  await reads(page, "#title", /duel/i);
  await eventually(async () => (await next.ask("status")).players === 1);
  rig.complaints = rig.complaints.filter((text) => !text.startsWith("WebSocket connection to"));
});

viewerTest("the page plays and debugs under a path prefix", async (rig) => {
  const server = await servePaused(rig);
  const page = await join(rig, await rig.proxy(server, "/game/").then((proxy) => ({ ...server, ...proxy })), "game/");
  await page.evaluate((token) => (location.hash = `token=${token}`), TOKEN);
  await reads(page, "#tick", /^tick 1 of 1$/);
});

viewerTest("the debugger shows a health bar on an entity that is whole", async (rig) => {
  const page = await rig.open(await servePaused(rig), `#token=${TOKEN}`);
  const hasBar = () => boxOf(page, "#4ade80");
  await eventually(hasBar);
  await page.uncheck("#overlay");
  await eventually(async () => !await hasBar() && await locate(page, RED));
});

viewerTest("a failed invariant is explained, and an edited game is played on without leaving", async (rig) => {
  const yard = fs.readFileSync(YARD, "utf8");
  const game = rig.file("yard.yaml", `${yard}invariants: {nobody punches: shared.punches == 0}\n`);
  const server = await rig.start("serve", game, "--watch", "--no-record");
  const page = await rig.open(server);
  await reads(page, "#vitals", /health/);
  await page.keyboard.press("Space");
  await reads(page, "#condition", /stopped on an error/);

  rig.file("yard.yaml", yard.replace("Throw a stone", "Lob"));
  await reads(page, "#controls", /Lob/);
  await server.ask("resume");
  await reads(page, "#condition", /^$/);
  await page.keyboard.press("Space");
  await reads(page, "#scores", /punches2/);
});

viewerTest("the manual's own page plays from another origin, once that is allowed", async (rig) => {
  const [, example] = /```html\n(.*?)```/s.exec(read("docs/drawing.md"));
  let server;
  const site = await rig.site(() => example.replace("127.0.0.1:7777", server.address));
  server = await servePaused(rig, "duel");
  await rig.open(site);
  await eventually(() => rig.complaints.some((text) => text.includes("see --allow-origin")));

  server = await servePaused(rig, "duel", "--allow-origin", `http://${site.address}`);
  rig.complaints = [];
  const page = await rig.open(site);
  await stepUntil(server, "hero", Boolean);
  await eventually(async () => (await locate(page, RED))?.x > (await locate(page, GREEN))?.x);
  await page.mouse.move(700, 225);
  await stepUntil(server, "hero", ({ velocity }) => String(velocity) === "120,0");
});

test("the manual names every shape, and every key of a look that the viewer reads", () => {
  const table = /## Look.*?\n## /s.exec(read("docs/games.md")) + read("docs/viewer.md");
  const words = [...read("tools/viewer/game.js").matchAll(/\blook\)?\.(\w+)/g),
    ...read("tools/viewer/draw/shapes.js").matchAll(/^ {2}(\w+): \{/gm)].map(([, word]) => word);
  assert.ok(words.includes("shake") && words.includes("squid"));
  assert.deepEqual(words.filter((word) => !table.includes(`\`${word}\``)), []);
});

viewerTest("a diagram lists states in the order of play, and keeps the lit one in sight", async (rig) => {
  const server = await servePaused(rig, "demon");
  await server.ask("input", { input: { spawn: "demon", zone: "Gate", at: [320, 100] } });
  await server.ask("step", { ticks: 8 * 60 + 5 }); // It searches for 5 s and spits for 3.
  const page = await rig.open(server, `#token=${TOKEN}`);
  await page.locator("#roster button", { hasText: /^demon#/ }).click();
  await reads(page, ".state.leaf > .name", /^swooping$/);
  await reads(page, ".state > .name", /searching.*long_breath.*swooping.*short_breath.*hovering.*retreating.*falling/);
  await reads(page, "#fields", /health30/);
  await eventually(async () => {
    const [lit, panel] = await Promise.all([".state.leaf > .name", "#machines"].map((part) => page.locator(part).boundingBox()));
    return lit.y >= panel.y - 1 && lit.y + lit.height <= panel.y + panel.height + 1;
  });
});

closeBrowser();
