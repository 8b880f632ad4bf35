// The parts of the inspector that are words: its heading, a failure, the tree, a member and a selection.

import { extent } from "./bytes.js";
import { el } from "./elements.js";
import { guesses } from "./guesses.js";
import { clock, counted, day } from "./words.js";

/** @import { Frame } from "./answers.js" */
/** @import { Bytes, Range } from "./bytes.js" */

/** @param {Frame} frame */
export function heading(frame) {
  const { status, origin, time, ends, phase } = frame;
  const titles = {
    decoded: frame.heading,
    unknown: frame.heading,
    failed: "Does not fit",
    noise: "Noise",
    fault: "Not read",
  };
  const facts = [
    `frame ${frame.number}`,
    frame.place[0] > 0 && `packet ${frame.place[0]}`,
    time !== null && `${day(time)} ${clock(time)}`,
    ends && (origin === "server" ? ends.toReversed() : ends).join(" → "),
    phase && `in phase ${phase}`,
    ...Object.entries(frame.remembered).map(([name, value]) => `${name} = ${value}`),
  ];
  return el(
    "header",
    {},
    el(
      "div",
      {},
      el(`h2.${status}`, {}, titles[status]),
      origin && el(`span.origin.${origin}`, {}, origin),
      el("span.size", {}, status !== "noise" && frame.size > 0 && counted(frame.size, "byte")),
      !["noise", "fault"].includes(status) &&
        el("button", { "data-act": "example", title: "Copy as an <example> (e)" }, "Copy example"),
      frame.hex &&
        el("button", { "data-act": "hex", title: "Copy as hex (c)", "aria-label": "Copy hex" }, "Hex"),
    ),
    el(
      "p.facts",
      {},
      facts.map((fact) => fact && el("span", {}, fact)),
    ),
  );
}

/** Why it does not decode, with how far each candidate got. @param {Frame} frame */
export function trouble({ status, heading, summary, candidates, candidate, size, isHidden, remark }) {
  const cause = status === "noise" && summary.match(/ \((.* at byte \d+: .*)\)$/)?.[1];
  const isUnexplained = status !== "decoded" && status !== "unknown" && !candidates.length;
  return el(
    "div.trouble",
    {},
    isUnexplained && el(`p.${status}`, {}, heading, cause && `. It looked like a frame, but: ${cause}`),
    candidates.map(({ name, offset, path, reason }, index) =>
      el(
        "button.candidate",
        { "data-candidate": index, "aria-pressed": `${index === candidate}` },
        el("code", {}, name),
        el("span.reach", {}, el("i", { style: `width: ${(100 * Math.min(offset, size)) / (size || 1)}%` })),
        el("small", {}, `to byte ${offset}`),
        el("span.reason", {}, path && el("code", {}, `${path}: `), reason),
      ),
    ),
    isHidden &&
      el(
        "p.faint",
        {},
        "What may be a secret is hidden. To see it, run the viewer with ",
        el("code", {}, "--show-secrets"),
        ".",
      ),
    remark && el("p.faint", {}, remark),
  );
}

/** @param {Bytes} bytes @param {number} index @param {{isOpen: boolean, isChosen: boolean, isLit: boolean}} state */
export function branchRow(bytes, index, { isOpen, isChosen, isLit }) {
  const { name, depth, kind, value, type, isCoded, isElsewhere, unit } = bytes.frame.branches[index];
  const hasChildren = bytes.hasChildren(index);
  return el(
    `div.branch.${bytes.looks[index]}.${isLit ? "lit" : ""}`,
    {
      id: `branch-${index}`,
      role: "treeitem",
      "data-branch": index,
      "aria-level": depth + 1,
      "aria-selected": `${isChosen}`,
      "aria-expanded": hasChildren && `${isOpen}`,
      style: `--depth: ${Math.min(depth, 8)}`,
    },
    el("span.name", {}, el("i.fold", { "data-fold": hasChildren && index }), el("i.swatch"), name),
    el("span.value", {}, kind === "failed" ? !hasChildren && "fails here" : value),
    isCoded && el("span.mark", {}, "coded"),
    isElsewhere && el("span.mark", {}, "by pointer"),
    el("span.type", {}, type),
    unit !== null && bytes.frame.name
      ? el("i.plot", { "data-plot": index, title: "Plot over time (p)" }, sparkline())
      : el("i.plot"),
  );
}

const sparkline = () => el("svg", { viewBox: "0 0 14 10" }, el("path", { d: "M1 8 5 3l3 4 5-6" }));

/** @param {Frame} frame @param {number} index */
export function member(frame, index) {
  const branch = frame.branches[index];
  if (!branch) return frame.about.map((text) => el("p", {}, text));
  const notes = [
    branch.type,
    extent(branch),
    branch.isCoded && "coded, so the hex is not its plain bytes",
    branch.isElsewhere && "reached by a pointer",
    ...branch.notes,
  ];
  return [
    el(
      "h3",
      {},
      el("code", {}, branch.path),
      frame.name && branch.unit !== null && el("button", { "data-plot": index }, "Plot"),
      frame.name &&
        branch.literal !== null &&
        el("button", { "data-alike": index, title: "Frames with this value (f)" }, "Filter"),
    ),
    branch.value.length > 24 && el("p.whole", {}, branch.value),
    el(
      "p.facts",
      {},
      notes.map((note) => note && el("span", {}, note)),
    ),
    (frame.prose[branch.about] ?? []).map((text) => el("p", {}, text)),
  ];
}

/** @param {Bytes} bytes @param {Range} range */
export function selection({ values, frame }, range) {
  const rows = guesses(values, range.start, range.end);
  const hasOrders = rows.some((row) => row.length > 2);
  return [
    el("h3", {}, range.end - range.start > 1 ? `${extent(range)} as` : `from byte ${range.start} as`),
    rows.length === 0
      ? el("p.faint", {}, "None of the usual types. Select up to 8 bytes for numbers.")
      : el(
          `table.guesses.${frame.little ? "little" : "big"}`,
          {},
          hasOrders && el("tr", {}, el("th"), el("th", {}, "big-endian"), el("th", {}, "little-endian")),
          rows.map(([name, ...cells]) =>
            el(
              "tr",
              {},
              el("th", {}, name),
              cells.map((cell) => el("td", { colspan: cells.length === 1 && 2 }, cell)),
            ),
          ),
        ),
  ];
}

/** What the survey has found in like frames. @param {Frame} frame @param {Range | null} range */
export function findings(frame, range) {
  return frame.findings.map(({ heading, start: base, patterns }) =>
    el(
      "section.findings",
      {},
      el("h3", {}, "Survey"),
      el("p.faint", {}, heading),
      patterns.map(({ start, stop, kind, detail }) => {
        const [from, to] = [start + (base ?? 0), stop + (base ?? 0)];
        const isHere = base !== null && from < frame.size;
        const isLit = isHere && range !== null && from < range.end && range.start < to;
        return el(
          `button.${isLit ? "lit" : ""}`,
          { "data-range": isHere && `${from} ${to}`, disabled: !isHere },
          el("code", {}, base === null && "+", to - from > 1 ? `${from}–${to - 1}` : from),
          el("b", {}, kind),
          el("span", {}, detail),
        );
      }),
    ),
  );
}
