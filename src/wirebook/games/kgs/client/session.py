"""A logged-in connection: it keeps a `ClientState` up to date, and pairs requests with their answers."""

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from ssl import SSLContext
from typing import Any, Self, TypeVar

import wirebook
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

from .passwords import password_number
from .state import ClientState

Value = TypeVar("Value")

MAX_UNREAD = 10_000  # messages; older ones are dropped, and the state has them all the same
QUIET_SECONDS = 30  # after this much silence the server is pinged, and after as much again given up on

_REFUSAL = re.compile(r"\w+ \d+: (.*)", re.DOTALL)
_LOGIN_FAILURES: dict[type, str] = {
    server.LoginWrongPassword: "the password is wrong",
    server.LoginUnknownUser: "there is no account of that name",
    server.LoginNameTaken: "the name is taken",
    server.LoginClientTooOld: "the server no longer serves this client",
}


class Refused(Exception):
    """The server turned a request down. The text is its reason."""


class LoginFailed(Refused):
    def __init__(self, name: str, reason: str, answer: server.Message) -> None:
        super().__init__(f"cannot log in as {name}: {reason}")
        self.answer = answer


class LoggedOut(ConnectionError):
    """The server ended the session on purpose, so that logging in again is no cure."""


@dataclass
class _Request:
    answered: asyncio.Future[list[server.Message]]
    messages: list[server.Message] = field(default_factory=list)


class Session(ClientState):
    """Use it with `async with`. Any number of tasks may make requests and wait at once.

    Without a password it is a guest. With `stay_awake` it answers the server's idle warnings.
    """

    def __init__(
        self,
        name: str,
        password: str | None = None,
        *,
        host: str = "127.0.0.1",
        port: int | None = None,
        ssl: SSLContext | None = None,
        token: int = 0,
        program: str = "client",
        stay_awake: bool = True,
    ) -> None:
        super().__init__()
        self._login = client.Login(
            name=name,
            password=token if password is None else password_number(password),
            guest=password is None,
            clientver=f"wirebook {program}".encode(),
        )
        self._address = host, port, ssl
        self._stay_awake = stay_awake
        self._requests: deque[_Request] = deque()
        self._waiters: dict[asyncio.Future[object], Callable[[], object]] = {}
        self.unread: deque[server.Message] = deque(maxlen=MAX_UNREAD)
        self._end: Exception | None = None

    async def __aenter__(self) -> Self:
        kgs.encode(self._login)  # a name that cannot be sent needs no connection to fail
        host, port, ssl = self._address
        self._connection = await wirebook.connect(kgs, host, port, ssl=ssl)
        self._reader = asyncio.create_task(self._read())
        try:
            self.send(self._login)
            await self.until(lambda: self.logged_in)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        """Hang up without `quit`, so that the token stays good and games can be taken up again."""
        self._finish(wirebook.ConnectionClosed("the client is closed"))
        self._reader.cancel()
        await self._connection.aclose()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> server.Message:
        """The messages in order. The state may already show what later ones say."""
        while not self.unread:
            await self.until(lambda: self.unread)
        return self.unread.popleft()

    def send(self, message: client.Message) -> None:
        """Send any message, and wait for nothing."""
        self._connection.send_nowait(message)

    async def request(self, message: client.Message) -> list[server.Message]:
        """Send any message, and give all that came until the server had dealt with it, or raise `Refused`."""
        if self._end:
            raise self._end
        self.send(message)
        messages = await self._ping()
        for answer in messages:
            match answer:
                case server.MsgChat(name="kgsd", message=text) if refusal := _REFUSAL.match(text):
                    raise Refused(refusal[1])
        return messages

    async def until(self, condition: Callable[[], Value | None]) -> Value:
        """Wait for a condition, which is tried after each message, and give its first true value."""
        if value := condition():
            return value
        if self._end:
            raise self._end
        met = asyncio.get_running_loop().create_future()
        self._waiters[met] = condition
        try:
            result: Value = await met
            return result
        finally:
            del self._waiters[met]

    def _ping(self) -> asyncio.Future[list[server.Message]]:
        """The protocol numbers no requests. But kgsd answers in order, so its ping ends an answer."""
        self._requests.append(_Request(asyncio.get_running_loop().create_future()))
        self.send(client.Ping())
        return self._requests[-1].answered

    async def _read(self) -> None:
        try:
            while True:
                self._take(await self._next_message())
        except (wirebook.DecodeError, go.GoError) as error:
            self._finish(ConnectionAbortedError(f"the server sent something that makes no sense: {error}"))
        except Exception as error:  # it belongs to those who wait, not to this task
            self._finish(error)
        self._connection.close()

    async def _next_message(self) -> server.Message:
        with suppress(TimeoutError):
            return await self._connection.receive(QUIET_SECONDS)
        self._ping().cancel()
        with suppress(TimeoutError):
            return await self._connection.receive(QUIET_SECONDS)
        raise ConnectionAbortedError(f"the server has said nothing for {2 * QUIET_SECONDS} s")

    def _take(self, message: server.Message) -> None:
        self._check_still_welcome(message)
        if isinstance(message, server.Ping):
            if self._requests and not (request := self._requests.popleft()).answered.done():
                request.answered.set_result(request.messages)
            return
        if isinstance(message, server.IdleWarn) and self._stay_awake:
            self.send(client.IdleReset())
        for reply in self.receive(message, time.monotonic()):
            self.send(reply)
        self.unread.append(message)
        if self._requests:
            self._requests[0].messages.append(message)
        for met, condition in self._waiters.items():
            if not met.done() and (value := condition()):
                met.set_result(value)

    def _check_still_welcome(self, message: server.Message) -> None:
        match message:
            case server.LoginBlocked(reason=reason) if not self.logged_in:
                raise LoginFailed(self._login.name, reason, message)
            case server.LoginBlocked(reason=reason):
                raise LoggedOut(f"the server ended the session: {reason}")
            case server.LoginReplaced():
                raise LoggedOut(f"{self.name} has logged in somewhere else")
            case server.IdleErr():
                raise LoggedOut("the session was idle for too long")
        if failure := _LOGIN_FAILURES.get(type(message)):
            raise LoginFailed(self._login.name, failure, message)

    def _finish(self, error: Exception) -> None:
        self._end = self._end or error
        waiting: list[asyncio.Future[Any]] = [
            *self._waiters,
            *(request.answered for request in self._requests),
        ]
        for future in waiting:
            if not future.done():
                future.set_exception(self._end)
