"""What the other modules' rules were not written for, and so may not call harmless.

The rules know the classes and attributes in FAMILIAR. A member that uses any other, such as an `Int` whose
new attribute `word_order` is set, is excused by none of them: it is compared attribute by attribute, and any
difference breaks the wire. So a new feature of the language is safe without a line of code in `diff`.
"""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

from wirebook.description.model import Node
from wirebook.layout import expressions, protocol, types
from wirebook.layout.expressions import Expression
from wirebook.layout.types import Names, Struct, Union
from wirebook.runtime.scales import Scale
from wirebook.tools.diff.changes import AtEnd, Finding, Impact, TypePair, became
from wirebook.tools.diff.leaves import compare_units

NOT_ON_THE_WIRE: dict[type, str] = {
    types.Int: "display epoch unit",
    types.Float: "unit",
    types.String: "display unknown",
    types.Field: "name source default secret guard_text",
    types.Rule: "subject words",
    types.Names: "name source has_type scale",
    types.Struct: "name source facts recursive faulty",
    types.Union: "name source facts recursive faulty",
    expressions.Member: "late",
    expressions.Header: "late",
    expressions.VariableValue: "slot bounds",
    protocol.Frame: "unknown extent resync has_can_id",
    protocol.Message: "name source examples is_shared",
    protocol.Layout: "name description title revision",
}
"""Attributes that cannot change how bytes are read, or that follow from others. Add a new one here if so."""

FAMILIAR: dict[type, set[str]] = {
    cls: {*attributes.split(), *NOT_ON_THE_WIRE.get(cls, "").split()}
    for cls, attributes in {
        types.Int: "bits signed little low_first packing minimum maximum scale boolean names",
        Scale: "times plus over rounds",
        types.Float: "bits little low_first scale",
        types.String: "encoding terminator at_end pad min_size max_size",
        types.Prefix: "type null",
        types.Sized: "inner size",
        types.Leaving: "inner reserved exact",
        types.Until: "mark",
        types.Array: "item count min_count max_count",
        types.Align: "multiple lead",
        types.Nothing: "",
        types.Choice: "union switch",
        types.Constant: "value",
        types.SizeOf: "first last unit plus",
        types.CountOf: "index",
        types.ChecksumOf: "first last algorithm",
        types.Padding: "",
        types.Body: "",
        types.BitPlace: "size little shift is_first is_last at",
        types.Field: "type guard role bits is_id is_extension",
        types.Names: "is_set values",
        types.Struct: "fields",
        types.Case: "tags struct",
        types.Union: "tag cases",
        expressions.Number: "value",
        expressions.Member: "path",
        expressions.Header: "path",
        expressions.VariableValue: "name",
        expressions.Remaining: "",
        expressions.Operation: "operator operands",
        protocol.Frame: "struct selector max_size delimited",
        protocol.Message: "key origin id mask phases frame body whole next_phases has_rival displaced_by"
        " guard remembers",
        protocol.Layout: "transports envelopes port phases little declarations frames messages variables"
        " after_tls any_reply_port",
    }.items()
}
"""Add an attribute here only once every rule that could meet it takes it into account."""

_FAMILIAR_WORDS = {
    "packing": ("fixed", "varint", "zigzag"),
    "at_end": ("required", "optional", "omitted"),
    "delimited": ("length", "itself", "datagram"),
}
_COMPARED_APART = Struct | Union | Names | protocol.Message | protocol.Frame
_PLAIN = {type(None), bool, int, str}


def is_unfamiliar(value: object, *, deep: bool = False) -> bool:
    """Whether it uses anything unknown to the rules. If `deep`, the types that it names count too."""
    waiting, seen = [value], set()
    while waiting:
        if type(item := waiting.pop()) in _PLAIN:
            continue
        if isinstance(item, list | tuple):
            waiting += item
        elif _is_record(item) and id(item) not in seen and (deep or not isinstance(item, _COMPARED_APART)):
            seen.add(id(item))
            if type(item) not in FAMILIAR or _unfamiliar_attributes(item):
                return True
            waiting += [getattr(item, name) for name in _attributes(item)]
    return False


def end_within(at_end: AtEnd, *holders: object) -> AtEnd:
    """A struct or frame with a new attribute, say one that pads it, may not end with its last member."""
    return min(at_end, AtEnd.SOMETIMES) if any(map(_unfamiliar_attributes, holders)) else at_end


def compare_unfamiliar(old: object, new: object) -> Iterator[Finding | TypePair]:
    """For two structs, unions, cases, enums, messages, frames or layouts: what no rule looks at."""
    if type(old) is not type(new):
        yield from differences(old, new)
        return
    names = {*_unfamiliar_attributes(old), *_unfamiliar_attributes(new)}
    for name in _attributes(old):
        before, after = getattr(old, name), getattr(new, name)
        if name in names or (name == "tag" and is_unfamiliar([before, after])):
            yield from differences(before, after, name)


def differences(
    old: Any, new: Any, name: str = "", agree: Callable[[Expression, Expression], bool] | None = None
) -> Iterator[Finding | TypePair]:
    """A break for each attribute that differs, at any depth. Declared types are left to the caller."""
    what = name.replace("_", " ")
    if agree and isinstance(old, Expression) and isinstance(new, Expression):
        if not agree(old, new):
            yield Finding(Impact.WIRE, f"its {what} is worked out differently")
    elif type(old) is not type(new):
        yield Finding(Impact.WIRE, became(what, _worded(old), _worded(new)))
    elif isinstance(old, Struct | Union | Names):
        yield TypePair(old, new, AtEnd.SOMETIMES)
    elif isinstance(old, protocol.Message):
        yield from differences(old.key, new.key, name)
    elif _is_record(old):
        if isinstance(old, types.Int | types.Float):
            yield from compare_units(old, new)
        for inner in _attributes(old):
            yield from differences(getattr(old, inner), getattr(new, inner), inner, agree)
    elif isinstance(old, dict):
        yield from differences(list(old.items()), list(new.items()), name, agree)
    elif isinstance(old, list | tuple) and len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            yield from differences(before, after, name, agree)
    elif old != new and not isinstance(old, Node):
        yield Finding(Impact.WIRE, became(what, _worded(old), _worded(new)))


def _is_record(value: object) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, Node)


def _attributes(record: Any) -> list[str]:
    """Those that may bear on the wire."""
    harmless = NOT_ON_THE_WIRE.get(type(record), "").split()
    return [field.name for field in dataclasses.fields(record) if field.name not in harmless]


def _unfamiliar_attributes(record: Any) -> list[str]:
    """One that has its default is taken to mean what its absence meant."""
    known, names = FAMILIAR.get(type(record), ()), []
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if field.name not in known:
            default = field.default_factory() if callable(field.default_factory) else field.default
            names += [field.name] * (value != default)
        elif field.name in _FAMILIAR_WORDS and value not in _FAMILIAR_WORDS[field.name]:
            names.append(field.name)
    return names


def _worded(value: object) -> object:
    if isinstance(value, list | tuple):
        return ", ".join(str(_worded(item)) for item in value) or None
    if isinstance(value, types.Rule):
        return repr(value.words)
    if isinstance(value, types.Field):
        return value.name
    if isinstance(value, bytes):
        return f"0x{value.hex()}" if len(value) == 1 else value.hex(" ")
    return type(value).__name__ if dataclasses.is_dataclass(value) else value
