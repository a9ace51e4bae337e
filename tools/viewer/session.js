// Keeps the page in the game, and says why whenever it is not. The client resumes by itself after a
// short drop; this starts afresh when that cannot work, as after the server has restarted.
import { delay, goToRoom, inherit, playerName, recall, remember, room, server, setInAddress, wantsPrediction, wantsToWatch } from "./address.js";
import { askForText } from "./dialog.js";
import { Client } from "./foliot.js";
import { say } from "./notices.js";
import { delayedSocket } from "./play/delay.js";
import { sentence } from "./text.js";
import { askForToken, checkToken, isAboutToken } from "./token.js";

/** @typedef {"player" | "spectator"} Role */

const RETRY_MS = 1500;
const WORTH_RETRYING = ["disconnected", "closing", "timeout", "full", "no_room"];
const MOST_NAME_BYTES = 64;

/** @param {string} name */
function checkName(name) {
  const { length } = new TextEncoder().encode(name);
  if (length > MOST_NAME_BYTES) return `That name is ${length} bytes long, and the most is ${MOST_NAME_BYTES}.`;
  return /\p{Cc}/u.test(name) ? "A name cannot hold a control character." : undefined;
}

/** A player's own token comes first, since a ticket says who the player is. */
const currentToken = () => recall("join") ?? recall("token");

/** Gives up a seat at once. Left alone, its entity would stay in the game until the grace is over.
 * @param {import("./address.js").Seat} seat */
function giveUp({ resume }) {
  const client = new Client(server, { room, token: currentToken(), resume, patience: 0 });
  client.on("welcome", () => client.send({ type: "leave" }));
  return new Promise((resolve) => {
    client.on("status", (status) => status === "closed" && resolve(undefined));
    setTimeout(resolve, RETRY_MS);
  });
}

export class Session {
  /** @type {Client | undefined} */
  client;
  /** @type {Role} */
  #role = "spectator";
  /** @type {import("./address.js").Seat | undefined} */
  #seat;
  #adopt;
  /** Aborted by each new attempt, which ends the last one's timers and dialogs. */
  #attempt = new AbortController();

  /** @param {(client: Client) => void} adopt Given each new client before it has heard anything. */
  constructor(adopt) {
    this.#adopt = adopt;
  }

  /** Enters as the address asks. An operator starts by watching, since joining would change the
   * world that it came to see.
   * @param {boolean} hasLink Whether a player's token came in the address, and not from storage. */
  async start(hasLink) {
    const { seat, isCopy } = inherit(() => this.#seat);
    const name = playerName();
    if (seat && (wantsToWatch || (name !== undefined && name !== seat.name))) await giveUp(seat);
    else this.#seat = seat;
    // A ticket would take its player away from the first tab.
    const mayTakeOver = isCopy && !hasLink && recall("join") && !wantsToWatch;
    this.#enter(wantsToWatch || mayTakeOver || (recall("token") && !seat && !hasLink) ? "spectator" : "player");
    if (mayTakeOver) this.#offerToPlay("Another tab may be playing with this token, so this one is watching.", "Play here");
  }

  play() {
    setInAddress("watch", undefined);
    say("news", "");
    this.#enter("player");
  }

  watch() {
    setInAddress("watch", "");
    this.#leave();
    this.#enter("spectator");
  }

  /** Plays with a token from a link, which may be another player's. @param {string} token */
  joinWith(token) {
    if (token !== recall("join")) this.#leave();
    remember("join", token);
    this.play();
  }

  /** Tries again if the page is shut out, since it has a new token. */
  retry() {
    if (!this.client || this.client.status === "closed") this.#enter(this.#role);
  }

  #leave() {
    if (this.client?.status === "open" && this.#seat) this.client.leave();
    else if (this.#seat) void giveUp(this.#seat);
    this.#seat = undefined;
  }

  /** @param {Role} role */
  #enter(role) {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.client?.close();
    this.#role = role;
    const [token, name] = [currentToken(), role === "player" ? playerName() : undefined];
    const [badToken, badName] = [token && checkToken(token), checkName(name ?? "")];
    if (badToken) return void this.#findToken(badToken);
    if (badName) return void this.#findName(badName);
    const WebSocket = delay ? delayedSocket(delay / 2) : undefined;
    const resume = role === "player" ? this.#seat?.resume : undefined;
    const client = new Client(server, { role, name, room, token, resume, WebSocket, predict: wantsPrediction });
    this.client = client;
    client.on("welcome", (welcome) => {
      if (welcome.resume) this.#seat = { resume: welcome.resume, name: name ?? this.#seat?.name };
    });
    client.on("status", (status) => {
      if (status === "open") say("notice", "");
      else if (status === "reconnecting") say("notice", "Reconnecting…");
      else if (client.failure && token !== currentToken()) this.#enter(role); // Another came meanwhile.
      else if (client.failure) this.#recover(client.failure);
    });
    this.#adopt(client);
  }

  /** @param {import("./foliot.js").FoliotError} failure */
  #recover(failure) {
    const { code, message } = failure;
    if (code === "bad_resume") {
      this.#seat = undefined;
      this.#enter(this.#role);
    } else if (code === "full" && this.#role === "player") {
      this.#enter("spectator");
      this.#offerToPlay(`${sentence(message)} You are watching.`, "Try again");
    } else if (code === "replaced") {
      this.#seat = undefined;
      this.#enter("spectator");
      this.#offerToPlay("Your player is now played from another tab or device. You are watching.", "Play here");
    } else if (isAboutToken(failure)) {
      void this.#findToken(currentToken() && `The server refused that token: ${message}.`);
    } else if (WORTH_RETRYING.includes(code)) {
      say("notice", code === "disconnected" ? "Reconnecting…" : `${sentence(message)} Trying again…`,
        code === "no_room" && room ? { "Go to the main room": () => goToRoom() } : {});
      const { signal } = this.#attempt;
      setTimeout(() => signal.aborted || this.#enter(this.#role), RETRY_MS);
    } else {
      say("notice", `Disconnected: ${message}`,
        code === "bad_hello" && room ? { "Go to the main room": () => goToRoom() } : { "Try again": () => this.retry() });
    }
  }

  /** @param {string} text @param {string} label */
  #offerToPlay(text, label) {
    say("news", text, { [label]: () => this.play(), "Keep watching": () => say("news", "") });
  }

  /** @param {string} [problem] With the token that was tried, if there was one. */
  async #findToken(problem) {
    // The operator's token may be all that is stale, or may get in where a player's did not.
    if (recall("token")) {
      remember(recall("join") ? "join" : "token", undefined);
      this.#enter(this.#role);
      return;
    }
    remember("join", undefined);
    say("notice", "This server asks for a token.", { "Enter a token": () => void this.#findToken() });
    const token = await askForToken({
      title: "This server asks for a token",
      hint: "Paste the token or the link that its host gave you.",
      problem,
      signal: this.#attempt.signal,
    });
    if (!token) return;
    remember("join", token);
    this.#enter(this.#role);
  }

  /** @param {string} problem */
  async #findName(problem) {
    say("notice", problem, { "Choose a name": () => void this.#findName(problem), Watch: () => this.watch() });
    const name = await askForText({
      title: "Choose another name",
      hint: "Other players see it. It may be empty.",
      problem,
      value: playerName(),
      check: checkName,
      signal: this.#attempt.signal,
    });
    if (name === undefined) return;
    setInAddress("name", name || undefined);
    this.#enter(this.#role);
  }
}
