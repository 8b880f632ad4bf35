"""Who talks to whom."""

import ipaddress
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from wirebook.runtime.message import Origin
from wirebook.runtime.net.addresses import Address, TransportName
from wirebook.tools.capture.accounting import Unrelated
from wirebook.tools.capture.headers import ACK, SYN, TCP, Segment

PLAIN_INTERFACE = "wirebook-plain"
"""The interface's name in an export: its frames have been through the transform already."""
TRACE_INTERFACE = "wirebook-trace"
_OWN_INTERFACES = PLAIN_INTERFACE, TRACE_INTERFACE
HOP_LIMITS: dict[Origin, int] = {"client": 64, "server": 63}
"""In those two kinds of file. Datagrams have no handshake to tell the sides apart."""

EPHEMERAL = 32768
"""Systems pick a client's port from here up."""

OTHER: dict[Origin, Origin] = {"client": "server", "server": "client"}

Route: TypeAlias = tuple[bytes, int, int]
"""The hosts and the two ports of one direction, as in a Segment."""


class Endpoint(NamedTuple):
    host: bytes
    port: int

    @classmethod
    def of_socket(cls, address: Address) -> "Endpoint":
        host = ipaddress.ip_address(address[0].partition("%")[0])
        return cls((getattr(host, "ipv4_mapped", None) or host).packed, address[1])

    def __str__(self) -> str:
        host = ipaddress.ip_address(self.host)
        return f"[{host}]:{self.port}" if host.version == 6 else f"{host}:{self.port}"


@dataclass(eq=False)
class Flow:
    """A TCP connection, or the datagrams between two sockets."""

    number: int
    transport: TransportName
    client: Endpoint
    server: Endpoint
    is_plain: bool = False
    """It comes from an export, so its transform is undone already."""
    began_earlier: bool = False
    """A stream whose handshake is not in the file."""
    is_serial: bool = False
    """The bytes come from a serial line, or a log, so the ends are made up."""
    bus: str | None = None
    """The name of a CAN bus."""

    def route(self, origin: Origin) -> Route:
        source, target = (self.client, self.server) if origin == "client" else (self.server, self.client)
        return source.host + target.host, source.port, target.port

    @cached_property
    def label(self) -> dict[str, int | str]:
        """What each JSON line says of it."""
        if self.is_serial:
            return {"bus": self.bus} if self.bus else {}
        return {"connection": self.number, "client": str(self.client), "server": str(self.server)}


def _transport(segment: Segment) -> TransportName:
    return "tcp" if segment.protocol == TCP else "udp"


class Selection:
    """Picks the flows of one protocol out of a capture, and numbers them.

    `ports` are the user's, and hold for every file. The protocol's `usual` port does not hold for
    Wirebook's own files, which have nothing else in them. With neither, every flow is taken.
    """

    def __init__(
        self,
        transports: Collection[str],
        ports: Collection[int],
        usual: int | None,
        any_reply_port: bool = False,
    ) -> None:
        self.any_reply_port = any_reply_port
        self.transports, self._ports = transports, ports
        self._usual = () if usual is None else (usual,)
        self._passed_over: Counter[tuple[str, int]] = Counter()
        self.count = 0
        self.unasked: set[int] = set()
        """The servers' ports that were read only because none was named."""

    @property
    def ports(self) -> Collection[int]:
        return self._ports or self._usual

    def check(self, segment: Segment) -> None:
        """Raises Unrelated unless the segment has the protocol's transport and port."""
        transport, ports = _transport(segment), self._ports_for(segment)
        source, target = segment.source_port, segment.destination_port
        if transport not in self.transports or (ports and source not in ports and target not in ports):
            if segment.size:
                self._passed_over[transport, source] += 1
                self._passed_over[transport, target] += 1
            raise Unrelated("are other traffic", f"{transport.upper()} port {min(source, target)}")

    def _ports_for(self, segment: Segment) -> Collection[int]:
        return self._ports or (() if segment.packet.interface.name in _OWN_INTERFACES else self._usual)

    def admit(self, segment: Segment) -> tuple[Flow, Origin]:
        """A new flow for the first segment seen of it, which has passed `check`, and who sent that."""
        transport, ports = _transport(segment), self._ports_for(segment)
        interface = segment.packet.interface.name
        is_own = interface in _OWN_INTERFACES
        source, target = segment.source_port, segment.destination_port
        if segment.flags & SYN:
            from_server = bool(segment.flags & ACK)
        elif ports:
            from_server = target not in ports
        elif is_own:
            from_server = segment.packet.data[8 if len(segment.hosts) == 8 else 7] == HOP_LIMITS["server"]
        else:
            from_server = source < target if transport == "tcp" else source < EPHEMERAL <= target
        if not (ports or is_own):
            self.unasked.add(source if from_server else target)
        half = len(segment.hosts) // 2
        ends = Endpoint(segment.hosts[:half], source), Endpoint(segment.hosts[half:], target)
        self.count += 1
        flow = Flow(self.count, transport, ends[from_server], ends[not from_server])
        flow.is_plain = interface == PLAIN_INTERFACE
        return flow, "server" if from_server else "client"

    def doubt(self) -> str:
        """For when several servers were read unasked."""
        read = sorted(self.unasked)
        listed = ", ".join(map(str, read[:8])) + ", …" * (len(read) > 8)
        return f"Servers on the ports {listed} were all read as this protocol. To pick one, give --port."

    def why_nothing(self) -> str:
        ports = " or ".join(map(str, self.ports))
        wanted = " or ".join(name.upper() for name in sorted(self.transports))
        reason = f"the capture has no {wanted} traffic{ports and f' on port {ports}'}"
        ranked = sorted(self._passed_over, key=lambda port: (-self._passed_over[port], port))
        if busiest := [f"{kind.upper()} {port}" for kind, port in ranked if kind in self.transports][:5]:
            return f"{reason}; its busiest ports, for --port, are {', '.join(busiest)}"
        if ranked:
            other = ranked[0][0].upper()
            return f"{reason}; it has {other} traffic, which the description's transport leaves out"
        return reason
