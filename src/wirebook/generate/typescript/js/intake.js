// The bytes of a stream that have come, and have been neither read nor skipped. It follows runtime/net/noise.py.

import { DecodeError } from "./errors.js";
import { PATIENCE } from "./given.js";
import { current } from "./state.js";

/** @import {Fault} from "./errors.js" */
/** @typedef {{offset: number, size: number, bytes: Uint8Array, cause?: DecodeError}} Noise */

export class Intake {
  #store = new Uint8Array(256);
  #front = 0;
  /** @type {{offset: number, size: number, bytes: number[], cause?: Fault} | undefined} */
  #noise;
  #reportAt = Infinity;
  #awaited = -1; // the offset of the front
  #lateAt = Infinity; // and when its time is up

  /** @param {(noise: Noise) => void} [onNoise] */
  constructor(onNoise) {
    this.onNoise = onNoise;
    this.bytes = this.#store; // It starts at the front, and has room to spare after `length`.
    this.length = 0;
    this.offset = 0; // of the front, in the stream
    this.skipped = 0;
    this.isLate = false; // The bytes at the front have waited too long to become a frame.
  }

  /** @param {Uint8Array} data */
  add(data) {
    const size = this.length + data.length;
    if (size > this.bytes.length) {
      // With as much room to spare, each byte is moved about once. A store that a large frame left is given up.
      const isFit = this.#store.length >= 2 * size && this.#store.length <= Math.max(8 * size, 1 << 17);
      if (!isFit) this.#store = new Uint8Array(2 * size);
      this.#store.set(this.bytes.subarray(0, this.length));
      [this.bytes, this.#front] = [this.#store, 0];
    }
    this.bytes.set(data, this.length);
    this.length = size;
  }

  /** @param {number} size */
  drop(size) {
    this.bytes = this.#store.subarray((this.#front += size));
    this.length -= size;
    this.offset += size;
  }

  // The bytes that were dropped last. Their room may have been used since.
  /** @param {Uint8Array} data */
  putBack(data) {
    if (this.#front < data.length) {
      const store = new Uint8Array(2 * (data.length + this.length));
      store.set(this.bytes.subarray(0, this.length), data.length);
      [this.#store, this.#front] = [store, data.length];
    }
    this.drop(-data.length);
    this.bytes.set(data);
  }

  /** @param {number} size @param {Fault} [cause] */
  skip(size, cause) {
    const noise = (this.#noise ??= { offset: this.offset, size: 0, bytes: [] });
    for (let at = 0; at < size && noise.bytes.length < 256; at++) noise.bytes.push(this.bytes[at]);
    noise.size += size;
    noise.cause ??= cause;
    this.skipped += size;
    this.drop(size);
  }

  // Ends the run of noise, if there is one.
  report() {
    const noise = this.#noise;
    [this.#noise, this.#reportAt] = [undefined, Infinity];
    if (!noise || !this.onNoise) return;
    const numbers = current.numbers; // The handler may use the codec, in another state.
    this.onNoise({
      ...noise,
      bytes: Uint8Array.from(noise.bytes),
      cause: noise.cause && new DecodeError(noise.cause),
    });
    current.numbers = numbers;
  }

  // Notes the time in milliseconds, and gives that of the next tick. Noise that goes on is reported in parts.
  /** @param {number} now */
  tick(now) {
    const later = now + 1000 * PATIENCE;
    if (now >= this.#reportAt) this.report();
    else if (this.#noise) this.#reportAt = Math.min(this.#reportAt, later);
    if (!this.length) return this.#reportAt;
    if (this.#awaited !== this.offset) {
      [this.#awaited, this.#lateAt] = [this.offset, later];
    } else if (now >= this.#lateAt) {
      [this.isLate, this.#lateAt] = [true, later];
      return now;
    }
    return Math.min(this.#lateAt, this.#reportAt);
  }
}
