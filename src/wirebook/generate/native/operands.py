"""What fits a register, and the numbers by which `c/engine.h` knows formats and encodings."""

from wirebook.plan.operators import Bounds
from wirebook.plan.shapes import Boolean, Integer, Shape, Text
from wirebook.plan.statements import Format
from wirebook.plan.terms import raw_bounds

ENCODINGS = {"ascii": 0, "latin-1": 1, "utf-8": 2, "utf-16le": 3, "utf-16be": 4}
_KEEPS_INVALID = 8
_KINDS = {"unsigned": 0, "signed": 1, "float": 2, "truth": 3}


def is_signed(*ranges: Bounds) -> bool:
    return all(least >= -(2**63) and most < 2**63 for least, most in ranges)


def is_unsigned(*ranges: Bounds) -> bool:
    return all(least >= 0 and most < 2**64 for least, most in ranges)


def fits(*ranges: Bounds) -> bool:
    return is_signed(*ranges) or is_unsigned(*ranges)


def is_number(shape: Shape) -> bool:
    return isinstance(shape, Integer | Boolean)


def in_register(shape: Shape) -> bool:
    """Whether a variable of this shape is kept in an integer register."""
    return is_number(shape) and fits(raw_bounds(shape))


def format_word(format: Format, kind: str | None = None) -> int:
    return format.bits | format.little << 8 | _KINDS[kind or format.kind] << 9


def encoding_word(text: Text) -> int:
    return ENCODINGS[text.encoding] | _KEEPS_INVALID * text.keeps_invalid
