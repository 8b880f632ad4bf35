// What is happening in a game, in a sentence, and what the user can do about it.

import { h } from "../../dom.js";
import { act } from "../../model/connection.js";
import { opponent } from "../../model/position.js";
import { tableAt } from "../../model/tables.js";
import { PASS } from "../../model/tree.js";
import { notify, openDialog } from "../../screen.js";
import { capitalised, counted } from "../../words.js";
import { PRIMARY, button, confirmation } from "../parts.js";
import { pointsLeftOut } from "./count.js";
import { editing, finished, lastMove, lesson, reviewAlone } from "./study.js";
import { caption } from "./talk.js";

/** @import {Child} from "../../dom.js" */
/** @import {Player} from "../../model/position.js" */
/** @import {Table} from "../../model/table.js" */

/** @typedef {{headline: string, detail?: string | false, aside?: Child, tools?: Child, extra?: Child | Child[], actions?: Child[], alert?: boolean}} Situation */

/** @param {Table} table @param {string} hint From the board. */
export function controls(table, hint) {
  const { headline, detail, aside, tools, extra, actions = [], alert } = situation(table);
  return h(
    "section.card.controls",
    { class: alert && "alert", "aria-label": "Game" },
    h(
      "div.row",
      {},
      h(
        "div.grow",
        { role: "status" },
        h("p.headline", {}, headline),
        h("p.detail", { class: !hint && table.refusal && "error" }, hint || table.refusal || detail),
      ),
      aside,
    ),
    tools,
    table.studying && caption(table),
    h("div.extra", {}, extra),
    // With a new key they are new buttons, which take no press for a moment and inherit no focus.
    actions.some(Boolean) &&
      h(
        "div.actions",
        {
          key: `${table.phase} ${table.undo === "wanted"} ${table.editing} ${table.following || table.phase === "over" || table.studying}`,
        },
        actions,
      ),
  );
}

/** @param {Table} table @returns {Situation} */
function situation(table) {
  if (!table.connected) {
    const detail = table.unanswered
      ? "Your move will be sent when the connection is back."
      : "This is the game as you last saw it.";
    return { headline: "Not connected", detail };
  }
  if (table.editing) return editing(table);
  if (table.phase === "over") return finished(table);
  if (table.phase === "paused") return lesson(table);
  if (table.undo === "wanted") return undoRequest(table);
  if (!table.following) {
    const back = button("Back to the game", () => table.show(table.tree.current), PRIMARY);
    const looking = { headline: `Move ${table.node.moveNumber}`, detail: lastMove(table) };
    // The panel keeps its height, or the buttons for stepping would move from under the pointer.
    return { ...looking, actions: [back, !table.myColour && reviewAlone(table)] };
  }
  return table.phase === "scoring" ? scoring(table) : playing(table);
}

/** @param {Table} table @returns {Situation} */
function playing(table) {
  const { myColour, myTurn, node, tree, turn, unanswered } = table;
  const stonesLeft = tree.handicapLeft(node);
  const headline = unanswered ? "Sending your move…" : myTurn ? "Your move" : `${capitalised(turn)} to play`;
  if (!myColour)
    return {
      headline,
      detail: table.adjourned ? "The game waits for a player to come back." : lastMove(table),
      actions: [reviewAlone(table)],
    };

  let detail = lastMove(table) || `You are ${capitalised(myColour)}.`;
  if (myTurn && node.isPass) detail += " Pass too, and the game is counted.";
  if (stonesLeft) detail = `Black has ${counted(stonesLeft, "handicap stone")} to place.`;
  if (table.undo === "asked") detail = `You have asked ${table.opponentName} for an undo.`;
  if (table.adjourned) detail = `${table.opponentName} is away, and the clocks have stopped.`;

  const hasMoved = node.line.some(({ move }) => move?.player === myColour);
  const giveTime = async () =>
    (await table.giveTime(60)) && notify(`${table.opponentName} gets another minute.`);
  const actions = [
    button("Pass", () => table.play(PASS), { disabled: !myTurn || stonesLeft > 0 || Boolean(unanswered) }),
    button("Undo", () => table.askUndo(), {
      disabled: !hasMoved || table.undo === "asked",
      title: "Ask to take your last move back",
    }),
    tree.rules?.timesys !== "none" &&
      button("+1 min", giveTime, { title: `Give ${table.opponentName} another minute` }),
    resignButton(table, myColour),
    (table.adjourned || tree.rules?.timesys === "none") &&
      claimButton(table, myColour, "Claim the win", myTurn && !table.adjourned),
    table.mayTeach && button("Teach", () => table.teach(true), { title: "Stop play and show variations" }),
  ];
  return { headline, detail, actions, alert: myTurn && !unanswered };
}

/** @param {Table} table @param {Player} player */
function resignButton({ address, channel, opponentName }, player) {
  const resign = () => act("resign_game", { channel, player });
  const asking = confirmation("Resign?", `${opponentName} wins the game.`, "Resign", resign);
  return button("Resign", () =>
    openDialog(() => (tableAt(address)?.phase === "over" ? undefined : asking())),
  );
}

/** @param {Table} table @param {Player} player @param {string} label */
const claimButton = ({ channel }, player, label, disabled = false) =>
  button(label, () => act("claim_win", { channel, player }), {
    disabled,
    title: "If your opponent does not respond",
  });

/** A 2004 client asks for the last move, whoever made it. @param {Table} table */
function whatUndoTakes({ tree, undoTo, myColour }) {
  const taken = tree.current.line.slice(undoTo?.line.length ?? -1);
  if (!taken.some(({ move }) => move?.player === myColour)) return "their last move is taken back";
  return taken.length > 1
    ? "their last move is taken back, and your reply too"
    : "your last move is taken back";
}

/** @param {Table} table @returns {Situation} */
const undoRequest = (table) => ({
  headline: `${table.opponentName} asks for an undo`,
  detail: `If you agree, ${whatUndoTakes(table)}.`,
  actions: [
    button("Allow undo", () => act("grant_undo", { channel: table.channel }), PRIMARY),
    button("Play on", () => table.declineUndo()),
  ],
  alert: true,
});

/** @param {Table} table @returns {Situation} */
function scoring(table) {
  const { myColour, agreement, node } = table;
  const lead = (node.scores.black ?? 0) - (node.scores.white ?? 0);
  const headline = lead ? `${lead > 0 ? "Black" : "White"} leads by ${Math.abs(lead)}` : "The count is even";
  const extra = pointsLeftOut(table);
  if (!myColour) return { headline, detail: "The players are marking dead stones.", extra };
  if (table.disputing) {
    const back = button("Back to the count", () => (table.disputing = false));
    return {
      headline: "Play on",
      detail: "Place a stone, and the game resumes.",
      actions: [back],
      alert: true,
    };
  }
  const agreed = agreement?.[myColour];
  let detail = "Select any dead stones, then accept the score.";
  if (table.countChanged) detail = "The count has changed. Check it, then accept.";
  if (agreement?.[opponent(myColour)]) detail = `${table.opponentName} has accepted this count.`;
  if (agreed) detail = `Waiting for ${table.opponentName} to accept.`;
  const actions = [
    agreed
      ? claimButton(table, myColour, "Claim this count")
      : button("Accept score", () => table.agree(), { ...PRIMARY, disabled: !agreement }),
    button("Resume play", () => (table.disputing = true)),
    resignButton(table, myColour),
  ];
  return { headline, detail, extra, actions, alert: !agreed };
}
