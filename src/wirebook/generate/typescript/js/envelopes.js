// How a stream carries frames that need not show their own end. runtime/envelopes.py states the rules.

import { Growing, joined } from "./bytes.js";
import { Fault, invalid } from "./errors.js";
import { put8 } from "./storing.js";

/** @import {Intake} from "./intake.js" */

/** @param {number | bigint} size @param {number} limit */
export const tooLarge = (size, limit, at = 0) => new Fault("frame_too_large", "", at, [size, limit]);

// Each frame follows its size: an unsigned integer of `lead` bytes.
export class Prefixed {
  /** @param {number} lead @param {boolean} isLittle */
  constructor(lead, isLittle) {
    this.lead = lead;
    this.isLittle = isLittle;
  }

  // The size of the prefix and its frame, or 0 while the prefix is cut.
  /** @param {Intake} intake @param {number} maxSize */
  measure({ bytes, length }, maxSize) {
    if (length < this.lead) return 0;
    let size = 0;
    for (let at = 0; at < this.lead; at++) size = 256 * size + bytes[this.isLittle ? this.lead - 1 - at : at];
    if (size > maxSize) throw tooLarge(size, maxSize);
    return this.lead + size;
  }

  /** @param {Uint8Array} frame */
  wrap(frame) {
    if (frame.length >= 256 ** this.lead) throw tooLarge(frame.length, 256 ** this.lead - 1);
    const prefix = new Uint8Array(this.lead).map((_, at) => frame.length / 256 ** at);
    return joined([this.isLittle ? prefix : prefix.reverse(), frame])[0];
  }
}

// Consistent overhead byte stuffing: 11 22 00 33 is 03 11 22 02 33.
export class Cobs {
  /** @param {Uint8Array} frame @param {Growing} out */
  stuff(frame, out) {
    let code = out.extend(1); // the position of the open block's first byte
    frame.forEach((byte, at) => {
      if (byte) put8(out, byte);
      if (!byte || (out.length - code === 255 && at + 1 < frame.length)) {
        out.bytes[code] = out.length - code;
        code = out.extend(1);
      }
    });
    out.bytes[code] = out.length - code;
  }

  /** @param {Uint8Array} data */
  unstuff(data) {
    const frame = new Uint8Array(data.length);
    let [at, size] = [0, 0];
    while (at < data.length) {
      const stop = at + data[at];
      if (stop > data.length) return;
      frame.set(data.subarray(at + 1, stop), size);
      size += data[at] - (data[at] < 255 && stop < data.length ? 0 : 1);
      at = stop;
    }
    return frame.subarray(0, size);
  }
}

// Each of `special` is written as `escape` and the byte of `codes` at the same index.
export class Escaped {
  /** @param {number} escape @param {number[]} special @param {number[]} codes @param {number} [xor] */
  constructor(escape, special, codes, xor) {
    this.escape = escape;
    this.special = special;
    this.codes = codes;
    this.xor = xor;
  }

  /** @param {Uint8Array} frame @param {Growing} out */
  stuff(frame, out) {
    for (const byte of frame) {
      const index = this.special.indexOf(byte);
      if (index >= 0) put8(out, this.escape);
      put8(out, index < 0 ? byte : this.codes[index]);
    }
  }

  /** @param {Uint8Array} data */
  unstuff(data) {
    const frame = new Uint8Array(data.length);
    let size = 0;
    for (let at = 0; at < data.length; at++) {
      if (data[at] !== this.escape) frame[size++] = data[at];
      else if (++at === data.length) return;
      else if (this.codes.includes(data[at])) frame[size++] = this.special[this.codes.indexOf(data[at])];
      else if (this.xor === undefined) return;
      else frame[size++] = data[at] ^ this.xor;
    }
    return frame.subarray(0, size);
  }
}

// A frame is written as `start`, if there is one, its stuffed bytes, and `end`.
export class Delimited {
  /** @param {number} end @param {number} [start] @param {Cobs | Escaped} [stuffing] */
  constructor(end, start, stuffing) {
    this.end = end;
    this.start = start;
    this.stuffing = stuffing;
  }

  /** @param {Uint8Array} frame */
  wrap(frame) {
    const out = new Growing();
    this.stuffing?.stuff(frame, out);
    const data = this.stuffing ? out.bytes.subarray(0, out.length) : frame;
    const start = this.start === undefined ? [] : [this.start];
    if (!data.length) throw invalid("a frame of no bytes cannot be told from the gap between two");
    if ([...start, this.end].some((mark) => data.includes(mark))) {
      throw invalid("the frame holds its envelope's delimiter, and the envelope has no stuffing");
    }
    return joined([Uint8Array.from(start), data, Uint8Array.of(this.end)])[0];
  }

  /** @param {Intake} intake */
  unwrapper(intake) {
    return new Unwrapper(this, intake);
  }
}

export class Unwrapper {
  #searched = 0; // bytes of the intake that hold no end
  #isSpoilt = false; // The bytes up to the next end are noise.

  /** @param {Delimited} envelope @param {Intake} intake */
  constructor({ start, end, stuffing }, intake) {
    this.start = start === end ? undefined : start;
    this.end = end;
    this.stuffing = stuffing;
    this.intake = intake;
  }

  /** @param {number} maxSize */
  nextFrame(maxSize) {
    const intake = this.intake;
    for (let end; (end = intake.bytes.subarray(0, intake.length).indexOf(this.end, this.#searched)) >= 0;) {
      const size = end + 1 - this.#skipToStart(end);
      const [stuffed, isSpoilt] = [
        intake.bytes.subarray(this.start === undefined ? 0 : 1, size - 1),
        this.#isSpoilt,
      ];
      [this.#isSpoilt, this.#searched] = [false, 0];
      const frame = this.stuffing ? this.stuffing.unstuff(stuffed) : stuffed.slice();
      if (isSpoilt) intake.skip(size);
      else if (!frame) intake.skip(size, invalid("its stuffing is wrong"));
      else if (frame.length > maxSize) intake.skip(size, tooLarge(frame.length, maxSize));
      else {
        intake.drop(size);
        if (stuffed.length) return frame;
        intake.report();
      }
    }
    this.#skipToStart(intake.length);
    if (this.#isSpoilt && intake.length) {
      intake.skip(intake.length);
    } else if (intake.length > 2 * maxSize + 2) {
      this.#isSpoilt = true; // No stuffing does more than double a frame.
      intake.skip(intake.length, tooLarge(maxSize + 1, maxSize));
    }
    this.#searched = intake.length;
  }

  finish() {
    if (this.intake.length)
      this.intake.skip(this.intake.length, invalid("the stream ends before the delimiter"));
    this.#searched = 0;
  }

  // Skips what stands before the last start mark, and gives its size.
  /** @param {number} stop */
  #skipToStart(stop) {
    if (this.start === undefined) return 0;
    const found = this.intake.bytes.subarray(this.#searched, stop).lastIndexOf(this.start);
    if (found >= 0 || !this.#searched) this.#isSpoilt = found < 0;
    const size = found < 0 ? 0 : this.#searched + found;
    if (size) this.intake.skip(size);
    return size;
  }
}
