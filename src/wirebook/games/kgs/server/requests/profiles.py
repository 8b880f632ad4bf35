"""Profiles, registration, pictures, rank graphs, following other users, and the server's statistics."""

from importlib.metadata import version

from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

from .. import passwords
from ..limits import DAY, MINUTE
from ..people import Person, Session
from ..room import Room
from ..storage import Profile
from ..table import Table
from ..world import World, timestamp
from .checks import known_person, plain
from .routing import Job, Refusal, handles

MAX_PICTURE = 7 * 1024
JPEG_START = b"\xff\xd8\xff"
GRAPH_DAYS = 3650
VERSION = [int(part) for part in version("wirebook").split(".")[:3]]


def userinfo(world: World, person: Person, reader: Person, token: int = 0) -> server.Userinfo:
    profile, standing = world.store.accounts.profile(person), world.store.accounts.standing(person)
    return server.Userinfo(
        _unused0=bool(token),
        user=person.user,
        _unused1=token,
        realname=profile.realname,
        email=profile.email if person.shows_email or reader is person else "",
        info=profile.info,
        homepage=profile.homepage,
        regdate=timestamp(standing.registered_at),
        lastlogin=timestamp(standing.login_at),
    )


@handles(client.ReqUserinfo)
def show_profile(world: World, session: Session, request: client.ReqUserinfo) -> None:
    person = known_person(world, request.name, server.UserinfoFailed(name=request.name))
    world.send(session, userinfo(world, person, session.person))


@handles(client.UpdateUserinfo)
def update_profile(world: World, session: Session, update: client.UpdateUserinfo) -> Job | None:
    person, accounts = session.person, world.store.accounts
    failed = server.UserinfoUpdateFailed(name=person.name)
    if not update.password and (update.setpass or person.guest):
        raise Refusal("An account needs a password", failed)
    if person.guest and not update.setpass:
        raise Refusal("A guest must set a password to have a profile", failed)
    if update.setpass and not person.guest and not _has_given_password(world, session):
        raise Refusal("Give your present password before you set a new one", failed)
    profile = Profile(*map(plain, (update.realname, update.email, update.info, update.homepage)))

    def finish(protected: str) -> None:
        if session.closed:  # a guest's name may be somebody else's by now
            return
        reply = server.Registered if person.guest else server.UserinfoUpdated
        if protected:
            accounts.set_password(person, protected, world.now, keep_token=session.token)
            session.password = protected
            if not session.ours:
                session.gave_password_at = world.now
        accounts.set_profile(person, profile, shows_email=update.unused1 == 1)
        world.send(session, reply(name=person.name))
        world.announce(person)

    if not update.setpass:
        finish("")
        return None
    if world.registrations.turn(session.address, world.now) > world.now:
        raise Refusal("Too many passwords have been set from your address: try again later", failed)
    world.registrations.strike(session.address, world.now)
    return Job(update, world.now, lambda: passwords.protect(update.password), finish)


def _has_given_password(world: World, session: Session) -> bool:
    """Our clients give it again in a second `login`. A 2004 client cannot, but it keeps no token either."""
    given_at = session.gave_password_at
    return given_at is not None and (not session.ours or world.now - given_at <= MINUTE)


@handles(client.UploadPic)
def set_picture(world: World, session: Session, upload: client.UploadPic) -> None:
    if session.person.guest:
        raise Refusal("A guest must register to have a picture")
    if not upload.data.startswith(JPEG_START) or len(upload.data) > MAX_PICTURE:
        raise Refusal(f"A picture must be a JPEG file of {MAX_PICTURE:,} bytes at most")
    world.store.accounts.set_picture(session.person, upload.data)
    world.announce(session.person)


@handles(client.ReqPic)
def show_picture(world: World, session: Session, request: client.ReqPic) -> None:
    person = world.store.accounts.find(request.name)
    if person and person.has_picture:
        world.send(session, server.Userpic(name=request.name, data=world.store.accounts.picture(person)))
    elif session.ours:  # the 2004 client asks for everyone's, and expects silence
        raise Refusal(f"{request.name!r} has no picture")


@handles(client.ReqUsergraph)
def show_graph(world: World, session: Session, request: client.ReqUsergraph) -> None:
    person = world.store.accounts.find(request.name)
    changes = world.store.accounts.rating_history(person) if person else {}
    today = int(world.now // DAY)
    data: list[int] = []
    for day in range(min(changes, default=today + 1), today + 1):
        data.append(round(changes[day] * 100) if day in changes else data[-1])
    world.send(session, server.Usergraph(name=request.name, data=data[-GRAPH_DAYS:]))


@handles(client.NotifyAdd)
def follow(world: World, session: Session, request: client.NotifyAdd) -> None:
    name = request.name.lower()
    if name not in session.following:
        if len(session.following) >= world.limits.followed_per_user:
            raise Refusal(f"You may follow {world.limits.followed_per_user} users at most")
        session.following.add(name)
        world.followers.setdefault(name, []).append(session)
    person = world.store.accounts.find(name)
    user = person.user if person else kgs.User(name=request.name)
    world.send(session, server.NotifyEvent(event=kgs.Event.PRESENCE, user=user))


@handles(client.NotifyDel)
def unfollow(world: World, session: Session, request: client.NotifyDel) -> None:
    if request.name.lower() in session.following:
        world.unfollow(session, request.name.lower())


@handles(client.ReqStats)
def show_statistics(world: World, session: Session, _: client.ReqStats) -> None:
    accounts, results = world.store.accounts.count(), world.store.counter("results")
    statistics = server.Stats(
        ver_major=VERSION[0],
        ver_minor=VERSION[1],
        ver_micro=VERSION[2],
        boot_time=timestamp(world.started_at),
        users_cur=len(world.online),
        users_max=world.peaks["users"],
        users_lim=world.limits.connections,
        accts_cur=accounts,
        accts_max=accounts,
        rooms_cur=len(Room.all(world)),
        rooms_max=world.peaks["rooms"],
        rooms_lim=world.limits.rooms,
        games_cur=len(Table.all(world)),
        games_max=world.peaks["games"],
        games_lim=world.limits.games,
        results_cur=results,
        results_max=results,
        bytes_in=world.bytes_in,
        packets_in=world.packets_in,
        bytes_out=world.outbox.bytes,
        packets_out=world.outbox.packets,
    )
    world.send(session, statistics)
