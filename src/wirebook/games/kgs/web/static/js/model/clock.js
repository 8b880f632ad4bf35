// What a clock shows between the server's readings. Only the server's clock can lose a game.

/** @import {Rules} from "../../../protocol.js" */

/** @typedef {{time: number, count: number}} Reading As the wire holds it: see `clock` in the description. */

/**
 * @typedef {object} Face
 * @property {number} seconds Main time, or what is left of this period.
 * @property {number} count Periods or stones left; 0 in main time.
 * @property {boolean} urgent A period or the game is about to be lost.
 * @property {boolean} [out] The game was lost on it.
 */

const URGENT_SECONDS = 10;

/** @param {Rules} rules @param {Reading} reading @param {number} elapsed Seconds since the reading. @returns {Face} */
export function face({ timesys, interval, count: perPeriod }, reading, elapsed) {
  let seconds = reading.time - elapsed;
  let count = 0;
  if (timesys === "byo_yomi") {
    const periods = Math.max(1, Math.min(reading.count, Math.ceil(seconds / interval)));
    seconds -= periods * interval;
    // Main time would promise all the periods, so once one is spent, added time lengthens the present one.
    if (seconds <= 0 || periods < perPeriod) [seconds, count] = [seconds + interval, periods];
  } else if (timesys === "canadian") {
    count = reading.count;
    if (!count && seconds <= 0) [seconds, count] = [seconds + interval, perPeriod];
  }
  const nothingFollows = count > 0 || timesys === "absolute";
  return { seconds: Math.max(0, seconds), count, urgent: nothingFollows && seconds <= URGENT_SECONDS };
}
