"""The two capture file formats, after draft-ietf-opsawg-pcap and draft-ietf-opsawg-pcapng."""

import gzip
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from typing import TypeAlias

import msgspec

from wirebook.runtime.engine import program
from wirebook.runtime.errors import WirebookError

MAX_BLOCK = 16 * 1024 * 1024
"""The largest packet or other block, in bytes. Wireshark has the same limit."""
MAX_INTERFACES = 4096

NANOSECONDS = 10**9
SECTION, INTERFACE, OLD_PACKET, SIMPLE_PACKET, PACKET = 0x0A0D0D0A, 1, 2, 3, 6
COMMENT, INTERFACE_NAME, TIME_RESOLUTION, TIME_OFFSET = 1, 2, 9, 14
BYTE_ORDER_MARK = 0x1A2B3C4D
GZIP_ERRORS = gzip.BadGzipFile, zlib.error, EOFError

_NUMBERED = 9, 0x204, 0x216, 0x221, 0xBAD, 0x40000BAD
"""Blocks that hold no packet, but get a number in Wireshark: journal entries, system calls, custom data."""
_WITH_TIME = PACKET, OLD_PACKET
_GZIP = b"\x1f\x8b\x08"
_PCAPNG = SECTION.to_bytes(4)
_PCAP = {
    struct.pack(order + "I", magic): (order, ticks)
    for order in "<>"
    for magic, ticks in ((0xA1B2C3D4, 10**6), (0xA1B23C4D, NANOSECONDS))
}
_ORDERS = {struct.pack(order + "I", BYTE_ORDER_MARK): order for order in "<>"}

_Plain: TypeAlias = BufferedReader | gzip.GzipFile


class CaptureError(WirebookError):
    """Something that the capture lacks, or that is wrong with the file. The text never holds payload."""


@dataclass(frozen=True, slots=True)
class Interface:
    link_type: int
    name: str = ""
    ticks: int = 10**6
    """In a second."""
    epoch: int = 0
    snap_length: int = 0


class Packet(msgspec.Struct, gc=False):
    number: int
    """From 1, as Wireshark counts."""
    time: int | None
    """Nanoseconds since 1970. A simple packet block has none, and gets that of the packet before it."""
    interface: Interface
    data: bytes
    weight: int = 1
    """How many of the file's packets it stands for: more than one if it completes IP fragments."""


def is_capture(start: bytes) -> bool:
    """Whether a file that starts with these bytes is pcap or pcapng, perhaps gzipped."""
    return start[:4] in (_PCAPNG, *_PCAP) or start.startswith(_GZIP)


def read_packets(file: BufferedReader) -> Iterator[Packet]:
    """Every packet in the file. Raises CaptureError where the file is damaged."""
    plain = gzip.GzipFile(fileobj=file) if file.peek(3).startswith(_GZIP) else file
    try:
        magic = plain.read(4)
        if magic in _PCAP:
            yield from _read_pcap(plain, *_PCAP[magic])
        elif magic == _PCAPNG:
            yield from _read_pcapng(plain)
        else:
            raise CaptureError("the file is neither pcap nor pcapng" if magic else "the file is empty")
    except GZIP_ERRORS as error:
        raise damaged_gzip(error) from None


def damaged_gzip(error: Exception) -> CaptureError:
    return CaptureError(f"the gzip data is damaged: {error}")


def _damaged(what: str, position: int, packets: int) -> CaptureError:
    return CaptureError(f"{what} at byte {position} of the file, after packet {packets}")


def _usual_packets(
    file: _Plain, order: str, interfaces: list[tuple[Interface, int]], number: int, is_pcapng: bool
) -> tuple[list[Packet], int]:
    """Those of the next packets that have arrived and that the native engine can read, and their size.

    Each interface comes with the nanoseconds of its tick, or with 0 if its times take more than a product.
    """
    if not program.IS_IN_USE:
        return [], 0
    packets, size = program.machine.usual_packets(
        file.peek(1), is_pcapng, order == "<", interfaces, Packet, number
    )
    file.read(size)
    return packets, size


def _read_pcap(file: _Plain, order: str, ticks: int) -> Iterator[Packet]:
    read = file.read
    if len(header := read(20)) < 20:
        raise CaptureError("the file ends inside its header")
    interface = Interface(struct.unpack_from(order + "I", header, 16)[0] & 0xFFFF)
    unpack, tick = struct.Struct(order + "III4x").unpack, NANOSECONDS // ticks
    position, number = 24, 0
    while len(head := read(16)) == 16:
        seconds, fraction, size = unpack(head)
        if size > MAX_BLOCK:
            raise _damaged(f"a packet claims {size} bytes (the limit is {MAX_BLOCK})", position, number)
        if len(data := read(size)) < size:
            break
        position += 16 + size
        number += 1
        yield Packet(number, seconds * NANOSECONDS + fraction * tick, interface, data)
        packets, size = _usual_packets(file, order, [(interface, tick)], number, is_pcapng=False)
        position, number = position + size, number + len(packets)
        yield from packets
    if head:
        raise _damaged("the last packet is cut short", position, number)


def _read_pcapng(file: _Plain) -> Iterator[Packet]:
    read = file.read
    interfaces: list[tuple[Interface, int]] = []
    position = number = 0
    time: int | None = None
    head = _PCAPNG + read(8)  # no block is shorter than 12 bytes, and a section's has its byte order there
    while len(head) == 12:
        if head.startswith(_PCAPNG):
            if not (order := _ORDERS.get(head[8:], "")):
                raise _damaged("a section has no byte-order mark", position, number)
            unpack_head = struct.Struct(order + "III").unpack
            unpack_packet = struct.Struct(order + "III").unpack_from
            interfaces = []
        kind, size, first_word = unpack_head(head)
        if not 12 <= size <= MAX_BLOCK or size % 4:
            raise _damaged(f"a block claims the impossible size {size}", position, number)
        if len(rest := read(size - 12)) < size - 12:
            break
        if not (rest or head).endswith(head[4:8]):
            raise _damaged("the two sizes of a block differ", position, number)
        try:
            if kind in _WITH_TIME:
                index = first_word if kind == PACKET else struct.unpack_from(order + "H", head, 8)[0]
                interface, tick = interfaces[index]
                high, low, length = unpack_packet(rest)
                if length > size - 32:
                    raise _damaged("a packet is longer than its block", position, number)
                time = (high << 32 | low) * NANOSECONDS // interface.ticks + interface.epoch
                number += 1
                yield Packet(number, time, interface, rest[16 : 16 + length])
                if tick:
                    packets, more = _usual_packets(file, order, interfaces, number, is_pcapng=True)
                    size, number = size + more, number + len(packets)
                    time = packets[-1].time if packets else time
                    yield from packets
            elif kind == SIMPLE_PACKET:
                interface, _ = interfaces[0]
                number += 1
                yield Packet(number, time, interface, rest[:-4][: min(first_word, interface.snap_length)])
            elif kind in _NUMBERED:
                number += 1
            elif kind == INTERFACE:
                if len(interfaces) == MAX_INTERFACES:
                    raise _damaged(f"there are more than {MAX_INTERFACES} interfaces", position, number)
                interface = _interface(head[8:] + rest[:-4], order)
                is_usual = not (interface.epoch or NANOSECONDS % interface.ticks)
                interfaces.append((interface, NANOSECONDS // interface.ticks if is_usual else 0))
        except IndexError:
            raise _damaged("a packet names an interface that is not described", position, number) from None
        except struct.error:
            raise _damaged("a block is too short for its kind", position, number) from None
        position += size
        head = read(12)
    if head:
        raise _damaged("the last block is cut short", position, number)


def _interface(body: bytes, order: str) -> Interface:
    link_type, snap_length = struct.unpack_from(order + "H2xI", body)
    options, at = {}, 8
    while at + 4 <= len(body):
        code, size = struct.unpack_from(order + "HH", body, at)
        options[code] = body[at + 4 : at + 4 + size]
        at += 4 + size + -size % 4
    (resolution,) = struct.unpack("B", options.get(TIME_RESOLUTION, b"\6"))
    (seconds,) = struct.unpack(order + "q", options.get(TIME_OFFSET, bytes(8)))
    return Interface(
        link_type,
        name=options.get(INTERFACE_NAME, b"").decode(errors="replace").rstrip("\0"),
        ticks=2 ** (resolution & 0x7F) if resolution & 0x80 else 10**resolution,
        epoch=seconds * NANOSECONDS,
        snap_length=snap_length or MAX_BLOCK,
    )
