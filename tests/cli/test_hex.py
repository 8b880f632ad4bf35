"""check, build, decode --hex and encode --hex, as a user runs them."""

import json
import runpy
import subprocess

import pytest

from tests.support import DATA, SCRIPTS, document_2004, kgs_vectors, program, protocol, run

ADD_TIME = {
    "origin": "client",
    "message": "add_time",
    "id": 17421,
    "fields": {"channel": 3, "time": 60, "player": "white"},
}
ADD_TIME_HEX = "0b000d4403003c00000001"


def decode(text, spec="kgs", origin="client"):
    result = run("wirebook", "decode", spec, "--origin", origin, "--hex", input=text)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]


def encode(*lines, spec="kgs"):
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    return run("wirebook", "encode", spec, "--hex", input=text)


def test_hex_as_people_type_it():
    pairs = [ADD_TIME_HEX[at : at + 2] for at in range(0, 22, 2)]
    forms = [
        "\ufeff" + ADD_TIME_HEX,
        f"  0x{ADD_TIME_HEX.upper()}\t",
        ":".join(pairs),
        " ".join(pairs).upper(),
        ", ".join(f"0x{int(pair, 16):x}" for pair in pairs),
        "".join(f"\\x{pair}" for pair in pairs),
    ]
    assert decode("\r\n\r\n# a comment\r\n".join(forms)) == (0, [ADD_TIME] * len(forms))


def test_a_bad_line_is_reported_and_the_run_goes_on():
    status, lines = decode(f"0a000d4403003c000000\n0b 0 0\nzz\n{ADD_TIME_HEX}\n")
    assert status == 1
    assert (lines[0]["path"], lines[0]["offset"], lines[0]["line"]) == ("player", 10, 1)
    assert "column 4 has an odd number of digits" in lines[1]["error"]
    assert "'z' at column 1 is not hex" in lines[2]["error"]
    assert lines[3] == ADD_TIME


@pytest.mark.parametrize("origin", ["client", "server"])
@pytest.mark.parametrize("dialect", ["ours", "2004"])
def test_decode_then_encode_gives_every_frame_back(origin, dialect):
    spec = "kgs" if dialect == "ours" else document_2004("1.78")
    unknown, broken = "06003412aabb", "0500"
    frames = [*(vector["frame"] for vector in kgs_vectors() if vector["origin"] == origin), unknown, broken]
    decoded = run("wirebook", "decode", spec, "--origin", origin, "--hex", input="\n".join(frames))
    assert run("wirebook", "encode", spec, "--hex", input=decoded.stdout).stdout.split() == frames


def test_encode_follows_the_phase_too(tmp_path):
    # In the second phase `data` takes these bytes first. In the first, they can only be a `note`.
    (spec := tmp_path / "p.xml").write_text(
        protocol("""<phase name="hello"/><phase name="talk"/>
        <message name="data" origin="client" phase="talk"><member name="a" type="u8"/></message>
        <message name="note" origin="client"><member name="a" type="u8"/><next phase="talk"/></message>""")
    )
    note = json.dumps({"message": "note", "fields": {"a": 1}})
    result = run("wirebook", "encode", spec, "--hex", input=f"{note}\n{note}\n")
    assert (result.stdout, result.stderr) == ("01\n", "<stdin>:2: note: the frame would decode as data\n")


def test_the_phase_is_followed_from_line_to_line():
    handshake = "07 00 2f 01 61 63dd 01"
    status, lines = decode(f"{handshake}\n01 00\n", DATA / "descriptions" / "minecraft.xml")
    assert status == 0
    assert lines[0]["id"] == lines[1]["id"] == 0
    assert lines[0]["message"] != lines[1]["message"]


def test_closed_output_is_no_crash():
    result = subprocess.run(["sh", "-c", '"$0" check cow >&-', SCRIPTS / "wirebook"], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_control_characters_do_not_reach_the_terminal():
    text = "\x1b\x9b\u202eü"
    frame = "0e0036440300" + text.encode("utf-16le").hex()
    result = run("wirebook", "decode", "kgs", "--origin", "client", "--hex", input=frame)
    assert r'"\u001b\u009b\u202eü"' in result.stdout


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("{nope", "not JSON"),
        ("[" * 100_000, "nests too deeply"),
        ("[]", "expected an object"),
        ('{"message": "ping", "message": "quit"}', "'message' is given twice"),
        (ADD_TIME | {"message": "add_tim"}, "did you mean 'add_time'?"),
        (ADD_TIME | {"origin": "server"}, "the server does not send add_time"),
        (ADD_TIME | {"id": 1}, 'the "id" of add_time must be 17421'),
        ({"message": "ping"}, 'give its "origin"'),
        ({"message": "add_time", "channel": 3}, 'members go inside "fields"'),
        (ADD_TIME | {"fields": {"channel": 3, "time": 60}}, "add_time.player: is missing"),
        (ADD_TIME | {"fields": ADD_TIME["fields"] | {"tiem": 1}}, "did you mean 'time'?"),
        (ADD_TIME | {"fields": ADD_TIME["fields"] | {"time": 1.5}}, "add_time.time: expected an integer"),
        (ADD_TIME | {"fields": ADD_TIME["fields"] | {"time": True}}, "add_time.time: expected an integer"),
        (ADD_TIME | {"fields": ADD_TIME["fields"] | {"player": "whit"}}, "did you mean 'white'?"),
        ({"message": "login", "fields": {"name": "a", "password": {"hidden": True}}}, "--show-secrets"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_json_line_is_named_and_the_run_goes_on(line, complaint):
    result = encode("", line, ADD_TIME)
    assert (result.returncode, result.stdout) == (1, ADD_TIME_HEX + "\n")
    assert result.stderr.startswith("<stdin>:2: ")
    assert complaint in result.stderr


def test_json_as_people_type_it():
    fields = {"player": "WHITE", "time": 60.0, "channel": "0x3"}
    assert encode({"message": "add_time", "fields": fields}).stdout == ADD_TIME_HEX + "\n"


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["decode", "kgs", "--hex"], 2, "--origin"),
        (["decode", "kgs", "--hex", "--origin", "client", "--phase", "late"], 2, "no such phase"),
        (["encode", "kgs"], 2, "--hex"),
        (["encode", "kgs", "--hex", "absent.jsonl"], 1, "absent.jsonl: No such file"),
        (["encode", "absent.xml", "--hex"], 1, "a bundled one: cow, dhcp, dns, kgs"),
        (["decode"], 2, "Missing argument"),
        (["build", "kgs"], 2, "--output"),
    ],
)
def test_mistakes_get_a_status_and_no_traceback(arguments, status, complaint):
    result = run("wirebook", *arguments, input="")
    assert result.returncode == status
    assert complaint in result.stderr
    assert "Traceback" not in result.stderr


def test_check_shows_file_line_source_and_hint(tmp_path):
    (tmp_path / "p.xml").write_text(protocol('<struct name="s"><member name="a" type="txt"/></struct>'))
    result = run("wirebook", "check", "p.xml", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "p.xml:2: error: there is no type 'txt'",
        '    2 | <struct name="s"><member name="a" type="txt"/></struct>',
        "  hint: did you mean 'text'?",
        "p.xml: 1 fault",
    ]


def test_build_writes_a_module_that_works_and_can_be_built_again(tmp_path):
    for _ in range(2):
        assert run("wirebook", "build", "kgs", "-o", tmp_path / "a" / "b").returncode == 0
    assert {path.name for path in (tmp_path / "a" / "b").iterdir()} == {"kgs.py", "kgs.lua", "index.html"}
    built = runpy.run_path(str(tmp_path / "a" / "b" / "kgs.py"))
    assert built["to_json"](built["client"].decode(bytes.fromhex(ADD_TIME_HEX))) == ADD_TIME


def test_build_spares_a_file_that_it_did_not_write(tmp_path):
    (tmp_path / "cow.py").write_text("# Wraps what is Generated by Wirebook")
    result = run("wirebook", "build", "cow", "-o", tmp_path)
    assert (result.returncode, "--force" in result.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["# Wraps what is Generated by Wirebook"]


@pytest.mark.parametrize(("name", "module"), [("../../up", "up.py"), ("struct", "struct_.py")])
def test_build_names_files_safely(tmp_path, name, module):
    (tmp_path / "p.xml").write_text(f'<protocol name="{name}"/>')
    written = run("wirebook", "build", "p.xml", "-o", "out", cwd=tmp_path).stdout.splitlines()
    assert f"out/{module}" in written
    assert sorted(written) == sorted(f"out/{path.name}" for path in (tmp_path / "out").iterdir())


def test_a_wireshark_dump_is_read_without_its_offset():
    status, [line] = decode("0000   78 56 34 12\n", "cow", "server")
    assert (status, line["message"], line["fields"]) == (0, "new_game", {"game": 0x12345678})


def test_wrapped_hex_is_joined_where_the_protocol_can_tell():
    chat = "2c0036440300" + "6700" * 19
    status, lines = decode(f"{chat[:60]}\n{chat[60:]}\n")
    assert (status, [line["fields"]["message"] for line in lines]) == (0, ["g" * 19])
    status, [line] = decode(f"{'61' * 30}\n{'61' * 14}\n", "cow", "server")
    assert status == 1
    assert "lines 1 to 2 may be one wrapped frame or 2 frames" in line["error"]


@pytest.mark.parametrize("command", ["tcpdump -n -X", "tcpdump -n -tt -xx", "tshark -x"])
@pytest.mark.parametrize("hosts", [["-4", "127.0.0.1,127.0.0.2"], ["-6", "::1,::2"]])
def test_of_a_whole_packet_the_payload_is_read(tmp_path, command, hosts):
    made = [program("text2pcap"), "-q", *hosts, "-u", "4000,4001", "-", "-"]
    capture = subprocess.run(made, input=b"0000 78 56 34 12\n" * 2, capture_output=True, check=True).stdout
    name, *options = command.split()
    dump = subprocess.run(
        [program(name), *options, "-r", "-"], input=capture, capture_output=True, check=True
    )
    status, lines = decode(dump.stdout.decode(), "cow", "server")
    assert (status, [line["fields"] for line in lines]) == (0, [{"game": 0x12345678}] * 2)


def test_explain_and_survey_read_dumps_too():
    dump = "00000000: 0600 3412 aabb                           ..4...\n"
    for command, expected in (("explain", "client id 0x1234 (unknown), 6 bytes"), ("survey", "aa bb")):
        assert expected in run("wirebook", command, "kgs", "--origin", "client", "--hex", input=dump).stdout
    result = run("wirebook", "survey", "kgs", "--origin", "client", input=dump)
    assert (result.returncode, "looks like hex" in result.stderr) == (1, True)


def test_bytes_that_no_field_holds_come_back_until_a_field_is_edited(tmp_path):
    _, [start] = decode("000000000102", "cow")
    assert encode(start, spec="cow").stdout == "000000000102\n"
    (spec := tmp_path / "p.xml").write_text(
        protocol(
            '<message name="m" origin="client"><member name="a" type="u8"/><padding size="1"/></message>'
        )
    )
    _, [padded, plain] = decode("01ff\n0100", spec)
    assert "frame" not in plain
    assert encode(padded, padded | {"fields": {"a": 2}}, spec=spec).stdout == "01ff\n0200\n"
