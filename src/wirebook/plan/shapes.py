"""What values are to a program, whatever their bytes: the types that a back end declares."""

import os
from dataclasses import dataclass, field
from typing import TypeAlias

from wirebook.runtime.scales import Scale


@dataclass(frozen=True)
class Source:
    """Where something was declared, and its prose. Both are a stranger's text."""

    file: str = ""
    line: int = 0
    paragraphs: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        """Such as `mqtt.xml:12`. Without the folder, so that generated code is the same everywhere."""
        return f"{os.path.basename(self.file)}:{self.line}"


@dataclass(eq=False)
class Enumeration:
    """An enum or a flag set. Where names share a number, the first is shown."""

    name: str
    is_set: bool
    values: dict[str, int]
    source: Source
    value_sources: dict[str, Source]
    scale: Scale | None = None
    """If it names some values of a Scaled. `values` are then the raw integers."""

    @property
    def meanings(self) -> dict[str, float]:
        """The values as a program sees them."""
        return {name: self.scale.value(raw) if self.scale else raw for name, raw in self.values.items()}


@dataclass(frozen=True)
class Integer:
    least: int
    most: int
    bits: int = 0
    """The width that it was declared with; 0 for what a procedure works out."""
    names: Enumeration | None = None
    display: str | None = None
    epoch: int = 0
    """Of a time: the moment that 0 stands for, in seconds since 1970. Only for showing it."""
    unit: str | None = None
    """Such as `km/h`, and a stranger's text. Only for showing it."""


@dataclass(frozen=True)
class Boolean:
    pass


@dataclass(frozen=True)
class Scaled:
    """The float `scale.value(raw)`; `scale.raw` is the way back. The bounds are those of the raw integer."""

    least: int
    most: int
    scale: Scale
    unit: str | None = None
    names: Enumeration | None = None
    """For special values, such as 0xffff for "invalid"."""


@dataclass(frozen=True)
class Real:
    """An IEEE 754 number. Its raw integer is its bits."""

    bits: int
    """16, 32 or 64."""
    scale: Scale | None = None
    """The value is the double `scale.value(number)`, and `scale.steps` is the way back. Such a float is never
    loaded or stored as one: it goes through Convert, Raw and Accept."""
    unit: str | None = None


@dataclass(frozen=True)
class Text:
    encoding: str
    """`utf-8`, `ascii`, `latin-1`, `utf-16le` and its like; any other name comes with a table."""
    table: str | None = None
    """The character for each of the 256 bytes, with U+FFFD where there is none. No other comes twice."""
    keeps_invalid: bool = False
    """A bad byte, always over 0x7f, is no error: it is the character U+DC00 + byte, and is written back. In
    JSON a text that holds one is `{"bytes": HEX}`. Never with UTF-16 or UTF-32."""

    @property
    def errors(self) -> str:
        """The same in Python's words."""
        return "surrogateescape" if self.keeps_invalid else "strict"


@dataclass(frozen=True)
class Binary:
    display: str | None = None
    size: int | None = None
    """If it is always the same."""


@dataclass(frozen=True)
class Maybe:
    inner: "Shape"


@dataclass(frozen=True)
class Items:
    item: "Shape"
    least: int = field(default=0, compare=False)
    """How many there must be, as far as that is known. Only a blank form goes by it."""


Literal: TypeAlias = bool | int | float | str | bytes


@dataclass(eq=False)
class Slot:
    name: str
    shape: "Shape"
    source: Source
    default: Literal | None = None
    condition: str | None = None
    """When it is present, as the author wrote it. Otherwise it is left out, which is not the same as null."""
    secret: bool = False


@dataclass(eq=False, repr=False)
class Record:
    """A struct, a union's case or a message. It may hold itself, inside a Maybe, Items or a OneOf."""

    name: str
    source: Source
    fields: list[Slot] = field(default_factory=list)

    def field_named(self, name: str) -> Slot:
        return next(field for field in self.fields if field.name == name)


@dataclass(eq=False, repr=False)
class OneOf:
    name: str
    source: Source
    cases: list[Record] = field(default_factory=list)


Shape: TypeAlias = Integer | Boolean | Scaled | Real | Text | Binary | Maybe | Items | Record | OneOf

POSITION = Integer(0, 2**31 - 1)
"""An offset into a buffer, or a size or count that is known to fit in one."""


def required(shape: Shape) -> Shape:
    return shape.inner if isinstance(shape, Maybe) else shape


def optional(shape: Shape) -> Maybe:
    return Maybe(required(shape))


def innermost(shape: Shape) -> Shape:
    """What is inside any Maybe and Items."""
    while isinstance(shape, Maybe | Items):
        shape = shape.inner if isinstance(shape, Maybe) else shape.item
    return shape


def unit_of(shape: Shape) -> str | None:
    """Of a number, or of the numbers in a list."""
    shape = innermost(shape)
    return shape.unit if isinstance(shape, Integer | Scaled | Real) else None
