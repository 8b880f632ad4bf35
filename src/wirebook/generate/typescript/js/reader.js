// One direction's bytes, turned into messages. It follows runtime/net/reader.py.

import { DecodeError, StreamError, faultOf } from "./errors.js";
import { MAX_FRAME_SIZE } from "./given.js";

/** @import {Intake} from "./intake.js" */
/** @import {Delimited, Prefixed} from "./envelopes.js" */
/** @import {Fault} from "./errors.js" */
/** @import {Framing} from "./framing.js" */
/** @import {Finder} from "./resync.js" */

/** @param {unknown} error @param {Uint8Array} frame */
const badFrame = (error, frame) => Object.assign(new DecodeError(faultOf(error)), { frame: frame.slice() });

/** @param {Framing} framing @param {Uint8Array} frame */
export function messageIn(framing, frame) {
  try {
    return framing.decode(frame);
  } catch (error) {
    throw badFrame(error, frame);
  }
}

export class Reader {
  hasEnded = false;
  /** @type {StreamError | undefined} */
  failure;
  #excess = 0; // bytes that have yet to be dropped of a frame that was too long
  #limit = 0;
  /** @type {Finder | undefined} */
  #finder;
  /** @type {Generator<number, number> | undefined} */
  #scan;
  #wanted = 0;

  /** @param {Intake} intake @param {Prefixed | Delimited | undefined} envelope @param {number | undefined} maxFrame */
  constructor(intake, envelope, maxFrame) {
    this.intake = intake;
    this.prefix = envelope && "lead" in envelope ? envelope : undefined;
    this.unwrapper = envelope && "unwrapper" in envelope ? envelope.unwrapper(intake) : undefined;
    this.maxFrame = maxFrame;
  }

  // Before the first `read`, and whenever the connection's state has changed.
  /** @param {Framing} framing */
  restart(framing) {
    this.#limit = Math.min(framing.frame.maxSize, this.maxFrame || Infinity);
    this.#scan = undefined;
    if (!this.prefix && !this.unwrapper)
      this.#finder = framing.frame.finder?.(this.intake, framing, this.#limit);
  }

  get skipsNoise() {
    return !!this.unwrapper || (!!this.#finder && !this.#finder.isIdle);
  }

  /** @param {Framing} framing @returns {any} */
  read(framing) {
    if (this.failure) throw this.failure;
    const [intake, lead] = [this.intake, this.prefix?.lead ?? 0];
    if (this.#excess && this.#dropExcess()) return;
    if (this.skipsNoise) return this.#readAmongNoise(framing);
    let size;
    try {
      size = this.#measure(framing);
    } catch (error) {
      return this.#recover(framing, faultOf(error));
    }
    if ((size || intake.length) > this.#limit + lead) {
      const which = this.#limit === this.maxFrame ? "maxFrame" : "the description's limit";
      throw this.fail(`a frame is longer than ${which}, ${this.#limit} bytes`);
    }
    if (!this.#has(size || Infinity)) return;
    const frame = intake.bytes.subarray(lead, size);
    intake.drop(size);
    return messageIn(framing, frame);
  }

  /** @param {number} size */
  #has(size) {
    if (size <= this.intake.length) return true;
    if (this.hasEnded && this.intake.length) throw this.fail("the stream ends inside a frame");
    return false;
  }

  // The size of the next frame; while that is unknown, the least that it can be, or 0.
  /** @param {Framing} framing */
  #measure(framing) {
    const [intake, frame] = [this.intake, framing.frame];
    if (!intake.length) return 0;
    if (this.prefix) return this.prefix.measure(intake, frame.maxSize);
    if (frame.measure) return frame.measure(intake, 0);
    if (!frame.delimitsItself)
      throw this.fail("the description's frames do not show where they end, so they need UDP");
    if (!this.#scan) [this.#scan, this.#wanted] = [framing.findEnd(intake, 0), 0];
    while (this.#scan && this.#wanted <= Math.min(intake.length, this.#limit)) {
      /** @type {IteratorResult<number, number>} */
      const step = this.#scan.next();
      if (!step.value) throw this.fail("a frame of no bytes cannot be found in a stream");
      if (step.done) this.#scan = undefined;
      this.#wanted = step.value;
    }
    return this.#wanted;
  }

  // Goes on, if there is a way, from a place where no frame of a fit size was found.
  /** @param {Framing} framing @param {Fault} fault */
  #recover(framing, fault) {
    const [intake, lead] = [this.intake, this.prefix?.lead ?? 0];
    const size =
      fault.code === "frame_too_large" && (framing.frame.measure || lead) && Number(fault.values[0]);
    if (size && size <= (this.maxFrame || MAX_FRAME_SIZE)) {
      if (!this.#has(lead + this.#limit)) return; // It is a bad frame, and only its first bytes are kept.
      const error = badFrame(fault, intake.bytes.subarray(lead, lead + this.#limit));
      this.#excess = lead + size;
      this.#dropExcess();
      throw error;
    }
    if (!this.#finder) throw this.fail(new DecodeError(fault).message);
    [this.#finder.isLost, this.#scan] = [true, undefined];
    return this.#readAmongNoise(framing);
  }

  #dropExcess() {
    const size = Math.min(this.#excess, this.intake.length);
    this.intake.drop(size);
    return (this.#excess -= size);
  }

  /** @param {Framing} framing */
  #readAmongNoise(framing) {
    const found = this.#finder?.nextFrame(this.hasEnded);
    const frame = this.unwrapper?.nextFrame(this.#limit);
    if (!frame && this.hasEnded) this.unwrapper?.finish();
    this.intake.isLate = false;
    try {
      if (found?.frame) throw badFrame(found.fault, found.frame);
      return frame ? messageIn(framing, frame) : found?.message;
    } finally {
      if (found || frame || this.hasEnded) this.intake.report();
    }
  }

  // Gives up on the stream. An earlier reason stands.
  /** @param {string} reason */
  fail(reason) {
    this.failure ??= new StreamError(reason, this.intake.offset);
    this.intake.drop(this.intake.length);
    return this.failure;
  }
}
