// Numbers from bytes. A DataView for each frame would cost more than reading a small one.

import { Fault } from "./errors.js";

/** @typedef {(data: Uint8Array, at: number) => number} Loader */
/** @typedef {(data: Uint8Array, at: number) => bigint} BigLoader */

export const scratch = new DataView(new ArrayBuffer(8));

// A function returns its first result, and leaves the others here. That saves making an array.
/** @type {any[]} */
export const alsoReturned = [0];

/** @type {Loader} */
export const u8 = (data, at) => data[at];

/** @type {Loader} */
export const i8 = (data, at) => (data[at] << 24) >> 24;

/** @type {Loader} */
export const u16be = (data, at) => (data[at] << 8) | data[at + 1];

/** @type {Loader} */
export const u16le = (data, at) => data[at] | (data[at + 1] << 8);

/** @type {Loader} */
export const i16be = (data, at) => (u16be(data, at) << 16) >> 16;

/** @type {Loader} */
export const i16le = (data, at) => (u16le(data, at) << 16) >> 16;

/** @type {Loader} */
export const i32be = (data, at) => (u16be(data, at) << 16) | u16be(data, at + 2);

/** @type {Loader} */
export const i32le = (data, at) => u16le(data, at) | (u16le(data, at + 2) << 16);

/** @type {Loader} */
export const u32be = (data, at) => i32be(data, at) >>> 0;

/** @type {Loader} */
export const u32le = (data, at) => i32le(data, at) >>> 0;

/** @param {number} high @param {number} low */
function halves(high, low) {
  scratch.setInt32(0, high);
  scratch.setInt32(4, low);
  return scratch;
}

/** @type {BigLoader} */
export const u64be = (data, at) => halves(i32be(data, at), i32be(data, at + 4)).getBigUint64(0);

/** @type {BigLoader} */
export const u64le = (data, at) => halves(i32le(data, at + 4), i32le(data, at)).getBigUint64(0);

/** @type {BigLoader} */
export const i64be = (data, at) => BigInt.asIntN(64, u64be(data, at));

/** @type {BigLoader} */
export const i64le = (data, at) => BigInt.asIntN(64, u64le(data, at));

/** @param {number} bits */
export function f16FromBits(bits) {
  const [sign, exponent, fraction] = [bits >> 15, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return halves((sign << 31) | (fraction ? 0x7ff80000 : 0x7ff00000), 0).getFloat64(0);
  const size = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return sign ? -size : size;
}

/** @param {number} bits */
export const f32FromBits = (bits) => halves(bits, 0).getFloat32(0);

/** @param {bigint} bits */
export const f64FromBits = (bits) => (scratch.setBigUint64(0, bits), scratch.getFloat64(0));

/** @type {Loader} */
export const f16be = (data, at) => f16FromBits(u16be(data, at));

/** @type {Loader} */
export const f16le = (data, at) => f16FromBits(u16le(data, at));

/** @type {Loader} */
export const f32be = (data, at) => f32FromBits(i32be(data, at));

/** @type {Loader} */
export const f32le = (data, at) => f32FromBits(i32le(data, at));

/** @type {Loader} */
export const f64be = (data, at) => halves(i32be(data, at), i32be(data, at + 4)).getFloat64(0);

/** @type {Loader} */
export const f64le = (data, at) => halves(i32le(data, at + 4), i32le(data, at)).getFloat64(0);

// A list whose items are no whole bytes. They are packed from the low end of each byte if `lowFirst`.
/** @param {Uint8Array} data @param {number} at @param {number} count @param {number} bits @param {boolean} lowFirst @param {boolean} isSigned */
export function unpackBits(data, at, count, bits, lowFirst, isSigned) {
  const items = [];
  for (let next = 0; items.length < count; next += bits) {
    let digits = bits > 53 ? 0n : /** @type {any} */ (0);
    for (let done = 0; done < bits; done++) {
      const index = next + (lowFirst ? bits - 1 - done : done); // the item's highest bit comes first
      const bit = (data[at + Math.floor(index / 8)] >> (lowFirst ? index & 7 : 7 - (index & 7))) & 1;
      const worth = isSigned && !done ? 0 - bit : bit;
      digits += digits + (bits > 53 ? BigInt(worth) : worth);
    }
    items.push(digits);
  }
  return items;
}

// Unsigned LEB128, as a bigint if it may have more than 53 bits. The position after it is also returned.
/** @param {Uint8Array} data @param {number} start @param {number} end @param {number} bits @param {string} path */
export function varint(data, start, end, bits, path) {
  let value = bits > 53 ? 0n : /** @type {any} */ (0);
  for (let at = start, shift = 0, worth = 1; shift < bits; at++, shift += 7, worth *= 128) {
    if (at >= end) throw new Fault("varint_cut", path, start);
    const group = (data[at] & 0x7f) * worth;
    value += bits > 53 ? BigInt(group) : group;
    if (data[at] < 0x80) {
      if (bits - shift < 7 && data[at] >> (bits - shift)) break;
      alsoReturned[0] = at + 1;
      return value;
    }
  }
  throw new Fault("varint_too_long", path, start, [bits]);
}

// Whether a stream must bring more bytes before `varint` can tell.
/** @param {Uint8Array} data @param {number} start @param {number} end @param {number} bits */
export function lacksVarint(data, start, end, bits) {
  for (let at = start; at < end && 7 * (at - start) < bits; at++) if (data[at] < 0x80) return false;
  return 7 * (end - start) < bits;
}
