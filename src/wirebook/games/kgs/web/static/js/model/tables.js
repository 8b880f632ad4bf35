// The games that the user has open, and the messages that keep them up to date.

import { playChime, playStone } from "../board/sound.js";
import { go, linkTo, notify, redraw, route } from "../screen.js";
import { keptAcrossReloads, login } from "../storage.js";
import { duration, resultOf } from "../words.js";
import { answered, exchange, listen, send } from "./connection.js";
import { currentRoom } from "./rooms.js";
import { isMe, session } from "./session.js";
import { Table } from "./table.js";
import { talkIn } from "./tree.js";

/** @import {Gametype, Rules, ServerMessages, TreeRecord} from "../../../protocol.js" */
/** @import {Bookmark} from "./table.js" */

/** As the room to open a game in: join it if it is open, and open nothing. */
const NO_ROOM = 0;
/** How often a pupil who is early for a lesson asks whether its board has opened. */
const KNOCK_MS = 3000;

/** The games in the bar. After a drop or a reload, one that the user only watches is fetched when next visited. */
export const { tabs } = keptAcrossReloads("games", { tabs: /** @type {(Table | Bookmark)[]} */ ([]) });
/** @type {Map<number, Table>} The channels that this connection has joined, offers included. */
const seats = new Map();
/** @type {Set<string>} The addresses being fetched. */
const loading = new Set();
/** The last address that could not be opened, and why. */
export const failure = { address: "", reason: "" };

/** The channel that the user has asked to see. */
let wanted = -1;

export const tables = () => tabs.filter((tab) => tab instanceof Table);

/** @param {string} address */
export const tableAt = (address) => tables().find((table) => table.address === address);

/** Joins a game that is open, and fetches the record of one that is not. @param {string} address */
export async function visitGame(address, { onlyJoin = false } = {}) {
  const known = tabs.find((tab) => tab.address === address);
  if (known instanceof Table && known.connected && !(known.recorded && known.isBoard)) return;
  const valid = /^[1-9]\d*$/.test(address);
  if (!onlyJoin)
    Object.assign(failure, { address: valid ? "" : address, reason: "That is no game's address." });
  if (!valid || loading.has(address)) return;
  loading.add(address);
  const answer = await exchange("load_game", { channel: NO_ROOM, timestamp: Number(address) });
  let reason = answer.lost ? "" : answer.refusal;
  if (answer.heard.load_failed) reason = onlyJoin ? "" : await fetchRecord(address);
  loading.delete(address);
  if (reason) Object.assign(failure, { address, reason });
  else if (known?.editing && tableAt(address)?.recorded && tableAt(address)?.isMyBoard) loadBoard(address);
  redraw();
}

setInterval(() => {
  const { page, subject } = route();
  if (page === "game" && tableAt(subject)?.recorded && session.state === "online" && !document.hidden)
    visitGame(subject, { onlyJoin: true });
}, KNOCK_MS);

/** The token opens private games. It goes in a header, as an address would leave it in logs. @param {string} name */
export const fetchGameFile = (name) =>
  fetch(`games/${name}`, { headers: { Authorization: `Bearer ${login?.token}` } });

/** @param {string} address @returns Why not, if it could not be had. */
async function fetchRecord(address) {
  /** @type {[{fields: ServerMessages["game_record"]}, {fields: ServerMessages["set_tree"]}, {fields: ServerMessages["final_result"]}?]} */
  let messages;
  try {
    const response = await fetchGameFile(`${address}.json`);
    if (!response.ok) return await response.text();
    messages = await response.json();
  } catch {
    return "The server did not answer.";
  }
  if (tableAt(address)?.connected && !tableAt(address)?.recorded) return ""; // it has opened meanwhile
  const [summary, content, count] = messages;
  const [record] = summary.fields.games;
  const table = new Table(NO_ROOM);
  table.recorded = true;
  table.game = { ...record, channel: NO_ROOM, moves: 0, flags: [], observers: 0, saved: true, notes: "" };
  table.update(content.fields.tree);
  if (count) setCount(table, count.fields);
  open(table);
  return "";
}

/** Opens a review of a game, or the user's own board. @param {string} address */
export async function loadBoard(address, alone = false) {
  const channel = currentRoom()?.channel ?? NO_ROOM;
  const { heard } = await exchange(
    "load_game",
    { channel, timestamp: Number(address), flags: alone ? ["private"] : [] },
    {},
  );
  return whole(heard.upd_game?.findLast(({ game }) => isMe(game.owner.name))?.channel);
}

/** @param {number} room @param {Gametype} gametype @param {Rules} rules */
export async function newBoard(room, gametype, rules) {
  const { heard, refusal } = await exchange("new_game", { channel: room, gametype, rules });
  return { board: await whole(heard.new_game?.[0].channel), refusal };
}

/** A table, once all the pieces of its tree have come. @param {number} [channel] */
async function whole(channel = -1) {
  while (seats.get(channel)?.address === "") await answered();
  return seats.get(channel);
}

/** @param {number} channel */
export function watch(channel) {
  const address = seats.get(channel)?.address;
  if (address) return go(linkTo("game", address));
  wanted = channel;
  send("join_game", { channel, user: session.me });
}

/** @param {Table | Bookmark} tab */
export function leaveTab(tab) {
  if (tab instanceof Table && seats.get(tab.channel) === tab) part(tab);
  closeTab(tab);
}

/** @param {Table} table */
function part({ channel }) {
  send("part_game", { channel, name: session.me.name });
  seats.delete(channel);
}

/** @param {Table | Bookmark} tab */
function closeTab(tab) {
  if (!tabs.includes(tab)) return;
  tabs.splice(tabs.indexOf(tab), 1);
  if (isShown(tab.address)) go("#/");
}

/** @param {string} address */
const isShown = (address) => route().page === "game" && route().subject === address;

/** The whole tree has come. @param {Table} table */
function open(table) {
  table.address = table.tree.id;
  if (table.kind === "Review" && table.tree.nodes.length > 1) table.tree.findEnd();
  const earlier = tabs.find(({ address }) => address === table.address);
  tabs[earlier ? tabs.indexOf(earlier) : tabs.length] = table;
  if (earlier) takeOver(table, earlier);
  const started = table.negotiated && table.myColour;
  if (started) playChime();
  if (started || table.channel === wanted) go(linkTo("game", table.address));
  if (table.channel === wanted) wanted = -1;
}

/** Puts the user back at their move, and in control of the board if they were. @param {Table} table @param {Table | Bookmark} earlier */
async function takeOver(table, earlier) {
  const { viewed, talkOrder = [], unanswered } = earlier;
  const { tree } = table;
  tree.transcript.restore(tree.nodes, talkOrder);
  const node = tree.nodes[viewed ?? -1];
  const lessonBegins = earlier instanceof Table && earlier.recorded && !table.recorded;
  const undone = table.phase !== "over" && !tree.played.has(node);
  if (!table.myTurn && !lessonBegins && !undone) table.show(node);
  if (unanswered && (await answered())) table.playAgain(unanswered);
  if (earlier.editing && table.myColour && (await answered()) && !table.teacher) table.teach(true);
}

/** @param {Table} table @param {TreeRecord[]} records */
function change(table, records) {
  const [before, nodesBefore] = [table.tree.current, table.tree.nodes.length];
  const prisoners = () =>
    Object.values(table.tree.positionAt(table.tree.current).captures).reduce((a, b) => a + b);
  const prisonersBefore = prisoners();
  const askedForUndo = table.undo === "asked";
  table.update(records);
  if (table.myColour) records.forEach((record) => relay(table, record));
  const { current } = table.tree;
  const played = current.parent === before || current.id >= nodesBefore;
  if (askedForUndo && played && current.move && current.move.player !== table.myColour) tellDeclined(table);
  if (!played || !current.move || !(isShown(table.address) || table.myColour)) return;
  if (current.isPass) playChime();
  else playStone(prisoners() - prisonersBefore);
}

/** @param {Table} table */
const tellDeclined = (table) => notify(`${table.opponentName} has declined the undo.`);

/** @param {Table} table @param {ServerMessages["final_result"]} fields */
const setCount = (table, fields) => (table.count = { black: fields.blackscore, white: fields.whitescore });

/** @param {Table} table @param {number} id @param {string} comment */
function setComment({ tree }, id, comment) {
  tree.nodes[id].comment = comment;
  tree.transcript.rewrite(tree.nodes[id]);
}

/** Tells a player what they may not see. On a phone the chat is below the fold. @param {Table} table @param {TreeRecord} record */
function relay(table, record) {
  const shown = isShown(table.address);
  if (record.case === "result") {
    playChime();
    if (!shown) notify(`${table.title}: ${resultOf(record.fields.outcome).long}.`);
  } else if (
    record.case === "comment" &&
    (!shown || (!table.studying && matchMedia("(orientation: portrait)").matches))
  ) {
    const { name, text } = talkIn(record.fields.text);
    if (name && !isMe(name)) notify(`${name}: ${text}`);
  }
}

/**
 * A handler for a message about a game that the user is in.
 * @template {{channel: number}} Fields
 * @param {(table: Table, fields: Fields) => void} handle @returns {(fields: Fields) => void}
 */
const atTable = (handle) => (fields) => {
  const table = seats.get(fields.channel);
  if (!table) return;
  table.settleClocks();
  handle(table, fields);
};

listen({
  dropped() {
    for (const table of seats.values()) {
      table.settleClocks();
      table.connected = false;
    }
    seats.clear();
  },
  // A game of the user's that they are not in: unfinished at login, or just ended in their absence.
  upd_game2({ game: { channel, flags, moves, black, white } }) {
    if (flags.includes("scored")) return notify(`${black.name} – ${white.name}: ${resultOf(moves).long}.`);
    if (!tabs.length && !location.hash) wanted = channel;
    send("join_game", { channel, user: session.me });
  },
  upd_observers({ channel, users }) {
    if (!seats.has(channel) && users.some(({ name }) => isMe(name))) seats.set(channel, new Table(channel));
    for (const user of users) seats.get(channel)?.people.set(user.name, user);
  },
  del_observer: atTable((table, { channel, name }) => {
    if (!isMe(name)) return table.people.delete(name);
    seats.delete(channel);
    if (table.address && !table.leaving) notify(`${table.title} has closed, or is no longer open to you.`);
    closeTab(table);
  }),
  upd_game: atTable((table, { game }) => (table.game = game)),
  challenge: atTable((table, { black }) => (table.negotiated ||= black.name !== "")),
  add_tree: atTable((table, { channel, tree }) => {
    table.update(tree);
    send("get_tree", { channel, node: table.tree.nodes.length });
  }),
  set_tree: atTable((table, { tree }) => {
    table.update(tree);
    open(table);
  }),
  upd_tree: atTable((table, { tree }) => table.address && change(table, tree)),
  set_gametime: atTable((table, fields) => {
    table.setClock("black", { time: fields.black_time, count: fields.black_moves });
    table.setClock("white", { time: fields.white_time, count: fields.white_moves });
  }),
  req_undo: atTable((table) => {
    table.undo = "wanted";
    playChime();
  }),
  game_done: atTable((table, fields) => (table.agreement = fields)),
  undo_asked: atTable((table, { text }) => {
    const [name, node] = text.split(" ");
    table.undoTo = table.tree.nodes[Number(node)];
    if (isMe(name)) table.undo = "asked";
  }),
  undo_declined: atTable((table) => {
    if (table.undo === "asked") tellDeclined(table);
    table.undo = undefined;
  }),
  time_added: atTable((table, { text }) =>
    notify(`${table.opponentName} has added ${duration(Number(text))} to your clock.`),
  ),
  may_teach: atTable((table) => (table.mayTeach = true)),
  reviewed: atTable((table, { text }) => {
    const [name, address] = text.split(" ");
    table.review = { name, address };
  }),
  final_result: atTable(setCount),
  set_teacher: atTable((table, { name }) => table.setTeacher(name)),
  teacher_left: atTable((table) => table.setTeacher("")),
  set_comments: atTable((table, { node, comments }) => setComment(table, node, comments)),
  add_comments: atTable((table, { node, comments }) =>
    setComment(table, node, table.tree.nodes[node].comment + comments),
  ),
  more_comments: (fields) => send("more_comments", fields),
  refused({ request, reason }) {
    // A profile's page says so itself, and a room's refusal has been told already.
    if (request !== "req_userinfo" && request !== "req_desc") notify(reason, "error");
  },
});
