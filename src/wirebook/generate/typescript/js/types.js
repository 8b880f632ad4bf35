// What values each field may hold. A type checks a value, and turns it into the JSON form and back.
//
// `raw` is for writers: it throws unless it can give what goes on the wire. It need not know the member's path,
// because after any throw the codec walks the message with `toJson`, which finds the member at fault.

import { fromHex, plainBytes, toHex } from "./bytes.js";
import { Fault, inside, invalid } from "./errors.js";
import { MAX_DEPTH } from "./given.js";
import { asList, brief, didYouMean, wrongType } from "./words.js";

/** @import {Encoding} from "./text.js" */
/**
 * @typedef {object} Walk The state of one pass over a value.
 * @property {number} depth
 * @property {boolean} [hideSecrets]
 * @property {boolean} [asWritten] A form to compare: numbers are rounded as the wire has them, and no key is left out.
 */
/** @typedef {{toJson(value: any, walk: Walk): any, fromJson(value: any, walk: Walk): any}} Type */
/** @typedef {{name: string, type: Type, guarded?: boolean, secret?: boolean, unit?: string, orElse?: () => unknown}} Slot */

export class TextType {
  /** @param {Encoding} encoding */
  constructor(encoding) {
    this.encoding = encoding;
  }

  /** @param {any} value */
  raw(value) {
    if (typeof value !== "string") throw wrongType("text", value);
    return this.encoding.encode(value);
  }

  // A bad byte that was kept is half a surrogate pair, which no JSON reader can be trusted with.
  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    const data = this.raw(value);
    return /\p{Surrogate}/u.test(value) && !walk.asWritten ? { bytes: toHex(data) } : value;
  }

  /** @param {any} value */
  fromJson(value) {
    if (this.encoding.keepsInvalid && value && Object.keys(value).join() === "bytes") {
      const data = new BytesType().fromJson(value.bytes);
      return this.encoding.decode(data, 0, data.length, "", 0);
    }
    this.raw(value);
    return value;
  }
}

export class BytesType {
  /** @param {number} least Only a blank form goes by it. */
  constructor(least = 0) {
    this.least = least;
  }

  /** @param {any} value */
  raw(value) {
    // Not `instanceof`: an iframe, and Jest, each have a Uint8Array of their own.
    if (value?.[Symbol.toStringTag] !== "Uint8Array") throw wrongType("a Uint8Array", value);
    return plainBytes(value);
  }

  /** @param {any} value */
  toJson(value) {
    return toHex(this.raw(value));
  }

  /** @param {any} value */
  fromJson(value) {
    if (typeof value !== "string") throw wrongType("a string of hex", value);
    try {
      return fromHex(value);
    } catch (error) {
      throw invalid(/** @type {Error} */ (error).message);
    }
  }
}

export class MaybeType {
  /** @param {Type} inner */
  constructor(inner) {
    this.inner = inner;
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    return value === undefined || value === null ? null : this.inner.toJson(value, walk);
  }

  /** @param {any} value @param {Walk} walk */
  fromJson(value, walk) {
    return value === undefined || value === null ? null : this.inner.fromJson(value, walk);
  }
}

export class ListType {
  /** @param {Type} item @param {number} least Only a blank form goes by it. */
  constructor(item, least = 0) {
    this.item = item;
    this.least = least;
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    return this.each(value, (item) => this.item.toJson(item, walk));
  }

  /** @param {any} value @param {Walk} walk */
  fromJson(value, walk) {
    return this.each(value, (item) => this.item.fromJson(item, walk));
  }

  /** @param {any} value @param {(item: any) => any} step */
  each(value, step) {
    return Array.from(asList(value), (item, index) => {
      try {
        return step(item);
      } catch (error) {
        throw inside(error, "", index);
      }
    });
  }
}

// For a field with a name such as `constructor`, which every object inherits.
/** @param {any} holder @param {string} name */
export const own = (holder, name) => (name in {} && !Object.hasOwn(holder, name) ? undefined : holder[name]);

// Unlike `??`, it keeps null, which a member with a null prefix may be.
/** @param {unknown} value @param {unknown} otherwise */
export const givenOr = (value, otherwise) => (value === undefined ? otherwise : value);

// Of a member that may be null, but not left out.
/** @param {unknown} value */
export function present(value) {
  if (value === undefined) throw invalid("is missing");
  return value;
}

// A struct, a union's case or a message's fields.
export class RecordType {
  /** @param {() => Slot[]} declare It runs later, since a record may hold itself. */
  constructor(declare) {
    this.declare = declare;
    /** @type {Map<string, Slot> | undefined} */
    this.known = undefined;
    this.hasOptional = false;
  }

  get slots() {
    if (!this.known) {
      this.known = new Map(this.declare().map((slot) => [slot.name, slot]));
      this.hasOptional = [...this.known.values()].some((slot) => slot.guarded || slot.orElse);
    }
    return this.known;
  }

  // A misspelt name shows by itself only where the field that was meant is needed.
  /** @param {any} value */
  raw(value, isStrict = false) {
    if (typeof value !== "object" || !value || Array.isArray(value)) throw wrongType("an object", value);
    const slots = this.slots;
    if (isStrict || this.hasOptional) {
      for (const name in value) {
        if (!slots.has(name))
          throw invalid(`there is no member ${brief(name)}; ${didYouMean(name, slots.keys())}`);
      }
    }
    return value;
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    return this.each(this.raw(value), walk, (slot, item) => {
      const json = slot.type.toJson(givenOr(item, slot.orElse?.()), walk);
      return slot.secret && walk.hideSecrets ? { hidden: true } : json;
    });
  }

  /** @param {any} value @param {Walk} walk */
  fromJson(value, walk) {
    for (const { name, secret } of this.slots.values()) {
      if (secret && own(this.raw(value), name)?.hidden === true && Object.keys(value[name]).length === 1) {
        throw invalid("the value was hidden; ask for secrets to be shown", name);
      }
    }
    return this.each(this.raw(value, true), walk, (slot, item) =>
      item === undefined && slot.orElse ? slot.orElse() : slot.type.fromJson(item, walk),
    );
  }

  /** @param {any} value @param {Walk} walk @param {(slot: Slot, item: any) => any} step */
  each(value, walk, step) {
    // The writer holds the exact limit. This one, with room for plain structs, keeps the stack safe.
    if (++walk.depth > MAX_DEPTH + 40) throw new Fault("too_deep", "", 0, [MAX_DEPTH]);
    const entries = [];
    for (const slot of this.slots.values()) {
      const item = own(value, slot.name);
      if (slot.guarded && (item === undefined || item === null) && !walk.asWritten) continue;
      if (item === undefined && !slot.orElse && !slot.guarded) {
        this.raw(value, true);
        throw invalid("is missing", slot.name);
      }
      try {
        entries.push([slot.name, step(slot, item)]);
      } catch (error) {
        throw inside(error, slot.name, null, slot.secret);
      }
    }
    walk.depth--;
    return Object.fromEntries(entries);
  }
}

export class UnionType {
  /** @param {[string, RecordType][]} cases */
  constructor(cases) {
    this.cases = new Map(cases);
  }

  /** @param {any} value */
  caseOf(value) {
    if (typeof value?.case !== "string") throw invalid('expected {"case": NAME, "fields": {...}}');
    const found = this.cases.get(value.case);
    if (found) return found;
    throw invalid(`there is no case ${brief(value.case)}; ${didYouMean(value.case, this.cases.keys())}`);
  }

  /** @param {any} value @param {Walk} walk */
  toJson(value, walk) {
    const fields = this.caseOf(value).toJson(fieldsOf(value, ["case"]), walk);
    return walk.asWritten ? { "": value.case, ...fields } : { case: value.case, fields }; // paths have no "fields"
  }

  /** @param {any} value @param {Walk} walk */
  fromJson(value, walk) {
    const fields = this.caseOf(value).fromJson(fieldsOf(value, ["case"]), walk);
    if (Object.keys(value).length > 2) throw invalid('expected {"case": NAME, "fields": {...}}');
    return { case: value.case, fields };
  }
}

// Of a message or a case. They may be left out, but not put beside its `labels`: {case: "move", x: 3}.
/** @param {any} holder @param {string[]} labels */
export function fieldsOf(holder, labels) {
  if (holder.fields !== undefined) return holder.fields;
  const stray = Object.keys(holder).find((key) => key !== "fields" && !labels.includes(key));
  if (stray === undefined) return {};
  throw invalid(`members go inside "fields", and ${brief(stray)} stands outside`);
}
