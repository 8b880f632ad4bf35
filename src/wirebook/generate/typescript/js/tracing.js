// Decoding with a traced plan: which bytes hold which member. It follows compiler/tracing.py.

import { faultOf } from "./errors.js";

/** @import {Fault} from "./errors.js" */
/** @import {Framing, Kind} from "./framing.js" */
/**
 * @typedef {object} Span A member, an item of a list by its index, or a mark such as "(size)".
 * @property {any} subject
 * @property {number} start
 * @property {number} [end] Absent if reading failed inside it.
 * @property {unknown} [value]
 * @property {unknown} [type]
 * @property {Span[]} children
 * @property {boolean} isSecret
 * @property {boolean} isCoded The frame's bytes are not its plain bytes. If they are compressed, it is empty.
 * @property {boolean} [isPartial] Some of its children were not kept.
 */
/** @typedef {{kind?: Kind, spans: Span[], secrets: Uint8Array, value?: any, fault?: Fault}} Attempt */

export class Tracer {
  /** @type {Span[]} */
  #open = [];
  /** @type {[number, number, unknown][]} */
  #codings = [];
  #secrets = new Uint8Array(0); // 1 for each byte of the frame that would reveal one
  #room = 0; // for spans

  // Each candidate in turn. The frame decodes if the last attempt has no fault.
  /** @param {Framing} framing @param {Uint8Array} frame */
  trace(framing, frame) {
    const header = this.#attempt(undefined, frame, () => framing.identify(frame));
    if (header.fault) return [header];
    const attempts = [];
    for (const kind of framing.candidates(header.value)) {
      attempts.push(this.#attempt(kind, frame, () => kind.read(frame)));
      if (!attempts.at(-1)?.fault) break;
    }
    return attempts.length
      ? attempts
      : [this.#attempt(undefined, frame, () => framing.unclaimed(header.value, frame))];
  }

  /** @param {Kind | undefined} kind @param {Uint8Array} frame @param {() => unknown} read @returns {Attempt} */
  #attempt(kind, frame, read) {
    const attempt = { kind, spans: [], secrets: new Uint8Array(frame.length) };
    this.#open = [{ subject: "", start: 0, children: attempt.spans, isSecret: false, isCoded: false }];
    [this.#codings, this.#secrets, this.#room] = [[], attempt.secrets, 50_000];
    try {
      return { ...attempt, value: read() };
    } catch (error) {
      return { ...attempt, fault: faultOf(error, kind?.jsonName ?? kind?.name) };
    } finally {
      this.#open = []; // An encoder that proves its bytes calls the same readers, and needs no spans.
    }
  }

  /** @param {number} at @param {any} subject */
  open(at, subject) {
    const holder = this.#open.at(-1);
    if (!holder) return;
    const isSecret = holder.isSecret || !!subject.secret;
    const span = {
      subject,
      start: this.#inFrame(at),
      children: [],
      isSecret,
      isCoded: this.#codings.length > 0,
    };
    if (--this.#room > 0 || this.#open.length === 1) holder.children.push(span);
    else holder.isPartial = true;
    this.#open.push(span);
  }

  /** @param {number} at @param {unknown} value @param {unknown} type */
  close(at, value, type) {
    const span = this.#open.pop();
    if (!span) return;
    Object.assign(span, { end: this.#inFrame(at), value, type });
    if (!span.isSecret) return;
    // Compressed bytes cannot be told apart, so all of them would reveal it.
    const depth = this.#codings.findIndex(([, , isAligned]) => !isAligned);
    const [start, stop] =
      depth < 0
        ? [span.start, span.end]
        : [0, 1].map((edge) => this.#inFrame(Number(this.#codings[depth][edge]), depth));
    if (depth < 0 || !this.#secrets[start]) this.#secrets.fill(1, start, stop);
  }

  /** @param {number} start @param {number} stop @param {unknown} isAligned */
  enter(start, stop, isAligned) {
    if (this.#open.length) this.#codings.push([start, stop, isAligned]);
  }

  leave() {
    this.#codings.pop();
  }

  /** @param {number} at */
  #inFrame(at, depth = this.#codings.length) {
    while (depth--) {
      const [start, stop, isAligned] = this.#codings[depth];
      at = isAligned ? Math.min(start + at, stop) : stop;
    }
    return at;
  }
}
