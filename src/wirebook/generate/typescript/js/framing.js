// Finds where a frame ends and which message it holds. It follows runtime/framing.py.

import { tooLarge } from "./envelopes.js";
import { Fault, faultOf } from "./errors.js";

/** @import {Intake} from "./intake.js" */
/** @import {Growing} from "./bytes.js" */
/** @import {Finder} from "./resync.js" */
/** @import {RecordType} from "./types.js" */
/** @typedef {number | bigint} Id */
/** @typedef {{bytes: Uint8Array, length: number}} Stream What has come so far. Both may change at a `yield`. */
/** @typedef {(stream: Stream, start: number) => Generator<number, any>} Scan */
/**
 * @typedef {object} Kind One message of one origin.
 * @property {string} origin
 * @property {string} name Unique for its origin.
 * @property {string} [jsonName] If it differs.
 * @property {RecordType} type
 * @property {(data: Uint8Array) => any} read
 * @property {(out: Growing, fields: any) => void} write
 * @property {number} maxSize
 * @property {bigint} [id]
 * @property {bigint} [mask]
 * @property {string} [idField]
 * @property {string[]} [phases]
 * @property {() => number} [applies]
 * @property {(fields: any) => void} [nextState]
 * @property {Scan} [scan]
 * @property {boolean} [needsProof]
 */
/**
 * @typedef {object} FrameReaders
 * @property {number} maxSize
 * @property {(data: Uint8Array) => Id} [readId]
 * @property {(data: Uint8Array) => void} [checkUnknown]
 * @property {(stream: Stream, start: number) => number} [measure]
 * @property {Scan} [scanId]
 * @property {Scan} [scanUnknown]
 * @property {boolean} [delimitsItself]
 * @property {(intake: Intake, framing: Framing, maxSize: number) => Finder} [finder]
 */

/** @param {Kind} kind @param {Id | null} id */
export function claims(kind, id) {
  if (kind.id === undefined || id === null) return kind.id === undefined;
  return kind.id === (BigInt(id) & (kind.mask ?? -1n));
}

/** @param {Fault[]} attempts */
function noneFits(attempts) {
  if (attempts.length === 1) return attempts[0];
  const furthest = attempts.reduce((best, each) => (each.offset > best.offset ? each : best));
  return Object.assign(new Fault(furthest.code), furthest, { attempts });
}

// The frames of one origin in one phase.
export class Framing {
  /** @param {string} origin @param {string | undefined} phase @param {FrameReaders} frame @param {[Id, Kind[]][]} byId @param {Kind[]} others */
  constructor(origin, phase, frame, byId, others) {
    this.origin = origin;
    this.phase = phase;
    this.frame = frame;
    /** @type {Map<Id | null, Kind[]>} */
    this.byId = new Map(byId);
    this.others = others;
    this.hasGuards = [...others, ...byId.flatMap(([, kinds]) => kinds)].some((kind) => kind.applies);
  }

  // The messages that claim an id, in the order in which they are tried.
  /** @param {Id | null} id */
  candidates(id) {
    let kinds = this.byId.get(id);
    if (!kinds) {
      kinds = this.others.filter((kind) => claims(kind, id));
      if (this.byId.size < 4096) this.byId.set(id, kinds);
    }
    return this.hasGuards ? kinds.filter((kind) => kind.applies?.() ?? true) : kinds;
  }

  /** @param {Uint8Array} data */
  identify(data) {
    if (data.length > this.frame.maxSize) throw tooLarge(data.length, this.frame.maxSize, 0);
    return this.frame.readId ? this.frame.readId(data) : null;
  }

  /** @param {Uint8Array} data @returns {any} */
  decode(data) {
    const id = this.identify(data);
    let attempts;
    for (const kind of this.candidates(id)) {
      try {
        return { origin: this.origin, message: kind.name, fields: kind.read(data) };
      } catch (error) {
        (attempts ??= []).push(faultOf(error, kind.jsonName ?? kind.name));
      }
    }
    if (attempts) throw noneFits(attempts);
    return this.unclaimed(id, data);
  }

  /** @param {Id | null} id @param {Uint8Array} data */
  unclaimed(id, data) {
    const { origin, phase } = this;
    if (id === null) throw new Fault("no_message", "", 0, [origin, phase ? ` in phase ${phase}` : ""]);
    this.frame.checkUnknown?.(data);
    return { origin, message: "unknown", id, frame: data.slice(), ...(phase && { phase }) };
  }

  // The frames in a datagram, if their sizes add up to its own. Otherwise it is one, or among noise those that fit.
  /** @param {Uint8Array} datagram */
  split(datagram) {
    const [frames, stream] = [/** @type {Uint8Array[]} */ ([]), { bytes: datagram, length: datagram.length }];
    let at = 0;
    let size;
    try {
      while ((size = this.frame.measure?.(stream, at) ?? 0) && at + size < datagram.length) {
        frames.push(datagram.subarray(at, (at += size)));
      }
    } catch (error) {
      faultOf(error);
      size = 0;
    }
    return at + size === datagram.length || this.frame.finder
      ? [...frames, datagram.subarray(at)]
      : [datagram];
  }

  // For a frame that ends where its message does. Yields each length to wait for, and returns the frame's end.
  /** @param {Stream} stream @param {number} start @returns {Generator<number, number>} */
  *findEnd(stream, start) {
    const { scanId, scanUnknown } = this.frame;
    const id = scanId ? yield* this.limited(scanId(stream, start), start) : null;
    const kinds = this.candidates(id);
    if (!kinds.length && scanUnknown) return yield* this.endBy(scanUnknown, stream, start);
    if (!kinds.length) {
      const which = id === null ? "of this side" : `with id ${id.toString(16).replace(/^-?/, "$&0x")}`;
      throw new Fault("no_end", "", start, [which]);
    }
    const [ends, attempts] = /** @type {[number[], Fault[]]} */ ([[], []]);
    for (const kind of kinds) {
      try {
        const end = yield* this.endBy(/** @type {Scan} */ (kind.scan), stream, start);
        ends.push(end);
        // A scan passes over text and checksums, which may be what tells rivals apart.
        if (kinds.length > 1) kind.read(stream.bytes.subarray(start, end));
        return end;
      } catch (error) {
        attempts.push(faultOf(error, kind.jsonName ?? kind.name));
      }
    }
    if (!ends.length) throw noneFits(attempts);
    return ends[0]; // The frame is bad, but the stream can go on.
  }

  /** @param {Scan} scan @param {Stream} stream @param {number} start @returns {Generator<number, number>} */
  *endBy(scan, stream, start) {
    const end = yield* this.limited(scan(stream, start), start);
    if (end - start > this.frame.maxSize) throw tooLarge(end - start, this.frame.maxSize, start);
    return end;
  }

  /** @param {Generator<number, any>} search @param {number} start @returns {Generator<number, any>} */
  *limited(search, start) {
    for (;;) {
      const { done, value } = search.next();
      if (done) return value;
      if (value - start > this.frame.maxSize) throw tooLarge(value - start, this.frame.maxSize, start);
      yield value;
    }
  }

  // Whether a reader of a stream would take exactly this frame, whatever follows it.
  /** @param {Uint8Array} data */
  endsWithItsLastByte(data) {
    try {
      const { done, value } = this.findEnd({ bytes: data, length: data.length }, 0).next();
      return done && value === data.length;
    } catch (error) {
      faultOf(error);
      return false;
    }
  }
}
