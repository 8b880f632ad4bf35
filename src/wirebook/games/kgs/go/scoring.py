"""Counting a finished game, once the players have said which stones are dead."""

from collections.abc import Iterable
from dataclasses import dataclass

from wirebook.protocols.kgs import Colour

from .board import PLAYERS, Board, Point, opponent
from .life import Uncounted, uncounted
from .position import Position


@dataclass(frozen=True)
class Tally:
    """What one player scores. What the rule set does not count is zero."""

    territory: frozenset[Point]
    stones: int
    prisoners: int
    komi: float
    compensation: int
    seki: frozenset[Point] = frozenset()
    """Enclosed points and dead stones that count for nothing, as their group is in seki."""
    false_eyes: frozenset[Point] = frozenset()
    """Enclosed points that are no territory, as the player would have to connect there."""

    @property
    def total(self) -> float:
        return len(self.territory) + self.stones + self.prisoners + self.komi + self.compensation


@dataclass(frozen=True)
class Score:
    black: Tally
    white: Tally
    dead: frozenset[Point]

    @property
    def lead(self) -> float:
        """Black's lead: negative when White is ahead."""
        return self.black.total - self.white.total


def count(position: Position, dead: Iterable[Point] = ()) -> Score:
    """The score if the stones at these points are dead. Points that hold no stone are ignored."""
    board, rules, rule_set = position.board, position.rules, position.rule_set
    grid = board.grid
    lifted = grid.mask(point for point in dead if board.at(point) != Colour.NONE)
    living = Board(board.size, board.black & ~lifted, board.white & ~lifted)
    left_out = [Uncounted(0, 0)] * 2 if rule_set.counts_area else uncounted(living, lifted)

    def tally(colour: Colour) -> Tally:
        enclosed, (seki, false_eyes) = living.surrounded(colour), left_out[colour]
        dead_stones = board.mask(opponent(colour)) & lifted
        # Article 10.1 takes dead stones off territory alone, so those in a seki stay on the board.
        prisoners = position.captures[colour] + (dead_stones & ~seki).bit_count()
        is_white = colour == Colour.WHITE
        return Tally(
            territory=frozenset(grid.points(enclosed & ~seki & ~false_eyes)),
            stones=living.mask(colour).bit_count() if rule_set.counts_area else 0,
            prisoners=0 if rule_set.counts_area else prisoners,
            komi=rules.komi if is_white else 0,
            compensation=rule_set.compensation(rules.handicap) if is_white else 0,
            seki=frozenset(grid.points((enclosed | dead_stones) & seki)),
            false_eyes=frozenset(grid.points(false_eyes)),
        )

    black, white = map(tally, PLAYERS)
    return Score(black, white, frozenset(grid.points(lifted)))
