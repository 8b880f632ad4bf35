"""The whole server with no socket and no clock in it: messages and time go in, and messages come out."""

from functools import partial

import wirebook
from wirebook.protocols import kgs

from .. import go
from . import history
from .game import Game
from .limits import HOUR, MINUTE, Limits
from .match import Match
from .outbox import Delivery
from .people import Session
from .requests import Job, Refusal, dispatch, explain
from .room import Room, main_room
from .storage import Record, Store
from .timers import Timer
from .world import World

PING_SECONDS = MINUTE
WAITING_PING_SECONDS = 20  # while a login queues for hashing: our clients give up on a silent server
IDLE_FLAG_SECONDS = WARNING_SECONDS = 10 * MINUTE

# Besides itself, a request counts as one more for each so many packets and bytes that it causes.
PACKETS_A_REQUEST, BYTES_A_REQUEST = 100, 10_000
# Chat counts by its length too, so that it cannot fill the queue of a listener on a slow line.
CHAT_A_REQUEST = 20  # characters


class Core:
    """After any call, `flush` gives what is to be sent, and `wake_at` says when to call `tick`."""

    def __init__(self, store: Store, now: float, limits: Limits | None = None) -> None:
        self.world = world = World(store, limits or Limits(), now)
        for charter in store.rooms.all():
            Room(world, charter)
        lobby = main_room(world)
        for record in store.games.open():
            game = (Match if record.players else Game)(Room.all(world).get(record.room, lobby), record)
            if isinstance(game, Match):
                game.is_restored = True
            if record.moves is None:  # the first release did not store it
                game.save()
            game.mind_expiry()
        self._tidying = Timer(world.timers, self._tidy)
        self._tidy()

    @property
    def wake_at(self) -> float:
        return self.world.timers.next

    def tick(self, now: float) -> None:
        self.world.now = now
        self.world.timers.run(now)

    def flush(self) -> list[Delivery]:
        """Commit, and only then give up the messages that tell of what was committed."""
        self.world.store.commit()
        return self.world.outbox.take()

    def connect(self, address: str, now: float) -> Session:
        self.tick(now)
        world, limits = self.world, self.world.limits
        session = Session(wirebook.network_of(address), now)
        session.timer = Timer(world.timers, partial(self._check_on, session))
        session.timer.set(now + limits.login_seconds)
        world.connections[session.address] += 1
        if world.connections.total() > limits.connections:
            world.end(session, kgs.server.LoginBlocked(reason="The server is full."))
        elif world.connections[session.address] > limits.connections_per_address:
            world.end(session, kgs.server.LoginBlocked(reason="Too many connections come from your address."))
        return session

    def disconnect(self, session: Session, now: float) -> None:
        self.tick(now)
        self.world.end(session)

    def receive(self, session: Session, message: kgs.client.Message, now: float) -> Job | None:
        """Handle a request. If it gives a job, `finish` that before passing on the session's next."""
        self.tick(now)
        if session.logged_in and not session.closed:
            self._check_standing(session)
        if session.closed:
            return None
        world, outbox = self.world, self.world.outbox
        packets, size = outbox.packets, outbox.bytes
        job = None
        try:
            world.packets_in += 1
            world.bytes_in += len(_frame(message))
            self._note_activity(session, message)
            job = dispatch(world, session, message)
        except (Refusal, go.GoError) as refusal:
            explain(world, session, message, refusal)
        caused = (outbox.packets - packets) / PACKETS_A_REQUEST + (outbox.bytes - size) / BYTES_A_REQUEST
        chat = len(message.message) if isinstance(message, kgs.client.MsgChat | kgs.client.MsgRoom) else 0
        self.charge(session, max(1 + caused, chat / CHAT_A_REQUEST))
        session.hashing = job is not None
        if job and not session.logged_in:
            session.timer.set(now + WAITING_PING_SECONDS)
        return job

    def finish(self, session: Session, job: Job, result: str, now: float) -> None:
        self.tick(now)
        session.hashing = False
        try:
            job.finish(result)
        except Refusal as refusal:
            explain(self.world, session, job.request, refusal)

    def charge(self, session: Session, requests: float) -> None:
        session.paid_until = (
            max(session.paid_until, self.world.now) + requests / self.world.limits.message_rate
        )

    def ready_at(self, session: Session) -> float:
        """When the session may make its next request. A transport reads no more from it until then."""
        return session.paid_until - self.world.limits.message_burst / self.world.limits.message_rate

    def sgf(self, game_id: int, token: int | None) -> bytes | None:
        record = self._visible_record(game_id, token)
        return history.sgf(self.world.store, record) if record else None

    def replay(self, game_id: int, token: int | None) -> list[kgs.server.Message] | None:
        record = self._visible_record(game_id, token)
        return history.replay(self.world.store, record) if record else None

    def _visible_record(self, game_id: int, token: int | None) -> Record | None:
        store = self.world.store
        record = store.games.find(game_id)
        reader = store.accounts.token_holder(token, self.world.now) if token else None
        person = None if reader is None else store.accounts.person(reader)
        return record if record and history.may_see(self.world, person, record) else None

    def log_out(self, token: int, now: float) -> None:
        """End a resume token, and the session that came in with it."""
        self.tick(now)
        accounts = self.world.store.accounts
        holder = accounts.token_holder(token, now)
        accounts.revoke_token(token)
        if holder and (session := self.world.online.get(holder)) and session.token == token:
            self.world.end(session, kgs.server.LoginBlocked(reason="You have logged out."))

    def shut_down(self, now: float) -> None:
        """Store the clocks as they stand."""
        self.tick(now)
        for match in Match.all(self.world).values():
            if match.members:
                match.run_clocks()

    def _check_standing(self, session: Session) -> None:
        """`kgsd password` and `kgsd admin` write to the database from outside."""
        person, world = session.person, self.world
        standing = world.store.accounts.standing(person)
        if standing.password != session.password or (person.admin and not standing.admin):
            world.end(session, kgs.server.LoginBlocked(reason="Your account was changed: log in again."))
        elif standing.admin and not person.admin:
            person.admin = True
            world.announce(person)

    def _note_activity(self, session: Session, message: kgs.client.Message) -> None:
        # Our clients ping by themselves. The 2004 ones do it to answer a warning.
        if session.logged_in and not (session.ours and isinstance(message, kgs.client.Ping)):
            session.active_at, session.warned = self.world.now, False
            if session.idle:
                session.idle = False
                self.world.announce(session.person)

    def _check_on(self, session: Session) -> None:
        world, limit = self.world, self.world.limits.idle_seconds
        if not session.logged_in:
            self._check_on_login(session)
            return
        session.timer.set(world.now + min(PING_SECONDS, limit / 6))
        self._check_standing(session)
        if session.closed:
            return
        if any(game.live and session in game.members for game in Match.hosted_by(session.person)):
            session.active_at = world.now  # thinking is not idling
        idle = world.now - session.active_at
        if session.warned and idle >= limit:
            world.end(session, kgs.server.IdleErr())
            return
        if idle >= IDLE_FLAG_SECONDS and not session.idle:
            session.idle = True
            world.announce(session.person)
        if idle >= limit - min(WARNING_SECONDS, limit / 2) and not session.warned:
            session.warned = True
            world.send(session, kgs.server.IdleWarn())
        elif not session.ours:  # ours would take it for the answer to their own
            world.send(session, kgs.server.Ping())

    def _check_on_login(self, session: Session) -> None:
        world = self.world
        deadline = session.active_at + world.limits.login_seconds
        if session.hashing:
            session.timer.set(world.now + WAITING_PING_SECONDS)
            if session.ours:
                world.send(session, kgs.server.Ping())
        elif world.now < deadline:
            session.timer.set(deadline)
        else:
            world.end(session, kgs.server.LoginBlocked(reason="The login took too long."))

    def _tidy(self) -> None:
        world = self.world
        self._tidying.set(world.now + HOUR)
        world.store.accounts.prune(world.now)
        for throttle in (world.guesses_by_account, world.guesses_by_address, world.registrations):
            throttle.prune(world.now)


def _frame(message: kgs.client.Message) -> bytes:
    """What came as JSON has not been through the codec, and may hold what no frame could."""
    try:
        return kgs.encode(message)
    except wirebook.EncodeError as error:
        raise Refusal(f"No frame can hold that: {wirebook.printable(str(error))[:300]}") from None
