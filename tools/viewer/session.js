// Keeps the page in the game. The client resumes by itself after a short drop; this starts afresh
// when that cannot work, as after the server has restarted.
import { name, recall, remember, room, server } from "./address.js";
import { askForToken } from "./ask.js";
import { byId, write } from "./dom.js";
import { Client } from "./foliot.js";

const RETRY_MS = 1500;
const WORTH_RETRYING = ["disconnected", "closing", "timeout", "full", "no_room"];

/** @param {string} text */
const notify = (text) => write(byId("notice"), text);

export class Session {
  /** @type {Client | undefined} */
  client;
  /** @type {"player" | "spectator"} */
  role = "spectator";
  #adopt;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {(client: Client) => void} adopt Given each new client before it has heard anything. */
  constructor(adopt) {
    this.#adopt = adopt;
  }

  /** @param {"player" | "spectator"} role */
  enter(role) {
    clearTimeout(this.#retry);
    this.client?.close();
    this.role = role;
    const token = recall("token") ?? recall("join");
    const resume = role === "player" ? recall("resume") : undefined;
    const client = new Client(server, { role, name, room, token, resume });
    this.client = client;
    client.on("welcome", (welcome) => welcome.resume && remember("resume", welcome.resume));
    client.on("status", (status) => {
      if (status === "open") notify("");
      else if (status === "reconnecting") notify("Reconnecting…");
      else if (client.failure) this.#recover(client.failure);
    });
    client.on("error", ({ code, message }) => code === "failed" && this.#explainStop(client, message));
    this.#adopt(client);
  }

  /** Without this, a failed invariant looks like a frozen page. @param {Client} client @param {string} why */
  #explainStop(client, why) {
    const { epoch, tick } = client.world;
    notify(`Stopped: ${why}`);
    client.until((world) => world.epoch !== epoch || world.tick !== tick).then(() => notify(""), () => {});
  }

  /** @param {import("./foliot.js").FoliotError} failure */
  #recover({ code, message }) {
    if (code === "bad_resume") {
      remember("resume", undefined);
      this.enter(this.role);
    } else if (code === "full" && this.role === "player") {
      this.enter("spectator");
    } else if (code === "bad_token") {
      this.#findToken(message);
    } else if (WORTH_RETRYING.includes(code)) {
      notify(code === "disconnected" ? "Reconnecting…" : `Waiting: ${message}`);
      this.#retry = setTimeout(() => this.enter(this.role), RETRY_MS);
    } else {
      notify(`Disconnected: ${message}`);
    }
  }

  /** @param {string} refusal */
  #findToken(refusal) {
    if (recall("token")) {
      remember("token", undefined); // The server may let anyone in, and only this one be stale.
      this.enter(this.role);
      return;
    }
    notify(`Disconnected: ${refusal}`);
    askForToken("This server asks for a token", "Paste the one that its host gave you.", (token) => {
      remember("join", token);
      this.enter(this.role);
    });
  }
}
