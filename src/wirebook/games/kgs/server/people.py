"""Users, and the connections through which they speak."""

from dataclasses import dataclass, field
from typing import Protocol

from wirebook.protocols import kgs
from wirebook.protocols.kgs import UserFlag

from .ratings import Rating
from .timers import Timer

SERVER_NAME = "kgsd"
NOBODY = kgs.User(name="")


class Joined(Protocol):
    """A room, an offer or a game, as far as a session in it needs to know."""

    def show_member(self, session: "Session") -> None: ...

    def leave(self, session: "Session") -> None: ...


class Hosted(Protocol):
    """A game, as far as its player or owner needs to know."""

    def occupies(self, person: "Person") -> bool: ...


@dataclass(eq=False)
class Person:
    """An account or a guest. Rights belong to the id: the next guest of the same name is somebody else."""

    id: int
    name: str
    guest: bool
    admin: bool = False
    shows_email: bool = False
    has_picture: bool = False
    rating: Rating | None = None
    session: "Session | None" = None
    games: list[Hosted] = field(default_factory=list)  # the open ones that they play or own
    user: kgs.User = NOBODY

    def __post_init__(self) -> None:
        self.refresh()

    @property
    def playing(self) -> bool:
        return any(game.occupies(self) for game in self.games)

    def refresh(self) -> bool:
        """Bring `user`, which is how others see them, up to date. Say whether it has changed."""
        session, rating = self.session, self.rating
        flags = {
            UserFlag.GUEST: self.guest,
            UserFlag.ADMIN: self.admin,
            UserFlag.PRIVATE_EMAIL: not self.guest and not self.shows_email,
            UserFlag.HAS_PICTURE: self.has_picture,
            UserFlag.RANKED: rating,
            UserFlag.RANK_SETTLED: rating and rating.settled,
            UserFlag.ONLINE: session,
            UserFlag.ROBOT: session and session.robot,
            UserFlag.IDLE: session and session.idle,
            UserFlag.PLAYING: self.playing,
        }
        held = UserFlag(sum(flag for flag, holds in flags.items() if holds))
        before, self.user = self.user, kgs.User(name=self.name, flags=held, rank=rating.rank if rating else 0)
        return self.user != before


@dataclass(eq=False)
class Session:
    """One connection. Until it has logged in, it has no `person`."""

    address: str  # as limits count it: an IPv4 address or an IPv6 /64
    active_at: float
    person: Person = field(init=False)
    timer: Timer = field(init=False)
    logged_in: bool = False
    closed: bool = False
    hashing: bool = False
    ours: bool = False  # its login named it a Wirebook client
    browser: bool = False  # it is the page, which is told more than the protocol can say
    robot: bool = False
    idle: bool = False
    warned: bool = False
    token: int = 0
    password: str | None = None  # as stored when it logged in, or as it has set it since
    gave_password_at: float | None = None  # never, if it came in by a resume token
    paid_until: float = 0  # when the requests so far would end, were they spaced at the allowed rate
    places: list[Joined] = field(default_factory=list)
    forgotten: set[int] = field(default_factory=set)  # channels that a 2004 client may have closed unsaid
    following: set[str] = field(default_factory=set)

    def is_called(self, name: str) -> bool:
        return name.lower() == self.person.name.lower()
