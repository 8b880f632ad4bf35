"""A room: who is in it, and its list of games."""

from typing import Protocol

from wirebook.protocols import kgs

from .outbox import GAMES_A_FRAME, Packet, batches
from .people import Person, Session
from .place import Place
from .roster import GATHERING_SECONDS, Gathering, Roster
from .storage import Charter
from .world import World


class Listed(Protocol):
    """An offer or a game, as far as its room needs to know."""

    channel: int

    @property
    def private(self) -> bool: ...

    def line(self) -> kgs.Game: ...

    def admits(self, person: Person) -> bool: ...

    def move_to(self, room: "Room") -> None: ...


class Room(Place):
    def __init__(self, world: World, charter: Charter) -> None:
        members = Roster(
            world,
            listing=lambda users: kgs.server.JoinRoom(channel=charter.channel, users=users),
            departure=lambda user: kgs.server.PartRoom(channel=charter.channel, user=user),
        )
        super().__init__(world, charter.channel, members)
        self.charter = charter
        self.tables: dict[int, Listed] = {}
        self._changed_tables: dict[int, Listed] = {}
        self._public_list: list[Packet] = []
        self._list_expires = 0.0
        self._gathering = Gathering(world, self._publish)
        world.note_peak("rooms", len(Room.all(world)))

    @property
    def private(self) -> bool:
        return bool(self.charter.flags & (kgs.RoomFlag.PRIVATE | kgs.RoomFlag.ADMIN))

    def run_by(self, person: Person) -> bool:
        return person.admin or person.id == self.charter.owner

    def admits(self, person: Person) -> bool:
        return not self.private or self.run_by(person) or person.id in self.charter.allowed

    def line(self) -> kgs.Room:
        return kgs.Room(
            channel=self.channel,
            flags=kgs.RoomFlag(self.charter.flags),
            group=kgs.RoomGroup(self.charter.group),
            users=min(len(self.members), 0xFFFF),
            games=len(self.tables),
            name=self.charter.name,
        )

    def tell_admitted(self, message: kgs.server.Message) -> None:
        """To all who have the room in their list, whether or not they are in it."""
        self.world.broadcast((one for one in self.world.online.values() if self.admits(one.person)), message)

    def join(self, session: Session) -> None:
        super().join(session)
        self.list_games(session)

    def list_games(self, session: Session) -> None:
        """After a restart everyone comes at once, so a crowd's newcomers share one list for a moment."""
        if self.world.now >= self._list_expires or not self.members.is_crowd:
            self._public_list = self._listing([one for one in self.tables.values() if not one.private])
            self._list_expires = self.world.now + GATHERING_SECONDS
        private = [table for table in self.tables.values() if table.private and table.admits(session.person)]
        if packets := self._public_list + self._listing(private):
            self.world.send(session, *packets)
        else:
            self.world.send(session, kgs.server.UpdGames(channel=self.channel, games=[]))

    def _listing(self, tables: list[Listed]) -> list[Packet]:
        frames = filter(None, batches([table.line() for table in tables], GAMES_A_FRAME))
        return [Packet(kgs.server.UpdGames(channel=self.channel, games=games)) for games in frames]

    def show_table(self, table: Listed, at_once_to: Session | None = None) -> None:
        if at_once_to and at_once_to in self.members and self.members.is_crowd:
            self.world.send(at_once_to, kgs.server.UpdGames(channel=self.channel, games=[table.line()]))
        self.tables[table.channel] = self._changed_tables[table.channel] = table
        if table.private:  # it may have been public until now
            self._list_expires = 0
        self._gathering.publish_to(self.members)

    def remove_table(self, table: Listed) -> None:
        del self.tables[table.channel]
        self._changed_tables.pop(table.channel, None)
        self._list_expires = 0

    def _publish(self) -> None:
        self._list_expires = 0
        public = [table for table in self._changed_tables.values() if not table.private]
        self.world.broadcast(self.members, *self._listing(public))
        for table in self._changed_tables.values():
            if table.private:
                admitted = [member for member in self.members if table.admits(member.person)]
                self.world.broadcast(
                    admitted, kgs.server.UpdGames(channel=self.channel, games=[table.line()])
                )
        self._changed_tables.clear()

    def close(self, successor: "Room") -> None:
        self.disband()
        for table in list(self.tables.values()):
            table.move_to(successor)
        self.release_channel()
        self._gathering.discard()
        self.world.store.rooms.delete(self.charter)
        self.tell_admitted(kgs.server.DelRoom(channel=self.channel))


def main_room(world: World) -> Room:
    """The room that clients join by themselves. A new server makes it."""
    for room in Room.all(world).values():
        if room.charter.flags & kgs.RoomFlag.DEFAULT:
            return room
    description = "Welcome. Offer a game, take up an offer, or watch."
    charter = Charter(world.new_channel(), "Main", description, flags=int(kgs.RoomFlag.DEFAULT))
    world.store.rooms.save(charter)
    return Room(world, charter)
