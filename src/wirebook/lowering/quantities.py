"""What makes a number a physical value or a time: `scale`, `offset`, `unit` and `epoch`."""

import re
from datetime import UTC, datetime
from fractions import Fraction

from wirebook.description.grammar import MAX_NAME_LENGTH
from wirebook.lowering.attributes import Attributes
from wirebook.lowering.context import Mistake
from wirebook.runtime.scales import Scale

_DECIMAL = r"(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[-+]?0{0,2}\d{1,2})?"
_RATIONAL = re.compile(rf"[-+]?{_DECIMAL}(\s*/\s*{_DECIMAL})?", re.ASCII | re.IGNORECASE)
_LARGEST = 10**60
"""Of a scale's three integers. No value then overflows a double."""


def scale_of(attributes: Attributes, *, is_float: bool = False) -> Scale | None:
    """None if the value is the number on the wire."""
    if "scale" in attributes and "multiplier" in attributes:
        raise attributes.mistake("scale", "scale and multiplier each give the step", "keep one")
    if not any(name in attributes for name in ("scale", "multiplier", "offset", "round")):
        return None
    step = attributes.parsed("scale", _rational)
    if step is None:
        step = Fraction(1, attributes.number("multiplier", 1, 2**64) or 1)
    if not step:
        raise attributes.mistake("scale", "scale cannot be 0", "for a value that never changes, use constant")
    offset = attributes.parsed("offset", _rational) or Fraction(0)
    rounds = not is_float and attributes.text("round") == "true"
    scale = Scale.of(step, offset, rounds)
    if max(abs(scale.times), abs(scale.plus), scale.over) > _LARGEST:
        raise attributes.mistake("scale", "the scale and offset need over 60 digits", "shorten them")
    return None if step == 1 and not offset else scale


def _rational(text: str) -> Fraction:
    above, _, below = text.partition("/")
    if not _RATIONAL.fullmatch(text) or not Fraction(below or 1):
        raise Mistake(f"{text!r:.40} is no number", "write 0.05, -40, 1e-7 or 360/65536, say")
    return Fraction(above) / Fraction(below or 1)


def unit_of(attributes: Attributes) -> str | None:
    unit = attributes.text("unit") or ""
    if len(unit) > MAX_NAME_LENGTH or not (unit := " ".join(unit.split())).isprintable():
        hint = f"a unit has up to {MAX_NAME_LENGTH} printable characters"
        raise attributes.mistake("unit", "this is no usable unit", hint)
    return unit or None


def epoch_of(text: str) -> int:
    try:
        moment = datetime.fromisoformat(f"{text}-01-01" if len(text) == 4 else text)
    except ValueError:
        raise Mistake(f"{text!r:.40} is no date", "write 1900, 1980-01-06 or 2000-01-01T12:00Z") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
