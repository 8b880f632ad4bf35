"""What the engine does for a reader of a stream, beside running programs."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

from wirebook.runtime.engine import program
from wirebook.runtime.envelopes import Cobs, Escaped
from wirebook.runtime.limits import CREDIT_PER_BYTE, MAX_DEBT_IN_FRAMES, SMALL_FRAME
from wirebook.runtime.message import Unknown

PassOver: TypeAlias = Callable[[bytearray, int, int, int, int, bool, bool], tuple[int, int]]
"""See `c/noise.c`. It takes data, start, stop, limit and debt, and whether the reader waits and skips."""


def noise_passer(
    measure: object, decode: object, sync: tuple[bytes, ...], checks_unknown: bool, by_length: bool
) -> PassOver:
    limits = SMALL_FRAME, MAX_DEBT_IN_FRAMES, CREDIT_PER_BYTE
    rules = measure, decode, sync, None if checks_unknown else Unknown, *limits, by_length
    return partial(program.machine.pass_over_noise, rules)


@cache
def unstuffer(stuffing: Cobs | Escaped) -> Callable[[bytes], bytes | None]:
    if isinstance(stuffing, Cobs):
        return program.machine.undo_cobs
    meanings = (stuffing.unstuff(bytes([stuffing.escape, code])) for code in range(256))
    table = b"".join(b"\1" + each if each else b"\0\0" for each in meanings)
    return partial(program.machine.undo_escapes, bytes([stuffing.escape]) + table)
