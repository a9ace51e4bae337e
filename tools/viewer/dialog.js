// Questions that stop the page until they are answered. Each has a dialog of its own, so one never
// replaces another.
import { button, html, write } from "./dom.js";

/** Shows a dialog, and removes it when it closes. @param {string} title @param {Node[]} parts */
function openDialog(title, ...parts) {
  const dialog = /** @type {HTMLDialogElement} */ (
    html("dialog", { "aria-label": title }, html("h2", {}, title), ...parts));
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return { close: () => dialog.close(), closed };
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} hint
 * @property {string} [problem] What was wrong with the last answer.
 * @property {string} [value] What the field holds at first.
 * @property {boolean} [isSecret]
 * @property {(answer: string) => string | undefined} check Says what is wrong with an answer.
 * @property {AbortSignal} [signal] Closes the dialog, when the answer has come another way.
 */

/** Gives the answer, or undefined if the dialog was closed without one. @param {Question} question */
export async function askForText({ title, hint, problem = "", value = "", isSecret, check, signal }) {
  const field = /** @type {HTMLInputElement} */ (html("input",
    { id: "answer", type: isSecret ? "password" : "text", value, "aria-label": title, autocomplete: "off" }));
  const complaint = html("p", { id: "problem", role: "alert" });
  /** @type {string | undefined} */
  let answer;
  const submit = () => {
    const wrong = check(field.value.trim());
    write(complaint, wrong ?? "");
    field.select();
    if (wrong) return;
    answer = field.value.trim();
    close();
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // Or it would press the button that gets the focus back.
    submit();
  };
  write(complaint, problem);
  const { close, closed } = openDialog(title, html("p", {}, hint), field, complaint,
    html("footer", {}, button("Cancel", () => close()), button("Continue", submit, { class: "primary" })));
  signal?.addEventListener("abort", close);
  await closed;
  return answer;
}

/**
 * Whether the user agrees to lose something. Cancel has the focus, so a stray key loses nothing.
 * @param {{title: string, text: string, verb: string, more?: Node[]}} question `more` are other buttons.
 */
export async function confirmLoss({ title, text, verb, more = [] }) {
  let isAgreed = false;
  const agree = () => {
    isAgreed = true;
    close();
  };
  const { close, closed } = openDialog(title, html("p", {}, text), html("footer", {},
    button("Cancel", () => close()), ...more, button(verb, agree, { id: "agree", class: "danger" })));
  await closed;
  return isAgreed;
}
