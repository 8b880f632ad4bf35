// Finds frames among noise. `Resync` in runtime/framing.py states the rules, by the numbers used here.

import { startsWith } from "./bytes.js";
import { tooLarge } from "./envelopes.js";
import { Fault, faultOf, invalid } from "./errors.js";
import { CREDIT_PER_BYTE, LONG_WAIT, MAX_DEBT_IN_FRAMES, SMALL_FRAME } from "./given.js";

/** @import {Intake} from "./intake.js" */
/** @import {Framing} from "./framing.js" */
/** @typedef {{size: number, isGood: boolean, message?: any, fault?: Fault, frame?: Uint8Array}} Candidate */
/** @template T @typedef {Generator<number, T>} Waiting It yields the length that the intake must reach. */

export class Finder {
  isLost = false;
  #debt = 0;
  #waits = true;
  /** @type {Waiting<Candidate | undefined> | undefined} */
  #finding;
  #wanted = 0;
  /** @type {Candidate | undefined} */
  #doubtful; // at the front, while the bytes inside it are searched
  /** @type {Uint8Array | undefined} */
  #tail; // of the latest frame, while it is good and nothing has followed
  #putBack = 0; // bytes at the front that were that tail
  #lookedAhead = 0; // at an intake of this length

  /** @param {Intake} intake @param {Framing} framing @param {number} maxSize @param {{sync: Uint8Array[], isReliable?: boolean, checksUnknown?: boolean, overlap?: number}} rules */
  constructor(intake, framing, maxSize, rules) {
    this.intake = intake;
    this.framing = framing;
    this.maxSize = maxSize;
    this.rules = rules;
  }

  // On a reliable stream there is nothing to search for until the reader is lost.
  get isIdle() {
    return this.rules.isReliable && !this.isLost;
  }

  // Takes the next frame from the intake, if it has come.
  /** @param {boolean} hasEnded */
  nextFrame(hasEnded) {
    this.#waits = !hasEnded;
    if (!this.#finding) [this.#finding, this.#wanted] = [this.#find(), 0];
    if (this.#wanted <= this.intake.length || hasEnded) {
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
    const { length, isLate } = this.intake;
    // Looking again only once the intake has grown by a part keeps the time linear.
    const isDue = this.#wanted - length > LONG_WAIT && length - this.#lookedAhead > length >> 6;
    if (!isLate && !isDue) return;
    [this.#lookedAhead, this.#waits] = [length, false];
    const found = /** @type {[number, Candidate] | undefined} */ (this.#firstGood(length).next().value);
    if (found && this.#doubtful && found[0] >= this.#doubtful.size) return this.#take(this.#doubtful);
    if (!found) return isLate && this.#doubtful ? this.#take(this.#doubtful) : undefined;
    this.#skip(
      found[0],
      this.#doubtful ? this.#doubtful.fault : new Fault("cut_short", "", 0, [this.#wanted, length]),
    );
    return this.#take(found[1]);
  }

  /** @returns {Waiting<Candidate | undefined>} */
  *#find() {
    while (yield* this.#has(1)) {
      const start = this.#nextStart(0, this.intake.length);
      if (start) {
        this.#moveOn(start);
        continue;
      }
      const candidate = yield* this.#candidate(0);
      const { size, fault } = candidate;
      if (candidate.isGood) return candidate;
      this.#doubtful =
        size && (this.rules.sync.length || !this.isLost) && !this.#putBack ? candidate : undefined;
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
    const { bytes, length } = this.intake;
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

  // Of those that start after the intake's first byte, and before `stop`.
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
      found.message = this.framing.decode(this.intake.bytes.subarray(at, at + found.size));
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
    const [intake, measure] = [this.intake, this.framing.frame.measure];
    let size;
    if (measure) {
      while (!(size = measure(intake, at))) yield* this.#need(at, intake.length + 1 - at, limit);
    } else {
      const scan = this.framing.findEnd(intake, at);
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
    if (!(yield* this.#has(at + size))) throw new Fault("cut_short", "", at, [size, this.intake.length - at]);
  }

  /** @param {number} at @returns {Waiting<boolean>} */
  *#hasSync(at) {
    const [intake, sync] = [this.intake, this.rules.sync];
    while (sync.length && !sync.some((each) => startsWith(intake.bytes, at, intake.length, each))) {
      if (this.#nextStart(at, at + 1) > at || !(yield* this.#has(intake.length + 1))) return false;
    }
    return true;
  }

  /** @param {number} length @returns {Waiting<boolean>} */
  *#has(length) {
    while (this.intake.length < length && this.#waits) yield length;
    return this.intake.length >= length;
  }

  // Rules 4 and 7.
  /** @param {number} size @param {Fault} [cause] */
  #moveOn(size, cause) {
    const tail = this.#tail;
    if (!tail) return this.#skip(size, cause);
    this.intake.putBack(tail);
    this.#passed(0, true);
    this.#putBack = tail.length;
  }

  /** @param {number} size @param {Fault} [cause] */
  #skip(size, cause) {
    const again = Math.min(size, this.#putBack);
    if (again) this.intake.drop(again);
    if (size > again) this.intake.skip(size - again, again ? undefined : cause);
    this.#passed(size, true);
  }

  /** @param {Candidate} candidate */
  #take(candidate) {
    if (candidate.fault) candidate.frame = this.intake.bytes.subarray(0, candidate.size);
    const { size, isGood } = candidate;
    const overlap = isGood && this.rules.overlap;
    const tail = overlap ? this.intake.bytes.slice(Math.max(1, size - overlap), size) : undefined;
    this.intake.drop(size);
    this.#passed(size, !!candidate.fault && !this.rules.isReliable);
    [this.#finding, this.#tail] = [undefined, tail];
    return candidate;
  }

  /** @param {number} size @param {boolean} isLost */
  #passed(size, isLost) {
    this.#debt = Math.max(0, this.#debt - CREDIT_PER_BYTE * size);
    [this.#tail, this.#putBack] = [undefined, Math.max(0, this.#putBack - size)];
    [this.isLost, this.#doubtful, this.#lookedAhead] = [isLost, undefined, 0];
  }
}
