// The chosen frame as hex and as a tree, each lighting up the other.

import { Bytes, BYTES_A_LINE, BYTES_A_PAGE } from "./bytes.js";
import { branchRow, findings, heading, member, selection, trouble } from "./details.js";
import { byId, el, fill, on } from "./elements.js";
import { clamped, grouped } from "./words.js";

/** @import { Frame } from "./answers.js" */
/** @import { Range } from "./bytes.js" */

const MOST_OPEN_ROWS = 40;

export class Inspector {
  #box = byId("inspector");
  /** @type {Bytes | null} */
  #bytes = null;
  /** Of the chosen member. It stays chosen from frame to frame. */
  #path = "";
  #chosen = -1;
  #hovered = -1;
  #isOverBits = false;
  /** @type {{anchor: number, head: number} | null} Selected bytes, which take the place of a chosen member. */
  #selected = null;
  #isDragging = false;
  #pressedAt = 0;
  #page = 0;
  /** @type {Map<string, boolean>} The paths that the user has opened or closed. */
  #folds = new Map();
  /** @type {boolean[]} */
  #open = [];

  constructor() {
    const box = this.#box;
    on(box, "pointerdown", "fold", (index) => this.#fold(+index, !this.#open[+index]));
    on(box, "pointerdown", "branch", (index) => this.#choose(+index));
    on(box, "pointerdown", "byte", (at, event) => {
      this.#isDragging = true;
      this.#select(+at, event.shiftKey);
    });
    on(box, "click", "page", (page) => this.#change(() => (this.#page = +page)));
    on(box, "click", "range", (range) => {
      const [start, end] = range.split(" ").map(Number);
      this.#selectRange(start, end - 1);
    });
    box.addEventListener("pointerover", (event) => this.#hover(/** @type {Element} */ (event.target)));
    box.addEventListener("pointerleave", () => this.#hover(box));
    addEventListener("pointerup", () => (this.#isDragging = false));
  }

  get frame() {
    return this.#bytes?.frame;
  }

  /** The index of the chosen branch, or -1. */
  get chosen() {
    return this.#chosen;
  }

  /** @param {Frame | null} frame */
  show(frame) {
    const before = this.frame;
    this.#bytes = frame && new Bytes(frame);
    if (!frame) return fill(this.#box);
    const isAlike = frame.heading === before?.heading && frame.size === before.size;
    if (!isAlike) [this.#selected, this.#page] = [null, 0];
    this.#hovered = -1;
    this.#open = this.#opening(/** @type {Bytes} */ (this.#bytes));
    this.#chosen = this.#selected ? -1 : frame.branches.findIndex((branch) => branch.path === this.#path);
    this.#reveal(this.#chosen);
    this.#draw();
  }

  focus() {
    /** @type {HTMLElement | null} */ (
      this.#box.querySelector(".tree:not(:empty)") ?? this.#box.querySelector(".dump")
    )?.focus();
    if (this.#chosen < 0 && !this.#selected && this.frame?.branches.length) this.#choose(0);
  }

  /** Acts on a key in the tree or the hex, and says whether it did. @param {KeyboardEvent} event */
  press({ key, shiftKey, target }) {
    const bytes = this.#bytes;
    if (!bytes || !(target instanceof Element)) return false;
    if (target.closest(".dump")) {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -BYTES_A_LINE, ArrowDown: BYTES_A_LINE }[key];
      const at = this.#selected?.head ?? this.#range?.start;
      if (step)
        this.#selectRange(
          shiftKey ? (this.#selected?.anchor ?? at ?? 0) : null,
          at === undefined ? 0 : at + step,
        );
      return Boolean(step);
    }
    if (!target.closest(".tree")) return false;
    const [rows, chosen] = [this.#rows(bytes), this.#chosen];
    const step = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[key];
    if (step) this.#choose(rows[clamped(rows.indexOf(chosen) + step, 0, rows.length - 1)] ?? -1);
    else if (chosen < 0) return false;
    else if (key === "ArrowRight") this.#fold(chosen, true);
    else if (key !== "ArrowLeft") return false;
    else if (this.#open[chosen]) this.#fold(chosen, false);
    else if (bytes.parents[chosen] >= 0) this.#choose(bytes.parents[chosen]);
    return true;
  }

  /** @returns {Range | null} */
  get #range() {
    if (!this.#selected) return this.frame?.branches[this.#chosen] ?? null;
    const { anchor, head } = this.#selected;
    return { start: Math.min(anchor, head), end: Math.max(anchor, head) + 1 };
  }

  /** Small frames are open throughout, large ones as far as there is room, and a failure always. @param {Bytes} bytes */
  #opening(bytes) {
    const { branches } = bytes.frame;
    const sizes = branches.map(() => 0);
    for (const parent of bytes.parents) if (parent >= 0) sizes[parent]++;
    let room = MOST_OPEN_ROWS;
    return branches.map(({ path, kind, value }, index) => {
      const saysAll = !bytes.hasParts(index) || value.startsWith("[");
      const isOpen = this.#folds.get(path) ?? (kind === "failed" || (!saysAll && sizes[index] <= room));
      if (isOpen) room -= sizes[index];
      return isOpen && sizes[index] > 0;
    });
  }

  /** The indexes of the branches that are not folded away. @param {Bytes} bytes */
  #rows(bytes) {
    const shown = new Set([-1]);
    bytes.parents.forEach(
      (parent, index) => shown.has(parent) && (parent < 0 || this.#open[parent]) && shown.add(index),
    );
    return [...shown].slice(1);
  }

  /** @param {number} index */
  #reveal(index) {
    for (let at = this.#bytes?.parents[index] ?? -1; at >= 0; at = this.#bytes?.parents[at] ?? -1)
      this.#open[at] = true;
  }

  /** @param {number} index @param {boolean} isOpen */
  #fold(index, isOpen) {
    if (!this.#bytes?.hasChildren(index)) return;
    this.#folds.set(this.#bytes.frame.branches[index].path, isOpen);
    this.#change(() => (this.#open[index] = isOpen));
  }

  /** @param {number} index */
  #choose(index) {
    const branch = this.frame?.branches[index];
    if (!branch) return;
    [this.#chosen, this.#path, this.#selected, this.#hovered] = [index, branch.path, null, -1];
    this.#reveal(index);
    this.#drawAround(branch.start);
  }

  /** A byte stands for its member, unless it is not yet understood. @param {number} at @param {boolean} goesOn */
  #select(at, goesOn) {
    const owner = this.#bytes?.owners[at]?.[0] ?? -1;
    const kind = this.frame?.branches[owner]?.kind;
    this.#pressedAt = goesOn ? (this.#selected?.anchor ?? this.#pressedAt) : at;
    if (goesOn || !kind || kind === "unknown" || kind === "failed") this.#selectRange(this.#pressedAt, at);
    else this.#choose(owner);
  }

  /** @param {number | null} anchor @param {number} head */
  #selectRange(anchor, head) {
    head = clamped(head, 0, (this.#bytes?.values.length ?? 0) - 1);
    [this.#selected, this.#chosen, this.#hovered] = [{ anchor: anchor ?? head, head }, -1, -1];
    this.#drawAround(head);
  }

  /** @param {Element} target */
  #hover(target) {
    const at = target.getAttribute("data-byte");
    if (this.#isDragging) {
      if (at !== null && (this.#selected || +at !== this.#pressedAt)) this.#selectRange(this.#pressedAt, +at);
      return;
    }
    const pointed = target.closest("[data-branch]")?.getAttribute("data-branch") ?? -1;
    const owner = at === null ? +pointed : (this.#bytes?.owners[+at]?.[0] ?? -1);
    // Lighting up all that is not understood would drown a selection in it.
    const index = at !== null && this.frame?.branches[owner]?.kind === "unknown" ? -1 : owner;
    if (index === this.#hovered) return;
    this.#isOverBits = Boolean(target.closest(".bits"));
    this.#change(() => (this.#hovered = index));
  }

  /** @param {() => unknown} change */
  #change(change) {
    change();
    this.#draw();
  }

  /** @param {number} at */
  #drawAround(at) {
    this.#page = Math.floor(clamped(at, 0, (this.#bytes?.values.length ?? 0) - 1) / BYTES_A_PAGE);
    this.#draw();
    for (const selector of [`[data-byte="${at}"]`, ".branch[aria-selected=true]"]) {
      this.#box.querySelector(selector)?.scrollIntoView({ block: "nearest" });
    }
  }

  #draw() {
    const bytes = this.#bytes;
    if (!bytes) return;
    const { frame } = bytes;
    const [range, start] = [this.#range, this.#page * BYTES_A_PAGE];
    const lit = frame.branches[this.#hovered] ?? range;
    const targets = bytes.targets(this.#hovered < 0 ? this.#chosen : this.#hovered);
    const asBits = (this.#isOverBits ? range : lit) ?? { start, end: bytes.values.length };
    const hidden = !frame.hex;
    fill(
      this.#box,
      heading(frame),
      trouble(frame),
      el(
        "div.dump",
        { tabindex: 0, role: "group", "aria-label": "Hex", hidden },
        bytes.dump(start, lit, targets),
      ),
      el("div.bits", { hidden }, bytes.bits(asBits, lit), this.#pager(bytes.values.length)),
      this.#tree(bytes),
      el("div.about", {}, el("section", {}, this.#about(bytes)), findings(frame, range)),
    );
  }

  /** @param {Bytes} bytes */
  #tree(bytes) {
    const [rows, chosen] = [this.#rows(bytes), this.#chosen];
    let lit = this.#hovered < 0 ? (bytes.owners[this.#selected?.head ?? -1]?.[0] ?? -1) : this.#hovered;
    while (lit >= 0 && !rows.includes(lit)) lit = bytes.parents[lit]; // It is folded away in this row.
    const current = chosen >= 0 && `branch-${chosen}`;
    return el(
      "div.tree",
      { tabindex: 0, role: "tree", "aria-label": "Members", "aria-activedescendant": current },
      rows.map((at) =>
        branchRow(bytes, at, { isOpen: this.#open[at], isChosen: at === chosen, isLit: at === lit }),
      ),
    );
  }

  /** @param {Bytes} bytes */
  #about(bytes) {
    const [{ frame }, range] = [bytes, this.#range];
    if (range && this.#selected) return selection(bytes, range);
    const branch = frame.branches[this.#chosen];
    const isPuzzle = branch?.kind === "unknown" && !branch.isCoded && branch.start < branch.end;
    return [
      member(frame, this.#chosen),
      isPuzzle && selection(bytes, branch),
      this.#chosen < 0 &&
        frame.isLeft &&
        frame.hex &&
        el("p.faint", {}, "Select bytes to see them as the usual types."),
    ];
  }

  /** @param {number} size */
  #pager(size) {
    const [page, start] = [this.#page, this.#page * BYTES_A_PAGE];
    const end = Math.min(size, start + BYTES_A_PAGE);
    return (
      size > BYTES_A_PAGE &&
      el(
        "div.pager",
        {},
        el("button", { "data-page": page - 1, disabled: page === 0, "aria-label": "Earlier bytes" }, "‹"),
        `${grouped(start)}–${grouped(end - 1)}`,
        el("button", { "data-page": page + 1, disabled: end === size, "aria-label": "Later bytes" }, "›"),
      )
    );
  }
}
