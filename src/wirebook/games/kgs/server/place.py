"""What rooms, offers and games have in common: a channel, and people who have joined it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Self, cast

from wirebook.protocols import kgs

from .people import Person, Session
from .roster import Roster
from .world import World


class Place(ABC):
    """The world and its sessions hold places of any class. Ask a class for its own: `Room.all(world)`."""

    def __init__(self, world: World, channel: int, members: Roster) -> None:
        self.world, self.channel, self.members = world, channel, members
        for kind in type(self).__mro__:
            world.places[kind][channel] = self

    @classmethod
    def all(cls, world: World) -> Mapping[int, Self]:
        """Those that are open, by channel."""
        return cast(Mapping[int, Self], world.places[cls])

    @classmethod
    def joined_by(cls, session: Session) -> list[Self]:
        return [place for place in session.places if isinstance(place, cls)]

    @abstractmethod
    def admits(self, person: Person) -> bool: ...

    @abstractmethod
    def run_by(self, person: Person) -> bool: ...

    def tell(self, message: kgs.server.Message) -> None:
        self.world.broadcast(self.members, message)

    def join(self, session: Session) -> None:
        if session not in self.members:
            session.places.append(self)
        self.members.add(session)

    def show_member(self, session: Session) -> None:
        self.members.show(session)

    def leave(self, session: Session) -> None:
        self.members.remove(session)
        session.places.remove(self)

    def disband(self) -> None:
        for session in self.members:
            session.places.remove(self)
        self.members.disband()

    def release_channel(self) -> None:
        for kind in type(self).__mro__:
            del self.world.places[kind][self.channel]
