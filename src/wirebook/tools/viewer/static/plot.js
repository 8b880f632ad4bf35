// A number over time. Each point leads to its frame, and a drag zooms in.

import { byId, el, fill, on } from "./elements.js";
import { ask, oneAtATime, Refusal } from "./server.js";
import { clamped, clock, counted } from "./words.js";

/** @import { Point, Reading, Series } from "./answers.js" */
/** @typedef {{message: string, path: string, unit: string}} Subject */

const HEIGHT = 170;
const MARGIN = { top: 10, right: 16, bottom: 22 };
const DIGIT_WIDTH = 6.7;
const MOST_DOTS = 150;
const TIME_STEPS = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800,
  3600,
];

export class Plot {
  #box = byId("plot");
  /** @type {{reading: Reading | null, query: string, subject: Subject | null}} */
  #asked = { reading: null, query: "", subject: null };
  /** @type {{first: number, last: number} | null} Frames' numbers. */
  #zoom = null;
  /** @type {Series | string} Or why there is none. */
  #series = "";
  #chosen = 0;
  /** @type {{x: number, y: number, point: Point}[]} */
  #placed = [];
  /** @type {{x: number, y: number} | null} */
  #pointer = null;
  /** @type {number | null} */
  #dragFrom = null;

  /** @param {(number: number) => void} onChoice */
  constructor(onChoice) {
    const box = this.#box;
    on(box, "click", "zoom", () => this.#zoomTo(null));
    on(box, "pointerdown", "chart", (_, event) => {
      this.#track(event);
      this.#dragFrom = this.#pointer?.x ?? null;
    });
    on(box, "pointermove", "chart", (_, event) => this.#track(event));
    on(box, "pointerup", "chart", () => {
      const [from, to, nearest] = [this.#dragFrom, this.#pointer?.x ?? 0, this.#nearest()];
      this.#dragFrom = null;
      if (from === null || !nearest) return;
      if (Math.abs(to - from) < 5) return onChoice(nearest.point[1]);
      const numbers = this.#placed.filter(({ x }) => (x - from) * (x - to) <= 0).map(({ point }) => point[1]);
      if (numbers.length > 1) this.#zoomTo({ first: Math.min(...numbers), last: Math.max(...numbers) });
    });
    box.addEventListener("pointerleave", () => {
      this.#pointer = this.#dragFrom = null;
      this.#draw();
    });
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(box);
  }

  /** @param {Reading | null} reading @param {string} query @param {Subject | null} subject @param {number} chosen */
  show(reading, query, subject, chosen) {
    const before = this.#asked;
    if (subject !== before.subject) [this.#zoom, this.#series] = [null, ""];
    const isDue =
      reading?.id !== before.reading?.id ||
      reading?.count !== before.reading?.count ||
      query !== before.query ||
      subject !== before.subject;
    const hasMoved = chosen !== this.#chosen;
    [this.#asked, this.#chosen] = [{ reading, query, subject }, chosen];
    this.#box.hidden = !subject || !reading;
    if (isDue) this.#load();
    if (isDue || hasMoved) this.#draw();
  }

  /** @param {{first: number, last: number} | null} zoom */
  #zoomTo(zoom) {
    this.#zoom = zoom;
    this.#load();
  }

  #load = oneAtATime(async () => {
    const { reading, query, subject } = this.#asked;
    if (!reading || !subject) return;
    /** @type {Series | string} */
    let series;
    try {
      series = await ask("plot", {
        reading: reading.id,
        query,
        message: subject.message,
        path: subject.path,
        ...this.#zoom,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      series = error.message;
    }
    if (subject !== this.#asked.subject) return true;
    this.#series = series;
    this.#draw();
    return typeof series !== "string" && series.scanned < series.end;
  });

  /** @param {PointerEvent} event */
  #track({ clientX, clientY }) {
    const { left = 0, top = 0 } = this.#box.querySelector("svg")?.getBoundingClientRect() ?? {};
    this.#pointer = { x: clientX - left, y: clientY - top };
    this.#draw();
  }

  #nearest() {
    const pointer = this.#pointer;
    if (!pointer || !this.#placed.length) return undefined;
    const distance = (/** @type {{x: number, y: number}} */ { x, y }) =>
      Math.hypot(x - pointer.x, (y - pointer.y) / 4);
    return this.#placed.reduce((best, each) => (distance(each) < distance(best) ? each : best));
  }

  #draw() {
    const [{ subject }, series] = [this.#asked, this.#series];
    if (!subject) return;
    this.#placed = [];
    const isSeries = typeof series !== "string";
    const chart =
      isSeries && series.points.length
        ? this.#chart(series.points)
        : el(
            "p.empty",
            {},
            isSeries
              ? series.scanned >= series.end && "No frame that passes the filter has this number."
              : series,
          );
    const [value, number, time] =
      (this.#nearest() ?? this.#placed.find(({ point }) => point[1] === this.#chosen))?.point ?? [];
    fill(
      this.#box,
      el(
        "header",
        {},
        el(
          "h2",
          {},
          el("span.faint", {}, `${subject.message}.`),
          subject.path,
          subject.unit && el("span.unit", {}, subject.unit),
        ),
        el(
          "span.readout",
          {},
          number && [
            el("b", {}, `${value} ${subject.unit}`),
            ` frame ${number} `,
            typeof time === "number" && clock(time),
          ],
        ),
        isSeries &&
          el(
            "small",
            {},
            counted(series.count, "point"),
            series.notFinite > 0 && `, and ${series.notFinite} not finite`,
          ),
        isSeries && series.scanned < series.end && el("progress", { value: series.scanned / series.end }),
        this.#zoom && el("button", { "data-zoom": "" }, "Zoom out"),
        el("button.plain", { "data-act": "unplot", "aria-label": "Close the plot" }, "×"),
      ),
      chart,
    );
  }

  /** @param {Point[]} points */
  #chart(points) {
    const width = this.#box.clientWidth;
    const hasTime =
      points.every((point) => point[2] !== null) && new Set(points.map((point) => point[2])).size > 1;
    const along = (/** @type {Point} */ point) => (hasTime ? (point[2] ?? 0) : point[1]);
    const values = points.map((point) => point[0]);
    const [low, high] = bounds(values, 0.08);
    const levels = ticks(
      low,
      high,
      Math.max(roundStep((high - low) / 4), values.every(Number.isInteger) ? 1 : 0),
    );
    const left = 20 + DIGIT_WIDTH * Math.max(3, ...levels.map((level) => `${level}`.length));
    const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
    const [start, end] = bounds(points.map(along), 0.01);
    const x = (/** @type {number} */ at) => left + ((at - start) / (end - start)) * (right - left);
    const y = (/** @type {number} */ value) =>
      bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top);
    const least = ((end - start) * 100) / Math.max(100, right - left);
    const step = hasTime
      ? (TIME_STEPS.find((each) => each >= least) ?? 3600 * Math.ceil(least / 3600))
      : Math.max(1, roundStep(least));
    const label = (/** @type {number} */ at) =>
      hasTime
        ? step >= 6 * 3600
          ? `${new Date(at * 1000).toLocaleDateString("sv").slice(5)} ${clock(at).slice(0, 5)}`
          : clock(at + 1e-4).slice(0, step < 1 ? 12 : 8)
        : `frame ${at}`;

    const placed = (this.#placed = points.map((point) => ({ x: x(along(point)), y: y(point[0]), point })));
    const [nearest, chosen] = [this.#nearest(), placed.find(({ point }) => point[1] === this.#chosen)];
    const [from, to] = [this.#dragFrom, this.#pointer?.x ?? 0];
    return el(
      "svg",
      {
        "data-chart": "",
        width,
        height: HEIGHT,
        role: "img",
        "aria-label": `From ${Math.min(...values)} to ${Math.max(...values)}`,
      },
      levels.map((level) => [
        el("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
        el("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, level),
      ]),
      ticks(start, end, step).map((at) =>
        el("text", { x: clamped(x(at), 42, width - 42), y: HEIGHT - 6, "text-anchor": "middle" }, label(at)),
      ),
      el("path", { d: `M${placed.map((each) => `${each.x.toFixed(1)} ${each.y.toFixed(1)}`).join("L")}` }),
      placed.length <= MOST_DOTS && placed.map((each) => el("circle", { cx: each.x, cy: each.y, r: 2.2 })),
      chosen && el("circle.chosen", { cx: chosen.x, cy: chosen.y, r: 4.5 }),
      nearest && el("circle.nearest", { cx: nearest.x, cy: nearest.y, r: 4.5 }),
      from !== null &&
        el("rect", {
          x: Math.min(from, to),
          width: Math.abs(to - from),
          y: MARGIN.top,
          height: bottom - MARGIN.top,
        }),
    );
  }
}

/** The least and the greatest, with a share of room around them. @param {number[]} numbers @param {number} room */
function bounds(numbers, room) {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const margin = most * room - least * room || Math.max(1, Math.abs(most) * 1e-9);
  return [least - margin, most + margin];
}

/** 1, 2 or 5 times a power of ten. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((each) => each * power >= least) ?? 10);
}

/** @param {number} low @param {number} high @param {number} step */
function ticks(low, high, step) {
  const first = Math.ceil(low / step);
  const length = clamped(Math.floor(high / step) - first + 1, 0, 40);
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(14)));
}
