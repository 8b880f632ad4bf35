"""A connection over TCP, with or without TLS."""

import asyncio
import math
import socket
from contextlib import suppress
from ssl import SSLContext
from typing import cast

from wirebook.runtime.net.addresses import tune_tcp
from wirebook.runtime.net.aio.connection import AsyncConnection, ErrorHandler
from wirebook.runtime.net.buffers import LINGER_STEP, undelivered, unread
from wirebook.runtime.net.connection import Connection, In, Out
from wirebook.runtime.net.errors import ConnectionClosed, StreamError
from wirebook.runtime.net.limits import Limits

READ_AHEAD = 64 * 1024
"""Reading pauses when this much has arrived that nobody has asked for."""

BATCH_SIZE = 64 * 1024
"""A batch that reaches this size goes out without waiting for the end of the loop's turn."""


class TcpConnection(AsyncConnection[In, Out], asyncio.Protocol):
    """All that is sent in one turn of the event loop is one batch: one flush of a layer, and one write."""

    _transport: asyncio.Transport
    _is_plain: bool

    def __init__(
        self,
        core: Connection[In, Out],
        limits: Limits,
        on_error: ErrorHandler | None,
        host: str | None = None,
    ) -> None:
        super().__init__(core, limits, on_error)
        self._host = host  # that a client connected to
        self._is_shaking_hands = False
        self._has_tls_phase = bool(core.state.space.after_tls)
        self._batch_size = min(BATCH_SIZE, limits.max_queue // 2)
        self._flush_is_due = False
        self._reading_paused = False
        self._writing_paused = False
        self._peer_ended = False
        self._discarded = False
        self._room = asyncio.Event()
        self._written = 0
        self._watchdog: asyncio.TimerHandle | None = None
        self._linger: asyncio.TimerHandle | None = None

    @property
    def queued(self) -> int:
        return 0 if self._released.is_set() else self._core.queued + self._transport.get_write_buffer_size()

    def send_nowait(self, message: Out | bytes) -> None:
        if self.closed:
            return
        self._core.send(message)
        if self._core.queued > self._batch_size:
            self._flush()
        elif not self._flush_is_due:
            self._flush_is_due = True
            self._loop.call_soon(self._flush)

    async def start_tls(self, context: SSLContext, *, server_hostname: str | None = None) -> None:
        if not self._is_plain:
            raise ValueError("the connection has TLS already")
        self._core.check_tls()
        self._pause_reading()
        self._flush()
        while self._writing_paused and not self.closed:  # or its end would be reported to TLS
            await self._wait_for_room()
            self._flush()
        if self._end:
            raise self._end.with_traceback(None)
        try:
            self._core.start_tls()
        except StreamError as error:
            self._disconnect(error)
            raise
        # From here on no byte of the socket's reaches the core but through TLS.
        self._is_plain, self._is_shaking_hands, self._reading_paused = False, True, False
        is_server = self._core.side == "server"
        try:
            transport = await self._loop.start_tls(
                self._transport,
                self,
                context,
                server_side=is_server,
                server_hostname=None if is_server else server_hostname or self._host,
                ssl_handshake_timeout=self.limits.connect_timeout,
                ssl_shutdown_timeout=self.limits.send_timeout,
            )
            if not transport or self.closed:
                raise ConnectionClosed("the connection was closed during the TLS handshake")
        except BaseException as error:
            self._disconnect(ConnectionAbortedError(f"the TLS handshake failed: {error!r}"))
            self.connection_lost(None)  # The loop does not always tell.
            raise
        self._is_shaking_hands, self._transport = False, transport
        transport.set_write_buffer_limits(self._batch_size)
        self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(self._batch_size)
        # A peer that has already gone has no address and takes no options; its loss is reported next.
        self.peer = (transport.get_extra_info("peername") or self.peer)[:2]
        self._socket: socket.socket = transport.get_extra_info("socket")
        self._is_plain = self._transport.can_write_eof()
        with suppress(OSError):
            tune_tcp(self._socket)
        self._flush()

    def data_received(self, data: bytes) -> None:
        if self._linger:
            self._discarded = True
            return
        self._core.feed(data)
        self._flush()  # the peer's greeting may have freed ours
        if self.closed:
            self._close()
        if self._receiver:
            self._wake_receiver()
        elif self._core.buffered > READ_AHEAD:
            self._pause_reading()

    def eof_received(self) -> bool:
        self._peer_ended = True
        self._core.feed_eof()
        self._finish(ConnectionClosed("the peer closed the connection"))
        # Plain TCP stays open for our replies to what the peer has sent. TLS cannot.
        return not self.closed and self._is_plain

    def connection_lost(self, error: Exception | None) -> None:
        self.closed = True
        if error:
            if self._is_plain and self._receiving:
                # A failed write ends the loop's reading too, yet the peer may have said why it left.
                for data in unread(self._socket):
                    self._core.feed(data)
            end = ConnectionResetError(f"the connection was lost: {error}")
            end.__cause__ = error
            self._finish(end)
        else:
            self._core.feed_eof()
            self._finish(ConnectionClosed("the peer closed the connection"))
        for timer in (self._watchdog, self._linger):
            if timer:
                timer.cancel()
        self._watchdog = self._linger = None
        self._room.set()
        self._released.set()

    def pause_writing(self) -> None:
        self._writing_paused = True

    def resume_writing(self) -> None:
        self._writing_paused = False
        self._room.set()

    def _pause_reading(self) -> None:
        if not (
            self._reading_paused or self._linger or self._is_shaking_hands or self._transport.is_closing()
        ):
            self._reading_paused = True
            self._transport.pause_reading()

    def _want_data(self) -> None:
        if self._reading_paused and not self._transport.is_closing():
            self._reading_paused = False
            self._transport.resume_reading()

    def _is_congested(self) -> bool:
        return self._writing_paused or self._core.queued > self._batch_size

    async def _wait_for_room(self) -> None:
        self._room.clear()
        await self._room.wait()

    def _flush(self) -> None:
        self._flush_is_due = False
        if self._linger or self._is_shaking_hands or self._transport.is_closing():
            return
        if self._has_tls_phase and self._core.queued and self._core.state.is_tls_handshake:
            self._pause_reading()  # The peer's answer to this is for `start_tls`, however late that comes.
        try:
            data = self._core.data_to_send()
        except Exception as error:  # a batch is gone, and nobody awaits this call
            end = ConnectionAbortedError(f"the transform failed: {error!r}")
            end.__cause__ = error
            self._disconnect(end)
            return
        if not data and not self._core.queued:
            return
        # The new batch does not count, so one frame of any size can always be sent.
        if self.queued > self.limits.max_queue:
            self._disconnect(ConnectionAbortedError(f"the peer fell {self.limits.max_queue} bytes behind"))
            return
        if data:
            self._written += len(data)
            self._transport.write(data)
            if not self._writing_paused:
                self._room.set()
        if not self._watchdog and self.queued:
            self._watch()

    def _watch(self, taken_before: float = -math.inf, undelivered_before: int = 0) -> None:
        """While anything waits to go out, check now and then that the peer takes some of it."""
        self._watchdog = None
        # The system takes more only once a good part of its own buffer is free, so look in there too.
        taken, in_system = self._written - self._transport.get_write_buffer_size(), undelivered(self._socket)
        if not (self.queued or (self.closed and in_system)):
            return
        timeout = self.limits.send_timeout
        if taken > taken_before or in_system != undelivered_before:
            self._watchdog = self._loop.call_later(timeout, self._watch, taken, in_system)
        else:
            self._disconnect(ConnectionAbortedError(f"the peer read nothing for {timeout} s"))

    def _close(self) -> None:
        if self._is_shaking_hands:
            self._abort()
            return
        self._flush()
        self._room.set()
        self._want_data()
        if self._linger or self._transport.is_closing():
            return
        if self._peer_ended:
            self._transport.close()
        elif not self._core.queued or self._core.broken:  # else frames await the peer's greeting
            self._discarded = True  # so that it takes at least one step
            self._linger_until(math.inf)
            if self._is_plain:
                with suppress(OSError):  # its loss is reported next
                    self._transport.write_eof()
            if not self._watchdog:
                self._watch()

    def _linger_until(self, deadline: float) -> None:
        """Bytes that reach a closed socket reset it, and the peer may then lose our last messages.

        So discard what comes until ours are delivered, and then for `close_timeout` or until the peer
        ends its half too. TLS has no halves: there, until the peer pauses.
        """
        now = self._loop.time()
        peer_is_busy, self._discarded = self._is_plain or self._discarded, False
        if self._transport.get_write_buffer_size() or undelivered(self._socket):
            self._linger = self._loop.call_later(LINGER_STEP, self._linger_until, math.inf)
        elif peer_is_busy and now < deadline:
            deadline = min(deadline, now + self.limits.close_timeout)
            self._linger = self._loop.call_later(LINGER_STEP, self._linger_until, deadline)
        elif not self._transport.is_closing():
            self._transport.close()

    def _abort(self) -> None:
        self._room.set()
        if not self._released.is_set():
            self._transport.abort()
