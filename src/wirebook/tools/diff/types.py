"""Compares the types of a pair of members, down to the structs, unions and enums that they name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from wirebook.layout.expressions import Expression, Number, Operation
from wirebook.layout.facts import facts_of
from wirebook.layout.types import (
    Align,
    Array,
    AsLongAs,
    Choice,
    Float,
    Int,
    Prefix,
    Sized,
    String,
    Struct,
    Type,
    Until,
)
from wirebook.tools.diff.changes import AtEnd, Finding, Impact, TypePair, became
from wirebook.tools.diff.leaves import (
    compare_bounds,
    compare_byte_orders,
    compare_integers,
    compare_quantities,
    compare_strings,
    found,
    least_of,
)
from wirebook.tools.diff.wire_members import WireMember
from wirebook.wording import type_name

_Extent: TypeAlias = Expression | Prefix | Until | AsLongAs | None


@dataclass
class TypeComparison:
    """Of two paired members. `agree` says whether an expression of each always gives the same result."""

    old: WireMember
    new: WireMember
    agree: Callable[[Expression, Expression], bool]

    def compare(
        self, old: Type, new: Type, at_end: AtEnd, room: int | None = None
    ) -> Iterator[Finding | TypePair]:
        """`room` is the most bytes that a size around OLD allows. Any pair without a rule is a break."""
        old, new = _simplest(old), _simplest(new)
        if type(old) is not type(new) or _is_counted(old) != _is_counted(new):
            old, new = _measured(old), _measured(new)
        match old, new:
            case Sized(), Sized():
                yield from self._extents("size", old.size, new.size, facts_of(old.inner).most)
                yield from self.compare(old.inner, new.inner, AtEnd.ALWAYS, _most(old.size))
            case (Sized(), _) | (_, Sized()):
                yield found(Impact.WIRE, became("", self._extent(old, self.old), self._extent(new, self.new)))
            case Int(), Int():
                yield from self._integers(old, new)
            case Float(), Float() if old.bits == new.bits:
                yield from compare_byte_orders(old, new)
                yield from compare_quantities(old, new)
            case String(), String():
                yield from compare_strings(old, new, at_end, room)
            case Array(), Array():
                yield from self._arrays(old, new, at_end, room)
            case (Array(), String()) | (String(), Array()) if (a := _as_bytes(old)) and (b := _as_bytes(new)):
                yield found(Impact.API, became("", type_name(old), type_name(new)))
                yield from compare_strings(a, b, at_end, room)
            case Struct(), Struct():
                yield TypePair(old, new, at_end)
            case Choice(), Choice():
                if old.switch and new.switch and not self.agree(old.switch, new.switch):
                    yield found(Impact.WIRE, self._rewritten("switch"))
                yield TypePair(old.union, new.union, at_end)
            case Align(), Align():
                if old != new:
                    yield found(Impact.WIRE, became("alignment", old.multiple, new.multiple))
            case _:
                yield found(Impact.WIRE, became("", type_name(old), type_name(new)))

    def _integers(self, old: Int, new: Int) -> Iterator[Finding | TypePair]:
        findings = list(compare_integers(old, new, in_run=bool(self.old.field.bits or self.new.field.bits)))
        yield from findings
        if old.names and new.names:
            yield TypePair(old.names, new.names)
        elif old.names or new.names or old.boolean != new.boolean:
            is_seen = self.old.is_value and self.new.is_value
            if is_seen and not any(finding.kind == Impact.WIRE for finding in findings):
                names = (each.names.name if each.names else type_name(each) for each in (old, new))
                yield found(Impact.API, became("", *names))

    def _arrays(
        self, old: Array, new: Array, at_end: AtEnd, room: int | None
    ) -> Iterator[Finding | TypePair]:
        yield from self._extents("count", old.count, new.count, old.max_count)
        if not isinstance(old.count, Number):
            is_packed = isinstance(old.item, Int) and old.item.is_bit_field
            fit = None if room is None or is_packed else room // max(1, facts_of(old.item).least)
            counts = [
                (each.min_count, least_of(each.max_count, _most(old.count), fit)) for each in (old, new)
            ]
            yield from compare_bounds("items", *counts)
        items_at_end = AtEnd.NEVER if isinstance(old.count, Until) else min(at_end, AtEnd.SOMETIMES)
        yield from self.compare(old.item, new.item, items_at_end)

    def _extents(self, what: str, old: _Extent, new: _Extent, most: int | None) -> Iterator[Finding]:
        """`most` is the greatest size or count that OLD has by other bounds."""
        if isinstance(old, Prefix) and isinstance(new, Prefix):
            yield from _prefixes(what, old, new, most)
        elif isinstance(old, Expression) and isinstance(new, Expression):
            if not self.agree(old, new):
                is_plain = isinstance(old, Number) and isinstance(new, Number)
                plain = became(what, _most(old), _most(new))
                yield found(Impact.WIRE, plain if is_plain else self._rewritten(what))
        elif old != new:
            yield found(Impact.WIRE, became("", _ending(what, old, self.old), _ending(what, new, self.new)))

    def _rewritten(self, attribute: str) -> str:
        old, new = (member.source.attributes.get(attribute) for member in (self.old, self.new))
        return became(attribute, old, new) if old != new else f"its {attribute} is worked out differently"

    def _extent(self, type: Type, member: WireMember) -> str:
        extent = f", {_ending('size', type.size, member)}" if isinstance(type, Sized) else ""
        is_terminated = isinstance(type, String) and type.terminator
        return type_name(type) + (", terminated" if is_terminated else extent)


def _prefixes(what: str, old: Prefix, new: Prefix, most: int | None) -> Iterator[Finding]:
    used = replace(old.type, minimum=max(0, old.type.allowed[0]), maximum=least_of(most, old.type.allowed[1]))
    offered = replace(new.type, minimum=max(0, new.type.allowed[0]))
    if old.type != new.type:
        for finding in compare_integers(used, offered):
            yield replace(finding, text=f"{what} prefix: {finding.text}")
    if old.null is not None and old.null < 0 and old.type.bits != new.type.bits:
        yield found(Impact.WIRE, f"{what} prefix: null is written differently")
    if old.null != new.null:
        was_free = old.null is None and new.null is not None and not 0 <= new.null <= used.allowed[1]
        yield found(Impact.API if was_free else Impact.WIRE, became("null", old.null, new.null), widens=True)


def _ending(what: str, extent: _Extent, member: WireMember) -> str:
    match extent:
        case None:
            return "to the end"
        case Prefix(type):
            return f"{what} in a {type_name(type)} prefix"
        case Until(mark):
            return f"until {mark.hex(' ')}"
        case Number(value):
            return f"{what} {value}"
    return f"{what} {member.source.attributes.get(what, 'from another member')}"


def _most(extent: _Extent) -> int | None:
    if isinstance(extent, Prefix):
        return extent.type.allowed[1]
    return extent.value if isinstance(extent, Number) else None


def _simplest(type: Type) -> Type:
    """Without a size that says nothing new."""
    is_idle = isinstance(type, Sized) and type.constant is not None and not facts_of(type.inner).sees_end
    if isinstance(type, Sized) and is_idle and facts_of(type.inner).size == type.constant:
        return type.inner
    return type


def _is_counted(type: Type) -> bool:
    return isinstance(type, Array) and type.count is not None


def _measured(type: Type) -> Type:
    """A count of items that all have one size, as a size in bytes."""
    if not isinstance(type, Array) or (isinstance(type.item, Int) and type.item.is_bit_field):
        return type
    size, rest = facts_of(type.item).size, replace(type, count=None)
    match type.count:
        case Prefix() as prefix if size == 1:
            return Sized(rest, prefix)
        case Number(count) if size:
            return Sized(rest, Number(count * size))
        case count if size and isinstance(count, Expression):
            return Sized(rest, Operation("*", (count, Number(size))))
    return type


def _as_bytes(type: Type) -> String | None:
    match type:
        case Array(Int(8, packing="fixed", minimum=None, maximum=None, boolean=False), None, least, most):
            return String(min_size=least, max_size=most)
        case String(encoding=None):
            return type
    return None
