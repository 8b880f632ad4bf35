// Numbers, times and filters as text.

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number @param {number} digits */
export const hex = (number, digits) => number.toString(16).padStart(digits, "0");

/** The local time of day, to the millisecond. @param {number} seconds Since 1970. */
export function clock(seconds) {
  const date = new Date(seconds * 1000);
  return isNaN(+date)
    ? ""
    : `${date.toTimeString().slice(0, 8)}.${`${date.getMilliseconds()}`.padStart(3, "0")}`;
}

/** @param {number} seconds */
export function day(seconds) {
  const date = new Date(seconds * 1000);
  return isNaN(+date) ? "" : date.toLocaleDateString("sv");
}

/** As one word of a filter. @param {string} text */
export const quoted = (text) => (/^[\w.[\]/-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`);

/** @param {number} number @param {number} least @param {number} most `least` wins where they cross. */
export const clamped = (number, least, most) => Math.max(least, Math.min(most, number));
