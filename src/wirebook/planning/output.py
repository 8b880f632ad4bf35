"""The bytes of a writer that is being planned.

Pieces are held back until a branch, a loop or a call needs the buffer. So neighbours share one Store, and a
size that goes before its text is mostly known in time. Only if it is not does it take a Patch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import assert_never

from wirebook.plan.shapes import POSITION
from wirebook.plan.statements import (
    Bytes,
    Fill,
    Fixed,
    Let,
    Packed,
    Patch,
    Piece,
    Procedure,
    Store,
    Varint,
    When,
)
from wirebook.plan.terms import Const, Length, Size, Term, Var, op
from wirebook.planning.builder import Block, Builder
from wirebook.planning.words import varint_size
from wirebook.runtime.error_codes import ErrorCode

_MOST_HELD_BACK = 12
"""Pieces of varying size: a position is a sum over them."""


@dataclass(eq=False)
class Hole:
    """Pieces whose numbers are worked out later."""

    at: Term
    pieces: list[Piece]
    unknown: list[Var]
    size: Var | None
    """If it depends on those numbers. It is 0 until then, and the buffer holds no bytes for the hole."""
    is_stored: bool = False


def size_of(pieces: list[Piece]) -> Term:
    return sum(map(_size, pieces), Const(0))


def _size(piece: Piece) -> Term:
    match piece:
        case Fixed():
            return Const(piece.format.size)
        case Bytes(value):
            return Size(value)
        case Fill(pattern, count):
            return count * len(pattern)
        case Varint(value):
            return varint_size(value)
        case Packed(items, format):
            return (Size(items) * format.bits + 7) // 8 if format.bits % 8 else Size(items) * format.size
        case When(condition, pieces):
            return op("if", condition, size_of(pieces), 0)
    assert_never(piece)


class Output(Builder):
    def __init__(self, procedure: Procedure) -> None:
        super().__init__(procedure)
        self._stored: Term | None = Const(0) if procedure.mode == "encode" else None
        """How much the buffer holds, once someone has asked."""
        self._held: list[Piece | Hole] = []
        self._holes: list[Hole] = []
        """Those that have yet to be filled."""

    @property
    def here(self) -> Term:
        """It stays right when a hole before it grows, so it must not be copied to a variable."""
        self._stored = self._stored or self.let("length", Length(), POSITION)
        absent = [hole for hole in self._holes if hole.is_stored and hole.size]
        sizes = (
            each.size or size_of(each.pieces) if isinstance(each, Hole) else _size(each)
            for each in (*absent, *self._held)
        )
        return sum(sizes, self._stored)

    def put(self, *pieces: Piece) -> None:
        self._held += pieces
        if not all(isinstance(piece, Fixed) for piece in pieces):
            self._limit_held()

    def reserve(self, pieces: list[Piece], unknown: list[Var], *, varies: bool = False) -> Hole:
        hole = Hole(self.here, pieces, unknown, self.let("size", Const(0), POSITION) if varies else None)
        self._held.append(hole)
        self._holes.append(hole)
        return hole

    def fill(self, hole: Hole, number: Var, value: Term) -> None:
        self.add(Let(number, value))
        hole.unknown.remove(number)
        if hole.size and hole.unknown:  # Its size is still open.
            return
        if hole.is_stored:
            self.add(Patch(hole.at, Const(0) if hole.size else size_of(hole.pieces), hole.pieces))
            self._stored = self._stored and self._stored + (hole.size or 0)
        if hole.size:
            self.add(Let(hole.size, size_of(hole.pieces)))
        if not hole.unknown:
            self._holes.remove(hole)

    def flush(self) -> None:
        pieces: list[Piece] = []
        for each in self._held:
            if not isinstance(each, Hole):
                pieces.append(each)
                continue
            each.is_stored = True
            if not (each.size and each.unknown):
                for number in each.unknown:
                    self.add(Let(number, Const(0)))
                pieces += each.pieces
        if pieces:
            self.add(Store(pieces))
        self._held, self._stored = [], None

    @contextmanager
    def storing(self, block: Block, *, otherwise: bool = False) -> Iterator[None]:
        """Like `inside`, for a block that adds to the buffer."""
        self.flush()
        with self.inside(block, otherwise=otherwise):
            yield
            self.flush()

    def check_amount(self, found: Term, least: int, most: int | None, path: str, noun: str = "bytes") -> None:
        if least == most:
            self.fail_if(found.differs(least), ErrorCode.WRONG_LENGTH, path, None, found, noun, least)
            return
        if least > 0:
            self.fail_if(found < least, ErrorCode.TOO_SHORT, path, None, found, noun, least)
        if most is not None:
            self.fail_if(found > most, ErrorCode.TOO_LONG, path, None, found, noun, most)

    def _limit_held(self) -> None:
        if sum(not isinstance(each, Fixed) for each in self._held) > _MOST_HELD_BACK:
            self.flush()
