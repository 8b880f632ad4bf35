"""Connections over UDP: a client's own socket, or one peer's share of a server's."""

import errno
from collections import deque
from collections.abc import Callable

from wirebook.runtime.net.addresses import Address
from wirebook.runtime.net.aio.connection import AsyncConnection, ErrorHandler
from wirebook.runtime.net.aio.udp_socket import UdpSocket
from wirebook.runtime.net.connection import Connection, In, Out
from wirebook.runtime.net.errors import ConnectionClosed
from wirebook.runtime.net.limits import Limits
from wirebook.runtime.net.udp_client import UdpClientSocket

DATAGRAM_OVERHEAD = 64
"""About what holding a datagram costs beyond its bytes, so that empty ones fill a queue too."""


class UdpConnection(AsyncConnection[In, Out]):
    """Datagrams that find no room, coming or going, are dropped, as the network itself may drop them."""

    def __init__(self, core: Connection[In, Out], limits: Limits, on_error: ErrorHandler | None) -> None:
        super().__init__(core, limits, on_error)
        self._inbox: deque[bytes] = deque()
        self._inbox_size = 0
        self._read = self._read_datagram

    def datagram_received(self, datagram: bytes, _: Address) -> None:
        if self._inbox_size <= self.limits.max_queue and not self.closed:
            self._inbox += (parts := self._core.split(datagram))
            self._inbox_size += len(datagram) + DATAGRAM_OVERHEAD * len(parts)
            self._wake_receiver()

    def _read_datagram(self) -> In | None:
        if not self._inbox:
            return None
        datagram = self._inbox.popleft()
        self._inbox_size -= len(datagram) + DATAGRAM_OVERHEAD
        return self._core.unpack(datagram)

    def _abort(self) -> None:
        self._close()


class UdpClientConnection(UdpConnection[In, Out]):
    """An error that the network reports, such as a closed port, is raised once by `receive`."""

    def __init__(
        self, core: Connection[In, Out], limits: Limits, on_error: ErrorHandler | None, sock: UdpClientSocket
    ) -> None:
        super().__init__(core, limits, on_error)
        self.peer = sock.peer[:2]
        self._socket = sock
        self.udp = UdpSocket(sock.socket)
        self.udp.on_error = self._report
        self._released = self.udp.released
        self._reported: Exception | None = None

    def datagram_received(self, datagram: bytes, address: Address) -> None:
        if self._socket.admit(address):
            self.peer = self._socket.peer[:2]
            super().datagram_received(datagram, address)

    def send_nowait(self, message: Out | bytes) -> None:
        if self.closed:
            return
        try:
            self._socket.send(self._core.pack(message))
        except BlockingIOError:
            return
        except ConnectionError as error:  # the answer to an earlier datagram
            self._report(error)

    def _report(self, error: Exception) -> None:
        self._reported = error
        self._wake_receiver()

    def _read_datagram(self) -> In | None:
        if self._reported and not self._inbox:
            error, self._reported = self._reported, None
            raise error
        return super()._read_datagram()

    def _close(self) -> None:
        self.udp.close()


class UdpPeerConnection(UdpConnection[In, Out]):
    """What a server's handler has of one address. UDP has no goodbye, so silence ends it."""

    def __init__(
        self,
        core: Connection[In, Out],
        limits: Limits,
        on_error: ErrorHandler | None,
        udp: UdpSocket,
        address: Address,
        on_close: Callable[[], object],
    ) -> None:
        super().__init__(core, limits, on_error)
        self.peer = address[:2]
        self._udp = udp
        self._address = address
        self._on_close = on_close
        self._last_heard = self._loop.time()
        self._timer = self._loop.call_later(limits.peer_timeout, self._check_silence)

    def datagram_received(self, datagram: bytes, address: Address) -> None:
        self._last_heard = self._loop.time()
        super().datagram_received(datagram, address)

    def send_nowait(self, message: Out | bytes) -> None:
        if self.closed:
            return
        datagram = self._core.pack(message)
        try:
            self._udp.send(datagram, self._address)
        except OSError as error:
            # One unreachable peer must not break a broadcast. Only the size is the sender's doing.
            if error.errno == errno.EMSGSIZE:
                raise

    def _check_silence(self) -> None:
        left = self._last_heard + self.limits.peer_timeout - self._loop.time()
        if left > 0:
            self._timer = self._loop.call_later(left, self._check_silence)
        else:
            self.closed = True  # what it did send can still be received
            self._finish(ConnectionClosed(f"the peer was silent for {self.limits.peer_timeout} s"))
            self._close()

    def _close(self) -> None:
        if not self._released.is_set():
            self._released.set()
            self._timer.cancel()
            self._on_close()
