"""A connection over a serial port. Threads do the waiting, as only they work for every system's ports."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Literal, overload

from wirebook.runtime.codec import Described
from wirebook.runtime.message import Origin
from wirebook.runtime.net.aio.connection import AsyncConnection, ErrorHandler
from wirebook.runtime.net.aio.loop import Opening
from wirebook.runtime.net.connection import C, Connection, In, Out, S
from wirebook.runtime.net.errors import ConnectionClosed
from wirebook.runtime.net.limits import DEFAULT_LIMITS, Limits
from wirebook.runtime.net.serial_port import POLL, WRITE_SIZE, Port, SerialPort
from wirebook.runtime.net.transform import TransformFactory

_CONGESTED = 4096
"""`send` waits while more is queued: at 9600 baud, that is four seconds of it."""


class SerialConnection(AsyncConnection[In, Out]):
    def __init__(
        self, core: Connection[In, Out], limits: Limits, on_error: ErrorHandler | None, port: SerialPort
    ) -> None:
        super().__init__(core, limits, on_error)
        self.peer, self._port = (port.name, 0), port
        self._threads = ThreadPoolExecutor(2, "wirebook-serial")
        self._outbox = bytearray()
        self._has_work, self._room = asyncio.Event(), asyncio.Event()
        self._flush()
        self._task = self._loop.create_task(self._run())

    @property
    def queued(self) -> int:
        return self._core.queued + len(self._outbox)

    def send_nowait(self, message: Out | bytes) -> None:
        if self.closed:
            return
        if self.queued > self.limits.max_queue:
            self._disconnect(ConnectionAbortedError(f"the port fell {self.limits.max_queue} bytes behind"))
            return
        self._core.send(message)
        self._flush()

    def _flush(self) -> None:
        self._outbox += self._core.data_to_send()
        self._has_work.set()

    async def _run(self) -> None:
        try:
            await asyncio.gather(self._read_all(), self._write_all())
        except Exception as error:
            end = ConnectionAbortedError(f"{self._port.name} failed: {error}")
            end.__cause__ = error
            self._disconnect(end)
        finally:
            self.abort()
            try:
                await asyncio.to_thread(self._release)
            finally:
                self._released.set()

    def _release(self) -> None:
        self._threads.shutdown()
        with suppress(OSError):
            self._port.close()

    async def _read_all(self) -> None:
        while not self.closed:
            if self._core.buffered > self.limits.max_queue and not self._receiver:
                await asyncio.sleep(POLL)
            elif (data := await self._loop.run_in_executor(self._threads, self._port.read)) is None:
                self._core.feed_eof()
                self._finish(ConnectionClosed(f"{self._port.name} is gone"))
                self.closed = True
                self._abort()
            elif data:
                self._core.feed(data)
                self._flush()  # the peer's greeting may have freed ours
                self._wake_receiver()

    async def _write_all(self) -> None:
        while self._outbox or not self.closed:
            if piece := bytes(self._outbox[:WRITE_SIZE]):
                await self._loop.run_in_executor(self._threads, self._port.write, piece)
                del self._outbox[:WRITE_SIZE]
                self._room.set()
            else:
                self._has_work.clear()
                await self._has_work.wait()

    def _is_congested(self) -> bool:
        return self.queued > _CONGESTED

    async def _wait_for_room(self) -> None:
        self._room.clear()
        await self._room.wait()

    def _close(self) -> None:
        self._has_work.set()
        self._room.set()

    def _abort(self) -> None:
        if self._outbox:
            self._outbox.clear()
            self._port.interrupt()
        self._close()


@overload
def connect_serial(
    protocol: Described[C, S],
    port: Port,
    baud: int | None = ...,
    *,
    side: Literal["client"] = ...,
    limits: Limits = ...,
    transform: TransformFactory | None = ...,
    on_error: ErrorHandler | None = ...,
) -> Opening[AsyncConnection[S, C]]: ...
@overload
def connect_serial(
    protocol: Described[C, S],
    port: Port,
    baud: int | None = ...,
    *,
    side: Literal["server"],
    limits: Limits = ...,
    transform: TransformFactory | None = ...,
    on_error: ErrorHandler | None = ...,
) -> Opening[AsyncConnection[C, S]]: ...
def connect_serial(
    protocol: Described[Any, Any],
    port: Port,
    baud: int | None = None,
    *,
    side: Origin = "client",
    limits: Limits = DEFAULT_LIMITS,
    transform: TransformFactory | None = None,
    on_error: ErrorHandler | None = None,
) -> Opening[AsyncConnection[Any, Any]]:
    """Open a serial port, by default at 9600 baud. With `side="server"`, play the device."""
    core: Connection[Any, Any] = Connection(protocol, side, transform, limits.max_frame, "serial")

    async def start() -> AsyncConnection[Any, Any]:
        opened = await asyncio.to_thread(SerialPort, port, baud, limits.send_timeout)
        return SerialConnection(core, limits, on_error, opened)

    return Opening(start())
