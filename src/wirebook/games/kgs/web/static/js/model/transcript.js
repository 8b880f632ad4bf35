// A game's talk in the order in which it was said. The tree files it under moves, and after an undo or in a
// review, a later line can belong to an earlier move.

/** @import {TreeNode} from "./tree.js" */

/** @typedef {{node: TreeNode, text: string}} Passage What was said at one move, with nothing in between. */
/** @typedef {[node: number, length: number][]} Order */

export class Transcript {
  /** @type {Passage[]} */
  passages = [];

  /** @param {TreeNode} node @param {string} text */
  add(node, text) {
    const last = this.passages.at(-1);
    if (last?.node === node) last.text += text;
    else if (text) this.passages.push({ node, text });
  }

  /** The node's comment has been sent anew, with the watchers' lines in it. @param {TreeNode} node */
  rewrite(node) {
    const place = this.passages.findIndex((passage) => passage.node.id >= node.id);
    this.passages.splice(place < 0 ? this.passages.length : place, 0, { node, text: node.comment });
    const kept = this.passages.at(place);
    this.passages = this.passages.filter((passage) => passage.node !== node || passage === kept);
  }

  /** @returns {Order} */
  get order() {
    return this.passages.map(({ node, text }) => [node.id, text.length]);
  }

  /** The server sends talk move by move. This brings back the order from before a reload. @param {TreeNode[]} nodes @param {Order} order */
  restore(nodes, order) {
    const rest = nodes.map(({ comment }) => comment);
    this.passages = [];
    for (const [id, length] of order) {
      if (rest[id]?.[length - 1] !== "\n") continue;
      this.add(nodes[id], rest[id].slice(0, length));
      rest[id] = rest[id].slice(length);
    }
    rest.forEach((text, id) => text && this.add(nodes[id], text));
  }
}
