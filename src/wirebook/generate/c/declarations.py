"""The typedefs of a description's enums, structs and unions, with its prose as comments."""

from fractions import Fraction

from wirebook.generate.c.code import block, comment, declaration
from wirebook.generate.c.integers import I32, literal
from wirebook.generate.c.types import Types
from wirebook.plan.shapes import (
    Binary,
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
    required,
)
from wirebook.runtime.scales import Scale


def _prose(source: Source) -> list[str]:
    *paragraphs, last = source.paragraphs or ("",)
    place = source.place if source.line else ""
    return comment([*paragraphs, f"{last} ({place})" if last and place else last or place])


def _decimal(number: Fraction) -> str:
    text = str(number.numerator) if number.denominator == 1 else repr(float(number))
    return text if Fraction(text) == number else str(number)


def _formula(scale: Scale) -> str:
    product = "this" if scale.step == 1 else f"this * {_decimal(scale.step)}"
    return f"{product} {'+-'[scale.plus < 0]} {_decimal(abs(scale.offset))}" if scale.plus else product


class Declarations:
    """Each type is declared once, after those that it holds by value."""

    def __init__(self, types: Types) -> None:
        self._types = types
        self._started: set[str] = set()
        self._done: set[str] = set()
        self._pointed_to: list[Shape] = []
        self._paragraphs: list[list[str]] = []

    def take(self) -> str:
        """Those that have been added since the last time."""
        while self._pointed_to:
            self.add(self._pointed_to.pop(0))
        paragraphs, self._paragraphs = self._paragraphs, []
        return "\n\n".join("\n".join(lines) for lines in paragraphs)

    def add_enumeration(self, names: Enumeration) -> None:
        """The type is a plain integer: it has a known size, and may hold numbers that have no name."""
        types, lines = self._types, []
        is_small = I32.holds(*((number, number) for number in names.values.values()))
        for name, number in names.values.items():
            constant, value = types.values[names][name], literal(number, in_hex=names.is_set).text
            lines += comment(names.value_sources.get(name, Source()).paragraphs)
            lines.append(f"{constant} = {value}," if is_small else f"#define {constant} ({value})")
        typedef = f"typedef {types.enum_type(names).name} {types.names[names]};"
        constants = block("enum", _without_last_comma(lines), ";") if is_small and lines else lines
        self._paragraphs.append([*_prose(names.source), typedef, *constants])

    def add(self, shape: Shape) -> str:
        """Gives the type's name."""
        name = self._types.of(shape)
        if isinstance(shape, Maybe) and self._types.is_boxed(shape):
            return self._pointer(shape.inner)
        if name in self._started or not isinstance(shape, Maybe | Items | Record | OneOf):
            return name
        self._started.add(name)
        match shape:
            case Maybe(inner):
                members = ["bool present;", f"{self.add(inner)} value;"]
            case Items(item):
                members = [f"{self._pointer(item)}items;", "size_t count;"]
            case Record():
                members = [line for field in shape.fields for line in self._field(field)]
            case OneOf():
                members = self._union(shape)
        prose = _prose(shape.source) if isinstance(shape, Record | OneOf) else []
        body = members or ["char unused; /* C has no empty structs. */"]
        self._paragraphs.append([*prose, *block(f"typedef struct {name}", body, f" {name};")])
        self._done.add(name)
        return name

    def _pointer(self, shape: Shape) -> str:
        name = self._types.of(shape)
        if isinstance(shape, Maybe) and self._types.is_boxed(shape):
            return f"{self._pointer(shape.inner)}const *"
        if name in self._done or not isinstance(shape, Maybe | Items | Record | OneOf):
            return f"const {name} *"
        self._pointed_to.append(shape)
        return f"const struct {name} *"

    def _union(self, union: OneOf) -> list[str]:
        types, kind = self._types, self._types.kind_types[union]
        arms = [f"{self.add(case)} {types.arms[union, case]};" for case in union.cases]
        constants = _without_last_comma([f"{types.kinds[union, case]}," for case in union.cases])
        self._paragraphs.append(block(f"typedef enum {kind}", constants, f" {kind};"))
        return [f"{kind} kind;", *block("union", arms, " as;")]

    def _field(self, field: Slot) -> list[str]:
        types, shape = self._types, field.shape
        type = self._pointer(required(shape)) if types.is_boxed(shape) else self.add(shape)
        notes = self._notes(shape)
        if field.condition:
            notes.append(f"Present if {field.condition}.")
        if (default := field.default) is not None:
            notes.append(f"Usually {default.hex() if isinstance(default, bytes) else repr(default)}.")
        *paragraphs, last = field.source.paragraphs or ("",)
        return [
            *comment([*paragraphs, " ".join([last, *notes])]),
            f"{declaration(type, types.field(field))};",
        ]

    def _notes(self, shape: Shape) -> list[str]:
        """What the C type does not say."""
        match shape:
            case Maybe(inner) | Items(inner):
                return self._notes(inner)
            case Text(encoding):
                return [f"In {encoding}."]
            case Binary(size=int(size)):
                return [f"{size} bytes."]
            case Integer() | Scaled() | Real():
                notes = ["The bits of an IEEE 754 half."] * (isinstance(shape, Real) and shape.bits == 16)
                if not isinstance(shape, Real) and self._types.int_type(shape).span != (
                    shape.least,
                    shape.most,
                ):
                    notes.append(f"{shape.least} to {shape.most}.")
                if not isinstance(shape, Integer) and shape.scale:
                    return [*notes, f"Stands for {_formula(shape.scale)} {shape.unit or ''}".rstrip() + "."]
                return notes + [f"In {shape.unit}."] * bool(shape.unit)
        return []


def _without_last_comma(lines: list[str]) -> list[str]:
    """C++98 takes none."""
    return [*lines[:-1], lines[-1].removesuffix(",")]
