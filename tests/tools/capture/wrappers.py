"""Links and tunnels around an IP packet, built by their specifications."""

import struct

from tests.tools.capture.packets import V6, ethernet, ip, udp

OUTER = "198.51.100.1", "198.51.100.2"
MACS = bytes.fromhex("020000000001 020000000002")


def is_v4(packet):
    return packet[0] >> 4 == 4


def ether_type(packet):
    return b"\x08\x00" if is_v4(packet) else b"\x86\xdd"


def frame(kind, payload, macs=MACS):
    return macs + bytes.fromhex(kind) + payload


def inner(packet, macs=MACS):
    return macs + ether_type(packet) + packet


def snap(packet):
    return bytes.fromhex("aaaa03 000000") + ether_type(packet) + packet


def ppp(packet):
    return (b"\0\x21" if is_v4(packet) else b"\0\x57") + packet


def pppoe(packet):
    return struct.pack(">2B2H", 0x11, 0, 7, 2 + len(packet)) + ppp(packet)


def mpls(payload):
    return bytes.fromhex("00064040 000c813f") + payload


def gre(header, payload):
    return ip(OUTER, 47, bytes.fromhex(header) + payload)


def over_udp(port, header, payload):
    return udp(bytes.fromhex(header) + payload, hosts=OUTER, ports=(61000, port))


def wifi(body, kind=0x08, flags=1, more=b""):
    return bytes([kind, flags, 0, 0]) + MACS + MACS[:6] + bytes(2) + more + body


def radiotap(frame, flags=0):
    """With two words of bits, so that the clock needs padding."""
    return struct.pack("<2xHII4xQB", 25, 0x80000003, 0, 99, flags) + frame


def subframes(*bodies):
    parts = [MACS + struct.pack(">H", len(body)) + body for body in bodies]
    return b"".join(part + bytes(-len(part) % 4) for part in parts[:-1]) + parts[-1]


def nflog(order, packet):
    attributes = (10, b"hi\0"), (9, packet)
    return bytes([2 if is_v4(packet) else 10, 0, 0, 0]) + b"".join(
        struct.pack(order + "HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)
        for kind, value in attributes
    )


WRAPPERS = {
    "ethernet": (1, ethernet),
    "vlan": (1, lambda p: ethernet(p, b"\x81\x00\x00\x05")),
    "two vlans": (1, lambda p: ethernet(p, b"\x88\xa8\x00\x01\x81\x00\x00\x05")),
    "bsd loopback": (0, lambda p: struct.pack("<I", 2 if is_v4(p) else 30) + p),
    "openbsd loopback": (108, lambda p: struct.pack(">I", 2 if is_v4(p) else 24) + p),
    "cooked": (113, lambda p: struct.pack(">HHH8x", 0, 772, 6) + ether_type(p) + p),
    "cooked 2": (276, lambda p: ether_type(p) + struct.pack(">2xIHBB8x", 1, 772, 0, 6) + p),
    "raw": (101, bytes),
    "mpls": (1, lambda p: frame("8847", mpls(p))),
    "mpls pseudowire": (
        1,
        lambda p: frame("8847", mpls(bytes(4) + inner(p, bytes.fromhex("00000c000001") * 2))),
    ),
    "pppoe": (1, lambda p: frame("8864", pppoe(p))),
    "pppoe alone": (51, pppoe),
    "ppp": (9, lambda p: b"\xff\x03" + ppp(p)),
    "short ppp": (9, lambda p: ppp(p)[1:]),
    "cisco hdlc": (104, lambda p: b"\x0f\0" + ether_type(p) + p),
    "llc": (1, lambda p: frame(f"{8 + len(p):04x}", snap(p))),
    "ip in ipv4": (101, lambda p: ip(OUTER, 4 if is_v4(p) else 41, p)),
    "ip in ipv6": (101, lambda p: ip(V6, 4 if is_v4(p) else 41, p)),
    "gre": (101, lambda p: gre("0000", ether_type(p) + p)),
    "gre with options": (101, lambda p: gre("b000", ether_type(p) + bytes(12) + p)),
    "gre bridge": (101, lambda p: gre("2000 6558 00000100", inner(p))),
    "pptp": (101, lambda p: gre(f"3081 880b {len(p) + 2:04x}0001 00000001 00000001", ppp(p))),
    "erspan 1": (101, lambda p: gre("0000 88be", inner(p))),
    "erspan 2": (101, lambda p: gre("1000 88be 00000001 10010001 00000000", inner(p))),
    "erspan 3": (101, lambda p: gre("1000 22eb 00000001 20010001 00000000 00000006", inner(p))),
    "erspan 3, longer": (
        101,
        lambda p: gre("1000 22eb 00000001 20010001 00000000 00000007 0c" + "00" * 7, inner(p)),
    ),
    "vxlan": (101, lambda p: over_udp(4789, "08000000 00002a00", inner(p))),
    "geneve": (101, lambda p: over_udp(6081, "0200 6558 00002a00 01020301 aabbccdd", inner(p))),
    "gre in udp": (101, lambda p: over_udp(4754, "0000", ether_type(p) + p)),
    "mpls in udp": (101, lambda p: over_udp(6635, "", mpls(p))),
    "vxlan in erspan": (101, lambda p: gre("0000 88be", inner(over_udp(4789, "08" + "00" * 7, inner(p))))),
    "wifi": (105, lambda p: wifi(snap(p))),
    "wifi with all": (105, lambda p: wifi(snap(p), 0x88, 0x83, bytes(12))),
    "wifi aggregate": (
        105,
        lambda p: wifi(subframes(snap(ip(OUTER, 1, b"x" * 9)), snap(p)), 0x88, 1, b"\x80\0"),
    ),
    "radiotap": (127, lambda p: radiotap(wifi(snap(p)) + b"fcs!", 0x10)),
    "padded radiotap": (127, lambda p: radiotap(wifi(snap(p), 0x88, 1, bytes(4)), 0x20)),
    "nflog": (239, lambda p: nflog("<", p)),
}
"""For each, the link type and the function that wraps a packet."""
