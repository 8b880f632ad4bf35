// A game's terms, and the ways to take it elsewhere: its link and its SGF file.

import { h } from "../../dom.js";
import { discard, setPrivacy } from "../../model/reviews.js";
import { fetchGameFile } from "../../model/tables.js";
import { closeDialog, notify, openDialog } from "../../screen.js";
import { RULESETS, sizeName, startName, timeName, typeName } from "../../words.js";
import { iconButton } from "../icons.js";
import { button, confirmation, dialog } from "../parts.js";

/** @import {Table} from "../../model/table.js" */

/** @param {Table} table */
export function about(table) {
  const { rules } = table.tree;
  const terms = rules &&
    table.game && [
      sizeName(rules.size),
      typeName(table.game.type),
      RULESETS[rules.ruleset],
      startName(rules),
    ];
  const hosts = [table.game?.black, table.game?.white, table.game?.owner].map((user) => user?.name);
  const watchers = [...table.people.keys()].filter((name) => !hosts.includes(name));
  return h(
    "header.row",
    {},
    h(
      "div.grow.faint",
      {},
      h("p", {}, terms?.join(" · ")),
      h(
        "p",
        { title: watchers.join(", ") },
        [rules && !table.isBoard && timeName(rules), watchers.length && `${watchers.length} watching`]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
    table.isMyBoard && iconButton("bin", "Delete", { onclick: () => askToDiscard(table) }),
    iconButton("link", "Copy link", { onclick: () => share(table) }),
    iconButton("download", "Download SGF", { onclick: () => download(table) }),
  );
}

/** @param {Table} table */
function askToDiscard(table) {
  const explanation = "Its variations and comments are gone for good, and its link stops working.";
  openDialog(
    confirmation(`Delete this ${table.kind.toLowerCase()}?`, explanation, "Delete", () => discard(table)),
  );
}

/** The link to a private board would turn most people away, so its owner is asked first. @param {Table} table */
export function share(table) {
  if (!table.isPrivate || !table.isMyBoard || table.recorded) return copyLink();
  /** @param {boolean} hidden */
  const copy = (hidden) => {
    setPrivacy(table, hidden);
    copyLink();
    closeDialog();
  };
  openDialog(() =>
    dialog(
      { title: "This board is private", submit: () => copy(false) },
      h(
        "p",
        {},
        "Its link opens for you alone or, in the review of a private game, for those who could see that game.",
      ),
      h(
        "footer.row.end",
        {},
        button("Keep it private", () => copy(true)),
        h("button.primary", {}, "Open it to everyone"),
      ),
    ),
  );
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Link copied.");
  } catch {
    notify(`The link is ${location.href}`); // browsers lend the clipboard only to HTTPS and localhost
  }
}

/** @param {Table} table */
async function download(table) {
  const response = await fetchGameFile(`${table.address}.sgf`).catch(() => undefined);
  if (!response?.ok) return notify((await response?.text()) ?? "The server did not answer.", "error");
  const name = [table.player("black").name, table.player("white").name, table.tree.id]
    .filter(Boolean)
    .join("-");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `${name}.sgf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
