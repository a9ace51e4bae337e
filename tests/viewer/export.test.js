// The page that `foliot export` writes, opened from disk with the network off.
import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, foliot } from "./harness.js";
import { closeBrowser, GREEN, locate, reads, recipeTest, record, scrubTo, servePaused, viewerTest, YARD } from "./pages.js";

function openExport(rig, recording, ...flags) {
  foliot("export", recording, rig.file("page.html"), ...flags);
  return rig.open({ file: rig.file("page.html") }, "", { offline: true });
}

recipeTest("Attach a recording to a bug ticket", async (rig, use) => {
  const log = [{ tick: 1, set: { move: [0.25, 0] } }, ...[50, 400].map((tick) => ({ tick, signal: "punch" }))];
  const page = await openExport(rig, record(rig, "fight.replay", 900, log), "--from", "2s", "--to", 620);
  await reads(page, "#tick", /^tick 100 of 620$/);
  await reads(page, "#marks .death title", /^ogre #1 died, at 0:08\.0/);
  const start = await eventually(() => locate(page, GREEN));

  // The hero walks a quarter of a unit a tick, from -100. These lie in different clips, out of order.
  await page.click("#roster >> text=hero");
  for (const tick of [600, 339, 340, 344, 104, 580]) {
    await scrubTo(page, tick);
    await reads(page, "#fields", new RegExp(`position\\[${tick / 4 - 100}, 0\\]`));
    await reads(page, "#scores", tick < 400 ? /punches1/ : /punches2/);
  }
  await reads(page, ".state.leaf > .name", /^alive/);
  await use(page, "Play").click();
  await reads(page, "#tick", /^tick 620 of 620$/);
  await eventually(async () => (await locate(page, GREEN)).x > start.x + 100);
  for (const control of ["#save", "#takeover", "#bookmark", "#explain", "#role"]) assert.ok(await page.isHidden(control), control);
});

viewerTest("an export follows a reload, and its texts stay text", async (rig) => {
  const bait = "</script><img src=x onerror=alert(1)><u>";
  const yard = fs.readFileSync(YARD, "utf8");
  const server = await servePaused(rig);
  await server.connect({ name: bait });
  await server.ask("step", { ticks: 10 });
  await server.ask("bookmark", { name: bait });
  await server.ask("step", { ticks: 10 });
  await server.ask("reload", { sources: [{ name: "yard.yaml", text: `${yard}look: {title: "${bait}"}\n` }] });
  await server.ask("step", { ticks: 10 });
  const recording = rig.file("<u>.replay", Buffer.from((await server.ask("history")).data, "base64"));
  const page = await openExport(rig, recording);
  await reads(page, "#title", /^yard$/);
  await scrubTo(page, 25);
  for (const place of ["#title", "#players", "#marks"]) await reads(page, place, /<\/script><img src=x onerror=alert\(1\)><u>/);
  await reads(page, "#file", /^<u>\.replay$/);
  assert.equal(await page.locator("img, u").count(), 0);
  await scrubTo(page, 15);
  await reads(page, "#title", /^yard$/);
});

viewerTest("an export plays across ticks that were lost", async (rig) => {
  const recording = record(rig, "broken.replay", 20000);
  const bytes = fs.readFileSync(recording);
  bytes[bytes.length >> 1] ^= 1;
  fs.writeFileSync(recording, bytes);
  const page = await openExport(rig, recording);
  await reads(page, "#marks .lost title", /lost to damage/);
  const [first, last] = (await page.textContent("#marks .lost title")).match(/\d+/g).map(Number);
  await scrubTo(page, first - 1);
  await page.click("#forward");
  await reads(page, "#tick", new RegExp(`^tick ${last + 1} `));
  await page.click("#back");
  await reads(page, "#tick", new RegExp(`^tick ${first - 1} `));
});

viewerTest("half a minute of a fight in the arena is under a megabyte", async (rig) => {
  const ways = [[1, 0], [0, 1], [-1, 0], [0, -1]];
  const log = Array.from({ length: 60 }, (_, i) => ({ tick: 1 + 30 * i, set: { shoot: true, move: ways[i % 4] } }));
  const page = await openExport(rig, record(rig, "arena.replay", "30s", log, "arena"));
  assert.ok(fs.statSync(rig.file("page.html")).size < 1e6);
  await scrubTo(page, 1800);
  assert.ok(await page.locator("#marks .death").count() > 10);
});

viewerTest("export refuses an empty stretch, a save, and to write over a recording", async (rig) => {
  const [save, page] = [rig.file("end.save"), rig.file("page.html")];
  const recording = record(rig, "fight.replay", 60, [], YARD, "--save", save);
  assert.throws(() => foliot("export", recording, page, "--from", 50, "--to", 40), /no tick lies between/);
  assert.throws(() => foliot("export", save, page), /recording/);
  assert.throws(() => foliot("export", recording, recording), /name a page to write/);
  assert.ok(!fs.existsSync(page));
  assert.match(foliot("replay", recording), /^ok/);
});

closeBrowser();
