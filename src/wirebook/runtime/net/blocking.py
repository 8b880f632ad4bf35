"""A small blocking client, for scripts and the REPL."""

import math
import socket
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from ssl import SSLContext, SSLSocket
from typing import Generic, Self, TypeVar

from wirebook.runtime.codec import Described
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.net import addresses
from wirebook.runtime.net.addresses import Address, TransportName
from wirebook.runtime.net.buffers import LINGER_STEP, READ_SIZE, undelivered
from wirebook.runtime.net.connection import C, Connection, In, Out, S
from wirebook.runtime.net.errors import ConnectionClosed, StreamError
from wirebook.runtime.net.limits import DEFAULT_LIMITS
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.net.udp_client import UdpClientSocket
from wirebook.runtime.state import State

T = TypeVar("T")


class BlockingConnection(Generic[In, Out]):
    """A client's connection. `timeout` is in seconds, and None waits for ever."""

    _udp: UdpClientSocket | None = None
    _host: str | None = None  # over TCP

    def __init__(
        self,
        link: socket.socket | UdpClientSocket,
        core: Connection[In, Out],
        timeout: float | None,
        host: str,
    ) -> None:
        if isinstance(link, UdpClientSocket):
            self._udp, sock, peer = link, link.socket, link.peer
        else:
            self._host, sock, peer = host, link, link.getpeername()
        self.peer: Address = peer[:2]
        self.local: Address = sock.getsockname()[:2]
        self._socket = sock
        self._start(core, timeout, is_stream=sock.type == socket.SOCK_STREAM)

    def _start(self, core: Connection[In, Out], timeout: float | None, is_stream: bool) -> None:
        """What needs no socket."""
        self.timeout = timeout
        self._core = core
        self._is_stream = is_stream
        self._peer_ended = False
        self._parts: deque[bytes] = deque()  # of the latest datagram
        if self._is_stream:
            self._flush()

    @property
    def phase(self) -> str | None:
        return self._core.phase

    @property
    def state(self) -> State:
        return self._core.state

    @state.setter
    def state(self, state: State) -> None:
        self._core.state = state

    @property
    def closed(self) -> bool:
        return self._socket.fileno() < 0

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

    def send(self, message: Out | bytes) -> None:
        """Send a message, or a plain frame. A failure on a stream ends sending, as part may have gone out."""
        self._check_open()
        if self._udp:
            self._socket.settimeout(self.timeout)
            self._udp.send(self._core.pack(message))
            return
        self._core.send(message)
        self._flush()
        deadline = _deadline(self.timeout)
        while self._core.queued:  # our greeting waits for the peer's
            if self._core.broken:
                self.receive()  # raises the reason
            self._read_stream(deadline)

    def receive(self, timeout: float | None = None) -> In:
        """The next message. A `TimeoutError` or a `DecodeError` leaves the connection usable."""
        self._check_open()
        deadline = _deadline(self.timeout if timeout is None else timeout)
        if self._udp:
            if not self._parts:
                self._parts += self._core.split(self._read_datagram(self._udp, deadline))
            return self._core.unpack(self._parts.popleft())
        try:
            while (message := self._core.receive()) is None:
                self._read_or_tick(deadline)
        except StreamError:
            self.close()
            raise
        return message

    def start_tls(self, context: SSLContext, *, server_hostname: str | None = None) -> None:
        """Go on inside TLS, as `AsyncConnection.start_tls` does."""
        self._check_open()
        if self._host is None:
            raise ValueError("TLS needs TCP")
        if isinstance(self._socket, SSLSocket):
            raise ValueError("the connection has TLS already")
        self._core.check_tls()
        try:
            self._core.start_tls()
            self._socket.settimeout(self.timeout)
            self._socket = context.wrap_socket(self._socket, server_hostname=server_hostname or self._host)
        except BaseException:
            self._socket.close()
            raise

    def __iter__(self) -> Iterator[In]:
        """Messages until the connection is closed."""
        try:
            while True:
                yield self.receive()
        except ConnectionClosed:
            return

    def close(self) -> None:
        """Close, giving the peer time to read all that was sent."""
        with self._socket, suppress(OSError):
            if self._is_stream:
                self._socket.shutdown(socket.SHUT_WR)
                self._linger()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _linger(self) -> None:
        """Closing while bytes still come resets the connection, which can cost our last messages."""
        give_up = time.monotonic() + DEFAULT_LIMITS.send_timeout
        deadline = time.monotonic() + DEFAULT_LIMITS.close_timeout
        while (now := time.monotonic()) < min(deadline, give_up):
            with suppress(TimeoutError):
                if not self._read(now + LINGER_STEP):
                    return
            if undelivered(self._socket):
                deadline = time.monotonic() + DEFAULT_LIMITS.close_timeout

    def _check_open(self) -> None:
        if self.closed:
            raise ConnectionClosed("the connection is closed")

    def _read(self, deadline: float | None) -> bytes:
        return self._wait_for(self._socket.recv, deadline)

    def _read_datagram(self, udp: UdpClientSocket, deadline: float | None) -> bytes:
        while True:
            datagram, address = self._wait_for(self._socket.recvfrom, deadline)
            if udp.admit(address):
                self.peer = udp.peer[:2]
                return datagram

    def _wait_for(self, receive: Callable[[int], T], deadline: float | None) -> T:
        self._socket.settimeout(None if deadline is None else max(deadline - time.monotonic(), 1e-6))
        try:
            return receive(READ_SIZE)
        except TimeoutError:
            raise TimeoutError(f"no message came in time from {self.peer[0]} port {self.peer[1]}") from None

    def _read_or_tick(self, deadline: float | None) -> None:
        tick = self._core.tick(time.monotonic())
        if tick >= (math.inf if deadline is None else deadline):
            self._read_stream(deadline)
        else:
            with suppress(TimeoutError):
                self._read_stream(tick)

    def _read_stream(self, deadline: float | None) -> None:
        if self._peer_ended:
            raise ConnectionClosed("the peer closed the connection")
        if data := self._read(deadline):
            self._core.feed(data)
            self._flush()
        else:
            self._peer_ended = True
            self._core.feed_eof()

    def _flush(self) -> None:
        if data := self._core.data_to_send():
            self._socket.settimeout(self.timeout)
            try:
                self._socket.sendall(data)
            except BaseException:
                # The peer may have said why it left, so go on receiving. TLS's own `shutdown` would not.
                with suppress(OSError):
                    socket.socket.shutdown(self._socket, socket.SHUT_WR)
                raise


def _deadline(timeout: float | None) -> float | None:
    return None if timeout is None else time.monotonic() + timeout


def connect_blocking(
    protocol: Described[C, S],
    host: str = addresses.LOOPBACK,
    port: int | None = None,
    *,
    transport: TransportName | None = None,
    ssl: SSLContext | None = None,
    timeout: float | None = 10,
    transform: TransformFactory | None = None,
    max_frame: int | None = MAX_FRAME_SIZE,
) -> BlockingConnection[S, C]:
    """Connect as a client. The port and the transport are by default the description's."""
    port = addresses.choose_port(protocol, port)
    core = Connection.client(protocol, transform=transform, max_frame=max_frame)
    if addresses.choose_transport(protocol, transport, tls=bool(ssl)) == "udp":
        return BlockingConnection(
            UdpClientSocket(host, port, protocol.CODEC.any_reply_port), core, timeout, host
        )
    sock = socket.create_connection((host, port), timeout)
    addresses.tune_tcp(sock)
    return BlockingConnection(
        ssl.wrap_socket(sock, server_hostname=host) if ssl else sock, core, timeout, host
    )
