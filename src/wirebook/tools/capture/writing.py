"""Writes streams and datagrams as pcapng, under made-up IP, TCP and UDP headers."""

import struct
from typing import BinaryIO
from weakref import WeakKeyDictionary

from wirebook.runtime.message import Origin
from wirebook.tools.capture import files
from wirebook.tools.capture.flows import HOP_LIMITS, OTHER, Flow
from wirebook.tools.capture.headers import ACK, FIN, PSH, SYN, TCP, UDP
from wirebook.tools.capture.links import RAW_IP

SEGMENT_SIZE = 32 * 1024

_MAPPED_IPV4 = bytes(10) + b"\xff\xff"
_WINDOW_SCALE = b"\x01\x03\x03\x0e"  # so that Wireshark never finds the window full


class CaptureWriter:
    def __init__(self, file: BinaryIO, interface: str) -> None:
        self._file = file
        self._sequences: WeakKeyDictionary[Flow, dict[Origin, int]] = WeakKeyDictionary()
        self._block(files.SECTION, struct.pack("<IHHq", files.BYTE_ORDER_MARK, 1, 0, -1))
        options = {files.INTERFACE_NAME: interface.encode(), files.TIME_RESOLUTION: b"\x09"}
        self._block(files.INTERFACE, struct.pack("<HHI", RAW_IP, 0, 0) + _options(options))

    def write(self, time: int, flow: Flow, origin: Origin, data: bytes, comment: str = "") -> None:
        """A datagram, or a stream's next bytes. With none, a stream gets an empty segment for the comment."""
        if flow.transport == "udp":
            header = struct.pack(">HHHH", *flow.route(origin)[1:], _size(8 + len(data)), 0)
            self._packet(time, flow, origin, header + data, comment)
            return
        if flow not in self._sequences:
            self.leave_out_handshake(flow)
            self._segment(time, flow, "client", SYN)
            self._segment(time, flow, "server", SYN | ACK)
            self._segment(time, flow, "client", ACK)
        for at in range(0, len(data) or 1, SEGMENT_SIZE):
            self._segment(time, flow, origin, ACK | PSH, data[at : at + SEGMENT_SIZE], comment)

    def leave_out_handshake(self, flow: Flow) -> None:
        # Numbers that differ for each connection show Wireshark where ports are used again.
        self._sequences.setdefault(flow, {"client": flow.number << 16, "server": flow.number << 16})

    def leave_gap(self, flow: Flow, origin: Origin, size: int) -> None:
        self._sequences[flow][origin] += size

    def close_side(self, time: int, flow: Flow, origin: Origin) -> None:
        if flow in self._sequences:
            self._segment(time, flow, origin, ACK | FIN)

    def _segment(
        self, time: int, flow: Flow, origin: Origin, flags: int, data: bytes = b"", comment: str = ""
    ) -> None:
        sequences = self._sequences[flow]
        numbers = sequences[origin] % 2**32, sequences[OTHER[origin]] % 2**32 if flags & ACK else 0
        options = _WINDOW_SCALE if flags & SYN else b""
        words = 5 + len(options) // 4
        header = struct.pack(">HHIIBBH4x", *flow.route(origin)[1:], *numbers, words << 4, flags, 0xFFFF)
        sequences[origin] += len(data) + bool(flags & (SYN | FIN))
        self._packet(time, flow, origin, header + options + data, comment)

    def _packet(self, time: int, flow: Flow, origin: Origin, segment: bytes, comment: str) -> None:
        protocol, checksum_at = (TCP, 16) if flow.transport == "tcp" else (UDP, 6)
        hosts = [flow.client.host, flow.server.host][:: 1 if origin == "client" else -1]
        hops = HOP_LIMITS[origin]
        if len(addresses := b"".join(hosts)) == 8:
            header = (
                struct.pack(">BxHxxHBBxx", 0x45, _size(20 + len(segment)), 0x4000, hops, protocol) + addresses
            )
            header = header[:10] + _checksum(header) + header[12:]
        else:
            addresses = b"".join(host if len(host) == 16 else _MAPPED_IPV4 + host for host in hosts)
            header = struct.pack(">B3xHBB", 0x60, _size(len(segment)), protocol, hops) + addresses
        checksum = _checksum(addresses + struct.pack(">HI", protocol, len(segment)) + segment)
        data = header + segment[:checksum_at] + checksum + segment[checksum_at + 2 :]
        head = struct.pack("<5I", 0, *divmod(time % 2**64, 2**32), len(data), len(data))
        options = _options({files.COMMENT: comment[:1000].encode()}) if comment else b""
        self._block(files.PACKET, head + _padded(data) + options)

    def _block(self, kind: int, body: bytes) -> None:
        size = struct.pack("<I", 12 + len(body))
        self._file.write(struct.pack("<I", kind) + size + body + size)


def _size(size: int) -> int:
    """A header's size field. Too great a size is written as 0, as with segmentation offload."""
    return size if size <= 0xFFFF else 0


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def _options(options: dict[int, bytes]) -> bytes:
    listed = [struct.pack("<HH", code, len(value)) + _padded(value) for code, value in options.items()]
    return b"".join(listed) + bytes(4)


def _checksum(data: bytes) -> bytes:
    """RFC 1071. The one's complement sum of 16-bit words is the remainder by 0xffff."""
    return (0xFFFF - int.from_bytes(_padded(data)) % 0xFFFF).to_bytes(2)
