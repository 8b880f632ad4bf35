// A board that takes a point from a mouse, a finger or the keyboard.

import { h } from "../dom.js";
import { redraw } from "../screen.js";
import * as draw from "./drawing.js";
import { onBoard, pointName, samePoint } from "./geometry.js";

/** @import {Point} from "./geometry.js" */
/** @import {Player, Position} from "../model/position.js" */

/**
 * @typedef {object} Scene
 * @property {Position} position
 * @property {draw.Mark[]} marks
 * @property {(Point & {owner: Player})[]} territory
 * @property {(point: Point) => boolean} isDead
 * @property {string} moment An aim is for one moment of the game, and is dropped when this changes.
 * @property {Point & {player?: Player}} [sent] A move that is on its way to the server.
 * @property {boolean} [repeats] A double click is meant as two.
 * @property {Player} [ghost] The stone that choosing an empty point would place.
 * @property {(point: Point) => void} [choose] Absent while the board is only to be looked at.
 */

/** On lines closer than this many pixels a finger can miss, so the first tap only aims. */
const SAFE_TAP = 32;

/** @type {Record<string, Point | undefined>} */
const STEPS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export class Board {
  /** @type {(Point & {by: "mouse" | "finger" | "keys"}) | undefined} */
  aim;
  #touched = false;
  #moment = "";

  /** What to tell somebody whose first tap has only aimed. @param {Scene} scene */
  hint({ position, ghost }) {
    return ghost && this.aim?.by === "finger"
      ? `Tap ${pointName(this.aim, position.size)} again to play it.`
      : "";
  }

  /** @param {Scene} scene */
  view(scene) {
    const { position, ghost, choose } = scene;
    const { size } = position;
    const { sent, moment } = scene;
    if (this.aim?.by === "finger" && (moment !== this.#moment || !choose)) this.aim = undefined;
    this.#moment = moment;
    const aim = choose || this.aim?.by === "keys" ? this.aim : undefined;
    const middle = Math.floor(size / 2);
    const props = {
      viewBox: draw.viewBox(size, draw.marginWithCoordinates(size)),
      class: choose && aim && "aiming",
      tabindex: 0,
      role: "application",
      "aria-label": `Board, ${size} by ${size}. Arrow keys aim, Enter plays, Escape leaves.`,
      onpointerdown: (/** @type {PointerEvent} */ event) => (this.#touched = event.pointerType === "touch"),
      onpointermove: (/** @type {PointerEvent} */ event) => {
        if (event.pointerType !== "touch") this.#aimAt(locate(event, size).point, "mouse");
      },
      onpointerleave: () => this.aim?.by === "mouse" && this.#aimAt(undefined, "mouse"),
      onmousedown: leaveArrowKeysToThePage,
      onclick: (/** @type {MouseEvent} */ event) => this.#click(event, scene),
      onfocus: () => this.#aimAt(this.aim ?? { x: middle, y: middle }, "keys"),
      onblur: () => this.#aimAt(undefined, "keys"),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event, scene),
    };
    return h(
      "div.goban",
      {},
      h(
        "svg.board",
        props,
        draw.grid(
          size,
          scene.marks.filter(({ text }) => text),
        ),
        draw.coordinates(size, aim),
        draw.stones(position, scene.isDead),
        h("g", {}, scene.territory.map(draw.territory)),
        h(
          "g",
          {},
          scene.marks.map((mark) => draw.mark(mark, position.at(mark))),
        ),
        sent && onBoard(sent, size) && h("use.sent", { href: `#${sent.player}`, x: sent.x, y: sent.y }),
        aim && ghost && !position.at(aim) && h("use.ghost", { href: `#${ghost}`, x: aim.x, y: aim.y }),
        aim && aim.by !== "mouse" && h("circle.cursor", { cx: aim.x, cy: aim.y, r: 0.55 }),
      ),
      h(
        "p.spoken",
        { role: "status" },
        aim?.by === "keys" && `${pointName(aim, size)}, ${position.at(aim) ?? "empty"}`,
      ),
    );
  }

  /** @param {Point | undefined} point @param {"mouse" | "finger" | "keys"} by */
  #aimAt(point, by) {
    if (samePoint(point, this.aim) && (!point || by === this.aim?.by)) return;
    this.aim = point && { x: point.x, y: point.y, by };
    redraw();
  }

  /** @param {MouseEvent} event @param {Scene} scene */
  #click(event, { position, ghost, choose, repeats }) {
    const { point, spacing } = locate(event, position.size);
    if (!choose || (event.detail > 1 && !this.#touched && !repeats)) return;
    const isFree = point && !position.at(point);
    const needsAiming = this.#touched && ghost && isFree && spacing < SAFE_TAP && !samePoint(point, this.aim);
    if (this.#touched) this.#aimAt(needsAiming ? point : undefined, "finger");
    if (point && !needsAiming) choose(point);
  }

  /** @param {KeyboardEvent} event @param {Scene} scene */
  #press(event, { position, choose }) {
    const { x, y } = this.aim ?? { x: 0, y: 0 };
    const step = STEPS[event.key];
    if (step) {
      const next = { x: x + step.x, y: y + step.y };
      if (onBoard(next, position.size)) this.#aimAt(next, "keys");
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.aim) choose?.({ x, y });
    } else if (event.key === "Escape") {
      /** @type {SVGElement} */ (event.currentTarget).blur();
    } else return;
    event.preventDefault();
  }
}

/** The point under the pointer, and the pixels between lines. @param {MouseEvent} event @param {number} size */
function locate(event, size) {
  const toScreen = /** @type {DOMMatrix} */ (
    /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()
  );
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
  const point = { x: Math.round(x), y: Math.round(y) };
  return { point: onBoard(point, size) ? point : undefined, spacing: toScreen.a };
}

/** After a click the arrow keys should step through the moves, so nothing keeps the focus. @param {MouseEvent} event */
function leaveArrowKeysToThePage(event) {
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}
