// Text in each encoding. `decode` fails at the first bad byte, and `encode` at the first bad character.

import { joined } from "./bytes.js";
import { Fault, invalid } from "./errors.js";

/**
 * @typedef {object} Encoding
 * @property {(data: Uint8Array, start: number, stop: number, path: string, at: number) => string} decode
 * @property {(text: string) => Uint8Array} encode
 * @property {boolean} [keepsInvalid] A bad byte is the character U+DC00 + byte, and is written back.
 */

/** @param {string} encoding @param {string} text @param {number} index */
function cannotEncode(encoding, text, index) {
  const number = [...text.slice(0, index)].length + 1;
  const point = Number(text.codePointAt(index)).toString(16).toUpperCase().padStart(4, "0");
  return invalid(`character ${number}, U+${point}, is not ${encoding}`);
}

// Half a surrogate pair is no character. TextEncoder would write U+FFFD for it, without a word.
/** @param {string} encoding @param {string} text */
function mustBeWhole(encoding, text) {
  const index = text.search(/\p{Surrogate}/u);
  if (index >= 0) throw cannotEncode(encoding, text, index);
}

/** @param {number[]} units */
function fromUnits(units) {
  if (units.length <= 4096) return String.fromCharCode.apply(null, units);
  let text = ""; // A call takes only so many arguments.
  for (let at = 0; at < units.length; at += 4096) text += fromUnits(units.slice(at, at + 4096));
  return text;
}

// One byte a character. `characters` has those of the 256 bytes, with U+FFFD where there is none.
/** @param {string} name @param {string} characters @param {boolean} keepsInvalid @returns {Encoding} */
export function codePage(name, characters, keepsInvalid) {
  const units = Array.from(characters, (each) => each.charCodeAt(0));
  const byUnit = new Map(units.map((unit, byte) => [unit, byte]));
  byUnit.delete(0xfffd);
  for (let byte = 0x80; keepsInvalid && byte < 256; byte++) {
    byUnit.set(0xdc00 + byte, byte);
    if (units[byte] === 0xfffd) units[byte] = 0xdc00 + byte;
  }
  return {
    keepsInvalid,
    decode(data, start, stop, path, at) {
      const found = new Array(stop - start);
      for (let next = 0; next < found.length; next++) {
        const unit = (found[next] = units[data[start + next]]);
        if (unit === 0xfffd) throw new Fault("not_text", path, at + next, [name]);
      }
      return fromUnits(found);
    },
    encode(text) {
      const data = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) {
        const unit = text.charCodeAt(at);
        const byte = units[unit & 0xff] === unit && unit < 256 ? unit : byUnit.get(unit);
        if (byte === undefined) throw cannotEncode(name, text, at);
        data[at] = byte;
      }
      return data;
    },
  };
}

// The number of bytes in the UTF-8 character at `at`, or 0 if there is none. See RFC 3629, section 4.
/** @param {Uint8Array} data @param {number} at @param {number} stop */
function characterSize(data, at, stop) {
  const first = data[at];
  const size =
    first < 0x80 ? 1 : first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
  if (size < 2) return size;
  const least = first === 0xe0 ? 0xa0 : first === 0xf0 ? 0x90 : 0x80;
  const most = first === 0xed ? 0x9f : first === 0xf4 ? 0x8f : 0xbf;
  if (at + size > stop || data[at + 1] < least || data[at + 1] > most) return 0;
  for (let next = at + 2; next < at + size; next++) if (data[next] >> 6 !== 2) return 0;
  return size;
}

/** @param {string} name @param {boolean} keepsInvalid @returns {Encoding} */
export function utf8(name, keepsInvalid) {
  const [decoder, encoder] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextEncoder()];
  return {
    keepsInvalid,
    decode(data, start, stop, path, at) {
      if (stop - start <= 64) {
        const units = new Array(stop - start); // Short ASCII is quicker so than through the decoder.
        let all = 0;
        for (let next = 0; next < units.length; next++) all |= units[next] = data[start + next];
        if (all < 0x80) return fromUnits(units);
      }
      const whole = decoder.decode(data.subarray(start, stop));
      if (!whole.includes("\ufffd")) return whole; // It stands for bad bytes, or for itself.
      let [text, done] = ["", start];
      for (let next = start, size; next < stop; next += size || 1) {
        if ((size = characterSize(data, next, stop))) continue;
        if (!keepsInvalid) throw new Fault("not_text", path, at + next - start, [name]);
        if (next > done) text += decoder.decode(data.subarray(done, next));
        [text, done] = [text + String.fromCharCode(0xdc00 + data[next]), next + 1];
      }
      return text + decoder.decode(data.subarray(done, stop));
    },
    encode(text) {
      if (text.length <= 64) {
        const data = new Uint8Array(text.length);
        let all = 0;
        for (let at = 0; at < text.length; at++) all |= data[at] = text.charCodeAt(at);
        if (all < 0x80) return data;
      }
      const parts = keepsInvalid ? text.split(/([\udc80-\udcff])/u) : [text]; // Every second is a kept byte.
      mustBeWhole(name, parts.map((part, index) => (index % 2 ? "?" : part)).join(""));
      const encoded = parts.map((part, index) =>
        index % 2 ? Uint8Array.of(part.charCodeAt(0)) : encoder.encode(part),
      );
      return parts[1] ? joined(encoded)[0] : encoded[0];
    },
  };
}

/** @param {string} name @param {boolean} isLittle @returns {Encoding} */
export function utf16(name, isLittle) {
  const [low, high] = isLittle ? [0, 1] : [1, 0];
  return {
    decode(data, start, stop, path, at) {
      const units = new Array((stop - start) >> 1);
      let hasSurrogate = false;
      for (let index = 0, next = start; index < units.length; index++, next += 2) {
        units[index] = data[next + low] | (data[next + high] << 8);
        hasSurrogate ||= data[next + high] >> 3 === 0x1b;
      }
      const text = fromUnits(units);
      const lone = hasSurrogate ? text.search(/\p{Surrogate}/u) : -1;
      if (lone < 0 && (stop - start) % 2 === 0) return text;
      throw new Fault("not_text", path, at + 2 * (lone < 0 ? units.length : lone), [name]);
    },
    encode(text) {
      mustBeWhole(name, text);
      const data = new Uint8Array(2 * text.length);
      for (let at = 0; at < text.length; at++) {
        data[2 * at + low] = text.charCodeAt(at);
        data[2 * at + high] = text.charCodeAt(at) >> 8;
      }
      return data;
    },
  };
}

/** @param {string} name @param {boolean} isLittle @returns {Encoding} */
export function utf32(name, isLittle) {
  return {
    decode(data, start, stop, path, at) {
      const view = new DataView(data.buffer, data.byteOffset);
      let text = "";
      for (let next = start; next < stop; next += 4) {
        const point = next + 4 <= stop ? view.getUint32(next, isLittle) : Infinity;
        if (point > 0x10ffff || point >> 11 === 0x1b)
          throw new Fault("not_text", path, at + next - start, [name]);
        text += String.fromCodePoint(point);
      }
      return text;
    },
    encode(text) {
      mustBeWhole(name, text);
      const characters = [...text];
      const view = new DataView(new ArrayBuffer(4 * characters.length));
      characters.forEach((each, index) => view.setUint32(4 * index, Number(each.codePointAt(0)), isLittle));
      return new Uint8Array(view.buffer);
    },
  };
}
