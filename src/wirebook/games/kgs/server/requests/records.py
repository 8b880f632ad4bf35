"""Past games: listing, opening, reviewing and discarding them."""

from itertools import islice

from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server, tree_record

from .. import history
from ..game import Game, store_new
from ..people import Person, Session
from ..room import Room, main_room
from ..storage import Record
from ..world import World
from .checks import hosted_game, open_room
from .offers import make_way, make_way_for_board, new_record, open_board
from .routing import Refusal, handles
from .watching import enter

PAGE = 100  # games
NO_ROOM = 0  # as the room to open a game in: join it if it is open, and open nothing


@handles(client.ReqGameRecord)
def list_past_games(world: World, session: Session, request: client.ReqGameRecord) -> None:
    person = world.store.accounts.find(request.name)
    records = world.store.games.of(person.id, before=request.timestamp or 2**64) if person else iter(())
    found = list(islice((one for one in records if history.may_see(world, session.person, one)), PAGE + 1))
    games = [history.summary(world.store, record) for record in reversed(found[:PAGE])]
    world.send(session, server.GameRecord(name=request.name, more=len(found) > PAGE, games=games))


@handles(client.SaveGame)
def save_game(world: World, session: Session, request: client.SaveGame) -> None:
    """A match is on record from its start, and a board from its first change, so few need this."""
    hosted_game(world, session, request.channel).keep()


def discard(world: World, person: Person, id: int) -> None:
    record = world.store.games.find(id)
    if record is None or record.owner != person.id:
        raise Refusal("You have no review or demonstration of that id")
    if board := Game.of(world, record):
        board.record.kept = False
        board.close()
    else:
        world.store.games.delete(record)


@handles(client.LoadGame)
def load_game(world: World, session: Session, request: client.LoadGame) -> None:
    """Join a game that is open, open one's own board again, or start a review on a copy."""
    person, source = session.person, world.store.games.find(request.timestamp)
    game, alone = Game.of(world, source) if source else None, bool(request.flags & kgs.LoadFlag.PRIVATE)
    if game and (request.channel == NO_ROOM or not _wants_copy(session, game, alone)):
        enter(world, session, game)
        return
    if source is None or request.channel == NO_ROOM or not history.may_see(world, person, source):
        raise Refusal("There is no such game on record", server.LoadFailed())
    if source.outcome is not None and (earlier := _open_review_of(source, person, alone)):
        enter(world, session, earlier)
        return
    home = history.private_room_of(world, source)
    room = home if home and home.admits(person) else open_room(world, session, request.channel)
    tree = history.public_tree(world.store, source)
    if tree.footprint > world.largest_tree:
        raise Refusal("The server has too little memory free to open so large a game", server.OutOfBoards())
    if source.owner == person.id:
        make_way(world, session)
        # The page names whichever room it last showed, which must not shut out those who have the link.
        if session.browser and room.private and not source.in_private_room:
            room = main_room(world)
        open_board(room, _reopened(world, source, room, alone), session)
        return
    make_way_for_board(world, session)
    if history.is_live(source):  # the result marks where the moves that were played end
        tree.apply([tree_record.Result(outcome=kgs.Outcome.ADJOURNED)])
    record = _review_record(world, source, room, session, alone)
    store_new(world, record, tree)
    review = open_board(room, record, session)
    if game and not alone:
        game.point_to(review)


def _wants_copy(session: Session, game: Game, alone: bool) -> bool:
    """Whoever is in a game already cannot mean to join it. Nobody studies a game that they are playing."""
    if not game.admits(session.person) or (game.run_by(session.person) and (game.live or game.owner)):
        return False
    is_inside = session in game.members and game.channel not in session.forgotten
    return is_inside or (alone and game.record.outcome is not None)


def _open_review_of(source: Record, person: Person, alone: bool) -> Game | None:
    for board in Game.hosted_by(person):
        if board.record.source == source.id and board.private == (alone or source.hidden):
            return board
    return None


def _reopened(world: World, record: Record, room: Room, alone: bool) -> Record:
    if alone or (record.in_private_room and room is not history.private_room_of(world, record)):
        record.private_for = set(record.hosts)
    record.channel, record.room, record.in_private_room = world.new_channel(), room.channel, room.private
    return record


def _review_record(world: World, source: Record, room: Room, owner: Session, alone: bool) -> Record:
    """A review is for those who may see its game, unless its owner wants it alone."""
    record = new_record(world, room, world.new_channel(), kgs.Gametype.EDITING)
    record.owner, record.source, record.last_node = owner.person.id, source.id, source.last_node
    stays_in_room = room is history.private_room_of(world, source) and not source.private_for
    if alone or (source.hidden and not stays_in_room):
        record.private_for = {owner.person.id}
    if source.hidden and not alone:
        record.allowed = {*source.hosts, *source.allowed}
    # Its link may be given out before any work is done. Other clients make a copy merely to look.
    record.kept = owner.browser and not alone
    return record
