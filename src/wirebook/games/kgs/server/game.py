"""A board with a tree on it. By itself it is a demonstration or a review; `Match` adds two players."""

import math
import time
from collections.abc import Collection, Iterable
from functools import partial
from typing import Self

from wirebook.protocols import kgs
from wirebook.protocols.kgs import GameFlag, tree_record

from .. import go
from .feed import Feed
from .people import NOBODY, Person, Session
from .room import Room
from .storage import Billing, Record
from .table import PRIVATE, Table
from .timers import Timer
from .world import World

SELECTIONS = (tree_record.SelectNode, tree_record.SetCurrent)


class Game(Table):
    def __init__(self, room: Room, record: Record) -> None:
        """Open a game that is in storage."""
        assert record.channel is not None
        super().__init__(room, record.channel)
        self.record = record
        self._feed: Feed | None = None
        self.hosts = [self.world.store.accounts.person(id) for id in record.hosts]
        self.owner = self.teacher = None if record.players else self.hosts[0]
        self._review: Game | None = None  # the latest that somebody started from here
        self._expiry = Timer(self.world.timers, self.expire)
        room.tables[self.channel] = self
        for person in self.hosts:
            person.games.append(self)

    @classmethod
    def hosted_by(cls, person: Person) -> list[Self]:
        return [game for game in person.games if isinstance(game, cls)]

    @classmethod
    def of(cls, world: World, record: Record) -> Self | None:
        """The game of a stored record, if it is open."""
        return None if record.channel is None else cls.all(world).get(record.channel)

    @property
    def feed(self) -> Feed:
        """It is read from storage when first needed, so that a server with many open games starts at once."""
        self._feed = self._feed or Feed(self.world, self.record.id, self.channel)
        return self._feed

    @property
    def tree(self) -> go.Tree:
        return self.feed.tree

    @property
    def live(self) -> bool:
        """Whether two players have yet to finish it."""
        return False

    @property
    def private(self) -> bool:
        return bool(self.record.private_for)

    def occupies(self, person: Person) -> bool:
        """Whether it keeps this person from starting another game."""
        return False

    def run_by(self, person: Person) -> bool:
        return person in self.hosts

    def admits(self, person: Person) -> bool:
        return self.record.invites(person.id) or (not self.private and self.room.admits(person))

    def edited_by(self, person: Person) -> bool:
        return person is self.teacher if self.teacher else not self.live and person in self.hosts

    def line(self) -> kgs.Game:
        black, white = [player.user for player in self.hosts] if self.record.players else (NOBODY, NOBODY)
        record, (moves, flags) = self.record, self._progress()
        return kgs.Game(
            channel=self.channel,
            type=gametype(self.record),
            black=black,
            white=white,
            owner=self.owner.user if self.owner else NOBODY,
            size=record.size,
            handicap=record.handicap,
            komi=record.komi,
            moves=moves,
            flags=flags,
            observers=len(self.members),
            saved=self.record.kept,
        )

    def _progress(self) -> tuple[int, GameFlag]:
        return self._moves, GameFlag.UPLOADED if self.record.uploaded else GameFlag(0)

    @property
    def _moves(self) -> int:
        return self._move_number() if self._feed or self.record.moves is None else self.record.moves

    def _move_number(self) -> int:
        return len(self.tree.line()) - 1

    def save(self) -> None:
        record = self.record
        record.moves = self._moves
        if self._feed:
            rules = self.tree.rules
            record.size, record.handicap, record.komi = rules.size, rules.handicap, rules.komi
            record.billing = Billing.of(self.tree) if self.owner else None
        self.world.store.games.save(record)

    def keep(self) -> None:
        self.record.kept = True
        self.update()

    def update(self) -> None:
        """Store a change to the game's line, and tell those in the game and in its room."""
        self.save()
        self.tell(kgs.server.UpdGame(channel=self.channel, game=self.line()))
        self.room.show_table(self)

    def _welcome(self, session: Session) -> None:
        self.show_line(session)
        self.send_tree(session)
        self.mind_expiry()

    def send_tree(self, session: Session) -> None:
        self.feed.start(session, with_asides=not (self.live and session.person in self.hosts))
        self.send_piece(session)

    def send_piece(self, session: Session) -> None:
        self.feed.send_piece(session)
        if not self.feed.is_loading(session):
            self.world.send(session, *self._state(session))
            self._hint_state(session)

    def _hint_state(self, session: Session) -> None:
        if self.record.kind == kgs.Gametype.TEACHING and session.person.id == self.record.host:
            self.world.hint([session], "may_teach", self.channel)
        self._hint_review([session])

    def point_to(self, review: "Game") -> None:
        """Let those who are here follow a review of this game, unless it is still being played."""
        if not self.live:
            self._review = review
            self._hint_review(self.members)

    def _hint_review(self, sessions: Iterable[Session]) -> None:
        if (review := self._review) and review.owner and review.record.channel is not None:
            admitted = [session for session in sessions if review.admits(session.person)]
            self.world.hint(admitted, "reviewed", self.channel, f"{review.owner.name} {review.record.id}")

    def _state(self, session: Session) -> list[kgs.server.Message]:
        """What a client needs to know once it has the tree."""
        state: list[kgs.server.Message] = []
        if self.teacher:
            state.append(kgs.server.SetTeacher(channel=self.channel, name=self.teacher.name))
        if self.record.quiet:
            state.append(kgs.server.SetQuiet(channel=self.channel, quiet=True))
        return state

    def change(self, records: list[kgs.TreeRecord]) -> None:
        self.feed.change(records, self.members)
        self._changed_for(self.members)
        if not self.record.kept and not all(isinstance(record, SELECTIONS) for record in records):
            self.keep()  # work is never lost for want of saving it

    def comment(self, person: Person, text: str) -> None:
        if self.live and person not in self.hosts and person is not self.teacher:
            observers = {member: None for member in self.members if member.person not in self.hosts}
            self.feed.add_aside(signed(person, text), observers)
            self._changed_for(observers)
        else:
            self.change(self.tree.comment_records(signed(person, text)))

    def _changed_for(self, audience: Collection[Session]) -> None:
        for session in self.feed.stragglers():
            self.feed.forget(session)
            Timer(self.world.timers, partial(self.world.end, session)).set(self.world.now)

    def set_teacher(self, person: Person | None) -> None:
        self.teacher = person or self.owner
        self.tell(kgs.server.SetTeacher(channel=self.channel, name=self.teacher.name if self.teacher else ""))

    def set_privacy(self, private_for: set[int]) -> None:
        self.record.private_for = private_for
        self.update()
        self.turn_away([*self.members, *self.room.members])

    def turn_away(self, sessions: list[Session]) -> None:
        """Those of them who may no longer see the game leave it, and lose it from their lists."""
        outsiders = dict.fromkeys(session for session in sessions if not self.admits(session.person))
        for session in outsiders:
            if session in self.members:
                self.leave(session)
        self.world.broadcast(outsiders, kgs.server.DelGame(channel=self.channel))

    def move_to(self, room: Room) -> None:
        self.room.remove_table(self)
        if self.room.private:
            self.record.private_for = set(self.record.hosts)
        self.room, self.record.room, self.record.in_private_room = room, room.channel, room.private
        self.update()
        self.turn_away(list(self.members))

    def leave(self, session: Session) -> None:
        super().leave(session)
        self.feed.forget(session)
        if session.person is self.teacher is self.owner:
            self.tell(kgs.server.OwnerLeft(channel=self.channel))
        elif session.person is self.teacher:
            self.tell(kgs.server.TeacherLeft(channel=self.channel))
            self.set_teacher(None)
        self.mind_expiry()

    @property
    def _unused(self) -> bool:
        return not self.members

    def mind_expiry(self) -> None:
        """Start or stop the wait after which an unused game closes."""
        since = (self.record.unused_since or self.world.now) if self._unused else None
        self._expiry.set(math.inf if since is None else self._closing_time(since))
        if since != self.record.unused_since:
            self.record.unused_since = since
            self.save()

    def _closing_time(self, unused_since: float) -> float:
        return self.world.now + self.world.limits.linger_seconds

    def expire(self) -> None:
        self.close()

    def close(self) -> None:
        super().close()
        self._expiry.discard()
        footprint = self.tree.footprint  # this may read the tree, and so add it to the sum
        self.world.tree_bytes -= footprint
        for person in self.hosts:
            person.games.remove(self)
        self.record.channel = self.record.unused_since = None
        if self.record.kept:
            self.feed.compact()
            self.save()
        else:
            self.world.store.games.delete(self.record)


def store_new(world: World, record: Record, tree: go.Tree) -> None:
    """Put a new game in storage, with its id in the root so that clients can ask for it again."""
    facts: list[kgs.TreeRecord] = [tree_record.GameId(text=str(record.id))]
    if not tree.nodes[0].find(tree_record.Date):
        facts.append(tree_record.Date(text=time.strftime("%Y-%m-%d", time.gmtime(world.now))))
    tree.apply([tree_record.SelectNode(node=0), *facts, tree_record.SelectNode(node=tree.current)])
    world.store.games.add(record)
    world.store.games.replace_edits(record.id, tree)


def gametype(record: Record) -> kgs.Gametype:
    return kgs.Gametype(record.kind | (PRIVATE if record.private_for else 0))


def signed(person: Person, text: str) -> str:
    """Later lines are indented, so that none can pass for somebody else's."""
    lines = "\n  ".join(text.splitlines())
    return f"{person.name} [{go.rank_name(person.user.rank)}]: {lines}\n"
