"""Games: a record of the facts, and the edits that make the tree."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from wirebook.protocols import kgs
from wirebook.protocols.kgs import tree_record

from ... import go


class Aside(NamedTuple):
    """A stretch of a node's comment that the players may not read until their game is over."""

    node: int
    start: int
    stop: int


class Count(NamedTuple):
    score: float
    territory: int
    captures: int
    komi: float


class Billing(NamedTuple):
    """What a board's tree says of the game on it, so that a list of boards need not read their trees."""

    names: tuple[str, ...]
    ranks: tuple[int, ...]
    outcome: int | None

    @classmethod
    def of(cls, tree: go.Tree) -> "Billing":
        """A tree's ranks and results are wider than a list's, and what does not fit is left out."""
        names = {one.colour: one.name for one in tree.nodes[0].find(tree_record.PlayerName)}
        ranks = {
            one.colour: one.rank for one in tree.nodes[0].find(tree_record.PlayerRank) if one.rank < 2**8
        }
        results = (one.outcome for node in tree.nodes for one in node.find(tree_record.Result))
        return cls(
            tuple(names.get(colour, "")[:50] for colour in go.PLAYERS),
            tuple(ranks.get(colour, 0) for colour in go.PLAYERS),
            next((outcome for outcome in results if abs(outcome) < 2**15), None),
        )


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """All of a game but its tree. People are named by id, and in a pair Black comes first."""

    id: int
    channel: int | None  # None once it has closed
    room: int
    kind: int  # a `kgs.Gametype` that is not private
    size: int = 0
    handicap: int = 0
    komi: float = 0
    moves: int | None = None  # so that it can be listed without its tree
    kept: bool = False  # it stays on record when it closes
    in_private_room: bool = False
    private_for: set[int] = set()  # it is private while any of its hosts wants that
    allowed: set[int] = set()
    quiet: bool = False
    unused_since: float | None = None

    # A board with an owner.
    owner: int | None = None
    source: int | None = None  # the game that it is a copy of
    uploaded: bool = False
    billing: Billing | None = None

    # A match between two players.
    players: tuple[int, ...] = ()
    ranks: tuple[int, ...] = ()
    host: int | None = None  # whose offer it was
    clocks: tuple[go.Reading, ...] = ()
    away: list[float] = msgspec.field(default_factory=lambda: [0.0, 0.0])
    deserters: set[int] = set()  # colours that may not claim until both players are back
    counting: bool = False
    count_id: int = 0
    agreed: set[int] = set()  # colours
    count: tuple[Count, ...] = ()
    outcome: int | None = None
    last_node: int | None = None
    played_nodes: int = 0  # the nodes from here on were added in review

    @property
    def hosts(self) -> tuple[int, ...]:
        return self.players if self.owner is None else (self.owner,)

    @property
    def hidden(self) -> bool:
        return self.in_private_room or bool(self.private_for)

    def invites(self, person: int | None) -> bool:
        return person in self.hosts or person in self.allowed


_decode = msgspec.json.Decoder(Record).decode


class Games:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, record: Record) -> None:
        black, white = record.players or (None, None)
        insert = "INSERT INTO games (id, black, white, owner) VALUES (?, ?, ?, ?)"
        self._db.execute(insert, (record.id, black, white, record.owner))
        self.save(record)

    def save(self, record: Record) -> None:
        self._db.execute(
            "UPDATE games SET open = ?, kept = ?, record = ? WHERE id = ?",
            (record.channel is not None, record.kept, msgspec.json.encode(record).decode(), record.id),
        )

    def delete(self, record: Record) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", (record.id,))

    def _select(self, condition: str, *arguments: object) -> Iterator[Record]:
        return (
            _decode(text)
            for [text] in self._db.execute(f"SELECT record FROM games WHERE {condition}", arguments)
        )

    def find(self, id: int) -> Record | None:
        return next(self._select("id = ?", id), None) if 0 <= id < 2**63 else None

    def open(self) -> list[Record]:
        return list(self._select("open"))

    def kept(self) -> Iterator[Record]:
        return self._select("kept")

    def of(self, person: int, before: int) -> Iterator[Record]:
        """Somebody's kept games, the latest first."""
        condition = "kept AND (black = ? OR white = ? OR owner = ?) AND id < ? ORDER BY id DESC"
        return self._select(condition, person, person, person, min(before, 2**63 - 1))

    def saved_by(self, owner: int) -> int:
        return int(
            self._db.execute("SELECT count(*) FROM games WHERE kept AND owner = ?", (owner,)).fetchone()[0]
        )

    def tree(self, id: int) -> go.Tree:
        tree = go.Tree()
        for [frame] in self._db.execute("SELECT frame FROM edits WHERE game = ? ORDER BY rowid", (id,)):
            edit = kgs.server.decode(frame)
            assert isinstance(edit, kgs.server.UpdTree)
            tree.restore(edit.tree)
        return tree

    def add_edit(self, id: int, frame: bytes) -> None:
        self._db.execute("INSERT INTO edits VALUES (?, ?)", (id, frame))

    def replace_edits(self, id: int, tree: go.Tree) -> None:
        """Store the tree as it stands, in place of its history."""
        self._db.execute("DELETE FROM edits WHERE game = ?", (id,))
        for piece in go.split(tree.records()):
            self.add_edit(id, kgs.encode(kgs.server.UpdTree(channel=0, tree=piece)))

    def asides(self, id: int) -> Iterable[Aside]:
        query = "SELECT node, start, stop FROM asides WHERE game = ? ORDER BY node, start"
        return map(Aside._make, self._db.execute(query, (id,)))

    def add_aside(self, id: int, aside: Aside) -> None:
        self._db.execute("INSERT INTO asides VALUES (?, ?, ?, ?)", (id, *aside))
