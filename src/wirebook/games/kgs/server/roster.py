"""Who is in a room or a game, and keeping them told of one another."""

import math
from collections.abc import Callable, Iterable, Iterator

from wirebook.protocols import kgs

from .outbox import USERS_A_FRAME, Packet, batches
from .people import Session
from .timers import Timer
from .world import World

# Telling each of a crowd of each other one at once would take the square of its size in writes.
CROWD, GATHERING_SECONDS = 100, 0.5


class Gathering:
    """Publishes news at once or, to a crowd, together with whatever else comes within a moment."""

    def __init__(self, world: World, publish: Callable[[], None]) -> None:
        self._world, self._publish = world, publish
        self._timer = Timer(world.timers, publish)

    def publish_to(self, audience: "Roster") -> None:
        if not audience.is_crowd:
            self._publish()
        elif self._timer.due == math.inf:
            self._timer.set(self._world.now + GATHERING_SECONDS)

    def discard(self) -> None:
        """Let go of the owner, so that it is freed without the garbage collector."""
        self._timer.discard()
        self._publish = self._timer.action


class Roster:
    """All members know the same list, so none hears of the leaving of somebody whom it never saw."""

    def __init__(
        self,
        world: World,
        listing: Callable[[list[kgs.User]], kgs.server.Message],
        departure: Callable[[kgs.User], kgs.server.Message],
    ) -> None:
        self._world, self._listing, self._departure = world, listing, departure
        self._present: dict[Session, None] = {}
        self._known: dict[str, kgs.User] = {}
        self._known_list: list[Packet] = []
        self._news: dict[str, kgs.User | None] = {}  # None has left
        self._gathering = Gathering(world, self._publish)

    def __contains__(self, session: object) -> bool:
        return session in self._present

    def __iter__(self) -> Iterator[Session]:
        return iter(self._present)

    def __len__(self) -> int:
        return len(self._present)

    @property
    def is_crowd(self) -> bool:
        return len(self) > CROWD

    def add(self, session: Session) -> None:
        """Take a session in, unless it is in already, and send it the list."""
        user = session.person.user
        if session not in self:
            self.show(session)
            self._present[session] = None
        if self.is_crowd:  # all who come before the next news share one list, after their own line
            self._known_list = self._known_list or self._packets(self._known.values())
            self._world.send(session, self._listing([user]), *self._known_list)
        else:
            self._world.send(session, *self._packets((self._known | {user.name: user}).values()))

    def _packets(self, users: Iterable[kgs.User]) -> list[Packet]:
        return [Packet(self._listing(batch)) for batch in batches(list(users), USERS_A_FRAME) if batch]

    def show(self, session: Session) -> None:
        self._news[session.person.name] = session.person.user
        self._gathering.publish_to(self)

    def remove(self, session: Session) -> None:
        del self._present[session]
        self._world.send(session, self._departure(session.person.user))
        self._news[session.person.name] = None
        self._gathering.publish_to(self)

    def disband(self) -> None:
        """Each hears only of their own leaving."""
        for session in self:
            self._world.send(session, self._departure(session.person.user))
        self._present.clear()
        self._gathering.discard()

    def _publish(self) -> None:
        news, self._news, self._known_list = self._news, {}, []
        departures = []
        for name, user in news.items():
            if user:
                self._known[name] = user
            elif gone := self._known.pop(name, None):
                departures.append(self._departure(gone))
        if self._present:
            self._world.broadcast(self, *departures, *self._packets(filter(None, news.values())))
