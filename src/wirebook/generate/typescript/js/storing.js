// Adding to the frame that is being written. Values have been checked by now.

import { rounded } from "./arithmetic.js";
import { scratch } from "./loading.js";

/** @import {Growing} from "./bytes.js" */

/** @param {Growing} out @param {number} value */
export function put8(out, value) {
  const at = out.extend(1);
  out.bytes[at] = value;
}

/** @param {Growing} out @param {number} value */
export function put16(out, value, isLittle = false) {
  const at = out.extend(2);
  out.bytes[at] = isLittle ? value : value >> 8;
  out.bytes[at + 1] = isLittle ? value >> 8 : value;
}

/** @param {Growing} out @param {number} value */
export function put32(out, value, isLittle = false) {
  put16(out, isLittle ? value : value >> 16, isLittle);
  put16(out, isLittle ? value >> 16 : value, isLittle);
}

/** @param {Growing} out @param {bigint} value */
export function put64(out, value, isLittle = false) {
  scratch.setBigInt64(0, value);
  put32(out, scratch.getInt32(isLittle ? 4 : 0), isLittle);
  put32(out, scratch.getInt32(isLittle ? 0 : 4), isLittle);
}

/** @param {number} value */
export function f16Bits(value) {
  scratch.setFloat64(0, value);
  const [sign, size] = [(scratch.getUint8(0) >> 7) << 15, Math.abs(value)];
  if (!Number.isFinite(value)) return sign | (Number.isNaN(value) ? 0x7e00 : 0x7c00);
  const exponent = Math.max(((scratch.getUint16(0) >> 4) & 0x7ff) - 1023, -14);
  return sign | Math.min(((exponent + 14) << 10) + rounded(size * 2 ** (10 - exponent)), 0x7c00);
}

/** @param {number} value */
export const f32Bits = (value) => (scratch.setFloat32(0, value), scratch.getUint32(0));

/** @param {number} value */
export const f64Bits = (value) => (scratch.setFloat64(0, value), scratch.getBigUint64(0));

// Zeros fill it up to `size`.
/** @param {Growing} out @param {Uint8Array} data */
export function putBytes(out, data, size = data.length) {
  const at = out.extend(size);
  const bytes = out.bytes;
  if (data.length > 32) bytes.set(data, at);
  else for (let next = 0; next < data.length; next++) bytes[at + next] = data[next];
  for (let next = data.length; next < size; next++) bytes[at + next] = 0;
}

/** @param {Growing} out @param {Uint8Array} pattern @param {number} count */
export function putRepeated(out, pattern, count) {
  for (; count > 0; count--) putBytes(out, pattern);
}

/** @param {Growing} out @param {number | bigint} value */
export function putVarint(out, value) {
  for (; typeof value === "bigint" && value > Number.MAX_SAFE_INTEGER; value >>= 7n) {
    put8(out, Number(value & 0x7fn) | 0x80);
  }
  for (value = Number(value); value > 0x7f; value = Math.floor(value / 128)) put8(out, value | 0x80);
  put8(out, value);
}

// The reverse of `unpackBits`. Zero bits fill the last byte.
/** @param {Growing} out @param {(number | bigint)[]} items @param {number} bits @param {boolean} lowFirst */
export function packBits(out, items, bits, lowFirst) {
  const at = out.extend(Math.ceil((items.length * bits) / 8));
  out.bytes.fill(0, at, out.length);
  items.forEach((item, number) => {
    for (let place = 0; place < bits; place++) {
      const bit = bits > 32 ? Number((BigInt(item) >> BigInt(place)) & 1n) : (Number(item) >> place) & 1;
      const index = number * bits + (lowFirst ? place : bits - 1 - place);
      out.bytes[at + Math.floor(index / 8)] |= bit << (lowFirst ? index & 7 : 7 - (index & 7));
    }
  });
}

// What was added from `mark` on takes the place of the `size` bytes at `at`.
/** @param {Growing} out @param {number} mark @param {number} at @param {number} size */
export function moveBack(out, mark, at, size) {
  const [bytes, added] = [out.bytes, out.length - mark];
  if (added === size && size <= 8) {
    for (let next = 0; next < size; next++) bytes[at + next] = bytes[mark + next];
  } else {
    const patch = bytes.slice(mark, out.length);
    bytes.copyWithin(at + added, at + size, mark).set(patch, at);
  }
  out.length -= size;
}
