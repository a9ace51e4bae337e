// The playing page: it says what is going on, has no dead end, and can be played on a phone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, isFirefox, TOKEN } from "./harness.js";
import { closeBrowser, GREEN, join, locate, reads, servePaused, stepUntil, viewerTest, YARD } from "./pages.js";

const SECRET = "a-secret-that-players-share";
const PHONE = { hasTouch: true, isMobile: true };

const serveWithSecret = (rig) => servePaused(rig, YARD, "--secret-file", rig.file("secret", SECRET));

async function answer(page, text) {
  await page.locator("#answer").evaluate((field, value) => (field.value = value), text); // As a paste, and not key by key.
  await page.keyboard.press("Enter");
}

/** Steps until exactly these players are in the world. */
const hasPlayers = (server, ...names) => eventually(async () => {
  await server.ask("step");
  assert.deepEqual((await server.ask("state")).players.map(({ name }) => name), names);
  return true;
});

viewerTest("the dialog for a token says what is wrong with each answer, and can be opened again", async (rig) => {
  const server = await serveWithSecret(rig);
  const page = await rig.open(server);
  await answer(page, "  ");
  await reads(page, "#problem", /field is empty/);
  await answer(page, "x".repeat(100000));
  await reads(page, "#problem", /100000 bytes, which is too long/);
  await answer(page, "x".repeat(3000));
  await reads(page, "#problem", /refused that token.*bytes/);
  await answer(page, "wrong");
  await reads(page, "#problem", /refused that token(?!.*bytes)/);
  await page.keyboard.press("Escape");
  await page.click("#notice >> text=Enter a token");
  await answer(page, `http://${server.address}/#join=${SECRET}`);
  await hasPlayers(server, "");
  await reads(page, "#notice", /^$/);
});

viewerTest("a link to join works in a tab that is open, and a copy of that tab only watches", async (rig) => {
  const server = await serveWithSecret(rig);
  const page = await rig.open(server, "?name=ann");
  await page.locator("dialog").waitFor();
  await page.evaluate((secret) => (location.hash = `join=${secret}`), SECRET);
  await hasPlayers(server, "ann");
  assert.equal(await page.locator("dialog").count(), 0);
  assert.equal(page.url(), `http://${server.address}/?name=ann`);

  const [copy] = await Promise.all([page.context().waitForEvent("page"), page.evaluate(() => void open(location.href))]);
  await reads(copy, "#news", /Another tab may be playing/);
  await reads(copy, "#role", /^Play$/);
});

viewerTest("the operator's token, given for the secret, opens the debugger too", async (rig) => {
  const server = await serveWithSecret(rig);
  const page = await rig.open(server);
  await answer(page, TOKEN);
  await reads(page, "#tick", /^tick 0 of 0$/);
  await reads(page, "#roster", /ogre/);

  const other = await rig.open(server, "?watch");
  await other.locator("dialog").waitFor();
  await other.keyboard.press("Escape");
  await other.click("#debug");
  await answer(other, "x".repeat(3000));
  await reads(other, "#problem", /refused that token.*bytes/);
  await answer(other, TOKEN);
  await reads(other, "#roster", /ogre/);
  await reads(other, "#notice", /^$/);
});

viewerTest("a name that is too long is asked for again", async (rig) => {
  const server = await servePaused(rig);
  const page = await rig.open(server, `?name=${"é".repeat(33)}`);
  await reads(page, "#problem", /66 bytes long, and the most is 64/);
  await answer(page, "ann");
  await hasPlayers(server, "ann");
  assert.equal(page.url(), `http://${server.address}/?name=ann`);
});

viewerTest("a room that is paused, in the past, rewound or silent says so", async (rig) => {
  const server = await servePaused(rig);
  const relay = await rig.relay(server);
  const page = await join(rig, { ...server, address: relay.address });
  await reads(page, "#condition", /^The host has paused the game\.$/);
  await server.ask("step", { ticks: 1500 });
  await server.ask("seek", { tick: 1 });
  await reads(page, "#condition", /earlier moment/);
  // These two go away by themselves, so the page keeps all that it has said.
  const said = await page.locator("#messages").evaluateHandle((messages) => {
    const texts = [];
    new MutationObserver(() => texts.push(messages.textContent)).observe(messages, { childList: true, subtree: true });
    return texts;
  });
  const hasSaid = (pattern) => eventually(async () => pattern.test(await said.jsonValue()));
  await server.ask("resume");
  await hasSaid(/rewound the game by \d+/);
  await reads(page, "#condition", /^$/);
  relay.hold(true);
  await hasSaid(/has sent nothing for \d+ s/);
  relay.hold(false);
  await reads(page, "#condition", /^$/);
});

viewerTest("a full room says that you watch, and Watch frees a place at once", async (rig) => {
  const server = await servePaused(rig, YARD, "--max-players", 1, "--grace", "1h");
  const first = await join(rig, server, "?name=ann");
  const second = await rig.open(server, "?name=bob");
  await reads(second, "#news", /room is full.*You are watching/);
  await first.click("#role");
  await hasPlayers(server);
  assert.equal(await server.find("hero"), undefined);
  await second.click("#news >> text=Try again");
  await hasPlayers(server, "bob");
  await first.reload();
  await reads(first, "#players", /^bob$/);
  await reads(first, "#news", /^$/);
});

viewerTest("the address outranks the remembered player, and a copied tab is a new one", async (rig) => {
  const server = await servePaused(rig, YARD, "--grace", "1h");
  const page = await join(rig, server, "?name=ann");
  await page.goto(`http://${server.address}/?name=bob`);
  await hasPlayers(server, "bob");
  // A window that a page opens gets a copy of its storage, as a duplicated tab does.
  const [copy] = await Promise.all([page.context().waitForEvent("page"), page.evaluate(() => void open(location.href))]);
  await hasPlayers(server, "bob", "bob");
  await reads(page, "#role", /^Watch$/);
  await copy.goto(`http://${server.address}/?watch`);
  await reads(copy, "#role", /^Play$/);
  await hasPlayers(server, "bob");
});

viewerTest("a win says what comes next, in the game's words if it has some", async (rig) => {
  const yard = fs.readFileSync(YARD, "utf8");
  for (const [look, words] of [["{}", /^Victory(That is the end|Stay here)/], ["{won: Tea is served.}", /^VictoryTea is served\.$/]]) {
    const server = await servePaused(rig, rig.file("yard.yaml", `${yard}look: ${look}\n`));
    const page = await join(rig, server);
    await page.keyboard.press("Space");
    await stepUntil(server, "ogre", ({ health }) => health === 1);
    await server.ask("input", { input: { entity: (await server.find("ogre")).id, send: "yield" } });
    await server.ask("step", { ticks: 3 });
    await reads(page, "#banner", words);
  }
});

viewerTest("a room that does not exist offers the main one, and a page names its room", async (rig) => {
  const server = await servePaused(rig);
  const page = await rig.open(server, "?room=den");
  await reads(page, "#notice", /Trying again.*Go to the main room/);
  await server.ask("create", { room: "den" });
  await reads(page, "#room", /^room den$/);
  assert.equal(await page.title(), "yard · room den · foliot");
});

viewerTest("a delay in the address holds each message back", async (rig) => {
  const server = await servePaused(rig);
  const page = await join(rig, server, "?delay=600");
  const start = performance.now();
  await page.keyboard.down("KeyA");
  await stepUntil(server, "hero", ({ vars }) => vars.leaning === -1);
  assert.ok(performance.now() - start > 290);
});

viewerTest("the page predicts with the server's WebAssembly, and so stamps its inputs", async (rig) => {
  const server = await rig.start("serve", "ascent", "--no-record");
  const page = await rig.open(server, "?delay=150");
  await reads(page, "#players tr.you:not(.out)", /./);
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    globalThis.stamps = [];
    WebSocket.prototype.send = function (text) {
      if (JSON.parse(text).tick) globalThis.stamps.push(JSON.parse(text).tick);
      send.call(this, text);
    };
  });
  await eventually(async () => {
    await page.keyboard.press("KeyD", { delay: 50 });
    return page.evaluate(() => globalThis.stamps.length);
  });
});

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// Playwright can put fingers only on Chromium.
const PHONES = isFirefox ? [] : [["upright", { width: 360, height: 740 }], ["on its side", { width: 740, height: 360 }]];

for (const [way, viewport] of PHONES) {
  viewerTest(`a phone held ${way} has a stick and buttons, and nothing covers anything`, async (rig) => {
    const server = await servePaused(rig);
    const page = await join(rig, server, "?name=a-rather-long-name-for-a-phone", { ...PHONE, viewport });
    const boxOf = (selector) => page.locator(selector).boundingBox();
    const [picture, stick, punch, ...bar] = await Promise.all(
      ["#stage", ".stick", ".round >> text=punch", "#self", ".waves", "nav", "#scores", "#players"].map(boxOf));
    assert.ok(await page.locator("#controls").isHidden());
    for (const boxes of [[picture, stick, punch], bar]) {
      boxes.forEach((box, i) => assert.ok(!boxes.slice(0, i).some((other) => overlap(box, other)), `box ${i}`));
      for (const { x, y, width, height } of boxes) assert.ok(x >= 0 && x + width <= viewport.width && y + height <= viewport.height);
    }
    await eventually(() => locate(page, GREEN));

    // Half way between the dead zone, at 0.2 of the reach, and full tilt, at 0.8; then a second finger.
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const thumb = { id: 0, x: stick.x + stick.width * 0.25, y: stick.y + stick.height / 2 };
    await touch("touchStart", thumb);
    await stepUntil(server, "hero", ({ vars }) => Math.abs(vars.leaning + 0.5) < 0.05);
    await touch("touchStart", thumb, { id: 1, x: punch.x + 30, y: punch.y + 30 });
    await stepUntil(server, "ogre", ({ health }) => health === 1);
    assert.ok((await server.find("hero")).vars.leaning < -0.4);
    await touch("touchEnd");
    await stepUntil(server, "hero", ({ vars }) => vars.leaning === 0);
  });
}

closeBrowser();
