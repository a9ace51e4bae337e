// What the page's address asks for, and the secrets that outlast a reload of the tab.

const query = new URLSearchParams(location.search);

/** The folder that the page came from, since a proxy may serve it under a prefix such as /game/. */
export const server = new URL(".", location.href);
export const room = query.get("room") ?? undefined;
export const name = query.get("name") ?? undefined;
export const wantsToWatch = query.has("watch");

/** @typedef {"token" | "join" | "resume"} Secret The operator's, a player's, and the seat's. */

/** @type {Map<string, string | undefined>} */
const secrets = new Map();

/** @param {Secret} secret */
const keyOf = (secret) => `${server.pathname} ${secret} ${secret === "resume" ? room ?? "" : ""}`;

/** @param {Secret} secret @param {string | undefined} value */
export function remember(secret, value) {
  secrets.set(secret, value);
  try {
    sessionStorage.setItem(keyOf(secret), value ?? "");
  } catch {
    // A browser that forbids storage only forgets on a reload.
  }
}

/** @param {Secret} secret */
export function recall(secret) {
  try {
    return (secrets.has(secret) ? secrets.get(secret) : sessionStorage.getItem(keyOf(secret))) || undefined;
  } catch {
    return undefined;
  }
}

/** Takes tokens out of the address bar, where a screenshot or a copied link would give them away. */
export function takeFragment() {
  // A plus sign is part of a token here, and not a space.
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  for (const secret of /** @type {Secret[]} */ (["token", "join"])) {
    if (fragment.has(secret)) remember(secret, fragment.get(secret) ?? undefined);
  }
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
