// Stepping through a game: buttons, a slider, keys and the tree of variations.

import { h } from "../../dom.js";
import { iconButton } from "../icons.js";

/** @import {Table} from "../../model/table.js" */
/** @import {Tree, TreeNode} from "../../model/tree.js" */

/** The part of the tree on screen, in nodes. */
const WINDOW = { columns: 13, lanes: 3 };

/** The line through the node shown, from the root to its end. @param {Table} table */
function lineShown({ node, tree }) {
  const { line } = node;
  for (let next = tree.next(node); next; next = tree.next(next)) line.push(next);
  return line;
}

/** @param {Table} table @param {number} steps */
function step(table, steps) {
  const line = lineShown(table);
  table.show(line[Math.max(0, Math.min(line.length - 1, line.indexOf(table.node) + steps))]);
}

/** To the neighbouring branch at the nearest fork, here or earlier. @param {Table} table @param {number} steps */
function switchVariation(table, steps) {
  const { node } = table;
  const { places } = layout(table.tree);
  if (steps > 0 && node === table.tree.end && node.children[0]) return table.show(node.children[0]);
  const branch = node.line.findLast(({ parent }) => parent && parent.children.length > 1);
  const siblings = branch?.parent?.children.toSorted((a, b) => places[a.id].lane - places[b.id].lane);
  if (branch && siblings) table.show(siblings[siblings.indexOf(branch) + steps]);
}

/** @type {Record<string, ((table: Table) => void) | undefined>} */
const KEYS = {
  ArrowLeft: (table) => step(table, -1),
  ArrowRight: (table) => step(table, 1),
  PageUp: (table) => step(table, -10),
  PageDown: (table) => step(table, 10),
  Home: (table) => step(table, -Infinity),
  End: (table) => step(table, Infinity),
  ArrowUp: (table) => switchVariation(table, -1),
  ArrowDown: (table) => switchVariation(table, 1),
};

/** @param {Table} table @param {KeyboardEvent} event */
export function stepByKey(table, event) {
  const action = KEYS[event.key];
  const typing = event.target instanceof Element && event.target.closest("input, dialog");
  if (!action || typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action(table);
}

/** @param {Table} table */
export function moveBar(table) {
  const line = lineShown(table);
  const index = line.indexOf(table.node);
  /** @param {import("../icons.js").Icon} icon @param {string} label @param {number} steps */
  const stepper = (icon, label, steps) =>
    iconButton(icon, label, { onclick: () => step(table, steps), disabled: !line[index + Math.sign(steps)] });
  return h(
    "div.row.repeats",
    {},
    stepper("first", "First move (Home)", -Infinity),
    stepper("back", "Back (←)", -1),
    h("input", {
      type: "range",
      "aria-label": "Move",
      max: line.length - 1,
      value: index,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        table.show(line[target.valueAsNumber]),
    }),
    h("span.number", { title: "Move number" }, table.node.moveNumber),
    stepper("forward", "Forward (→)", 1),
    stepper("last", "Last move (End)", Infinity),
  );
}

/** @type {WeakMap<Tree, {places: {column: number, lane: number}[], lanes: number, end?: TreeNode}>} */
const layouts = new WeakMap();

/** A column and a lane for each node. The game, or else the longest line, runs along the top. @param {Tree} tree */
function layout(tree) {
  const { nodes, played, end } = tree;
  const known = layouts.get(tree);
  if (known?.places.length === nodes.length && known.end === end) return known;

  // Children are numbered after their parents, so one pass from the end measures every branch.
  const lengths = nodes.map(() => 0);
  for (const { id, parent } of nodes.toReversed()) {
    if (parent) lengths[parent.id] = Math.max(lengths[parent.id], lengths[id] + 1);
  }
  const places = nodes.map(() => ({ column: 0, lane: 0 }));
  /** @type {number[]} The first free lane of each column. */
  const free = [];
  const starts = [nodes[0]];
  for (let start; (start = starts.pop());) {
    const first = start.parent ? places[start.parent.id].column + 1 : 0;
    const length = played.has(start) ? played.size : lengths[start.id] + 1;
    const span = [Math.max(0, first - 1), first + length]; // with the column of its fork
    const lane = free
      .slice(span[0] + 1, span[1])
      .reduce((a, b) => Math.max(a, b), start.parent ? places[start.parent.id].lane + 1 : 0);
    /** @type {TreeNode | undefined} */
    let node = start;
    for (let column = first; node; column++) {
      places[node.id] = { column, lane };
      /** @type {TreeNode[]} */
      const shortestFirst = node.children.toSorted((a, b) => lengths[b.id] - lengths[a.id]).reverse();
      node = played.has(node) ? tree.next(node) : shortestFirst.at(-1);
      starts.push(...shortestFirst.filter((child) => child !== node));
    }
    for (let column = span[0]; column < span[1]; column++)
      free[column] = Math.max(free[column] ?? 0, lane + 1);
  }
  const made = { places, end, lanes: free.reduce((a, b) => Math.max(a, b)) };
  layouts.set(tree, made);
  return made;
}

/** The tree around the node shown. @param {Table} table */
export function variationTree(table) {
  const { places, lanes } = layout(table.tree);
  if (lanes < 2 && !table.editing) return undefined;
  const { played } = table.tree;
  const here = places[table.node.id];
  const height = Math.min(lanes, WINDOW.lanes);
  const left = Math.max(0, here.column - Math.floor(WINDOW.columns / 2));
  const top = Math.max(0, Math.min(here.lane - 1, lanes - height));
  const near = table.tree.nodes.filter(
    ({ id }) => places[id].column >= left && places[id].column <= left + WINDOW.columns,
  );
  const edges = near.map(({ id, parent }) => {
    const [from, to] = [places[parent?.id ?? id], places[id]];
    return `M${from.column} ${from.lane}V${Math.max(from.lane, to.lane - 1)}L${to.column} ${to.lane}`;
  });
  const stones = near.map((node) =>
    h(
      "g.node",
      {
        class: node.move?.player,
        transform: `translate(${places[node.id].column} ${places[node.id].lane})`,
        onclick: () => table.show(node),
      },
      h("circle", { r: 0.37 }),
      h("text", {}, node.isPass ? "–" : node.move && node.moveNumber),
      node.comment && h("circle.commented", { cx: 0.3, cy: -0.3, r: 0.1 }),
    ),
  );
  const picture = h(
    "svg.tree",
    {
      viewBox: `${left - 0.5} ${top - 0.5} ${WINDOW.columns} ${height}`,
      role: "img",
      "aria-label":
        "Variations, under the moves that were played. The up and down arrows switch between them.",
    },
    played.size > 0 && h("rect.trunk", { x: -0.5, y: -0.5, width: played.size, height: 1, rx: 0.5 }),
    h("rect.here", { x: here.column - 0.5, y: here.lane - 0.5, width: 1, height: 1, rx: 0.25 }),
    h("path", { d: edges.join("") }),
    stones,
  );
  return h("section.card.variations", {}, picture);
}
