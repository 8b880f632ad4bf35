"""The two kinds of arithmetic that all checksums are made of. See `plan.terms.Crc` and `Sum`."""

import itertools
import struct
from collections.abc import Callable, Iterable


def crc(width: int, poly: int, init: int, refin: bool, refout: bool, xorout: int) -> Callable[..., int]:
    import anycrc  # Slow to import, and most protocols have no CRC.

    calculate: Callable[..., int] = anycrc.CRC(width, poly, init, refin, refout, xorout).calc
    return calculate


def word_sum(data: bytes | bytearray, word: int, running: bool) -> int:
    words: Iterable[int] = data
    if word > 1:
        count = -(-len(data) // word)
        words = struct.unpack(f">{count}{'HI'[word // 4]}", data.ljust(count * word, b"\0"))
    return sum(itertools.accumulate(words) if running else words)
