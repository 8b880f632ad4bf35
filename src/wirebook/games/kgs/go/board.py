"""Stones on a board, and what a move captures. Whether the move is allowed is the position's business."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from wirebook.protocols.kgs import Colour

Point = tuple[int, int]
"""Column and row, counted from 0 at the top left corner."""

PASS: Point = (255, 255)
PLAYERS = (Colour.BLACK, Colour.WHITE)


def opponent(colour: int) -> Colour:
    return PLAYERS[1 - colour]


class Grid:
    """The geometry of one board size.

    A set of points is a *mask*: an integer with a bit for each point, row by row. A spare bit after
    each row keeps a shift from wrapping round the edge.
    """

    def __init__(self, size: int) -> None:
        self.stride = size + 1
        self.everywhere = sum(((1 << size) - 1) << (row * self.stride) for row in range(size))

    def bit(self, point: Point) -> int:
        return 1 << (point[1] * self.stride + point[0])

    def mask(self, points: Iterable[Point]) -> int:
        return sum(map(self.bit, set(points)))

    def points(self, mask: int) -> list[Point]:
        places = (divmod(bit.bit_length() - 1, self.stride) for bit in bits(mask))
        return [(x, y) for y, x in places]

    def around(self, mask: int) -> int:
        """The points next to these, and not among them."""
        spread = mask << 1 | mask >> 1 | mask << self.stride | mask >> self.stride
        return spread & self.everywhere & ~mask

    def flood(self, seed: int, within: int) -> int:
        """The seed, and all that is joined to it by points within the mask."""
        while more := self.around(seed) & within:
            seed |= more
        return seed

    def parts(self, mask: int) -> Iterator[int]:
        """The connected parts of a mask."""
        while mask:
            part = self.flood(mask & -mask, mask)
            yield part
            mask ^= part

    def is_divided(self, mask: int) -> bool:
        return self.flood(mask & -mask, mask) != mask


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


grid_of = cache(Grid)


class Board(NamedTuple):
    """An arrangement of stones. It never changes, and is small enough to keep one for every move."""

    size: int
    black: int = 0
    white: int = 0

    @property
    def grid(self) -> Grid:
        return grid_of(self.size)

    @property
    def empty(self) -> int:
        return self.grid.everywhere & ~(self.black | self.white)

    def mask(self, colour: int) -> int:
        return self.black if colour == Colour.BLACK else self.white if colour == Colour.WHITE else self.empty

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] < self.size and 0 <= point[1] < self.size

    def at(self, point: Point) -> Colour:
        """The stone at a point: `Colour.NONE` if there is none, or the point is off the board."""
        bit = self.grid.bit(point) if self.holds(point) else 0
        return Colour.BLACK if self.black & bit else Colour.WHITE if self.white & bit else Colour.NONE

    def points(self, colour: int) -> list[Point]:
        """Where a colour's stones are or, for `Colour.NONE`, the empty points."""
        return self.grid.points(self.mask(colour))

    def chain(self, point: Point) -> list[Point]:
        """The stones that are joined to the one at this point, itself included."""
        colour = self.at(point)
        if colour == Colour.NONE:
            return []
        return self.grid.points(self.grid.flood(self.grid.bit(point), self.mask(colour)))

    def surrounded(self, colour: int) -> int:
        """The empty points from which only this colour's stones can be reached."""
        ours, theirs = (self.grid.flood(self.mask(side), self.empty) for side in (colour, opponent(colour)))
        return ours & self.empty & ~theirs

    def with_stone(self, colour: int, point: Point) -> "Board":
        """The board with a stone set or, for `Colour.NONE`, taken away. Nothing is captured."""
        bit = self.grid.bit(point)
        black = self.black | bit if colour == Colour.BLACK else self.black & ~bit
        white = self.white | bit if colour == Colour.WHITE else self.white & ~bit
        return Board(self.size, black, white)

    def after_move(self, colour: int, point: Point) -> tuple["Board", int, int]:
        """The board after a move, how many stones it captured, and how many it lost by suicide."""
        grid = self.grid
        bit = grid.bit(point)
        ours, theirs = self.mask(colour) | bit, self.mask(1 - colour) & ~bit
        empty = grid.everywhere & ~(ours | theirs)
        captured = 0
        for neighbour in bits(grid.around(bit) & theirs):
            captured |= self._smothered(neighbour, theirs, empty)
        lost = 0 if captured else self._smothered(bit, ours, empty)
        ours, theirs = ours & ~lost, theirs & ~captured
        board = Board(self.size, ours, theirs) if colour == Colour.BLACK else Board(self.size, theirs, ours)
        return board, captured.bit_count(), lost.bit_count()

    def _smothered(self, chain: int, stones: int, empty: int) -> int:
        """The whole of a chain if it has no liberty. It stops at the first, which is seldom far."""
        around = self.grid.around
        while not (edge := around(chain)) & empty:
            if not edge & stones:
                return chain
            chain |= edge & stones
        return 0

    def __str__(self) -> str:
        span = range(self.size)
        return "\n".join(" ".join("XO."[self.at((x, y))] for x in span) for y in span)
