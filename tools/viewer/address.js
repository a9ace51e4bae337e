// What the page's address asks for, and what outlasts a reload of the tab.

const query = new URLSearchParams(location.search);

/** The folder that the page came from, since a proxy may serve it under a prefix such as /game/. */
export const server = new URL(".", location.href);
export const room = query.get("room") || undefined;
export const wantsToWatch = query.has("watch");
export const wantsPrediction = query.get("predict") !== "off";
/** Milliseconds to add to each round trip. */
export const delay = Math.min(Math.max(Number(query.get("delay")) || 0, 0), 1000);

export const playerName = () => query.get("name") ?? undefined;

/** Changes the address, so that a reload keeps a choice. @param {string} key @param {string} [value] */
export function setInAddress(key, value) {
  if (value === undefined) query.delete(key);
  else query.set(key, value);
  history.replaceState(null, "", `${location.pathname}${String(query) && "?"}${query}`);
}

/** Opens the page again, in another of the server's rooms. @param {string} [name] */
export function goToRoom(name) {
  setInAddress("room", name);
  location.reload();
}

/** @typedef {"token" | "join" | "seat" | "open"} Key The operator's token, a player's, and the two below. */

/** @type {Map<Key, string | undefined>} */
const remembered = new Map();

/** @param {Key} key */
const storedAs = (key) => `${server.pathname} ${key} ${key === "seat" ? room ?? "" : ""}`;

/** @param {Key} key @param {string | undefined} value */
export function remember(key, value) {
  remembered.set(key, value);
  try {
    sessionStorage.setItem(storedAs(key), value ?? "");
  } catch {
    // A browser that forbids storage only forgets on a reload.
  }
}

/** @param {Key} key */
export function recall(key) {
  try {
    return (remembered.has(key) ? remembered.get(key) : sessionStorage.getItem(storedAs(key))) || undefined;
  } catch {
    return undefined;
  }
}

/** @typedef {{resume: string, name?: string}} Seat What it takes to carry on as the same player. */

/**
 * Gives the seat that this tab held before it was reloaded, and says whether the tab is a copy of one
 * that is still open. A duplicated tab gets a copy of the storage, so the seat is stored only while
 * no page is using it.
 * @param {() => Seat | undefined} currentSeat
 * @returns {{seat?: Seat, isCopy: boolean}}
 */
export function inherit(currentSeat) {
  const found = { seat: JSON.parse(recall("seat") ?? "null") ?? undefined, isCopy: Boolean(recall("open")) };
  const open = () => {
    remember("seat", undefined);
    remember("open", "yes");
  };
  open();
  addEventListener("pageshow", open);
  addEventListener("pagehide", () => {
    remember("seat", JSON.stringify(currentSeat()));
    remember("open", undefined);
  });
  return found;
}

/** The tokens in a link's fragment. @param {string} link */
export function tokensIn(link) {
  // A plus sign is part of a token here, and not a space.
  const fragment = new URLSearchParams(/#(.*)/.exec(link)?.[1].replaceAll("+", "%2B"));
  return { token: fragment.get("token") || undefined, join: fragment.get("join") || undefined };
}

/** Takes tokens out of the address bar, where a screenshot or a copied link would give them away. */
export function takeFragment() {
  const tokens = tokensIn(location.hash);
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  return tokens;
}
