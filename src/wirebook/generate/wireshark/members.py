"""Members as the Lua tables from which Wireshark's fields are made."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import assert_never

from wirebook.generate.wireshark.filters import Filters, distinct_words, field_type, leaf_of, word, wrappers
from wirebook.generate.wireshark.literals import Literal, Lua, table
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
)
from wirebook.plan.statements import TracedMember
from wirebook.runtime.typed_text import printable

_LONGEST_PROSE = 200
_CHOOSING_ORDER = ("frame", "unknown", "message", "struct", "case")
"""Of filter names, where two members wish for the same."""


def member_tables(plan: Plan) -> list[Lua]:
    filters, prefixes = Filters(), dict(_prefixes(plan))
    siblings: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for member in plan.members:
        siblings[member.owner][member.name] = None
    words = {owner: distinct_words(names) for owner, names in siblings.items()}
    tables = {}
    for member in sorted(plan.members, key=lambda member: _CHOOSING_ORDER.index(member.owner[0])):
        prefix = prefixes.get(member.owner) or word(member.owner[-1])
        wish = f"{prefix}.{words[member.owner][member.name]}"
        tables[member] = _member(member, filters.claim(wish, member.shape) if member.shape else None)
    return [tables[member] for member in plan.members]


def _prefixes(plan: Plan) -> Iterator[tuple[tuple[str, ...], str]]:
    """A case's members are one level further down, where they would meet a message's flags and counts."""
    unions = [item for item in plan.declarations if isinstance(item, OneOf)]
    taken = [word(item.name) for item in (*plan.messages, *plan.declarations) if not isinstance(item, OneOf)]
    union_words = distinct_words([union.name for union in unions], ["frame", *taken])
    for union in unions:
        for case, case_word in distinct_words(case.name for case in union.cases).items():
            yield ("case", union.name, case), f"{union_words[union.name]}.{case_word}"


def _member(member: TracedMember, filter: str | None) -> Lua:
    parts: dict[str, Literal] = {
        "name": printable(member.name),
        "text": member.label and printable(member.label),
    }
    parts |= {"is_given": member.is_given, "in_frame": member.owner == ("frame",), "secret": member.secret}
    if shape := member.shape:
        prose = textwrap.shorten(" ".join(member.source.paragraphs), _LONGEST_PROSE, placeholder=" …")
        parts |= {"filter": filter, "ftype": field_type(shape), "about": printable(prose) or None}
        parts |= {"is_list": Items in wrappers(shape), "is_nullable": Maybe in wrappers(shape)}
        parts |= {"item_bits": member.item_bits or None, "type": _leaf(leaf_of(shape))}
    return table(**parts)


def _leaf(shape: Shape) -> Lua:
    match shape:
        case Integer(least, _, bits, names, display):
            hints: dict[str, Literal] = {"display": display, "epoch": shape.epoch or None, "unit": shape.unit}
            return table("integer", bits=bits, signed=least < 0, names=names.name if names else None, **hints)
        case Boolean():
            return table("boolean")
        case Scaled():
            return table("real", unit=shape.unit, names=shape.names.name if shape.names else None)
        case Real():
            return table("real", unit=shape.unit)
        case Text():
            return table("text")
        case Binary(display):
            return table("bytes", display=display)
        case Record():
            return table("record")
        case OneOf():
            return table("union")
        case Maybe() | Items():
            raise AssertionError("it is no leaf")
    assert_never(shape)
