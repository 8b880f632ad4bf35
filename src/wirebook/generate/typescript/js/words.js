// Words for what a user gave.

import { typeName } from "./bytes.js";
import { Fault } from "./errors.js";

/** @param {string} wanted @param {unknown} value */
export const wrongType = (wanted, value) => new Fault("wrong_type", "", 0, [wanted, typeName(value)]);

/** @param {unknown} value */
export function brief(value) {
  return typeof value === "string"
    ? `'${value.slice(0, 40)}'`
    : Object(value) === value
      ? typeName(value)
      : `${value}`;
}

/** @param {string} name @param {Iterable<string>} choices */
export function didYouMean(name, choices) {
  const [names, typed] = [[...choices], name.slice(0, 100).trim().toLowerCase()];
  const pairs = Array.from(typed, (_, at) => ` ${typed}`.slice(at, at + 2));
  const likeness = (/** @type {string} */ other) =>
    pairs.filter((pair) => ` ${other.toLowerCase()}`.includes(pair)).length /
    Math.max(pairs.length, other.length);
  const [closest] = names.filter((each) => likeness(each) >= 0.5).sort((a, b) => likeness(b) - likeness(a));
  if (closest) return `did you mean '${closest}'?`;
  return names.length
    ? `there are: ${names.slice(0, 12).join(", ")}${names[12] ? ", …" : ""}`
    : "there are none";
}

/** @param {any} value @returns {any[]} */
export function asList(value) {
  if (!Array.isArray(value)) throw wrongType("a list", value);
  return value;
}
