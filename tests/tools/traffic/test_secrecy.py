"""No command shows a secret unless asked, whatever is wrong with the frame or the stream."""

import json
import re
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import document_2004, protocol, run
from tests.tools.capture.live import decoded
from tests.tools.capture.packets import Tcp, opened, pcap, udp
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import kgs
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.lines import Lines
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.source import Source

PASSWORD = b"Zq8#Xw7!Vk"
PING = bytes.fromhex("c000")


def connect(client_id=b"\0\2id", first=0x10, tail=b""):
    body = b"\0\4MQTT\4\xc2\0\x3c" + client_id + b"\0\3ann\0\x0a" + PASSWORD + tail
    return bytes([first, len(body)]) + body


def mqtt_capture(*segments):
    """A connection for each list of segments."""
    talks = [
        Tcp(ports=(50000 + n, 1883)).talk(*(("client", data) for data in each))
        for n, each in enumerate(segments)
    ]
    return pcap([packet for talk in talks for packet in talk])


def leaks(output):
    """Whether any two neighbouring bytes of the password show: as text, as hex or as a number."""
    pairs = [PASSWORD[at : at + 2] for at in range(len(PASSWORD) - 1)]
    output = re.sub(r'"(time|client|server)": \S+', "", output)
    return any(
        pair.decode() in output
        or pair.hex() in output
        or pair.hex(" ") in output
        or str(int.from_bytes(pair)) in output
        for pair in pairs
    )


DAMAGED = [
    [connect()],
    [connect(tail=b"!")],
    [connect(client_id=b"\0\x09id")],  # the password is read as the next member's size
    [connect(client_id=b"\0\x13id")],  # or as part of the client id
    [connect(first=0x11)],
    [connect(first=0xF0)],  # an unknown id, before anything has decoded
    [PING, connect()[:-1]],  # the stream ends inside it
    [PING, bytes([0xC0, 2 + len(connect())]), PING, connect()],  # swallowed by a frame with a wrong length
    [PING, b"\xc0\x16", connect(), bytes(200)],  # so that the next frame seems to start inside the password
]


@pytest.mark.parametrize(
    "command",
    [
        "decode",
        "decode --text",
        "explain",
        "explain --example",
        "survey",
        "survey --segments",
        "check --against",
    ],
)
def test_no_command_leaks(tmp_path, command):
    (tmp_path / "capture").write_bytes(mqtt_capture(*DAMAGED))
    name, *options = command.split()
    result = run("wirebook", name, "mqtt", *options, tmp_path / "capture")
    assert "Traceback" not in result.stderr
    assert "connect" in result.stdout + result.stderr or "segments" in result.stdout
    assert not leaks(result.stdout + result.stderr), result.stdout
    assert leaks(run("wirebook", name, "mqtt", *options, tmp_path / "capture", "--show-secrets").stdout)


def test_an_export_keeps_its_frames_but_not_the_secrets(tmp_path):
    capture, plain = tmp_path / "capture", tmp_path / "plain.pcapng"
    capture.write_bytes(mqtt_capture(*DAMAGED))
    result = run("wirebook", "decode", "mqtt", capture, "--export", plain)
    assert "secrets removed from" in result.stderr
    assert not any(PASSWORD[at : at + 3] in plain.read_bytes() for at in range(8))
    assert plain.stat().st_mode & 0o777 == 0o600
    first, second, *_ = decoded("mqtt", plain, "--show-secrets", status=1)
    assert (first["fields"]["user_name"], bytes.fromhex(first["fields"]["password"])) == ("ann", b"*" * 10)
    assert bytes.fromhex(second["frame"]) == connect(tail=b"!")[:2] + b"*" * 32


def test_what_cannot_be_a_secret_is_shown(tmp_path):
    (tmp_path / "capture").write_bytes(mqtt_capture([connect(tail=b"!"), PING, b"\0\2ab", b"\xc0\1x"]))
    failed, _, unknown, left_over = decoded("mqtt", tmp_path / "capture", status=1)
    assert failed["frame"] == "1020" + "**" * 32
    assert failed["error"] == "connect at byte 33: 1 byte left over"
    assert (unknown["frame"], left_over["frame"]) == ("00026162", "c00178")


@given(st.lists(st.tuples(st.integers(0, 22), st.integers(0, 255)), min_size=1, max_size=2), st.booleans())
def test_damage_before_the_password_shows_it_only_in_a_frame_that_decodes(changes, after_ping):
    frame = bytearray(connect())
    for at, byte in changes:
        frame[at] = byte if at or not after_ping else frame[at]  # then another id is another message
    compiled = compile_spec("mqtt")
    lines = Lines(Secrecy(Anatomy(compiled), show=False))
    for observed in Source(compiled, opened(mqtt_capture([PING] * after_ping + [bytes(frame)]))):
        line = json.loads(lines.json(observed))
        assert "fields" in line or not leaks(str(line | {"time": 0}))


def test_checksums_and_catch_alls_give_nothing_away(tmp_path):
    spec, capture = tmp_path / "spec.xml", tmp_path / "capture"
    declarations = """
        <frame><member name="id" type="u8" selects="message"/><body/>
          <member name="sum" type="u16" checksum-of="body" algorithm="sum"/></frame>
        <struct name="key"><member name="pin" type="u16" secret="true"/></struct>
        <message name="open" origin="client" id="1"><member name="keys" type="key" count="1"/></message>
        <message name="other" origin="client"><member name="data" type="bytes"/></message>"""
    spec.write_text(protocol(declarations, 'transport="udp"'))
    bodies = (1, b"Zq"), (1, b"Zq8"), (2, b"plain")
    capture.write_bytes(pcap([udp(bytes([id]) + body + struct.pack(">H", sum(body))) for id, body in bodies]))
    assert [line["fields"] for line in decoded(spec, capture)] == [
        {"keys": [{"pin": {"hidden": True}}]},
        {"id": {"hidden": True}, "data": {"hidden": True}},
        {"id": 2, "data": b"plain".hex()},
    ]
    explained = run("wirebook", "explain", spec, capture).stdout
    assert not leaks(explained)
    assert re.search(r"3  \*\* \*\*  sum +<hidden>", explained)
    example = run("wirebook", "explain", spec, capture, "--frame", 1, "--example").stdout
    assert example == '<example bytes="01 00 00 00 00">{"keys": [{"pin": 0}]}</example>\n'


def test_a_message_that_takes_any_bytes_is_shown_if_no_secret_has_its_id(tmp_path):
    startup, ready = b"\0\0\0\x09\0\3\0\0\0", b"R\0\0\0\x08\0\0\0\0Z\0\0\0\5I"
    row = b"d\0\0\0\x081\t2\n"
    turns = ("client", startup), ("server", ready), ("client", row), ("server", row)
    (tmp_path / "capture").write_bytes(pcap(Tcp(ports=(50000, 5432)).talk(*turns)))
    copied = [line["fields"] for line in decoded("postgresql", tmp_path / "capture")[-2:]]
    assert copied == [{"data": b"1\t2\n".hex()}] * 2


LOGIN = '<member name="user" type="u8"/><member name="password" type="text" secret="true"/>'
STORED = zlib.compress(b"\7" + PASSWORD, level=0)


@pytest.mark.parametrize(
    ("declarations", "members", "frame"),
    [
        ('<frame><body coding="zlib"/></frame>', LOGIN, STORED),
        (f'<struct name="login">{LOGIN}</struct>', '<member name="it" type="login" coding="zlib"/>', STORED),
        (
            "",
            '<member name="key" type="bytes" size="1" secret="true"/>'
            '<member name="user" type="u8" coding="xor" key="key"/>',
            b"\x50\x57",
        ),
        (
            "",
            '<member name="pin" type="u8" secret="true"/>'
            '<member name="inner" type="u8" checksum-of="pin" algorithm="sum"/>'
            '<member name="outer" type="u8" checksum-of="inner" algorithm="sum"/>'
            '<member name="user" type="u8" size="1" coding="zeros"/>',
            b"\x57\x57\x57\x07",
        ),
    ],
    ids=["compressed body", "compressed member", "masked with a secret", "checksum of a checksum"],
)
def test_explain_shows_no_bytes_that_follow_from_a_secret(declarations, members, frame, tmp_path):
    message = f'<message name="m" origin="client">{members}</message>'
    (tmp_path / "spec.xml").write_text(protocol(declarations + message, 'transport="udp"'))
    (tmp_path / "capture").write_bytes(pcap([udp(frame)]))
    _, *rows = run("wirebook", "explain", "spec.xml", "capture", cwd=tmp_path).stdout.splitlines()
    assert not any(re.match(r" *\d+  [0-9a-f]{2}", row) for row in rows), rows
    assert any(re.search(r"user +7$", row) for row in rows), rows


def test_a_wrong_frame_does_not_show_the_secret_as_headers(tmp_path):
    declarations = """
        <frame><member name="size" type="u8" size-of="body"/>
          <member name="id" type="u16" selects="message"/><body/></frame>
        <message name="login" origin="client" id="1">
          <member name="key" type="text" secret="true"/></message>"""
    (tmp_path / "spec.xml").write_text(protocol(declarations, 'transport="tcp"'))
    (tmp_path / "capture").write_bytes(pcap(Tcp().talk(("client", b"\0\x09\x01" + PASSWORD + bytes(83)))))
    for command in "decode", "explain", "survey", "check --against":
        name, *options = command.split()
        output = run("wirebook", name, "spec.xml", *options, "capture", cwd=tmp_path).stdout
        assert "client" in output
        assert not leaks(output), output


@pytest.mark.parametrize("port", [7000, 50000])
def test_a_token_stays_hidden_if_the_sides_are_mistaken(tmp_path, port):
    turns = ("client", bytes(6)), ("server", b"\0\0\0\1"), ("server", PASSWORD)
    (tmp_path / "capture").write_bytes(pcap(udp(data, origin) for origin, data in turns))
    output = run("wirebook", "decode", "cow", tmp_path / "capture", "--port", port).stdout
    assert output.count("\n") == 3
    assert not leaks(output)


def test_the_2004_document_hides_passwords_and_kgsds_token(tmp_path):
    number, frames = int.from_bytes(PASSWORD[:8], "little"), []
    for origin, name, member in ("client", "login", "password"), ("server", "userinfo", "_unused1"):
        (line,) = run("wirebook", "sample", "kgs", name, "--origin", origin, "--count", 1).stdout.splitlines()
        line = json.loads(line)
        line["fields"][member] = number
        frames.append((origin, kgs.encode(kgs.from_json(line))))
    (tmp_path / "capture").write_bytes(pcap(Tcp(ports=(40000, 2379)).talk(*frames)))
    arguments = document_2004("1.78"), tmp_path / "capture", "--transform", "none"
    assert str(decoded(*arguments, "--show-secrets")).count(str(number)) == 2
    assert str(number) not in str(decoded(*arguments))
