// One side of a connection, with no socket in it. It follows runtime/net/connection.py.

import { Intake } from "./intake.js";
import { plainBytes } from "./bytes.js";
import { EncodeError, faultOf } from "./errors.js";
import { Reader, messageIn } from "./reader.js";

/** @import {Noise} from "./intake.js" */
/** @import {Codec} from "./codec.js" */
/** @import {State} from "./state.js" */
/** @typedef {{maxFrame?: number, transport?: string, onNoise?: (noise: Noise) => void, plain?: boolean}} Options */

export class Endpoint {
  #codec;
  #side;
  #peer;
  #envelope;
  #reader;
  /** @type {State | undefined} */
  #readersState;

  /** @param {Codec} codec @param {string} side @param {Options} options */
  constructor(codec, side, { maxFrame, transport = "tcp", onNoise, plain = false } = {}) {
    if (codec.facts.transform && !plain) {
      const advice = "give {plain: true} if the bytes that you feed and send are plain frames";
      throw new TypeError(
        `the wire needs the transform ${codec.facts.transform}, which is Python; ${advice}`,
      );
    }
    if (transport !== "tcp" && transport !== "serial")
      throw new RangeError("a stream's transport is tcp or serial");
    this.#codec = codec;
    this.#side = side;
    this.#peer = side === "client" ? "server" : "client";
    this.#envelope = codec.facts[transport];
    this.#reader = new Reader(new Intake(onNoise), this.#envelope, maxFrame);
    this.state = codec.start;
  }

  get phase() {
    return this.state.phase(this.#side);
  }

  get buffered() {
    return this.#reader.intake.length;
  }

  get skipped() {
    return this.#reader.intake.skipped;
  }

  /** @param {unknown} data */
  feed(data) {
    if (!this.#reader.failure) this.#reader.intake.add(plainBytes(data));
  }

  feedEof() {
    this.#reader.hasEnded = true;
  }

  /** @param {number} now */
  tick(now) {
    return this.#reader.skipsNoise ? this.#reader.intake.tick(now) : Infinity;
  }

  // Bytes that have come and are not yet received could pass for protected ones, so they end the stream.
  startTls() {
    const afterTls = this.#codec.facts.afterTls;
    if (afterTls && !this.#isHandshake) {
      throw new RangeError(`TLS starts in phase ${[...afterTls.keys()].join(" or ")}, not in ${this.phase}`);
    }
    if (this.buffered || this.#reader.failure)
      throw this.#reader.fail("bytes came unprotected before the TLS handshake");
    this.state = this.state.inPhase(afterTls?.get(this.phase));
  }

  get #isHandshake() {
    return this.#codec.facts.afterTls?.has(this.state.phase("client"));
  }

  receive() {
    if (this.buffered && this.#isHandshake) throw this.#reader.fail("the rest is encrypted with TLS");
    const framing = this.#codec.enter(this.#peer, this.state);
    if (this.#readersState !== this.state) this.#reader.restart(framing);
    this.#readersState = this.state;
    return this.#follow(this.#reader.read(framing));
  }

  *[Symbol.iterator]() {
    for (let message; (message = this.receive());) yield message;
  }

  /** @param {unknown} message */
  send(message) {
    const frame = this.#codec.encode(message, this.state, this.#side, !this.#envelope);
    try {
      const data = this.#envelope?.wrap(frame) ?? frame; // It may refuse, and must do so before the state changes.
      this.#follow(message, this.#side);
      return data;
    } catch (error) {
      throw new EncodeError(faultOf(error));
    }
  }

  /** @param {unknown} datagram */
  split(datagram) {
    return this.#codec.enter(this.#peer, this.state).split(plainBytes(datagram));
  }

  /** @param {unknown} datagram */
  unpack(datagram) {
    return this.#follow(messageIn(this.#codec.enter(this.#peer, this.state), plainBytes(datagram)));
  }

  /** @param {unknown} message */
  pack(message) {
    const frame = this.#codec.encode(message, this.state, this.#side);
    this.#follow(message, this.#side);
    return frame;
  }

  /** @param {any} message */
  #follow(message, origin = this.#peer) {
    if (message && this.#codec.hasState) this.state = this.#codec.nextState(message, this.state, origin);
    return message;
  }
}
