"""An SGF file as the records of a game tree, with its variations, marks and comments.

sgfmill parses the file and unquotes its text. Its `Sgf_game` is no use here: it stops at 26x26.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from string import ascii_letters
from typing import Any, NamedTuple

from sgfmill import sgf_grammar

from wirebook import replace
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, tree_record

from .board import PASS, Point
from .result import Result, rank_name
from .rules import MAX_KOMI, RULE_SETS, GoError, free_handicap, make_rules, max_handicap
from .tree import MAX_NODES, MAX_PROPERTIES, Tree

MAX_PARTS = 500_000  # nodes, branches, values and escapes: parsing takes a few hundred bytes for each

_COLOURS = {"B": Colour.BLACK, "W": Colour.WHITE}
_STONES = {"AB": Colour.BLACK, "AW": Colour.WHITE, "AE": Colour.NONE}
_SHAPES: dict[str, Callable[..., kgs.TreeRecord]] = {
    "CR": tree_record.Circle,
    "TR": tree_record.Triangle,
    "SQ": tree_record.Square,
}
_TEXTS: dict[str, Callable[..., kgs.TreeRecord]] = {
    "GN": tree_record.GameName,
    "DT": tree_record.Date,
    "CP": tree_record.Copyright,
}
_RANKS = {rank_name(rank): rank for rank in range(1, 49)}
_RULE_SETS = {name.lower(): key for key, rules in RULE_SETS.items() for name in (rules.name, rules.sgf_name)}

# What has no record, or a value that its record cannot hold, is written into the comment.
_FACTS = {
    "EV": "Event", "RO": "Round", "PC": "Place", "BT": "Black's team", "WT": "White's team",
    "BR": "Black's rank", "WR": "White's rank", "RU": "Rules", "KM": "Komi", "HA": "Handicap",
    "TM": "Main time in seconds", "OT": "Overtime", "RE": "Result", "ON": "Opening", "AN": "Comments by",
    "SO": "Source", "US": "Entered by", "GC": "About the game", "N": "Title", "PL": "To play",
}  # fmt: skip
_JUDGEMENTS = {
    "TE": "A good move.", "BM": "A bad move.", "DO": "A doubtful move.", "IT": "An interesting move.",
    "GB": "Good for Black.", "GW": "Good for White.", "DM": "An even position.", "UC": "An unclear position.",
}  # fmt: skip
_ABOUT_THE_FILE = {"FF", "GM", "CA", "AP", "ST", "SZ"}

Properties = dict[str, list[bytes]]


class UnknownEncoding(GoError):
    """The text cannot be read until the user names its encoding."""


class SeveralGames(GoError):
    """The file is a collection, and the user has to choose from it."""


class SgfGame(NamedTuple):
    tree: Tree
    left_out: list[str]  # the names of the properties that no tree can hold, such as AR for an arrow


def from_sgf(data: bytes, *, encoding: str | None = None, number: int | None = None) -> SgfGame:
    """The file's game, or the one of this `number` from 1. A `GoError` says what is wrong, and where."""
    if sum(map(data.count, (b"(", b";", b"[", b"\\"))) > MAX_PARTS:
        raise GoError(f"an SGF file may hold {MAX_PARTS:,} nodes, values and escapes at most")
    # Decoding comes first, as half of a character in Shift JIS or GBK can look like `\` or `]`.
    text = _decoded(data, encoding).replace("\0", "").encode(errors="replace")
    try:
        games = sgf_grammar.parse_sgf_collection(text)
    except ValueError as error:
        raise GoError(f"this is no whole SGF file: {str(error).rpartition(': ')[2]}") from None
    _check_nothing_follows(text)
    if len(games) > 1 and not 1 <= (number or 0) <= len(games):
        raise SeveralGames(f"this file holds {len(games)} games: choose one from 1 to {len(games)}")
    return _Reader(games[number - 1 if number and len(games) > 1 else 0]).read()


def _check_nothing_follows(text: bytes) -> None:
    """sgfmill skips what stands after a game, which is right for a signature but not in `(;B[aa]);W[bb])`."""
    end = 0
    while next_end := sgf_grammar.tokenise(text, end)[1]:
        end = next_end
    if re.search(rb";\s*[A-Z]+\s*\[", text[end:]):
        line = len(text[:end].splitlines())
        raise GoError(f"the `)` in line {line} ends the game, but more of it follows")


def _decoded(data: bytes, encoding: str | None) -> str:
    declared = re.search(rb"(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]", data)
    encoding = encoding or (declared[1].decode() if declared else "UTF-8")
    with suppress(LookupError, ValueError):
        if codecs.lookup(encoding).name not in ("idna", "punycode"):  # they are for host names, and slow
            return data.decode(encoding)
    raise UnknownEncoding(f"the file's text cannot be read as {encoding}: choose its encoding")


class _Reader:
    """It takes each property out of its node as it reads it. Those that remain were left out."""

    def __init__(self, game: Any) -> None:
        self._game = game
        self._records: list[kgs.TreeRecord] = []
        self._nodes = 0
        self._left_out: set[str] = set()
        root = game.sequence[0]
        if (kind := _peek(root, "GM")) not in ("", "1"):
            raise GoError(f"this file is of another game than Go: GM[{kind[:20]}]")
        self._rules = _take_rules(root)
        self._result = _take_result(root)

    def read(self) -> SgfGame:
        end = 0  # of the main line, which is read first
        branches = [(self._game, -1, 0)]
        while branches:
            branch, parent, moves = branches.pop()
            for properties in branch.sequence:
                moves += bool(properties.keys() & _COLOURS)
                try:
                    parent = self._add_node(properties, parent)
                except GoError as error:
                    place = f"move {moves}" if moves else "the start"
                    raise GoError(f"at {place}{' of a variation' * bool(end)}, {error}") from None
            branches += [(child, parent, moves) for child in reversed(branch.children)]
            end = end or (0 if branch.children else parent)
        if self._result:  # as in a game that was played here, it marks where play ended
            self._records += [
                tree_record.SelectNode(node=end),
                tree_record.Result(outcome=self._result.halves),
            ]
        tree = Tree([*self._records, tree_record.SetCurrent(node=0)])
        return SgfGame(tree, sorted(self._left_out - _ABOUT_THE_FILE))

    def _add_node(self, properties: Properties, parent: int) -> int:
        self._open_node(parent)
        if parent < 0:
            self._records += [tree_record.Rules(rules=self._rules), *_take_facts(properties)]
            self._place_free_handicap(properties)
        self._records += self._take_board(properties)
        if comment := _take_comment(properties):
            self._records.append(tree_record.Comment(text=comment))
        self._left_out.update(properties)
        if self._nodes > MAX_NODES or len(self._records) > MAX_PROPERTIES + 2 * MAX_NODES:
            raise GoError(
                f"the game passes {MAX_NODES:,} nodes or {MAX_PROPERTIES:,} moves, stones and marks"
            )
        return self._nodes - 1

    def _open_node(self, parent: int) -> None:
        self._records.append(tree_record.AddNode(parent=parent))
        self._nodes += 1

    def _place_free_handicap(self, root: Properties) -> None:
        """In a tree it is Black's first moves, so `HA[2]AB[cc][gg]` becomes `HA[2];B[cc];B[gg]`."""
        if free_handicap(self._rules):
            for x, y in self._take_points(root, "AB"):
                self._open_node(self._nodes - 1)
                self._records.append(tree_record.Move(colour=Colour.BLACK, x=x, y=y))

    def _take_board(self, node: Properties) -> Iterator[kgs.TreeRecord]:
        for name, colour in _STONES.items():
            yield from (
                tree_record.SetStone(colour=colour, x=x, y=y) for x, y in self._take_points(node, name)
            )
        moves = [(colour, value) for name, colour in _COLOURS.items() for value in node.pop(name, ())]
        if len(moves) > 1:
            raise GoError("one node holds several moves")
        for colour, value in moves:
            is_pass = not value.strip() or (value.strip() == b"tt" and self._rules.size <= 19)
            x, y = PASS if is_pass else self._point(value)
            yield tree_record.Move(colour=colour, x=x, y=y)
        for name, colour in _COLOURS.items():
            points = self._take_points(node, f"T{name}")
            yield from (tree_record.Territory(colour=colour, x=x, y=y) for x, y in points)
        for name, shape in _SHAPES.items():
            yield from (shape(x=x, y=y) for x, y in self._take_points(node, name))
        yield from (tree_record.Label(x=x, y=y, text="×") for x, y in self._take_points(node, "MA"))
        for value in filter(None, node.pop("LB", ())):
            point, text = sgf_grammar.parse_compose(value)
            x, y = self._point(point)
            yield tree_record.Label(x=x, y=y, text=_line(text or b""))

    def _take_points(self, node: Properties, name: str) -> list[Point]:
        """A value is a point or, as in `AB[aa:cb]`, two corners of a rectangle."""
        points: dict[Point, None] = {}
        covered = 0
        for value in dict.fromkeys(filter(bytes.strip, node.pop(name, ()))):
            first, _, last = value.partition(b":")
            (left, right), (top, bottom) = map(
                sorted, zip(self._point(first), self._point(last or first), strict=True)
            )
            points |= dict.fromkeys(product(range(left, right + 1), range(top, bottom + 1)))
            covered += (right - left + 1) * (bottom - top + 1)
            if covered > 2 * len(points):
                raise GoError(f"{name} names the same points again and again")
        return list(points)

    def _point(self, value: bytes) -> Point:
        letters, size = value.decode().strip(), self._rules.size
        if len(letters) != 2 or not set(letters) <= set(ascii_letters[:size]):
            raise GoError(f"[{letters[:20]}] is no point of a {size}x{size} board")
        return ascii_letters.index(letters[0]), ascii_letters.index(letters[1])


def _line(value: bytes) -> str:
    return str(sgf_grammar.simpletext_value(value).decode().strip())


def _peek(node: Properties, name: str) -> str:
    return _line(node.get(name, [b""])[0])


def _take_rules(root: Properties) -> kgs.Rules:
    size = re.fullmatch(r"([0-9]{1,3})(\s*:\s*\1)?", _peek(root, "SZ") or "19")
    if not size:
        raise GoError(f"the board must be square, and SZ[{_peek(root, 'SZ')[:20]}] is not")
    ruleset = _RULE_SETS.get(_peek(root, "RU").lower())
    if ruleset is not None:
        del root["RU"]
    rules = make_rules(int(size[1]), ruleset or kgs.Ruleset.JAPANESE, komi=0)
    with suppress(ValueError):
        komi = float(_peek(root, "KM").replace(",", "."))
        # Some servers write 3.75 stones of komi as KM[375].
        if abs(komi) <= min(MAX_KOMI, rules.size**2) and not komi * 2 % 1:
            rules = replace(rules, komi=komi)
            del root["KM"]
    with suppress(ValueError):
        stones = int(_peek(root, "HA"))
        is_set_up = len(root.get("AB", ())) == stones and not root.keys() & {"AW", *_COLOURS}
        if stones < 2 or (is_set_up and stones <= max_handicap(rules.size, rules.ruleset)):
            rules = replace(rules, handicap=stones if stones >= 2 else 0)
            del root["HA"]
    return rules


def _take_result(root: Properties) -> Result | None:
    text = _peek(root, "RE").upper().replace(" ", "")
    winner, _, how = text.partition("+")
    if text in ("0", "DRAW", "JIGO"):
        result = Result.NO_RESULT
    elif text == "VOID":
        result = Result(kgs.Outcome.UNKNOWN)
    elif winner in _COLOURS and how in ("R", "RESIGN"):
        result = Result.by_resignation(_COLOURS[winner])
    elif winner in _COLOURS and how in ("T", "TIME"):
        result = Result.by_time(_COLOURS[winner])
    elif winner in _COLOURS and re.fullmatch(r"[0-9]{1,4}(\.[05]0*)?", how) and float(how):
        result = Result.by_score(float(how) if winner == "B" else -float(how))
    else:
        return None
    del root["RE"]
    return result


def _take_facts(root: Properties) -> Iterator[kgs.TreeRecord]:
    for letter, colour in _COLOURS.items():
        if name := _line(root.pop(f"P{letter}", [b""])[0]):
            yield tree_record.PlayerName(colour=colour, name=name)
        rank = re.fullmatch(r"([0-9]+) ?([kdp])(yu|an|ro)?[?*]?", _peek(root, f"{letter}R").lower())
        if rank and rank[1] + rank[2] in _RANKS:
            del root[f"{letter}R"]
            yield tree_record.PlayerRank(colour=colour, rank=_RANKS[rank[1] + rank[2]])
    for name, kind in _TEXTS.items():
        if text := _line(root.pop(name, [b""])[0]):
            yield kind(text=text)


def _take_comment(node: Properties) -> str:
    """It ends in a line feed, so that talk which is added to it starts a line of its own."""
    lines = [sgf_grammar.text_value(value).decode().rstrip() for value in node.pop("C", ())]
    lines += [words for name, words in _JUDGEMENTS.items() if node.pop(name, None)]
    for name, label in _FACTS.items():
        if fact := _line(b", ".join(node.pop(name, ()))):
            lines.append(f"{label}: {fact}")
    return "".join(f"{line}\n" for line in lines if line)
