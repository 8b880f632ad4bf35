// A whole protocol: decodes and encodes its messages. It follows runtime/codec.py.

import { Growing, plainBytes } from "./bytes.js";
import { tooLarge } from "./envelopes.js";
import { DecodeError, EncodeError, Fault, faultOf, inside, invalid, within } from "./errors.js";
import { LABELS, Names, isUnknown, originOf } from "./names.js";
import { State, current } from "./state.js";
import { BytesType, fieldsOf } from "./types.js";
import { brief } from "./words.js";

/** @import {Delimited, Prefixed} from "./envelopes.js" */
/** @import {Framing, Kind} from "./framing.js" */
/**
 * @typedef {object} Facts
 * @property {boolean} [isStreamed] Frames go on a stream without an envelope.
 * @property {Prefixed | Delimited} [tcp]
 * @property {Prefixed | Delimited} [serial]
 * @property {Map<string | undefined, string>} [afterTls] For each phase that is a TLS handshake, the next.
 * @property {string} [transform]
 */

/** @param {string} words */
const ambiguous = (words, path = "") => new Fault("ambiguous", path, 0, [words]);

// Where two values in the JSON form part, if they do.
/** @param {any} meant @param {any} read @returns {unknown} */
function firstDifference(meant, read) {
  const isList = Array.isArray(meant);
  if (Object(meant) !== meant || Object(read) !== read || (isList && meant.length !== read.length)) {
    if (meant === read) return;
    return ambiguous(`would be read back as ${read === null ? "absent" : "another value"}`);
  }
  for (const key of Object.keys(meant)) {
    const found = firstDifference(meant[key], read[key]);
    if (found) return isList ? inside(found, "", Number(key)) : inside(found, key);
  }
}

export class Codec {
  /** @param {Kind[]} kinds @param {Framing[]} framings @param {State} start @param {Facts} facts */
  constructor(kinds, framings, start, facts) {
    this.kinds = kinds;
    this.start = start;
    this.facts = facts;
    this.hasState = kinds.some((kind) => kind.nextState);
    this.names = new Names(kinds, (kind) => kind.name);
    this.framings = ["client", "server"].map((origin) => {
      const own = framings.filter((each) => each.origin === origin);
      return start.phases.length
        ? start.phases.map((phase) => own.find((each) => each.phase === phase))
        : own;
    });
    /** @type {Growing | undefined} */
    this.spare = undefined; // the buffer of the latest `encode`
  }

  // A whole state, or the first state but in a phase. Anything else is the first: `frames.map(decode)` gives an index.
  /** @param {unknown} when */
  stateOf(when) {
    return when instanceof State ? when : typeof when === "string" ? this.start.inPhase(when) : this.start;
  }

  // Lets generated functions see the state, and gives the frames that this side sends in it.
  /** @param {string} origin @param {State} state */
  enter(origin, state) {
    const side = origin === "client" ? 0 : 1;
    current.numbers = state.numbers;
    return /** @type {Framing} */ (this.framings[side][state.numbers[side]]);
  }

  /** @param {string} origin @param {unknown} frame @param {unknown} when */
  decode(origin, frame, when) {
    try {
      return this.enter(origin, this.stateOf(when)).decode(plainBytes(frame));
    } catch (error) {
      throw new DecodeError(faultOf(error));
    }
  }

  // With `origin`, the message must be that side's. `onStream`: it goes on one, whatever the description says.
  /** @param {any} message @param {unknown} when @param {string} [origin] @returns {Uint8Array} */
  encode(message, when, origin, onStream = false) {
    const given = when instanceof State || typeof when === "string" ? this.stateOf(when) : undefined;
    let kind;
    try {
      if (isUnknown(message)) return this.encodeUnknown(message, given, originOf(message, origin));
      kind = this.names.find(message, origin)[0];
      const phase = given?.phase(kind.origin);
      if (phase && !kind.phases?.includes(phase)) throw invalid(`cannot be sent in phase ${phase}`);
      const fields = fieldsOf(message, LABELS);
      const frame = this.write(kind, fields, given ?? this.start);
      if (kind.needsProof) {
        const states = given ? [given] : (kind.phases?.map((each) => this.stateOf(each)) ?? [this.start]);
        for (const state of states) this.prove(kind, state, frame, fields, onStream);
      }
      return frame;
    } catch (error) {
      throw new EncodeError(faultOf(error, kind?.jsonName ?? kind?.name));
    }
  }

  /** @param {Kind} kind @param {unknown} fields @param {State} state */
  write(kind, fields, state) {
    const out = this.spare ?? new Growing();
    this.spare = undefined;
    out.length = 0;
    current.numbers = state.numbers;
    try {
      kind.write(out, fields);
    } catch (error) {
      kind.type.toJson(fields, { depth: 0 }); // A wrong type can also trip a guard's check, so look for one first.
      throw error;
    }
    if (out.length > kind.maxSize) throw tooLarge(out.length, kind.maxSize);
    if (out.bytes.length <= 1 << 17) this.spare = out;
    return out.bytes.slice(0, out.length);
  }

  // Where a writer cannot see that its bytes will be read as meant, they are decoded again.
  /** @param {Kind} kind @param {State} state @param {Uint8Array} frame @param {unknown} fields @param {boolean} onStream */
  prove(kind, state, frame, fields, onStream) {
    const framing = this.enter(kind.origin, state);
    const again = this.decodeOwn(framing, frame, kind);
    const [meant, read] = [fields, again.fields].map((each) =>
      kind.type.toJson(each, { depth: 0, asWritten: true }),
    );
    const difference = firstDifference(meant, read);
    if (difference) throw difference;
    if ((onStream || this.facts.isStreamed) && kind.scan && !framing.endsWithItsLastByte(frame)) {
      throw ambiguous("on a stream, the frame could be taken for an earlier message of another size");
    }
  }

  /** @param {Framing} framing @param {Uint8Array} frame @param {Kind} [meant] */
  decodeOwn(framing, frame, meant) {
    let again;
    try {
      again = framing.decode(frame);
    } catch (error) {
      throw ambiguous(`the frame would not decode: ${faultOf(error).reason}`, faultOf(error).path);
    }
    const kind = isUnknown(again) ? undefined : this.names.find(again)[0];
    if (kind === meant) return again;
    throw ambiguous(`the frame would decode as ${kind?.jsonName ?? kind?.name ?? "an unknown message"}`);
  }

  /** @param {any} message @param {State | undefined} state @param {string | undefined} origin */
  encodeUnknown(message, state, origin) {
    const phase = message.phase;
    if (!origin) throw invalid("must be client or server", "origin");
    if (phase && !this.start.phases.includes(phase))
      throw invalid(`there is no phase ${brief(phase)}`, "phase");
    const frame = within("frame", () => new BytesType().raw(message.frame));
    const { id } = this.decodeOwn(this.enter(origin, state ?? this.stateOf(phase)), frame);
    if (String(id) !== String(message.id)) throw invalid(`differs from the frame's, ${id}`, "id");
    return frame.slice();
  }

  // The state after this message has passed: the same object, if nothing changes.
  /** @param {any} message @param {State} state @param {string} [origin] */
  nextState(message, state, origin) {
    try {
      const step = isUnknown(message) ? undefined : this.names.find(message, origin)[0].nextState;
      if (!step) return state;
      current.numbers = [...state.numbers];
      step(message.fields ?? {});
      return state.changedTo(current.numbers);
    } catch (error) {
      throw new EncodeError(faultOf(error));
    }
  }
}
