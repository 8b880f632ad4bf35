"""The shape of each type's values: what is left of a type without its bytes."""

from typing import assert_never

from wirebook.description.grammar import CODE_PAGES
from wirebook.description.model import Node
from wirebook.layout.expressions import Number
from wirebook.layout.facts import facts_of
from wirebook.layout.protocol import Layout, Message
from wirebook.layout.types import (
    Align,
    Array,
    Choice,
    Coded,
    Field,
    Float,
    Int,
    Leaving,
    Names,
    Nothing,
    Sized,
    String,
    Struct,
    Type,
    Union,
    is_nullable,
)
from wirebook.plan import shapes
from wirebook.plan.shapes import Record, Shape, Source, optional


def source_of(node: Node) -> Source:
    return Source(*node.position, tuple(node.paragraphs))


def text_shape(type: String) -> shapes.Text:
    assert type.encoding
    table = bytes(range(256)).decode(type.encoding, "replace") if type.encoding in CODE_PAGES else None
    return shapes.Text(type.encoding, table, type.keeps_invalid)


class Shapes:
    def __init__(self, layout: Layout) -> None:
        self.declarations: list[shapes.Enumeration | Record | shapes.OneOf] = []
        self.records: dict[Struct | Message, Record] = {}
        self._names: dict[Names, shapes.Enumeration] = {}
        self._unions: dict[Union, shapes.OneOf] = {}
        for item in layout.declarations.values():
            if isinstance(item, Names | Struct | Union):
                self.declarations.append(self._declare(item))
        for message in layout.messages:
            if message.owner not in self.records:
                self.records[message.owner] = Record(message.key, source_of(message.source))
            self.records[message] = self.records[message.owner]
        for record, owner in {record: owner for owner, record in self.records.items()}.items():
            record.fields += map(self._field, owner.values)

    def _declare(self, item: Names | Struct | Union) -> shapes.Enumeration | Record | shapes.OneOf:
        source = source_of(item.source)
        match item:
            case Names():
                notes = {node.name: source_of(node) for node in item.source.children("value")}
                self._names[item] = shapes.Enumeration(
                    item.name, item.is_set, item.values, source, notes, item.scale
                )
                return self._names[item]
            case Struct():
                self.records[item] = Record(item.name, source)
                return self.records[item]
            case Union():
                self.records |= {
                    c.struct: Record(c.struct.name, source_of(c.struct.source)) for c in item.cases
                }
                self._unions[item] = shapes.OneOf(
                    item.name, source, [self.records[c.struct] for c in item.cases]
                )
                return self._unions[item]
        assert_never(item)

    def _field(self, field: Field) -> shapes.Slot:
        shape = optional(self.of(field.type)) if field.guard else self.of(field.type)
        condition = field.guard_text or None
        default = None if field.guard else field.default
        return shapes.Slot(field.name, shape, source_of(field.source), default, condition, field.secret)

    def of(self, type: Type) -> Shape:
        shape = self._required(type)
        return optional(shape) if is_nullable(type) else shape

    def _required(self, type: Type) -> Shape:
        match type:
            case Int(boolean=True):
                return shapes.Boolean()
            case Int():
                names = self._names[type.names] if type.names else None
                if type.scale:
                    return shapes.Scaled(*type.allowed, type.scale, type.unit, names)
                return shapes.Integer(*type.allowed, type.width, names, type.display, type.epoch, type.unit)
            case Float():
                return shapes.Real(type.bits, type.scale, type.unit)
            case String(encoding=str()):
                return text_shape(type)
            case String():
                return shapes.Binary(type.display, None if type.terminator else facts_of(type).size)
            case Sized(String(encoding=None, terminator=None) as string) if type.constant is not None:
                return shapes.Binary(string.display, type.constant)
            case Sized() | Leaving() | Coded():
                return self._required(type.inner)
            case Array():
                least = type.count.value if isinstance(type.count, Number) else type.min_count
                return shapes.Items(self.of(type.item), least)
            case Struct():
                return self.records[type]
            case Choice():
                return self._unions[type.union]
            case Align() | Nothing():
                raise AssertionError("it has no value")
        assert_never(type)
