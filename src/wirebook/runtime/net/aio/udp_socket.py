"""A UDP socket on the event loop."""

import asyncio
import ipaddress
import socket
import sys
from collections.abc import Callable
from functools import partial

from wirebook.runtime.engine import program
from wirebook.runtime.net.addresses import Address, udp_beside

OnDatagram = Callable[[bytes, Address], None]
Ancillary = list[tuple[int, int, bytes]]

IP_PKTINFO = 8  # on Linux; `socket` names it only from Python 3.12
MAX_DATAGRAM = 65535
ANCILLARY_SIZE = 128
READS_A_TURN = 32


class UdpSocket(asyncio.DatagramProtocol):
    """Receives through the loop, but sends directly.

    The loop's own sending would queue without limit, hide errors and skip empty datagrams.
    """

    def __init__(self, sock: socket.socket) -> None:
        self.socket = sock
        self.send_or_raise: Callable[[bytes, Address], object] = sock.sendto
        self.on_error: Callable[[Exception], None] | None = None
        self.released = asyncio.Event()

    async def open(self, on_datagram: OnDatagram) -> None:
        self.datagram_received = on_datagram  # type: ignore[method-assign,assignment]
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_datagram_endpoint(lambda: self, sock=self.socket)

    def send(self, datagram: bytes, address: Address) -> None:
        """Send a datagram, or drop it if the system has no room."""
        try:  # noqa: SIM105 (`suppress` costs as much as decoding does)
            self.send_or_raise(datagram, address)
        except BlockingIOError:
            pass

    def socket_for(self, peer: Address) -> socket.socket:
        """One on another port, at the address that the peer wrote to."""
        host, *rest = self.socket.getsockname()
        for level, _, data in _source(peer.packet_info) if isinstance(peer, _ReturnAddress) else ():
            is_v4 = level == socket.IPPROTO_IP
            host = str(ipaddress.ip_address(data[4:8] if is_v4 else data[:16]))
            host = f"::ffff:{host}" if is_v4 and self.socket.family == socket.AF_INET6 else host
        return udp_beside(self.socket.family, (host, rest[0], *peer[2:]))

    def close(self) -> None:
        self._transport.close()

    def error_received(self, error: Exception) -> None:
        if self.on_error:
            self.on_error(error)

    def connection_lost(self, error: Exception | None) -> None:
        self.released.set()


class _PolledUdpSocket(UdpSocket):
    """Reads by itself whenever the loop says that something has come."""

    def _poll(self, receive: Callable[[int], tuple[bytes, Address] | None], on_datagram: OnDatagram) -> None:
        def take_turn() -> None:
            for _ in range(READS_A_TURN):
                if not (self._is_open and (received := receive(descriptor))):
                    return
                datagram, address = received
                on_datagram(datagram, address)

        descriptor, self._is_open, self._loop = self.socket.fileno(), True, asyncio.get_running_loop()
        self._loop.add_reader(descriptor, take_turn)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._loop.remove_reader(self.socket.fileno())
            self._loop.call_soon(self._release)  # A handler that closes its server may still reply.

    def _release(self) -> None:
        self.socket.close()
        self.released.set()


class NativeUdpSocket(_PolledUdpSocket):
    """See `engine/c/udp.c`."""

    def __init__(self, sock: socket.socket) -> None:
        super().__init__(sock)
        self.send_or_raise = partial(program.machine.send_datagram, sock)

    async def open(self, on_datagram: OnDatagram) -> None:
        self._poll(program.machine.receive_datagram, on_datagram)


class _ReturnAddress(tuple[object, ...]):
    """A peer's address, which remembers the one of ours that it wrote to."""

    packet_info: Ancillary


class WildcardUdpSocket(_PolledUdpSocket):
    """Listens at all of a Linux host's addresses, and answers from the one that was written to.

    Left alone, the system picks the source by its routes, and a client may ignore that as a stranger.
    """

    def __init__(self, sock: socket.socket) -> None:
        super().__init__(sock)
        self.send_or_raise = partial(_send_from, sock)

    async def open(self, on_datagram: OnDatagram) -> None:
        self.socket.setsockopt(socket.IPPROTO_IP, IP_PKTINFO, True)
        if self.socket.family == socket.AF_INET6:
            self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, True)
        self._poll(self._receive, on_datagram)

    def _receive(self, descriptor: int) -> tuple[bytes, Address] | None:
        try:
            datagram, packet_info, _, peer = self.socket.recvmsg(MAX_DATAGRAM, ANCILLARY_SIZE)
        except OSError:  # nothing is left
            return None
        address = _ReturnAddress(peer)
        address.packet_info = packet_info
        return datagram, address


def _send_from(sock: socket.socket, datagram: bytes, address: Address) -> None:
    source = _source(address.packet_info) if isinstance(address, _ReturnAddress) else []
    sock.sendmsg([datagram], source, 0, address)


def _source(packet_info: Ancillary) -> Ancillary:
    """A received packet's local address, as the source of one to send. The routes pick the interface."""
    source = []
    for level, kind, data in packet_info:
        if level == socket.IPPROTO_IP:
            return [(level, kind, bytes(4) + data[4:])]
        if data[0] != 0xFF:  # a multicast address is no source
            source = [(level, kind, data[:16] + bytes(4))]
    return source


def server_socket(sock: socket.socket) -> UdpSocket:
    if sys.platform != "linux":
        return UdpSocket(sock)
    if sock.getsockname()[0] in ("0.0.0.0", "::"):
        return WildcardUdpSocket(sock)
    return NativeUdpSocket(sock) if program.IS_IN_USE else UdpSocket(sock)
