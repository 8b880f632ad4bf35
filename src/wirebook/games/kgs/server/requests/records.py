"""Past games: listing, saving and opening them."""

from itertools import islice

from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

from .. import history
from ..game import Game, store_new
from ..people import Session
from ..world import World
from .checks import hosted_game, open_room
from .offers import make_way, new_record, open_board
from .routing import Refusal, handles
from .watching import enter

PAGE = 100  # games


@handles(client.ReqGameRecord)
def list_past_games(world: World, session: Session, request: client.ReqGameRecord) -> None:
    person = world.store.accounts.find(request.name)
    records = world.store.games.of(person.id, before=request.timestamp or 2**64) if person else iter(())
    found = list(islice((one for one in records if history.may_see(world, session.person, one)), PAGE + 1))
    games = [history.summary(world.store, record) for record in reversed(found[:PAGE])]
    world.send(session, server.GameRecord(name=request.name, more=len(found) > PAGE, games=games))


@handles(client.SaveGame)
def save_game(world: World, session: Session, request: client.SaveGame) -> None:
    """A match is on record from its start, so this matters only to a board's owner."""
    game = hosted_game(world, session, request.channel)
    if not game.record.kept:
        if session.person.guest:
            raise Refusal("A guest must register to save a board")
        if world.store.games.saved_by(session.person.id) >= world.limits.saved_per_user:
            raise Refusal(f"You may save {world.limits.saved_per_user:,} boards at most")
    game.record.kept = True
    game.update()


@handles(client.LoadGame)
def load_game(world: World, session: Session, request: client.LoadGame) -> None:
    person, id = session.person, request.timestamp
    source, wants_private = world.store.games.find(id), bool(request.flags & kgs.LoadFlag.PRIVATE)
    game = Game.of(world, source) if source else None
    is_onlooker = game is not None and game.admits(person)
    if game and is_onlooker and wants_private and game.record.outcome is not None:
        game = None  # a finished match is reviewed alone on a copy
    if game := game or next((game for game in Game.hosted_by(person) if game.record.source == id), None):
        enter(world, session, game)
        return
    room = open_room(world, session, request.channel)
    if source is None or not history.may_see(world, person, source):
        raise Refusal("There is no such game on record", server.LoadFailed())
    tree = history.public_tree(world.store, source)
    if tree.footprint > world.largest_tree:
        raise Refusal("The server has too little memory free to open so large a game", server.OutOfBoards())
    make_way(world, session)
    if source.owner == person.id:
        record, was_in_private_room = source, source.in_private_room
        record.channel, record.room, record.in_private_room = world.new_channel(), room.channel, room.private
        is_private = was_in_private_room and not room.private
    else:
        record = new_record(world, room, world.new_channel(), kgs.Gametype.EDITING)
        record.owner, record.source, is_private = person.id, id, source.hidden
        store_new(world, record, tree)
    if is_private or wants_private:
        record.private_for = {person.id}
    open_board(room, record, session)
