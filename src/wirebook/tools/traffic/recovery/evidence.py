"""How unlikely it is that a frame only seems to be there.

Evidence is counted in bits: with n of them, bytes from a wrong place look like this about once in 2ⁿ tries.
In a Modbus request, `0001 0000 0006 11 03 006b 0003`, the protocol's zeros, the small length, the known id
and a body of just that length give 32, and the range of the quantity 9 more. A payload is not random,
so what is common in payloads counts for less: zeros, and small numbers.
"""

import math
from collections.abc import Iterable
from typing import Any

import msgspec

from wirebook.layout.protocol import Message as MessageLayout
from wirebook.layout.types import (
    Array,
    ChecksumOf,
    Constant,
    CountOf,
    Field,
    Int,
    Prefix,
    Sized,
    SizeOf,
    Struct,
    Type,
    unwrapped,
)
from wirebook.runtime.message import Record, Unknown
from wirebook.runtime.net.watcher import Seen
from wirebook.tools.traffic.anatomy import Anatomy

BYTE = 8
"""The evidence of one byte that is as it must be, and the most for a length or for a segment's edge."""
FAILURE = -8
UNKNOWN_ID = -4
MAX_FOR_TEXT = 20
_MOST_ITEMS = 8


class Evidence:
    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self._by_class: dict[type, float] = {}
        self._by_frame = {
            key: _of_fields(frame.struct.fields) for key, frame in anatomy.layout.frames.items()
        }

    def of(self, seen: Seen[Any, Any]) -> float:
        message, cls = seen.message, type(seen.message)
        if isinstance(message, Exception):
            return FAILURE
        if cls is Unknown:
            return self._by_frame[seen.origin, seen.phase] + UNKNOWN_ID
        if cls not in self._by_class:
            self._by_class[cls] = _of_message(self._anatomy.messages[cls])
        values = msgspec.structs.astuple(message)
        # Text in a list's items tells MQTT 5's properties from a payload that only starts with a zero.
        items = [item for value in values if type(value) is list for item in value[:_MOST_ITEMS]]
        inner = [
            value for item in items if isinstance(item, Record) for value in msgspec.structs.astuple(item)
        ]
        return self._by_class[cls] + _of_text(values) + _of_text(inner)


def _of_message(message: MessageLayout) -> float:
    is_measured_twice = message.frame.delimited == "length" and not message.body.facts.may_take_rest
    masked_id = 0 if message.mask is None else message.mask.bit_count()
    return _of_fields(message.whole.fields) + masked_id + BYTE * is_measured_twice


def _of_fields(fields: Iterable[Field]) -> float:
    return sum(_of_field(field) for field in fields if field.guard is None)


def _of_field(field: Field) -> float:
    inner = unwrapped(field.type)
    match field.role, inner:
        case Constant(value=str(value) | bytes(value)), _:
            return BYTE * len(value)
        case Constant(value=value), Int(bits=bits, packing=packing):
            width = bits if packing == "fixed" else BYTE
            return width / 2 if value == 0 and width > BYTE else width
        case ChecksumOf(), Int(bits=bits):
            return bits
        case SizeOf() | CountOf(), Int():
            return _of_length(inner)
        case _, Int(allowed=(least, most), packing="fixed"):
            return inner.bits - math.log2(most - least + 1)
        case _, Struct(recursive=False) if not _prefixes(field.type):
            return _of_fields(inner.fields)
    return sum(_of_length(prefix.type) for prefix in _prefixes(field.type))


def _prefixes(type: Type) -> list[Prefix]:
    inner = unwrapped(type)
    sizes = [
        type.size if isinstance(type, Sized) else None,
        inner.count if isinstance(inner, Array) else None,
    ]
    return [size for size in sizes if isinstance(size, Prefix)]


def _of_length(type: Int) -> float:
    """A length of several bytes is small enough to fit, which random bytes seldom are."""
    return BYTE if type.packing == "fixed" and type.bits > BYTE else 0


def _of_text(values: Iterable[object]) -> float:
    size = sum(len(value) for value in values if type(value) is str and value.isprintable())
    return min(MAX_FOR_TEXT, 4 + 1.5 * size) if size else 0
