import pytest

from tests.snippets import members, one_message
from tests.support import protocol
from wirebook import DescriptionError
from wirebook.compiler.compiled import compile_bytes

ZEROS = '<frame><body coding="zeros"/></frame>'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (one_message(members(a='text at="0"')), "only a field that is a binary number"),
        (one_message(members(a='u4 at="0" constant="1"')), "only a field that is a binary number"),
        (one_message(members(a='u4 at="5" word="8"')), "runs past the end of its word"),
        (one_message(members(a='u4 at="0"', b='u4 at="4" word="8"')), "share one word"),
        (one_message(members(a='u16 at="0" bit-order="low"')), "disagree"),
        (one_message(members(a='u4 at="0" guard="remaining"')), "cannot read a size"),
        (one_message(members(a="u4", b='u4 at="4"')), "end inside a byte"),
        (one_message(members(a='u8 extension="true"')), "cannot be an extension"),
        (one_message(members(a='u8 extension="true"', b="u8"), ZEROS), "follows an extension"),
        (one_message(members(a="u4", b='u4 extension="true"'), ZEROS), "start inside a byte"),
        (one_message(members(a="u8", b='u8 guard="a" default="1"')), "None by default"),
        (protocol('<message name="m" origin="client" shared="true"/>'), "cannot share"),
        (protocol('<phase name="p"/><message name="m" origin="both" shared="true" phase="p"/>'), "no phase"),
        (protocol('<message name="m" origin="client"/>', 'transport="can, udp"'), "no other transport"),
    ],
)
def test_what_cannot_be_is_a_fault(text, words):
    with pytest.raises(DescriptionError, match=words):
        compile_bytes(text.encode(), "test.xml")
