// How a game was counted.

import { stoneIcon } from "../../board/drawing.js";
import { h } from "../../dom.js";
import { PLAYERS } from "../../model/position.js";

/** @import {Table} from "../../model/table.js" */

/** @param {NonNullable<Table["count"]>} count @param {Table["tree"]["rules"]} rules */
export function countTable(count, rules) {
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

/** The labels that the server puts on enclosed points which it does not count. */
const LEFT_OUT = {
  seki: "Neither group there has two eyes, so their points and dead stones do not count.",
  fill: "A false eye, which its owner would have to fill, is no territory.",
};

/** Why some points have no owner's mark. @param {Table} table */
export function pointsLeftOut({ node }) {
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
