"""What asyncio connections over TCP and UDP have in common."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from ssl import SSLContext
from typing import Generic, Self

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.net.addresses import Address
from wirebook.runtime.net.connection import Connection, In, Out
from wirebook.runtime.net.errors import ConnectionClosed, StreamError
from wirebook.runtime.net.limits import Limits
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.state import State

ErrorHandler = Callable[[DecodeError, Address], object]

TURN = 128
"""The messages that one connection may receive or send before it lets other tasks run."""


class AsyncConnection(ABC, Generic[In, Out]):
    """One end of a connection, as `connect` gives it to a client and `serve` to a handler.

    Any number of tasks may send, and one at a time may receive.
    """

    def __init__(self, core: Connection[In, Out], limits: Limits, on_error: ErrorHandler | None) -> None:
        self.peer: tuple[str, int] = ("", 0)
        self.closed = False
        """Whether sending is over. A peer that has only finished its own sending does not make it so."""
        self._core = core
        self._limits = limits
        self._read: Callable[[], In | None] = core.receive
        self._on_error = on_error
        self._loop = asyncio.get_running_loop()
        self._turn = TURN
        self._receiver: asyncio.Future[None] | None = None
        self._idle_since: float | None = None  # when the wait for the next message began
        self._receiving = True  # until closed from this side, which discards what is unread
        self._end: ConnectionError | None = None  # what follows the last message
        self._ended = asyncio.Event()
        self._released = asyncio.Event()

    @property
    def limits(self) -> Limits:
        """Assign others to change them, as after a login."""
        return self._limits

    @limits.setter
    def limits(self, limits: Limits) -> None:
        self._limits = limits
        self._core.limit_frames(limits.max_frame)

    @property
    def phase(self) -> str | None:
        """The phase in which this side sends, or None if the protocol has none."""
        return self._core.phase

    @property
    def state(self) -> State:
        """Both sides' phases, and the remembered values. Messages change it; so may an assignment."""
        return self._core.state

    @state.setter
    def state(self, state: State) -> None:
        self._core.state = state

    @property
    def queued(self) -> int:
        """Bytes that have been sent and that the system has not yet taken."""
        return 0

    @property
    def frame(self) -> bytes:
        """The plain bytes of the latest frame that was received, as to test a signature."""
        return self._core.frame

    @property
    def skipped(self) -> int:
        """Bytes of the peer's stream that were noise."""
        return self._core.skipped

    def on_noise(self, handler: Callable[[Noise], object] | None) -> None:
        """Call this with each run of skipped bytes."""
        self._core.on_noise(handler)

    async def receive(self, timeout: float | None = None) -> In:
        """The next message, or `ConnectionClosed` after the last.

        A `DecodeError`, a `TimeoutError` and cancellation all leave the connection usable.
        """
        message = self._poll()
        return await self._wait_for_message(timeout) if message is None else message

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> In:
        try:
            message = self._poll()
            return await self._wait_for_message(None) if message is None else message
        except ConnectionClosed:
            raise StopAsyncIteration from None

    async def send(self, message: Out | bytes) -> None:
        """Send a message, or a plain frame, as soon as the peer has room for it."""
        self._turn -= 1
        if self._turn <= 0:
            await self._give_way()
        while self._is_congested() and not self.closed:
            await self._wait_for_room()
        self.send_nowait(message)
        if self.closed:
            assert self._end
            raise self._end.with_traceback(None)

    @abstractmethod
    def send_nowait(self, message: Out | bytes) -> None:
        """Send without waiting, as for a broadcast. On a closed connection it does nothing."""

    async def start_tls(self, context: SSLContext, *, server_hostname: str | None = None) -> None:
        """Go on inside TLS, once all that was sent is out. After a failed handshake the connection is closed.

        A client checks the certificate against the host that it connected to, or else `server_hostname`.
        Bytes that came before the handshake and are not yet received are a `StreamError`.
        """
        raise ValueError("TLS needs TCP")

    def close(self) -> None:
        """Stop receiving, and close once all that was sent has gone out."""
        self._receiving = False
        self._finish(ConnectionClosed("the connection is closed"))
        if not self.closed:
            self.closed = True
            self._close()

    def abort(self) -> None:
        """Close at once, dropping what is queued."""
        self._disconnect(ConnectionClosed("the connection is closed"))

    async def aclose(self) -> None:
        """Close, and wait until the socket is released. Cancelling this aborts."""
        self.close()
        try:
            await self._released.wait()
        finally:
            self.abort()

    async def wait_closed(self) -> None:
        """Wait until either side has closed the connection."""
        await self._ended.wait()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # A time-out or Ctrl-C allows a goodbye, but must not wait long for a peer that does not read.
        in_a_hurry = kind and not issubclass(kind, Exception)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.limits.close_timeout if in_a_hurry else None):
                await self.aclose()

    def __repr__(self) -> str:
        return f"<{'closed ' * self.closed}connection with {self.peer[0]} port {self.peer[1]}>"

    @abstractmethod
    def _close(self) -> None:
        """Close the transport in good order, and in the end set `_released`."""

    @abstractmethod
    def _abort(self) -> None:
        """Close the transport at once, and in the end set `_released`."""

    def _is_congested(self) -> bool:
        return False

    async def _wait_for_room(self) -> None:
        return

    def _want_data(self) -> None:
        return

    def _poll(self) -> In | None:
        """The next message, unless none has arrived or other tasks are due a turn."""
        while self._turn > 0 and self._receiving:
            self._turn -= 1
            try:
                message = self._read()
            except DecodeError as error:
                if not self._on_error:
                    raise
                self._on_error(error, self.peer)
            except StreamError as error:
                self._end = error
                self.close()
                raise
            else:
                if message is not None:
                    self._idle_since = None
                return message
        return None

    async def _wait_for_message(self, timeout: float | None) -> In:
        now = self._loop.time()
        if self._idle_since is None:
            self._idle_since = now
        idle_timeout = self._limits.idle_timeout
        idle_deadline = math.inf if idle_timeout is None else self._idle_since + idle_timeout
        deadline = idle_deadline if timeout is None else min(now + timeout, idle_deadline)
        while True:
            if self._turn <= 0:
                await self._give_way()
            elif self._end:
                raise self._end.with_traceback(None)
            else:
                await self._wait_for_data(min(deadline, self._core.tick(self._loop.time())))
            if (message := self._poll()) is not None:
                return message
            if self._end or self._loop.time() < deadline:
                continue
            if deadline < idle_deadline:
                raise TimeoutError(f"no message came in {timeout} s")
            self._finish(ConnectionAbortedError(f"the peer sent no message for {idle_timeout} s"))
            self.close()

    async def _wait_for_data(self, deadline: float) -> None:
        if self._receiver:
            raise RuntimeError("another task is already receiving from this connection")
        self._want_data()
        self._receiver = self._loop.create_future()
        timer = None if deadline == math.inf else self._loop.call_at(deadline, self._wake_receiver)
        try:
            await self._receiver
        finally:
            self._receiver = None
            if timer:
                timer.cancel()
        self._turn = TURN

    async def _give_way(self) -> None:
        await asyncio.sleep(0)
        self._turn = TURN

    def _wake_receiver(self) -> None:
        if self._receiver and not self._receiver.done():
            self._receiver.set_result(None)

    def _finish(self, end: ConnectionError) -> None:
        """Note that nothing more will arrive. The first reason stands."""
        self._end = self._end or end
        self._ended.set()
        self._wake_receiver()

    def _disconnect(self, reason: ConnectionError) -> None:
        self._receiving = False
        self.closed = True
        self._finish(reason)
        self._abort()
