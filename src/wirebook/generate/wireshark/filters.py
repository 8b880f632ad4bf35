"""The names and types of Wireshark's fields."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import assert_never

from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
)

# Wireshark aborts at start-up on a protocol with one of these names, where it refuses others politely:
# the words of its filter language, and its own groups of preferences.
_FATAL_NAMES = {
    *("all", "and", "any", "bitand", "bitwise_and", "contains", "in", "matches", "not", "or", "xor"),
    *("eq", "ge", "gt", "le", "lt", "ne", "all_eq", "all_ne", "any_eq", "any_ne"),
    *("true", "false", "inf", "nan"),
    *("capture", "codecs", "console", "extcap", "gui", "nameres", "print", "protocols", "statistics"),
}
_ADDRESSES = {("ipv4", 4): "IPv4", ("ipv6", 16): "IPv6", ("mac", 6): "ETHER", ("uuid", 16): "STRING"}


def word(name: str) -> str:
    """A part of a filter name."""
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9_]+", "_", plain) or "x"


def protocol_name(name: str) -> str:
    text = word(name).strip("_")
    text = text if text[:1].isalpha() else f"p{text}"
    return f"{text}_wb" if text in _FATAL_NAMES or len(text) < 2 else text


def distinct_words(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """Where names give the same word, the one that is spelled so keeps it and the others are numbered."""
    words, used = {}, set(taken)
    for name in sorted(names, key=lambda name: word(name) != name):
        words[name], number = word(name), 1
        while words[name] in used:
            number += 1
            words[name] = f"{word(name)}_{number}"
        used.add(words[name])
    return words


def wrappers(shape: Shape) -> list[type]:
    """Maybe and Items, from the outside in."""
    if isinstance(shape, Maybe | Items):
        return [type(shape), *wrappers(shape.inner if isinstance(shape, Maybe) else shape.item)]
    return []


def leaf_of(shape: Shape) -> Shape:
    """Of a member's value, or of each of its items."""
    return (
        leaf_of(shape.inner if isinstance(shape, Maybe) else shape.item)
        if isinstance(shape, Maybe | Items)
        else shape
    )


def field_type(shape: Shape) -> str:
    """A key of Wireshark's `ftypes`."""
    match leaf := leaf_of(shape):
        case Boolean():
            return "BOOLEAN"
        case Integer(least, _, bits, _, display):
            if bits % 8 == 0 and (address := _ADDRESSES.get((display or "", bits // 8))):
                return address
            return f"{'INT' if least < 0 else 'UINT'}{64 if bits > 32 else (bits + 7) // 8 * 8}"
        case Scaled() | Real():
            return "FLOAT" if isinstance(leaf, Real) and leaf.bits < 64 and not leaf.scale else "DOUBLE"
        case Binary(display, size):
            return _ADDRESSES.get((display or "", size or 0), "BYTES")
        case Text() | OneOf():
            return "STRING"
        case Record() | Maybe() | Items():
            return "NONE"
    assert_never(leaf)


class Filters:
    """Members of like name and type share a field, so that one filter finds a message in both directions."""

    def __init__(self) -> None:
        self._kinds: dict[str, Hashable] = {}

    def claim(self, wish: str, shape: Shape) -> str:
        leaf = leaf_of(shape)
        shown = (leaf.names, leaf.display) if isinstance(leaf, Integer) else None
        kind = field_type(shape), shown, isinstance(shape, Maybe), Items in wrappers(shape)
        name, number = wish, 1
        while self._kinds.setdefault(name, kind) != kind:
            number += 1
            name = f"{wish}_{number}"
        return name
