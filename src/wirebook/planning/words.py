"""Integers of any width as arithmetic on words of 1, 2, 4 or 8 bytes, which is all that a back end loads."""

import functools
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from wirebook.layout.types import Align, BitPlace, Float, Int, Type
from wirebook.plan.shapes import Integer
from wirebook.plan.statements import Fixed, Format, Piece
from wirebook.plan.terms import Const, Term, bounds, op

Word: TypeAlias = tuple[int, Format]
"""Its shift in the whole number, and its format."""


def words_of(size: int, little: bool, signed: bool = False, swapped: bool = False) -> list[Word]:
    """In wire order. Three bytes are a word of two and a word of one; only the highest has a sign."""
    found: list[Word] = []
    done = 0
    while done < size:
        part = max(each for each in ((2,) if swapped else (1, 2, 4, 8)) if each <= size - done)
        is_signed = signed and done + part == size
        found.append((8 * done, Format("signed" if is_signed else "unsigned", 8 * part, little)))
        done += part
    return found if little != swapped else found[::-1]


@functools.cache
def word_shape(format: Format) -> Integer:
    return Integer(*Int(format.bits, format.kind == "signed").span)


def plain_format(type: Type) -> Format | None:
    """Of a number that is one word, and needs neither checks nor conversion."""
    if isinstance(type, Float) and not (type.scale or type.words_swapped):
        return Format("float", type.bits, type.little)
    if isinstance(type, Int) and type.bits in (8, 16, 32, 64) and type.is_plain:
        return Format("signed" if type.signed else "unsigned", type.bits, type.little)
    return None


def list_format(item: Int) -> Format:
    """Of bit fields as the items of a list."""
    return Format("signed" if item.signed else "unsigned", item.bits, item.low_first)


def _either(terms: Iterator[Term]) -> Term:
    result: Term = Const(0)
    for term in terms:
        result |= term
    return result


def _moved(value: Term, low: int, bits: int, to: int) -> Term:
    """`bits` bits of a value from bit `low` up, put at bit `to`."""
    return (value >> low & (1 << bits) - 1) << to


def joined_words(loaded: Sequence[tuple[Word, Term]]) -> Term:
    return _either(value << shift for (shift, _), value in loaded)


def extracted(loaded: Sequence[tuple[Word, Term]], shift: int, bits: int) -> Term:
    return _either(
        _moved(value, low - start, high - low, low - shift)
        for (start, format), value in loaded
        if (low := max(start, shift)) < (high := min(start + format.bits, shift + bits))
    )


def stretches(place: BitPlace, bits: int, little: bool) -> list[tuple[int, int, int]]:
    """A bit field's parts if its run is taken in this order: each one's lowest bit, its shift and its width.

    In the field's own order it is one part, and in the other one for each byte.
    """
    if place.little == little:
        return [(0, place.shift, bits)]
    edges = [place.shift, *range(place.shift // 8 * 8 + 8, place.shift + bits, 8), place.shift + bits]
    return [
        (low - place.shift, 8 * (place.size - 1 - low // 8) + low % 8, high - low)
        for low, high in pairwise(edges)
    ]


def gathered(loaded: Sequence[tuple[Word, Term]], little: bool, place: BitPlace, type: Int) -> Term:
    """A bit field of either order, from the words of its run, which have this one."""
    parts = stretches(place, type.bits, little)
    number = _either(extracted(loaded, shift, bits) << low for low, shift, bits in parts)
    return sign_extended(number, type.bits) if type.signed else number


def sign_extended(number: Term, bits: int) -> Term:
    return (number ^ 1 << bits - 1) - (1 << bits - 1)


def stored_run(words: Sequence[Word], fields: Sequence[tuple[Term, int, int]]) -> list[Piece]:
    """The words that hold some numbers, each given with its shift and width."""
    return [
        Fixed(
            _either(
                _moved(value, low - shift, high - low, low - start)
                for value, shift, bits in fields
                if (low := max(start, shift)) < (high := min(start + format.bits, shift + bits))
            ),
            format,
        )
        for start, format in words
    ]


def to_bcd(number: Term, type: Int) -> Term:
    """The number itself, unless its type is BCD."""
    digits = (number // 10**place % 10 << 4 * place for place in range(type.bits // 4))
    return _either(digits) if type.bcd else number


def stored_integer(number: Term, type: Int) -> list[Piece]:
    """Of whole bytes. The number must be in the type's range."""
    number = to_bcd(number, type)
    if len(words := words_of(type.bits // 8, type.little, type.signed, type.words_swapped)) == 1:
        return [Fixed(number, words[0][1])]
    return stored_run(
        words_of(type.bits // 8, type.little, swapped=type.words_swapped), [(number, 0, type.bits)]
    )


def varint_size(number: Term) -> Term:
    most = bounds(number)[1]
    return sum((number >= 1 << bits for bits in range(7, most.bit_length(), 7)), Const(1))


def gap_of(type: Align, used: Term) -> Term:
    """`Align.gap`, as a term."""
    short = op("-", type.least - type.lead, used)
    short = op("if", short > 0, short, 0) if type.least else Const(0)
    return short + op("-", -type.lead, used + short) % type.multiple
