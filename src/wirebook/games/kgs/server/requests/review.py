"""Editing a tree, and who has control of the board."""

from wirebook import replace
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client
from wirebook.protocols.kgs import tree_record as record

from ... import go
from ..game import SELECTIONS, Game, signed
from ..people import Person, Session
from ..world import World
from .checks import joined_game, member_called, plain, speech
from .routing import Refusal, handles
from .watching import MAX_COMMENT, check_may_speak

_NOTES = (
    record.Comment, record.Circle, record.Triangle, record.Square, record.Label,
    record.RemoveCircle, record.RemoveTriangle, record.RemoveSquare, record.RemoveLabel,
)  # fmt: skip
_PLAY = (
    record.Move, record.SetStone, record.MoveNumber,
    record.Territory, record.Dead, record.RemoveTerritory, record.RemoveDead,
)  # fmt: skip


@handles(client.UpdTree)
def update_tree(world: World, session: Session, request: client.UpdTree) -> None:
    game = joined_game(world, session, request.channel)
    if game.edited_by(session.person):
        _edit(game, session.person, request.tree)
        return
    # A client may name the node that it comments on, but only the current one is open to it.
    records = [
        one for one in request.tree if not (isinstance(one, SELECTIONS) and one.node == game.tree.current)
    ]
    comments = [one.text for one in records if isinstance(one, record.Comment)]
    if len(comments) < len(records):
        raise Refusal("You may only comment, as you do not have control of the board")
    check_may_speak(game, session.person)
    game.comment(session.person, speech("".join(comments), MAX_COMMENT))


def _edit(game: Game, editor: Person, records: list[kgs.TreeRecord]) -> None:
    """A review may add to a match that was played, but cannot change what happened in it."""
    nodes, selected = len(game.tree.nodes), game.tree.current
    for one in records:
        if isinstance(one, record.AddNode):
            selected, nodes = nodes, nodes + 1
        elif isinstance(one, SELECTIONS):
            selected = one.node
        elif isinstance(one, _PLAY):
            if selected < game.record.played_nodes:
                raise Refusal("The game as it was played cannot be changed: add a variation")
        elif not isinstance(one, _NOTES) and (
            game.record.players or isinstance(one, record.Rules | record.GameId)
        ):
            raise Refusal("The facts of the game cannot be changed")
    game.change(
        [
            record.Comment(text=signed(editor, one.text)) if isinstance(one, record.Comment) else one
            for one in map(_plain, records)
        ]
    )


def _plain(one: kgs.TreeRecord) -> kgs.TreeRecord:
    return replace(
        one, **{name: plain(getattr(one, name)) for name in ("text", "name") if hasattr(one, name)}
    )


@handles(client.SetTree)
def upload_tree(world: World, session: Session, request: client.SetTree) -> None:
    """Comments go in unsigned, so the upload must come before anyone has been there to be misquoted."""
    game = joined_game(world, session, request.channel)
    if game.owner is not session.person or game.teacher is not session.person:
        raise Refusal("A tree can be uploaded only to a board that you own and control")
    records = [_plain(one) for one in request.tree if not isinstance(one, record.GameId)]
    is_empty = len(game.tree.nodes) == 1
    if is_empty and records[:1] == [record.AddNode(parent=-1)]:
        del records[0]  # the board has its root
    elif not is_empty and not (game.record.uploaded and len(game.members) == 1):
        raise Refusal("A tree can be uploaded only to an empty board")
    game.change(records)
    game.record.uploaded, game.record.last_node = True, _end_of_main_line(game.tree)
    game.update()


def _end_of_main_line(tree: go.Tree) -> int:
    number = 0
    while children := tree.nodes[number].children:
        number = children[0]
    return number


@handles(client.SetTeacher)
def set_teacher(world: World, session: Session, request: client.SetTeacher) -> None:
    game, person = joined_game(world, session, request.channel), session.person
    if game.live and game.record.kind != kgs.Gametype.TEACHING:
        raise Refusal("Only a teaching game can be stopped for a lesson")
    in_charge = person.id == game.record.host if game.live else game.run_by(person)
    if not (in_charge or person is game.teacher):
        raise Refusal("You cannot take control of this board")
    game.set_teacher(member_called(world, game, request.name).person if request.name else None)
