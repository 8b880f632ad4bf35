"""Which enclosed points are no territory under Japanese rules: those in seki, and false eyes.

The rules expect every neutral point to be filled before the count, which makes both plain. Players on a
server leave them, so this works out what filling them would show. All sets of points are masks.
"""

from functools import cache
from typing import NamedTuple

from .board import PLAYERS, Board, Grid, bits, opponent

LARGEST_SINGLE_EYE = 8  # points: the rabbity six in dead stones, and two liberties


class Uncounted(NamedTuple):
    """What one colour's groups take in that is no territory."""

    seki: int  # whole groups: their stones, their eyes and the neutral points beside them
    false_eyes: int


def uncounted(living: Board, dead: int) -> list[Uncounted]:
    """Black's and White's, on a board from which the dead stones have been lifted.

    Seki takes two: a group without two eyes is in seki only beside an opposing group that has none either.
    """
    grid = living.grid
    weak, false_eyes = [0, 0], [0, 0]
    for colour in PLAYERS:
        # Stones that could still join up over neutral points are one group. Its eyes need not be
        # sealed yet, so any point that no opposing stone touches is room for one.
        passable = living.empty & ~_bamboo_joints(grid, living.mask(opponent(colour)), living.empty)
        for group in grid.parts(grid.flood(living.mask(colour), passable)):
            room = group & living.empty & ~grid.around(living.mask(opponent(colour)))
            connections = _forced_connections(grid, group, room, dead)
            false_eyes[colour] |= connections
            if not _makes_two_eyes(grid, room & ~connections, dead):
                weak[colour] |= group

    def of(colour: int) -> Uncounted:
        rivals = weak[opponent(colour)] & living.mask(opponent(colour))
        seki = grid.flood(grid.around(rivals) & weak[colour], weak[colour])
        return Uncounted(seki, false_eyes[colour] & living.surrounded(colour) & ~seki)

    return [of(colour) for colour in PLAYERS]


def _bamboo_joints(grid: Grid, stones: int, empty: int) -> int:
    """Pairs of points between these stones, or between them and the edge. The other colour cannot pass.

    . X X .
    O . . O     Whichever point White takes, Black takes the other.
    . X X .
    """
    gaps, joints = grid.everywhere & ~stones, 0
    for along, across in ((1, grid.stride), (grid.stride, 1)):
        flanked = empty & ~(gaps << across | gaps >> across)
        pairs = flanked & flanked >> along
        joints |= pairs | pairs << along
    return joints


def _forced_connections(grid: Grid, group: int, room: int, dead: int) -> int:
    """The points of its room that a group must fill, as a chain would have its last liberty there.

    O O O O O
    O X . X X     The left stone must connect, so the point beside it is a false eye.
    """
    left, before = room, 0
    while left != before:
        before = left
        for chain in grid.parts(group & ~before):
            liberties = grid.around(chain) & before
            if liberties.bit_count() == 1 and grid.around(liberties) & group & ~chain:
                left &= ~(liberties | grid.around(liberties & dead))  # a stone thrown in is captured first
    return room ^ left


def _makes_two_eyes(grid: Grid, space: int, dead: int) -> bool:
    """Whether its owner, moving first, can divide a space in which these opposing stones stand."""

    @cache
    def divides(space: int, invaders: int) -> bool:
        rests = [space ^ move for move in bits(space & ~invaders)]
        return any(map(grid.is_divided, rests)) or any(withstands(rest, invaders) for rest in rests)

    def withstands(space: int, invaders: int) -> bool:
        if invaders == space:  # they have no liberty left
            invaders = 0
        replies = [invaders | move for move in (*bits(space & ~invaders), 0) if invaders | move != space]
        return space.bit_count() >= 3 and all(divides(space, reply) for reply in replies)

    return grid.is_divided(space) or space.bit_count() > LARGEST_SINGLE_EYE or divides(space, space & dead)
