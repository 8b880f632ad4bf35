// The simpler codings of members and bodies, and the index for lists that point to an earlier tail.

import { toHex } from "./bytes.js";
import { Fault } from "./errors.js";

/** @import {Growing} from "./bytes.js" */

// In place.
/** @param {Uint8Array} data @param {Uint8Array} key */
export function xored(data, key) {
  for (let at = 0; at < data.length; at++) data[at] ^= key[at % key.length];
  return data;
}

/** @param {Uint8Array} data @param {number} start @param {number} stop @param {number} size */
export function withZeros(data, start, stop, size) {
  const plain = new Uint8Array(Math.max(size, stop - start));
  for (let at = start; at < stop; at++) plain[at - start] = data[at];
  return plain;
}

// The first byte stays.
/** @param {Growing} out @param {number} start */
export function cutZeros(out, start) {
  while (out.length > start + 1 && !out.bytes[out.length - 1]) out.length--;
}

// Gives an error in plain bytes its place among the coded ones.
/** @param {unknown} error @param {number} start @param {number} stop @param {unknown} isAligned */
export function movedOut(error, start, stop, isAligned) {
  if (error instanceof Fault) error.offset = isAligned ? Math.min(start + error.offset, stop) : start;
  return error;
}

/** @param {Growing} out @param {number} start @param {number} stop @param {number} link */
const placeKey = (out, start, stop, link) => `${link} ${toHex(out.bytes.subarray(start, stop))}`;

/** @param {Growing} out @param {number} start @param {number} stop @param {number} link */
export function note(out, start, stop, link) {
  const key = placeKey(out, start, stop, link);
  if (!out.places?.has(key)) (out.places ??= new Map()).set(key, start);
}

/** @param {Growing} out @param {number} start @param {number} stop @param {number} link */
export const recall = (out, start, stop, link) => out.places?.get(placeKey(out, start, stop, link)) ?? -1;
