// The panel of a game that is over or stopped for a lesson: going over it, alone or with others.

import { stoneIcon } from "../../board/drawing.js";
import { pointName } from "../../board/geometry.js";
import { h } from "../../dom.js";
import { review } from "../../model/reviews.js";
import { isMe } from "../../model/session.js";
import { closeDialog, linkTo, openDialog } from "../../screen.js";
import { capitalised } from "../../words.js";
import { iconButton } from "../icons.js";
import { PRIMARY, button, dialog } from "../parts.js";
import { countTable, pointsLeftOut } from "./count.js";
import { share } from "./sharing.js";

/** @import {Table, Tool} from "../../model/table.js" */
/** @import {TreeNode} from "../../model/tree.js" */
/** @import {Situation} from "./controls.js" */

/** @param {Table} table @param {TreeNode} node */
const moveName = ({ tree }, { move, isPass }) =>
  !move || isPass ? "a pass" : pointName(move, tree.rules?.size ?? 0);

/** @param {Table} table */
export function lastMove(table) {
  const { node } = table;
  if (!node.move) return "";
  return `${capitalised(node.move.player)} ${node.isPass ? "passed" : `played ${moveName(table, node)}`}.`;
}

/** Where the move shown stands to the game that was played. @param {Table} table */
function whereabouts(table) {
  const { tree, node } = table;
  const [fork, next] = [tree.forkOf(node), tree.next(node)];
  if (fork)
    return fork.moveNumber ? `A variation after move ${fork.moveNumber}.` : "A variation from the start.";
  if (!next?.move || !tree.played.has(next) || node.children.length < 2) return lastMove(table);
  return `The game went on with ${moveName(table, next)}.`;
}

/** @param {Table} table */
function backToTheGame(table) {
  const fork = table.tree.forkOf(table.node);
  return fork && button("Back to the game", () => table.show(fork));
}

/** @param {Table} table */
export const reviewAlone = (table) =>
  button("Review alone", () => review(table, { alone: true }), {
    title: "Try variations on a copy that only you see",
  });

/** @param {Table} table */
function boardTitle({ kind, result, isPrivate }) {
  const title = isPrivate ? `Private ${kind.toLowerCase()}` : kind;
  return result?.winner ? `${title} · ${result.short}` : title;
}

/** @param {Table} table @returns {Situation} */
export function finished(table) {
  const { tree, teacher, myColour, count, result, following } = table;
  const verdict =
    myColour && result?.winner && (result.winner === myColour ? "You won." : "Thank you for the game.");
  const state = teacher
    ? `${teacher} ${table.people.has(teacher) ? "has the board" : "is away"}.`
    : table.recorded && table.isBoard
      ? `By ${table.game?.owner.name}.`
      : "";
  const justEnded = following && !table.studying && table.node === tree.end;
  return {
    headline: table.isBoard ? boardTitle(table) : (result?.long ?? "Unfinished"),
    detail: (justEnded && verdict) || `${state} ${whereabouts(table)}`.trim(),
    extra: [
      count && !teacher && h("div", {}, countTable(count, tree.rules), pointsLeftOut(table)),
      invitation(table),
    ],
    aside: teacher ? !following && followButton(table) : backToTheGame(table),
    actions: [
      ...waysToReview(table),
      myColour && !table.studying && h("a.button", { href: "#/" }, "Find a game"),
    ],
  };
}

/** @param {Table} table */
const followButton = (table) =>
  button(`Follow ${table.teacher}`, () => table.show(table.tree.current), PRIMARY);

/** @param {Table} table */
function invitation({ review, teacher }) {
  if (!review || teacher || isMe(review.name)) return undefined;
  const join = h("a.button.primary", { href: linkTo("game", review.address) }, "Join");
  return h("p.row", {}, h("span.grow", {}, `${review.name} has opened a review of this game.`), join);
}

/** @param {Table} table */
function waysToReview(table) {
  const { recorded, teacher, isMyBoard } = table;
  const title = "Show variations and marks to all who follow the link";
  if (recorded && isMyBoard) return [button("Continue", () => review(table), { ...PRIMARY, title })];
  if (!recorded && (isMyBoard || table.myColour))
    return [button(teacher ? "Take the board" : "Review", () => table.teach(true), { title })];
  return [
    !(teacher && table.isBoard) && button("Review", () => review(table), { title }),
    reviewAlone(table),
  ];
}

/** What a pupil sees while a teaching game is stopped. @param {Table} table @returns {Situation} */
export const lesson = (table) => ({
  headline: `${table.teacher} is teaching`,
  detail: table.tree.forkOf(table.node) ? whereabouts(table) : "The clocks have stopped.",
  aside: !table.following && followButton(table),
  actions: [table.mayTeach && button("Take the board", () => table.teach(true))],
});

/** @param {Table} table @returns {Situation} */
export function editing(table) {
  const others = [...table.people.keys()].filter((name) => !isMe(name));
  const audience = others.length
    ? "Everyone here follows you."
    : table.isPrivate
      ? "Nobody else is here."
      : "Share the link, and others follow you.";
  const inVariation = table.tree.forkOf(table.node) || table.node.children.length > 1;
  return {
    headline: table.phase === "paused" ? "Lesson" : boardTitle(table),
    detail: (inVariation && table.tree.end && whereabouts(table)) || audience,
    aside: backToTheGame(table),
    tools: tools(table),
    actions: [
      button("Share", () => share(table), { title: "Copy the link that leads others here" }),
      others.length > 0 &&
        button("Hand over", () => openDialog(() => handOverDialog(table)), {
          title: "Let somebody else move",
        }),
      !table.isMyBoard && button(table.phase === "paused" ? "Play on" : "Done", () => table.teach(false)),
    ],
  };
}

/** @param {Table} table */
function tools(table) {
  const props = (/** @type {Tool} */ name) => ({
    "aria-pressed": table.tool === name,
    onclick: () => (table.tool = name),
  });
  const stone = {
    ...props("stone"),
    title: "Play stones. Press again for the other colour.",
    "aria-label": "Stone",
    onclick: () => (table.tool === "stone" ? (table.swapped = !table.swapped) : (table.tool = "stone")),
  };
  const marks = /** @type {const} */ (["triangle", "square", "circle", "label"]);
  return h(
    "div.tools",
    { role: "group", "aria-label": "Tools" },
    h("button.quiet", stone, stoneIcon(table.stoneColour)),
    iconButton("setup", "Set up", {
      ...props("setup"),
      title: "Set up: a point turns black, white and empty",
    }),
    marks.map((name) => iconButton(name, capitalised(name), props(name))),
  );
}

/** @param {Table} table */
function handOverDialog(table) {
  if (!table.editing || !table.connected) return undefined;
  const choice = (/** @type {string} */ name) =>
    button(name, () => (table.handTo(name), closeDialog()), { key: name });
  return dialog(
    { title: "Hand the board to" },
    h("div.actions", {}, [...table.people.keys()].filter((name) => !isMe(name)).map(choice)),
  );
}
