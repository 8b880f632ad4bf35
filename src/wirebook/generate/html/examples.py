"""An example's bytes, cut up by the members that hold them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from wirebook.description.model import Node
from wirebook.display import shown, with_unit
from wirebook.generate.html.members import Row
from wirebook.layout.protocol import Example
from wirebook.layout.types import Array, Choice, Field, Float, Int, Nothing, Padding, Struct, Type, unwrapped
from wirebook.wording import clipped

MOST_PIECES = 300
"""In one example. Past it, compounds show their bytes without their members."""
LONGEST_VALUE = 120


class Span(Protocol):
    """As `compiler.tracing` records it."""

    name: str
    start: int
    end: int | None
    member: Field | None
    value: object
    is_coded: bool

    @property
    def children(self) -> Sequence["Span"]: ...


Traces: TypeAlias = Mapping[Node, Sequence[Span] | str]
"""For each `<example>`: its members, or why it does not decode."""


@dataclass
class Piece:
    """Bytes with a name and a value, or else a group of pieces."""

    name: str
    hex: str = ""
    value: str = ""
    prefix: str = ""
    """The hex of a size, count or tag that goes before the content."""
    parts: list["Piece"] = field(default_factory=list)
    bits: str = ""
    """In place of hex, for a bit field."""
    row: Row | None = None


class Dissection:
    def __init__(self, example: Example, spans: Sequence[Span], rows: Mapping[Node, Row]) -> None:
        self._frame, self._rows = example.frame, rows
        self._room = MOST_PIECES
        self.pieces = self._pieces(spans, Nothing(), coloured=True)

    def _hex(self, start: int, end: int | None) -> str:
        return self._frame[start:end].hex(" ")

    def _pieces(self, spans: Sequence[Span], item: Type, *, coloured: bool = False) -> list[Piece]:
        pieces = []
        spans = [span for span in spans if not (span.member and isinstance(span.member.type, Nothing))]
        for run, members in itertools.groupby(spans, _Runs()):
            found = [(span, self._piece(span, _type_of(span, item))) for span in members]
            for span, piece in found if coloured else ():
                piece.row = self._rows.get(span.member.source) if span.member else None
            if run:
                start, end = min(span.start for span, _ in found), max(span.end or 0 for span, _ in found)
                if (first := found[0][0]).member and first.member.is_placed:  # Some bytes may hold no member.
                    start, end = first.member.run_around(first.start)
                for span, piece in found:
                    piece.hex, piece.bits = "", _bits(span, self._frame[start:end])
                pieces.append(Piece("", self._hex(start, end), parts=[piece for _, piece in found]))
            else:
                pieces += [piece for _, piece in found]
        return pieces

    def _piece(self, span: Span, type: Type) -> Piece:
        type = unwrapped(type)
        prefixes = list(itertools.takewhile(_is_prefix, span.children))
        inner = span.children[len(prefixes) :]
        start = (prefixes[-1].end or 0) if prefixes else span.start
        is_padding = span.member is not None and span.member.role == Padding()
        piece = Piece("padding" if is_padding else span.name, prefix=self._hex(span.start, start))
        if span.value is not None and isinstance(type, Choice):
            piece.value = _case_name(type, prefixes, inner)
        elif not is_padding and not (span.value is not None and isinstance(type, Struct)):
            piece.value = clipped(_value(span.value, type), LONGEST_VALUE)
        if inner and len(inner) <= self._room and not (isinstance(type, Array) and _is_number(type.item)):
            self._room -= len(inner)
            piece.parts = self._pieces(inner, type.item if isinstance(type, Array) else type)
            _blank_after_pointer(piece.parts)
            start = max(child.end or 0 for child in inner)
            piece.value = piece.value if isinstance(type, Choice) else ""
        piece.hex = self._hex(start, span.end)
        return piece


def _blank_after_pointer(pieces: list[Piece], is_elsewhere: bool = False) -> None:
    """The items that a pointer leads to keep their values, but their bytes are shown where they stand."""
    for piece in pieces:
        if is_elsewhere:
            piece.hex = piece.prefix = piece.bits = ""
            _blank_after_pointer(piece.parts, True)
        is_elsewhere |= piece.name == "(pointer)"


def _is_prefix(span: Span) -> bool:
    return not span.member and span.name in ("(size)", "(count)", "(tag)")


def _type_of(span: Span, item: Type) -> Type:
    return span.member.type if span.member else item if span.name.startswith("[") else Nothing()


class _Runs:
    """Numbers the runs of bit fields. Any other member gets 0."""

    def __init__(self) -> None:
        self._count = 0

    def __call__(self, span: Span) -> int:
        if span.is_coded or not (span.member and span.member.bits):
            return 0
        if span.member.is_placed:  # The first of its run may be absent.
            return -span.member.run_around(span.start)[1]
        self._count += span.member.bits.is_first
        return self._count


def _bits(span: Span, run: bytes) -> str:
    assert span.member and span.member.bits and isinstance(span.member.type, Int | Float)
    place, width = span.member.bits, span.member.type.bits
    number = int.from_bytes(run, "little" if place.little else "big") >> place.shift
    return f"{number % (1 << width):0{width}b}"


def _is_number(type: Type) -> bool:
    return isinstance(type, Int) and not type.names


def _value(value: object, type: Type) -> str:
    if isinstance(type, Array) and isinstance(value, list):
        if not _is_number(type.item):
            return f"{len(value)} items" if value else "[]"
        is_flag = isinstance(type.item, Int) and type.item.boolean
        items = value[:LONGEST_VALUE]
        return f"[{', '.join(str(int(item)) if is_flag else shown(item, type.item) for item in items)}]"
    return shown(value, type) if value is None else with_unit(shown(value, type), type)


def _case_name(choice: Choice, prefixes: Sequence[Span], members: Sequence[Span]) -> str:
    tags = [span.value for span in prefixes if span.name == "(tag)"]
    sources = [span.member.source for span in members[:1] if span.member]
    for case in choice.union.cases:
        if any(tag in case.tags for tag in tags) or any(f.source in sources for f in case.struct.fields):
            return case.struct.name
    return ""
