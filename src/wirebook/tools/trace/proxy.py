"""Passes bytes between clients and a server untouched, and tells an observer of them."""

import asyncio
import itertools
import os
import socket
from collections import OrderedDict
from functools import partial
from typing import Protocol

from wirebook.runtime.message import Origin
from wirebook.runtime.net.addresses import Address, TransportName, connect_udp, tune_tcp
from wirebook.runtime.net.aio.udp_socket import UdpSocket, server_socket
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.trace.relay import Relay
from wirebook.tools.trace.udp_relay import UdpRelay

MAX_UDP_CLIENTS = 512
"""Each has its own socket towards the server. Past this, the one that was silent longest loses it."""
CONNECT_TIMEOUT = 10


class Observer(Protocol):
    def passed(self, flow: Flow, origin: Origin, data: bytes | None) -> None:
        """Bytes are about to be passed on. None: this side will send no more."""

    def note(self, text: str) -> None: ...


class Proxy:
    def __init__(self, host: str, port: int, observer: Observer, any_reply_port: bool) -> None:
        self._any_reply_port = any_reply_port
        self._host, self._port, self._observer = host, port, observer
        self._numbers = itertools.count(1)

    async def serve(self, listeners: list[socket.socket]) -> None:
        """Run on these bound, non-blocking sockets until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for listener in listeners:
                is_tcp = listener.type == socket.SOCK_STREAM
                tasks.create_task(
                    self._accept(listener, tasks) if is_tcp else self._relay_datagrams(listener)
                )

    def _flow(self, transport: TransportName, client: Address, server: Address) -> Flow:
        ends = Endpoint.of_socket(client), Endpoint.of_socket(server)
        flow = Flow(next(self._numbers), transport, *ends)
        self._observer.note(f"#{flow.number} {transport} from {flow.client}")
        return flow

    def _unreachable(self, error: OSError) -> None:
        reason = (
            os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or "no answer"
        )
        self._observer.note(f"cannot reach {self._host} port {self._port}: {reason}")

    async def _accept(self, listener: socket.socket, tasks: asyncio.TaskGroup) -> None:
        while True:
            try:
                client, address = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:
                self._observer.note(f"cannot accept a connection: {error.strerror}")
                await asyncio.sleep(1)
            else:
                tasks.create_task(self._relay_streams(client, address))

    async def _connect(self) -> tuple[socket.socket, Address, bool]:
        """The last says that the server reset the connection at once. What it sent can still be read."""
        loop = asyncio.get_running_loop()
        failure = OSError()
        for family, kind, _, _, address in await loop.getaddrinfo(
            self._host, self._port, type=socket.SOCK_STREAM
        ):
            upstream = None
            try:
                upstream = socket.socket(family, kind)
                upstream.setblocking(False)
                try:
                    await asyncio.wait_for(loop.sock_connect(upstream, address), CONNECT_TIMEOUT)
                except ConnectionResetError:
                    return upstream, address, True
                return upstream, address, False
            except OSError as error:
                failure = error
                if upstream:
                    upstream.close()
        raise failure

    async def _relay_streams(self, client: socket.socket, address: Address) -> None:
        with client:
            try:
                server, server_address, is_reset = await self._connect()
                with server:
                    tune_tcp(client)
                    tune_tcp(server)
                    flow = self._flow("tcp", address, server_address)
                    relay = Relay(client, server, partial(self._observer.passed, flow), is_reset)
                    await relay.run()
                    self._observer.note(f"#{flow.number} {'reset' if relay.is_reset else 'closed'}")
                    await relay.pass_reset_on()
            except OSError as error:
                self._unreachable(error)

    async def _relay_datagrams(self, listener: socket.socket) -> None:
        clients: OrderedDict[Address, UdpRelay] = OrderedDict()
        front = server_socket(listener)

        def forward(data: bytes, address: Address) -> None:
            try:
                if address not in clients:
                    if len(clients) >= MAX_UDP_CLIENTS:
                        clients.popitem(last=False)[1].close()
                    clients[address] = self._admit(address, front)
                clients.move_to_end(address)
                clients[address].forward(data)
            except OSError as error:
                self._unreachable(error)

        await front.open(forward)
        try:
            await asyncio.Event().wait()
        finally:
            front.close()
            for client in clients.values():
                client.close()

    def _admit(self, address: Address, front: UdpSocket) -> UdpRelay:
        upstream = connect_udp(self._host, self._port)
        flow = self._flow("udp", address, upstream.getpeername())
        passed = partial(self._observer.passed, flow)
        return UdpRelay(front, address, upstream, self._any_reply_port, passed, self._unreachable)
