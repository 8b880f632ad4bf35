// The types of floats and of scaled integers. runtime/scales.py states the arithmetic.

import { nearestFloat, rounded } from "./arithmetic.js";
import { Fault, invalid } from "./errors.js";
import { f64FromBits } from "./loading.js";
import { f64Bits } from "./storing.js";
import { wrongType } from "./words.js";

/** @import {EnumType, IntegerType} from "./integers.js" */
/** @import {Walk} from "./types.js" */

// A value is (raw * times + plus) / over.
export class Scale {
  constructor(times = 1n, plus = 0n, over = 1n) {
    this.exact = { times, plus, over };
    this.times = Number(times);
    this.plus = Number(plus);
    this.over = Number(over);
  }

  /** @param {number} raw */
  ofFloat(raw) {
    return (this.plus ? raw * this.times + this.plus : raw * this.times) / this.over;
  }

  // The float nearest to the exact result.
  /** @param {any} raw */
  ofInteger(raw) {
    const isSmall = typeof raw === "number" && Math.abs(raw * this.times) + Math.abs(this.plus) < 2 ** 53;
    if (isSmall && this.over < 2 ** 53) return (raw * this.times + this.plus) / this.over;
    return nearestFloat(BigInt(raw) * this.exact.times + this.exact.plus, this.exact.over);
  }

  /** @param {number} value */
  steps(value) {
    return (value * this.over - this.plus) / this.times;
  }
}

export class ScaledType {
  // Without `exactness`, a value between two steps is written as the nearer one.
  /** @param {IntegerType} numbers @param {Scale} scale @param {{safe: number, step: string}} [exactness] */
  constructor(numbers, scale, exactness) {
    this.numbers = numbers;
    this.scale = scale;
    this.exactness = exactness;
  }

  /** @param {any} number */
  fromRaw(number) {
    return this.scale.ofInteger(number);
  }

  /** @param {number} value */
  nearestRaw(value) {
    const number = rounded(this.scale.steps(value));
    return this.numbers.isBig ? BigInt(number) : number;
  }

  // Only the noise of float arithmetic, as in 0.1 + 0.2, is always rounded away.
  /** @param {any} value */
  raw(value) {
    if (typeof value !== "number") throw wrongType("a number", value);
    const { scale, exactness, numbers } = this;
    const steps = scale.steps(value);
    const number = rounded(steps);
    if (!(number >= numbers.least && number <= numbers.most)) {
      const ends = [numbers.least, numbers.most].map((each) => scale.ofInteger(each)).sort((a, b) => a - b);
      throw new Fault("out_of_range", "", 0, ["the number", ...ends]);
    }
    if (exactness && scale.ofInteger(number) !== value) {
      const noise = Math.min(
        0.01,
        Math.max(1e-9, (Math.abs(number) + Math.abs(scale.plus / scale.times)) * 1e-15),
      );
      if (Math.abs(number) > exactness.safe || Math.abs(steps - number) > noise) {
        const [step, offset] = [exactness.step, scale.ofInteger(0)];
        const what = offset ? `whole number of steps of ${step} from ${offset}` : `multiple of ${step}`;
        throw invalid(`${value} is no ${what}; round it first`);
      }
    }
    return numbers.isBig ? BigInt(number) : number;
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    const number = this.raw(value);
    return walk.asWritten ? number : value;
  }

  /** @param {any} value */
  fromJson(value) {
    this.raw(value);
    return value;
  }
}

// An enum with a scale. A value is its name, or its number if it has none.
export class ScaledEnumType extends ScaledType {
  /** @param {EnumType} names @param {Scale} scale @param {{safe: number, step: string}} [exactness] */
  constructor(names, scale, exactness) {
    super(names.numbers, scale, exactness);
    this.names = names;
    this.byValue = new Map([...names.byNumber].map(([number, name]) => [scale.ofInteger(number), name]));
  }

  /** @param {any} value @returns {any} */
  named(value) {
    return this.byValue.get(value) ?? value;
  }

  /** @param {any} number */
  fromRaw(number) {
    return this.named(super.fromRaw(number));
  }

  /** @param {any} value */
  nearestRaw(value) {
    return typeof value === "string" ? this.names.numberOf(value) : super.nearestRaw(value);
  }

  /** @param {any} value */
  raw(value) {
    return super.raw(typeof value === "string" ? super.fromRaw(this.names.numberOf(value)) : value);
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    const number = this.raw(value);
    return walk.asWritten ? number : typeof value === "string" ? this.fromRaw(number) : this.named(value);
  }

  /** @param {any} value */
  fromJson(value) {
    if (typeof value !== "string") return this.named(super.fromJson(value));
    return this.fromRaw(this.raw(this.names.alike(value) ?? value));
  }
}

// Its raw integer is its bits.
export class FloatType {
  /** @param {number} bits @param {(bits: any) => number} fromBits @param {(value: number) => any} toBits @param {Scale} [scale] */
  constructor(bits, fromBits, toBits, scale) {
    this.bits = bits;
    this.fromBits = fromBits;
    this.toBits = toBits;
    this.scale = scale;
  }

  /** @param {any} bits */
  fromRaw(bits) {
    return this.scale ? this.scale.ofFloat(this.fromBits(bits)) : this.fromBits(bits);
  }

  /** @param {number} value */
  nearestRaw(value) {
    return this.toBits(this.scale ? this.scale.steps(value) : value);
  }

  /** @param {any} value */
  raw(value) {
    if (typeof value !== "number") throw wrongType("a number", value);
    const bits = this.nearestRaw(value);
    if (Number.isFinite(value) && !Number.isFinite(this.fromBits(bits))) {
      throw invalid(`the number is too large for f${this.bits}`);
    }
    return bits;
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    const raw = this.raw(value);
    if (Number.isFinite(value)) return walk.asWritten ? this.fromRaw(raw) : value;
    const bits = f64Bits(value).toString(16);
    const isPlain = !Number.isNaN(value) || walk.asWritten || bits === "7ff8000000000000";
    return isPlain ? String(value) : `NaN:${bits}`;
  }

  /** @param {any} value */
  fromJson(value) {
    const word =
      typeof value === "string" && /^(?:nan(?::([7f]ff[\da-f]{13}))?|([-+]?)inf(?:inity)?)$/i.exec(value);
    if (!word) return (this.raw(value), value);
    if (word[1]) return f64FromBits(BigInt(`0x${word[1]}`));
    return word[2] === undefined ? NaN : Number(`${word[2]}Infinity`);
  }
}
