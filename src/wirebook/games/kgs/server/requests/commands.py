"""What the protocol has no message for is said to the user `kgsd` in private chat."""

import logging

from wirebook.protocols.kgs import server

from ... import go
from .. import ratings
from ..limits import DAY
from ..match import Match
from ..people import Session
from ..room import Room, main_room
from ..world import World
from .checks import known_person, speech
from .play import decline_undo
from .records import discard
from .rooms import rename_room
from .routing import Refusal

log = logging.getLogger("kgsd")

HELP = """claim: win a game from an opponent who has been away for too long
discard ID: delete a review or demonstration of yours
rename ROOM to NAME: rename a room that you own
close ROOM: close a room that you own"""
ADMIN_HELP = """notice TEXT: tell everyone who is online
block NAME [REASON]: send a user away, and keep them out
ban NAME [REASON]: block them, and for a day all guests from their address
unblock NAME: undo either
rank NAME RANK: give an account a rank, such as 5k or 2d
close ROOM: close any room"""


def obey(world: World, session: Session, text: str) -> str:
    """Carry out a command, and say what came of it."""
    command, *words = text.split()
    admin = session.person.admin
    match command.lower(), words:
        case "claim", []:
            return _claim(session)
        case "decline", [channel]:
            decline_undo(world, session, _number(channel))
            return "The game goes on as it is."
        case "discard", [id]:
            discard(world, session.person, _number(id))
            return "The board is deleted."
        case "read", [writer, time]:
            world.store.accounts.delete_memos_from(session.person, writer, until=_number(time))
            return "Those memos are deleted."
        case "close", [_, *_]:
            answer = _close_room(world, _own_room(world, session, " ".join(words)))
        case "rename", [_, *rest, _] if "to" in rest:
            old, _, new = " ".join(words).partition(" to ")
            rename_room(world, _own_room(world, session, old), new)
            answer = "The room has its new name."
        case "notice", [_, *_] if admin:
            world.broadcast(world.online.values(), server.Gnotice(notice=speech(text.split(maxsplit=1)[1])))
            answer = "The notice has gone out."
        case ("block" | "ban") as kind, [name, *reason] if admin:
            answer = _block(world, name, " ".join(reason), whole_address=kind == "ban")
        case "unblock", [name] if admin:
            world.store.accounts.unblock(known_person(world, name))
            answer = f"{name} may log in again."
        case "rank", [name, rank] if admin:
            answer = _set_rank(world, name, rank)
        case _:
            return f"These are your commands.\n{HELP}" + (f"\n{ADMIN_HELP}" if admin else "")
    log.info("%s commands %r", session.person.name, text)
    return answer


def _claim(session: Session) -> str:
    """The 2004 client has no button for it."""
    person = session.person
    matches = [match for match in Match.hosted_by(person) if match.live and session in match.members]
    answers = []
    for match in matches:
        colour = match.colour_of(person)
        opponent = match.hosts[go.opponent(colour)].name
        try:
            match.claim(colour)
            answers.append(f"Against {opponent}, the game is over.")
        except go.GoError as reason:
            answers.append(f"Against {opponent}, {reason}.")
    return "\n".join(answers) or "You are in no game of your own."


def _block(world: World, name: str, reason: str, whole_address: bool) -> str:
    accounts, person = world.store.accounts, known_person(world, name)
    if accounts.standing(person).admin:
        raise Refusal("An administrator cannot be blocked")
    reason = reason or "An administrator has blocked you."
    accounts.block(person, reason)
    if whole_address:
        accounts.ban_address(person, until=world.now + DAY)
    if person.session:
        world.end(person.session, server.LoginBlocked(reason=reason))
    return f"{person.name} is blocked."


def _set_rank(world: World, name: str, rank: str) -> str:
    person, rating = known_person(world, name), ratings.declared(rank)
    if person.guest:
        raise Refusal("A guest cannot have a rank")
    if rating is None:
        raise Refusal("A rank is from 30k to 9d")
    world.store.accounts.set_rating(person, rating, world.now)
    world.announce(person)
    return f"{person.name} is now {rank.lower()}."


def _own_room(world: World, session: Session, name: str) -> Room:
    """By its name, or as `#12` by its channel."""
    rooms = [room for room in Room.all(world).values() if room.run_by(session.person)]
    by_name = {room.charter.name.casefold(): room for room in rooms}
    by_channel = {f"#{room.channel}": room for room in rooms}
    if room := (by_name | by_channel).get(name.casefold()):
        return room
    raise Refusal("There is no room of that name that you own")


def _close_room(world: World, room: Room) -> str:
    if room is main_room(world):
        raise Refusal("The main room cannot be closed")
    room.close(successor=main_room(world))
    return f"{room.charter.name} is closed."


def _number(word: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) <= 18):
        raise Refusal(f"{word[:20]!r} is no number")
    return int(word)
