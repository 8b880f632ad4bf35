"""The Python names of everything that a description declares."""

import itertools
import keyword
from typing import assert_never

from wirebook.generate.python.code import BUILTINS_USED, Namer, camel_case, identifier, snake_case, upper_case
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Items,
    Literal,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Slot,
    Text,
    required,
)
from wirebook.runtime.message import ORIGINS

_MODULE_NAMES = (
    "client server encode to_json from_json annotations CODEC Unknown ClientMessage ServerMessage ClassVar"
)


class PythonNames:
    def __init__(self, plan: Plan) -> None:
        top = Namer([*BUILTINS_USED, *_MODULE_NAMES.split()])
        unions = [item for item in plan.declarations if isinstance(item, OneOf)]
        self.classes: dict[Enumeration | Record | OneOf, str] = {
            item: top.claim(camel_case(item.name)) for item in plan.declarations
        }
        self.namespaces = {union: top.claim(snake_case(union.name)) for union in unions}
        self.short: dict[Record, str] = {}
        """The name of a case or a message inside its namespace, where it is an alias of its class."""
        groups = [(self.classes[union], Namer(), union.cases) for union in unions]
        sent = {side: dict.fromkeys(each.record for each in plan.sent_by(side)) for side in ORIGINS}
        shared = [record for record in sent["client"] if record in sent["server"]]
        for side in ORIGINS:  # Those that the sides share choose first, and so get the same names in both.
            namer, own = Namer(["Message"]), sent[side].keys() - shared
            groups += [
                ("Any", namer, shared),
                (side.capitalize(), namer, [r for r in sent[side] if r in own]),
            ]
        wishes: dict[Record, str] = {}
        for prefix, namer, records in groups:
            for record in records:
                self.short[record] = namer.claim(camel_case(record.name))
                wishes[record] = prefix + self.short[record]
        top.reserve(self.short.values())
        self.classes |= {item: top.claim(wish) for item, wish in wishes.items()}
        self._class_names = {*self.classes.values(), "_builtins"}
        self._attributes: dict[Record, dict[str, str]] = {}
        self._members: dict[Enumeration, dict[str, str]] = {}

    def attributes(self, record: Record) -> dict[str, str]:
        if record not in self._attributes:
            names = [field.name for field in record.fields]
            namer = Namer(self._class_names.intersection(map(identifier, names)))
            # Those that Python takes as they are choose first: `class_` keeps its name beside `class`.
            in_turn = sorted(names, key=lambda name: identifier(name) != name or keyword.iskeyword(name))
            self._attributes[record] = {name: namer.claim(identifier(name)) for name in in_turn}
        return self._attributes[record]

    def members(self, names: Enumeration) -> dict[str, str]:
        if names not in self._members:
            namer = Namer()
            self._members[names] = {name: namer.claim(upper_case(name)) for name in names.values}
        return self._members[names]

    def annotation(self, shape: Shape, builtins: str = "") -> str:
        """`builtins` goes before `int` and its like, in a class where a field has such a name."""
        match shape:
            case Integer(names=Enumeration() as names):
                return self.classes[names] + ("" if names.is_set else f" | {builtins}int")
            case Integer():
                return f"{builtins}int"
            case Boolean():
                return f"{builtins}bool"
            case Scaled(names=Enumeration() as names):
                return f"{self.classes[names]} | {builtins}float"
            case Scaled() | Real():
                return f"{builtins}float"
            case Text():
                return f"{builtins}str"
            case Binary():
                return f"{builtins}bytes"
            case Maybe(inner):
                return f"{self.annotation(inner, builtins)} | None"
            case Items(item):
                return f"{builtins}list[{self.annotation(item, builtins)}]"
            case Record() | OneOf():
                return self.classes[shape]
        assert_never(shape)

    def literal(self, value: Literal, shape: Shape) -> str:
        if not isinstance(shape := required(shape), Integer | Scaled) or not (names := shape.names):
            return repr(value)
        name = next((name for name, number in names.meanings.items() if number == value), None)
        if name is not None:
            return f"{self.classes[names]}.{self.members(names)[name]}"
        return f"{self.classes[names]}({value!r})" if names.is_set else repr(value)


def has_default(field: Slot) -> bool:
    return field.condition is not None or field.default is not None


def is_keyword_only(record: Record) -> bool:
    return any(
        has_default(one) and not has_default(other) for one, other in itertools.pairwise(record.fields)
    )
