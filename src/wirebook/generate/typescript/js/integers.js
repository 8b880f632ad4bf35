// The types of integers, enums, sets and booleans. types.js says what a type does.

import { Fault, invalid } from "./errors.js";
import { asList, brief, didYouMean, wrongType } from "./words.js";

/** @param {number | bigint} value */
export const jsonInteger = (value) =>
  value >= -(2 ** 53) && value <= 2 ** 53 ? Number(value) + 0 : String(value);

const INTEGER_TEXT = /^\s*([-+]?)(\d{1,30}|0x[\da-f]{1,30})\s*$/i;

/** @param {any} value @returns {bigint} */
export function integerFromJson(value) {
  const parts = typeof value === "string" && INTEGER_TEXT.exec(value);
  if (parts) return BigInt(parts[2]) * (parts[1] === "-" ? -1n : 1n);
  if (typeof value === "bigint") return value;
  if (!Number.isInteger(value)) throw invalid(`expected an integer, not ${brief(value)}`);
  if (Math.abs(value) > 2 ** 53) throw invalid("a number past 2^53 has lost digits; give it as a string");
  return BigInt(value);
}

// Its values are bigints if its bounds are.
export class IntegerType {
  /** @param {any} least @param {any} most */
  constructor(least, most) {
    this.least = least;
    this.most = most;
    this.isBig = typeof most === "bigint";
  }

  /** @param {any} value */
  raw(value) {
    if (this.isBig ? typeof value !== "bigint" : !Number.isInteger(value)) {
      throw wrongType(this.isBig ? "a bigint" : "an integer", value);
    }
    if (value < this.least || value > this.most) throw this.outside(value);
    return value;
  }

  /** @param {number | bigint} value */
  outside(value) {
    const shown = Math.abs(Number(value)) < 2 ** 128 ? BigInt(value) : "the number";
    return new Fault("out_of_range", "", 0, [shown, this.least, this.most]);
  }

  /** @param {bigint} number @returns {any} */
  narrowed(number) {
    if (number < this.least || number > this.most) throw this.outside(number);
    return this.isBig ? number : Number(number);
  }

  /** @param {any} value */
  toJson(value) {
    return jsonInteger(this.raw(value));
  }

  /** @param {any} value */
  fromJson(value) {
    return this.narrowed(integerFromJson(value));
  }
}

// A value is its name, or its number if it has none. Where names share a number, the first is shown.
export class EnumType {
  /** @param {IntegerType} numbers @param {[string, bigint][]} values */
  constructor(numbers, values) {
    this.numbers = numbers;
    /** @type {Map<string, any>} */
    this.byName = new Map(values.map(([name, number]) => [name, numbers.isBig ? number : Number(number)]));
    /** @type {Map<any, string>} */
    this.byNumber = new Map();
    for (const [name, number] of this.byName) if (!this.byNumber.has(number)) this.byNumber.set(number, name);
  }

  /** @param {any} number @returns {any} */
  named(number) {
    return this.byNumber.get(number) ?? number;
  }

  /** @param {any} value */
  raw(value) {
    return this.numbers.raw(this.numberOf(value));
  }

  /** @param {any} value */
  numberOf(value) {
    const number = typeof value === "string" ? this.byName.get(value) : value;
    if (number !== undefined || value === undefined) return number;
    throw invalid(`no value is named ${brief(value)}; ${didYouMean(value, this.byName.keys())}`);
  }

  // The name that is meant, if any. JSON is also typed by people: " Calm" will do.
  /** @param {string} text */
  alike(text) {
    if (this.byName.has(text)) return text;
    const alike = [...this.byName].filter(([name]) => name.toLowerCase() === text.trim().toLowerCase());
    return new Set(alike.map(([, number]) => number)).size === 1 ? alike[0][0] : undefined;
  }

  /** @param {any} item */
  parsed(item) {
    if (typeof item !== "string") return integerFromJson(item);
    const name = this.alike(item);
    if (name !== undefined) return BigInt(this.byName.get(name));
    return integerFromJson(INTEGER_TEXT.test(item) ? item : this.numberOf(item));
  }

  /** @param {any} value @returns {any} */
  toJson(value) {
    const number = this.raw(value);
    return this.byNumber.get(number) ?? jsonInteger(number);
  }

  /** @param {any} value */
  fromJson(value) {
    return this.named(this.numbers.narrowed(this.parsed(value)));
  }
}

// A value is a list of names, and last one number with the bits that have none.
export class SetType extends EnumType {
  /** @param {IntegerType} numbers @param {[string, bigint][]} values */
  constructor(numbers, values) {
    super(numbers, values);
    this.isNarrow = numbers.least >= 0 && numbers.most < 2 ** 32; // `&` on numbers sees only 32 bits
    this.someBits = numbers.least > 0 ? new IntegerType(numbers.isBig ? 0n : 0, numbers.most) : numbers;
    this.names = [...this.byNumber.values()];
    /** @type {any[]} */
    this.bits = [...this.byNumber.keys()].map((bit) => (this.isNarrow ? bit | 0 : BigInt(bit)));
  }

  /** @param {any} number */
  named(number) {
    const found = [];
    let rest = this.isNarrow ? number | 0 : /** @type {any} */ (BigInt(number));
    for (let at = 0; rest && at < this.bits.length; at++) {
      if (rest & this.bits[at]) {
        found.push(this.names[at]);
        rest ^= this.bits[at];
      }
    }
    if (rest) found.push(this.isNarrow ? rest >>> 0 : this.numbers.isBig ? rest : Number(rest));
    return found;
  }

  /** @param {any} value */
  raw(value) {
    let all = this.isNarrow ? 0 : /** @type {any} */ (0n);
    for (const item of asList(value)) {
      const number = typeof item === "string" ? this.numberOf(item) : this.someBits.raw(item);
      all |= this.isNarrow ? number : BigInt(number);
    }
    return this.isNarrow ? this.numbers.raw(all >>> 0) : this.numbers.narrowed(all);
  }

  /** @param {any} value */
  toJson(value) {
    return this.named(this.raw(value)).map((item) => (typeof item === "string" ? item : jsonInteger(item)));
  }

  /** @param {any} value */
  fromJson(value) {
    const all = (Array.isArray(value) ? value : [value]).reduce((bits, item) => bits | this.parsed(item), 0n);
    return this.named(this.numbers.narrowed(all));
  }
}

export class BooleanType {
  /** @param {any} value */
  raw(value) {
    if (value !== true && value !== false && value !== 0 && value !== 1)
      throw invalid("expected true or false");
    return value ? 1 : 0;
  }

  /** @param {any} value */
  toJson(value) {
    return this.raw(value) === 1;
  }

  /** @param {any} value */
  fromJson(value) {
    return this.toJson(value);
  }
}
