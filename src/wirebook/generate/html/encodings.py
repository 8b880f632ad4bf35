"""Which ways of writing a value a description uses. `templates/encodings.html` explains each, by its key."""

from collections.abc import Iterator
from typing import assert_never

from wirebook.layout.checksums import crc_check, crc_model, find_algorithm
from wirebook.layout.protocol import Alias, Layout
from wirebook.layout.types import (
    Align,
    Array,
    Body,
    ChecksumOf,
    Choice,
    Coded,
    Constant,
    CountOf,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Padding,
    Prefix,
    PresenceOf,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
    Union,
    Until,
)
from wirebook.plan.terms import CrcModel

BASIC = ("integer", "boolean", "float", "text", "bytes", "label")
"""A built-in type's name links to these. The others get a link of their own."""


def encodings_of(field: Field) -> list[str]:
    """The one of its innermost type comes first. Structs and unions list theirs where they are declared."""
    keys = list(type_encodings(field.type))
    match field.role:
        case Padding():
            return ["padding"]
        case ChecksumOf(algorithm=algorithm):
            keys.append(algorithm.lower())
        case None | Constant() | SizeOf() | CountOf() | PresenceOf() | Body():
            pass
        case _:
            assert_never(field.role)
    if field.is_placed:
        keys.append("start bit")
    elif field.bits:
        keys.append("little-endian bits" if field.bits.little else "bits")
    return list(dict.fromkeys(keys))


def type_encodings(type: Type) -> Iterator[str]:
    match type:
        case Int():
            yield "boolean" if type.boolean else "integer"
            yield from {
                "fixed": [],
                "varint": ["varint"],
                "zigzag": ["zigzag", "varint"],
                "escaped": ["escapes"],
            }[type.packing]
            yield from ["bcd"] * type.bcd
            yield from ["fixed point"] * bool(type.scale)
        case Float():
            yield "float"
        case String():
            yield "text" if type.encoding else "bytes"
            yield from ["slot"] if type.pad else ["terminator"] if type.terminator else []
        case Sized():
            yield from type_encodings(type.inner)
            yield from _extent(type.size)
        case Array():
            yield from type_encodings(type.item)
            yield from ["packed list"] * (isinstance(type.item, Int) and type.item.is_bit_field)
            yield from _extent(type.count)
            yield from ["pointer"] * bool(type.pointer)
        case Coded():
            yield from type_encodings(type.inner)
            yield "xor key" if type.key else type.coding
            yield from ["plain size"] * bool(type.plain_size)
        case Leaving():
            yield from type_encodings(type.inner)
        case Nothing():
            yield "label"
        case Align():
            yield "padding"
        case Struct() | Choice():
            pass
        case _:
            assert_never(type)


def _extent(extent: object) -> Iterator[str]:
    if isinstance(extent, Prefix):
        yield from ("prefix", *(key for key in type_encodings(extent.type) if key not in BASIC))
    elif isinstance(extent, Until):
        yield "end mark"


def used_in(layout: Layout) -> set[str]:
    structs = [frame.struct for frame in layout.frames.values()] + [each.body for each in layout.messages]
    types: list[Type] = []
    for declared in layout.declarations.values():
        if isinstance(declared, Union):
            structs += [case.struct for case in declared.cases]
            types += [declared.tag] if declared.tag else []
        elif isinstance(declared, Struct):
            structs.append(declared)
        elif isinstance(declared, Alias):
            types.append(declared.type)
    of_fields = {key for struct in structs for field in struct.fields for key in encodings_of(field)}
    return of_fields.union(*map(type_encodings, types))


def crc_models(used: set[str]) -> dict[str, tuple[CrcModel, int]]:
    """The parameters and the check value of the CRCs among these keys."""
    models = {key: crc_model(found[0]) for key in sorted(used) if (found := find_algorithm(key))}
    return {key: (model, crc_check(model)) for key, model in models.items() if model}
