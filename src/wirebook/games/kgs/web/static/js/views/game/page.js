// A game's page: the board, and the panels beside it.

import { Board } from "../../board/board.js";
import { onBoard, samePoint } from "../../board/geometry.js";
import { h } from "../../dom.js";
import { failure, tableAt } from "../../model/tables.js";
import { keyOf } from "../../model/tree.js";
import { controls } from "./controls.js";
import { moveBar, variationTree } from "./moves.js";
import { playerCard } from "./players.js";
import { about } from "./sharing.js";
import { comments } from "./talk.js";

/** @import {Scene} from "../../board/board.js" */
/** @import {Mark} from "../../board/drawing.js" */
/** @import {Table} from "../../model/table.js" */

/** @type {WeakMap<Table, Board>} A point aimed at in one game must not be played in another. */
const boards = new WeakMap();

/** @param {string} address */
export function gamePage(address) {
  const table = tableAt(address);
  if (failure.address === address && (!table?.connected || table.recorded))
    return h("main.profile", {}, h("p.empty", { role: "alert" }, failure.reason));
  if (!table) return h("main.profile");
  const studying = table.phase === "over" || table.phase === "paused" || !table.following;
  const board = boards.get(table) ?? new Board();
  boards.set(table, board);
  const shown = scene(table, studying);
  return h(
    "main.game",
    { key: address, class: table.studying ? "study lesson" : table.phase === "over" && "study" },
    board.view(shown),
    h("div.players", {}, playerCard(table, "black"), playerCard(table, "white")),
    controls(table, board.hint(shown)),
    h("section.card.moves", { "aria-label": "Moves" }, moveBar(table)),
    studying && variationTree(table),
    h("section.card.talk", {}, about(table), comments(table)),
  );
}

/** @param {Table} table @param {boolean} studying @returns {Scene} */
function scene(table, studying) {
  const { node, tree } = table;
  const position = tree.positionAt(node);
  /** @type {Mark[]} */
  const marks = [...node.marks.values()];
  const hint = (/** @type {Mark} */ mark) =>
    marks.some((other) => keyOf(other) === keyOf(mark)) || marks.push(mark);
  // A variation's stones are numbered, as in a book.
  const fork = tree.forkOf(node);
  const tried = fork ? node.line.slice(fork.line.length).flatMap(({ move }) => move ?? []) : [];
  const numbered = tried.map((move, index) => ({ ...move, text: `${index + 1}` })).reverse();
  for (const move of numbered) {
    if (onBoard(move, position.size) && position.at(move) === move.player) hint({ ...move, shape: "number" });
  }
  if (node.move && !node.isPass) hint({ ...node.move, shape: "last" });
  const ahead = tree.next(node);
  if (studying && node.children.some((child) => child !== ahead)) {
    let letters = 0;
    for (const child of node.children) {
      if (!child.move || child.isPass) continue;
      if (tree.played.has(child)) hint({ ...child.move, shape: "played" });
      else hint({ ...child.move, shape: "variation", text: String.fromCharCode(97 + (letters++ % 26)) });
    }
  }
  return {
    position,
    marks,
    territory: [...node.territory.values()],
    isDead: (point) => node.dead.has(keyOf(point)),
    sent:
      table.unanswered && table.following
        ? { ...table.unanswered, player: table.editing ? table.stoneColour : table.myColour }
        : undefined,
    moment: `${node.id} ${table.undo} ${Boolean(table.unanswered)} ${table.tool}`,
    ...(table.connected && interaction(table)),
  };
}

/** What a click on the board does now. @param {Table} table @returns {Pick<Scene, "ghost" | "choose" | "repeats">} */
function interaction(table) {
  const { node, tree, myColour, phase } = table;
  if (table.editing) {
    return {
      ghost: table.tool === "stone" ? table.stoneColour : undefined,
      repeats: table.tool === "setup",
      choose: (point) => table.useTool(point),
    };
  }
  if (phase === "over" && node.children.length > 1)
    return { choose: (point) => table.show(node.children.find(({ move }) => samePoint(move, point))) };
  if (!myColour || !table.following || table.unanswered) return {};
  if (table.myTurn || (phase === "scoring" && table.disputing))
    return { ghost: myColour, choose: (point) => table.play(point) };
  if (phase === "scoring")
    return { choose: (point) => tree.positionAt(node).at(point) && table.toggleDead(point) };
  return {};
}
