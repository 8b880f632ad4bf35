"""What values are to a program, whatever their bytes: the types that a back end declares."""

import os
from dataclasses import dataclass, field
from typing import TypeAlias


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


@dataclass(frozen=True)
class Integer:
    least: int
    most: int
    bits: int = 0
    """The width that it was declared with; 0 for what a procedure works out."""
    names: Enumeration | None = None
    display: str | None = None


@dataclass(frozen=True)
class Boolean:
    pass


@dataclass(frozen=True)
class Scaled:
    """The float nearest to `raw / multiplier`. The bounds are those of the raw integer."""

    least: int
    most: int
    multiplier: int


@dataclass(frozen=True)
class Real:
    """An IEEE 754 number. Its raw integer is its bits."""

    bits: int


@dataclass(frozen=True)
class Text:
    encoding: str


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
