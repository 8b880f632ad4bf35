"""From a packet to its TCP or UDP payload. Checksums are not tested: offloading leaves them wrong."""

import struct
from collections.abc import Collection, Iterator

import msgspec

from wirebook.runtime.engine import program
from wirebook.tools.capture import links
from wirebook.tools.capture.accounting import (
    DAMAGED,
    ENCRYPTED,
    NO_TRANSPORT,
    UNKNOWN,
    Skipped,
    Unreadable,
    Unrelated,
)
from wirebook.tools.capture.files import Packet
from wirebook.tools.capture.fragments import Fragments, Key

TCP, UDP = 6, 17
FIN, SYN, RST, PSH, ACK = 1, 2, 4, 8, 16

MAX_HEADERS = 32
"""How many headers may stand before TCP or UDP. A tunnel takes about four."""

_HOP_BY_HOP, _ROUTING, _FRAGMENT, _ESP, _AUTHENTICATION, _DESTINATION = 0, 43, 44, 50, 51, 60
_EXTENSIONS = _HOP_BY_HOP, _ROUTING, _AUTHENTICATION, _DESTINATION
_WITHOUT_TRANSPORT = {
    1: "ICMP",
    2: "IGMP",
    33: "DCCP",
    46: "RSVP",
    58: "ICMPv6",
    59: "empty IPv6",
    88: "EIGRP",
    89: "OSPF",
    103: "PIM",
    112: "VRRP",
    132: "SCTP",
}
"""Common IP protocols that are no tunnels. Any other that we do not know might be one."""

_IPV4 = struct.Struct(">BxHHHxB2x8s").unpack_from
_IPV6 = struct.Struct(">4xHBx32s").unpack_from
_IPV6_FRAGMENT = struct.Struct(">BxHI").unpack_from
_TCP = struct.Struct(">HHIIBB").unpack_from
_UDP = struct.Struct(">HHH2x").unpack_from


class Segment(msgspec.Struct, gc=False):
    """A TCP segment or a UDP datagram."""

    packet: Packet
    protocol: int
    hosts: bytes
    """The source address, then the destination's."""
    source_port: int
    destination_port: int
    payload: bytes
    size: int
    """Of the payload as it was sent. The capture may have kept less."""
    sequence: int = 0
    acknowledged: int = 0
    flags: int = 0
    depth: int = 0
    """For a datagram: how many headers stand before it."""


class Headers:
    """Reads the headers of one capture's packets. Datagrams on the `wanted` ports are no tunnels."""

    def __init__(self, wanted: Collection[int] = ()) -> None:
        self.fragments = Fragments()
        self._wanted = wanted
        # The link type of which the engine reads most packets.
        self._usual_link = links.ETHERNET if program.IS_IN_USE else None

    def read(self, packet: Packet) -> Segment | None:
        """The innermost TCP or UDP that the packet holds or completes. None for a fragment that must wait.

        Raises Skipped, or links.Aggregate.
        """
        data = packet.data
        if packet.interface.link_type == self._usual_link and (
            segment := program.machine.usual_segment(Segment, packet, data)
        ):
            return segment
        try:
            header = links.LINK_TYPES[packet.interface.link_type]
        except KeyError:
            link = f"link type {packet.interface.link_type}"
            raise Unreadable("are of a link type that Wirebook does not read", link) from None
        return self._open(packet, header, data, 0)

    def unfinished(self, keep: int) -> Iterator[Segment | tuple[Packet, Skipped]]:
        """Give up on the oldest fragmented packets until `keep` are left. They come out as cut off."""
        for packet, key, start in self.fragments.give_up(keep):
            try:
                if not start and key[1] == TCP:
                    raise Unrelated("are later IP fragments of a TCP segment")  # its stream shows the gap
                if not start:
                    raise Unreadable("lack their first IP fragment, which has the port")
                if segment := self._open(packet, None, start, 0, key):
                    yield segment
            except Skipped as why:
                yield packet, why
            except links.Aggregate:
                yield packet, Unreadable(DAMAGED)

    def _open(
        self, packet: Packet, header: links.Header | None, data: bytes, at: int, key: Key | None = None
    ) -> Segment | None:
        """Go inwards from `header`, where None is IP. With a `key`, the data is that IP packet's payload."""
        limit = None
        try:
            for depth in range(MAX_HEADERS):
                if header:
                    if header is links.pppoe:
                        limit = links.pppoe_end(data, at)
                    header, at = header(data, at)
                    continue
                if key:
                    (hosts, protocol, id), offset, is_last, end, key = key, 0, True, len(data), None
                else:
                    hosts, protocol, id, offset, is_last, at, end = _read_ip(data, at)
                    if limit:
                        end, limit = max(at, min(end, limit)), None
                if offset or not is_last:
                    if protocol not in (TCP, UDP, *_EXTENSIONS):
                        _tunnel(protocol)  # do not collect what would be skipped anyway
                    size = offset + end - at if is_last else None
                    whole = self.fragments.add(packet, (hosts, protocol, id), offset, data[at:end], size)
                    if whole is None:
                        return None
                    data, at, end = whole, 0, len(whole)
                if protocol in _EXTENSIONS:
                    protocol, at = _skip_extensions(data, protocol, at)
                if protocol == TCP:
                    return _read_tcp(packet, hosts, data, at, end)
                if protocol != UDP:
                    header, data = _tunnel(protocol), data[:end]
                    continue
                datagram = _read_udp(packet, hosts, data, at, end, depth)
                if not (header := self._tunnel_in(datagram)):
                    return datagram
                data, at = datagram.payload, 0
        except (IndexError, struct.error):
            raise Unreadable("are cut off inside their headers") from None
        raise Unreadable(f"have more than {MAX_HEADERS} headers")

    def _tunnel_in(self, datagram: Segment) -> links.Header | None:
        port = datagram.destination_port
        if port not in links.TUNNEL_PORTS or port in self._wanted or datagram.source_port in self._wanted:
            return None
        return links.udp_tunnel(port, datagram.payload)


def _read_ip(data: bytes, at: int) -> tuple[bytes, int, int, int, bool, int, int]:
    """The hosts and protocol; a fragment's id and offset, and whether it is last; where the payload lies."""
    version = data[at] >> 4
    if version == 4:
        first, size, id, fragment, protocol, hosts = _IPV4(data, at)
        end = at + size if size else len(data)  # with segmentation offload the size is left at 0
        at += (first & 15) * 4
        if first < 0x45 or at > end:
            raise Unreadable(DAMAGED)
        return hosts, protocol, id, (fragment & 0x1FFF) * 8, not fragment & 0x2000, at, end
    if version != 6:
        raise Unreadable(DAMAGED)
    size, protocol, hosts = _IPV6(data, at)
    end = at + 40 + size if size else len(data)
    protocol, at = _skip_extensions(data, protocol, at + 40)
    if protocol != _FRAGMENT:
        return hosts, protocol, 0, 0, True, at, end
    protocol, fragment, id = _IPV6_FRAGMENT(data, at)
    return hosts, protocol, id, fragment & 0xFFF8, not fragment & 1, at + 8, end


def _skip_extensions(data: bytes, protocol: int, at: int) -> tuple[int, int]:
    while protocol in _EXTENSIONS:
        size = (data[at + 1] + 2) * 4 if protocol == _AUTHENTICATION else (data[at + 1] + 1) * 8
        protocol, at = data[at], at + size
    return protocol, at


def _tunnel(protocol: int) -> links.Header | None:
    if protocol in links.IP_TUNNELS:
        return links.IP_TUNNELS[protocol]
    if protocol in _WITHOUT_TRANSPORT:
        raise Unrelated(NO_TRANSPORT, _WITHOUT_TRANSPORT[protocol])
    if protocol == _ESP:
        raise Unreadable(ENCRYPTED, "IPsec")
    raise Unreadable(UNKNOWN, f"IP protocol {protocol}")


def _read_tcp(packet: Packet, hosts: bytes, data: bytes, at: int, end: int) -> Segment:
    source, target, sequence, acknowledged, words, flags = _TCP(data, at)
    at += (words >> 4) * 4
    if words < 0x50 or at > end:
        raise Unreadable(DAMAGED)
    return Segment(packet, TCP, hosts, source, target, data[at:end], end - at, sequence, acknowledged, flags)


def _read_udp(packet: Packet, hosts: bytes, data: bytes, at: int, end: int, depth: int) -> Segment:
    source, target, size = _UDP(data, at)
    if (size := size or end - at) < 8:
        raise Unreadable(DAMAGED)
    payload = data[at + 8 : min(end, at + size)]
    return Segment(packet, UDP, hosts, source, target, payload, size - 8, depth=depth)
