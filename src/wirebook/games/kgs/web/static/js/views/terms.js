// The terms of a game: as a form, and as a summary.

import { h } from "../dom.js";
import { isDemonstration } from "../model/offers.js";
import { isGuest } from "../model/session.js";
import { RULESETS, TIME_SYSTEMS, capitalised, sizeName, timeName, typeName } from "../words.js";
import { checkbox, field, segments } from "./parts.js";

/** @import {Terms} from "../model/offers.js" */
/** @import {Gametype, Rules} from "../../../protocol.js" */

/** @type {Record<string, number>} */
const USUAL_KOMI = { japanese: 6.5, chinese: 7.5, aga: 7.5, new_zealand: 7 };

/** @type {Record<string, Pick<Rules, "time" | "interval" | "count">>} */
export const USUAL_TIME = {
  none: { time: 0, interval: 0, count: 0 },
  absolute: { time: 1200, interval: 0, count: 0 },
  byo_yomi: { time: 600, interval: 30, count: 5 },
  canadian: { time: 600, interval: 300, count: 25 },
};

/** @param {Rules} rules */
export const usualKomi = ({ handicap, ruleset }) => (handicap ? 0.5 : USUAL_KOMI[ruleset]);

/** @param {Terms} terms @returns {Record<string, string | undefined>} */
const describe = ({ gametype, rules, colour }) => ({
  "You play": colour && capitalised(colour),
  Board: sizeName(rules.size),
  Game: typeName(gametype),
  Rules: RULESETS[rules.ruleset],
  Handicap: rules.handicap > 1 ? `${rules.handicap}` : "None", // 1 is no stones: Black just moves first
  Komi: `${rules.komi}`,
  Time: timeName(rules),
});

/** @param {Terms} a @param {Terms} b */
export const sameTerms = (a, b) => JSON.stringify(describe(a)) === JSON.stringify(describe(b));

/** @param {Terms} terms @param {Terms} [before] Whatever differs from these stands out. */
export function termsSummary(terms, before = terms) {
  const earlier = describe(before);
  const entries = Object.entries(describe(terms)).map(([name, value]) => {
    const was = earlier[name] !== value && earlier[name];
    return h(
      "div",
      { class: was && "changed" },
      h("dt", {}, name),
      h("dd", {}, was && h("del", {}, was), was && " ", value),
    );
  });
  return h("dl.terms", {}, entries);
}

/** @param {string} label @param {Record<string, string>} options @param {unknown} value @param {(value: any) => void} choose */
const select = (label, options, value, choose) =>
  h(
    "label",
    {},
    label,
    h(
      "select",
      { value, onchange: (/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value) },
      Object.entries(options).map(([value, text]) => h("option", { value }, text)),
    ),
  );

/** A form that changes `terms` in place. @param {Terms} terms */
export function termsForm(terms) {
  const { rules, colour } = terms;
  const hidden = `${terms.gametype}`.startsWith("private_");
  const kind = `${terms.gametype}`.replace("private_", "");
  const board = isDemonstration(terms.gametype);

  /** @param {string} kind @param {boolean} hidden */
  const setType = (kind, hidden) =>
    (terms.gametype = /** @type {Gametype} */ (hidden ? `private_${kind}` : kind));

  /**
   * @param {string} label @param {"size" | "handicap" | "komi" | "time" | "interval" | "count"} name
   * @param {{min: number, max: number, step?: number | "any", unit?: number}} range
   */
  const number = (label, name, { unit = 1, ...range }) =>
    field(label, {
      key: name,
      type: "number",
      required: true,
      ...range,
      value: Number((rules[name] / unit).toFixed(2)),
      onchange(/** @type {{target: HTMLInputElement}} */ { target }) {
        if (!target.checkValidity()) return;
        rules[name] = name === "komi" ? target.valueAsNumber : Math.round(target.valueAsNumber * unit);
        if (name === "handicap") rules.komi = usualKomi(rules);
      },
    });

  const kinds = {
    free: "Free",
    ...(!isGuest() && { rated: "Rated" }),
    teaching: "Teaching",
    ...(colour ? { [kind]: capitalised(kind) } : { demonstration: "Demonstration" }),
  };
  const sizes = [9, 13, 19].map((size) => /** @type {[number, string]} */ ([size, sizeName(size)]));
  const overtime = rules.timesys === "byo_yomi" ? "Periods" : rules.timesys === "canadian" && "Stones";
  return h(
    "div.stack",
    {},
    colour &&
      segments(
        "Your colour",
        [
          ["black", "Play Black"],
          ["white", "Play White"],
        ],
        colour,
        (chosen) => (terms.colour = chosen),
      ),
    segments("Board", sizes, rules.size, (size) => (rules.size = size)),
    h(
      "div.fields",
      {},
      select("Game", kinds, kind, (chosen) => setType(chosen, hidden)),
      select("Rules", RULESETS, rules.ruleset, (ruleset) => {
        rules.ruleset = ruleset;
        rules.komi = usualKomi(rules);
      }),
    ),
    h(
      "div.fields",
      {},
      number("Size", "size", { min: 2, max: 38 }),
      number("Handicap", "handicap", { min: 0, max: 127 }),
      number("Komi", "komi", { min: -1000, max: 1000, step: 0.5 }),
    ),
    !board &&
      select("Clock", TIME_SYSTEMS, rules.timesys, (timesys) =>
        Object.assign(rules, { timesys }, USUAL_TIME[timesys]),
      ),
    !board &&
      rules.timesys !== "none" &&
      h(
        "div.fields",
        {},
        number("Main minutes", "time", { min: 0, max: 43_200, step: "any", unit: 60 }),
        overtime && number(overtime, "count", { min: 1, max: 65_535 }),
        overtime &&
          number(overtime === "Periods" ? "Seconds each" : "In seconds", "interval", { min: 1, max: 86_400 }),
      ),
    checkbox("Private: nobody else can watch", {
      checked: hidden,
      onchange: (/** @type {{target: HTMLInputElement}} */ { target }) => setType(kind, target.checked),
    }),
  );
}
