"""Connecting as a client."""

import asyncio
from ssl import SSLContext

from wirebook.runtime.codec import Described
from wirebook.runtime.net import addresses
from wirebook.runtime.net.addresses import TransportName
from wirebook.runtime.net.aio.connection import AsyncConnection, ErrorHandler
from wirebook.runtime.net.aio.loop import Opening
from wirebook.runtime.net.aio.tcp import TcpConnection
from wirebook.runtime.net.aio.udp import UdpClientConnection
from wirebook.runtime.net.connection import C, Connection, S
from wirebook.runtime.net.limits import DEFAULT_LIMITS, Limits
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.net.udp_client import UdpClientSocket


def connect(
    protocol: Described[C, S],
    host: str = addresses.LOOPBACK,
    port: int | None = None,
    *,
    transport: TransportName | None = None,
    ssl: SSLContext | None = None,
    limits: Limits = DEFAULT_LIMITS,
    transform: TransformFactory | None = None,
    on_error: ErrorHandler | None = None,
) -> Opening[AsyncConnection[S, C]]:
    """Connect as a client. The port and the transport are by default the description's.

    A frame that does not decode makes `receive` raise. With `on_error` it goes there and is skipped.
    """
    port = addresses.choose_port(protocol, port)
    transport = addresses.choose_transport(protocol, transport, tls=bool(ssl))
    core = Connection.client(protocol, transform=transform, max_frame=limits.max_frame)

    async def open_tcp() -> AsyncConnection[S, C]:
        connection = TcpConnection(core, limits, on_error, host)
        await asyncio.get_running_loop().create_connection(
            lambda: connection, host, port, ssl=ssl, ssl_shutdown_timeout=limits.send_timeout if ssl else None
        )
        return connection

    async def open_udp() -> AsyncConnection[S, C]:
        sock = await asyncio.to_thread(UdpClientSocket, host, port, protocol.CODEC.any_reply_port)
        connection = UdpClientConnection(core, limits, on_error, sock)
        await connection.udp.open(connection.datagram_received)
        return connection

    async def open_in_time() -> AsyncConnection[S, C]:
        try:
            async with asyncio.timeout(limits.connect_timeout):
                return await (open_udp() if transport == "udp" else open_tcp())
        except TimeoutError:
            raise TimeoutError(f"{host} port {port} did not answer in {limits.connect_timeout} s") from None

    return Opening(open_in_time())
