"""Offering a game, haggling over it, and starting it."""

from wirebook import replace
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Gametype, Timesys, client, server

from ... import go
from ..game import Game, store_new
from ..limits import MEGABYTE
from ..match import Match
from ..offer import Offer, Terms
from ..people import Person, Session
from ..room import Room
from ..storage import Record
from ..table import PRIVATE, Table
from ..world import World
from .checks import bounded, check_may_join, joined_room, joined_table, known_person, member_called
from .routing import Refusal, handles, tell

MAX_NOTES = 200  # characters
FOR_ONE = (Gametype.DEMONSTRATION, Gametype.EDITING)
FOR_TWO = (Gametype.TEACHING, Gametype.SIMUL, Gametype.FREE, Gametype.RATED)

GUESTS_SHARE_OF_DATA = 0.75

# A 2004 client keeps no resume token, and a password that was told in chat would show in every trace.
NO_WAY_BACK = "A guest who is cut off cannot play on. To be safe, register: set a password in your profile."


def _settled(rules: kgs.Rules) -> kgs.Rules:
    """Checked, and with nothing in what does not count, so that the same terms are equal."""
    if rules.timesys in (Timesys.NONE, Timesys.ABSOLUTE):
        rules = replace(
            rules, interval=0, count=0, time=rules.time if rules.timesys == Timesys.ABSOLUTE else 0
        )
    go.check_rules(rules)
    return replace(rules, handicap=0) if rules.handicap == 1 else rules


def _check_free_to_play(
    world: World, person: Person, kind: int, busy: kgs.server.Message | None = None
) -> None:
    if kind == Gametype.RATED and person.guest:
        raise Refusal(f"{person.name} is a guest, and must register to play rated games")
    if person.playing:
        raise Refusal(f"{person.name} is playing another game", busy)
    if sum(game.live for game in Match.hosted_by(person)) >= world.limits.unfinished_per_user:
        raise Refusal(f"{person.name} has too many unfinished games")


def make_way(world: World, session: Session) -> None:
    """Before a new offer or board: close one that nobody is using if need be, or refuse."""
    check_may_join(world, session)
    # Nothing is deleted to make room, so guests must stop early enough to leave some for the members.
    share = GUESTS_SHARE_OF_DATA if session.person.guest else 1
    if world.store.bytes_used() > share * world.limits.data_megabytes * MEGABYTE:
        raise Refusal("The server has no room to store another game", server.OutOfBoards())
    boards = [game for game in Game.hosted_by(session.person) if game.owner]
    offers = [offer for offer in Offer.joined_by(session) if offer.owner is session]
    if len(boards) + len(offers) >= world.limits.boards_per_user:
        limit = Refusal(f"You may have {world.limits.boards_per_user} offers and boards open at most")
        _close_one(boards, limit)
    if len(Table.all(world)) >= world.limits.games:
        spare = [
            game
            for game in Game.all(world).values()
            if not game.live or any(host.guest for host in game.hosts)
        ]
        _close_one(spare, Refusal("The server has as many games as it can hold", server.OutOfBoards()))


def make_way_for_board(world: World, session: Session) -> None:
    """Any board may come to be kept, so there must be room for that before it opens."""
    person, most = session.person, world.limits.saved_per_user
    unsaved = sum(not game.record.kept for game in Game.hosted_by(person))
    if world.store.games.saved_by(person.id) + unsaved >= most:
        raise Refusal(f"You may keep {most:,} boards at most: discard one first")
    make_way(world, session)


def _close_one(games: list[Game], otherwise: Refusal) -> None:
    if not (empty := [game for game in games if not game.members]):
        raise otherwise
    min(empty, key=lambda game: (game.live, game.record.unused_since)).expire()


def new_record(world: World, room: Room, channel: int, kind: int) -> Record:
    return Record(
        id=world.new_game_id(),
        channel=channel,
        room=room.channel,
        kind=int(kind),
        in_private_room=room.private,
    )


def open_board(room: Room, record: Record, owner: Session) -> Game:
    board = Game(room, record)
    board.save()
    room.show_table(board, at_once_to=owner)
    board.join(owner)
    return board


@handles(client.NewGame)
def new_game(world: World, session: Session, request: client.NewGame) -> None:
    person, room = session.person, joined_room(world, session, request.channel)
    kind, rules = request.gametype & ~PRIVATE, _settled(request.rules)
    notes = bounded(request.notes, "The notes", MAX_NOTES)
    if kind in FOR_TWO:
        _check_free_to_play(world, person, kind, server.AlreadyPlaying(cid=request.cid))
        if len(Offer.all(world)) >= world.limits.offers:
            raise Refusal("The server has as many offers as it can hold", server.OutOfBoards())
        make_way(world, session)
        is_global = bool(request.flags & kgs.OfferFlag.GLOBAL)
        offer = Offer(room, session, Gametype(request.gametype), rules, notes, is_global)
        offer.join(session)
        world.store.accounts.set_last_offer(person, kgs.encode(replace(request, rules=rules, notes=notes)))
        channel = offer.channel
    elif kind in FOR_ONE:
        make_way_for_board(world, session)
        record = new_record(world, room, world.new_channel(), kind)
        record.owner, record.private_for = person.id, {person.id} if request.gametype & PRIVATE else set()
        store_new(world, record, go.Tree(go.opening(rules)))
        channel = open_board(room, record, session).channel
        if not session.ours:  # it may start to listen only on `new_game`, which comes last, and then join
            session.forgotten.add(channel)
    else:
        raise Refusal(f"There is no kind of game number {kind}")
    world.send(session, server.NewGame(channel=channel, cid=request.cid))


def _joined_offer(world: World, session: Session, channel: int) -> Offer:
    table = joined_table(world, session, channel)
    if not isinstance(table, Offer):
        raise Refusal("That game has started already")
    return table


@handles(client.Challenge)
def challenge(world: World, session: Session, request: client.Challenge) -> None:
    offer = _joined_offer(world, session, request.channel)
    players = [known_person(world, user.name) for user in (request.black, request.white)]
    if players.count(session.person) != 1 or offer.owner.person not in players:
        raise Refusal("A challenge is between the offer's owner and one other, and you must be one of them")
    other = next(player for player in players if player is not session.person).session
    if other is None or other not in offer.members:
        raise Refusal("The other player has left", server.ChallengerLeft())
    kind = request.gametype & ~PRIVATE
    if kind not in FOR_TWO:
        raise Refusal("That is no kind of game for two players")
    terms = Terms(players[0], players[1], Gametype(request.gametype), _settled(request.rules))
    _check_free_to_play(world, session.person, kind, server.AlreadyPlaying(cid=request.cid))
    _check_free_to_play(world, other.person, kind, server.OpponentPlaying())
    if offer.proposals.pop((other, session), None) == terms:
        _start(world, offer, terms)
    else:
        offer.proposals[session, other] = terms
        offer.show_terms(other, terms, request.cid)


@handles(client.RejectChallenge)
def reject(world: World, session: Session, request: client.RejectChallenge) -> None:
    offer = _joined_offer(world, session, request.channel)
    other = member_called(world, offer, request.name) if session is offer.owner else offer.owner
    if other is session:
        raise Refusal("Name the player whose challenge you turn down")
    offer.proposals.pop((other, session), None)
    offer.proposals.pop((session, other), None)
    rejection = server.RejectChallenge(
        channel=offer.channel,
        name=session.person.name,
        gametype=request.gametype,
        cid=request.cid,
        rules=request.rules,
    )
    if other.ours:
        world.send(other, rejection)
    elif other is not offer.owner:  # the 2004 client closes its window on this, even if the offer is its own
        world.send(other, rejection)
        other.forgotten.add(offer.channel)


def _start(world: World, offer: Offer, terms: Terms) -> None:
    """A match takes over the offer's channel and members."""
    players = (terms.black, terms.white)
    record = new_record(world, offer.room, offer.channel, terms.gametype & ~PRIVATE)
    record.players, record.ranks = tuple(one.id for one in players), tuple(one.user.rank for one in players)
    record.host, record.kept = offer.owner.person.id, True
    record.private_for = set(record.players) if terms.gametype & PRIVATE else set()
    store_new(world, record, go.Tree(go.opening(terms.rules, terms.black.user, terms.white.user)))
    offer.unlist()
    offer.release_channel()
    match = Match(offer.room, record)
    offer.become(match)
    if match.private:
        match.turn_away([*match.members, *match.room.members])
    match.run_clocks()
    match.update()
    for member in match.members:
        match.send_tree(member)
    for player in players:
        world.announce(player)
        if player.guest and player.session and not player.session.ours:
            tell(world, player.session, NO_WAY_BACK)
        if player.session and player.playing:
            for other in Offer.joined_by(player.session):
                other.leave(player.session)
