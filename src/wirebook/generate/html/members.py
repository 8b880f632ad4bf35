"""Where each member lies and what it holds: the rows of a table, and the cells of a diagram."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wirebook.description.grammar import REPEATS
from wirebook.description.model import Node
from wirebook.display import shown
from wirebook.generate.html.encodings import encodings_of
from wirebook.generate.html.links import inner_anchor
from wirebook.layout.expressions import Member
from wirebook.layout.facts import field_facts, fixed_size
from wirebook.layout.narrowing import possible, with_fixed_alignment
from wirebook.layout.types import Array, Body, Constant, Field, Float, Int, Nothing, Padding, Value, unwrapped
from wirebook.runtime.errors import counted
from wirebook.wording import (
    bytes_text,
    clipped,
    order_text,
    size_text,
    start_text,
    type_name,
    type_notes,
    value_notes,
)

HUES = 8
MOST_DRAWN_BYTES = 12
MOST_DRAWN_BITS = 16
MOST_LISTED_VALUES = 8
"""An enum with no more, and no prose for them, is spelt out beside each of its members."""


@dataclass(frozen=True)
class Row:
    """A member, in a table and in a diagram. `least` and `most` bound its size in bytes."""

    field: Field
    anchor: str
    offset: str
    """Empty if it varies."""
    least: int
    most: int | None
    hue: int | None
    """None for what is grey: padding, and the frame around a message."""

    @property
    def is_padding(self) -> bool:
        return self.field.role == Padding()

    @property
    def is_body(self) -> bool:
        return self.field.role == Body()

    @property
    def is_label(self) -> bool:
        return isinstance(self.field.type, Nothing)

    @property
    def is_list(self) -> bool:
        """By its own attributes, and not only because its type names a list."""
        type, given = unwrapped(self.field.type), self.field.source.attributes
        return isinstance(type, Array) and (isinstance(type.count, Member) or any(map(given.get, REPEATS)))

    @property
    def item_base(self) -> str:
        return self.base.removesuffix("[]" * self.is_list)

    @property
    def name(self) -> str:
        return "padding" if self.is_padding else self.field.name

    @property
    def base(self) -> str:
        return type_name(self.field.type)

    @property
    def encodings(self) -> list[str]:
        return encodings_of(self.field)

    @property
    def width(self) -> int:
        """Of a bit field, or else 0."""
        return self.field.type.bits if self.field.bits and isinstance(self.field.type, Int | Float) else 0

    @property
    def bits(self) -> str:
        """Which bits of its run it takes, the lowest being 0."""
        if not (place := self.field.bits):
            return ""
        ends = sorted({place.shift, place.shift + self.width - 1}, reverse=not place.little)
        return "–".join(map(str, ends))

    @property
    def size(self) -> str:
        if self.field.is_placed:
            return counted(self.width, "bit")
        if self.width:
            return f"{'bit' if self.width == 1 else 'bits'} {self.bits}"
        if self.field.guard and self.most and fixed_size([Field("", self.field.type, self.field.source)]):
            return f"0 or {self.most}"
        return size_text(self.least, self.most)

    @property
    def constant(self) -> str:
        role = self.field.role
        if self.is_label:  # prose, not a literal: it needs no quotes or escapes
            return str(role.value) if isinstance(role, Constant) else ""
        return self._shown(role.value, "constant") if isinstance(role, Constant) else ""

    @property
    def default(self) -> str:
        is_implied = self.field.is_extension and not self.field.default
        return "" if self.field.default is None or is_implied else self._shown(self.field.default, "default")

    def _shown(self, value: Value, attribute: str) -> str:
        """A plain number stays in the base that its author chose."""
        text, written = shown(value, self.field.type), self.field.source.attributes.get(attribute, "").strip()
        return written if text.isdigit() and written.lower().startswith(("0x", "0b")) else text

    @property
    def unit(self) -> str:
        """Of its value. That of a size is part of `value_notes`."""
        given = self.field.source.attributes
        return "" if "size-of" in given else given.get("unit", "")

    @property
    def scaling(self) -> str:
        """What makes the value of the number on the wire: "× 0.5 − 40"."""
        given = self.field.source.attributes
        steps = [
            f"{sign}\xa0{given[name]}" for name, sign in (("scale", "×"), ("offset", "+")) if name in given
        ]
        return " ".join(steps).replace("+\xa0-", "−\xa0")

    @property
    def notes(self) -> list[str]:
        """What it adds to its type, less what has a place of its own in the table."""
        apart = {"unit", "scale", "offset", *["round"] * bool(self.scaling)}
        order = []
        if self.field.is_placed:  # Each has its own byte order, so each says it.
            apart |= {"word", "byte-order", "bit-order"}
            order = [order_text(self.field)] * (self.width > 1)
        return order + type_notes(self._without(apart))

    @property
    def limits(self) -> list[str]:
        """Which values it takes."""
        return value_notes(self._without({"extension"}))

    def _without(self, names: set[str]) -> Node:
        node = self.field.source
        return replace(
            node, attributes={key: text for key, text in node.attributes.items() if key not in names}
        )

    @property
    def listed_values(self) -> dict[str, int]:
        type = self.field.type
        names = type.names if isinstance(type, Int) and not self.field.role else None
        if not names or names.is_set or len(names.values) > MOST_LISTED_VALUES:
            return {}
        return {} if any(each.paragraphs for each in names.source.children("value")) else names.values

    @property
    def guard_order(self) -> list[tuple[int, str]]:
        """Sorts no guard first, and `page == 2` before `page == 10`."""
        parts = re.split(r"(\d+)", self.field.guard_text)
        return [(len(part) * (at % 2), part) for at, part in enumerate(parts)]

    @property
    def has_value(self) -> bool:
        said = self.constant or self.default or self.scaling or self.limits
        return not self.is_label and bool(said)

    @property
    def caption(self) -> str:
        """Under its name in a diagram."""
        if self.is_padding or self.is_body:
            return ""
        return clipped(f"= {self.constant}" if self.constant else self.base, 20)

    @property
    def extent(self) -> str:
        """Its size, where a diagram cannot draw that."""
        return "" if self.ticks or self.is_open else bytes_text(self.most or 0, self.most)

    @property
    def is_open(self) -> bool:
        """Its size varies, other than by being left out."""
        return self.least != self.most and " or " not in self.size and not self.width

    @property
    def ticks(self) -> int:
        """How many bits or bytes the diagram draws. With 0, it draws one stretch."""
        if self.width:
            return self.width if self.width <= MOST_DRAWN_BITS else 0
        return self.most if self.most and self.most <= MOST_DRAWN_BYTES and not self.is_open else 0


def rows_of(
    fields: Sequence[Field], anchor: str, start: int | None = 0, *, sign: str = "", grey: bool = False
) -> list[Row]:
    """`start` is the offset of the first, if that is known, and `sign` goes before each offset."""
    rows, used, run, hue = list[Row](), None if start is None else 0, "", 0
    for field in fields if start is None else with_fixed_alignment(fields):
        facts = field_facts(possible(field))
        least, most = facts.least, None if field.role == Body() else facts.most
        if not field.bits or field.bits.is_first:
            run = "" if used is None or start is None else f"{sign}{start + used}".replace("-", "−")
        plain = grey or field.role in (Padding(), Body()) or isinstance(field.type, Nothing)
        offset = start_text(field) if field.is_placed else run
        rows.append(Row(field, inner_anchor(anchor, field.name), offset, least, most, None if plain else hue))
        hue = (hue + (not plain)) % HUES
        used = used + least if used is not None and least == most else None
    return rows


def total_size(rows: Sequence[Row], limit: int | None = None) -> str:
    bounds = [row.most for row in rows if row.most is not None]
    most = sum(bounds) if len(bounds) == len(rows) else None
    return bytes_text(sum(row.least for row in rows), most and min(most, limit or most))
