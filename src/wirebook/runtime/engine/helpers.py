"""The steps that a program leaves to Python, being rare or the work of a library. A ValueError is a failure.

Most are made once for a program, from the arguments that its module gives. Programs that were built earlier
name them too, so a change here needs a new REVISION in `c/instructions.h`.
"""

import enum
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from wirebook.runtime import checksums, codings, reading
from wirebook.runtime.message import Flags, FlagTable, Origin, Unknown
from wirebook.runtime.scales import Scale

BYTES = bytes
index = operator.index

_OPERATIONS = {
    "+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "<<": "lshift", ">>": "rshift",
    "&": "and_", "|": "or_", "^": "xor", "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
}  # fmt: skip


def operation(symbol: str) -> Any:
    return getattr(operator, _OPERATIONS[symbol])


def checking(least: int, most: int) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        if not least <= (number := operator.index(value)) <= most:
            raise ValueError
        return number

    return check


def scaling(method: str, times: int, plus: int, over: int, rounds: bool) -> Any:
    return getattr(Scale(times, plus, over, rounds), method)


def members(names: type[enum.Enum]) -> dict[Any, Any]:
    return FlagTable(names) if issubclass(names, Flags) else {each.value: each for each in names}


def named(table: dict[Any, Any], number: Any) -> Any:
    return table[number] if isinstance(table, FlagTable) else table.get(number, number)


def numbered(*classes: type) -> dict[type, int]:
    return {cls: number for number, cls in enumerate(classes)}


def unknown(origin: Origin, phase: str | None) -> Callable[[int, bytes], Unknown]:
    return lambda id, frame: Unknown(origin, id, frame, phase)


def decoding(encoding: str, errors: str) -> Callable[[bytes], str]:
    return operator.methodcaller("decode", encoding, errors)


def encoding(encoding: str, errors: str) -> Callable[[str], bytes]:
    return operator.methodcaller("encode", encoding, errors)


def cutting(pattern: bytes, unit: int) -> Callable[[bytes], bytes]:
    return partial(reading.before, pattern=pattern, width=unit)


def joined(*parts: bytes) -> bytes:
    return b"".join(parts)


def mirroring(width: int) -> Callable[[int], int]:
    return lambda number: int(f"{number:0{width}b}"[::-1], 2)


def summing(modulus: int, word: int, running: bool) -> Callable[..., int]:
    return lambda *parts: checksums.word_sum(joined(*parts), word, running) % modulus


def uncoding(coding: str) -> Callable[[bytes, Any], bytes]:
    return codings.xored if coding == "xor" else partial(codings.inflated, coding, path="", at=0)


def recoding(coding: str) -> Callable[..., bytes]:
    if coding == "zeros":
        return lambda data: data.rstrip(b"\0") or data[:1]
    return codings.xored if coding == "xor" else partial(codings.deflated, coding)
