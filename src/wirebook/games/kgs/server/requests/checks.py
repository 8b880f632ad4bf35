"""Finding what a request names, or refusing it."""

import re

from wirebook.protocols import kgs

from ..game import Game
from ..match import Match
from ..people import Person, Session
from ..room import Room
from ..table import Table
from ..world import World
from .routing import Refusal

MAX_CHAT = 4000  # characters

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Without the control characters that a terminal would obey. Tabs and line feeds stay."""
    return _CONTROLS.sub("", text)


def bounded(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise Refusal(f"{what} may have {most:,} characters at most")
    return plain(text)


def speech(text: str, most: int = MAX_CHAT) -> str:
    text = bounded(text, "A message", most)
    if not text.strip():
        raise Refusal("The message is empty")
    return text


def known_person(world: World, name: str, reply: kgs.server.Message | None = None) -> Person:
    if person := world.store.accounts.find(name):
        return person
    raise Refusal(f"Nobody is called {name!r}", reply)


def member_called(world: World, place: Room | Table, name: str) -> Session:
    session = known_person(world, name).session
    if session is None or session not in place.members:
        raise Refusal(f"{session.person.name if session else name} is not here")
    return session


def open_room(world: World, session: Session, channel: int) -> Room:
    room = Room.all(world).get(channel)
    if room is None:
        raise Refusal("There is no such room")
    if not room.admits(session.person):
        raise Refusal("That room is private", kgs.server.PrivRoom(name=""))
    return room


def joined_room(world: World, session: Session, channel: int) -> Room:
    room = Room.all(world).get(channel)
    if room is None or session not in room.members:
        raise Refusal("You are not in that room")
    return room


def joined_table(world: World, session: Session, channel: int) -> Table:
    table = Table.all(world).get(channel)
    if table is None or session not in table.members:
        raise Refusal("You are not in that game")
    return table


def joined_game(world: World, session: Session, channel: int) -> Game:
    table = joined_table(world, session, channel)
    if not isinstance(table, Game):
        raise Refusal("That game has not started")
    return table


def hosted_game(world: World, session: Session, channel: int) -> Game:
    game = joined_game(world, session, channel)
    if not game.run_by(session.person):
        raise Refusal("That is for the game's players or owner")
    return game


def own_match(world: World, session: Session, channel: int) -> tuple[Match, kgs.Colour]:
    """The colour comes from who is on the connection, whatever the message says."""
    game = joined_game(world, session, channel)
    if not isinstance(game, Match) or session.person not in game.hosts:
        raise Refusal("You are not playing in that game")
    if not game.live:
        raise Refusal("The game is over")
    return game, game.colour_of(session.person)


def check_may_join(world: World, session: Session) -> None:
    if len(session.places) >= world.limits.joined_per_user:
        raise Refusal(f"You may be in {world.limits.joined_per_user} rooms and games at most")
