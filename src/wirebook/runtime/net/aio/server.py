"""A server that runs one task for each connection."""

import asyncio
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from ssl import SSLContext
from typing import Any, Generic

from wirebook.runtime.codec import Described
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.net import addresses
from wirebook.runtime.net.addresses import Address, TransportName, network_of
from wirebook.runtime.net.aio.acceptor import Acceptor
from wirebook.runtime.net.aio.connection import AsyncConnection, ErrorHandler
from wirebook.runtime.net.aio.listener import Listener, logger
from wirebook.runtime.net.aio.loop import Opening
from wirebook.runtime.net.aio.tcp import TcpConnection
from wirebook.runtime.net.aio.udp import UdpPeerConnection
from wirebook.runtime.net.aio.udp_socket import UdpSocket, server_socket
from wirebook.runtime.net.connection import C, Connection, S
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.limits import DEFAULT_LIMITS, Limits
from wirebook.runtime.net.transform import TransformFactory

Handler = Callable[[AsyncConnection[C, S]], Awaitable[object]]


class Server(Listener, Generic[C, S]):
    """A running server, as `serve` gives it."""

    def __init__(
        self,
        sockets: list[socket.socket],
        new_core: Callable[[Limits], Connection[C, S]],
        handler: Handler[C, S],
        limits: Limits,
        on_error: ErrorHandler | None,
    ) -> None:
        super().__init__(sockets)
        self.limits = limits
        self._new_core = new_core
        self._handler = handler
        self._on_error = on_error
        self._tasks: set[asyncio.Task[None]] = set()  # one for each peer
        self._connections: dict[AsyncConnection[C, S], None] = {}  # in the order of their coming
        self._counts: Counter[str] = Counter()
        self._refusing = False
        self._handshakes: set[asyncio.Task[Any]] = set()
        self._tcp: list[Acceptor] = []
        self._udp: list[UdpSocket] = []
        self._udp_peers: dict[Address, UdpPeerConnection[C, S]] = {}

    @property
    def connections(self) -> list[AsyncConnection[C, S]]:
        """The connections that are open now."""
        return [connection for connection in self._connections if not connection.closed]

    def close(self) -> None:
        """Stop listening and close every connection, which ends its handler's `async for`."""
        if self._closing.is_set():
            return
        self._closing.set()
        for acceptor in self._tcp:
            acceptor.close()
        for task in self._handshakes:
            task.cancel()
        for connection in self._connections:
            connection.close()
        for udp in self._udp:
            udp.close()

    async def aclose(self) -> None:
        """Close, and wait for the handlers. Those that outlast `shutdown_timeout` are cancelled."""
        self.close()
        if others := self._tasks - {asyncio.current_task()}:
            try:
                await asyncio.wait(others, timeout=self.limits.shutdown_timeout)
            finally:
                for task in others:
                    task.cancel()
            await asyncio.wait(others)
        for udp in self._udp:
            await udp.released.wait()

    def _listen_tcp(self, ssl: SSLContext | None) -> None:
        self._tcp = [Acceptor(sock, partial(self._accept_tcp, ssl)) for sock in self._sockets]

    def _accept_tcp(self, ssl: SSLContext | None, sock: socket.socket, address: Address) -> None:
        if self._has_room_for(address[0]):
            self._start(address[0], self._open_tcp(sock, address, ssl))
        else:
            sock.close()

    async def _open_tcp(self, sock: socket.socket, address: Address, ssl: SSLContext | None) -> None:
        task = asyncio.current_task()
        assert task
        if self._closing.is_set():
            sock.close()
            return
        self._handshakes.add(task)
        try:
            connection = TcpConnection(self._new_core(self.limits), self.limits, self._on_error)
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection,
                sock,
                ssl=ssl,
                ssl_handshake_timeout=self.limits.connect_timeout if ssl else None,
                ssl_shutdown_timeout=self.limits.send_timeout if ssl else None,
            )
        except OSError as error:
            logger.info("no handshake with %s port %d: %r", *address[:2], error)
            return
        except Exception:
            logger.exception("the connection with %s port %d could not be set up", *address[:2])
            sock.close()
            return
        finally:
            self._handshakes.discard(task)
        connection.peer = address[:2]
        await self._handle(connection)

    async def _listen_udp(self, any_reply_port: bool) -> None:
        for sock in self._sockets:
            self._udp.append(udp := server_socket(sock))
            await udp.open(partial(self._route_datagram, udp, any_reply_port))

    def _route_datagram(
        self, udp: UdpSocket, any_reply_port: bool, datagram: bytes, address: Address
    ) -> None:
        if address not in self._udp_peers:
            if not self._has_room_for(address[0]):
                return
            try:
                own = UdpSocket(udp.socket_for(address)) if any_reply_port else None
            except OSError as error:
                logger.warning("no socket to answer %s port %d from: %s", *address[:2], error)
                return
            forget = partial(self._udp_peers.pop, address)
            core = self._new_core(self.limits)
            peer = UdpPeerConnection(core, self.limits, self._on_error, own or udp, address, forget)
            self._udp_peers[address] = peer
            self._start(address[0], self._handle_at(own, peer) if own else self._handle(peer))
        self._udp_peers[address].datagram_received(datagram, address)

    async def _handle_at(self, udp: UdpSocket, peer: UdpPeerConnection[C, S]) -> None:
        """On a port of its own. What the peer still sends to the first, such as a repeat, comes too."""

        def receive(datagram: bytes, address: Address) -> None:
            if address[:2] == peer.peer:
                peer.datagram_received(datagram, address)

        await udp.open(receive)
        try:
            await self._handle(peer)
        finally:
            udp.close()
            await udp.released.wait()

    def _has_room_for(self, host: str) -> bool:
        if len(self._tasks) >= self.limits.max_connections:
            limit = "max_connections"
        elif self._counts[network_of(host)] >= self.limits.max_connections_per_address:
            limit = "max_connections_per_address"
        else:
            self._refusing = False
            return not self._closing.is_set()
        if not self._refusing:  # one line for a flood
            logger.warning("refusing connections, from %s first: %s is reached", host, limit)
        self._refusing = True
        return False

    def _start(self, host: str, work: Coroutine[Any, Any, None]) -> None:
        network = network_of(host)
        self._counts[network] += 1
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(partial(self._release, network))

    def _release(self, network: str, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        self._counts[network] -= 1
        if not self._counts[network]:
            del self._counts[network]

    async def _handle(self, connection: AsyncConnection[C, S]) -> None:
        self._connections[connection] = None
        try:
            if not self._closing.is_set():
                await self._run_handler(connection)
            await connection.aclose()
        finally:
            connection.abort()  # in case the task was cancelled
            del self._connections[connection]

    async def _run_handler(self, connection: AsyncConnection[C, S]) -> None:
        try:
            await self._handler(connection)
        except (DecodeError, StreamError) as error:
            logger.warning("dropped %s port %d: %s", *connection.peer, error)
        except Exception as error:
            # While this connection is fine, a ConnectionError is of another, such as a database's.
            if isinstance(error, TimeoutError) or (isinstance(error, ConnectionError) and connection._end):
                logger.info("lost %s port %d: %s", *connection.peer, error)
            else:
                logger.exception("the handler for %s port %d failed", *connection.peer)


def serve(
    protocol: Described[C, S],
    handler: Handler[C, S],
    host: str = addresses.LOOPBACK,
    port: int | None = None,
    *,
    transport: TransportName | None = None,
    ssl: SSLContext | None = None,
    limits: Limits = DEFAULT_LIMITS,
    transform: TransformFactory | None = None,
    on_error: ErrorHandler | None = None,
) -> Opening[Server[C, S]]:
    """Run `handler(connection)` as a task for each client, and close the connection when it ends.

    The port and the transport are by default the description's, and port 0 picks a free one. Over UDP
    each address that sends is a client. An exception in a handler is logged and touches no other.
    """
    port = addresses.choose_port(protocol, port)
    is_udp = addresses.choose_transport(protocol, transport, tls=bool(ssl)) == "udp"

    def new_core(limits: Limits) -> Connection[C, S]:
        return Connection.server(protocol, transform=transform, max_frame=limits.max_frame)

    async def start() -> Server[C, S]:
        kind = socket.SOCK_DGRAM if is_udp else socket.SOCK_STREAM
        sockets = await asyncio.to_thread(addresses.bind, host, port, kind)
        server = Server(sockets, new_core, handler, limits, on_error)
        if is_udp:
            await server._listen_udp(protocol.CODEC.any_reply_port)
        else:
            server._listen_tcp(ssl)
        return server

    return Opening(start())
