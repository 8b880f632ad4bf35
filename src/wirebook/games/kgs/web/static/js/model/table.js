// One game that the user has joined: what the server has said of it, and where the user is looking.

import { samePoint } from "../board/geometry.js";
import { notify } from "../screen.js";
import { resultOf } from "../words.js";
import { face } from "./clock.js";
import { act, command, exchange } from "./connection.js";
import { PLAYERS, opponent } from "./position.js";
import { isMe, session } from "./session.js";
import { Tree, keyOf } from "./tree.js";

/** @import {Point} from "../board/geometry.js" */
/** @import {Game, Scorevalues, ServerMessages, TreeRecord, User} from "../../../protocol.js" */
/** @import {Reading} from "./clock.js" */
/** @import {Player} from "./position.js" */
/** @import {Order} from "./transcript.js" */
/** @import {TreeNode} from "./tree.js" */

/** @typedef {"stone" | "setup" | "triangle" | "square" | "circle" | "label"} Tool */

/**
 * What is left of a table after a reload.
 * @typedef {{address: string, title: string, viewed?: number, editing: boolean, talkOrder?: Order, unanswered?: Move}} Bookmark
 * @typedef {Point & {after: number, nodes: number}} Move `after` is the node that it answers, in a tree of so many.
 */

/** In `game_done`'s id, above the count's own number. */
const COUNT_CHANGED = 2 ** 31;

export class Table {
  tree = new Tree();
  /** The id in the page's address, once the whole tree has come. */
  address = "";
  /** After a drop it stays on screen, until the server sends the game anew. */
  connected = true;
  /** The user is only looking at its record: it has no channel, and nobody knows. */
  recorded = false;
  /** The user has asked for its end, and need not be told. */
  leaving = false;
  /** @type {Game | undefined} */
  game;
  /** @type {Map<string, User>} */
  people = new Map();
  teacher = "";
  /** The user offered this teaching game, and so may stop it for a lesson. */
  mayTeach = false;
  /** @type {{name: string, address: string} | undefined} Somebody's review of this game. */
  review;
  /** The user joined it while it was still an offer. */
  negotiated = false;
  /** @type {ServerMessages["game_done"] | undefined} */
  agreement;
  /** @type {Record<Player, Scorevalues> | undefined} */
  count;
  /** @type {"asked" | "wanted" | undefined} By the user, or by the opponent. */
  undo;
  /** @type {TreeNode | undefined} Where it would lead. */
  undoTo;
  /** Why the user's last move was refused. */
  refusal = "";
  /** @type {Tool} */
  tool = "stone";
  /** The editor wants the next stone to be of the other colour. */
  swapped = false;
  /** While scoring, whether a click plays on instead of marking. */
  disputing = false;
  /** @type {TreeNode | undefined} Set while the user is away from the node that everyone sees. */
  #viewed;
  /** @type {Move | undefined} A move that the server has yet to answer. */
  unanswered;
  /** @type {Partial<Record<Player, {reading: Reading, used: number}>>} */
  #clocks = {};
  #since = performance.now();

  /** @param {number} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /** @returns {Bookmark} */
  toJSON() {
    const { address, title, viewed, editing, talkOrder, unanswered } = this;
    return { address, title, viewed, editing, talkOrder, unanswered };
  }

  get talkOrder() {
    return this.tree.transcript.order;
  }

  get title() {
    const [black, white] = PLAYERS.map((player) => this.player(player).name);
    if (this.myColour) return `vs ${this.myColour === "black" ? white : black}`;
    if (!this.isBoard) return `${black} – ${white}`;
    return black && white ? `${this.kind}: ${black} – ${white}` : this.kind;
  }

  get kind() {
    return `${this.game?.type}`.endsWith("demonstration") ? "Demonstration" : "Review";
  }

  get viewed() {
    return this.#viewed?.id;
  }

  get node() {
    return this.#viewed ?? this.tree.current;
  }

  get following() {
    return this.node === this.tree.current;
  }

  /** A demonstration or a review, as against a game between two players. */
  get isBoard() {
    return /demonstration|editing/.test(`${this.game?.type}`);
  }

  get isPrivate() {
    return `${this.game?.type}`.startsWith("private_");
  }

  get isMyBoard() {
    return isMe(this.game?.owner.name ?? "");
  }

  get result() {
    const outcome = this.tree.result ?? (this.game?.flags.includes("scored") ? this.game.moves : undefined);
    return outcome === undefined ? undefined : resultOf(outcome);
  }

  /** @returns {"playing" | "scoring" | "paused" | "over"} A board is never in play. */
  get phase() {
    if (this.isBoard || this.recorded || this.result) return "over";
    if (this.teacher) return "paused";
    return this.tree.current?.scores.black === undefined ? "playing" : "scoring";
  }

  /** @returns {Player | undefined} */
  get myColour() {
    return this.isBoard ? undefined : PLAYERS.find((player) => isMe(this.game?.[player].name ?? ""));
  }

  get opponentName() {
    return this.player(opponent(this.myColour ?? "black")).name;
  }

  /** It is being gone over, as against played or having just ended. */
  get studying() {
    return Boolean(this.teacher) || this.isBoard || this.recorded;
  }

  get turn() {
    return this.tree.turnAt(this.tree.current);
  }

  get myTurn() {
    return this.connected && this.phase === "playing" && this.turn === this.myColour;
  }

  /** The opponent is waiting for a move or an answer. */
  get needsMe() {
    const { myColour, agreement } = this;
    const toAgree = this.phase === "scoring" && myColour && !agreement?.[myColour];
    return (
      this.myTurn || (this.connected && Boolean(toAgree || (this.undo === "wanted" && this.phase !== "over")))
    );
  }

  get editing() {
    return isMe(this.teacher);
  }

  get adjourned() {
    return this.phase !== "over" && Boolean(this.game?.flags.includes("adjourned"));
  }

  /** Somebody had agreed to a count that has changed since. */
  get countChanged() {
    return (this.agreement?.id ?? 0) >= COUNT_CHANGED;
  }

  /** @param {Player} player @returns {User} */
  player(player) {
    const listed = this.game?.[player];
    const { name = "", rank = 0 } = this.tree.players[player] ?? {};
    return listed?.name ? (this.people.get(listed.name) ?? listed) : { name, rank, flags: ["rank_settled"] };
  }

  /** @returns {Player | undefined} */
  get running() {
    return this.address && this.connected && this.phase === "playing" && !this.adjourned
      ? this.turn
      : undefined;
  }

  /** The clock as it stands or, once the game is over, as it stood at the move shown. @param {Player} player */
  clock(player) {
    const { rules } = this.tree;
    if (!rules || rules.timesys === "none") return undefined;
    const { winner, short = "" } = this.result ?? {};
    if (short.endsWith("+T") && winner !== player && this.node === this.tree.end)
      return { seconds: 0, count: 0, urgent: false, out: true };
    const live = this.#clocks[player];
    if (live && (this.phase !== "over" || (this.following && !this.teacher))) {
      const thinking = this.running === player ? (performance.now() - this.#since) / 1000 : 0;
      return face(rules, live.reading, live.used + thinking);
    }
    const recorded = this.node.line.findLast(({ clocks }) => clocks[player])?.clocks[player];
    return recorded
      ? face(rules, recorded, 0)
      : { seconds: rules.time || rules.interval, count: 0, urgent: false };
  }

  /** Books the time so far to the running clock. Call it before any change that could stop or switch it. */
  settleClocks() {
    const now = performance.now();
    const clock = this.running && this.#clocks[this.running];
    if (clock) clock.used += (now - this.#since) / 1000;
    this.#since = now;
  }

  /** @param {Player} player @param {Reading} reading */
  setClock(player, reading) {
    this.#clocks[player] = { reading, used: 0 };
  }

  /** @param {TreeRecord[]} records */
  update(records) {
    const before = this.tree.current;
    this.tree.apply(records);
    const { current } = this.tree;
    // A new count's id comes in a message of its own, and the old one would be refused.
    if (records.some((record) => record.case === "score")) this.agreement = undefined;
    if (current === this.#viewed) this.#viewed = undefined;
    if (this.phase === "playing" || this.phase === "scoring") this.tree.end = current;
    if (current === before) return;
    Object.assign(this, {
      unanswered: undefined,
      undo: undefined,
      refusal: "",
      disputing: false,
      swapped: false,
    });
    // A player must never miss the opponent's move, a pupil follows the teacher, and an undone move is gone.
    const undone = this.phase !== "over" && !this.editing && !this.tree.played.has(this.node);
    if (this.myTurn || (this.teacher && !this.editing) || undone) this.#viewed = undefined;
    if (this.following) current.favour();
    for (const player of PLAYERS) {
      const reading = current.parent === before && current.clocks[player];
      if (reading) this.setClock(player, reading);
    }
  }

  /** Looks at a node. The editor takes everyone along. @param {TreeNode | undefined} node */
  show(node) {
    if (!node || node === this.node) return;
    node.favour();
    this.refusal = "";
    this.swapped = false;
    this.#viewed = node === this.tree.current && !this.editing ? undefined : node;
    if (this.editing) this.#edit([]);
  }

  /** If the connection drops first, the move stays `unanswered`, to be sent again. @param {Point} point */
  async play({ x, y }) {
    if (this.editing ? samePoint({ x, y }, this.unanswered) : this.unanswered) return;
    const move = (this.unanswered = { x, y, after: this.tree.current.id, nodes: this.tree.nodes.length });
    this.refusal = "";
    const { refusal, lost } = await exchange(
      "game_move",
      { channel: this.channel, x, y },
      { quiet: true, urgent: true },
    );
    if (lost || this.unanswered !== move) return;
    this.unanswered = undefined;
    this.refusal = refusal;
  }

  /** @param {Move} move One that went into a connection which then dropped. */
  playAgain(move) {
    const { current, nodes } = this.tree;
    if (nodes.slice(move.nodes).some((node) => samePoint(node.move, move))) return; // it had arrived
    if (current.id === move.after && (this.myTurn || this.editing)) this.play(move);
    else notify(`${this.title}: your last move did not reach the server.`, "error");
  }

  /** @param {Point} point */
  toggleDead({ x, y }) {
    act("mark_dead", { channel: this.channel, x, y, dead: !this.tree.current.dead.has(keyOf({ x, y })) });
  }

  agree() {
    if (this.agreement) act("game_done", { channel: this.channel, id: this.agreement.id % COUNT_CHANGED });
  }

  async askUndo() {
    this.undo = "asked";
    if (!(await act("req_undo", { channel: this.channel }))) this.undo = undefined;
  }

  declineUndo() {
    this.undo = undefined;
    command(`decline ${this.channel}`);
  }

  /** @param {number} seconds */
  giveTime(seconds) {
    return act("add_time", {
      channel: this.channel,
      time: seconds,
      player: opponent(this.myColour ?? "black"),
    });
  }

  /** Takes control of the board, at the move shown, or gives it up. @param {boolean} wanted */
  teach(wanted) {
    this.handTo(wanted ? session.me.name : "");
  }

  /** @param {string} name */
  handTo(name) {
    act("set_teacher", { channel: this.channel, name });
  }

  /** @param {string} name */
  setTeacher(name) {
    this.teacher = name;
    if (this.editing && !this.following) this.#edit([]);
  }

  /** The colour of the editor's next stone. A problem's set-up does not say whose turn it is, but its answer does. */
  get stoneColour() {
    const { node, tree } = this;
    const usual = (!node.move && tree.next(node)?.move?.player) || tree.turnAt(node);
    return this.swapped ? opponent(usual) : usual;
  }

  /** @param {Point} point */
  #tryMove({ x, y }) {
    const { node, tree, stoneColour: colour } = this;
    const known = node.children.find(({ move }) => samePoint(move, { x, y }) && move?.player === colour);
    if (known) return this.show(known);
    if (colour === tree.turnAt(node)) {
      this.#viewed = undefined;
      this.play({ x, y });
    } else if (!tree.positionAt(node).at({ x, y })) this.#branch({ case: "move", fields: { colour, x, y } });
  }

  /** Turns a point from empty to black, white and empty again. @param {Point} point */
  #setUp({ x, y }) {
    const { node, tree } = this;
    const stone = tree.positionAt(node).at({ x, y });
    /** @type {TreeRecord} */
    const record = {
      case: "set_stone",
      fields: { colour: !stone ? "black" : stone === "black" ? "white" : "none", x, y },
    };
    if (node.move || node.children.length || tree.played.has(node)) this.#branch(record);
    else this.#edit([record]);
  }

  /** @param {TreeRecord} record What the new node holds. */
  #branch(record) {
    this.#edit([{ case: "add_node", fields: { parent: this.node.id } }, record]);
    this.#viewed = undefined;
  }

  /** Uses the editor's tool on a point. @param {Point} point */
  useTool({ x, y }) {
    const { node, tool } = this;
    if (tool === "stone") return this.#tryMove({ x, y });
    if (tool === "setup") return this.#setUp({ x, y });
    const marked = node.marks.get(keyOf({ x, y }))?.shape === tool;
    if (tool !== "label") return this.#edit([{ case: marked ? `remove_${tool}` : tool, fields: { x, y } }]);
    const used = [...node.marks.values()].map(({ text }) => text);
    const text = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !used.includes(letter)) ?? "?";
    this.#edit([{ case: marked ? "remove_label" : "label", fields: { x, y, text } }]);
  }

  /** @param {TreeRecord[]} records */
  #edit(records) {
    act("upd_tree", {
      channel: this.channel,
      tree: [{ case: "set_current", fields: { node: this.node.id } }, ...records],
    });
  }
}
