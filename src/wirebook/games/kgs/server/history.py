"""Stored games as others see them: a line of somebody's past games, a tree, an SGF file."""

from wirebook.protocols import kgs
from wirebook.protocols.kgs import tree_record

from .. import go
from .feed import without_asides
from .game import gametype
from .people import NOBODY, Person
from .room import Room
from .storage import Record, Store
from .world import World


def may_see(world: World, person: Person | None, record: Record) -> bool:
    """A private room's games are for its members, for as long as the room lasts."""
    if not record.hidden or (person and record.invites(person.id)):
        return True
    room = Room.all(world).get(record.room)
    if person is None or record.private_for or room is None or not room.private:
        return False
    return room.admits(person) and (record.channel is not None or record.id > room.charter.after_game)


def summary(store: Store, record: Record) -> kgs.GameRecord:
    """Players are shown with the ranks that they had then."""
    black, white = [
        kgs.User(
            name=store.accounts.person(id).name,
            flags=kgs.UserFlag.RANKED if rank else kgs.UserFlag(0),
            rank=rank,
        )
        for id, rank in zip(record.players, record.ranks, strict=True)
    ] or (NOBODY, NOBODY)
    unfinished = kgs.Outcome.ADJOURNED if record.players else kgs.Outcome.UNKNOWN
    return kgs.GameRecord(
        timestamp=record.id,
        type=gametype(record),
        handicap=record.handicap,
        black=black,
        white=white,
        owner=NOBODY if record.owner is None else store.accounts.person(record.owner).user,
        komi=record.komi,
        score=unfinished if record.outcome is None else record.outcome,
        size=record.size,
        in_play=is_live(record),
    )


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


def sgf(store: Store, record: Record) -> bytes:
    return go.to_sgf(public_tree(store, record), ends_at_current=bool(record.players))
