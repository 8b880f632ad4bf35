"""Listing, making, joining and talking in rooms."""

from collections.abc import Iterable

from wirebook import replace
from wirebook.protocols import kgs
from wirebook.protocols.kgs import RoomFlag, client, server

from ..game import Game
from ..offer import Offer
from ..outbox import ROOMS_A_FRAME, batches
from ..people import Person, Session
from ..room import Room
from ..storage import Charter
from ..table import Table
from ..world import World
from .checks import bounded, check_may_join, joined_room, known_person, open_room, speech
from .routing import Refusal, handles

MAX_NAME, MAX_DESCRIPTION = 50, 2000  # characters


def send_rooms(world: World, session: Session, rooms: Iterable[Room]) -> None:
    for lines in batches([room.line() for room in rooms if room.admits(session.person)], ROOMS_A_FRAME):
        world.send(session, server.UpdRooms(rooms=lines))


@handles(client.ListRooms)
def list_rooms(world: World, session: Session, request: client.ListRooms) -> None:
    send_rooms(
        world, session, [room for room in Room.all(world).values() if room.charter.group == request.group]
    )


@handles(client.ReqUpdRooms)
def show_room(world: World, session: Session, request: client.ReqUpdRooms) -> None:
    send_rooms(world, session, [open_room(world, session, request.channel)])


@handles(client.ReqDesc)
def describe_room(world: World, session: Session, request: client.ReqDesc) -> None:
    charter = open_room(world, session, request.channel).charter
    owner = "" if charter.owner is None else world.store.accounts.person(charter.owner).name
    world.send(
        session, server.DescRoom(channel=charter.channel, owner=owner, description=charter.description)
    )


@handles(client.ReqGames)
def list_games(world: World, session: Session, request: client.ReqGames) -> None:
    joined_room(world, session, request.channel).list_games(session)


@handles(client.NewRoom)
def make_room(world: World, session: Session, request: client.NewRoom) -> None:
    person, limits, charters = (
        session.person,
        world.limits,
        [room.charter for room in Room.all(world).values()],
    )
    description = bounded(request.description, "A room's description", MAX_DESCRIPTION)
    if person.guest:
        raise Refusal("A guest must register to make a room")
    name = _free_name(request.name, charters)
    if request.group not in list(kgs.RoomGroup):
        raise Refusal(f"There is no group of rooms number {request.group}")
    if len(charters) >= limits.rooms:
        raise Refusal("The server has as many rooms as it can hold")
    if not person.admin and sum(charter.owner == person.id for charter in charters) >= limits.rooms_per_user:
        raise Refusal(f"You may own {limits.rooms_per_user} rooms at most")
    check_may_join(world, session)
    flags = request.flags & (RoomFlag.PRIVATE | RoomFlag.ADMIN if person.admin else RoomFlag.PRIVATE)
    charter = Charter(world.new_channel(), name, description, int(request.group), int(flags), person.id)
    charter.after_game = world.store.counter("game")
    room = Room(world, charter)
    world.store.rooms.save(room.charter)
    room.tell_admitted(server.UpdRooms(rooms=[replace(room.line(), users=1)]))  # its maker
    room.join(session)


def rename_room(world: World, room: Room, name: str) -> None:
    room.charter.name = _free_name(name, [one.charter for one in Room.all(world).values() if one is not room])
    world.store.rooms.save(room.charter)
    room.tell_admitted(server.UpdRooms(rooms=[room.line()]))


def _free_name(name: str, others: list[Charter]) -> str:
    name = " ".join(bounded(name, "A room's name", MAX_NAME).split())
    if not name or any(charter.name.casefold() == name.casefold() for charter in others):
        raise Refusal("A room needs a name of its own")
    return name


@handles(client.JoinRoom)
def join_room(world: World, session: Session, request: client.JoinRoom) -> None:
    room = open_room(world, session, request.channel)
    if session not in room.members:
        check_may_join(world, session)
    room.join(session)


@handles(client.PartRoom)
def leave_room(world: World, session: Session, request: client.PartRoom) -> None:
    room = joined_room(world, session, request.channel)
    if session.is_called(request.name) or not request.name:
        _leave(room, session)
        return
    if not room.run_by(session.person):
        raise Refusal("Only the room's owner may send somebody out")
    person = known_person(world, request.name)
    if room.run_by(person):
        raise Refusal(f"{person.name} cannot be sent out")
    _send_out(world, room, person)


def _leave(room: Room, session: Session) -> None:
    """An offer would stay live where its owner no longer sees it, unless it is listed everywhere.

    A 2004 client keeps a window open for it.
    """
    for offer in Offer.joined_by(session) if session.ours else ():
        if offer.owner is session and offer.room is room and not offer.is_global:
            offer.close()
    room.leave(session)


def _send_out(world: World, room: Room, person: Person) -> None:
    was_admitted = room.admits(person)
    room.charter.allowed.discard(person.id)
    world.store.rooms.save(room.charter)
    if not (session := person.session):
        return
    if session in room.members:
        _leave(room, session)
    if was_admitted and not room.admits(person):
        for table in [table for table in Table.joined_by(session) if table.room is room]:
            table.turn_away([session]) if isinstance(table, Game) else table.leave(session)
        world.send(session, server.DelRoom(channel=room.channel))


@handles(client.MsgRoom)
def speak(world: World, session: Session, request: client.MsgRoom) -> None:
    room = joined_room(world, session, request.channel)
    room.tell(server.MsgRoom(channel=room.channel, name=session.person.name, message=speech(request.message)))
