"""The classes of a generated module, and the shapes that tell the runtime what their fields hold."""

from typing import assert_never

from wirebook.generate.python.code import BUILTINS_USED, Code
from wirebook.generate.python.names import PythonNames, has_default, is_keyword_only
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
    Text,
    unit_of,
)
from wirebook.runtime.message import ORIGINS


def _unit(shape: Integer | Scaled | Real) -> str:
    return f", unit={shape.unit!r}" if shape.unit else ""


class Classes:
    def __init__(self, plan: Plan, names: PythonNames) -> None:
        self._names = names
        self.code = Code()
        self._records: list[Record] = []
        self._shared_shapes: dict[str, str] = {}
        for item in plan.declarations:
            if isinstance(item, Enumeration):
                self._enum(item)
        for item in plan.declarations:
            if isinstance(item, Record):
                self._record(item, "_message.Record")
            elif isinstance(item, OneOf):
                self._union(item)
        for record in dict.fromkeys(message.record for message in plan.messages):
            self._record(record, "_message.Message")
        self.code.add("Unknown = _message.Unknown")
        for origin in ORIGINS:
            sent = [names.classes[message.record] for message in plan.sent_by(origin)]
            has_ids = any(each.frame.read_id for (side, _), each in plan.dispatch.items() if side == origin)
            self._alias(f"{origin.capitalize()}Message", sent + ["Unknown"] * (has_ids or not sent))

    def _enum(self, names: Enumeration) -> None:
        self.code.cite(names.source)
        base = "_message.Flags" if names.is_set else "_message.FloatEnum" if names.scale else "_enum.IntEnum"
        with self.code.block(f"class {self._names.classes[names]}({base}):"):
            self.code.docstring(names.source.paragraphs)
            members = self._names.members(names)
            for name, number in names.meanings.items():
                self.code.add(f"{members[name]} = {number:{'#x' if names.is_set else ''}}")
                self.code.docstring(names.value_sources[name].paragraphs)
            if names.is_set and not names.values:
                self.code.add("NONE = 0")  # Python makes no flags of a class without members
        self.code.add("", "")

    def _record(self, record: Record, base: str) -> None:
        self._records.append(record)
        attributes = self._names.attributes(record)
        builtins = "" if BUILTINS_USED.isdisjoint(attributes.values()) else "_builtins."
        options = "frozen=True, gc=False" + (", kw_only=True" if is_keyword_only(record) else "")
        self.code.cite(record.source)
        if secrets := [repr(attributes[field.name]) for field in record.fields if field.secret]:
            self.code.add(f"@_message.hiding({', '.join(secrets)})")
        with self.code.block(f"class {self._names.classes[record]}({base}, {options}):"):
            self.code.docstring(record.source.paragraphs)
            if record.source.paragraphs and record.fields:
                self.code.add("")
            for field in record.fields:
                line = f"{attributes[field.name]}: {self._names.annotation(field.shape, builtins)}"
                default = "None" if field.default is None else self._names.literal(field.default, field.shape)
                self.code.add(line + f" = {default}" * has_default(field))
                notes = [f"In {unit}."] if (unit := unit_of(field.shape)) else []
                notes += [f"Only if {field.condition}."] * bool(field.condition)
                self.code.docstring([*field.source.paragraphs, *notes])
        self.code.add("", "")

    def _union(self, union: OneOf) -> None:
        for case in union.cases:
            self._record(case, "_message.Record")
        self._alias(self._names.classes[union], [self._names.classes[case] for case in union.cases])
        self.code.add("", "")
        with self.code.block(f"class {self._names.namespaces[union]}:"):
            self.code.docstring(union.source.paragraphs)
            self.code.add(*map(self.short_alias, union.cases))
        self.code.add("", "")

    def _alias(self, name: str, classes: list[str]) -> None:
        self.code.add(f"{name}: _typing.TypeAlias = _typing.Union[", *(f"    {cls}," for cls in classes), "]")

    def short_alias(self, record: Record) -> str:
        return f"{self._names.short[record]}: _typing.TypeAlias = {self._names.classes[record]}"

    def shapes(self) -> Code:
        """A function, so that importing the module does not build what only errors and JSON need."""
        table = []
        for record in self._records:
            slots = [f"        {self._slot(record, field)}," for field in record.fields]
            cls = self._names.classes[record]
            table += [f"    {cls}: [", *slots, "    ],"] if slots else [f"    {cls}: [],"]
        code = Code()
        with code.block("def _records() -> _shapes.Records:"):
            code.add(*(f"{name} = {shape}" for shape, name in self._shared_shapes.items()))
            code.add("return {", *table, "}")
        return code

    def _slot(self, record: Record, field: Slot) -> str:
        options = {
            "guarded": field.condition,
            "has_default": field.default is not None,
            "secret": field.secret,
        }
        arguments = [
            repr(field.name),
            repr(self._names.attributes(record)[field.name]),
            self._shape(field.shape),
        ]
        return (
            f"_shapes.Slot({', '.join(arguments + [f'{name}=True' for name, on in options.items() if on])})"
        )

    def _shape(self, shape: Shape) -> str:
        classes = self._names.classes
        match shape:
            case Boolean():
                code = "Boolean()"
            case Integer(least, most, names=Enumeration() as names):
                values = self._share(repr(names.values)) if names.values else "{}"
                code = f"Named({least}, {most}, {classes[names]}, {values})"
            case Integer(least, most):
                code = f"Integer({least}, {most}{_unit(shape)})"
            case Scaled(least, most, scale, names=Enumeration() as names):
                arguments = f"_scales.{scale!r}, {classes[names]}, {names.meanings!r}{_unit(shape)}"
                code = f"NamedScaled({least}, {most}, {arguments})"
            case Scaled(least, most, scale):
                code = f"Scaled({least}, {most}, _scales.{scale!r}{_unit(shape)})"
            case Real(bits, float_scale):
                code = f"Real({bits}{f', _scales.{float_scale!r}' if float_scale else ''}{_unit(shape)})"
            case Text(encoding):
                code = f"Text({encoding!r}, {shape.errors!r})"
            case Binary():
                code = "Binary()"
            case Maybe(inner):
                code = f"Maybe({self._shape(inner)})"
            case Items(item):
                code = f"Items({self._shape(item)})"
            case OneOf():
                code = f"OneOf({{{', '.join(f'{case.name!r}: {classes[case]}' for case in shape.cases)}}})"
            case Record():
                code = f"Nested({classes[shape]})"
            case _:
                assert_never(shape)
        return self._share(f"_shapes.{code}")

    def _share(self, code: str) -> str:
        return self._shared_shapes.setdefault(code, f"shape_{len(self._shared_shapes)}")
