"""Joining and leaving games, commenting, and who may do either."""

from wirebook.protocols.kgs import client, server

from ..game import Game
from ..match import Match
from ..offer import Offer
from ..people import Person, Session
from ..room import Room
from ..table import Table
from ..world import World
from .checks import check_may_join, hosted_game, joined_game, joined_room, joined_table, known_person, speech
from .rooms import send_rooms
from .routing import Refusal, handles

MAX_COMMENT = 32_767  # characters: all that a frame can bring
MAX_ALLOWED = 1000


def enter(world: World, session: Session, table: Table) -> None:
    if not table.admits(session.person):
        raise Refusal("That game is private", server.PrivateGame())
    if session not in table.members and not table.run_by(session.person):
        check_may_join(world, session)
    table.join(session)


@handles(client.JoinGame)
def join_game(world: World, session: Session, request: client.JoinGame) -> None:
    if request.channel not in Table.all(world):
        raise Refusal("There is no such game")
    enter(world, session, Table.all(world)[request.channel])


@handles(client.GetTree)
def send_more_of_tree(world: World, session: Session, request: client.GetTree) -> None:
    """The server knows what it has sent, so it needs no count of nodes from the client."""
    game = joined_game(world, session, request.channel)
    if not game.feed.is_loading(session):
        raise Refusal("You have the whole tree")
    game.send_piece(session)


@handles(client.PartGame)
def leave_game(world: World, session: Session, request: client.PartGame) -> None:
    table = joined_table(world, session, request.channel)
    if session.is_called(request.name) or not request.name:
        table.leave(session)
        return
    if not (table.run_by(session.person) or session.person.admin):
        raise Refusal("Only the game's players or owner may send somebody out")
    person = known_person(world, request.name)
    if table.run_by(person):
        raise Refusal(f"{person.name} cannot be sent out of their own game")
    was_admitted = table.admits(person)
    if person.session and person.session in table.members:
        table.leave(person.session)
    if isinstance(table, Game):
        table.record.allowed.discard(person.id)
        table.save()
        table.turn_away([person.session] if person.session and was_admitted else [])


def check_may_speak(game: Game, person: Person) -> None:
    if game.record.quiet and not (game.record.invites(person.id) or person is game.teacher):
        raise Refusal(
            "The game is quiet: only those who run it may speak", server.GameError(channel=game.channel)
        )


@handles(client.MsgGame)
def comment(world: World, session: Session, request: client.MsgGame) -> None:
    game = joined_game(world, session, request.channel)
    check_may_speak(game, session.person)
    game.comment(session.person, speech(request.message, MAX_COMMENT))


@handles(client.MoreComments)
def send_more_comments(world: World, session: Session, request: client.MoreComments) -> None:
    game = joined_game(world, session, request.channel)
    if game.live:
        raise Refusal("The observers' comments are for after the game")
    if game.feed.is_loading(session):
        raise Refusal("Fetch the rest of the tree first")
    game.feed.reveal(session, request.node)


@handles(client.ReqResult)
def show_result(world: World, session: Session, request: client.ReqResult) -> None:
    offer = Offer.all(world).get(request.channel)
    if offer and offer.admits(session.person):
        world.send(session, offer.preview())
        return
    game = joined_game(world, session, request.channel)
    world.send(session, *(game.final_result() if isinstance(game, Match) else ()))
    world.send(
        session,
        server.UpdGame(channel=game.channel, game=game.line()),
        server.ReqResult(channel=game.channel),
    )


@handles(client.SetQuiet)
def set_quiet(world: World, session: Session, request: client.SetQuiet) -> None:
    game = hosted_game(world, session, request.channel)
    game.record.quiet = request.quiet
    game.save()
    game.tell(server.SetQuiet(channel=game.channel, quiet=request.quiet))


@handles(client.SetPrivacy)
def set_privacy(world: World, session: Session, request: client.SetPrivacy) -> None:
    """Either player can close a game. It opens only when nobody wants it closed any more."""
    game = hosted_game(world, session, request.channel)
    wanting, me = game.record.private_for, {session.person.id}
    game.set_privacy(wanting | me if request.private else wanting - me)


@handles(client.AllowUser)
def allow_user(world: World, session: Session, request: client.AllowUser) -> None:
    channel = request.channel
    if channel in Room.all(world):
        room = joined_room(world, session, channel)
        if not room.run_by(session.person):
            raise Refusal("Only the room's owner may let somebody in")
        person = _allow(world, room.charter.allowed, request)
        world.store.rooms.save(room.charter)
        if person.session:
            send_rooms(world, person.session, [room])
    else:
        game = hosted_game(world, session, channel)
        _allow(world, game.record.allowed, request)
        game.update()
    world.send(session, server.AllowUserOk(channel=channel))


def _allow(world: World, allowed: set[int], request: client.AllowUser) -> Person:
    person = known_person(world, request.othername, server.AllowUserUnknown(channel=request.channel))
    if person.guest:
        raise Refusal("A guest must register to be let in", server.AllowUserGuest(channel=request.channel))
    if len(allowed) >= MAX_ALLOWED:
        raise Refusal(f"{MAX_ALLOWED:,} users at most may be let in by name")
    allowed.add(person.id)
    return person
