// Finds frames among noise. `Resync` in runtime/framing.py states the rules, by the numbers used here.

import { startsWith } from "./bytes.js";
import { tooLarge } from "./envelopes.js";
import { Fault, faultOf, invalid } from "./errors.js";
import { CREDIT_PER_BYTE, LONG_WAIT, MAX_DEBT_IN_FRAMES, SMALL_FRAME } from "./given.js";

/** @import {Backlog} from "./backlog.js" */
/** @import {Framing} from "./framing.js" */
/** @typedef {{size: number, isGood: boolean, message?: any, fault?: Fault, frame?: Uint8Array}} Candidate */
/** @template T @typedef {Generator<number, T>} Waiting It yields the length that the backlog must reach. */

export class Search {
  isLost = false;
  #debt = 0;
  /** @type {Uint8Array | undefined} */
  #tail; // of the latest frame, while that is good and nothing has followed
  #putBack = 0; // bytes at the front that were that frame's
  #waits = true;
  /** @type {Waiting<Candidate | undefined> | undefined} */
  #finding;
  #wanted = 0;
  /** @type {Candidate | undefined} */
  #doubtful; // at the front, while the bytes inside it are searched
  #lookedAhead = 0; // at a backlog of this length

  /** @param {Backlog} backlog @param {Framing} framing @param {number} maxSize @param {{sync: Uint8Array[], isReliable?: boolean, checksUnknown?: boolean, overlap?: number}} rules */
  constructor(backlog, framing, maxSize, rules) {
    this.backlog = backlog;
    this.framing = framing;
    this.maxSize = maxSize;
    this.rules = rules;
  }

  // On a reliable stream there is nothing to search for until the reader is lost.
  get isIdle() {
    return this.rules.isReliable && !this.isLost;
  }

  // Takes the next frame from the backlog, if it has come.
  /** @param {boolean} hasEnded */
  nextFrame(hasEnded) {
    this.#waits = !hasEnded;
    if (!this.#finding) [this.#finding, this.#wanted] = [this.#find(), 0];
    if (this.#wanted <= this.backlog.length || hasEnded) {
      const step = this.#finding.next();
      if (step.done) {
        this.#finding = undefined;
        return step.value && this.#take(step.value);
      }
      this.#wanted = step.value;
    }
    return this.#stopWaiting();
  }

  // Rule 5.
  #stopWaiting() {
    const { length, isLate } = this.backlog;
    // Looking again only once the backlog has grown by a part keeps the time linear.
    const isDue = this.#wanted - length > LONG_WAIT && length - this.#lookedAhead > length >> 6;
    if (!isLate && !isDue) return;
    [this.#lookedAhead, this.#waits] = [length, false];
    const found = /** @type {[number, Candidate] | undefined} */ (this.#firstGood(length).next().value);
    if (!found) return isLate && this.#doubtful ? this.#take(this.#doubtful) : undefined;
    if (this.#doubtful && found[0] >= this.#doubtful.size) return this.#take(this.#doubtful);
    this.#skip(
      found[0],
      this.#doubtful ? this.#doubtful.fault : new Fault("cut_short", "", 0, [this.#wanted, length]),
    );
    return this.#take(found[1]);
  }

  /** @returns {Waiting<Candidate | undefined>} */
  *#find() {
    while (yield* this.#has(1)) {
      const start = this.#nextStart(0, this.backlog.length);
      if (start) {
        this.#moveOn(start);
        continue;
      }
      const candidate = yield* this.#candidate(0);
      const { size, fault } = candidate;
      if (candidate.isGood) return candidate;
      this.#doubtful = size && !this.#putBack && (this.rules.sync.length || !this.isLost) ? candidate : undefined;
      if (!this.#doubtful || (this.isLost && (yield* this.#has(size + 1)) && !(yield* this.#hasSync(size)))) {
        this.#moveOn(1, fault);
        continue;
      }
      const inner = yield* this.#firstGood(size);
      if (!inner) return candidate;
      this.#skip(inner[0], fault);
      return inner[1];
    }
  }

  // The first place that holds a sync pattern, or as much of one as has come; or else `stop`.
  /** @param {number} at @param {number} stop */
  #nextStart(at, stop) {
    const { bytes, length } = this.backlog;
    for (; at < stop; at++) {
      for (const sync of this.rules.sync) {
        if (
          bytes[at] === sync[0] &&
          startsWith(bytes, at, length, sync, 0, Math.min(sync.length, length - at))
        )
          return at;
      }
      if (!this.rules.sync.length) break;
    }
    return at;
  }

  // Of those that start after the backlog's first byte, and before `stop`.
  /** @param {number} stop @returns {Waiting<[number, Candidate] | undefined>} */
  *#firstGood(stop) {
    for (let at = 0; (at = this.#nextStart(at + 1, stop)) < stop;) {
      const candidate = yield* this.#candidate(at);
      if (candidate.isGood) return [at, candidate];
    }
  }

  // Rules 1 and 2.
  /** @param {number} at @returns {Waiting<Candidate>} */
  *#candidate(at) {
    const isInDebt = this.#debt > MAX_DEBT_IN_FRAMES * this.maxSize;
    const limit = Math.min(this.maxSize, isInDebt ? SMALL_FRAME : Infinity);
    /** @type {Candidate} */
    const found = { size: 0, isGood: false };
    try {
      if (!(yield* this.#hasSync(at))) return { ...found, fault: invalid("the sync pattern is cut short") };
      found.size = yield* this.#size(at, limit);
      found.message = this.framing.decode(this.backlog.bytes.subarray(at, at + found.size));
      found.isGood = this.rules.checksUnknown || "fields" in found.message;
    } catch (error) {
      found.fault = faultOf(error);
      if (!found.size) for (const each of [found.fault, ...found.fault.attempts]) each.offset -= at;
    }
    if (!found.isGood) this.#debt += found.size || Number(found.fault?.offset);
    return found;
  }

  /** @param {number} at @param {number} limit @returns {Waiting<number>} */
  *#size(at, limit) {
    const [backlog, measure] = [this.backlog, this.framing.frame.measure];
    let size;
    if (measure) {
      while (!(size = measure(backlog, at))) yield* this.#need(at, backlog.length + 1 - at, limit);
    } else {
      const scan = this.framing.findEnd(backlog, at);
      let step;
      while (!(step = scan.next()).done) yield* this.#need(at, step.value - at, limit);
      size = step.value - at;
    }
    yield* this.#need(at, size, limit);
    return size;
  }

  /** @param {number} at @param {number} size @param {number} limit @returns {Waiting<void>} */
  *#need(at, size, limit) {
    if (size > limit) throw tooLarge(size, limit, at);
    if (!(yield* this.#has(at + size)))
      throw new Fault("cut_short", "", at, [size, this.backlog.length - at]);
  }

  /** @param {number} at @returns {Waiting<boolean>} */
  *#hasSync(at) {
    const [backlog, sync] = [this.backlog, this.rules.sync];
    while (sync.length && !sync.some((each) => startsWith(backlog.bytes, at, backlog.length, each))) {
      if (this.#nextStart(at, at + 1) > at || !(yield* this.#has(backlog.length + 1))) return false;
    }
    return true;
  }

  /** @param {number} length @returns {Waiting<boolean>} */
  *#has(length) {
    while (this.backlog.length < length && this.#waits) yield length;
    return this.backlog.length >= length;
  }

  // Rules 4 and 7.
  /** @param {number} size @param {Fault} [cause] */
  #moveOn(size, cause) {
    const tail = this.#tail;
    if (!tail) return this.#skip(size, cause);
    this.backlog.putBack(tail);
    this.#passed(0, true);
    this.#putBack = tail.length;
  }

  /** @param {number} size @param {Fault} [cause] */
  #skip(size, cause) {
    const again = Math.min(size, this.#putBack);
    this.backlog.drop(again);
    if (size > again) this.backlog.skip(size - again, again ? undefined : cause);
    this.#passed(size, true);
  }

  /** @param {Candidate} candidate */
  #take(candidate) {
    if (candidate.fault) candidate.frame = this.backlog.bytes.subarray(0, candidate.size);
    const overlap = Math.min((candidate.isGood && this.rules.overlap) || 0, candidate.size - 1);
    const tail = overlap ? this.backlog.bytes.slice(candidate.size - overlap, candidate.size) : undefined;
    this.backlog.drop(candidate.size);
    this.#passed(candidate.size, !!candidate.fault && !this.rules.isReliable);
    [this.#finding, this.#tail] = [undefined, tail];
    return candidate;
  }

  /** @param {number} size @param {boolean} isLost */
  #passed(size, isLost) {
    this.#debt = Math.max(0, this.#debt - CREDIT_PER_BYTE * size);
    [this.isLost, this.#doubtful, this.#lookedAhead] = [isLost, undefined, 0];
    [this.#tail, this.#putBack] = [undefined, Math.max(0, this.#putBack - size)];
  }
}
