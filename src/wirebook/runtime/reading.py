"""The steps of generated readers that are too long to spell out each time."""

import functools
import struct
from collections.abc import Generator, Sequence
from typing import TypeVar

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError

T = TypeVar("T")


def cut_short(pos: int, end: int, members: Sequence[tuple[str, int]]) -> DecodeError:
    """Blame the first of a run of members, given as paths and sizes, that passes the end."""
    for path, size in members:
        if pos + size > end:
            return DecodeError(ErrorCode.CUT_SHORT, path, pos, (size, end - pos))
        pos += size
    raise AssertionError("the run fits")


def read_varint(data: bytes | bytearray, pos: int, end: int, bits: int, path: str) -> tuple[int, int]:
    value = 0
    for at, shift in enumerate(range(0, bits, 7), pos):
        if at >= end:
            raise DecodeError(ErrorCode.VARINT_CUT, path, pos)
        byte = data[at]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            if value >> bits:
                break
            return value, at + 1
    raise DecodeError(ErrorCode.VARINT_TOO_LONG, path, pos, (bits,))


def lacks_varint(data: bytes | bytearray, pos: int, bits: int) -> bool:
    """Whether a stream must bring more bytes before `read_varint` can tell."""
    return len(data) < pos + (bits + 6) // 7 and all(byte >= 0x80 for byte in data[pos:])


def find_units(data: bytes | bytearray, units: bytes, pos: int, end: int, width: int) -> int:
    """Like `find`, but only at multiples of `width` from `pos`."""
    found = data.find(units, pos, end)
    while found >= 0 and (found - pos) % width:
        found = data.find(units, found + 1, end)
    return found


def before(data: bytes, pattern: bytes, width: int) -> bytes:
    found = find_units(data, pattern, 0, len(data), width)
    return data if found < 0 else data[:found]


def unpack_bits(data: bytes, count: int, bits: int, low_first: bool, signed: bool) -> list[int]:
    """Items narrower than a byte, or straddling bytes. Eight of them always fill `bits` bytes."""
    shifts = range(0, 8 * bits, bits)[:: 1 if low_first else -1]
    mask, sign = (1 << bits) - 1, (1 << bits - 1) * signed
    items = []
    for at in range(0, len(data), bits):
        eight = int.from_bytes(data[at : at + bits].ljust(bits, b"\0"), "little" if low_first else "big")
        items += [((eight >> shift & mask) ^ sign) - sign for shift in shifts]
    del items[count:]
    return items


@functools.cache
def _booleans_of_bytes(low_first: bool) -> list[list[bool]]:
    return [[bool(bit) for bit in unpack_bits(bytes([byte]), 8, 1, low_first, False)] for byte in range(256)]


def unpack_booleans(data: bytes, count: int, low_first: bool) -> list[bool]:
    eights, items = _booleans_of_bytes(low_first), []
    for byte in data:
        items += eights[byte]
    del items[count:]
    return items


def float_from_bits(number: int, format: str) -> float:
    value: float = struct.unpack(format, number.to_bytes(struct.calcsize(format)))[0]
    return value


def without_waiting(scan: Generator[int, None, T]) -> T | None:
    """What a scan gives, or None if it needs more bytes."""
    try:
        next(scan)
    except StopIteration as stop:
        result: T = stop.value
        return result
    return None
