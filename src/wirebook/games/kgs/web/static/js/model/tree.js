// A game's tree, built from the server's records.

import { onBoard } from "../board/geometry.js";
import { Position, opponent } from "./position.js";
import { Transcript } from "./transcript.js";

/** @import {Mark} from "../board/drawing.js" */
/** @import {Point} from "../board/geometry.js" */
/** @import {Rules, TreeRecord} from "../../../protocol.js" */
/** @import {Reading} from "./clock.js" */
/** @import {Player} from "./position.js" */

export const PASS = { x: 255, y: 255 };

/** @param {Point} point */
export const keyOf = ({ x, y }) => `${x},${y}`;

/** @param {unknown} colour @returns {Player | undefined} */
const asPlayer = (colour) => (colour === "black" || colour === "white" ? colour : undefined);

/** Who speaks in a line of a comment, if it has the form `name [rank]: text`. @param {string} line */
export function talkIn(line) {
  const [, name = "", text = line] = /^([\w-]{1,10}) \[[^\]]*\]: (.*)/.exec(line) ?? [];
  return { name, text };
}

export class TreeNode {
  /** @type {TreeNode[]} */
  children = [];
  /** @type {(Point & {player: Player}) | undefined} */
  move;
  /** @type {(Point & {stone?: Player})[]} */
  setup = [];
  /** @type {Map<string, Mark>} One to a point, as on the server. */
  marks = new Map();
  /** @type {Map<string, Point & {owner: Player}>} */
  territory = new Map();
  /** @type {Set<string>} */
  dead = new Set();
  /** @type {Partial<Record<Player, number>>} */
  scores = {};
  /** @type {Partial<Record<Player, Reading>>} */
  clocks = {};
  comment = "";
  /** @type {TreeNode | undefined} The child on the line that was last shown. */
  favourite;

  /** @param {number} id @param {TreeNode} [parent] */
  constructor(id, parent) {
    this.id = id;
    this.parent = parent;
    parent?.children.push(this);
  }

  get isPass() {
    return this.move?.x === PASS.x;
  }

  /** The nodes from the root to this one. */
  get line() {
    const nodes = [];
    for (let node = /** @type {TreeNode | undefined} */ (this); node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  get moveNumber() {
    return this.line.filter((node) => node.move).length;
  }

  /** Makes the way forward lead here, from where its variation starts. */
  favour() {
    for (const node of this.line) if (node.parent) node.parent.favourite = node;
  }
}

export class Tree {
  /** @type {TreeNode[]} */
  nodes = [];
  /** @type {Rules | undefined} */
  rules;
  /** @type {Partial<Record<Player, {name?: string, rank?: number}>>} */
  players = {};
  /** Names the game for good, as its channel does not. */
  id = "";
  /** @type {number | undefined} */
  result;
  transcript = new Transcript();
  /** @type {TreeNode | undefined} Where play ended, or stands. A demonstration has no such node. */
  end;
  /** @type {{end: TreeNode | undefined, nodes: Set<TreeNode>} | undefined} */
  #played;
  #selected = 0;
  /** @type {{node: TreeNode, position: Position} | undefined} */
  #replayed;

  get current() {
    return this.nodes[this.#selected];
  }

  /** The moves that were played, as against those that were taken back or tried out. */
  get played() {
    const { end } = this;
    if (!this.#played || this.#played.end !== end) this.#played = { end, nodes: new Set(end?.line) };
    return this.#played.nodes;
  }

  /** The way forward. It never leaves the moves that were played. @param {TreeNode} node @returns {TreeNode | undefined} */
  next(node) {
    if (this.played.has(node)) return node.children.find((child) => this.played.has(child));
    return node.favourite ?? node.children[0];
  }

  /** The played move from which a node's variation starts, if it is in one. @param {TreeNode} node */
  forkOf(node) {
    return this.played.has(node) ? undefined : node.line.findLast((one) => this.played.has(one));
  }

  /** For an SGF file with no result to mark the end. In it, each node's first child is the move that was played. */
  findEnd() {
    if (this.end) return;
    for (this.end = this.nodes[0]; this.end.children[0];) this.end = this.end.children[0];
  }

  /** @param {TreeRecord[]} records */
  apply(records) {
    this.#replayed = undefined;
    for (const record of records) this.#apply(record);
  }

  /** @param {TreeNode} node */
  positionAt(node) {
    if (this.#replayed?.node === node) return this.#replayed.position;
    const position = new Position(this.rules?.size ?? 19);
    for (const { setup, move } of node.line) {
      for (const point of setup) position.set(point, point.stone);
      if (move && onBoard(move, position.size)) position.play(move, move.player);
    }
    this.#replayed = { node, position };
    return position;
  }

  /** The handicap stones that Black has yet to place, where the rules leave their places free. @param {TreeNode} node */
  handicapLeft(node) {
    const { handicap = 0, ruleset } = this.rules ?? {};
    return ruleset === "japanese" || handicap < 2 ? 0 : Math.max(0, handicap - node.moveNumber);
  }

  /** @param {TreeNode} node @returns {Player} */
  turnAt(node) {
    const last = node.line.findLast(({ move }) => move)?.move;
    if (this.handicapLeft(node)) return "black";
    if (last) return opponent(last.player);
    return (this.rules?.handicap ?? 0) >= 2 ? "white" : "black";
  }

  /** @param {TreeRecord} record */
  #apply({ case: kind, fields }) {
    const node = this.current;
    const player = "colour" in fields ? asPlayer(fields.colour) : undefined;
    switch (kind) {
      case "add_node":
        this.#selected = this.nodes.length;
        this.nodes.push(new TreeNode(this.#selected, this.nodes[fields.parent]));
        break;
      case "select_node":
      case "set_current":
        this.#selected = fields.node;
        break;
      case "move":
        if (player) node.move = { x: fields.x, y: fields.y, player };
        break;
      case "set_stone":
        node.setup.push({ x: fields.x, y: fields.y, stone: player });
        break;
      case "clock":
        if (player) node.clocks[player] = fields;
        break;
      case "comment":
        node.comment += fields.text;
        this.transcript.add(node, fields.text);
        break;
      case "circle":
      case "triangle":
      case "square":
      case "label":
        node.marks.set(keyOf(fields), { ...fields, shape: kind });
        break;
      case "remove_circle":
      case "remove_triangle":
      case "remove_square":
      case "remove_label":
        node.marks.delete(keyOf(fields));
        break;
      case "territory":
        if (player) node.territory.set(keyOf(fields), { x: fields.x, y: fields.y, owner: player });
        break;
      case "remove_territory":
        node.territory.delete(keyOf(fields));
        break;
      case "dead":
        node.dead.add(keyOf(fields));
        break;
      case "remove_dead":
        node.dead.delete(keyOf(fields));
        break;
      case "score":
        if (player) node.scores[player] = fields.points;
        break;
      case "result":
        this.result = fields.outcome;
        if (node.parent || !node.children.length) this.end = node;
        break;
      case "rules":
        this.rules = fields.rules;
        break;
      case "player_name":
      case "player_rank":
        if (player) this.players[player] = { ...this.players[player], ...fields };
        break;
      case "game_id":
        this.id = fields.text;
        break;
    }
  }
}
