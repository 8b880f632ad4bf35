"""A UDP server that keeps nothing for a peer: a datagram in, perhaps a datagram out."""

import asyncio
import errno
import logging
import socket
from collections.abc import Callable
from functools import partial
from typing import Generic

from wirebook.runtime.codec import Described
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.net import addresses
from wirebook.runtime.net.addresses import Address
from wirebook.runtime.net.aio.connection import ErrorHandler
from wirebook.runtime.net.aio.listener import Listener, logger
from wirebook.runtime.net.aio.loop import Opening
from wirebook.runtime.net.aio.udp_socket import OnDatagram, UdpSocket, server_socket
from wirebook.runtime.net.connection import C, Connection, S
from wirebook.runtime.net.transform import TransformFactory

DatagramHandler = Callable[[C, Address], S | bytes | None]


class DatagramServer(Listener, Generic[C, S]):
    """A running server, as `serve_datagrams` gives it."""

    def __init__(
        self,
        sockets: list[socket.socket],
        protocol: Described[C, S],
        handler: DatagramHandler[C, S],
        transform: TransformFactory | None,
        on_error: ErrorHandler | None,
    ) -> None:
        super().__init__(sockets)
        self._handler = handler
        self._on_error = on_error
        self._new_core = partial(Connection.server, protocol, transform=transform)
        # Where no message changes the state and there is no transform, one connection does for all peers.
        has_state = transform or protocol.CODEC.transform or protocol.CODEC.changing_state
        self._shared_core = None if has_state else self._new_core()
        framing = protocol.CODEC.framing("client")
        self._decode, self._may_hold_several = framing.decode, framing.measure is not None
        self._udp = [server_socket(sock) for sock in sockets]

    def send(self, message: S | bytes, address: Address) -> None:
        """Send a message, or a plain frame, that is not the handler's immediate reply."""
        family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        udp = next((udp for udp in self._udp if udp.socket.family == family), self._udp[0])
        if not self._closing.is_set():
            udp.send((self._shared_core or self._new_core()).pack(message), address)

    def close(self) -> None:
        self._closing.set()
        for udp in self._udp:
            udp.close()

    async def aclose(self) -> None:
        self.close()
        for udp in self._udp:
            await udp.released.wait()

    def _receiver(self, udp: UdpSocket) -> OnDatagram:
        if not (core := self._shared_core):
            return lambda datagram, address: self._splitter(udp, self._new_core())(datagram, address)
        if self._may_hold_several:
            return self._splitter(udp, core)
        # With no state and no transform, a datagram is a plain frame.
        return self._answerer(udp, self._decode, core.pack, is_plain=True)

    def _splitter(self, udp: UdpSocket, core: Connection[C, S]) -> OnDatagram:
        answer = self._answerer(udp, core.unpack, core.pack, is_plain=False)

        def answer_each(datagram: bytes, address: Address) -> None:
            for part in core.split(datagram):
                answer(part, address)

        return answer_each

    def _answerer(
        self, udp: UdpSocket, unpack: Callable[[bytes], C], pack: Callable[[S | bytes], bytes], is_plain: bool
    ) -> OnDatagram:
        handler, on_error, send = self._handler, self._on_error, udp.send_or_raise

        def answer(datagram: bytes, address: Address) -> None:
            try:
                try:
                    message = unpack(datagram)
                except DecodeError as error:
                    if is_plain:
                        error.frame = datagram
                    if on_error:
                        on_error(error, address)
                    return
                reply = handler(message, address)
                if reply is None:
                    return
                datagram = reply if is_plain and type(reply) is bytes else pack(reply)
            except Exception:
                logger.exception("the handler for %s port %d failed", *address[:2])
                return
            try:
                send(datagram, address)
            except OSError as error:
                # No room, or an unreachable or forged sender, is the network's doing; only the size is ours.
                level = logging.ERROR if error.errno == errno.EMSGSIZE else logging.DEBUG
                logger.log(level, "could not answer %s port %d: %s", *address[:2], error)

        return answer


def serve_datagrams(
    protocol: Described[C, S],
    handler: DatagramHandler[C, S],
    host: str = addresses.LOOPBACK,
    port: int | None = None,
    *,
    transform: TransformFactory | None = None,
    on_error: ErrorHandler | None = None,
) -> Opening[DatagramServer[C, S]]:
    """Call `handler(message, address)` for each datagram, and send back what it returns, unless None.

    A datagram and its reply are a conversation of their own, from the first state and with a new transform.
    One that does not decode goes to `on_error`, if that is given, and gets no reply.
    """
    port = addresses.choose_port(protocol, port)

    async def start() -> DatagramServer[C, S]:
        sockets = await asyncio.to_thread(addresses.bind, host, port, socket.SOCK_DGRAM)
        server = DatagramServer(sockets, protocol, handler, transform, on_error)
        for udp in server._udp:
            await udp.open(server._receiver(udp))
        return server

    return Opening(start())
