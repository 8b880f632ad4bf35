"""What the two players of a match may do."""

from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

from ... import go
from ..match import AGREEMENT_LOST, Match
from ..people import Session
from ..world import World
from .checks import joined_game, own_match
from .routing import Refusal, handles, tell


def _check_no_lesson(match: Match) -> None:
    if match.teacher:
        raise Refusal(f"{match.teacher.name} has the board")


def _check_counting(match: Match) -> None:
    if not match.record.counting:
        raise Refusal("The game is counted only after both players have passed")


@handles(client.GameMove)
def move(world: World, session: Session, request: client.GameMove) -> None:
    game, point = joined_game(world, session, request.channel), (request.x, request.y)
    # A player's move that crossed with the end of the game must not become a review.
    if game.teacher is session.person:
        game.change(game.tree.move_records(point))
        return
    match, colour = own_match(world, session, request.channel)
    _check_no_lesson(match)
    match.play(colour, point)


@handles(client.ReqUndo)
def ask_for_undo(world: World, session: Session, request: client.ReqUndo) -> None:
    match, colour = own_match(world, session, request.channel)
    _check_no_lesson(match)
    match.ask_for_undo(colour, own_move=session.ours)  # the 2004 client expects one step at a time
    opponent = match.hosts[go.opponent(colour)].session
    if opponent and opponent in match.members and not match.feed.is_loading(opponent):
        world.send(opponent, server.ReqUndo(channel=match.channel))
    match.hint_undo(match.members)


@handles(client.GrantUndo)
def grant_undo(world: World, session: Session, request: client.GrantUndo) -> None:
    _asked_for_undo(world, session, request.channel).undo()


def decline_undo(world: World, session: Session, channel: int) -> None:
    match = _asked_for_undo(world, session, channel)
    match.undo_wanted_by = None
    world.hint(match.members, "undo_declined", channel)
    asker = match.hosts[go.opponent(match.colour_of(session.person))].session
    if asker and not asker.browser:
        tell(world, asker, f"{session.person.name} has declined the undo.")


def _asked_for_undo(world: World, session: Session, channel: int) -> Match:
    match, colour = own_match(world, session, channel)
    if match.undo_wanted_by != go.opponent(colour):
        raise Refusal("Your opponent has not asked for an undo")
    return match


@handles(client.AddTime)
def add_time(world: World, session: Session, request: client.AddTime) -> None:
    match, colour = own_match(world, session, request.channel)
    if not match.timed:
        raise Refusal("The game has no clock")
    match.add_time(go.opponent(colour), request.time)
    if opponent := match.hosts[go.opponent(colour)].session:
        world.hint([opponent], "time_added", match.channel, request.time)


@handles(client.ResignGame)
def resign(world: World, session: Session, request: client.ResignGame) -> None:
    match, colour = own_match(world, session, request.channel)
    match.resign(colour)


@handles(client.ClaimWin)
def claim_win(world: World, session: Session, request: client.ClaimWin) -> None:
    game = joined_game(world, session, request.channel)
    if not game.live and not session.ours:
        return  # the 2004 client claims after `out_of_time`, by when the game has ended
    match, colour = own_match(world, session, request.channel)
    match.claim(colour)


@handles(client.MarkDead)
def mark_dead(world: World, session: Session, request: client.MarkDead) -> None:
    match, _ = own_match(world, session, request.channel)
    _check_counting(match)
    board, point = match.tree.position.board, (request.x, request.y)
    if not board.holds(point) or board.at(point) == kgs.Colour.NONE:
        raise Refusal("There is no stone on that point")
    before, chain = match.tree.nodes[match.tree.current].dead, frozenset(board.chain(point))
    dead = before | chain if request.dead else before - chain
    if dead != before:
        match.recount(dead)


@handles(client.GameDone)
def agree(world: World, session: Session, request: client.GameDone) -> None:
    match, colour = own_match(world, session, request.channel)
    _check_counting(match)
    if request.id & ~AGREEMENT_LOST != match.record.count_id:
        raise Refusal("The count has changed since you saw it")
    match.agree(colour)
