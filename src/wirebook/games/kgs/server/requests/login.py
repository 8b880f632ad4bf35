"""Logging in, as a guest or by password or resume token, and out."""

import logging
import math
import re
from collections.abc import Callable, Hashable
from functools import partial

from wirebook.protocols import kgs
from wirebook.protocols.kgs import Timesys, client, server

from ... import go
from .. import passwords
from ..match import Match
from ..offer import Offer
from ..outbox import GAMES_A_FRAME, batches
from ..people import SERVER_NAME, Person, Session
from ..room import Room
from ..world import World, timestamp
from .profiles import userinfo
from .rooms import send_rooms
from .routing import Job, Refusal, handles

log = logging.getLogger("kgsd")

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
LONGEST_WAIT = 20  # seconds; a login that would be held for longer is refused


@handles(client.Login)
def log_in(world: World, session: Session, login: client.Login) -> Job | None:
    if session.logged_in:
        return _confirm_password(world, session, login)
    session.ours = login.clientver.lower().startswith(b"wirebook")
    if not NAME.fullmatch(login.name):
        raise Refusal("A name starts with a letter, and goes on with letters, digits, - and _")
    accounts = world.store.accounts
    person = accounts.find(login.name)
    if person and (reason := accounts.standing(person).blocked):
        raise Refusal("Blocked", server.LoginBlocked(reason=reason))
    if person and login.password and accounts.token_holder(login.password, world.now) == person.id:
        _admit(world, session, login, person, token=login.password)
    elif login.guest:
        _admit(world, session, login, _guest(world, session, login.name, person))
    elif person is None or person.guest:
        raise Refusal("No such account", server.LoginUnknownUser(user=kgs.User(name=login.name)))
    else:
        return _check_password(world, session, login, person, partial(_admit, world, session, login, person))
    return None


def _guest(world: World, session: Session, name: str, holder: Person | None) -> Person:
    accounts = world.store.accounts
    if accounts.is_banned(session.address, world.now):
        raise Refusal("Guests from your address are blocked for now")
    is_held = holder and (
        holder.session or not holder.guest or any(game.live for game in Match.hosted_by(holder))
    )
    if is_held or name.lower() == SERVER_NAME:
        raise Refusal("Name taken", server.LoginNameTaken(user=kgs.User(name=name)))
    return accounts.add_guest(name)


def _confirm_password(world: World, session: Session, login: client.Login) -> Job:
    """A second login gives the old password, for which `update_userinfo` has no room."""
    if session.person.guest or not session.is_called(login.name):
        raise Refusal("You are logged in already")
    return _check_password(world, session, login, session.person, lambda: None)


def _check_password(
    world: World, session: Session, login: client.Login, person: Person, then: Callable[[], None]
) -> Job:
    accounts, by_account, by_address = (
        world.store.accounts,
        world.guesses_by_account,
        world.guesses_by_address,
    )
    standing = accounts.standing(person)
    stored = standing.password or ""
    # Guesses from elsewhere must not shut a user out at home.
    account: Hashable = (person.id, session.address == standing.address)
    turn = max(by_account.turn(account, world.now), by_address.turn(session.address, world.now))
    if turn - world.now > LONGEST_WAIT:
        raise Refusal(f"Too many logins have been tried: wait {math.ceil(turn - world.now)} seconds")
    by_account.strike(account, turn)  # in advance, or guesses made at once would all be free
    was_slowed = by_address.slows(session.address, turn)
    if was_slowed:
        by_address.take_turn(session.address, turn)

    def finish(matched: str) -> None:
        now = accounts.standing(person)
        # A club's logins all come at once, so they are not struck in advance. Guesses among them stop here.
        if by_address.slows(session.address, world.now) and not was_slowed:
            raise Refusal("Too many wrong passwords have come from your address: try again")
        if matched != now.password:  # it may have been changed meanwhile
            log.info("Wrong password for %s from %s", person.name, session.address)
            by_address.strike(session.address, world.now)
            reply = None if session.logged_in else server.LoginWrongPassword(user=kgs.User(name=login.name))
            raise Refusal("That is not your password", reply)
        if now.blocked:
            raise Refusal("Blocked", server.LoginBlocked(reason=now.blocked))
        if not session.closed:
            by_account.forgive(account)
            then()  # it may still refuse, and the next try may be for another account
            session.gave_password_at = world.now

    return Job(login, turn, lambda: stored if passwords.matches(login.password, stored) else "", finish)


def _admit(world: World, session: Session, login: client.Login, person: Person, token: int = 0) -> None:
    accounts = world.store.accounts
    if login.name != person.name and not session.ours:  # a 2004 client would not know itself in a game
        raise Refusal(f"Your name is spelled {person.name}: log in with those capitals")
    if person.session:
        world.end(person.session, server.LoginReplaced())
    session.person, session.logged_in, session.active_at = person, True, world.now
    session.browser = login.clientver == b"wirebook web"
    session.robot = session.ours and b"bot" in login.clientver
    standing = accounts.standing(person)
    person.admin, session.password = bool(standing.admin), standing.password
    person.session = world.online[person.id] = session
    accounts.note_login(person, session.address, world.now)
    world.note_peak("users", len(world.online))
    world.announce(person)

    world.send(session, server.LoginOk(user=person.user))
    send_rooms(world, session, Room.all(world).values())
    world.send(session, server.ChalDefaults(defaults=_challenge_defaults(accounts.last_offer(person))))
    offers = [offer.listing() for offer in Offer.all(world).values() if offer.is_global]
    for games in filter(None, batches(offers, GAMES_A_FRAME)):
        world.send(session, server.AddGlobalChallenges(games=games))
    for writer, written_at, text in accounts.memos(person):
        world.send(session, server.Memo(name=writer, time=timestamp(written_at), message=text))
    if session.ours:
        session.token = token or passwords.new_token()
        accounts.keep_token(person, session.token, world.now)
        world.send(session, userinfo(world, person, person, session.token))
        world.send(
            session, *(server.UpdGame2(game=game.line()) for game in Match.hosted_by(person) if game.live)
        )
    world.send(session, server.LoginDone())


_FIRST_OFFER = client.NewGame(
    channel=0, rules=go.make_rules(timesys=Timesys.BYO_YOMI, time=1200, interval=30, count=5)
)


def _challenge_defaults(last_offer: bytes) -> kgs.ChallengeDefaults:
    offer = client.decode(last_offer) if last_offer else _FIRST_OFFER
    assert isinstance(offer, client.NewGame)
    rules = offer.rules
    byo_time, byo_periods = (rules.interval, rules.count) if rules.timesys == Timesys.BYO_YOMI else (30, 5)
    can_time, can_stones = (rules.interval, rules.count) if rules.timesys == Timesys.CANADIAN else (600, 25)
    return kgs.ChallengeDefaults(
        gametype=offer.gametype,
        ruleset=rules.ruleset,
        size=rules.size,
        timesys=int(rules.timesys),
        time=rules.time,
        byo_time=byo_time,
        byo_periods=byo_periods,
        can_time=can_time,
        can_stones=can_stones,
        notes=offer.notes,
    )


@handles(client.Quit)
def log_out(world: World, session: Session, _: client.Quit) -> None:
    if session.token:
        world.store.accounts.revoke_token(session.token)
    world.end(session)


@handles(client.Ping)
def ping(world: World, session: Session, _: client.Ping) -> None:
    if session.ours:
        world.send(session, server.Ping())


@handles(client.IdleReset)
def idle_reset(world: World, session: Session, _: client.IdleReset) -> None:
    """The core has noted the activity, as it does for every request."""
