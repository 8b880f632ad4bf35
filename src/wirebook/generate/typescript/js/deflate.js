// RFC 1950 and 1951. Browsers have only an asynchronous DecompressionStream, which a decoder cannot wait for.

import { Growing } from "./bytes.js";
import { wordSum } from "./checksums.js";
import { Fault } from "./errors.js";
import { i32be, u16be, u16le } from "./loading.js";
import { put16, put32, put8, putBytes } from "./storing.js";

/** @param {Uint8Array} data @param {number} start @param {number} stop */
function adler32(data, start, stop) {
  const [sum, sums] = [false, true].map((isRunning) => wordSum(data, start, stop, 65521, 1, isRunning));
  return (((sums + stop - start) % 65521) << 16) | ((sum + 1) % 65521);
}

// For each symbol of a length or a distance: the least value, and how many extra bits add to it.
/** @param {number} count @param {number} least @param {number} group */
function symbolRanges(count, least, group) {
  return Array.from({ length: count }, (_, symbol) => {
    const extra = Math.max(0, Math.floor(symbol / group) - 1);
    least += 1 << extra;
    return [least - (1 << extra), extra];
  });
}

const MATCH_LENGTHS = [...symbolRanges(28, 3, 4), [258, 0]];

const MATCH_DISTANCES = symbolRanges(30, 1, 2);

// A Huffman code: how many symbols have each length, and the symbols in the order of their codes.
/** @param {number[]} lengths */
function huffman(lengths) {
  /** @type {number[][]} */
  const byLength = Array.from({ length: 16 }, () => []);
  lengths.forEach((length, symbol) => length && byLength[length].push(symbol));
  const [counts, symbols] = [byLength.map((each) => each.length), byLength.flat()];
  const isFull = counts.reduce((share, count, length) => share + count / 2 ** length, 0) === 1;
  return {
    counts,
    symbols,
    isFull,
    isSound: isFull || (symbols.length <= 1 && symbols.length === counts[1]),
  };
}

const FIXED_CODES = [
  huffman(Array.from({ length: 288 }, (_, at) => (at < 144 ? 8 : at < 256 ? 9 : at < 280 ? 7 : 8))),
  huffman(new Array(32).fill(5)),
];

class Inflater {
  /** @param {Uint8Array} data @param {number} at @param {number} stop @param {number} most @param {Fault} bad */
  constructor(data, at, stop, most, bad) {
    this.data = data;
    this.at = at;
    this.stop = stop;
    this.most = most;
    this.bad = bad;
    this.held = 0; // the bits of the latest byte that are still unread
    this.heldCount = 0;
    this.out = new Growing();
  }

  /** @param {number} count */
  bits(count) {
    for (; this.heldCount < count; this.heldCount += 8) {
      if (this.at >= this.stop) throw this.bad;
      this.held |= this.data[this.at++] << this.heldCount;
    }
    const value = this.held & ((1 << count) - 1);
    this.held >>= count;
    this.heldCount -= count;
    return value;
  }

  // Codes of one length are consecutive numbers, which follow those of the length before, doubled.
  /** @param {ReturnType<huffman>} code */
  symbol({ counts, symbols }) {
    for (let length = 1, rank = 0, passed = 0; length < 16; length++) {
      rank = 2 * rank + this.bits(1);
      if (rank < counts[length]) return symbols[passed + rank];
      rank -= counts[length];
      passed += counts[length];
    }
    throw this.bad;
  }

  /** @param {number} size */
  room(size) {
    if (this.out.length + size <= this.most) return this.out.extend(size);
    throw new Fault("inflates_too_far", this.bad.path, this.bad.offset, [this.most]);
  }

  blocks() {
    for (let isLast = 0; !isLast;) {
      isLast = this.bits(1);
      const type = this.bits(2);
      if (type === 3) throw this.bad;
      if (type === 0) this.stored();
      else this.compressed(type === 1 ? FIXED_CODES : this.ownCodes());
    }
  }

  stored() {
    this.bits(this.heldCount);
    const size = this.bits(16);
    if (size + this.bits(16) !== 0xffff) throw this.bad;
    const at = this.room(Math.min(size, this.stop - this.at));
    if (size > this.stop - this.at) throw this.bad;
    this.out.bytes.set(this.data.subarray(this.at, (this.at += size)), at);
  }

  ownCodes() {
    const [literals, distances, given] = [257 + this.bits(5), 1 + this.bits(5), 4 + this.bits(4)];
    const order = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
    const ofLengths = new Array(19).fill(0);
    for (const symbol of order.slice(0, given)) ofLengths[symbol] = this.bits(3);
    const code = huffman(ofLengths);
    if (literals > 286 || distances > 30 || !code.isFull) throw this.bad;
    /** @type {number[]} */
    const lengths = [];
    while (lengths.length < literals + distances) {
      const symbol = this.symbol(code);
      const length = symbol < 16 ? symbol : symbol === 16 ? lengths.at(-1) : 0;
      let count = symbol < 16 ? 1 : symbol === 18 ? 11 + this.bits(7) : 3 + this.bits(symbol - 14);
      if (length === undefined || lengths.length + count > literals + distances) throw this.bad;
      while (count--) lengths.push(length);
    }
    const codes = [lengths.slice(0, literals), lengths.slice(literals)].map(huffman);
    if (!lengths[256] || !codes.every((each) => each.isSound)) throw this.bad;
    return codes;
  }

  /** @param {ReturnType<huffman>[]} codes */
  compressed([literals, distances]) {
    const out = this.out;
    for (let symbol; (symbol = this.symbol(literals)) !== 256;) {
      if (symbol < 256) {
        const at = this.room(1);
        out.bytes[at] = symbol;
        continue;
      }
      const length = this.ranged(MATCH_LENGTHS[symbol - 257]);
      const distance = this.ranged(MATCH_DISTANCES[this.symbol(distances)]);
      if (distance > out.length) throw this.bad;
      for (let at = this.room(length); at < out.length; at++) out.bytes[at] = out.bytes[at - distance];
    }
  }

  /** @param {number[] | undefined} range */
  ranged(range) {
    if (!range) throw this.bad;
    return range[0] + this.bits(range[1]);
  }
}

// The bytes must be exactly one stream, which gives at most `most` bytes.
/** @param {string} coding @param {Uint8Array} data @param {number} start @param {number} stop @param {number} most @param {string} path */
export function inflated(coding, data, start, stop, most, path) {
  const [isZlib, bad] = [coding === "zlib", new Fault("not_coded", path, start, [coding])];
  if (isZlib && (stop - start < 2 || u16be(data, start) % 31 || (u16be(data, start) & 0x8f20) !== 0x0800))
    throw bad;
  const inflater = new Inflater(data, start + (isZlib ? 2 : 0), stop, most, bad);
  inflater.blocks();
  const { bytes, length } = inflater.out;
  if (stop - inflater.at !== (isZlib ? 4 : 0)) throw bad;
  if (isZlib && i32be(data, inflater.at) !== adler32(bytes, 0, length)) throw bad;
  return bytes.subarray(0, length);
}

// One block in the fixed code, where each match is with the latest place that starts with the same three bytes.
/** @param {Growing} out @param {Uint8Array} data */
function putFixedBlock(out, data) {
  let [held, heldCount] = [0, 0];
  const bits = (/** @type {number} */ value, /** @type {number} */ count) => {
    held |= value << heldCount;
    for (heldCount += count; heldCount >= 8; heldCount -= 8, held >>>= 8) put8(out, held);
  };
  const code = (/** @type {number} */ value, /** @type {number} */ count) => {
    while (count--) bits((value >> count) & 1, 1); // A code goes out from its highest bit.
  };
  const symbol = (/** @type {number} */ number) => {
    if (number < 256) code(number + (number < 144 ? 0x30 : 0x100), number < 144 ? 8 : 9);
    else code(number < 280 ? number - 256 : number - 88, number < 280 ? 7 : 8);
  };
  const ranged = (/** @type {number[][]} */ ranges, /** @type {number} */ value) => {
    let index = ranges.length - 1;
    while (ranges[index][0] > value) index--;
    if (ranges === MATCH_LENGTHS) symbol(257 + index);
    else code(index, 5);
    bits(value - ranges[index][0], ranges[index][1]);
  };
  const hashBits = Math.min(15, 32 - Math.clz32(data.length | 255));
  const latest = new Int32Array(1 << hashBits).fill(-32769);
  const swap = (/** @type {number} */ at) => {
    const hash = Math.imul(u16le(data, at) | (data[at + 2] << 16), 0x9e3779b1) >>> (32 - hashBits);
    const earlier = latest[hash];
    latest[hash] = at;
    return earlier;
  };
  bits(0b011, 3);
  for (let at = 0; at < data.length;) {
    const [from, most] = [swap(at), Math.min(258, data.length - at)];
    let length = 0;
    while (at - from <= 32768 && length < most && data[from + length] === data[at + length]) length++;
    if (length < 3) {
      symbol(data[at++]);
      continue;
    }
    ranged(MATCH_LENGTHS, length);
    ranged(MATCH_DISTANCES, at - from);
    for (at++; --length;) swap(at++);
  }
  symbol(256);
  bits(0, 7);
}

// Compresses what has been written from `start` on.
/** @param {string} coding @param {Growing} out @param {number} start */
export function deflate(coding, out, start) {
  const data = out.bytes.slice(start, out.length);
  out.length = start;
  if (coding === "zlib") put16(out, 0x7801);
  const first = out.length;
  putFixedBlock(out, data);
  if (out.length - first > data.length + 5) {
    out.length = first; // It grew, so it is stored as it is.
    for (let at = 0; at < data.length; at += 0xffff) {
      const block = data.subarray(at, at + 0xffff);
      put8(out, at + 0xffff >= data.length ? 1 : 0);
      put32(out, block.length | (~block.length << 16), true);
      putBytes(out, block);
    }
  }
  if (coding === "zlib") put32(out, adler32(data, 0, data.length));
}
