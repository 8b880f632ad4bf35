"""Where a protocol is spoken, and the sockets for it."""

import errno
import ipaddress
import os
import socket
from contextlib import ExitStack
from typing import Any, Literal

from wirebook.runtime.codec import Described

TransportName = Literal["tcp", "udp"]
Address = tuple[Any, ...]
"""As `socket` gives it: the host, the port, and for IPv6 two numbers more."""

LOOPBACK = "127.0.0.1"


def choose_port(protocol: Described[Any, Any], port: int | None) -> int:
    port = protocol.CODEC.port if port is None else port
    if port is None:
        raise ValueError(f"the description of {protocol.CODEC.name} names no port, so give one")
    if not 0 <= port <= 65535:
        raise ValueError(f"port {port} is not between 0 and 65535")
    return port


def choose_transport(
    protocol: Described[Any, Any], transport: TransportName | None, tls: bool
) -> TransportName:
    """The transport asked for, or else the description's first. A serial protocol goes over TCP."""
    if transport is None and "can" in protocol.CODEC.transports:
        raise ValueError(
            "for a CAN bus, open it with python-can, and use wirebook.from_can and wirebook.to_can"
        )
    if transport is None:
        transport = "udp" if list(protocol.CODEC.transports)[:1] == ["udp"] else "tcp"
    if transport not in ("tcp", "udp"):
        raise ValueError(f"the transport must be 'tcp' or 'udp', not {transport!r}")
    if tls and transport == "udp":
        raise ValueError("TLS needs TCP")
    return transport


def network_of(host: str) -> str:
    """What to count by when limiting one party: an IPv4 address, or the /64 of an IPv6 address."""
    if ":" not in host:
        return host
    address = ipaddress.IPv6Address(host)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def bind(host: str, port: int, kind: socket.SocketKind) -> list[socket.socket]:
    """A socket for each address of the host, all on one port. `::` takes IPv4 too."""
    sockets: list[socket.socket] = []
    unavailable = None
    with ExitStack() as on_failure:
        for family, _, _, _, address in dict.fromkeys(socket.getaddrinfo(host, port, type=kind)):
            try:
                sockets.append(
                    on_failure.enter_context(_bound(family, kind, (address[0], port, *address[2:])))
                )
                port = sockets[0].getsockname()[1]
            except OSError as error:
                unavailable = OSError(
                    error.errno, f"cannot listen on {address[0]} port {port}: {error.strerror}"
                )
                # "localhost" names ::1 even where IPv6 is switched off.
                if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise unavailable from None
        if unavailable and not sockets:
            raise unavailable
        on_failure.pop_all()
    return sockets


def _bound(family: socket.AddressFamily, kind: socket.SocketKind, address: Address) -> socket.socket:
    with ExitStack() as on_failure:
        sock = on_failure.enter_context(socket.socket(family, kind))
        if kind == socket.SOCK_STREAM and os.name == "posix":
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        sock.bind(address)
        sock.setblocking(False)
        on_failure.pop_all()
    return sock


def connect_udp(host: str, port: int) -> socket.socket:
    """A UDP socket aimed at the first of the host's addresses to which there is a route."""
    failure = None
    for family, kind, _, _, address in socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM):
        try:
            with ExitStack() as on_failure:
                sock = on_failure.enter_context(socket.socket(family, kind))
                sock.connect(address)
                on_failure.pop_all()
                return sock
        except OSError as error:
            failure = error
    raise failure or OSError(f"{host} has no address")


def udp_beside(family: socket.AddressFamily, address: Address) -> socket.socket:
    """A non-blocking socket at the same local address, on a free port."""
    return _bound(family, socket.SOCK_DGRAM, (address[0], 0, *address[2:]))


def tune_tcp(sock: socket.socket) -> None:
    """Send each batch at once, and notice in the end a peer that has vanished."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
