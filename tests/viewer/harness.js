// Real servers, and a real Chromium or Firefox with one page at a time.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import playwright from "playwright-core";
import { connect } from "../../proto/clients/javascript/foliot.js";

export const TOKEN = "operator-token-for-tests";
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120000); // Only a hang should reach it.
const LIBRARY = new URL("../../proto/clients/javascript/", import.meta.url);
const binary = path.resolve(process.env.FOLIOT ?? "build/foliot");

export const isFirefox = process.env.VIEWER_BROWSER === "firefox";

const DOWNLOADS = fs.mkdtempSync(path.join(os.tmpdir(), "foliot-downloads-"));
process.on("exit", () => fs.rmSync(DOWNLOADS, { recursive: true }));

function findProgram(variable, name) {
  const file = process.env[variable] ?? process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name)).find(fs.existsSync);
  assert.ok(file, `there is no ${name} on PATH; install it or set ${variable}`);
  return file;
}

/** Playwright's usual Firefox is a patched build. An ordinary one is driven through WebDriver BiDi. */
export const launch = () => (isFirefox
  ? playwright._bidiFirefox.launch({
    executablePath: findProgram("FIREFOX", "firefox-esr"),
    firefoxUserPrefs: { "browser.download.folderList": 2, "browser.download.dir": DOWNLOADS },
  })
  : playwright.chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium"), args: ["--disable-gpu", "--disable-quic"] }));

export const foliot = (...args) => execFileSync(binary, args.map(String), { encoding: "utf8" });

/** Waits until `check` gives a true value without throwing, and returns it. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;; await sleep(50)) {
    try {
      const value = await check();
      assert.ok(value, `waited in vain for ${check}`);
      return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Clicks a button that downloads the file `name`, and gives its path. Playwright hears of no download in Firefox. */
export async function download(button, name) {
  const file = path.join(DOWNLOADS, name);
  const [event] = await Promise.all([isFirefox || button.page().waitForEvent("download"), button.click()]);
  if (!isFirefox) await event.saveAs(path.join(DOWNLOADS, event.suggestedFilename()));
  await eventually(() => fs.statSync(file).size > 0 && !fs.readdirSync(DOWNLOADS).some((each) => each.endsWith(".part")));
  return file;
}

/** All that one test starts. `close` ends it, and fails if a page or a server complained. */
export class Rig {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "foliot-viewer-"));
  complaints = [];
  contexts = [];
  servers = [];

  constructor(browser) {
    this.browser = browser;
  }

  file(name, text) {
    const file = path.join(this.folder, name);
    if (text !== undefined) fs.writeFileSync(file, text);
    return file;
  }

  /** Runs `serve` or `view`, on a free port. */
  async start(...args) {
    const env = { ...process.env, FOLIOT_OPERATOR_TOKEN: TOKEN, XDG_RUNTIME_DIR: this.folder };
    const child = spawn(binary, [...args, "--port", 0].map(String), { cwd: this.folder, env });
    const ended = once(child, "close");
    const clients = [];
    let log = "";
    child.stderr.on("data", (chunk) => (log += chunk));
    const server = {
      async connect(options) {
        clients.push(await connect(`tcp://${server.address}`, { patience: 0, ...options }));
        return clients.at(-1);
      },
      async stop() {
        for (const client of clients) client.close();
        if (!child.killed) child.kill();
        assert.deepEqual(await ended, [0, null], log);
      },
    };
    this.servers.push(server);
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
    assert.match(String(line), /^listening on /, log);
    server.address = line.split(" ").at(-1);
    const operator = await server.connect({ role: "operator", token: TOKEN });
    server.ask = (command, keys) => operator.request(command, keys);
    server.find = async (kind) => (await server.ask("state")).entities.find((each) => each.kind === kind);
    return server;
  }

  /** One address that can be cut off or turned to another server, as a network or a restart would. */
  async relay(target) {
    const sockets = [];
    const listener = net.createServer((near) => {
      if (!target) return near.destroy();
      const far = net.connect(target.address.split(":")[1], "127.0.0.1");
      for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
      sockets.push(near, far);
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const relay = {
      address: `127.0.0.1:${listener.address().port}`,
      turnTo(next) {
        target = next;
        for (const socket of sockets.splice(0)) socket.destroy();
      },
      /** Stops or starts passing on what the server sends, with the connection left open. */
      hold(isHeld) {
        sockets.forEach((socket, i) => i % 2 && (isHeld ? socket.pause() : socket.resume()));
      },
      stop() {
        relay.turnTo(undefined);
        listener.close();
      },
    };
    this.servers.push(relay);
    return relay;
  }

  /** A proxy that offers a server under `prefix`, and nothing at any other path. */
  async proxy(target, prefix) {
    const port = target.address.split(":")[1];
    const inner = (url) => (url.startsWith(prefix) ? url.slice(prefix.length - 1) : undefined);
    const listener = http.createServer(({ url, headers }, response) => {
      if (!inner(url)) return response.writeHead(404).end();
      http.get({ host: "127.0.0.1", port, path: inner(url), headers },
        (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    });
    listener.on("upgrade", ({ url, headers }, near) => {
      if (!inner(url)) return near.destroy();
      const far = net.connect(port, "127.0.0.1");
      far.write(`GET ${inner(url)} HTTP/1.1\r\n${Object.entries(headers).map((pair) => `${pair.join(": ")}\r\n`).join("")}\r\n`);
      for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const proxy = { address: `127.0.0.1:${listener.address().port}`, stop: () => listener.close() };
    this.servers.push(proxy);
    return proxy;
  }

  /** Someone else's web site: the page that `html()` gives, beside a copy of the client library. */
  async site(html) {
    const listener = http.createServer(({ url }, response) => {
      const isScript = /^\/foliot(\/\w+)?\.js$/.test(url);
      response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
      response.end(isScript ? fs.readFileSync(new URL(`.${url}`, LIBRARY)) : html());
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const site = { address: `127.0.0.1:${listener.address().port}`, stop: () => listener.close() };
    this.servers.push(site);
    return site;
  }

  /** Opens a server's page, or `{file}`. Loading anything from elsewhere is a complaint. */
  async open(server, rest = "", options = {}) {
    const context = await this.browser.newContext({ viewport: { width: 960, height: 600 }, ...options });
    this.contexts.push(context);
    const page = await context.newPage();
    const url = server.file ? pathToFileURL(server.file).href : `http://${server.address}/${rest}`;
    const home = server.file ? url : `http://${server.address}/`;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.complaints.push(error.stack));
    page.on("console", (message) => message.type() === "error" && this.complaints.push(message.text()));
    page.on("request", (request) => {
      if (this.servers.some(({ address }) => request.url() === `http://${address}/`)) return; // Firefox's WebSockets.
      if (![home, "data:", "blob:"].some((start) => request.url().startsWith(start))) this.complaints.push(`loaded ${request.url()}`);
    });
    await page.goto(url);
    return page;
  }

  async close() {
    for (const context of this.contexts) await context.close();
    await Promise.all(this.servers.map((server) => server.stop()));
    fs.rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.complaints, []);
  }
}
