"""Builds packets and capture files by the RFCs, without the code under test."""

import io
import ipaddress
import struct

from wirebook.tools.capture.chunks import Gap
from wirebook.tools.capture.files import CaptureError, read_packets
from wirebook.tools.capture.flows import Selection
from wirebook.tools.capture.streams import Streams

FIN, SYN, RST, ACK = 1, 2, 4, 16
PORT = 7000
V4, V6 = ("192.0.2.1", "192.0.2.2"), ("2001:db8::1", "2001:db8::2")


def ip(hosts, protocol, payload, fragment=0):
    addresses = b"".join(ipaddress.ip_address(host).packed for host in hosts)
    if len(addresses) == 32:
        return struct.pack(">IHBB", 6 << 28, len(payload), protocol, 64) + addresses + payload
    return (
        struct.pack(">BBHHHBBH", 0x45, 0, 20 + len(payload), 7, fragment, 64, protocol, 0)
        + addresses
        + payload
    )


def udp(data, origin="client", hosts=V4, ports=(50000, PORT)):
    step = 1 if origin == "client" else -1
    return ip(hosts[::step], 17, struct.pack(">HHHH", *ports[::step], 8 + len(data), 0) + data)


def ethernet(packet, tags=b""):
    ether_type = b"\x08\x00" if packet[0] >> 4 == 4 else b"\x86\xdd"
    return (bytes(12) + tags + ether_type + packet).ljust(60, b"\xee")


class Tcp:
    """One connection's IP packets. `at` places a segment in its stream; by default it comes next."""

    def __init__(self, starts=(1000, 9000), hosts=V4, ports=(50000, PORT)):
        self.starts = dict(zip(("client", "server"), starts, strict=True))
        self.sent = {"client": 0, "server": 0}
        self.hosts, self.ports = hosts, ports

    def handshake(self):
        return [self.send("client", at=-1, flags=SYN), self.send("server", at=-1, flags=SYN | ACK)]

    def send(self, origin, data=b"", at=None, flags=ACK):
        other, step = ("server", 1) if origin == "client" else ("client", -1)
        at = self.sent[origin] if at is None else at
        self.sent[origin] = max(self.sent[origin], at + len(data) + bool(flags & FIN))
        numbers = (self.starts[origin] + 1 + at) % 2**32, (self.starts[other] + 1 + self.sent[other]) % 2**32
        header = struct.pack(">HHIIBBHI", *self.ports[::step], *numbers, 0x50, flags, 65535, 0)
        return ip(self.hosts[::step], 6, header + data)

    def close(self):
        return [self.send("client", flags=FIN | ACK), self.send("server", flags=FIN | ACK)]

    def talk(self, *turns):
        """A whole connection, from `(origin, bytes)` pairs."""
        return [*self.handshake(), *(self.send(*turn) for turn in turns), *self.close()]


def pcap(packets, link_type=101, order="<", magic=0xA1B2C3D4):
    header = struct.pack(order + "IHHiIII", magic, 2, 4, 0, 0, 262144, link_type)
    return header + b"".join(
        struct.pack(order + "IIII", 1_700_000_000 + index, 500, len(packet), len(packet)) + packet
        for index, packet in enumerate(packets)
    )


def block(order, kind, layout, *values):
    body = struct.pack(order + layout, *values)
    return struct.pack(order + "II", kind, len(body) + 12) + body + struct.pack(order + "I", len(body) + 12)


def section(order):
    return (
        block(order, 0x0A0D0D0A, "IHHq", 0x1A2B3C4D, 1, 0, -1)
        + block(order, 1, "HHI HHB3x HHq I", 101, 0, 0, 9, 1, 0x82, 14, 8, 100, 0)  # quarter seconds from 100
        + block(order, 0xBAD, "")
        + block(order, 6, "5I 3sx", 0, 0, 6, 3, 3, b"new")
        + block(order, 3, "I 6s2x", 6, b"simple")
        + block(order, 2, "HH4I 3sx", 0, 9, 0, 8, 3, 3, b"old")
    )


def opened(data):
    return io.BufferedReader(io.BytesIO(data))


def pieces(capture, **options):
    selection = Selection(("tcp", "udp"), (), PORT)
    return list(Streams(selection, **options).read(read_packets(opened(capture))))


def streams(capture, **options):
    """The bytes of each `(connection, origin)`, and the faults as `(packet, text)`."""
    found, faults = {}, []
    for piece in pieces(capture, **options):
        if isinstance(piece, CaptureError):
            faults.append((None, str(piece)))
        elif isinstance(piece.content, CaptureError | Gap):
            faults.append((piece.packet.number, str(piece.content)))
        elif piece.content is not None:
            key = piece.flow.number, piece.origin
            found[key] = found.get(key, b"") + piece.content
    return found, faults
