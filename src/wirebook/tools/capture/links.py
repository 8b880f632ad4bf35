"""The headers that may stand before an IP packet: those of links, and of tunnels.

Each function takes the data and where its header starts. It gives the function for the next header and
where that starts, with None for IP. Reading past the data's end raises IndexError or struct.error.
"""

import struct
from collections.abc import Callable
from typing import TypeAlias

from wirebook.tools.capture.accounting import DAMAGED, ENCRYPTED, NO_TRANSPORT, UNKNOWN, Unreadable, Unrelated

Next: TypeAlias = "tuple[Header | None, int]"
Header: TypeAlias = Callable[[bytes, int], Next]

ETHERNET = 1
RAW_IP = 101
"""The link type of packets with no header before IP."""
SUBFRAME = -1
"""Our own link type, for one part of a Wi-Fi aggregate."""

_WITHOUT_IP = {
    0x0806: "ARP",
    0x0842: "Wake-on-LAN",
    0x22F0: "AVTP",
    0x6002: "DEC MOP",
    0x8035: "RARP",
    0x809B: "AppleTalk",
    0x80F3: "AppleTalk",
    0x8137: "IPX",
    0x8808: "flow control",
    0x8809: "LACP",
    0x8863: "PPPoE discovery",
    0x887B: "HomePlug",
    0x888E: "EAPOL",
    0x8892: "PROFINET",
    0x8899: "Realtek loop detection",
    0x88A4: "EtherCAT",
    0x88AB: "POWERLINK",
    0x88B8: "GOOSE",
    0x88BA: "sampled values",
    0x88CC: "LLDP",
    0x88E1: "HomePlug",
    0x88E3: "MRP",
    0x88F7: "PTP",
    0x8902: "CFM",
    0x893A: "IEEE 1905",
    0x9000: "loopback test",
}
"""Common EtherTypes that never carry IP. Any other that we do not know might."""
_MACSEC = 0x88E5
_MAX_802_3_LENGTH = 1500

_U16 = struct.Struct(">H").unpack_from
_U16_LITTLE = struct.Struct("<H").unpack_from


class Aggregate(Exception):
    """Raised for a Wi-Fi frame that holds several packets, each of link type SUBFRAME."""

    def __init__(self, parts: list[bytes]) -> None:
        self.parts = parts


def _by_ether_type(ether_type: int, at: int) -> Next:
    if ether_type in _ETHER_TYPES:
        return _ETHER_TYPES[ether_type], at
    if ether_type <= _MAX_802_3_LENGTH:  # no type, but a length
        return _llc, at
    if ether_type in _WITHOUT_IP:
        raise Unrelated(NO_TRANSPORT, _WITHOUT_IP[ether_type])
    if ether_type == _MACSEC:
        raise Unreadable(ENCRYPTED, "MACsec")
    raise Unreadable(UNKNOWN, f"EtherType {ether_type:#06x}")


def _typed(type_at: int, size: int) -> Header:
    """A header of constant size with an EtherType in it."""
    return lambda data, at: _by_ether_type(_U16(data, at + type_at)[0], at + size)


_ethernet, _vlan = _typed(12, 14), _typed(2, 4)


def _loopback(data: bytes, at: int) -> Next:
    """Its address family differs by system, but the IP version says the same."""
    return None, at + 4


def _llc(data: bytes, at: int) -> Next:
    """IEEE 802.2. With SNAP, as in `aa aa 03 000000 0800`, it ends in a vendor and an EtherType."""
    if data[at] == 0x06:  # the service access point of IP
        return None, at + 3
    if data[at] != 0xAA:
        raise Unrelated(NO_TRANSPORT, "spanning tree" if data[at] == 0x42 else "LLC")
    vendor, (kind,) = data[at + 3 : at + 6], _U16(data, at + 6)
    if vendor in (b"\0\0\0", b"\0\0\xf8"):
        return _by_ether_type(kind, at + 8)
    if vendor == b"\0\x80\xc2" and kind in (1, 7):  # bridged, after two bytes of padding (RFC 2684)
        return _ethernet, at + 10
    raise Unrelated(NO_TRANSPORT, "LLC")


def _mpls(data: bytes, at: int) -> Next:
    """Labels up to the bottom bit. Nothing names what follows, so its first bytes must tell (RFC 4928)."""
    while not data[at + 2] & 1:
        at += 4
    at += 4
    version, left = data[at] >> 4, len(data) - at
    is_ip = version in (4, 6)
    if is_ip and left - (_U16(data, at + 2)[0] if version == 4 else _U16(data, at + 4)[0] + 40) in range(5):
        return None, at  # its size fits, perhaps with Ethernet's checksum behind it
    # Ethernet, after a control word or without (RFC 4448). Its first address may look like a version.
    for start in (at + 4, at) if version == 0 else (at,):
        ether_type = int.from_bytes(data[start + 12 : start + 14])
        if ether_type in _ETHER_TYPES or ether_type in _WITHOUT_IP:
            return _ethernet, start
    if is_ip:
        return None, at
    raise Unreadable(UNKNOWN, "MPLS pseudowire")


def pppoe(data: bytes, at: int) -> Next:
    return _ppp, at + 6


def pppoe_end(data: bytes, at: int) -> int | None:
    """Where its payload ends. Some routers count the padding after that into IP's length."""
    return at + 6 + size if (size := _U16(data, at + 4)[0]) else None


def _ppp(data: bytes, at: int) -> Next:
    """`ff 03` may be left out, and so may the protocol's first byte if it is zero (RFC 1661)."""
    at += 2 * (data[at] == 0xFF)
    protocol, at = (data[at], at + 1) if data[at] & 1 else (_U16(data, at)[0], at + 2)
    if protocol in (0x21, 0x57):
        return None, at
    if protocol in (0x281, 0x283):
        return _mpls, at
    if protocol >= 0x8000:
        raise Unrelated(NO_TRANSPORT, "PPP control")
    raise Unreadable(UNKNOWN, f"PPP protocol {protocol:#06x}")


def _hdlc(data: bytes, at: int) -> Next:
    """PPP, or Cisco's framing, which has other addresses and an EtherType."""
    return _by_ether_type(_U16(data, at + 2)[0], at + 4) if data[at] in (0x0F, 0x8F) else _ppp(data, at)


def _gre(data: bytes, at: int) -> Next:
    """RFC 2890, and version 1 of RFC 2637. Each of these flags adds four bytes."""
    checksum, routing, key, sequence, acknowledgment = 0x8000, 0x4000, 0x2000, 0x1000, 0x80
    flags, kind = struct.unpack_from(">HH", data, at)
    version = flags & 7
    if flags & routing or version > 1:
        raise Unreadable(UNKNOWN, "GRE with routing" if version <= 1 else f"GRE version {version}")
    if kind == 0 or (version == 1 and not flags & sequence):
        raise Unrelated(NO_TRANSPORT, "GRE control")
    at += 4 + 4 * (flags & (checksum | key | sequence | acknowledgment * version)).bit_count()
    if kind == 0x88BE:  # ERSPAN. Type I has no sequence number and no header; type II has both.
        return _ethernet, at + 8 * bool(flags & sequence)
    return _by_ether_type(kind, at)


def _erspan_3(data: bytes, at: int) -> Next:
    """Its last two bytes say whether IP or Ethernet follows, and whether a further header comes first."""
    (flags,) = _U16(data, at + 10)
    return None if flags >> 10 & 31 == 2 else _ethernet, at + 12 + 8 * (flags & 1)


def _vxlan(data: bytes, at: int) -> Next:
    return _ethernet, at + 8


def _geneve(data: bytes, at: int) -> Next:
    return _by_ether_type(_U16(data, at + 2)[0], at + 8 + 4 * (data[at] & 63))


def udp_tunnel(port: int, payload: bytes) -> Header | None:
    """The tunnel that a datagram to one of TUNNEL_PORTS belongs to, if its first byte fits too."""
    header, mask, value = TUNNEL_PORTS[port]
    return header if len(payload) > 20 and payload[0] & mask == value else None


def _radiotap(data: bytes, at: int) -> Next:
    """Words of bits say which fields follow. Only the second matters here, after an aligned 8-byte clock."""
    size, present = struct.unpack_from("<HI", data, at + 2)
    field = 8
    while data[at + field - 1] & 0x80:
        field += 4
    field += (-field % 8 + 8) * (present & 1)
    flags = data[at + field] if present & 2 else 0
    if flags & 0x40:
        raise Unrelated("failed the radio's checksum")  # so its receiver did not take it either
    return _wifi(data, at + size, is_padded=bool(flags & 0x20))


def _wifi(data: bytes, at: int, is_padded: bool = False) -> Next:
    """IEEE 802.11: a data frame's header has 24 bytes, and more for a fourth address and for QoS."""
    kind, flags = data[at], data[at + 1]
    if kind & 0x4F != 0x08:
        raise Unrelated(NO_TRANSPORT, "Wi-Fi without data")
    if flags & 0x40:
        raise Unreadable(ENCRYPTED, "Wi-Fi")
    if flags & 0x04 or data[at + 22] & 15:
        raise Unreadable(UNKNOWN, "Wi-Fi fragments")
    size, is_aggregate = 30 if flags & 3 == 3 else 24, False
    if kind & 0x80:
        is_aggregate = bool(data[at + size] & 0x80)
        size += 6 if flags & 0x80 else 2
    at += size + -size % 4 * is_padded
    if not is_aggregate:
        return _wifi_body(data, at)
    parts: list[bytes] = []
    while not parts or at + 14 < len(data):  # two addresses and a size; a checksum may follow the last
        size = 14 + _U16(data, at + 12)[0]
        parts.append(data[at + 14 : at + size])
        at += size + -size % 4
    raise Aggregate(parts)


def _wifi_body(data: bytes, at: int) -> Next:
    if data[at] != 0xAA and data[at + 2] != 3:  # no LLC, as in a mesh
        raise Unreadable(UNKNOWN, "Wi-Fi without LLC")
    return _llc(data, at)


def _nflog(data: bytes, at: int) -> Next:
    """Attributes in the capturing machine's byte order. Types are small, so their zero byte shows it."""
    at += 4
    order = _U16 if data[at + 2] == 0 else _U16_LITTLE
    while order(data, at + 2)[0] & 0x3FFF != 9:  # the packet itself
        if (size := order(data, at)[0]) < 4:
            raise Unreadable(DAMAGED)
        at += size + -size % 4
    if data[0] not in (2, 10) and data[at + 4] >> 4 not in (4, 6):  # of the ARP or the bridge family
        raise Unrelated(NO_TRANSPORT, "NFLOG without IP")
    return None, at + 4


def place_on_link(link_type: int, data: bytes) -> object:
    """What the link's header says of where a packet was seen. A copy differs in this from its original."""
    if link_type in (105, 127):
        flags = data[1 + (_U16_LITTLE(data, 2)[0] if link_type == 127 else 0)]
        return object() if flags & 0x08 else flags & 3  # a retry; or else, to or from the access point
    return data[{113: slice(0, 4), 276: slice(4, 11)}.get(link_type, slice(0))]


_ETHER_TYPES: dict[int, Header | None] = {
    0x0800: None,
    0x86DD: None,
    0x8100: _vlan,
    0x88A8: _vlan,
    0x9100: _vlan,
    0x8847: _mpls,
    0x8848: _mpls,
    0x8864: pppoe,
    0x880B: _ppp,
    0x6558: _ethernet,
    0x22EB: _erspan_3,
}
LINK_TYPES: dict[int, Header | None] = {
    0: _loopback,
    ETHERNET: _ethernet,
    9: _ppp,
    12: None,
    14: None,
    50: _hdlc,
    51: pppoe,
    100: _llc,
    RAW_IP: None,
    104: _hdlc,
    105: _wifi,
    108: _loopback,
    113: _typed(14, 16),  # Linux cooked
    127: _radiotap,
    228: None,
    229: None,
    239: _nflog,
    276: _typed(0, 20),  # Linux cooked, version 2
    SUBFRAME: _wifi_body,
}
"""By their numbers in draft-ietf-opsawg-pcaplinktype."""
IP_TUNNELS: dict[int, Header | None] = {4: None, 41: None, 47: _gre, 137: _mpls, 143: _ethernet}
"""By IP protocol."""
TUNNEL_PORTS: dict[int, tuple[Header, int, int]] = {
    4754: (_gre, 0x4F, 0),
    4789: (_vxlan, 0x08, 0x08),
    6081: (_geneve, 0xC0, 0),
    6635: (_mpls, 0, 0),
    8472: (_vxlan, 0x08, 0x08),  # Linux's default
}
"""By UDP port: the header, some bits of its first byte, and what they must be."""
