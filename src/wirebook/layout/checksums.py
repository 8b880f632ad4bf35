"""The checksum algorithms, each as arithmetic on the plan's sums and CRCs. No back end knows one by name."""

import functools
import re
from collections.abc import Callable
from typing import TypeAlias

from wirebook.plan.terms import Const, Crc, CrcModel, Size, Sum, Term, op

Parts: TypeAlias = tuple[Term, ...]

_EXACT = 2**62
"""A modulus that the sum of no frame reaches."""


def _internet(parts: Parts, bits: int) -> Term:
    """RFC 1071. Adding with end-around carry is adding modulo 0xffff, except that only zeros add up to 0."""
    total = Sum(parts, _EXACT, word=2)
    return op("if", total, (Const(0) - total) % 0xFFFF, 0xFFFF)


def _adler(parts: Parts, bits: int) -> Term:
    """RFC 1950. Its first sum starts at 1, which adds the number of bytes to the second."""
    second: Term = sum(map(Size, parts), Sum(parts, 65521, running=True))
    return second % 65521 << 16 | (Sum(parts, 65521) + 1) % 65521


def _fletcher(parts: Parts, modulus: int) -> Term:
    """The sum of the bytes is the low byte, and the sum of those sums the high one."""
    return Sum(parts, modulus, running=True) << 8 | Sum(parts, modulus)


# Each with the width that it needs, or None if it is cut to the member's.
_FORMULAS: dict[str, tuple[Callable[[Parts, int], Term], int | None]] = {
    "sum": (lambda parts, bits: Sum(parts, _EXACT) & 2**bits - 1, None),
    "negated-sum": (lambda parts, bits: Const(0) - Sum(parts, _EXACT) & 2**bits - 1, None),
    "xor": (lambda parts, bits: Crc(parts, CrcModel(width=8, poly=1)), 8),  # what x^8 + 1 comes to
    "internet": (_internet, 16),
    "adler-32": (_adler, 32),
    "fletcher-8": (lambda parts, bits: _fletcher(parts, 256), 16),  # as u-blox names it
    "fletcher-16": (lambda parts, bits: _fletcher(parts, 255), 16),
}


def _spelling(name: str) -> str:
    return re.sub(r"[-/_ ]", "", name).lower()


@functools.cache
def _catalogue() -> dict[str, str]:
    import anycrc

    names = {name: name for name in (*_FORMULAS, *anycrc.models)} | anycrc.aliases
    return {_spelling(name): proper for name, proper in names.items()}


def _crc_model(name: str) -> CrcModel:
    import anycrc

    model = anycrc.models[name]
    return CrcModel(model.width, model.poly, model.init, model.refin, model.refout, model.xorout)


def algorithm_names() -> list[str]:
    return [re.sub(r"^crc(\d+)-", r"crc-\1/", name.lower()) for name in set(_catalogue().values())]


def find_algorithm(name: str) -> tuple[str, int | None] | None:
    """The proper name (anycrc's, for a CRC) and the width in bits, however the name is spelled."""
    if proper := _catalogue().get(_spelling(name)):
        return proper, _FORMULAS[proper][1] if proper in _FORMULAS else _crc_model(proper).width
    return None


def checksum_of(algorithm: str, parts: Parts, bits: int) -> Term:
    """Over the joined parts, for a member of that many bits."""
    return (
        _FORMULAS[algorithm][0](parts, bits) if algorithm in _FORMULAS else Crc(parts, _crc_model(algorithm))
    )
