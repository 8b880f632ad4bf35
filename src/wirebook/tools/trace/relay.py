"""Joins two TCP sockets, so that each peer sees the other's bytes, half-close and reset."""

import asyncio
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress

from wirebook.runtime.message import Origin
from wirebook.tools.capture.flows import OTHER

READ_SIZE = 65536
RESET_TIMEOUT = 10
"""Seconds for a peer to take the bytes that came before a reset."""
BLIND_WAIT = 0.5
"""Seconds given instead, on a system that does not tell whether it has."""

_SO_NWRITE = 0x1024  # macOS: the bytes yet to be sent
_TCP_INFO = struct.Struct("24xI116xI")  # Linux: tcpi_unacked and tcpi_notsent_bytes


class Relay:
    """`passed` is told of bytes before they go on, and with None of the end of a side."""

    def __init__(
        self,
        client: socket.socket,
        server: socket.socket,
        passed: Callable[[Origin, bytes | None], None],
        is_reset: bool,
    ) -> None:
        self._sockets: dict[Origin, socket.socket] = {"client": client, "server": server}
        self._passed = passed
        self.is_reset = is_reset
        # A socket reports a reset only once, and from then on reads as if it had been closed.
        self._reported = {server} if is_reset else set()

    async def run(self) -> None:
        """Until both sides have ended, or one has reset."""
        try:
            async with asyncio.TaskGroup() as pumps:
                for origin in self._sockets:
                    pumps.create_task(self._pump(origin))
        except* OSError:
            self.is_reset = True

    async def pass_reset_on(self) -> None:
        """After a reset, make closing send one: a plain close would pass a cut stream off as whole."""
        for sock in self._sockets.values() if self.is_reset else ():
            with suppress(OSError):  # a timeout too
                async with asyncio.timeout(RESET_TIMEOUT):
                    while is_sending := _is_sending(sock):
                        await asyncio.sleep(0.01)
                    await asyncio.sleep(BLIND_WAIT if is_sending is None else 0)
            with suppress(OSError):
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    async def _pump(self, origin: Origin) -> None:
        """Copy one direction. A reset from the source is raised, and so ends the other direction too."""
        source, target = self._sockets[origin], self._sockets[OTHER[origin]]
        loop = asyncio.get_running_loop()
        try:
            while data := await loop.sock_recv(source, READ_SIZE):
                self._passed(origin, data)
                try:
                    await loop.sock_sendall(target, data)
                except OSError as error:
                    # The other pump may yet have the target's last words to pass on.
                    self.is_reset = True
                    if not isinstance(error, BrokenPipeError):  # which comes after a real close
                        self._reported.add(target)
                    return
                await asyncio.sleep(0)  # neither call yields while a fast peer keeps up
            if source in self._reported:
                raise ConnectionResetError
            with suppress(OSError):
                target.shutdown(socket.SHUT_WR)
        finally:
            self._passed(origin, None)


def _is_sending(sock: socket.socket) -> bool | None:
    """Whether the peer has yet to take some bytes; None if unknown. Raises OSError if it has gone."""
    sock.getpeername()
    is_sending = None
    if sys.platform == "linux":
        info = sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
        is_sending = any(_TCP_INFO.unpack(info)) if len(info) == _TCP_INFO.size else None
    elif sys.platform == "darwin":
        is_sending = sock.getsockopt(socket.SOL_SOCKET, _SO_NWRITE) > 0
    return is_sending
