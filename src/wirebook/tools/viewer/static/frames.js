// The list of frames. Only the rows in sight exist, so its length does not matter.

import { byId, el, fill, on } from "./elements.js";
import { ask, oneAtATime, Refusal } from "./server.js";
import { clamped, clock, counted, grouped } from "./words.js";

/** @import { Reading, Row, Rows } from "./answers.js" */

const ROW_HEIGHT = 24;
const MOST_PIXELS = 8e6; // Browsers lay out no more than about 17 million. Past this, a pixel stands for several.
const SPARE_ROWS = 30;
/** @type {Rows} */
const NOTHING = { count: 0, scanned: 0, end: 0, start: 0, index: null, rows: [] };

export class FrameList {
  #box = byId("frames");
  /** @type {Reading | null} */
  #reading = null;
  #query = "";
  #problem = "";
  #answer = NOTHING;
  /** The index of the first row in sight; it may be a fraction. */
  #top = 0;
  #ownScroll = 0;
  #formerLines = 0;
  /** The chosen frame's number, and the index of its row, or of the next row if the filter leaves it out. */
  #chosen = 0;
  #index = 0;
  /** @type {{number: number, line: number} | null} A frame to bring to this line, once its row is known. */
  #sought = null;
  #isChoiceDue = false;
  #followsEnd = false;
  #onChoice;

  /** @param {(number: number) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
    on(this.#box, "pointerdown", "index", (index) => this.#chooseAt(+index));
    this.#box.addEventListener("scroll", () => this.#scrolled());
    this.#box.addEventListener("wheel", () => (this.#sought = null), { passive: true });
    new ResizeObserver(() => this.#resized()).observe(this.#box);
  }

  /** @param {Reading | null} reading @param {string} query @param {number} chosen It stays on its line. */
  show(reading, query, chosen) {
    const isNew = reading?.id !== this.#reading?.id || query !== this.#query;
    const hasChanged = reading?.count !== this.#reading?.count || reading?.done !== this.#reading?.done;
    if (isNew || chosen !== this.#chosen) {
      const line = this.#index - this.#top;
      const isInSight = this.#answer.count > 0 && line >= 0 && line < this.#lines;
      this.#sought = { number: chosen, line: isNew && isInSight ? line : this.#lines / 3 };
      this.#followsEnd &&= query === this.#query && chosen === this.#chosen;
    }
    [this.#reading, this.#query, this.#chosen] = [reading, query, chosen];
    if (isNew || hasChanged || this.#sought) this.#load();
  }

  /** Chooses a frame that passes the filter, if the chosen one does not. */
  chooseNearest() {
    this.#isChoiceDue = true;
    this.#load();
  }

  /** Moves the choice, if it is a key for that. @param {string} key */
  press(key) {
    const isListed = this.#row(this.#index)?.number === this.#chosen || !this.#row(this.#index);
    const [page, next] = [Math.floor(this.#lines) - 1, Number(isListed)];
    /** @type {Record<string, number>} */
    const steps = {
      ArrowDown: next,
      j: next,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(key in steps)) return false;
    this.#chooseAt(this.#index + steps[key]);
    this.#followsEnd = key === "End";
    return true;
  }

  get #lines() {
    return this.#box.clientHeight / ROW_HEIGHT;
  }

  get #lastTop() {
    return Math.max(0, this.#answer.count - this.#lines);
  }

  /** @param {number} index @returns {Row | undefined} */
  #row(index) {
    return this.#answer.rows[index - this.#answer.start];
  }

  /** @param {number} index */
  #chooseAt(index) {
    this.#index = clamped(index, 0, this.#answer.count - 1);
    this.#top = clamped(this.#top, this.#index + 1 - this.#lines, this.#index);
    [this.#isChoiceDue, this.#followsEnd, this.#sought] = [true, false, null];
    this.#draw();
    this.#load();
  }

  /** Faults and the plot take room from the list, which must not push the chosen row out of it. */
  #resized() {
    const line = this.#index - this.#top;
    if (line < this.#formerLines && line > this.#lines - 1) this.#top = this.#index + 1 - this.#lines;
    this.#formerLines = this.#lines;
    this.#load();
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#box;
    if (Math.abs(scrollTop - this.#ownScroll) < 1) return;
    this.#ownScroll = scrollTop;
    this.#top = (scrollTop / (scrollHeight - clientHeight || 1)) * this.#lastTop;
    this.#followsEnd = this.#reading?.progress === null && this.#top > this.#lastTop - 1;
    this.#drawRows();
    this.#load();
  }

  #load = oneAtATime(async () => {
    const [reading, query, sought] = [this.#reading, this.#query, this.#sought];
    const first = this.#followsEnd ? 2 ** 40 : Math.floor(sought ? -sought.line : this.#top) - SPARE_ROWS;
    const count = Math.ceil(this.#lines) + 2 * SPARE_ROWS;
    let [answer, problem] = [NOTHING, ""];
    try {
      if (reading)
        answer = await ask("rows", {
          reading: reading.id,
          query,
          start: first,
          count,
          around: sought?.number,
        });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    }
    if (reading?.id !== this.#reading?.id || query !== this.#query) return true;
    [this.#answer, this.#problem] = [answer, problem];
    if (sought && sought === this.#sought) {
      this.#index = answer.index ?? 0;
      this.#top = this.#index - Math.round(sought.line);
      if (answer.index !== null && answer.scanned >= Math.min(answer.end, sought.number + 1))
        this.#sought = null;
    }
    if (this.#followsEnd) this.#top = Infinity;
    this.#draw();
    return answer.scanned < answer.end;
  });

  #draw() {
    const box = this.#box;
    this.#top = clamped(this.#top, 0, this.#lastTop);
    byId("extent").style.height = `${Math.min(MOST_PIXELS, this.#answer.count * ROW_HEIGHT)}px`;
    const scroll = (this.#top / (this.#lastTop || 1)) * (box.scrollHeight - box.clientHeight);
    if (Math.abs(scroll - this.#ownScroll) >= 1) box.scrollTop = scroll;
    this.#ownScroll = box.scrollTop;
    const { count, scanned, end } = this.#answer;
    if (this.#isChoiceDue && scanned >= end && this.#index >= count)
      [this.#index, this.#isChoiceDue] = [Math.max(0, count - 1), count > 0];
    const due = this.#isChoiceDue && !this.#sought && this.#row(this.#index);
    if (due) {
      [this.#isChoiceDue, this.#chosen] = [false, due.number];
      this.#onChoice(due.number);
    }
    this.#drawRows();
    this.#drawCount();
  }

  #drawRows() {
    const [first, rows, { count }] = [Math.floor(this.#top), byId("rows"), this.#answer];
    const indexes = Array.from(
      { length: clamped(count - first, 0, Math.ceil(this.#lines) + 1) },
      (_, line) => first + line,
    );
    const columns = {
      digits: `${this.#reading?.count}`.length,
      hasTime: this.#answer.rows.some((row) => row.time !== null),
      hasConnection: (this.#reading?.connections.length ?? 0) > 1,
    };
    rows.style.maxHeight = `${this.#box.clientHeight}px`;
    fill(
      rows,
      count
        ? indexes.map((index) => rowElement(this.#row(index), index, this.#chosen, columns))
        : this.#emptiness(),
    );
    rows.scrollTop = (this.#top - first) * ROW_HEIGHT;
    this.#box.setAttribute("aria-activedescendant", `frame-${this.#chosen}`);
  }

  #emptiness() {
    if (!this.#reading) {
      return el(
        "div.empty",
        {},
        el("h2", {}, "No frames yet"),
        el(
          "p",
          {},
          "Paste hex anywhere on this page, or give ",
          el("code", {}, "wirebook view"),
          " a capture.",
        ),
        el("button.primary", { "data-act": "paste" }, "Paste hex"),
      );
    }
    const { scanned, end } = this.#answer;
    const words = !this.#reading.count
      ? this.#reading.done
        ? "There are no frames."
        : "Waiting for the first frame…"
      : scanned < end
        ? "Searching…"
        : "No frame passes the filter.";
    return el("div.empty", {}, el("p", {}, this.#problem || words));
  }

  #drawCount() {
    const { count, scanned, end } = this.#answer;
    const words = this.#query.trim() ? `${grouped(count)} of ${grouped(end)}` : counted(count, "row");
    byId("filter").setAttribute("aria-invalid", `${Boolean(this.#problem)}`);
    fill(byId("found"), end > 0 && words, scanned < end && el("progress", { value: scanned / end }));
  }
}

/** @param {Row | undefined} row @param {number} index @param {number} chosen @param {{digits: number, hasTime: boolean, hasConnection: boolean}} columns */
function rowElement(row, index, chosen, { digits, hasTime, hasConnection }) {
  if (!row) return el("div.row.awaited");
  const { number, time, connection, origin, status } = row;
  return el(
    `div.row.${status}.${row.isLeft ? "left" : ""}`,
    { id: `frame-${number}`, role: "option", "data-index": index, "aria-selected": `${number === chosen}` },
    el("span.number", { style: `width: ${digits}ch` }, number),
    hasTime && el("span.time", {}, time !== null && clock(time)),
    hasConnection && el("span.connection", {}, connection !== null && `#${connection}`),
    el(`span.side.from.${origin ?? ""}`, { title: origin && `from the ${origin}` }),
    el("span.heading", {}, status === "noise" ? row.heading.replace(/ at byte .*/, "") : row.heading),
    el("span.summary", {}, status === "decoded" ? withFaintNames(row.summary) : row.summary),
  );
}

/** @param {string} summary Such as `topic="a=b" qos=1`. */
const withFaintNames = (summary) =>
  summary
    .split(/("(?:[^"\\]|\\.)*"?|[^\s="{[]+=)/)
    .map((part) => (/^[^"]+=$/.test(part) ? el("i", {}, part) : part));
