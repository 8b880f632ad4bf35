// The masthead, the description's faults, and the panel that says how much is explained.

import { el } from "./elements.js";
import { counted, grouped, quoted } from "./words.js";

/** @import { Fault, Overall, Reading, Status } from "./answers.js" */

/** @type {[Status, string][]} */
const STATUSES = [
  ["decoded", "Decoded"],
  ["unknown", "Unknown ids"],
  ["failed", "Do not fit"],
  ["noise", "Runs of noise"],
  ["fault", "Not read"],
];

/** @param {Overall} overall @param {string} tab */
export function masthead({ title, file, isBundled, isStale, tabs, reading, coming }, tab) {
  const about = isBundled ? "A bundled description" : "Save this file, and the page follows";
  const progress = coming ? coming.progress : reading && !reading.done ? reading.progress : undefined;
  return [
    el("img", { src: "icon.svg", alt: "" }),
    el("h1", {}, title),
    el(
      `span.file.${isStale ? "stale" : isBundled ? "" : "followed"}`,
      { title: `${about}: ${file}` },
      baseName(file),
    ),
    el(
      "div.tabs",
      {},
      Object.entries(tabs).map(([key, name]) =>
        el("button", { "data-tab": key, "aria-pressed": `${key === tab}`, title: name }, baseName(name)),
      ),
    ),
    progress !== undefined &&
      el(
        "span.progress",
        {},
        coming ? "Reading again" : progress === null ? el("span.live", {}, "Live") : "Reading",
        progress !== null && [el("progress", { value: progress }), `${Math.floor(progress * 100)}%`],
      ),
  ];
}

/** @param {string} path */
const baseName = (path) => path.split(/[\\/]/).at(-1);

/** @param {Overall} overall @param {boolean} isGone */
export function faults({ faults, isStale, reading }, isGone) {
  if (isGone)
    return el(
      "p.alarm",
      {},
      el("b", {}, "The viewer has stopped."),
      " Run ",
      el("code", {}, "wirebook view"),
      " again.",
    );
  const errors = faults.filter((each) => !each.is_warning);
  const warnings = faults.filter((each) => each.is_warning);
  return [
    reading?.problem &&
      el("p.alarm", {}, el("b", {}, "The input was not read to its end: "), reading.problem),
    errors.length > 0 &&
      el(
        "div.alarm",
        {},
        el(
          "p",
          {},
          el("b", {}, `The description has ${counted(errors.length, "fault")}.`),
          isStale && " Below is what its last good version reads.",
        ),
        errors.map(fault),
      ),
    warnings.length > 0 &&
      el("details", {}, el("summary", {}, counted(warnings.length, "warning")), warnings.map(fault)),
  ];
}

/** @param {Fault} fault */
const fault = ({ file, line, source, message, hint }) =>
  el(
    "div.fault",
    {},
    el("code.where", { title: file }, baseName(file), line > 0 && `:${line}`),
    el("div", {}, message, el("span.faint", {}, ` — ${hint}`), source && el("pre", {}, source)),
  );

/** @param {Reading | null} reading @param {string} query */
export function overview(reading, query) {
  if (!reading?.count) return [];
  const { shares, statuses, left, messages, connections, packets } = reading;

  /** @param {string} filter @param {string} look @param {string} name @param {number} count @param {string} [title] */
  const link = (filter, look, name, count, title) =>
    el(
      `a.${look}`,
      {
        href: `#${new URLSearchParams({ filter })}`,
        "data-filter": filter,
        title: title || name,
        "aria-current": filter === query && "true",
      },
      el("span", {}, name),
      el("small", {}, grouped(count)),
    );

  const present = STATUSES.filter(([status]) => statuses[status]);
  return [
    el(
      "section",
      {},
      el("h2", {}, "Explained"),
      share(shares[0], "frames"),
      share(shares[1], "bytes"),
      el(
        "div.meter",
        {},
        present.map(([status]) => el(`i.${status}`, { style: `flex-grow: ${statuses[status]}` })),
      ),
      present.map(([status, name]) =>
        link(
          `is:${status}`,
          `dot.${status}`,
          status === "noise" ? `Noise, ${counted(reading.noise, "byte")}` : name,
          statuses[status] ?? 0,
        ),
      ),
    ),
    el(
      "div",
      {},
      left.map(({ title, rows, more }) =>
        el(
          "section.left",
          {},
          el("h2", {}, title),
          rows.map(({ key, name, count, remark }) => {
            const [origin, ...rest] = name.split(" ");
            return link(
              `left:${quoted(key)}`,
              `from.${origin}`,
              rest.join(" ") || name,
              count,
              remark && `${name}: ${remark}`,
            );
          }),
          more > 0 && el("p.faint", {}, `and ${grouped(more)} more`),
        ),
      ),
    ),
    messages.length > 0 &&
      el(
        "section",
        {},
        el("h2", {}, "Messages"),
        messages.map(({ origin, name, count }) =>
          link(`message:${quoted(name)} from:${origin}`, `from.${origin}`, name, count),
        ),
      ),
    connections.length > 1 &&
      el(
        "section",
        {},
        el("h2", {}, "Connections"),
        connections.map(({ number, ends, count }) =>
          link(`connection:${number}`, "connection", `#${number} ${ends[0]}`, count, ends.join(" → ")),
        ),
        reading.hasMoreConnections && el("p.faint", {}, "and more, which the filter finds"),
      ),
    packets.length > 0 &&
      el(
        "section",
        {},
        el("h2", {}, "Packets"),
        packets.map((line) => el("p.faint", {}, line)),
      ),
  ];
}

/** @param {string} text Such as "3 of 4 (75%)", or without a percentage if the whole is not known. @param {string} noun */
function share(text, noun) {
  const [, part, the, whole, rest] = text.match(/(\d+) of (the )?(\d+) ?(.*)/) ?? [];
  const percent = rest.match(/\((.*)\)/)?.[1];
  return el(
    "p.share",
    {},
    el("b", {}, percent ?? grouped(+part)),
    el(
      "span",
      {},
      percent && `${grouped(+part)} `,
      `of ${the ?? ""}${grouped(+whole)} ${noun} ${percent ? "" : rest}`,
    ),
  );
}
