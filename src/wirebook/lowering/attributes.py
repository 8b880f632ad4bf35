"""The attributes of a member, over those of the types that it names."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from wirebook.description.grammar import FACETS
from wirebook.description.model import Node
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.scopes import FRACTION, constant

T = TypeVar("T")

_EXTENTS = ("size", "prefix")
_STEPS = ("scale", "multiplier")


class Attributes:
    """A member's attributes, with those of its named types beneath them.

    Reading one marks it as used. Any that is unused at the end does not apply to the type, such as
    `terminator` on a `u8`, and `refuse_unused` says so.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._given: dict[str, Node] = {}
        self._unused: set[str] = set()

    def underlay(self, node: Node, names: list[str] | None = None) -> None:
        """Add a node's attributes beneath those that are here already."""
        sized = any(name in self._given for name in _EXTENTS)
        scaled = any(name in self._given for name in _STEPS)
        for name in FACETS if names is None else names:
            if name not in node.attributes or name in self._given:
                continue
            if not ((sized and name in (*_EXTENTS, "null")) or (scaled and name in _STEPS)):
                self._given[name] = node
                self._unused.add(name)

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def text(self, name: str) -> str | None:
        return self.parsed(name, str)

    def parsed(self, name: str, parse: Callable[[str], T]) -> T | None:
        self._unused.discard(name)
        if not (node := self._given.get(name)):
            return None
        try:
            return parse(node.attributes[name])
        except Mistake as mistake:
            mistake.node = mistake.node or node
            raise

    def number(self, name: str, least: int, most: int) -> int | None:
        def parse(text: str) -> int:
            if name in ("multiplier", "min", "max") and FRACTION.fullmatch(text):
                raise Mistake(
                    f"{name} must be written as a whole number", _fraction_hint(name, Fraction(text))
                )
            return bounded(name, constant(self._context, text), least, most)

        return self.parsed(name, parse)

    def mistake(self, name: str, message: str, hint: str) -> Mistake:
        return Mistake(message, hint, self._given.get(name))

    def refuse_unused(self, what: str) -> None:
        if self._unused:
            name = min(self._unused)
            raise self.mistake(name, f"{name} does not apply to {what}", _NEEDS.get(name, "leave it out"))


_NEEDS = {
    "at-end": "it goes with a terminator",
    "pad": "it goes with text of constant size and no terminator",
    "null": "it goes with prefix or count-prefix",
    "min-count": "it goes with count, count-prefix, until or repeat",
    "max-count": "it goes with count, count-prefix, until or repeat",
    "min-size": "it bounds text and bytes; a list has min-count",
    "max-size": "it bounds text and bytes; a list has max-count",
    "terminator": "it ends text and bytes; a list is ended by until",
    "escapes": "it goes with an unsigned integer that is no varint",
    "pointer": "it goes with until",
    **dict.fromkeys(("pointer-mark", "max-full-size", "compress"), "it goes with until and pointer"),
    "coded-if": "it goes with coding",
    "key": 'it goes with coding="xor"',
    **dict.fromkeys(("plain-size", "max-plain-size"), "it goes with the coding zlib or deflate"),
    "threshold": "it goes with plain-size",
    "epoch": 'it goes with an integer that has no other display than "time"',
    "word-order": "it goes with a number of 32, 48 or 64 bits",
    "arguments": "it goes with a struct or union that has a <parameter>",
    "invalid": "it goes with text",
    "round": "it goes with an integer that has a scale; a float is always rounded",
    "unit": "it goes with a number",
    "switch": "it goes with a union that has no tag of its own",
}


def _fraction_hint(name: str, number: Fraction) -> str:
    if name != "multiplier":
        return "it bounds the integer on the wire, before any multiplier divides it"
    hint = "the wire holds the value times the multiplier"
    if number.denominator == 1:
        return f'{hint}; write multiplier="{number}"'
    steps = number.denominator if number.numerator == 1 else 100
    return f'{hint}, so for steps of {1 / steps:g} write multiplier="{steps}"'


def bounded(name: str, number: int, least: int, most: int) -> int:
    if not least <= number <= most:
        raise Mistake(f"{name} cannot be {str(number)[:30]}", f"it must be from {least} to {most}")
    return number
