import os
import pty
import subprocess

import pytest

from tests.support import SCRIPTS, protocol, run
from tests.tools.capture.packets import Tcp, pcap

DECLARATIONS = """
<frame><member name="id" type="u8" selects="message"/><body/></frame>
<union name="shape" tag="u8">
  <case name="dot" tag="1"/>
  <case name="named" tag="2"><member name="name" type="text" terminator="0"/></case>
</union>
<message name="draw" origin="both" id="1">
  <member name="bold" type="bool1"/> <member name="layer" type="u7" guess="true"/>
  <member name="shapes" type="shape" until="0xff"/> <padding size="1"/>
  <member name="host" type="u32" display="ipv4"/>
</message>
<message name="short" origin="client" id="2"><member name="a" type="u8" max="3"/></message>
<message name="long" origin="client" id="2"><member name="a" type="u8"/>
  <member name="b" type="u32"/></message>
"""
DRAW = "01 85 01 02 3c 1b 00 ff 00 7f000001"


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "spec.xml").write_text(protocol(DECLARATIONS))
    return tmp_path / "spec.xml"


def explain(spec, text, *options):
    result = run("wirebook", "explain", spec, "--hex", "--origin", "client", *options, input=text)
    return result.returncode, [
        " ".join(line.split()) for line in (result.stdout + result.stderr).splitlines()
    ]


def test_each_byte_stands_beside_its_member(spec):
    assert explain(spec, DRAW) == (
        0,
        [
            "client draw, 13 bytes (line 1)",
            "0 01 id 1",
            "1 85 1....... bold true",
            "1 85 .0000101 layer 5 (a guess)",
            "2 01 shapes[0].(tag) dot (1)",
            "3 02 shapes[1].(tag) named (2)",
            '4 3c 1b 00 shapes[1].name "<\\x1b"',
            "7 ff shapes.(end)",
            "8 00 padding 1 byte",
            "9 7f 00 00 01 host 127.0.0.1",
        ],
    )


def test_a_failure_shows_what_was_understood_what_is_left_and_each_reason(spec):
    assert explain(spec, "02 09 aa bb\nxyz") == (
        1,
        [
            "client id 0x02 (fits no message), 4 bytes (line 1)",
            "0 02 id 2",
            "1 09 a 9",
            "2 aa bb (not understood)",
            "✗ short.a at byte 1: its value is 9; the most is 3",
            "✗ long.b at byte 2: needs 4 bytes, but has 2 left",
            "<stdin>:2: 'x' at column 1 is not hex",
        ],
    )


def test_an_example_passes_check(spec):
    status, (example,) = explain(spec, DRAW, "--example")
    assert (status, example.startswith('<example origin="client" bytes="01 85 01 02')) == (0, True)
    spec.write_text(protocol(DECLARATIONS.replace("</message>", f"{example}</message>", 1)))
    assert run("wirebook", "check", spec).stdout.endswith("1 example, no faults\n")


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("--frame 2", [2]),
        ("--packet 3", [1, 2]),
        ("--id 0x3", [2, 4]),
        ("--only publish --limit 1", [2]),
        ("--failed", [4]),
    ],
)
def test_frames_are_picked_from_a_capture(tmp_path, options, numbers):
    turns = ("client", bytes.fromhex("c000 3003000174")), ("server", bytes.fromhex("d000 300100"))
    (tmp_path / "capture").write_bytes(pcap(Tcp(ports=(40000, 1883)).talk(*turns)))
    result = run("wirebook", "explain", "mqtt", tmp_path / "capture", *options.split())
    assert [int(part.split(",")[0]) for part in result.stdout.split("(frame ")[1:]] == numbers
    assert result.returncode == (4 in numbers)


def test_a_terminal_gets_colour(spec):
    terminal, child = pty.openpty()
    command = [SCRIPTS / "wirebook", "explain", spec, "--hex", "--origin", "client"]
    subprocess.run(command, input=DRAW.encode(), stdout=child, env={"TERM": "xterm"}, check=True)
    assert b"\x1b[32m85 1......." in os.read(terminal, 65536)
    os.close(terminal)
    os.close(child)


def test_an_unknown_frame_shows_its_id_in_hex_and_the_letters_in_its_body(spec):
    assert explain(spec, "1f 03 616e6e 1b") == (
        0,
        [
            "client id 0x1f (unknown), 6 bytes (line 1)",
            "0 1f id 0x1f",
            "1 03 61 6e 6e 1b (body) 5 bytes ·ann·",
        ],
    )
    assert explain(spec, "1f", "--failed") == (0, ["no such frame fails; unknown ids are not counted"])


def test_an_id_that_is_no_number_is_wrong_usage():
    result = run("wirebook", "explain", "mqtt", "--id", "zz")
    assert result.returncode == 2
    assert "'zz' is not a number" in result.stderr


def test_units_epochs_and_kept_bytes_are_shown(tmp_path):
    body = """<member name="a" type="u8" scale="0.4" unit="%"/><member name="b" type="u32" epoch="1900"/>
      <member name="c" type="text" invalid="keep"/>"""
    (spec := tmp_path / "spec.xml").write_text(
        protocol(f'<message name="m" origin="client">{body}</message>')
    )
    shown = "\n".join(explain(spec, "7d 83aa7e81 636166e9")[1])
    assert [
        each for each in ("a 50.0 %", "b 1970-01-01T00:00:01Z", r'c "caf\xe9"') if each not in shown
    ] == []
