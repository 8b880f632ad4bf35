"""Words of bit fields in every order, against plain arithmetic."""

import itertools

import pytest

from tests.snippets import members
from tests.support import protocol
from wirebook.compiler.compiled import compile_bytes
from wirebook.tools.diff.comparison import compare

FRAME = bytes.fromhex("1e 2d 4b 87")
ORDERS = list(itertools.product(["big", "little"], ["high", "low"]))


def described(widths, word, byte_order, bit_order):
    """32 bits of members, in words of this size, or in none."""
    starts = itertools.accumulate(widths, initial=0)
    types = {
        f"m{n}": f"u{width}" + f' word="{word}"' * bool(word and start % word == 0)
        for n, (width, start) in enumerate(zip(widths, starts, strict=False))
    }
    message = f'<message name="m" origin="client">{members(**types)}</message>'
    return compile_bytes(
        protocol(message, f'byte-order="{byte_order}" bit-order="{bit_order}"').encode(), "w"
    )


def fields(compiled):
    return compiled.codec.to_json(compiled.codec.decode("client", FRAME))["fields"]


@pytest.mark.parametrize(("byte_order", "bit_order"), ORDERS)
@pytest.mark.parametrize("widths", [(4, 4, 8, 16), (1, 15, 3, 13), (9, 23), (32,)])
def test_a_word_is_one_number_cut_from_one_end(widths, byte_order, bit_order):
    compiled = described(widths, 32, byte_order, bit_order)
    digits, expected = f"{int.from_bytes(FRAME, byte_order):032b}", []
    for width in widths:
        own, digits = (
            (digits[:width], digits[width:]) if bit_order == "high" else (digits[-width:], digits[:-width])
        )
        expected.append(int(own, 2))
    assert list(fields(compiled).values()) == expected
    assert compiled.codec.encode(compiled.codec.decode("client", FRAME)) == FRAME


@pytest.mark.parametrize("widths", [(4, 4, 8, 16), (1, 15, 3, 13), (8, 8, 8, 8), (16, 16)])
def test_diff_sees_every_change_of_a_word_that_moves_a_member(widths):
    versions = [described(widths, word, *orders) for word in (None, 16, 32) for orders in ORDERS]
    for old, new in itertools.product(versions, repeat=2):
        assert fields(old) == fields(new) or compare(old.layout, new.layout).breaks_wire
