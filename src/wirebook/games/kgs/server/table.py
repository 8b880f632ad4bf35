"""What an offer and a game have in common: a line in the list of a room."""

from abc import abstractmethod

from wirebook.protocols import kgs

from .people import Person, Session
from .place import Place
from .room import Room
from .roster import Roster

PRIVATE = 0x80  # in a `kgs.Gametype`


class Table(Place):
    def __init__(self, room: Room, channel: int) -> None:
        members = Roster(
            room.world,
            listing=lambda users: kgs.server.UpdObservers(channel=channel, users=users),
            departure=lambda user: kgs.server.DelObserver(channel=channel, name=user.name),
        )
        super().__init__(room.world, channel, members)
        self.room = room
        self.world.note_peak("games", len(Table.all(self.world)))

    @abstractmethod
    def line(self) -> kgs.Game: ...

    @abstractmethod
    def move_to(self, room: Room) -> None:
        """Its room is closing."""

    @abstractmethod
    def _welcome(self, session: Session) -> None:
        """Give a newcomer what follows the list of members."""

    @property
    def private(self) -> bool:
        return False

    def admits(self, person: Person) -> bool:
        return self.room.admits(person)

    def join(self, session: Session) -> None:
        """A 2004 client adds a second tree to the first, so a member is welcomed only once."""
        is_new, starts_afresh = session not in self.members, self.channel in session.forgotten
        session.forgotten.discard(self.channel)
        if starts_afresh and not is_new:  # in case it still has the tree after all
            self.world.send(session, kgs.server.DelObserver(channel=self.channel, name=session.person.name))
        super().join(session)
        if is_new or starts_afresh:
            self._welcome(session)
        else:
            self.show_line(session)

    def show_line(self, session: Session) -> None:
        self.world.send(session, kgs.server.UpdGame(channel=self.channel, game=self.line()))

    def close(self) -> None:
        aware = dict.fromkeys([*self.members, *(one for one in self.room.members if self.admits(one.person))])
        self.disband()  # the 2004 client must be out of a game before it hears that it is gone
        self.world.broadcast(aware, kgs.server.DelGame(channel=self.channel))
        self.room.remove_table(self)
        self.release_channel()
