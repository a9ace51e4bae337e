// Asking for a token: the server's secret, a ticket, or the operator's.
import { tokensIn } from "./address.js";
import { askForText } from "./dialog.js";

const MOST_BYTES = 4096; // Longer than any token, and short enough for the server to answer it.

/** What is wrong with a token that is not worth sending. @param {string} token */
export function checkToken(token) {
  if (!token) return "The field is empty. Paste the token, or the whole link.";
  const { length } = new TextEncoder().encode(token);
  return length > MOST_BYTES ? `That is ${length} bytes, which is too long for a token.` : undefined;
}

/** Whether the server turned a connection away for its token. @param {import("./foliot.js").FoliotError} failure */
export const isAboutToken = ({ code, message }) => code === "bad_token" || (code === "bad_hello" && /\btoken\b/.test(message));

/**
 * Gives the token, or undefined. A whole link will do for an answer.
 * @param {{title: string, hint: string, problem?: string, signal?: AbortSignal}} question
 */
export async function askForToken(question) {
  const answer = await askForText({ ...question, isSecret: true, check: checkToken });
  const { token, join } = tokensIn(answer ?? "");
  return token ?? join ?? answer;
}
