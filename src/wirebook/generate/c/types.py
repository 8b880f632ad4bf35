"""The C type of each shape, and the names of all that a description declares."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from wirebook.generate.c.code import Namer, identifier, words
from wirebook.generate.c.integers import IntType, storage_type
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Slot,
    Source,
    Text,
    innermost,
    required,
)
from wirebook.plan.terms import raw_bounds
from wirebook.runtime.message import ORIGINS, Origin


def is_integer(shape: Shape) -> bool:
    """In C. A scaled member keeps its raw integer, and an f16 its bits."""
    return isinstance(shape, Integer | Boolean | Scaled) or (isinstance(shape, Real) and shape.bits == 16)


def _parts(shape: Record | OneOf) -> Iterator[Record | OneOf]:
    """Those that it holds by value, as long as none is put behind a pointer."""
    shapes = shape.cases if isinstance(shape, OneOf) else [required(each.shape) for each in shape.fields]
    return (each for each in shapes if isinstance(each, Record | OneOf))


def _holds_itself(shape: Record | OneOf) -> bool:
    seen: set[Record | OneOf] = set()
    waiting = list(_parts(shape))
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            waiting += _parts(part)
    return shape in seen


def _unknown(plan: Plan, origin: Origin) -> Record:
    readers = (each.frame.read_id for (side, _), each in plan.dispatch.items() if side == origin)
    ends = [0, *(end for reader in readers if reader for end in raw_bounds(reader.results[0]))]
    prose = Source(paragraphs=("A well-formed frame whose id no message claims.",))
    id = Integer(min(ends), min(max(ends), 2**63 - 1) if min(ends) else max(ends))
    return Record("unknown", prose, [Slot("id", id, Source()), Slot("frame", Binary(), Source())])


class Types:
    def __init__(self, plan: Plan, prefix: str, fixed_names: Iterable[str]) -> None:
        self.prefix, self.namer = prefix, Namer(taken=fixed_names)
        self.sides = {
            origin: OneOf(
                f"{origin}_message",
                Source(paragraphs=(f"Any message that the {origin} sends.",)),
                [_unknown(plan, origin), *(message.record for message in plan.sent_by(origin))],
            )
            for origin in ORIGINS
        }
        """What each side sends, as a union. Its first case is the unknown message."""
        self.names: dict[Enumeration | Record | OneOf, str] = {
            union: f"{prefix}_{union.name}" for union in self.sides.values()
        }
        self.kinds: dict[tuple[OneOf, Record], str] = {}
        """The constant that says which case a union holds."""
        self.arms: dict[tuple[OneOf, Record], str] = {}
        """The member of the union that holds this case."""
        self.kind_types: dict[OneOf, str] = {}
        self.wrappers: dict[tuple[type, str], str] = {}
        """The lists and optional values that have been asked for, by the type of what they hold."""
        self._shared = set(self.sides["client"].cases) & set(self.sides["server"].cases)
        for origin, union in self.sides.items():
            self._name_cases(union, origin)
        for item in plan.declarations:
            self.names[item] = self.claim(item.name)
            if isinstance(item, OneOf):
                self._name_cases(item, item.name)
        self.values = {
            item: {name: self.constant(f"{item.name} {name}") for name in item.values}
            for item in plan.declarations
            if isinstance(item, Enumeration)
        }
        self._boxed = {
            item for item in plan.declarations if isinstance(item, Record | OneOf) and _holds_itself(item)
        }
        self._fields: dict[Slot, str] = {}
        self._uses: dict[Enumeration, list[Integer | Scaled]] = {item: [] for item in self.values}
        for record in [item for item in self.names if isinstance(item, Record)]:
            self._name_fields(record)
        for union in self.kind_types:
            arms = Namer(self.namer.taken)
            self.arms |= {(union, case): arms.claim(identifier(case.name)) for case in union.cases}

    def claim(self, name: str) -> str:
        return self.namer.claim(f"{self.prefix}_{words(name)}")

    def constant(self, name: str) -> str:
        return self.namer.claim(f"{self.prefix}_{words(name)}".upper())

    def _name_cases(self, union: OneOf, name: str) -> None:
        self.kind_types[union] = self.claim(f"{name} kind")
        for case in union.cases:
            if case not in self.names:
                self.names[case] = self.claim(case.name if case in self._shared else f"{name} {case.name}")
            self.kinds[union, case] = self.constant(f"{name} {case.name}")

    def _name_fields(self, record: Record) -> None:
        """Names that C takes as they are choose first: `class_` keeps its name beside `class`."""
        namer = Namer(self.namer.taken)
        for field in sorted(
            record.fields, key=lambda each: Namer().claim(identifier(each.name)) != each.name
        ):
            self._fields[field] = namer.claim(identifier(field.name))
            if isinstance(leaf := innermost(field.shape), Integer | Scaled) and leaf.names:
                self._uses[leaf.names].append(leaf)

    def field(self, field: Slot) -> str:
        return self._fields[field]

    def is_boxed(self, shape: Shape) -> bool:
        """Whether a field of this shape is a pointer, because the type holds itself. Absent is then NULL."""
        return isinstance(inner := required(shape), Record | OneOf) and inner in self._boxed

    def enum_type(self, names: Enumeration) -> IntType:
        uses = self._uses[names]
        ends = [0, *names.values.values(), *(end for use in uses for end in (use.least, use.most))]
        return storage_type(
            (min(ends), max(ends)), max((use.bits for use in uses if isinstance(use, Integer)), default=0)
        )

    def int_type(self, shape: Shape) -> IntType:
        if isinstance(shape, Integer | Scaled) and shape.names:
            return self.enum_type(shape.names)
        return storage_type(raw_bounds(shape), shape.bits if isinstance(shape, Integer) else 0)

    def of(self, shape: Shape) -> str:
        match shape:
            case Boolean():
                return "bool"
            case Integer(names=Enumeration() as names) | Scaled(names=Enumeration() as names):
                return self.names[names]
            case Integer() | Scaled():
                return self.int_type(shape).name
            case Real(bits):
                return {16: "uint16_t", 32: "float", 64: "double"}[bits]
            case Text():
                return f"{self.prefix}_text"
            case Binary():
                return f"{self.prefix}_bytes"
            case Maybe(inner):
                if self.is_boxed(inner):
                    return f"const {self.of(inner)} *"
                return self._wrapper(Maybe, inner, "optional {}")
            case Items(item):
                return self._wrapper(Items, item, "{} list")
            case Record() | OneOf():
                return self.names[shape]
        assert_never(shape)

    def _wrapper(self, kind: type, inner: Shape, pattern: str) -> str:
        key = kind, self.of(inner)
        if key not in self.wrappers:
            name = key[1].removeprefix("const ").removeprefix(f"{self.prefix}_").removesuffix("_t")
            self.wrappers[key] = self.claim(pattern.format(name))
        return self.wrappers[key]
