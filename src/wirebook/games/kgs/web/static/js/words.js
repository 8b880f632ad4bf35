// The protocol's values, as Go players say them.

/** @import {Gametype, Outcome, Rules, User} from "../../protocol.js" */

/** @type {Record<string, string>} */
export const RULESETS = { japanese: "Japanese", chinese: "Chinese", aga: "AGA", new_zealand: "New Zealand" };

/** @type {Record<string, string>} */
export const TIME_SYSTEMS = {
  none: "No clock",
  byo_yomi: "Byo-yomi",
  canadian: "Canadian",
  absolute: "Absolute",
};

/** The enum `outcome`, which a game's `moves` and a tree's `result` hold as a bare number. */
const OUTCOMES = new Map([
  [16384, "black_by_time"],
  [-16384, "white_by_time"],
  [16385, "black_by_resignation"],
  [-16385, "white_by_resignation"],
  [16386, "draw"],
  [0, "draw"],
  [16387, "adjourned"],
  [16389, "unknown"],
]);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} rank 1 is 30 kyu, 31 is 1 dan and 40 the first professional rank. */
export const rankName = (rank) =>
  rank <= 30 ? `${31 - rank}k` : rank < 40 ? `${rank - 30}d` : `${rank - 39}p`;

/** @param {User} user */
export const rankOf = ({ rank, flags }) =>
  rank ? rankName(rank) + (flags.includes("rank_settled") ? "" : "?") : "";

/** @param {Gametype} type */
export const typeName = (type) => capitalised(`${type}`.replace("_", " ").replace("editing", "review"));

/** @param {number} size */
export const sizeName = (size) => `${size}×${size}`;

/** @param {{handicap: number, komi: number}} terms */
export const startName = ({ handicap, komi }) => `${handicap > 1 ? `${handicap} stones, ` : ""}komi ${komi}`;

/** @param {number} seconds */
export function clockTime(seconds) {
  const whole = Math.ceil(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (/** @type {number} */ part) => `${part}`.padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 120 && seconds !== 60) return `${seconds}s`;
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .map(([unit, count]) => (count ? `${count}${unit}` : ""))
    .join("");
}

/** @param {Rules} rules */
export function overtimeName({ timesys, interval, count }) {
  if (timesys === "byo_yomi") return `${count}×${duration(interval)}`;
  return timesys === "canadian" ? `${count}/${duration(interval)}` : "";
}

/** @param {Rules} rules */
export function timeName(rules) {
  if (rules.timesys === "none") return TIME_SYSTEMS.none;
  const parts = [rules.time && duration(rules.time), overtimeName(rules)].filter(Boolean);
  return `${parts.join(" + ")} ${TIME_SYSTEMS[rules.timesys]}`;
}

/** @param {Outcome} outcome @returns {{winner?: string, short: string, long: string}} */
export function resultOf(outcome) {
  const known = typeof outcome === "number" ? (OUTCOMES.get(outcome) ?? outcome) : outcome;
  const [winner, how] =
    typeof known === "number" ? [known > 0 ? "black" : "white", Math.abs(known) / 2] : known.split("_by_");
  if (!how) {
    const words = winner === "unknown" ? "No result" : capitalised(winner);
    return { short: words, long: words };
  }
  const margin =
    typeof how === "number" ? `by ${counted(how, "point")}` : how === "time" ? "on time" : `by ${how}`;
  return {
    winner,
    short: `${winner[0]}+${typeof how === "number" ? how : how[0]}`.toUpperCase(),
    long: `${capitalised(winner)} wins ${margin}`,
  };
}

/** @param {number} timestamp */
export const dateName = (timestamp) =>
  new Date(timestamp).toLocaleDateString(undefined, { dateStyle: "medium" });
