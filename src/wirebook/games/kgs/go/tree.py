"""A game with its variations, marks and comments. Server and client build it from the same records."""

import math
from collections.abc import Iterable, Sequence

from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, tree_record

from .board import PASS, PLAYERS, Board, Point
from .clock import Reading
from .node import REMOVALS, Node, slot_of
from .position import Position
from .records import split
from .rules import GoError, check_rules
from .scoring import Score

# Each has its own budget, so that no amount of talk can leave a game without room for its moves.
MAX_NODES = 20_000
MAX_PROPERTIES = 100_000  # moves, clocks, stones and marks
MAX_TEXT = 2_000_000  # characters, in comments, labels and names

SEKI_LABEL, FALSE_EYE_LABEL = "seki", "fill"

_CHANGES_BOARD = (tree_record.Move, tree_record.SetStone, tree_record.Rules)
_PLAY = (tree_record.Move, tree_record.SetStone, tree_record.Clock)
_MOVES_SELECTION = (tree_record.AddNode, tree_record.SelectNode, tree_record.SetCurrent)


class Tree:
    """It changes only through records and `set_comment`. The `..._records` methods say what to apply."""

    def __init__(self, records: Iterable[kgs.TreeRecord] = ()) -> None:
        self.nodes: list[Node] = []
        self.current = -1
        self._rules: kgs.Rules | None = None
        self._properties = self._text = 0
        self._replayed: tuple[int, Position] | None = None
        self.apply(list(records))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and (self.nodes, self.current) == (other.nodes, other.current)

    def __repr__(self) -> str:
        return f"Tree({self.records()!r})"

    @property
    def rules(self) -> kgs.Rules:
        if self._rules is None:
            raise GoError("the game has no rules yet")
        return self._rules

    @property
    def footprint(self) -> int:
        """Roughly the bytes of memory that it takes."""
        return _footprint(len(self.nodes), self._properties, self._text)

    def line(self, end: int | None = None) -> list[int]:
        """The nodes from the root to this one, by default the current one."""
        line, number = [], self.current if end is None else end
        while number >= 0:
            line.append(number)
            number = self.nodes[number].parent
        return line[::-1]

    def reading(self, colour: int) -> Reading | None:
        """A player's clock as last recorded on the way to the current node."""
        return next(
            filter(None, (self.nodes[number].clock(colour) for number in reversed(self.line()))), None
        )

    @property
    def position(self) -> Position:
        """The game at the current node. It belongs to the tree: read it, but play on a `replay()`."""
        number, position = self._replayed or (self.current, self.replay())
        if number == self.nodes[self.current].parent:
            _step(position, self.nodes[self.current])
        elif number != self.current and not self._step_back(position, self.nodes[number]):
            position = self.replay()
        self._replayed = self.current, position
        return position

    def _step_back(self, position: Position, node: Node) -> bool:
        if node.parent != self.current or not node.move or node.find(tree_record.SetStone):
            return False
        position.undo()
        return True

    def replay(self, end: int | None = None) -> Position:
        """A new position, played from the root to this node, by default the current one."""
        position = Position(self.rules, Board(self.rules.size))
        for number in self.line(end):
            _step(position, self.nodes[number])
        return position

    def apply(self, records: Sequence[kgs.TreeRecord], most_bytes: float = math.inf) -> None:
        """Apply all of the records, or raise `GoError` and apply none. The selected node becomes current."""
        self._check(records, most_bytes)
        self.restore(records)

    def restore(self, records: Iterable[kgs.TreeRecord]) -> None:
        """Apply records without a check, as they passed one before they were stored."""
        for record in records:
            match record:
                case tree_record.AddNode(parent=parent):
                    self.current = len(self.nodes)
                    self.nodes.append(Node(parent))
                    if parent >= 0:
                        self.nodes[parent].children += (self.current,)
                case tree_record.SelectNode(node=number) | tree_record.SetCurrent(node=number):
                    self.current = number
                case tree_record.Comment(text=text):
                    self.nodes[self.current].comment += text
                    self._text += len(text)
                case _:
                    self._set_property(record)

    def _set_property(self, record: kgs.TreeRecord) -> None:
        properties, slot = self.nodes[self.current].properties, slot_of(record)
        if old := properties.pop(slot, None):
            self._properties -= 1
            self._text -= _text_length(old)
        if not isinstance(record, REMOVALS):
            properties[slot] = record
            self._properties += 1
            self._text += _text_length(record)
        if isinstance(record, tree_record.Rules):
            self._rules = record.rules
        # Only this node and newer ones can lie beyond it.
        if isinstance(record, _CHANGES_BOARD) and self._replayed and self.current <= self._replayed[0]:
            self._replayed = None

    def set_comment(self, number: int, text: str) -> None:
        """Replace a node's comment, which no record can do."""
        _check_node(number, len(self.nodes))
        text_length = self._text + len(text) - len(self.nodes[number].comment)
        _check_room(text_length, MAX_TEXT, "characters of text")
        self.nodes[number].comment, self._text = text, text_length

    def _check(self, records: Sequence[kgs.TreeRecord], most_bytes: float) -> None:
        nodes, selected, properties, text = len(self.nodes), self.current, self._properties, self._text
        size = self._rules.size if self._rules else 0
        for record in records:
            match record:
                case tree_record.AddNode(parent=parent):
                    if nodes or parent != -1:
                        _check_node(parent, nodes)
                    selected, nodes = nodes, nodes + 1
                case tree_record.SelectNode(node=selected) | tree_record.SetCurrent(node=selected):
                    _check_node(selected, nodes)
                case _ if not nodes:
                    raise GoError("a tree must start with its root")
                case tree_record.Rules(rules=rules):
                    check_rules(rules)
                    if selected or size not in (0, rules.size):
                        raise GoError("the rules belong in the root, and the board cannot change its size")
                    size = rules.size
                case _:
                    _check_property(record, size)
            if not isinstance(record, (*_MOVES_SELECTION, *REMOVALS)):
                properties += not isinstance(record, tree_record.Comment)
                text += _text_length(record)
        _check_room(nodes, MAX_NODES, "nodes")
        _check_room(properties, MAX_PROPERTIES, "moves, stones and marks")
        _check_room(text, MAX_TEXT, "characters of text")
        if _footprint(nodes, properties, text) > max(most_bytes, self.footprint):
            raise GoError("too little memory is free for so large a game to grow")
        split(records)  # what cannot be sent would shut out everyone who joins later

    def records(self) -> list[kgs.TreeRecord]:
        """The whole tree, ending on the current node. `split` cuts it into frames."""
        records: list[kgs.TreeRecord] = []
        for node in self.nodes:
            records.append(tree_record.AddNode(parent=node.parent))
            records += sorted(node.properties.values(), key=lambda r: not isinstance(r, tree_record.Rules))
            if node.comment:
                records.append(tree_record.Comment(text=node.comment))
        if self.current != len(self.nodes) - 1:
            records.append(tree_record.SetCurrent(node=self.current))
        return records

    def move_records(
        self, point: Point, reading: Reading | None = None, *, instead: bool = False
    ) -> list[kgs.TreeRecord]:
        """The next move, with the mover's clock, or one `instead` of the last. It may raise `IllegalMove`."""
        node, parent, position = self.nodes[self.current], self.current, self.position
        records: list[kgs.TreeRecord] = []
        if instead:
            if not node.move or node.parent < 0:
                raise GoError("there is no move to take back")
            parent, position = node.parent, self.replay()
            position.undo()
        elif node.parent >= 0 and node.find(tree_record.Score):
            # The 2004 client takes no move after a node with a score, so play goes on from a copy without.
            records.append(tree_record.AddNode(parent=node.parent))
            records += [record for record in node.properties.values() if isinstance(record, _PLAY)]
            parent = len(self.nodes)
        position.check(point)
        records.append(tree_record.AddNode(parent=parent))
        records.append(tree_record.Move(colour=position.turn, x=point[0], y=point[1]))
        if reading is not None:
            time, count = reading
            records.append(tree_record.Clock(colour=position.turn, count=count, time=time))
        return records

    def score_records(self, score: Score) -> list[kgs.TreeRecord]:
        """What makes the current node show this count. A label says why an enclosed point is left out."""
        tallies = dict(zip(PLAYERS, (score.black, score.white), strict=True))
        territory = {point: colour for colour, tally in tallies.items() for point in tally.territory}
        node = self.nodes[self.current]
        had_territory, was_dead = node.territory.items(), node.dead
        lost, gained = sorted(had_territory - territory.items()), sorted(territory.items() - had_territory)
        labels = {
            (point, text)
            for tally in tallies.values()
            for text, points in ((SEKI_LABEL, tally.seki), (FALSE_EYE_LABEL, tally.false_eyes))
            for point in points
        }
        had_labels = {
            ((label.x, label.y), label.text)
            for label in node.find(tree_record.Label)
            if label.text in (SEKI_LABEL, FALSE_EYE_LABEL)
        }
        return [
            *(tree_record.RemoveLabel(x=x, y=y, text=text) for (x, y), text in sorted(had_labels - labels)),
            *(tree_record.Label(x=x, y=y, text=text) for (x, y), text in sorted(labels - had_labels)),
            *(tree_record.RemoveTerritory(colour=colour, x=x, y=y) for (x, y), colour in lost),
            *(tree_record.RemoveDead(x=x, y=y) for x, y in sorted(was_dead - score.dead)),
            *(tree_record.Territory(colour=colour, x=x, y=y) for (x, y), colour in gained),
            *(tree_record.Dead(x=x, y=y) for x, y in sorted(score.dead - was_dead)),
            *(tree_record.Score(colour=colour, points=tally.total) for colour, tally in tallies.items()),
        ]

    def comment_records(self, text: str, node: int | None = None) -> list[kgs.TreeRecord]:
        """More comment on a node, by default the current one."""
        comment = tree_record.Comment(text=text)
        if node is None or node == self.current:
            return [comment]
        return [tree_record.SelectNode(node=node), comment, tree_record.SelectNode(node=self.current)]


def _step(position: Position, node: Node) -> None:
    for stone in node.find(tree_record.SetStone):
        position.set_stone(stone.colour, (stone.x, stone.y))
    if move := node.move:
        position.force(*move)


def _footprint(nodes: int, properties: int, text: int) -> int:
    return 700 * nodes + 130 * properties + 4 * text


def _text_length(record: kgs.TreeRecord) -> int:
    return len(record.name if isinstance(record, tree_record.PlayerName) else getattr(record, "text", ""))


def _check_node(number: int, nodes: int) -> None:
    if not 0 <= number < nodes:
        raise GoError(f"the game has no node {number}")


def _check_room(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise GoError(f"a game holds at most {limit:,} {what}")


def _check_property(record: kgs.TreeRecord, size: int) -> None:
    if isinstance(record, tree_record.Unknown29):
        raise GoError("record 29 is not understood, and must not be passed on")
    colour = getattr(record, "colour", Colour.BLACK)
    if colour not in PLAYERS and not (colour == Colour.NONE and isinstance(record, tree_record.SetStone)):
        raise GoError(f"colour {int(colour)} is neither black nor white")
    x, y = getattr(record, "x", None), getattr(record, "y", 0)
    if x is None or (size and (x, y) == PASS and isinstance(record, tree_record.Move)):
        return
    if not (0 <= x < size and 0 <= y < size):
        raise GoError(f"point {x},{y} is off the board" if size else "the rules must come before any point")
