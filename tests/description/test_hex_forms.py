"""Pasted hex, with the real programs' output as vectors."""

import random
import subprocess

import pytest

from tests.support import program
from wirebook.description.hex.reader import looks_like_hex, read_frame, read_frames

FRAMES = [
    b"xV4\x12",
    b"cafe 42",
    b"ab cd ef",
    bytes(100),
    b"\x01" * 16 + b" " * 48,
    b"Hello |there| 00 ab cd\x00\x01\x02\xff */ }; cafe babe 12345 <>",
    bytes(range(256)) * 2,
    *(random.Random(size).randbytes(size) for size in (1, 8, 9, 15, 16, 17, 31)),
]
DUMPS = [
    "xxd",
    "xxd -a",
    "xxd -g1 -c8",
    "xxd -u -c32",
    "xxd -i",
    "xxd -i -n frame",
    "hexdump -C",
    "hexdump -Cv",
    "od -tx1 -v",
    "od -Ad -tx1 -v",
    "od -Ax -tx1",
    "od -Ax -tx1z",
]
WORDS = [
    "hexdump",
    "hexdump -x",
    "hexdump -d",
    "xxd -e",
    "xxd -b",
    "od",
    "od -x",
    "od -Ax",
    "od -Ax -x",
    "od -b",
]


def output(command, data):
    name, *options = command.split()
    return subprocess.run(
        [program(name), *options], input=data, capture_output=True, check=True
    ).stdout.decode()


def read(text, decodes=lambda _: True):
    lines = [(number, line.rstrip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    return [each.content for each in read_frames(lines, decodes)]


@pytest.mark.parametrize("command", DUMPS)
def test_dumps_give_their_bytes(command):
    texts = [output(command, frame) for frame in FRAMES]
    assert read("".join(texts)) == read("\n".join(texts)) == FRAMES
    assert all(looks_like_hex(text.encode()) for text in texts)


@pytest.mark.parametrize("command", [*WORDS, "od -c", "od -tu1", "od -Ax -tu1"])
def test_dumps_that_do_not_show_the_bytes_in_order_are_refused(command):
    for frame in FRAMES:
        if len(frame) > 1:  # of one decimal byte, `0000000  34`, nothing shows that it is not hex
            assert isinstance(read(output(command, frame))[0], ValueError)


@pytest.mark.parametrize("command", ["xxd -p", "od -An -tx1 -v", "basenc --base16"])
def test_wrapped_hex_is_what_the_protocol_can_read(command):
    frame = bytes(range(44))
    text = output(command, frame)
    assert read(text, lambda data: data == frame) == [frame]
    assert len(pieces := read(text, lambda data: data != frame)) > 1 and b"".join(pieces) == frame
    assert "may be one wrapped frame or" in str(*read(text))
    assert read(text.replace("\n", "\n\n")) == pieces


def test_od_repeats_rows_by_octal_offsets():
    assert read(output("od -tx1", bytes(100))) == [bytes(100)]
    assert "od -v" in str(*read(output("od -tx1", bytes(112))))  # 0000160 is a whole row in decimal too


@pytest.mark.parametrize(
    "text",
    [
        "0000   78 56 34 12",
        "0000   78 56 34 12                                       xV4.",
        "0020  78 56 34 12   xV4·",
        "    00000000  78 56 34 12                                        xV4.",
        "0000 - 78 56 34 12                                       xV4.",
        "\t0x0000:  7856 3412",
        "00000000: 7856 3412 xV4.",
        "78-56-34-12",
        "{0x78, 86, 0x34, 18,}",
        "[0x78, 0x56, 0x34, 0x12]",
        "bytes([0x78, 0x56, 0x34, 0x12])",
        "/* Frame (4 bytes) */\nstatic const unsigned char pkt1[4] =\n"
        "{\n0x78, 0x56, /* x}V */\n0x34, 0x12 // 4.\n};",
        r"b'xV4\x12'",
        r'frame = bytearray(b"xV4\x12")',
        "(b'xV'\n b'4\\x12')",
        '"\\x78\\x56" \\\n"\\x34\\x12"',
        '"\\x78\\x56"\n"\\x34\\x12";',
    ],
)
def test_other_forms(text):
    assert read(text) == [b"xV4\x12"]


def test_python_bytes():
    assert read("\n".join(map(repr, FRAMES))) == FRAMES


@pytest.mark.parametrize(
    "text", ["0000 0000 0006 01 03", "00000000 0102", "0600 34 12", "0000:0102", "00  01 02"]
)
def test_plain_hex_with_a_long_first_group_is_no_dump(text):
    assert read(text) == [bytes.fromhex(text.replace(":", ""))]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("0000 78 56 34 12", "may be a dump's offset"),
        ("0010   78 56 34 12", "may be a dump's offset"),
        ("0000   78 56\n0004   34 12", "is a row missing?"),
        ("0000   78 56   ab", "text column"),
        ("0000   78 56\n*", "ends in `*`"),
        ("00000000  78\n*\nffffffff", "over 67108864 bytes"),
        ("uint8_t a[8] = {1, 2};", "declared with 8"),
        ("uint16_t a[] = {0x0001};", "is no byte"),
        ("{010}", "is no byte"),
        ("[12, 34]", "decimal or hex"),
        ("{0x12,", "never closed"),
        (r"b'\q'", "not valid"),
        ("()", "neither hex"),
    ],
)
def test_doubt_is_refused(text, complaint):
    [error] = read(text)
    assert complaint in str(error)


@pytest.mark.parametrize("command", ["xxd", "hexdump -C", "xxd -i"])
def test_an_example_may_hold_a_dump(command):
    assert read_frame(output(command, FRAMES[5]).replace("\n", " ")) == FRAMES[5]


def test_bytes_of_a_text_protocol_do_not_look_like_hex():
    assert not any(map(looks_like_hex, [b'{"a": [1]}\n', b"2500 OK\r\n", b"key=value\n", b"\x00\x01"]))
