// The dialog that opens an SGF file for a review.

import { h } from "../dom.js";
import { openFile } from "../model/reviews.js";
import { closeDialog, openDialog, redraw, screen } from "../screen.js";
import { PRIMARY, button, checkbox, dialog, field } from "./parts.js";

/** @import {Problem} from "../model/reviews.js" */

/** By Python's names for them. */
const ENCODINGS = {
  cp1252: "Western European",
  cp1251: "Cyrillic",
  gb18030: "Simplified Chinese",
  cp950: "Traditional Chinese",
  cp932: "Japanese",
  cp949: "Korean",
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
};

export function openFileDialog() {
  /** @type {Problem | undefined} */
  let problem;
  /** @type {Set<Problem["needs"]>} The options that the file has turned out to need. */
  const needed = new Set();
  let busy = false;

  /** @param {Record<string, string>} values @param {HTMLFormElement} form */
  async function submit({ hidden, encoding = "", number = "" }, form) {
    if (busy) return;
    [busy, problem] = [true, undefined];
    const file = /** @type {File} */ (new FormData(form).get("file"));
    problem = await openFile(file, { hidden: Boolean(hidden), encoding, number });
    busy = false;
    needed.add(problem?.needs);
    if (!problem && screen.dialog === view) closeDialog();
    redraw();
  }

  function forgetLastFile() {
    problem = undefined;
    needed.clear();
  }

  const encodings = Object.entries(ENCODINGS).map(([value, text]) => h("option", { value }, text));
  const view = () =>
    dialog(
      { title: "Open an SGF file", submit },
      h("p", {}, "It opens as a review, with its variations and comments, and is kept on your profile."),
      field("File", { type: "file", name: "file", accept: ".sgf", required: true, onchange: forgetLastFile }),
      problem && h("p.error", { role: "alert" }, problem.error),
      needed.has("encoding") && h("label", {}, "Encoding", h("select", { name: "encoding" }, encodings)),
      needed.has("number") &&
        field("Game number", { type: "number", name: "number", min: 1, value: 1, required: true }),
      checkbox("Private: nobody else can see it", { name: "hidden" }),
      h(
        "footer.row.end",
        {},
        button("Cancel", closeDialog),
        h("button", { ...PRIMARY, disabled: busy }, busy ? "Opening…" : "Open"),
      ),
    );
  openDialog(view);
}
