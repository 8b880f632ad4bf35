// Searching and comparing bytes. A range is passed as (data, start, stop), since a subarray is dear.

// A plain Uint8Array over the same memory. Node's Buffer would not do: its `slice` makes no copy.
/** @param {any} data @returns {Uint8Array} */
export function plainBytes(data) {
  if (data?.constructor === Uint8Array) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError(`expected a Uint8Array or an ArrayBuffer, not ${typeName(data)}`);
}

/** @param {any} value */
export function typeName(value) {
  if (value === null) return "null";
  return typeof value === "object" ? (value.constructor?.name ?? "Object") : typeof value;
}

/** @param {Uint8Array} data @param {number} start @param {number} stop @param {Uint8Array} other */
export function startsWith(data, start, stop, other, from = 0, to = other.length) {
  if (stop - start < to - from) return false;
  while (from < to) if (data[start++] !== other[from++]) return false;
  return true;
}

/** @param {Uint8Array} data @param {number} start @param {number} stop @param {Uint8Array} pattern */
export function endsWith(data, start, stop, pattern) {
  return stop - start >= pattern.length && startsWith(data, stop - pattern.length, stop, pattern);
}

// The position of a pattern at a multiple of `unit` from the start, or `otherwise`.
/** @param {Uint8Array} data @param {number} start @param {number} stop @param {Uint8Array} pattern @param {number} unit */
export function find(data, start, stop, pattern, unit, otherwise = -1) {
  const first = pattern[0];
  const size = pattern.length;
  for (let at = start; at <= stop - size; at += unit) {
    if (data[at] === first && (size === 1 || startsWith(data, at, stop, pattern))) return at;
  }
  return otherwise;
}

/** @param {Uint8Array[]} parts @returns {[Uint8Array, number, number]} */
export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return [whole, 0, whole.length];
}

const HEX_DIGITS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @param {Uint8Array} data */
export function toHex(data, between = "") {
  return Array.from(data, (byte) => HEX_DIGITS[byte]).join(between);
}

// With or without spaces, colons, commas, `0x` and capitals.
/** @param {string} text */
export function fromHex(text) {
  let all = "";
  for (const { 0: group, index } of text.matchAll(/[^\s:,]+/g)) {
    const digits = group.replace(/^0x|\\x/gi, "");
    const stray = /[^\da-f]/iu.exec(digits);
    if (stray) {
      const column = index + group.length - digits.length + stray.index + 1;
      throw new SyntaxError(`'${stray[0]}' at column ${column} is not hex`);
    }
    const isShort = digits.length === 1 && digits !== group; // 0x7 can only be one byte
    if (!isShort && (!digits || digits.length % 2)) {
      throw new SyntaxError(`the hex at column ${index + 1} has an odd number of digits`);
    }
    all += isShort ? `0${digits}` : digits;
  }
  return new Uint8Array(all.length / 2).map((_, at) => parseInt(all.slice(2 * at, 2 * at + 2), 16));
}

// Bytes that are added to: a frame that is being written, or what a stream has brought.
export class Growing {
  constructor() {
    this.bytes = new Uint8Array(256);
    this.length = 0;
    /** @type {Map<string, number> | undefined} */
    this.places = undefined; // that a pointer may lead to: see `note`
  }

  // Makes room for `size` more bytes, and gives their position. Read `bytes` only afterwards.
  /** @param {number} size */
  extend(size) {
    const at = this.length;
    if (at + size > this.bytes.length) {
      const larger = new Uint8Array(Math.max(at + size, 2 * at));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.length = at + size;
    return at;
  }
}
