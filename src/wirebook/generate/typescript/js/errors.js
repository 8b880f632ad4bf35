// What can go wrong. Each error says where: a member's path, and for bytes an offset.

import { toHex } from "./bytes.js";
import { REVEALS_NOTHING, WORDINGS } from "./given.js";

// An error on its way out. It is no Error, since taking a stack trace costs more than decoding a frame.
export class Fault {
  /** @param {string} code @param {string} path @param {unknown[]} values */
  constructor(code, path = "", offset = 0, values = [], inHex = false) {
    this.code = code;
    this.path = path;
    this.offset = offset;
    this.values = values;
    this.inHex = inHex;
    this.words = ""; // of an "invalid" one
    this.messageName = "";
    /** @type {Fault[]} */
    this.attempts = [];
  }

  // The member is secret, so drop all that may quote it. Text among the values is the description's.
  conceal() {
    if (!REVEALS_NOTHING.includes(this.code)) {
      this.values = this.values.map((value) => (typeof value === "string" ? value : null));
      this.words = "";
    }
    return this;
  }

  get reason() {
    if (this.words) return this.words;
    let next = 0;
    const text = WORDINGS[this.code].replace(/\{\}/g, () => quoted(this.values[next++], this.inHex));
    return text.replace(/(^|[^\w-])1 (byte|item)s\b/g, "$11 $2");
  }

  get place() {
    return [this.messageName, this.path].filter(Boolean).join(".");
  }
}

/** @param {unknown} value @param {boolean} inHex */
function quoted(value, inHex) {
  if (value === null) return "<secret>";
  if (value instanceof Uint8Array) {
    const [start, more] = [value.subarray(0, 32), value.length > 32 ? "…" : ""];
    const isText = start.every((byte) => byte >= 0x20 && byte < 0x7f);
    return isText ? `'${String.fromCharCode(...start)}${more}'` : toHex(start, " ") + more;
  }
  const isNumber = typeof value === "number" || typeof value === "bigint";
  return inHex && isNumber ? value.toString(16).replace(/^-?/, "$&0x") : String(value);
}

/** @param {string} words */
export function invalid(words, path = "") {
  return Object.assign(new Fault("invalid", path), { words });
}

// Puts the path of what holds the faulty member in front, as the error travels outwards.
/** @param {unknown} error @param {string} path @param {number | null} index */
export function inside(error, path, index = null, isSecret = false) {
  if (!(error instanceof Fault)) return error;
  const outer = index === null ? path : `${path}[${index}]`;
  error.path = outer + (outer && error.path && error.path[0] !== "[" ? "." : "") + error.path;
  return isSecret ? error.conceal() : error;
}

/** @param {string} path @param {() => any} step */
export function within(path, step) {
  try {
    return step();
  } catch (error) {
    throw inside(error, path);
  }
}

// Blames the first of a run of members, given as paths and sizes, that passes the end.
/** @param {number} at @param {number} end @param {[string, number][]} members */
export function cutShort(at, end, members) {
  for (const [path, size] of members) {
    if (at + size > end) return new Fault("cut_short", path, at, [size, end - at]);
    at += size;
  }
}

// For a `catch`: the fault, with the message that it is in. Anything else is thrown on.
/** @param {unknown} error */
export function faultOf(error, messageName = "") {
  if (!(error instanceof Fault)) throw error;
  error.messageName ||= messageName;
  return error;
}

export class CodecError extends Error {
  /** @param {string} text @param {Fault} fault */
  constructor(text, fault) {
    super(text);
    this.code = fault.code;
    this.reason = fault.reason;
    this.path = fault.path;
    this.messageName = fault.messageName;
  }
}

export class EncodeError extends CodecError {
  /** @param {Fault} fault */
  constructor(fault) {
    super([fault.place, fault.reason].filter(Boolean).join(": "), fault);
    this.name = "EncodeError";
  }
}

export class DecodeError extends CodecError {
  /** @param {Fault} fault */
  constructor(fault) {
    const attempts = fault.attempts.map((attempt) => new DecodeError(attempt));
    const own = `${fault.place} at byte ${fault.offset}: ${fault.reason}`.trimStart();
    super(
      attempts.length ? `no message fits: ${attempts.map((each) => each.message).join("; ")}` : own,
      fault,
    );
    this.name = "DecodeError";
    this.offset = fault.offset;
    /** @type {DecodeError[]} */
    this.attempts = attempts;
  }
}

export class StreamError extends Error {
  /** @param {string} reason @param {number} offset */
  constructor(reason, offset) {
    super(`${reason} (at byte ${offset} of the stream)`);
    this.name = "StreamError";
    this.reason = reason;
    this.offset = offset;
  }
}
