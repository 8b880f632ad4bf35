// The JSON form of a whole message: its origin, name and id around its fields. It follows runtime/json_form.py.

import { EncodeError, faultOf, invalid, within } from "./errors.js";
import { claims } from "./framing.js";
import { integerFromJson, jsonInteger } from "./integers.js";
import { LABELS, Names, isUnknown, originOf } from "./names.js";
import { BytesType, fieldsOf, own } from "./types.js";

/** @import {Codec} from "./codec.js" */
/** @import {Kind} from "./framing.js" */

/** @param {Kind} kind @param {any} fields */
function idOf(kind, fields) {
  const slot = /** @type {any} */ (kind.idField && kind.type.slots.get(kind.idField));
  return slot ? BigInt(slot.type.raw(own(fields, slot.name) ?? slot.orElse?.())) : kind.id;
}

/** @param {Kind[]} kinds */
const differInPhases = (kinds) => kinds.some((kind) => `${kind.phases}` !== `${kinds[0].phases}`);

export class JsonForm {
  /** @param {Codec} codec */
  constructor(codec) {
    this.codec = codec;
    this.names = new Names(codec.kinds, (kind) => kind.jsonName ?? kind.name); // Messages may share one here.
  }

  /** @param {any} message */
  write(message, hideSecrets = false) {
    let kind;
    try {
      if (isUnknown(message)) {
        const frame = within("frame", () => new BytesType().toJson(message.frame));
        return { ...message, id: jsonInteger(message.id), frame };
      }
      [kind] = this.codec.names.find(message);
      const [fields, id] = [
        kind.type.toJson(fieldsOf(message, LABELS), { depth: 0, hideSecrets }),
        idOf(kind, message.fields ?? {}),
      ];
      const line = {
        origin: kind.origin,
        message: kind.jsonName ?? kind.name,
        id: id === undefined ? null : jsonInteger(id),
        fields,
      };
      return differInPhases(this.names.find(line)) ? { ...line, phase: kind.phases?.[0] } : line;
    } catch (error) {
      throw new EncodeError(faultOf(error, kind?.jsonName ?? kind?.name));
    }
  }

  /** @param {any} line @param {string} [origin] */
  read(line, origin) {
    let kind;
    try {
      const id = (line?.id ?? null) === null ? null : within("id", () => integerFromJson(line.id));
      if (isUnknown(line)) return this.unknown(line, originOf(line, origin), id);
      kind = this.kindOf(line, origin, id);
      const fields = kind.type.fromJson(fieldsOf(line, LABELS), { depth: 0 });
      if (kind.idField && id !== null && id !== idOf(kind, fields)) {
        throw invalid(`differs from the line's "id", ${id}`, kind.idField);
      }
      return { origin: kind.origin, message: kind.name, fields };
    } catch (error) {
      throw new EncodeError(faultOf(error, kind?.jsonName ?? kind?.name));
    }
  }

  /** @param {any} line @param {string | undefined} origin @param {bigint | null} id */
  kindOf(line, origin, id) {
    const named = this.names.find(line, origin);
    const claiming = named.filter((kind) => id === null || claims(kind, id));
    const inPhase = claiming.filter((kind) => kind.phases?.includes(line.phase));
    const fitting = inPhase.length ? inPhase : claiming;
    if (differInPhases(fitting)) {
      const phases = new Set(fitting.flatMap((kind) => kind.phases));
      throw invalid(`the "phase" of ${line.message} must be ${[...phases].join(" or ")}`);
    }
    if (fitting.length === 1) return fitting[0];
    throw invalid(`the "id" of ${line.message} must be ${named.map((kind) => kind.id ?? null).join(" or ")}`);
  }

  /** @param {any} line @param {string | undefined} origin @param {bigint | null} id */
  unknown(line, origin, id) {
    if (!origin || id === null) throw invalid('an unknown message needs its "origin", "id" and "frame"');
    const frame = within("frame", () => new BytesType().fromJson(line.frame));
    const small = Number.isSafeInteger(Number(id)) ? Number(id) : id;
    return { origin, message: "unknown", id: small, frame, ...(line.phase && { phase: line.phase }) };
  }
}
