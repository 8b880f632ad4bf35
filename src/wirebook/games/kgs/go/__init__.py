"""The game of Go: rules, counting, clocks and the game tree. Nothing here reads a clock or a socket."""

from .board import PASS, PLAYERS, Board, Point, opponent
from .clock import Clocks, Reading
from .node import Node
from .position import IllegalMove, Move, Position, Superko
from .records import opening, split
from .result import Result, rank_name
from .rules import RULE_SETS, GoError, RuleSet, check_rules, fixed_handicap, free_handicap, make_rules
from .scoring import Score, Tally, count
from .sgf import to_sgf
from .sgf_reader import SeveralGames, UnknownEncoding, from_sgf
from .tree import Tree

__all__ = [
    "PASS",
    "PLAYERS",
    "RULE_SETS",
    "Board",
    "Clocks",
    "GoError",
    "IllegalMove",
    "Move",
    "Node",
    "Point",
    "Position",
    "Reading",
    "Result",
    "RuleSet",
    "Score",
    "SeveralGames",
    "Superko",
    "Tally",
    "Tree",
    "UnknownEncoding",
    "check_rules",
    "count",
    "fixed_handicap",
    "free_handicap",
    "from_sgf",
    "make_rules",
    "opening",
    "opponent",
    "rank_name",
    "split",
    "to_sgf",
]
