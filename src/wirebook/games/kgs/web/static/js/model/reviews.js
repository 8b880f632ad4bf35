// Starting, sharing and discarding a review, of a game on this server or of an SGF file.

import { go, linkTo, notify } from "../screen.js";
import { capitalised } from "../words.js";
import { command, exchange, send } from "./connection.js";

import { currentRoom } from "./rooms.js";
import { leaveTab, loadBoard, newBoard } from "./tables.js";

/** @import {ClientMessages, Rules} from "../../../protocol.js" */
/** @import {Table} from "./table.js" */

/**
 * Opens a review at the move shown. Of the user's own closed board, it opens that board again.
 * @param {Table} table @param {{alone?: boolean}} [options]
 */
export async function review(table, { alone = false } = {}) {
  const { id } = table.node;
  const board = await loadBoard(table.address, alone);
  if (!board) return;
  if (board.editing) board.show(board.tree.nodes[id]);
  go(linkTo("game", board.address));
  const goesOn = table.phase !== "over" || (table.isBoard && !table.recorded) || table.teacher;
  if (!goesOn) leaveTab(table);
}

/** @param {Table} board @param {boolean} hidden */
export function setPrivacy({ channel }, hidden) {
  send("set_privacy", { channel, private: hidden });
  send("save_game", { channel }); // or a link to an untouched board would lead nowhere tomorrow
}

/** @param {Table} board */
export async function discard(board) {
  const { address } = board;
  board.leaving = true;
  board.leaving = await command(`discard ${address}`);
  if (!board.leaving) return;
  if (board.recorded) leaveTab(board);
  notify("Deleted.");
}

/** @typedef {{error: string, needs?: "encoding" | "number"}} Problem `needs` is the option that would help. */
/** @typedef {{size: number, pieces: {fields: ClientMessages["set_tree"]}[], left_out: string[]}} Upload */

/** @type {Record<string, string | undefined>} */
const PROPERTIES = { AR: "arrows", LN: "lines", BL: "clocks", WL: "clocks", OB: "clocks", OW: "clocks" };

/**
 * The server reads the file, and the page sends what it holds to a new board.
 * @param {File} file @param {{hidden: boolean, encoding: string, number: string}} options
 * @returns {Promise<Problem | undefined>}
 */
export async function openFile(file, { hidden, ...options }) {
  /** @type {Upload | Problem} */
  const read = await fetch(`sgf?${new URLSearchParams(options)}`, { method: "POST", body: file })
    .then(async (response) =>
      response.headers.get("Content-Type") === "application/json"
        ? response.json()
        : { error: `the server answered ${response.status} ${response.statusText}` },
    )
    .catch(() => ({ error: "the file did not reach the server" }));
  if ("error" in read) return { ...read, error: `${capitalised(read.error)}.` };

  /** @type {Rules} */
  const rules = {
    ruleset: "japanese",
    size: read.size,
    handicap: 0,
    komi: 0,
    timesys: "none",
    time: 0,
    interval: 0,
    count: 0,
  };
  // It is private until it is whole, as the server takes no more pieces once somebody has come in.
  const { board, refusal } = await newBoard(currentRoom()?.channel ?? 0, "private_editing", rules);
  if (!board) return { error: refusal };
  for (const { fields } of read.pieces) {
    const { refusal } = await exchange("set_tree", { ...fields, channel: board.channel });
    if (!refusal) continue;
    board.leaving = true;
    if (board.connected) command(`discard ${board.address}`);
    return { error: refusal };
  }
  board.tree.findEnd();
  setPrivacy(board, hidden);
  go(linkTo("game", board.address));
  const leftOut = new Set(read.left_out.map((name) => PROPERTIES[name] ?? name));
  if (leftOut.size) notify(`Left out of this file: ${[...leftOut].join(", ")}.`);
}
