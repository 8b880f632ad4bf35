// Finds the kind of message that a user's object names.

import { invalid } from "./errors.js";
import { brief, didYouMean } from "./words.js";

/** @import {Kind} from "./framing.js" */

// What may stand beside a message's fields.
export const LABELS = ["origin", "message", "id", "phase", "remembered"];

/** @param {any} message */
export const isUnknown = (message) =>
  message?.message === "unknown" && "frame" in message && !("fields" in message);

/** @param {any} message @param {string} [expected] @returns {string | undefined} */
export function originOf(message, expected) {
  const given = message.origin ?? expected;
  if (given === expected) return expected;
  const origin = given === "client" || given === "server" ? given : String(given).trim().toLowerCase();
  if (expected ? origin === expected : origin === "client" || origin === "server") return origin;
  throw invalid(`must be ${expected ?? "client or server"}`, "origin");
}

export class Names {
  /** @param {Kind[]} kinds @param {(kind: Kind) => string} nameOf */
  constructor(kinds, nameOf) {
    /** @type {Map<string, Kind[]>} */
    this.kinds = new Map(kinds.map((kind) => [nameOf(kind), []]));
    for (const kind of kinds) this.kinds.get(nameOf(kind))?.push(kind);
  }

  // At least one, all of one origin.
  /** @param {any} message @param {string} [expected] */
  find(message, expected) {
    const name = message?.message;
    if (typeof name !== "string") {
      throw invalid('expected an object such as {"origin": "client", "message": NAME, "fields": {}}');
    }
    const [named, origin] = [this.kinds.get(name), originOf(message, expected)];
    if (!named) throw invalid(`there is no message ${brief(name)}; ${didYouMean(name, this.kinds.keys())}`);
    if (named.length === 1 && (!origin || named[0].origin === origin)) return named;
    const sent = named.filter((kind) => kind.origin === (origin ?? named[0].origin));
    if (!sent.length) throw invalid(`the ${origin} does not send ${name}`);
    const isShared = named.every((kind) => kind.write === named[0].write); // Either side's will do.
    if (!origin && !isShared && sent.length < named.length)
      throw invalid(`both sides send ${name}: give its "origin"`);
    return sent;
  }
}
