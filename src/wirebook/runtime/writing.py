"""The steps of generated writers that are too long to spell out each time."""

from collections.abc import Sequence
from typing import cast

BIT = {False: 0, True: 1}
"""A lookup, so that a truthy value such as "no" is refused."""
FLOAT_CODES = {16: ">e", 32: ">f", 64: ">d"}


_ONE_BYTE = [bytes([number]) for number in range(0x80)]


def varint(number: int) -> bytes:
    if number < 0x80:
        return _ONE_BYTE[number]
    groups = bytearray()
    while number > 0x7F:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    groups.append(number)
    return bytes(groups)


def pack_bits(items: Sequence[int], bits: int, low_first: bool) -> bytes:
    shifts = range(0, 8 * bits, bits)[:: 1 if low_first else -1]
    mask = (1 << bits) - 1
    data = bytearray()
    for at in range(0, len(items), 8):
        eight = sum((item & mask) << shift for item, shift in zip(items[at : at + 8], shifts, strict=False))
        data += eight.to_bytes(bits, "little" if low_first else "big")
    return bytes(data[: (len(items) * bits + 7) // 8])


class Indexed(bytearray):
    """The bytes of a frame that has pointers, with the places that they may point to."""

    def __init__(self) -> None:
        self.places: dict[tuple[bytes, int], int] = {}


def note(out: bytearray, start: int, stop: int, link: int) -> None:
    cast(Indexed, out).places.setdefault((bytes(out[start:stop]), link), start)


def recall(out: bytearray, start: int, stop: int, link: int) -> int:
    return cast(Indexed, out).places.get((bytes(out[start:stop]), link), -1)
