"""The server's state, which every request works on."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from wirebook.protocols import kgs

from .limits import HOUR, MEGABYTE, MINUTE, Limits
from .outbox import Outbox
from .people import SERVER_NAME, Joined, Person, Session
from .storage import Store
from .throttle import Throttle
from .timers import Timers


class World:
    def __init__(self, store: Store, limits: Limits, now: float) -> None:
        self.store, self.limits = store, limits
        self.now = self.started_at = now
        self.outbox = Outbox()
        self.send, self.broadcast = self.outbox.send, self.outbox.broadcast
        self.timers = Timers()

        self.connections: Counter[str] = Counter()  # by address
        self.online: dict[int, Session] = {}  # by person
        self.followers: dict[str, list[Session]] = {}  # by name, in lower case
        # By channel, under their class and each of its bases: `places[object]` has them all.
        self.places: defaultdict[type, dict[int, Joined]] = defaultdict(dict)
        self.tree_bytes = 0  # the footprints of the open games' trees

        self.guesses_by_account = Throttle(free=3, longest_pause=MINUTE)
        self.guesses_by_address = Throttle(free=50, longest_pause=5)
        self.registrations = Throttle(free=limits.registrations_per_address, longest_pause=HOUR / 2)
        self.peaks: Counter[str] = Counter()
        self.packets_in = self.bytes_in = 0

    @property
    def largest_tree(self) -> float:
        """When memory is short, a game of ordinary size may still grow, and no other."""
        return MEGABYTE if self.tree_bytes > self.limits.memory_megabytes * MEGABYTE else math.inf

    def new_channel(self) -> int:
        """Numbers go round, across restarts too, so that each rests as long as it can between uses."""
        channel = self.store.counter("channel") % 0xFFFF + 1
        while channel in self.places[object]:
            channel = channel % 0xFFFF + 1
        self.store.set_counter("channel", channel)
        return channel

    def new_game_id(self) -> int:
        id = max(timestamp(self.now), self.store.counter("game") + 1)
        self.store.set_counter("game", id)
        return id

    def note_peak(self, name: str, count: int) -> None:
        self.peaks[name] = max(self.peaks[name], count)

    def announce(self, person: Person) -> None:
        """If anything that others see of a person has changed, tell those who see them."""
        before = person.user.flags
        if not person.refresh():
            return
        if session := person.session:
            for place in session.places:
                place.show_member(session)
        changed = before ^ person.user.flags
        if changed & (kgs.UserFlag.ONLINE | kgs.UserFlag.PLAYING):
            event = kgs.Event.PRESENCE if changed & kgs.UserFlag.ONLINE else kgs.Event.PLAYING
            self.broadcast(self.followers_of(person), kgs.server.NotifyEvent(event=event, user=person.user))

    def hint(self, sessions: Iterable[Session], event: str, channel: int, text: object = "") -> None:
        """Tell the page what the protocol has no message for, as chat to nobody: `time_added 12: 60`."""
        line = kgs.server.MsgChat(name=SERVER_NAME, name2="", message=f"{event} {channel}: {text}")
        self.broadcast((session for session in sessions if session.browser), line)

    def followers_of(self, person: Person) -> list[Session]:
        return self.followers.get(person.name.lower(), [])

    def unfollow(self, session: Session, name: str) -> None:
        session.following.remove(name)
        self.followers[name].remove(session)
        if not self.followers[name]:
            del self.followers[name]

    def end(self, session: Session, farewell: kgs.server.Message | None = None) -> None:
        """Close a connection, and take its user out of everything."""
        if session.closed:
            return
        session.closed = True
        session.timer.discard()
        self.connections[session.address] -= 1
        if not self.connections[session.address]:
            del self.connections[session.address]
        if farewell:
            self.send(session, farewell)
        self.outbox.close(session)
        if not session.logged_in:
            return
        for name in list(session.following):
            self.unfollow(session, name)
        for place in list(session.places):
            place.leave(session)
        del self.online[session.person.id]
        session.person.session = None
        self.announce(session.person)


def timestamp(seconds: float) -> int:
    return round(seconds * 1000)
