// The dialog for pasted hex.

import { byId, el, fill } from "./elements.js";
import { ask, Refusal } from "./server.js";

/** @import { Frame, Overall } from "./answers.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("paste"));
const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
const problem = /** @type {HTMLElement} */ (dialog.querySelector(".problem"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {Overall} overall @param {Frame | undefined} like Gives the side and the state. @param {string} [text] */
export function askForHex({ phases, variables }, like, text) {
  fill(
    field("phase"),
    phases.map((phase) => el("option", {}, phase)),
  );
  field("phase").closest("label")?.toggleAttribute("hidden", !phases.length);
  field("remember").closest("label")?.toggleAttribute("hidden", !variables.length);
  field("remember").placeholder = `${variables[0]}=1`;
  if (text) field("text").value = text;
  if (like?.origin) {
    field("origin").value = like.origin;
    field("phase").value = like.phase ?? "";
    field("remember").value = Object.entries(like.remembered)
      .map((pair) => pair.join("="))
      .join(", ");
  }
  fill(problem);
  dialog.showModal();
}

/** @param {() => void} action */
export function whenPasted(action) {
  form.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      await ask("paste", {}, Object.fromEntries(new FormData(form)));
    } catch (error) {
      return fill(problem, error instanceof Refusal ? error.message : "The viewer did not take it.");
    }
    dialog.close();
    action();
  });
}
