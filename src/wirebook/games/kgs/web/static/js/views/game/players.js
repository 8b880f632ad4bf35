// The two players' cards, with their clocks.

import { stoneIcon } from "../../board/drawing.js";
import { playTick } from "../../board/sound.js";
import { h } from "../../dom.js";
import { capitalised, clockTime, counted, overtimeName } from "../../words.js";
import { rankBadge, userLink } from "../parts.js";

/** @import {User} from "../../../../protocol.js" */
/** @import {Player} from "../../model/position.js" */
/** @import {Table} from "../../model/table.js" */

/** @param {Table} table @param {Player} player */
export function playerCard(table, player) {
  const { node, tree } = table;
  const user = table.player(player);
  const score = node.scores[player];
  const active = table.phase === "playing" && table.turn === player;
  const away = table.adjourned && !table.people.has(user.name);
  return h(
    `section.card.player.${player}`,
    { class: active && "active", "aria-label": capitalised(player) },
    h("header.row", {}, stoneIcon(player), table.isBoard ? nameInFile(user, player) : userLink(user)),
    score === undefined
      ? clock(table, player)
      : h("p.figure", {}, h("strong.points", {}, score), h("span.faint", {}, "points")),
    h("p.faint.captures", {}, counted(tree.positionAt(node).captures[player], "capture"), away && " · away"),
  );
}

/** A board's players may be anybody, and need have no profile here. @param {User} user @param {Player} player */
const nameInFile = (user, player) =>
  h("span.user", { title: user.name }, h("bdi.name", {}, user.name || capitalised(player)), rankBadge(user));

/** @param {Table} table @param {Player} player */
function clock(table, player) {
  const face = table.clock(player);
  const { rules } = table.tree;
  if (!face || !rules) return undefined;
  const { seconds, count, urgent, out } = face;
  const periods = count === 1 ? "last period" : `${count} periods`;
  const overtime = rules.timesys === "byo_yomi" ? periods : counted(count, "stone");
  return h(
    "p.figure",
    { role: "timer", class: urgent && table.running === player ? "urgent" : count > 0 && "overtime" },
    h("strong", {}, clockTime(seconds)),
    h(
      "span.faint",
      {},
      out ? "out of time" : count ? overtime : overtimeName(rules) && `+${overtimeName(rules)}`,
    ),
  );
}

let lastTick = 0;

/** Counts the user's last seconds aloud. @param {Table} table */
export function soundClock(table) {
  const face = table.myTurn ? table.clock(table.turn) : undefined;
  const second = Math.ceil(face?.seconds ?? 0);
  if (!face?.urgent || !second || second === lastTick) return;
  lastTick = second;
  playTick();
}
