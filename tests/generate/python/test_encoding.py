"""Nothing is cut, wrapped or dropped in silence."""

import math
from decimal import Decimal

import pytest

import wirebook
from tests.snippets import KIND, NODE, PAYLOAD, SHAPE, VARINT, members, one_message
from wirebook.compiler.compiled import compile_bytes
from wirebook.protocols import cow, kgs
from wirebook.runtime.shapes import first_difference

TYPES = KIND + NODE + PAYLOAD + SHAPE + VARINT


def codec_of(content):
    return compile_bytes(one_message(content, TYPES).encode(), "case.xml").module


def refusal(codec, message):
    with pytest.raises(wirebook.EncodeError) as raised:
        codec.encode(message)
    return raised.value


@pytest.mark.parametrize(
    ("type", "value", "path", "reason"),
    [
        ("u8", 256, "x", "256 is outside 0 to 255"),
        ("u8", "1", "x", "expected an integer, not str"),
        ("u8", 1.0, "x", "expected an integer"),
        ("u8", None, "x", "not None"),
        ("u24", 2**24, "x", "outside"),
        ("i24", -(2**23) - 1, "x", "outside"),
        ("u64", 10**5000, "x", "outside"),
        ("varint", -1, "x", "outside"),
        ("varint", 2**28, "x", "outside"),
        ("kind", 256, "x", "outside"),
        ('u8 max="9"', 10, "x", "outside 0 to 9"),
        ("bool", "no", "x", "true or false"),
        ("f32", 1e39, "x", "too large for f32"),
        ('i16 multiplier="2"', 6.3, "x", "no multiple of 1/2"),
        ('i16 multiplier="2"', 20000.0, "x", "outside"),
        ('i16 multiplier="2"', math.nan, "x", "outside"),
        ('text size="4"', "12345", "x", "has 5 bytes; the most is 4"),
        ('text size="4"', "äöü", "x", "has 6 bytes"),
        ('text size="4"', "a\0b", "x", "terminator"),
        ('text size="4" terminator="0"', "1234", "x", "the most is 3"),
        ('text size="4" pad="32"', "a ", "x", "padding"),
        ('text size="4" pad="none"', "a", "x", "it must have 4"),
        ('text encoding="ascii"', "aé", "x", "character 2, U+00E9, is not ascii"),
        ('text encoding="utf-16le"', "\ud800", "x", "U+D800"),
        ('text terminator="13, 13"', "a\r", "x", "terminator"),
        ("text", b"a", "x", "expected text"),
        ("bytes", 3, "x", "expected bytes"),
        ('bytes size="2"', b"a", "x", "it must have 2"),
        ('bytes prefix="u8"', bytes(256), "x", "the most is 255"),
        ('bytes prefix="u8" null="2"', b"ab", "x", "take for null"),
        ('u8 count="2"', [1], "x", "has 1 item; it must have 2"),
        ('u8 repeat="rest"', [1, 2, 300], "x[2]", "outside"),
        ('u8 repeat="rest"', {1, 2}, "x", "expected a list"),
        ('u8 until="0"', [1, 0], "x[1]", "mark"),
        ('u16 until="0, 1, 2"', [1, 0x200], "x", "would not decode"),
        ('u2 repeat="rest"', [1, 2, 3], "x", "does not fill its last byte"),
        ('u2 count="2"', [1, 4], "x[1]", "outside 0 to 3"),
        ("node", "leaf", "x", "expected Node"),
        ("shape", 1, "x", "no case of this union"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_a_value_that_does_not_fit_is_refused_with_its_path(type, value, path, reason):
    codec = codec_of(members(x=type))
    error = refusal(codec, codec.client.M(value))
    assert error.path == path or "would not decode" in error.reason
    assert reason in error.reason


@pytest.mark.parametrize(
    ("content", "values", "path", "reason"),
    [
        (members(a="u4", b="u4"), (0, 16), "b", "outside 0 to 15"),
        (members(a="u8", b='u8 guard="a"'), (1, None), "b", "is needed, because a"),
        (members(a="u8", b='u8 guard="a"'), (0, 5), "b", "must be None"),
        (members(a="u8", b='bytes size="a"'), (2, b"x"), "b", "it must have 2"),
        (members(a="u8", b='bytes size="4 // a"'), (0, b""), "b", "expression fails"),
        (members(n='u8 size-of="b"', b="bytes"), (bytes(256),), "n", "its range has 256 bytes"),
        (members(n='u8 size-of="b" unit="4"', b="bytes"), (bytes(5),), "n", "units of 4"),
        (members(n='u8 count-of="b"', b="u8"), ([0] * 256,), "b", "has 256 items"),
        (members(a='u8 guard="remaining"', b='u8 guard="remaining"'), (None, 1), "a", "read back"),
        (members(a="u32") + '<padding size="a"/>', (2**32 - 1,), "padding", "the most is"),
    ],
)
def test_members_that_disagree_are_refused(content, values, path, reason):
    codec = codec_of(content)
    error = refusal(codec, codec.client.M(*values))
    assert (error.path, reason in error.reason) == (path, True), error


class Octet(int):
    """Wraps as NumPy's uint8 does."""

    def __lshift__(self, count):
        return Octet(super().__lshift__(count) % 256)


def test_an_integer_type_that_wraps_does_not_wrap_in_bit_fields():
    codec = codec_of(members(a="u7", b="u9"))
    assert codec.encode(codec.client.M(Octet(127), 0)) == b"\xfe\x00"


@pytest.mark.parametrize(("type", "value"), [("u8", 1.5), ("kind", 1.5), ("bool", "no"), ("shape", None)])
def test_a_wrong_value_has_no_json_form(type, value):
    codec = codec_of(members(x=type))
    with pytest.raises(wirebook.EncodeError, match=r"^m\.x: "):
        codec.to_json(codec.client.M(value))


def test_a_case_must_match_its_tag():
    codec = codec_of(
        members(k="kind", p='payload switch="k"', s="shape").replace('"k"/>', '"k" prefix="u8"/>')
    )
    words, dot = codec.payload.Words("hi"), codec.shape.Dot()
    assert refusal(codec, codec.client.M(codec.Kind.ONE, words, dot)).path == "p"
    assert refusal(codec, codec.client.M(codec.Kind.TWO, words, codec.shape.Other(9, b""))).path == "s.tag"


def test_the_noise_of_float_arithmetic_is_rounded_away():
    codec = codec_of(members(x='u8 multiplier="10"'))
    assert codec.encode(codec.client.M(0.1 + 0.2)) == b"\x03"


@pytest.mark.parametrize(("value", "byte"), [(-39.81, 0), (-39.79, 1), (-39.0, 2), (62.19, 255), (-40.19, 0)])
@pytest.mark.parametrize("guard", ["", 'guard="remaining"'], ids=["plain", "proved by decoding"])
def test_rounding_is_asked_for(value, byte, guard):
    exact, rounding = (
        codec_of(members(x=f'u8 scale="0.4" offset="-40" round="{word}" {guard}'))
        for word in ("false", "true")
    )
    assert "steps of 2/5 from -40.0" in refusal(exact, exact.client.M(value)).reason
    assert rounding.encode(rounding.client.M(value)) == bytes([byte])


@pytest.mark.parametrize(("scale", "offset"), [("0.05", "-1600"), ("-1e-7", "180"), ("0.0078125", "-273.15")])
def test_a_value_is_the_nearest_float_and_takes_the_noise_of_other_programs(scale, offset):
    codec = codec_of(members(x=f'u16 scale="{scale}" offset="{offset}"'))
    for raw in range(0, 65536, 97):
        assert codec.client.decode(raw.to_bytes(2)).x == float(raw * Decimal(scale) + Decimal(offset))
        assert codec.encode(codec.client.M(raw * float(scale) + float(offset))) == raw.to_bytes(2)


def test_nesting_has_the_same_limit_both_ways():
    codec = codec_of(members(t="node"))
    deepest = codec.client.decode(b"\x00\x01" * 99 + b"\x00\x00")
    assert codec.encode(codec.from_json(codec.to_json(deepest))) == b"\x00\x01" * 99 + b"\x00\x00"
    assert "deeper than 100" in refusal(codec, codec.client.M(codec.Node(0, [deepest.t]))).reason
    with pytest.raises(wirebook.DecodeError, match="deeper than 100"):
        codec.client.decode(b"\x00\x01" * 5000)
    circle = codec.Node(0, [])
    circle.children.append(circle)
    assert "deeper than 100" in refusal(codec, codec.client.M(circle)).reason


def test_a_message_that_would_decode_as_another_is_refused():
    assert "would decode as req_pic" in refusal(kgs, kgs.client.UploadPic(name="ann", data=b"")).reason


def test_a_path_leads_deep_into_a_message():
    users = [kgs.User("ann"), kgs.User("a name too long")]
    error = refusal(kgs, kgs.server.JoinRoom(1, users))
    assert str(error) == "join_room.users[1].name: has 15 bytes; the most is 10"


def test_a_frame_past_its_length_member_is_refused():
    assert len(kgs.encode(kgs.client.Gnotice("x" * 32765))) == 65534
    assert refusal(kgs, kgs.client.Gnotice("x" * 32766)).path == "length"


def test_a_message_of_another_protocol_is_refused():
    assert "no message of kgs" in refusal(kgs, cow.client.Start()).reason
    with pytest.raises(wirebook.EncodeError, match="no message of kgs"):
        kgs.to_json(cow.client.Start())


def test_deep_json_is_refused_however_deep_the_caller_is():
    codec, node = codec_of(members(t="node")), {"label": 0, "children": []}
    for _ in range(500):
        node = {"label": 0, "children": [node]}

    def from_below(frames):
        return from_below(frames - 1) if frames else codec.from_json({"message": "m", "fields": {"t": node}})

    with pytest.raises(wirebook.EncodeError, match="nests deeper"):
        from_below(700)


def test_the_proof_allows_for_rounding_and_for_no_other_float():
    codec = codec_of(members(a="f32", b='u8 guard="remaining"'))
    assert codec.encode(codec.client.M(0.1)) == bytes.fromhex("3dcccccd")
    assert first_difference(codec.client.M(1.5), codec.client.M(-99.0), codec.CODEC.records).path == "a"
