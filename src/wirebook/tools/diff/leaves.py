"""Compares numbers, text and bounds."""

from collections.abc import Hashable, Iterator

from wirebook.display import show_integer
from wirebook.layout.types import Float, Int, String
from wirebook.runtime.scales import Scale
from wirebook.tools.diff.changes import AtEnd, Cause, Finding, Impact, became
from wirebook.wording import type_name

_READ_ALIKE = {("ascii", "utf-8"), ("ascii", "latin-1")}


def found(kind: Impact, text: str, *, widens: bool = False) -> Finding:
    return Finding(kind, text, cause=Cause.TYPE, widens=widens or kind == Impact.ADDITION)


def compare_bounds(what: str, old: tuple[int, int | None], new: tuple[int, int | None]) -> Iterator[Finding]:
    if old != new:
        holds = new[0] <= old[0] and (new[1] is None or (old[1] is not None and old[1] <= new[1]))
        yield found(Impact.ADDITION if holds else Impact.WIRE, became(what, _bounds(*old), _bounds(*new)))


def _bounds(least: int, most: int | None) -> str:
    return f"{least} or more" if most is None else str(least) if least == most else f"{least} to {most}"


def values_of(type: Int) -> tuple[int, int]:
    return (0, 1) if type.boolean and type.minimum is None else type.allowed


def compare_integers(old: Int, new: Int, *, in_run: bool = False) -> Iterator[Finding]:
    """Their bytes and their values. What Python makes of them is another matter."""
    values, names = values_of(old), (type_name(old), type_name(new))
    if _packing(old, values) != _packing(new, values):
        yield found(Impact.WIRE, became("", *names))
        return
    if old.is_bit_field or in_run:
        if old.low_first != new.low_first:
            text = became("bit order", *("low" if each.low_first else "high" for each in (old, new)))
            yield Finding(Impact.WIRE, text, cause=Cause.ORDER)
        elif old.bits > 8 and not old.is_bit_field:
            yield from compare_byte_orders(old, new)
    elif old.packing == "fixed" and old.bits > 8:
        yield from compare_byte_orders(old, new)
    yield from compare_quantities(old, new)
    what = "values" if names[0] == names[1] else f"{became('', *names)}: values"
    yield from compare_bounds(what, values, values_of(new))


def compare_quantities(old: Int | Float, new: Int | Float) -> Iterator[Finding]:
    yield from _compare_scales(old.scale or Scale(), new.scale or Scale())
    yield from compare_units(old, new)


def compare_units(old: Int | Float, new: Int | Float) -> Iterator[Finding]:
    """From mm to cm, the same bytes mean another length. To state a unit, or to stop, changes no meaning."""
    for what, before, after in ("unit", old.unit, new.unit), ("epoch", _epoch(old), _epoch(new)):
        if before != after:
            yield found(Impact.WIRE if before and after else Impact.PROSE, became(what, before, after))


def _epoch(type: Int | Float) -> str | None:
    return show_integer(0, type) if isinstance(type, Int) and type.display == "time" else None


def _compare_scales(old: Scale, new: Scale) -> Iterator[Finding]:
    if old.step != new.step and old.step.numerator == new.step.numerator == 1:
        yield found(Impact.WIRE, became("multiplier", 1 / old.step, 1 / new.step))
    elif old.step != new.step:
        yield found(Impact.WIRE, became("scale", float(old.step), float(new.step)))
    if old.offset != new.offset:
        yield found(Impact.WIRE, became("offset", float(old.offset), float(new.offset)))
    if old.rounds and not new.rounds:
        yield found(Impact.API, "values between two steps are no longer rounded")
    elif new.rounds and not old.rounds:
        yield found(Impact.ADDITION, "values between two steps are now rounded")


def compare_byte_orders(old: Int | Float, new: Int | Float) -> Iterator[Finding]:
    if old.little != new.little:
        text = became("byte order", *("little" if each.little else "big" for each in (old, new)))
        yield Finding(Impact.WIRE, text, cause=Cause.ORDER)


def _packing(type: Int, values: tuple[int, int]) -> Hashable:
    """Equal for types that write these values in the same bytes."""
    if type.packing == "varint" and values[0] >= 0:
        return ("fixed", 8) if values[1] < 128 else "varint"
    return "zigzag" if type.packing == "zigzag" else (type.packing, type.bits)


def compare_strings(old: String, new: String, at_end: AtEnd, room: int | None) -> Iterator[Finding]:
    """`room` is the most that the size or prefix around them allows."""
    if old.encoding and not new.encoding and not new.terminator and old.pad:
        yield found(Impact.API, "text → bytes, padding included", widens=True)
        yield from compare_bounds("size", (room or 0, room), _sizes(new, room, least=room or 0))
        return
    if old.encoding != new.encoding:
        yield _other_encoding(old, new)
    if old.pad != new.pad:
        yield found(Impact.WIRE, became("padding", _hex(old.pad), _hex(new.pad)))
    elif old.terminator != new.terminator:
        yield found(Impact.WIRE, became("terminator", _hex(old.terminator), _hex(new.terminator)))
    elif old.at_end != new.at_end and at_end != AtEnd.NEVER:
        is_left_out = new.at_end == "omitted" and at_end == AtEnd.ALWAYS and new.terminator != new.pad
        breaks = new.at_end == "required" or (old.at_end == "required" and is_left_out)
        text = became("terminator at the end:", old.at_end, new.at_end)
        if old.at_end == "required" or breaks:
            yield found(Impact.WIRE if breaks else Impact.ADDITION, text)
        else:
            yield Finding(Impact.ADDITION, f"{text}, and each side reads both", cause=Cause.TYPE)
    yield from compare_bounds("size", _sizes(old, room), _sizes(new, room))
    if old.unknown != new.unknown and old.encoding == new.encoding:
        yield found(Impact.PROSE, became("", type_name(old), type_name(new)))


def _other_encoding(old: String, new: String) -> Finding:
    text = became("", *(f"{each.encoding} text" if each.encoding else type_name(each) for each in (old, new)))
    if (old.encoding, new.encoding) in _READ_ALIKE:
        return found(Impact.ADDITION, text)
    takes_any_bytes = not new.encoding or (not old.encoding and new.encoding == "latin-1")
    ends_alike = old.unit == new.unit or not old.terminator
    return (
        found(Impact.API, text, widens=True) if takes_any_bytes and ends_alike else found(Impact.WIRE, text)
    )


def _sizes(type: String, room: int | None, least: int = 0) -> tuple[int, int | None]:
    return max(type.min_size, least), least_of(type.max_size, room)


def least_of(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def _hex(data: bytes | None) -> str | None:
    return data.hex(" ") if data else None
