"""Members without a partner: when they can come, go or be cut up anew without breaking the wire."""

import bisect
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from wirebook.layout.expressions import Expression, Number
from wirebook.layout.types import Array, Constant, Field, Float, Int, Padding, Sized, String, Struct, Type
from wirebook.runtime.errors import counted
from wirebook.tools.diff.changes import Finding, Impact
from wirebook.tools.diff.flags import flags_moved
from wirebook.tools.diff.unfamiliar import is_unfamiliar
from wirebook.tools.diff.wire_members import WireMember
from wirebook.wording import type_name


def is_empty(type: Type, is_zero: Callable[[Expression], bool], *, at_end: bool) -> bool:
    """Whether it reads nothing in the frames of OLD, and has a value that writes nothing."""
    match type:
        case String():
            return at_end and not type.min_size and (not type.terminator or type.at_end == "omitted")
        case Array(count=None):
            return at_end and not type.min_count
        case Array(count=count) if isinstance(count, Expression):
            return not type.min_count and is_zero(count)
        case Sized(inner, size) if isinstance(size, Expression):
            return is_zero(size) and is_empty(inner, is_zero, at_end=True)
    return False


def skips_rest(member: WireMember) -> bool:
    """Room for later members, where nothing is written."""
    return member.field.role == Padding() and member.field.type == String()


def addition(member: WireMember, text: str) -> Finding:
    """One that callers must give a value changes the API too."""
    if member.is_value and member.field.default is None and not member.field.guard:
        return Finding(Impact.API, f"{text}; it has no default", member.name, new=member.source, widens=True)
    return Finding(Impact.ADDITION, text, member.name, new=member.source, widens=True)


def is_fixed(member: WireMember) -> bool:
    """It always takes the same bits, and the rules here know all that it does with them."""
    is_plain = member.bits is not None and not (member.field.guard or member.field.is_placed)
    return is_plain and not is_unfamiliar(member.declared, deep=True)


def _same_room(old: Sequence[WireMember], new: Sequence[WireMember]) -> bool:
    sizes = {sum(member.bits or 0 for member in side) for side in (old, new)}
    return len(sizes) == 1 and all(map(is_fixed, (*old, *new)))


def fills_zeros(old: Sequence[WireMember], new: Sequence[WireMember]) -> bool:
    """Reserved space is put to use, or cut up anew."""
    return (
        _same_room(old, new)
        and all(member.is_zeros for member in old)
        and all(reads_zeros(member.field) for member in new)
    )


def filling(old: Sequence[WireMember], new: Sequence[WireMember]) -> Iterator[Finding]:
    """The findings where `fills_zeros` holds."""
    before = [member.field.role for member in old]
    ends = list(itertools.accumulate((member.bits or 0 for member in old), initial=0))
    at = 0
    for member in new:
        start, at = at, at + (member.bits or 0)
        replaced = before[bisect.bisect_right(ends, start) - 1 : bisect.bisect_left(ends, at)]
        if not member.is_zeros:
            yield addition(member, f"added ({described(member)}) where zeros were")
        elif member.field.role == Padding() and Constant(0) in replaced:
            yield addition(member, "need no longer be zero")
        elif member.field.role != Padding() and Padding() in replaced:
            yield Finding(
                Impact.WIRE, "must be zero, where padding could be anything", member.name, new=member.source
            )


# Structs that hold each other twice over would otherwise take exponential time.
@functools.lru_cache(maxsize=1024)
def _all_fields(struct: Struct, test: Callable[[Field], bool]) -> bool:
    return all(not field.guard and test(field) for field in struct.fields)


def reads_zeros(field: Field) -> bool:
    return field.role in (Padding(), Constant(0)) or (field.role is None and _reads_zeros(field.type))


def _reads_zeros(type: Type) -> bool:
    match type:
        case Int():
            return type.allowed[0] <= 0 <= type.allowed[1]
        case Sized(String(terminator=None | b"\0" | b"\0\0" | b"\0\0\0\0") as string, Number(size)):
            content = 0 if string.terminator else size
            return string.min_size <= content and (string.max_size is None or content <= string.max_size)
        case Array(item, Number()):
            return _reads_zeros(item)
        case Struct():
            return _all_fields(type, reads_zeros)
    return isinstance(type, Float)


def keeps_any_bits(field: Field) -> bool:
    """Whatever bits it reads, it writes the same again."""
    return field.role is None and not field.guard and _keeps_any_bits(field.type)


def _keeps_any_bits(type: Type) -> bool:
    match type:
        case Int(packing="fixed"):
            is_exact = type.bits == 1 if type.boolean else not type.scale or type.bits <= 32
            return is_exact and type.allowed == type.span
        case Array(item, Number(count)):
            return _keeps_any_bits(item) and not (isinstance(item, Int) and count * item.bits % 8)
        case Struct():
            return _all_fields(type, keeps_any_bits)
        case Float(bits):  # A narrower one turns the signalling NaN 7fa00001 into 7fe00001.
            return bits == 64 and not type.scale
    return _is_raw(type)


def _is_raw(type: Type) -> bool:
    match type:
        case Sized(String(encoding=None, terminator=None), Number()):
            return True
    return False


def is_regrouped(old: Sequence[WireMember], new: Sequence[WireMember]) -> bool:
    """Raw bytes got a meaning or lost it, or one unsigned integer was split or joined."""
    if not _same_room(old, new) or not all(keeps_any_bits(member.field) for member in new):
        return False
    if not all(member.field.role is None or member.is_zeros for member in old) or flags_moved(old, new):
        return False
    if any(all(_is_raw(member.field.type) for member in side) for side in (old, new)):
        return True
    return any(
        len(one) == 1 and _is_unsigned(one[0].field.type) and _is_split([member.field for member in many])
        for one, many in ((old, new), (new, old))
    )


def _is_unsigned(type: Type) -> bool:
    return isinstance(type, Int) and not type.signed and not type.scale


def _is_split(fields: Sequence[Field]) -> bool:
    if len(fields) == 1:
        return isinstance(fields[0].type, Struct) and _is_split(fields[0].type.fields)
    return all(isinstance(field.type, Int) or field.role == Padding() for field in fields)


def regrouping(old: Sequence[WireMember], new: Sequence[WireMember]) -> Iterator[Finding]:
    before = ", ".join(member.name for member in old[:8]) + (", …" if old[8:] else "")
    for member in new:
        text = f"added ({described(member)}) in the bytes of {before}"
        yield Finding(Impact.API, text, member.name, old[0].source, member.source, widens=True)


def described(member: WireMember) -> str:
    base = type_name(member.field.type)
    if member.field.role == Padding():
        name = "padding"
    elif isinstance(member.field.type, Int | Float):
        return base if member.is_prefix else member.source.attributes["type"]
    else:
        name = member.source.attributes["type"] + "[]" * base.endswith("[]")
    if member.bits is None:
        return name
    return f"{name}, {counted(member.bits, 'bit') if member.bits % 8 else counted(member.bits // 8)}"
