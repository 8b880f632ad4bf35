// What is said about a game, under the moves that it was about.

import { h } from "../../dom.js";
import { request } from "../../model/connection.js";
import { talkIn } from "../../model/tree.js";
import { chat, chatLine } from "../chat.js";

/** @import {View} from "../../dom.js" */
/** @import {Table} from "../../model/table.js" */
/** @import {TreeNode} from "../../model/tree.js" */

/** @type {WeakMap<object, {text: string, lines: View[]}>} */
const parsed = new WeakMap();

/** @param {object} holder The lines are kept with it, until its text changes. @param {string} text */
function linesOf(holder, text) {
  if (parsed.get(holder)?.text !== text) {
    const lines = text
      .split("\n")
      .filter(Boolean)
      .map((line) => chatLine(talkIn(line)));
    parsed.set(holder, { text, lines });
  }
  return parsed.get(holder)?.lines;
}

/** The comment on the move shown, for a screen on which the log is far below the board. @param {Table} table */
export function caption({ node, teacher }) {
  const { comment, id } = node;
  // In a lesson the latest line matters most. A file's comment is read from its start.
  const mounted = (/** @type {Element} */ box) => {
    if (teacher && talkIn(comment.trimEnd().split("\n").at(-1) ?? "").name) box.scrollTo(0, box.scrollHeight);
  };
  return comment && h("div.caption", { key: `${id} ${comment.length}`, mounted }, linesOf(node, comment));
}

/** @param {Table} table @param {TreeNode} node */
function heading({ tree, phase }, node) {
  if (!node.parent) return "Start";
  const aside = !tree.forkOf(node)
    ? ""
    : phase === "playing" || phase === "scoring"
      ? ", taken back"
      : ", in a variation";
  return `Move ${node.moveNumber}${aside}`;
}

/** @param {Table} table */
export function comments(table) {
  const { myColour, phase, node: shown } = table;
  const { passages } = table.tree.transcript;
  const looking = table.studying || !table.following;
  const log = passages.map((passage) => {
    const { node, text } = passage;
    return h(
      "div.comment",
      { key: passage, class: looking && node === shown && "here" },
      h("button.divider", { onclick: () => table.show(node) }, heading(table, node)),
      linesOf(passage, text),
    );
  });
  const saidSoFar = `${passages.length} ${passages.at(-1)?.text.length}`;
  const steering = h("div", {
    key: `${looking && shown.id} ${saidSoFar}`,
    mounted: (/** @type {Element} */ mark) => steer(mark, saidSoFar),
  });

  const say = (/** @type {string} */ message) => request("msg_game", { channel: table.channel, message });
  const unheard = phase !== "over" && !myColour && !table.editing;
  return chat(
    {
      place: `game ${table.address}`,
      label: table.editing ? "Comment on this move" : "Say something",
      empty: myColour && phase !== "over" ? "It is polite to say hello." : "No comments yet.",
      note: unheard && "The players see watchers' chat only after the game.",
      say: table.recorded ? undefined : say,
    },
    log.length ? [...log, steering] : [],
  );
}

/** @type {WeakMap<Element, {byPage: boolean, saidSoFar: string}>} Whether it was the page that scrolled a log back. */
const steered = new WeakMap();

/**
 * After a step, shows the comments on that move. After a new line, or with none to show, goes to the end,
 * unless it was the reader who scrolled back. `scrollIntoView` would also move the page, and the board with it.
 * @param {Element} mark @param {string} saidSoFar
 */
function steer(mark, saidSoFar) {
  const log = mark.closest(".scroller");
  if (!log) return;
  const isStep = (steered.get(log)?.saidSoFar ?? saidSoFar) === saidSoFar;
  const here = isStep && [...log.querySelectorAll(".here")].at(-1);
  if (here) log.scrollBy(0, here.getBoundingClientRect().top - log.getBoundingClientRect().top);
  else if (isStep || steered.get(log)?.byPage) log.scrollTop = 0; // a reversed column ends at 0
  steered.set(log, { byPage: Boolean(here), saidSoFar });
}
