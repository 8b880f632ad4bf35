// What is happening in a game, in a sentence, and what the user can do about it.

import { stoneIcon } from "../../board/drawing.js";
import { pointName } from "../../board/geometry.js";
import { h } from "../../dom.js";
import { send } from "../../model/connection.js";
import { PLAYERS, opponent } from "../../model/position.js";
import { isMe } from "../../model/session.js";
import { reviewCopy } from "../../model/tables.js";
import { PASS } from "../../model/tree.js";
import { notify, openDialog } from "../../screen.js";
import { capitalised, counted, resultOf } from "../../words.js";
import { iconButton } from "../icons.js";
import { button, confirmation } from "../parts.js";

/** @import {Child} from "../../dom.js" */
/** @import {Player} from "../../model/position.js" */
/** @import {Table} from "../../model/table.js" */

/** @typedef {{headline: string, detail?: string | false, aside?: Child, extra?: Child, actions?: Child[], alert?: boolean}} Situation */

const PRIMARY = { class: "primary" };

/** @param {Table} table @param {string} hint From the board. */
export function controls(table, hint) {
  const { headline, detail, aside, extra, actions = [], alert } = situation(table);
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
    extra,
    // The key keeps the focus from passing to whichever button takes a pressed one's place.
    actions.some(Boolean) &&
      h(
        "div.actions",
        { key: `${table.phase} ${table.undo === "wanted"} ${table.following || table.editing}` },
        actions,
      ),
  );
}

/** @param {Table} table @returns {Situation} */
function situation(table) {
  if (!table.connected) return { headline: "Not connected", detail: "This is the game as you last saw it." };
  if (table.editing) return editing(table);
  if (table.phase === "over") return finished(table);
  if (table.undo === "wanted") return undoRequest(table);
  if (!table.following) {
    const back = button("Back to the game", () => table.show(table.tree.current), PRIMARY);
    const looking = { headline: `Move ${table.node.moveNumber}`, detail: lastMove(table) };
    // The panel keeps its height, or the buttons for stepping would move from under the pointer.
    return table.myColour && table.phase !== "paused"
      ? { ...looking, actions: [back] }
      : { ...looking, aside: back };
  }
  if (table.phase === "paused")
    return { headline: `${table.teacher} is teaching`, detail: "The clocks have stopped." };
  return table.phase === "scoring" ? scoring(table) : playing(table);
}

/** @param {Table} table */
const opponentName = (table) => table.player(opponent(table.myColour ?? "black")).name;

/** @param {Table} table */
function lastMove({ node, tree }) {
  if (!node.move) return "";
  const what = node.isPass ? "passed" : `played ${pointName(node.move, tree.rules?.size ?? 0)}`;
  return `${capitalised(node.move.player)} ${what}.`;
}

/** @param {Table} table @returns {Situation} */
function playing(table) {
  const { myColour, myTurn, node, tree, channel, turn } = table;
  const stonesLeft = tree.handicapLeft(node);
  const headline = myTurn ? "Your move" : `${capitalised(turn)} to play`;
  if (!myColour)
    return {
      headline,
      detail: table.adjourned ? "The game waits for a player to come back." : lastMove(table),
    };

  let detail = lastMove(table) || `You are ${capitalised(myColour)}.`;
  if (myTurn && node.isPass) detail += " Pass too, and the game is counted.";
  if (stonesLeft) detail = `Black has ${counted(stonesLeft, "handicap stone")} to place.`;
  if (table.undo === "asked") detail = `You have asked ${opponentName(table)} for an undo.`;
  if (table.adjourned) detail = `${opponentName(table)} is away, and the clocks have stopped.`;

  const hasMoved = node.line.some(({ move }) => move?.player === myColour);
  const giveTime = () => table.giveTime(60) && notify(`${opponentName(table)} gets another minute.`);
  const resign = () => send("resign_game", { channel, player: myColour });
  const actions = [
    button("Pass", () => table.play(PASS), { disabled: !myTurn || stonesLeft > 0 }),
    button("Undo", () => table.askUndo(), {
      disabled: !hasMoved || table.undo === "asked",
      title: "Ask to take your last move back",
    }),
    tree.rules?.timesys !== "none" &&
      button("+1 min", giveTime, { title: `Give ${opponentName(table)} another minute` }),
    button("Resign", () =>
      openDialog(confirmation("Resign?", `${opponentName(table)} wins the game.`, "Resign", resign)),
    ),
    (table.adjourned || tree.rules?.timesys === "none") &&
      claimButton(table, myColour, "Claim the win", myTurn && !table.adjourned),
    `${table.game?.type}`.endsWith("teaching") &&
      button("Teach", () => table.teach(true), { title: "Stop play and show variations" }),
  ];
  return { headline, detail, actions, alert: myTurn };
}

/** @param {Table} table @param {Player} player @param {string} label */
const claimButton = ({ channel }, player, label, disabled = false) =>
  button(label, () => send("claim_win", { channel, player }), {
    disabled,
    title: "If your opponent does not respond",
  });

/** @param {Table} table @returns {Situation} */
const undoRequest = (table) => ({
  headline: `${opponentName(table)} asks for an undo`,
  detail: "If you agree, their last move is taken back.",
  actions: [
    button("Allow undo", () => send("grant_undo", { channel: table.channel }), PRIMARY),
    button("Play on", () => (table.undo = undefined)),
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
  if (agreement?.[opponent(myColour)]) detail = `${opponentName(table)} has accepted this count.`;
  if (agreed) detail = `Waiting for ${opponentName(table)} to accept.`;
  const actions = [
    agreed
      ? claimButton(table, myColour, "Claim this count")
      : button("Accept score", () => table.agree(), { ...PRIMARY, disabled: !agreement }),
    button("Resume play", () => (table.disputing = true)),
  ];
  return { headline, detail, extra, actions, alert: !agreed };
}

/** The labels that the server puts on enclosed points which it does not count. */
const LEFT_OUT = {
  seki: "Neither group there has two eyes, so their points and dead stones do not count.",
  fill: "A false eye, which its owner would have to fill, is no territory.",
};

/** Why some points have no owner's mark. @param {Table} table */
function pointsLeftOut({ node }) {
  if (node.scores.black === undefined) return undefined;
  const labels = [...node.marks.values()].map(({ text }) => text);
  const reasons = Object.entries(LEFT_OUT).filter(([label]) => labels.includes(label));
  return h(
    "div.faint",
    {},
    reasons.map(([label, reason]) => h("p", {}, h("strong", {}, `${label}: `), reason)),
    h("p", {}, "Unmarked points are open to both colours, and count for neither."),
  );
}

/** @param {Table} table @returns {Situation} */
function finished(table) {
  const { tree, game, teacher, myColour, count } = table;
  const outcome = tree.result ?? (game?.flags.includes("scored") ? game.moves : undefined);
  const result = outcome === undefined ? undefined : resultOf(outcome);
  const mayReview = !teacher && (myColour || isMe(game?.owner.name ?? ""));
  const verdict =
    myColour && result?.winner && (result.winner === myColour ? "You won." : "Thank you for the game.");
  return {
    headline: result?.long ?? "Demonstration",
    detail: teacher
      ? `${teacher} has the board.`
      : table.following
        ? verdict || lastMove(table)
        : lastMove(table),
    extra: count && !teacher && h("div", {}, countTable(count, tree.rules), pointsLeftOut(table)),
    aside:
      !table.following && teacher && button(`Follow ${teacher}`, () => table.show(tree.current), PRIMARY),
    actions: [
      mayReview && button("Review", () => table.teach(true), { title: "Try variations and add marks" }),
      !mayReview &&
        !table.isBoard &&
        button("Review a copy", () => reviewCopy(table), { title: "Try variations that only you see" }),
      myColour && h("a.button", { href: "#/" }, "Find a game"),
    ],
  };
}

/** @param {NonNullable<Table["count"]>} count @param {Table["tree"]["rules"]} rules */
function countTable(count, rules) {
  const byArea = rules?.ruleset !== "japanese";
  // The server adds to the komi what the rules pay White for handicap stones.
  const paid = count.white.komi - (rules?.komi ?? 0);
  /** @type {[string, number, number][]} */
  const columns = [[byArea ? "Area" : "Territory", count.black.territory, count.white.territory]];
  if (!byArea) columns.push(["Prisoners", count.black.captures, count.white.captures]);
  if (paid > 0) columns.push(["Handicap", 0, paid]);
  columns.push(
    ["Komi", count.black.komi, count.white.komi - paid],
    ["Total", count.black.score, count.white.score],
  );
  const rows = PLAYERS.map((player, index) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, stoneIcon(player)),
      columns.map(([, ...values]) => h("td", {}, values[index])),
    ),
  );
  const heads = columns.map(([name]) => h("th", { scope: "col" }, name));
  return h("table.count", {}, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, rows));
}

/** @param {Table} table @returns {Situation} */
function editing(table) {
  const { tool, tree, node, channel } = table;
  const props = (/** @type {typeof tool} */ name) => ({
    "aria-pressed": tool === name,
    onclick: () => (table.tool = name),
  });
  const marks = /** @type {const} */ (["triangle", "square", "circle", "label"]);
  const tools = h(
    "div.tools",
    { role: "group", "aria-label": "Tools" },
    h(
      "button.quiet",
      { title: "Stone", "aria-label": "Stone", ...props("stone") },
      stoneIcon(tree.turnAt(node)),
    ),
    marks.map((name) => iconButton(name, capitalised(name), props(name))),
  );
  const save = button("Save", () => send("save_game", { channel }), { title: "Keep it on your profile" });
  const finish = button(table.phase === "paused" ? "Play on" : "Done", () => table.teach(false));
  const result = tree.result === undefined ? "" : ` · ${resultOf(tree.result).short}`;
  return {
    headline: `${`${table.game?.type}`.endsWith("demonstration") ? "Demonstration" : "Review"}${result}`,
    detail: table.isPrivateCopy ? "This copy is yours alone." : "Everyone here follows your moves and marks.",
    actions: [tools, !table.game?.saved && save, !table.isBoard && finish],
  };
}
