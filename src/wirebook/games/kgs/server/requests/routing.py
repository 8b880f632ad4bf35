"""From a message to its handler, and from a refusal back to the client."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from wirebook.protocols import kgs

from ... import go
from ..people import SERVER_NAME, Session
from ..table import Table
from ..world import World

M = TypeVar("M")


class Refusal(Exception):
    """A request that is not carried out. A handler raises it before it has changed anything."""

    def __init__(self, reason: str, reply: kgs.server.Message | None = None) -> None:
        super().__init__(reason)
        self.reply = reply  # the protocol's own message for this, if it has one


class Job(NamedTuple):
    """Hashing, too slow for the event loop. `work` touches no state, and `finish` gets its result."""

    request: kgs.client.Message
    not_before: float
    work: Callable[[], str]
    finish: Callable[[str], None]  # it may raise `Refusal`


Handler = Callable[[World, Session, M], Job | None]
HANDLERS: dict[type, Handler[Any]] = {}
_BEFORE_LOGIN = (kgs.client.Login, kgs.client.Ping, kgs.client.Quit)


def handles(kind: type[M]) -> Callable[[Handler[M]], Handler[M]]:
    return lambda handler: HANDLERS.setdefault(kind, handler)


def dispatch(world: World, session: Session, message: kgs.client.Message) -> Job | None:
    """An unknown id may be a later client's, and is ignored."""
    handler = HANDLERS.get(type(message))
    if handler and (session.logged_in or isinstance(message, _BEFORE_LOGIN)):
        return handler(world, session, message)
    return None


def explain(world: World, session: Session, request: kgs.client.Message, error: Refusal | go.GoError) -> None:
    """The protocol has no general way to say no, so the server says it in private chat."""
    channel = getattr(request, "channel", 0)
    reply = error.reply if isinstance(error, Refusal) else None
    if isinstance(error, go.Superko):
        reply = kgs.server.Superko(channel=channel)
    reason = f"{error}." if isinstance(error, Refusal) else f"{str(error)[0].upper()}{str(error)[1:]}."
    if not session.logged_in:
        world.send(session, reply or kgs.server.LoginBlocked(reason=reason))
        return
    if reply:
        world.send(session, reply)
    if session.ours or not reply:
        tell(world, session, f"{kgs.to_json(request)['message']} {channel}: {reason}")
    if not session.ours:
        _help_old_client(session, request, reply)


def _help_old_client(session: Session, request: kgs.client.Message, reply: kgs.server.Message | None) -> None:
    for table in Table.joined_by(session):
        if isinstance(reply, kgs.server.AlreadyPlaying):  # it closes every game's window on this
            session.forgotten.add(table.channel)
        elif isinstance(request, kgs.client.GameMove) and request.channel == table.channel:
            table.show_line(session)  # its board takes no second click until the game changes


def tell(world: World, session: Session, text: str) -> None:
    world.send(session, kgs.server.MsgChat(name=SERVER_NAME, name2=session.person.name, message=text))
