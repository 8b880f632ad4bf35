"""Any file gives frames and no exception, and its export reads back as the same frames.

The first byte picks the protocol and how the rest is used: as a file, or as the packets of a sound file,
so that mutations reach the headers, reassembly and recovery without having to keep lengths right. The
second picks the link or the tunnel.
"""

import io
import json
import struct
import sys

import atheris

with atheris.instrument_imports(include=["wirebook.tools.capture", "wirebook.tools.traffic"]):
    from wirebook.compiler.compiled import compile_bytes, compile_spec
    from wirebook.tools.capture.links import LINK_TYPES
    from wirebook.tools.traffic.anatomy import Anatomy
    from wirebook.tools.traffic.export import Export
    from wirebook.tools.traffic.lines import Lines
    from wirebook.tools.traffic.secrecy import Secrecy
    from wirebook.tools.traffic.source import Source
    from wirebook.tools.traffic.state import Assumptions

from tests.runtime.engine.test_captures import check_engine
from tests.tools.capture.wrappers import WRAPPERS
from tests.tools.traffic.lossy import PHASED

PROTOCOLS = [*map(compile_spec, ("kgs", "mqtt", "modbus", "cow")), compile_bytes(PHASED.encode(), "phased")]
SECRECIES = [[Secrecy(Anatomy(compiled), show) for show in (False, True)] for compiled in PROTOCOLS]
LINKS, WRAPS = [link for link in LINK_TYPES if link >= 0], list(WRAPPERS.values())
PCAPNG_START = struct.pack("<3I2HqI", 0x0A0D0D0A, 28, 0x1A2B3C4D, 1, 0, -1, 28)


def pcap(link_type, packets):
    records = (struct.pack("<4I", 1, 0, len(packet), len(packet)) + packet for packet in packets)
    return struct.pack("<I2H4I", 0xA1B2C3D4, 2, 4, 0, 0, 0, link_type) + b"".join(records)


def segment(port, piece):
    """A TCP segment of one connection, from a byte each for side, flags, sequence and acknowledgment."""
    side, flags, sequence, acknowledged = piece[:4].ljust(4, b"\0")
    step = 1 if side & 1 else -1
    numbers = (sequence - 20) % 2**32, (acknowledged - 20) % 2**32
    tcp = struct.pack(">2H2I2B6x", *(40000, port)[::step], *numbers, 0x50, flags) + piece[4:]
    return struct.pack(">BxH5xB10x", 0x45, 20 + len(tcp) + (side >> 7), 6) + tcp


def wrapped(wrap, port, piece):
    """A sound packet in a link or a tunnel, then cut and changed where the piece's first bytes say."""
    cut, at, value = piece[:3].ljust(3, b"\0")
    packet = bytearray(wrap(segment(port, piece[3:])))
    packet[at % len(packet)] ^= value
    return bytes(packet[: cut or None])


def read(compiled, file, **options):
    source = Source(compiled, io.BufferedReader(io.BytesIO(file)), **options)
    frames = list(source)
    assert 0 <= source.account.read <= source.account.total
    assert all(line.isprintable() for line in source.account.lines())
    check_engine(file)
    return frames


def check(data):
    if len(data) < 2:
        return
    (way, index), choice, rest = divmod(data[0], len(PROTOCOLS)), data[1], data[2:60_000]
    compiled, pieces = PROTOCOLS[index], rest.split(b"\xfe\xfe")
    match way % 5:
        case 0:
            file = rest
        case 1:
            file = PCAPNG_START + rest
        case 2:
            file = pcap(LINKS[choice % len(LINKS)], pieces)
        case 3:
            link_type, wrap = WRAPS[choice % len(WRAPS)]
            file = pcap(link_type, [wrapped(wrap, compiled.codec.port, piece) for piece in pieces])
        case _:
            file = pcap(101, [segment(compiled.codec.port, piece) for piece in pieces])
    frames = read(
        compiled, file, assumed=Assumptions(midstream=bool(choice & 64)), is_live=bool(choice & 128)
    )
    for secrecy in SECRECIES[index]:
        lines, export = Lines(secrecy), Export(plain := io.BytesIO(), secrecy)
        for observed in frames:
            assert json.loads(lines.json(observed))["number"] == observed.number
            assert lines.text(observed).plain.isprintable()
            export.add(observed)
    frames = [
        [each.frame for each in found if each.is_frame]
        for found in (frames, read(compiled, plain.getvalue()))
    ]
    assert frames[0] == frames[1] or compiled.codec.phases  # whose evidence may be among the lost bytes


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
