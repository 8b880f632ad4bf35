"""Passes one client's datagrams to a server, and the server's back."""

import asyncio
import socket
from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.net.addresses import Address, udp_beside
from wirebook.runtime.net.aio.udp_socket import MAX_DATAGRAM, UdpSocket

MAX_REPLY_PORTS = 4
"""For one client. Past this, the oldest is given up."""


class UdpRelay:
    """`passed` is told of datagrams before they go on, and with None of the end of a side.

    Where the server answers from another port, so does the relay. The client's next datagram then goes to
    that port, and a request that it repeats still goes to the first.
    """

    def __init__(
        self,
        front: UdpSocket,
        client: Address,
        upstream: socket.socket,
        any_reply_port: bool,
        passed: Callable[[Origin, bytes | None], None],
        failed: Callable[[OSError], None],
    ) -> None:
        self._front, self._client, self._passed, self._failed = front, client, passed, failed
        self._server: Address = upstream.getpeername()
        if any_reply_port:
            with upstream as probe:
                upstream = udp_beside(probe.family, probe.getsockname())
        upstream.setblocking(False)
        self._upstream, self._is_connected = upstream, not any_reply_port
        self._answering = self._listen(upstream, self._answer)
        self._mirrors: OrderedDict[Address, tuple[socket.socket, asyncio.Task[None]]] = OrderedDict()

    def forward(self, data: bytes, server: Address | None = None) -> None:
        self._passed("client", data)
        if self._is_connected:
            self._upstream.send(data)
        else:
            self._upstream.sendto(data, server or self._server)

    def close(self) -> None:
        for task in (self._answering, *(task for _, task in self._mirrors.values())):
            task.cancel()
        for origin in ORIGINS:
            self._passed(origin, None)

    def _answer(self, data: bytes, sender: Address) -> None:
        if sender[:2] == self._server[:2] or self._is_connected:
            self._passed("server", data)
            self._front.send(data, self._client)
        elif sender[0] == self._server[0]:
            self._passed("server", data)
            self._mirror(sender).sendto(data, self._client)

    def _mirror(self, server: Address) -> socket.socket:
        if server not in self._mirrors:
            if len(self._mirrors) >= MAX_REPLY_PORTS:
                self._mirrors.popitem(last=False)[1][1].cancel()
            sock = self._front.socket_for(self._client)
            self._mirrors[server] = sock, self._listen(sock, partial(self._forward_from_client, server))
        return self._mirrors[server][0]

    def _forward_from_client(self, server: Address, data: bytes, sender: Address) -> None:
        if sender[:2] == self._client[:2]:
            self.forward(data, server)

    def _listen(self, sock: socket.socket, handle: Callable[[bytes, Address], None]) -> asyncio.Task[None]:
        async def listen() -> None:
            while True:
                try:
                    handle(*await asyncio.get_running_loop().sock_recvfrom(sock, MAX_DATAGRAM))
                except OSError as error:
                    self._failed(error)
                await asyncio.sleep(0)  # `sock_recvfrom` does not yield while datagrams keep coming

        task = asyncio.create_task(listen())
        task.add_done_callback(lambda _: sock.close())
        return task
