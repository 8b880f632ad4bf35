"""No error quotes the value of a secret member."""

import pickle

import pytest

import wirebook
from tests.snippets import KIND, members, one_message, struct
from tests.support import protocol
from wirebook.compiler.compiled import compile_bytes

SECRET = ' secret="true"'
TYPES = (
    KIND
    + struct("pin", digits='u32 max="9999"')
    + struct("account", pin="u32" + SECRET)
    + '<union name="one" tag="u32"><case name="a" tag="1"/></union>'
    + '<union name="tagless"><case name="a" tag="1"/></union>'
)


def codec_of(content):
    return compile_bytes(one_message(content, TYPES).encode(), "case.xml").module


def told_by(call, argument):
    with pytest.raises((wirebook.DecodeError, wirebook.EncodeError)) as raised:
        call(argument)
    error = raised.value
    assert error.path.startswith("x")
    return f"{error} {error!r} {pickle.dumps(error)}"


@pytest.mark.parametrize("type", ['u32 max="9999"', "pin", 'pin count="1"', "one"])
def test_in_decoding(type):
    frame = (73519).to_bytes(4)
    assert "73519" in told_by(codec_of(members(x=type)).client.decode, frame)
    assert "73519" not in told_by(codec_of(members(x=type + SECRET)).client.decode, frame)


def test_nor_by_way_of_a_checksum():
    codec = codec_of(members(a="account", x='u8 checksum-of="a" algorithm="xor"'))
    assert "0x7b" not in told_by(codec.client.decode, bytes.fromhex("0000007b 00"))


@pytest.mark.parametrize(
    ("type", "value", "quoted"),
    [
        ("u16", 73519, "73519"),
        ('u16 multiplier="2"', 73.519, "73.519"),
        ('text encoding="ascii"', "sesäme", "00E4"),
        ('u8 count="1"', [73519], "73519"),
        ("kind", "sesame", "sesame"),
        ("u16", "sesame", "sesame"),
        ("bytes", "00Z0", "'Z'"),
    ],
)
def test_in_encoding_and_in_json(type, value, quoted):
    line = {"message": "m", "fields": {"x": value}}
    assert quoted in told_by(codec_of(members(x=type)).from_json, line)
    codec = codec_of(members(x=type + SECRET))
    assert quoted not in told_by(codec.from_json, line)
    assert quoted not in told_by(codec.encode, codec.client.M(value))


def test_a_reason_that_quotes_nothing_stays():
    codec = codec_of(members(x="u32" + SECRET))
    assert "expected an integer, not str" in told_by(codec.encode, codec.client.M("sesame"))
    assert "needs 4 bytes" in told_by(codec.client.decode, b"\0")


@pytest.mark.parametrize(
    "follower",
    [
        'tagless switch="pin"',
        'tagless switch="pin + 0 * pin"',
        'bytes size="pin"',
        'u8 count="pin"',
        'u8 guard="1 &lt;&lt; pin"',
    ],
)
@pytest.mark.parametrize("holder", ["pin", "a.pin"])
def test_a_number_that_follows_from_a_secret_is_secret(follower, holder):
    first = {"pin": "u32" + SECRET} if holder == "pin" else {"a": "account"}
    codec = codec_of(members(**first, x=follower.replace("pin", holder)))
    assert "4711" not in told_by(codec.client.decode, (4711).to_bytes(4))


def test_also_in_a_struct_that_sees_the_frame():
    frame = f"<frame>{members(pin='u32' + SECRET)}<body/></frame>"
    text = protocol(
        frame
        + struct("s", data='bytes size="pin"')
        + f'<message name="m" origin="client">{members(x="s")}</message>'
    )
    codec = compile_bytes(text.encode(), "case.xml").module
    assert "4711" not in told_by(codec.client.decode, (4711).to_bytes(4))
    assert "4711" not in told_by(codec.encode, codec.client.M(4711, codec.S(b"")))
