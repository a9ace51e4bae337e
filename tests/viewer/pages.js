// What the viewer's tests share: one browser, and ways to read and work a page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { eventually, foliot, isFirefox, launch, Rig } from "./harness.js";

export const YARD = fileURLToPath(new URL("yard.yaml", import.meta.url));
export const [RED, GREEN] = [0, 1];

const browser = await launch();

async function attempt(body) {
  const rig = new Rig(browser);
  try {
    await body(rig);
  } catch (error) {
    error.message += rig.complaints.map((text) => `\n${text}`).join("");
    rig.complaints = [];
    throw error;
  } finally {
    await rig.close();
  }
}

/** Playwright's driver for an ordinary Firefox is experimental, so there a test gets a second try, and says so. */
export function viewerTest(claim, body) {
  test(claim, (context) => attempt(body).catch((error) => {
    if (!isFirefox) throw error;
    context.diagnostic(`trying again after: ${error.message}`);
    return attempt(body);
  }));
}

export const read = (path) => fs.readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
export const servePaused = (rig, game = YARD, ...more) => rig.start("serve", game, "--paused", "--no-record", ...more);
export const reads = (page, selector, pattern) => eventually(async () => {
  assert.match((await page.locator(selector).allTextContents()).join("|"), pattern);
  return true;
});

/** Opens a page as a player, and runs the tick in which it joins. */
export async function join(rig, server, rest = "", options = {}) {
  const page = await rig.open(server, rest, options);
  await reads(page, "#role", /^Watch$/);
  await server.ask("step");
  await reads(page, "#players tr.you:not(.out)", /./);
  return page;
}

/** Steps until the server has heard whatever the page was made to send. */
export const stepUntil = (server, kind, check) => eventually(async () => {
  await server.ask("step");
  return check(await server.find(kind));
});

/** The middle of the canvas's pixels that are nearly pure in one channel, or null. */
export function locate(page, channel) {
  return page.locator("canvas").evaluate((canvas, channel) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + channel] < 200 || data[i] + data[i + 1] + data[i + 2] > 300) continue;
      [x, y, count] = [x + ((i / 4) % width), y + Math.floor(i / 4 / width), count + 1];
    }
    return count > 20 ? { x: x / count, y: y / count } : null;
  }, channel);
}

export async function scrubTo(page, tick) {
  await page.locator("#scrubber").fill(String(tick));
  await reads(page, "#tick", new RegExp(`^tick ${tick} `));
}

/** The box around the canvas's pixels of exactly this colour, and their count; or null. */
export const boxOf = (page, color) => page.locator("canvas").evaluate((canvas, hex) => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const [wanted] = new Uint32Array(Uint8Array.of(...hex.match(/\w\w/g).map((pair) => parseInt(pair, 16)), 255).buffer);
  const box = { left: Infinity, top: Infinity, right: 0, bottom: 0, count: 0 };
  new Uint32Array(data.buffer).forEach((pixel, i) => {
    if (pixel !== wanted) return;
    const [x, y] = [i % width, Math.floor(i / width)];
    Object.assign(box, { left: Math.min(box.left, x), top: Math.min(box.top, y), right: Math.max(box.right, x + 1), bottom: y + 1 });
    box.count++;
  });
  return box.count ? box : null;
}, color);

/** Records a game in which player 1, ann, joins and then does what `log` says. */
export function record(rig, name, ticks, log = [], game = YARD, ...more) {
  const lines = [{ tick: 1, player: 1, join: "ann" }, ...log.map((line) => (line.signal || line.set ? { player: 1, ...line } : line))];
  const inputs = rig.file(`${name}.jsonl`, lines.map((line) => JSON.stringify(line)).join("\n"));
  foliot("run", game, "--ticks", ticks, "--inputs", inputs, "--record", rig.file(name), ...more);
  return rig.file(name);
}

/** The manual's recipes, by their headings. */
export const recipes = new Map(read("docs/debugger.md").split("\n## ").slice(1)
  .map((text) => [text.split("\n")[0], text]));

/** Follows a recipe. `use(page, label)` gives the control of that name. The test must use every
 * control that the recipe has in bold, and no other in that way. */
export function recipeTest(heading, body) {
  viewerTest(`the manual's recipe: ${heading}`, async (rig) => {
    const used = new Set();
    await body(rig, (page, label) => {
      used.add(label);
      const name = new RegExp(`^${label}( \\(.*)?$`);
      return page.getByRole("button", { name }).or(page.getByPlaceholder(name)).or(page.getByRole("checkbox", { name }));
    });
    assert.deepEqual(used, new Set([...recipes.get(heading).matchAll(/\*\*(.+?)\*\*/gs)].map(([, label]) => label.replace("\n", " "))));
  });
}

/** Call it last. Not `after`, which Node 18 runs only once nothing, the browser included, keeps it waiting. */
export const closeBrowser = () => test("the browser closes", () => browser.close());
