// The parts of a board, as SVG. A point's coordinates are its place in the drawing.

import { h } from "../dom.js";
import { columnName, starPoints } from "./geometry.js";

/** @import {Point} from "./geometry.js" */
/** @import {Player, Position} from "../model/position.js" */

/** @typedef {Point & {shape: keyof typeof SHAPES | "label" | "variation" | "number", text?: string}} Mark */

const SHAPES = {
  last: h("circle", { r: 0.23 }),
  played: h("circle", { r: 0.17 }),
  circle: h("circle", { r: 0.3 }),
  square: h("path", { d: "M-.24-.24h.48v.48h-.48z" }),
  triangle: h("path", { d: "M0-.32L.28.18H-.28z" }),
};

/** @param {number} count */
const range = (count) => [...Array(count).keys()];

/** @param {Point} point */
const moveTo = ({ x, y }) => `translate(${x} ${y})`;

/** The height of the coordinates, so that they look alike on small boards and big. @param {number} size */
const letterSize = (size) => Math.min(0.5, 0.11 + size * 0.015);

/** The wood beyond the outer lines. @param {number} size */
export const marginWithCoordinates = (size) => 0.56 + letterSize(size) * 1.7;

/** @param {number} size @param {number} margin */
export function viewBox(size, margin) {
  const width = size - 1 + 2 * margin;
  return `${-margin} ${-margin} ${width} ${width}`;
}

/** @param {number} size @param {Point[]} [gaps] Points where the lines make room for a letter. */
export function grid(size, gaps = []) {
  const end = size - 1;
  const inner = range(end).slice(1);
  const radius = 0.045 + size * 0.003;
  const holes = gaps.map(({ x, y }) => `M${x - 0.34} ${y - 0.34}h.68v.68h-.68z`).join("");
  return h(
    "g",
    { "clip-path": holes ? "url(#gaps)" : undefined },
    holes &&
      h(
        "clipPath",
        { id: "gaps" },
        h("path", { d: `M-1-1H${size}V${size}H-1z${holes}`, "clip-rule": "evenodd" }),
      ),
    h("path.lines", { d: inner.map((line) => `M0 ${line}H${end}M${line} 0V${end}`).join("") }),
    h("rect.border", { width: end, height: end }),
    h(
      "g.stars",
      {},
      starPoints(size).map(({ x, y }) => h("circle", { cx: x, cy: y, r: radius })),
    ),
  );
}

/** @param {number} size @param {Point} [aim] Its row and column stand out. */
export function coordinates(size, aim) {
  const away = 0.52 + letterSize(size) * 0.8;
  const labels = range(size).flatMap((line) =>
    [-away, size - 1 + away].flatMap((side) => [
      h("text", { x: line, y: side, class: aim?.x === line && "aimed" }, columnName(line)),
      h("text", { x: side, y: line, class: aim?.y === line && "aimed" }, size - line),
    ]),
  );
  return h("g.coordinates", { "font-size": letterSize(size), "aria-hidden": true }, labels);
}

/** @param {Position} position @param {(point: Point) => boolean} [isDead] */
export function stones({ size, stones }, isDead = () => false) {
  const placed = stones.flatMap((player, index) => {
    const point = { x: index % size, y: Math.floor(index / size) };
    return player ? [{ ...point, player, dead: isDead(point) }] : [];
  });
  const alive = placed.filter(({ dead }) => !dead);
  // Each shell's veins run their own way, and the same way at every redraw.
  const veins = alive
    .filter(({ player }) => player === "white")
    .map(({ x, y }) =>
      h("use", { href: "#veins", transform: `${moveTo({ x, y })} rotate(${x * 97 + y * y * 61})` }),
    );
  return h(
    "g",
    {},
    h(
      "g",
      {},
      alive.map(({ x, y }) => h("use", { href: "#shadow", x, y })),
    ),
    h(
      "g.stones",
      {},
      placed.map(({ x, y, player, dead }) => h("use", { href: `#${player}`, x, y, class: dead && "dead" })),
    ),
    h("g", {}, veins),
  );
}

/** @param {Mark} mark @param {Player | undefined} stone The stone beneath it. */
export function mark({ shape, text = "", ...point }, stone) {
  const figure =
    shape === "label" || shape === "variation" || shape === "number"
      ? h("text", { "font-size": Math.min(0.52, 1.2 / text.length) }, text)
      : SHAPES[shape];
  return h(`g.mark.${shape}`, { transform: moveTo(point), class: stone && `on-${stone}` }, figure);
}

/** @param {Point & {owner: Player}} point */
export const territory = ({ x, y, owner }) =>
  h(`rect.territory.${owner}`, { x: x - 0.13, y: y - 0.13, width: 0.26, height: 0.26, rx: 0.04 });

/** A small picture of a board, for lists. @param {number} size */
export const thumbnail = (size) =>
  h("svg.board.thumbnail", { viewBox: viewBox(size, size / 12), "aria-hidden": true }, grid(size));

/** @param {Player} player */
export const stoneIcon = (player) =>
  h(
    "svg.stone-icon",
    { viewBox: "-.47 -.47 .94 .94", role: "img", "aria-label": player },
    h("use", { href: `#${player}` }),
  );
