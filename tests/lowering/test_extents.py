"""A frame's end, from its header alone."""

import pytest

from tests.snippets import members, struct
from tests.support import protocol
from wirebook.compiler.compiled import compile_bytes
from wirebook.layout.expressions import evaluate

LENGTH = members(len='u8 size-of="body"')


def extent_of(header, trailer):
    text = protocol(f"{struct('signature', link='u8', hash='u48')}<frame>{header}<body/>{trailer}</frame>")
    return compile_bytes(text.encode(), "frame.xml").layout.frames["client", None].extent


@pytest.mark.parametrize(
    ("header", "trailer", "read", "values", "size"),
    [
        (LENGTH, members(sum="u16"), 1, {}, 2),
        (LENGTH + members(signed="u8", id="u8"), members(s='u8 guard="signed"'), 3, {"signed": 0}, 0),
        (LENGTH + members(signed="u8"), members(c="u16", s='signature guard="signed"'), 2, {"signed": 4}, 9),
        (
            members(len='u8 size-of="a..body"', a="u1", b="u7", c="u8"),
            members(s='u8 guard="a"'),
            3,
            {"a": 1},
            1,
        ),
        (LENGTH + members(n="u8"), members(s='bytes size="n * 2"'), 2, {"n": 3}, 6),
        (LENGTH + members(n='u8 count-of="s"'), members(s="u32"), 2, {"n": 3}, 12),
        (LENGTH + members(n="u8"), members(s='u3 count="n"'), 2, {"n": 3}, 2),
        (LENGTH + members(n='u8 size-of="s" unit="4" plus="1"'), members(s="bytes", c="u8"), 2, {"n": 3}, 9),
        (LENGTH, '<padding align="4"/>' + members(c="u8"), 1, {"len": 5}, 3),
    ],
)
def test_the_header_gives_the_trailer_s_size(header, trailer, read, values, size):
    extent = extent_of(header, trailer)
    assert (extent.header, extent.length) == (read, 0)
    assert evaluate(extent.trailer, lambda member: values[member.path[0]]) == size


@pytest.mark.parametrize(
    "trailer",
    [
        members(s='text terminator="0"'),
        members(s='bytes prefix="u8"'),
        members(more="u8", s='u8 guard="more"'),
        members(s='u8 guard="remaining"'),
    ],
)
def test_a_trailer_that_must_be_read_to_be_measured_gives_none(trailer):
    assert extent_of(LENGTH, trailer) is None
