"""Stored games as others see them: a line of somebody's past games, a tree, an SGF file."""

import unicodedata

from wirebook.protocols import kgs
from wirebook.protocols.kgs import tree_record

from .. import go
from .feed import without_asides
from .game import gametype
from .people import NOBODY, Person
from .room import Room
from .storage import Billing, Record, Store
from .world import World


def may_see(world: World, person: Person | None, record: Record) -> bool:
    """A private room's games are for its members, for as long as the room lasts."""
    if not record.hidden or (person and record.invites(person.id)):
        return True
    room = private_room_of(world, record)
    return bool(person and room and not record.private_for and room.admits(person))


def private_room_of(world: World, record: Record) -> Room | None:
    """The private room that a game is or was in, if that is still open."""
    room = Room.all(world).get(record.room)
    is_same = room and (record.channel is not None or record.id > room.charter.after_game)
    return room if room and is_same and room.private else None


def summary(store: Store, record: Record) -> kgs.GameRecord:
    """Players are shown with the ranks that they had then."""
    names, ranks, outcome = _billing(store, record)
    black, white = map(_user, names, ranks)
    unfinished = kgs.Outcome.ADJOURNED if record.players else kgs.Outcome.UNKNOWN
    return kgs.GameRecord(
        timestamp=record.id,
        type=gametype(record),
        handicap=record.handicap,
        black=black,
        white=white,
        owner=NOBODY if record.owner is None else store.accounts.person(record.owner).user,
        komi=record.komi,
        score=unfinished if outcome is None else outcome,
        size=record.size,
        in_play=is_live(record),
    )


def _billing(store: Store, record: Record) -> Billing:
    if record.players:
        names = tuple(store.accounts.person(id).name for id in record.players)
        return Billing(names, record.ranks, record.outcome)
    if record.billing is None:  # version 1 of the database had none
        record.billing = Billing.of(store.games.tree(record.id))
        store.games.save(record)
    return record.billing


def _user(name: str, rank: int) -> kgs.User:
    """A name from an SGF file may be anything, and the wire holds ten letters of ASCII."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    flags = kgs.UserFlag.RANKED if rank else kgs.UserFlag(0)
    return kgs.User(name=letters.strip()[:10], flags=flags, rank=rank)


def is_live(record: Record) -> bool:
    return bool(record.players) and record.outcome is None


def public_tree(store: Store, record: Record) -> go.Tree:
    """A match ends on the node where play did, wherever a review has wandered since."""
    tree = store.games.tree(record.id)
    if record.last_node is not None:
        tree.apply([tree_record.SetCurrent(node=record.last_node)])
    if is_live(record) and (asides := list(store.games.asides(record.id))):
        return go.Tree(without_asides(tree, asides))
    return tree


def replay(store: Store, record: Record) -> list[kgs.server.Message]:
    """All that it takes to show a game to somebody who does not join it."""
    tree = public_tree(store, record) if record.players else store.games.tree(record.id)
    return [
        kgs.server.GameRecord(name="", more=False, games=[summary(store, record)]),
        kgs.server.SetTree(channel=0, tree=tree.records()),
        *final_result(record, channel=0),
    ]


def final_result(record: Record, channel: int) -> list[kgs.server.Message]:
    if not record.count:
        return []
    black, white = (kgs.Scorevalues(**count._asdict()) for count in record.count)
    return [kgs.server.FinalResult(channel=channel, blackscore=black, whitescore=white)]


def sgf(store: Store, record: Record) -> bytes:
    was_played = bool(record.players) or (record.last_node is not None and not record.uploaded)
    return go.to_sgf(public_tree(store, record), ends_at_current=was_played)
