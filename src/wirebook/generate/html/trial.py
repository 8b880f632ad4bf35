"""The script with which the page tries a frame: the JavaScript codec, and the panel in `js/`."""

import base64
import re
import zlib
from collections.abc import Mapping, Sequence
from importlib.resources import files

from wirebook.description.model import Node
from wirebook.generate.html.entries import Entry
from wirebook.generate.html.links import Links
from wirebook.generate.html.members import Row
from wirebook.generate.typescript import library
from wirebook.generate.typescript.code import boolean, object_literal, string
from wirebook.generate.typescript.module import codec
from wirebook.generate.typescript.unit import Unit
from wirebook.layout.types import Field, Float, Int, Nothing, Padding
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import Binary, Integer, innermost, unit_of
from wirebook.plan.statements import TracedMember

MOST_CHARACTERS = 16 * 1024 * 1024
"""Of the codec. Each message's code repeats its frame's, so it can grow faster than the description."""

_FILES = ("dom", "hex", "pieces", "form", "readings", "panel")
_FOR_THE_PANEL = """
const $TRACE = new Tracer();
$KINDS.forEach((kind, at) => Object.assign(kind, $MESSAGES[at]));
return {
  codec: $CODEC, tracer: $TRACE, isCan: $IS_CAN,
  hasSecrets: $KINDS.some((kind) => kind.holdsSecret),
  DecodeError, EncodeError, claims, faultOf, fromHex, toHex,
  BooleanType, BytesType, EnumType, FloatType, IntegerType, ListType, MaybeType, RecordType, ScaledType,
  SetType, TextType, UnionType,
};"""


def trial_scripts(
    plan: Plan, fields: Mapping[TracedMember, Field], entries: Sequence[Entry], links: Links
) -> list[str]:
    """The panel, and the codec that it unpacks, from a plan that is traced and has writers.

    Neither, if the codec would be too large.
    """
    rows: dict[Node, Row] = {}
    for entry in entries:  # A frame's members are grey in a message.
        rows |= {row.field.source: row for row in entry.diagram + entry.server_diagram if entry.message}
    members = [_member(each, fields[each], rows.get(fields[each].source)) for each in plan.members]
    messages = [
        object_literal(
            anchor=string(links.of_message(each.origin, each.record.name)),
            holdsSecret=each.holds_secret,
            takesAnything=each.takes_anything,
        )
        for each in plan.messages
    ]
    tables = f"const $MEMBERS = [{', '.join(members)}];\nconst $MESSAGES = [{', '.join(messages)}];"
    tables += f"\nconst $IS_CAN = {boolean('can' in plan.transports)};"
    body = f"{codec(plan, Unit(plan))}\n{tables}{_FOR_THE_PANEL}"
    panel = (files(__package__).joinpath("js", f"{name}.js").read_text(encoding="utf-8") for name in _FILES)
    later = _compact('"use strict";', "function loadCodec() {", library.used_by(body), body, "}")
    if len(later) > MOST_CHARACTERS:
        return []
    packed = base64.b64encode(zlib.compress(later.encode())).decode()
    return [_compact("{", f'const PACKED_CODEC = "{packed}";', *panel, "}"), later]


def _compact(*parts: str) -> str:
    return re.sub(r"(?m)^ *(//.*\n|\n)?", "", "\n".join(parts))


def _member(member: TracedMember, field: Field, row: Row | None) -> str:
    leaf, place = member.shape and innermost(member.shape), field.bits
    display = leaf.display if isinstance(leaf, Integer | Binary) else None
    unit = member.shape and unit_of(member.shape)
    bits = None
    if place and isinstance(field.type, Int | Float):
        bits = object_literal(
            size=place.size,
            shift=place.shift,
            width=field.type.bits,
            isLittle=place.little,
            isFirst=place.is_first,
            byte=min(field.positions) // 8 if field.is_placed else None,
        )
    return object_literal(
        name=string("padding" if field.role == Padding() else member.name),
        secret=member.secret,
        isLabel=isinstance(field.type, Nothing),
        isPadding=field.role == Padding(),
        isOfFrame=member.owner == ("frame",),
        anchor=row and bool(row.anchor) and string(row.anchor),
        hue=row and row.hue,
        bits=bits,
        display=display and string(display),
        width=isinstance(leaf, Integer) and bool(display) and leaf.bits,
        epoch=isinstance(leaf, Integer) and display == "time" and leaf.epoch,
        unit=string(unit) if unit else None,
    )
