// A frame's bytes, and which member holds each of their bits.

import { el } from "./elements.js";
import { hex } from "./words.js";

/** @import { Frame } from "./answers.js" */
/** @typedef {{start: number, end: number, masks?: number[]}} Range */

export const BYTES_A_LINE = 16;
export const BYTES_A_PAGE = 2048;
const HUES = 8;
const MOST_BYTES_AS_BITS = 4;

/** Which bits of the byte at this offset lie in the range. @param {Range | null | undefined} range @param {number} at */
export const maskAt = (range, at) =>
  range && range.start <= at && at < range.end ? (range.masks?.[at - range.start] ?? 0xff) : 0;

export class Bytes {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** Each is NaN if it is hidden. */
    this.values = (frame.hex.match(/../g) ?? []).map((digits) => parseInt(digits, 16));
    /** For each branch, the index of its parent, or -1. @type {number[]} */
    this.parents = [];
    /** For each branch, the class that colours it. @type {string[]} */
    this.looks = [];
    /** For each byte, the innermost branch that holds it, or several bit fields. @type {number[][]} */
    this.owners = [];
    /** @type {number[]} */
    const lineage = [];
    let hue = 0;
    frame.branches.forEach((branch, index) => {
      lineage[branch.depth] = index;
      this.parents.push(lineage[branch.depth - 1] ?? -1);
      const isColoured = branch.kind === "value" && !this.hasParts(index);
      const hasBytes = branch.start < branch.end && !branch.isElsewhere;
      this.looks.push(isColoured && hasBytes ? `hue${hue++ % HUES}` : `grey.${branch.kind}`);
      for (let at = branch.start; at < branch.end && !branch.isElsewhere; at++) {
        const sharers = branch.masks.length
          ? (this.owners[at] ?? []).filter((each) => frame.branches[each].masks.length)
          : [];
        this.owners[at] = [...sharers, index];
      }
    });
  }

  /** @param {number} index */
  hasChildren(index) {
    return this.frame.branches[index + 1]?.depth > this.frame.branches[index].depth;
  }

  /** Whether it has children beside marks such as `(size)`. @param {number} index */
  hasParts(index) {
    const { branches } = this.frame;
    for (let next = index + 1; branches[next]?.depth > branches[index].depth; next++) {
      if (!branches[next].name.startsWith("(")) return true;
    }
    return false;
  }

  /** The bytes that a pointer in this branch leads to. @param {number} index */
  targets(index) {
    const { branches } = this.frame;
    const holder = branches[index]?.name === "(pointer)" ? this.parents[index] : index;
    return branches.filter((branch, at) => branch.isElsewhere && this.parents[at] === holder);
  }

  /** @param {number} at @param {number} bit */
  ownerOfBit(at, bit) {
    return this.owners[at]?.find((index) => (maskAt(this.frame.branches[index], at) >> bit) & 1);
  }

  /** @param {number} first The offset of the page. @param {Range | null} lit @param {Range[]} targets */
  dump(first, lit, targets) {
    const end = Math.min(this.values.length, first + BYTES_A_PAGE);
    const failedAt = this.frame.candidates[this.frame.candidate]?.offset;
    const lines = [];
    for (let start = first; start < end; start += BYTES_A_LINE) {
      const [digits, letters] = [el("span.digits"), el("span.letters")];
      for (let at = start; at < Math.min(end, start + BYTES_A_LINE); at++) {
        const [value, owners] = [this.values[at], this.owners[at] ?? []];
        const owner =
          owners.find((index) => maskAt(this.frame.branches[index], at) & maskAt(lit, at)) ?? owners[0];
        const marks = [
          this.looks[owner] ?? "loose",
          maskAt(lit, at) && "lit",
          targets.some((each) => maskAt(each, at)) && "target",
          owners.length > 1 && "shared",
          at === failedAt && "blamed",
          this.owners[at - 1]?.at(-1) !== owners[0] && "first",
          this.owners[at + 1]?.[0] !== owners.at(-1) && "last",
        ]
          .filter(Boolean)
          .join(".");
        digits.append(el(`b.${marks}`, { "data-byte": at }, isNaN(value) ? "**" : hex(value, 2)));
        letters.append(
          el(
            `b.${maskAt(lit, at) ? "lit" : ""}`,
            { "data-byte": at },
            value >= 32 && value < 127 ? String.fromCharCode(value) : "·",
          ),
        );
      }
      lines.push(el("div.line", {}, el("span.offset", {}, start), digits, letters));
    }
    return lines;
  }

  /** The first bytes of a range, bit by bit. @param {Range | null} shown @param {Range | null} lit */
  bits(shown, lit) {
    const groups = [];
    for (
      let at = shown?.start ?? 0;
      shown && at < Math.min(shown.end, shown.start + MOST_BYTES_AS_BITS, this.values.length);
      at++
    ) {
      const cells = [7, 6, 5, 4, 3, 2, 1, 0].map((bit) => {
        const owner = this.ownerOfBit(at, bit);
        const name = `b.${this.looks[owner ?? -1] ?? "loose"}.${(maskAt(lit, at) >> bit) & 1 ? "lit" : ""}`;
        const title = `byte ${at}, bit ${bit}${owner === undefined ? "" : `: ${this.frame.branches[owner].name}`}`;
        return el(
          name,
          { "data-branch": owner, title },
          isNaN(this.values[at]) ? "*" : (this.values[at] >> bit) & 1,
        );
      });
      groups.push(el("span", {}, cells));
    }
    return [groups, shown && shown.end - shown.start > MOST_BYTES_AS_BITS && "…"];
  }
}

/** Where a member lies, in words. @param {Range} range */
export function extent({ start, end, masks = [] }) {
  if (start === end) return "no bytes";
  const bytes = end - start === 1 ? `byte ${start}` : `bytes ${start}–${end - 1}`;
  const bits = [7, 6, 5, 4, 3, 2, 1, 0].filter((bit) => (masks[0] >> bit) & 1);
  if (end - start > 1 || bits.length % 8 === 0) return bytes;
  return `${bytes}, ${bits.length === 1 ? `bit ${bits[0]}` : `bits ${bits[0]}–${bits.at(-1)}`}`;
}
