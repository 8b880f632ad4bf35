// A press often puts another button, or the board, in its own place. So for a moment a shield lies where it
// was, and takes the second half of a double click.

import { h } from "./dom.js";
import { redraw } from "./screen.js";

const DOUBLE_CLICK_MS = 500;
const REACH = 24; // pixels

/** @type {{x: number, y: number} | undefined} */
let pressed;
let timer = 0;

/** Sees every click first. What is meant to be pressed again and again has the class `repeats`. @param {MouseEvent} event */
export function raiseShield(event) {
  const { target, clientX: x, clientY: y, detail: byPointer } = event;
  if (!byPointer || !(target instanceof Element)) return;
  if (pressed && Math.hypot(x - pressed.x, y - pressed.y) < REACH) {
    event.preventDefault(); // it came before the shield could be drawn
    return event.stopPropagation();
  }
  if (!target.closest("button, a, .notice") || target.closest(".repeats")) return;
  pressed = { x, y };
  clearTimeout(timer);
  timer = setTimeout(() => {
    pressed = undefined;
    redraw();
  }, DOUBLE_CLICK_MS);
}

/** All outside a modal dialog is inert, so a dialog needs a shield of its own. */
export function shield() {
  if (!pressed) return "";
  const { x, y } = pressed;
  const place = { left: `${x - REACH}px`, top: `${y - REACH}px`, width: `${2 * REACH}px` };
  return h("div.shield", {
    key: pressed,
    mounted: (/** @type {HTMLElement} */ element) => Object.assign(element.style, place),
    onmousedown: (/** @type {MouseEvent} */ event) => event.preventDefault(), // which keeps the focus
  });
}
