// The dialog that asks for a token.
import { byId, write } from "./dom.js";

/** @param {string} question @param {string} hint @param {(answer: string) => void} answered */
export function askForToken(question, hint, answered) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  const field = byId("secret");
  const submit = () => {
    const answer = field.value.trim().replace(/^.*#(token|join)=/, ""); // A whole link will do.
    field.value = "";
    dialog.close();
    if (answer) answered(answer);
  };
  write(byId("question"), question);
  write(byId("hint"), hint);
  byId("submit").onclick = submit;
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // Or it would press the button that gets the focus back.
    submit();
  };
  dialog.showModal();
}
