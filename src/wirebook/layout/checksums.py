"""The checksum algorithms, each as arithmetic on the plan's sums and CRCs. No back end knows one by name."""

import functools
import re
from collections.abc import Callable
from dataclasses import astuple
from typing import TypeAlias

from wirebook.plan.terms import Const, Crc, CrcModel, Size, Sum, Term, op
from wirebook.runtime.checksums import crc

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


def crc_model(name: str) -> CrcModel | None:
    """Of a proper name. None for a checksum that is no CRC."""
    import anycrc

    if name in _FORMULAS:
        return None
    if "=" in name:
        return _parsed(name)
    model = anycrc.models[name]
    return CrcModel(model.width, model.poly, model.init, model.refin, model.refout, model.xorout)


def crc_check(model: CrcModel) -> int:
    """The CRC of "123456789", by which catalogues tell one from another."""
    return crc(*astuple(model))(b"123456789")


def _parsed(text: str) -> CrcModel:
    """From a line of the RevEng catalogue: `width=16 poly=0x1021 init=0xffff refin=false ...`."""
    given: dict[str, int] = {}
    for word in re.sub(r"\s*=\s*", "=", text.lower()).replace(",", " ").split():
        key, _, value = word.partition("=")
        if key in given or key not in (*CrcModel.__match_args__, "check", "residue", "name"):
            raise ValueError(f"{key!r:.40} is {'given twice' if key in given else 'no parameter of a CRC'}")
        if not (key == "name" or re.fullmatch(r"true|false|0x[\da-f]{1,20}|0|[1-9]\d{0,20}", value)):
            raise ValueError(f"{key} cannot be {value!r:.40}")
        given[key] = 0 if key == "name" or value == "false" else 1 if value == "true" else int(value, 0)
    if not (1 <= (width := given.get("width", 0)) <= 64 and given.get("poly")):
        raise ValueError("a CRC needs a width of 1 to 64 bits, and a poly")
    poly, init, refin, xorout = (given.get(key, 0) for key in ("poly", "init", "refin", "xorout"))
    if max(poly, init, xorout) >> width:
        raise ValueError(f"poly, init and xorout have at most {width} bits; poly leaves out its top term")
    model = CrcModel(width, poly, init, bool(refin), bool(given.get("refout", refin)), xorout)
    if given.get("check", found := crc_check(model)) != found:
        raise ValueError(f"these parameters give check={found:#x}, not {given['check']:#x}")
    return model


def _name_of(model: CrcModel) -> str:
    """One spelling for each CRC, so that `diff` sees when two are the same."""
    import anycrc

    reflection = f"refin={model.refin} refout={model.refout}".lower()
    spelled = f"width={model.width} poly={model.poly:#x} init={model.init:#x} {reflection}"
    return next((n for n in anycrc.models if crc_model(n) == model), f"{spelled} xorout={model.xorout:#x}")


def algorithm_names() -> list[str]:
    return [re.sub(r"^crc(\d+)-", r"crc-\1/", name.lower()) for name in set(_catalogue().values())]


def find_algorithm(name: str) -> tuple[str, int | None] | None:
    """The proper name (anycrc's, for a CRC) and the width in bits, however the name is spelled.

    Raises ValueError for a CRC's parameters that make no sense.
    """
    if proper := _name_of(_parsed(name)) if "=" in name else _catalogue().get(_spelling(name)):
        return proper, model.width if (model := crc_model(proper)) else _FORMULAS[proper][1]
    return None


def checksum_of(algorithm: str, parts: Parts, bits: int) -> Term:
    """Over the joined parts, for a member of that many bits."""
    return Crc(parts, model) if (model := crc_model(algorithm)) else _FORMULAS[algorithm][0](parts, bits)
