"""`decode` on captures and raw streams."""

import json
import os
import pty
import signal
import socket
import subprocess
import tracemalloc
from functools import partial

import pytest

from tests.support import ROOT, SCRIPTS, kgs_vectors, protocol, run
from tests.tools.capture.live import decoded, tshark_fields
from tests.tools.capture.packets import ACK, FIN, V4, V6, Tcp, opened, pcap, udp
from wirebook.compiler.compiled import compile_spec
from wirebook.tools.capture import streams
from wirebook.tools.capture.chunks import Chunk
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.capture.lookahead import MAX_AHEAD
from wirebook.tools.traffic import follower
from wirebook.tools.traffic.source import Source, moment

# The first example of each direction in the Modbus specification's section 6.3, behind an MBAP header.
REQUEST = bytes.fromhex("0001 0000 0006 11 03 006b 0003")
ANSWER = bytes.fromhex("0001 0000 0009 11 03 06 022b 0000 0064")
TURNS = ("client", REQUEST), ("server", ANSWER)
modbus, mqtt = compile_spec("modbus"), compile_spec("mqtt")
CODECS = modbus.codec, mqtt.codec  # imported now, and not while memory is measured


@pytest.fixture
def capture(tmp_path):
    def save(packets):
        (tmp_path / "capture.pcap").write_bytes(pcap(packets))
        return tmp_path / "capture.pcap"

    return save


def test_lines_tell_when_and_where_and_encode_again(capture):
    turns = ("client", REQUEST[:5]), ("client", REQUEST[5:] + REQUEST), ("server", ANSWER)
    path = capture(Tcp(hosts=V6, ports=(40000, 502)).talk(*turns))
    lines = decoded("modbus", path)
    assert lines[2] == {
        "number": 3,
        "packet": 5,
        "time": 1_700_000_004.0005,
        "connection": 1,
        "client": "[2001:db8::1]:40000",
        "server": "[2001:db8::2]:502",
        "origin": "server",
        "message": "read_holding_registers",
        "id": 3,
        "fields": {"transaction": 1, "unit": 17, "values": [555, 0, 100]},
    }
    again = run("wirebook", "encode", "modbus", "--hex", input="\n".join(map(json.dumps, lines)))
    assert [bytes.fromhex(line) for line in again.stdout.splitlines()] == [REQUEST, REQUEST, ANSWER]
    assert decoded("modbus", path, "--origin", "server") == lines[2:]


def test_a_gap_is_placed_and_both_sides_go_on_in_order(capture):
    packets = Tcp(ports=(40000, 502)).talk(*TURNS * 3)
    del packets[4]
    lines = decoded("modbus", capture(packets), status=1)
    assert [line["origin"] for line in lines] == ["client", "server", "server", "client", "client", "server"]
    assert lines[3]["error"] == "the capture misses 12 bytes at byte 12 of the stream"
    assert [lines[3][key] for key in ("packet", "offset", "missing", "skipped")] == [6, 12, 12, 0]


def test_a_capture_that_stops_inside_a_frame(capture):
    packets = Tcp(ports=(40000, 502)).talk(("client", REQUEST + REQUEST[:8]))[:-2]
    _, fault = decoded("modbus", capture(packets), status=1)
    assert fault["error"] == "the stream ends inside a frame (at byte 12 of the stream)"
    assert fault["remains"] == REQUEST[:8].hex()


def kgs_packets(vector, client_port):
    """The client's stream and then the server's, in small segments."""
    sides = [(origin, bytes.fromhex(vector[f"{origin}_stream"])) for origin in ("client", "server")]
    turns = [(origin, data[at : at + 97]) for origin, data in sides for at in range(0, len(data), 97)]
    return Tcp(ports=(client_port, 2379)).talk(*turns)


def test_masked_and_compressed_kgs_streams_export_as_their_plain_frames(capture, tmp_path):
    vectors, plain = kgs_vectors("streams"), tmp_path / "plain.pcapng"
    talks = [kgs_packets(vector, 40000 + index) for index, vector in enumerate(vectors)]
    for talk in talks:
        talk.insert(-2, talk.pop(2))  # the login comes last, though the server's mask depends on it
    decoded("kgs", capture(packet for talk in talks for packet in talk), "--export", plain, "--show-secrets")
    rows = tshark_fields(plain, "tcp.srcport", "tcp.dstport", "tcp.payload")
    for index, vector in enumerate(vectors):
        port = str(40000 + index)
        assert [row[2] for row in rows if row[2] and row[:2] == [port, "2379"]] == vector["client_frames"]
        assert [row[2] for row in rows if row[2] and row[:2] == ["2379", port]] == vector["server_frames"]


def test_without_the_login_the_servers_ids_are_not_guessed(capture):
    packets = kgs_packets(kgs_vectors("streams")[0], 40000)
    del packets[2]
    lines = decoded("kgs", capture(packets), status=1)
    assert [(line["origin"], "error" in line) for line in lines] == [("client", True), ("server", True)]


def test_raw_streams(tmp_path):
    vector = kgs_vectors("streams")[0]
    (tmp_path / "raw").write_bytes(bytes.fromhex(vector["client_stream"]))
    lines = decoded("kgs", tmp_path / "raw", "--origin", "client")
    assert len(lines) == len(vector["client_frames"])
    assert lines[0]["fields"]["password"] == {"hidden": True}
    (tmp_path / "raw").write_bytes(bytes.fromhex("".join(vector["server_frames"])))
    assert len(decoded("kgs", tmp_path / "raw", "--origin", "server", "--transform", "none")) == len(
        vector["server_frames"]
    )
    (tmp_path / "raw").write_bytes(b"\x12")
    assert decoded("cow", tmp_path / "raw", "--origin", "server")[0]["fields"] == {"exact": 1, "near": 2}


def test_a_users_transform_and_phases(capture, tmp_path):
    (tmp_path / "flip.py").write_text(
        "import wirebook\nclass Flip(wirebook.Transform):\n"
        "    def read_frame(self, origin, frame): return bytes(byte ^ 255 for byte in frame)"
    )
    declarations = """<phase name="a"/><phase name="b"/>
        <message name="go" origin="client" phase="a"><member name="n" type="u8"/><next phase="b"/></message>
        <message name="gone" origin="server" phase="b"><member name="n" type="u8"/></message>"""
    (tmp_path / "spec.xml").write_text(protocol(declarations, 'transport="tcp"'))
    syn, syn_ack, go, gone, *closing = Tcp().talk(("client", b"\xfe"), ("server", b"\xfd"))
    path = capture([syn, syn_ack, gone, go, *closing])
    for name in ("flip:Flip", "flip.py:Flip"):
        output = run("wirebook", "decode", "spec.xml", path, "--transform", name, cwd=tmp_path).stdout
        lines = map(json.loads, output.splitlines())
        assert [(line["phase"], line["fields"]["n"]) for line in lines] == [("a", 1), ("b", 2)]


@pytest.mark.parametrize(
    ("content", "options", "status", "text"),
    [
        (b"\0\1\2", "", 1, "neither pcap nor pcapng"),
        (b"", "", 1, "is empty"),
        (b"\xef\xbb\xbf00 01 00 00\r\n", "--origin client", 1, "looks like hex"),
        (b"\x28\xb5\x2f\xfd\0\0", "--origin client", 1, "compressed with zstd"),
        (pcap([]), "--export input", 2, "overwrite"),
        (pcap([]), "--transform json:Nothing", 2, "has no Nothing"),
        (pcap([]), "--transform json:JSONDecoder", 2, "subclass"),
        (pcap([]), "--hex --origin client --port 1", 2, "meaning"),
    ],
)
def test_refusals_lose_nothing(tmp_path, content, options, status, text):
    (tmp_path / "input").write_bytes(content)
    result = run("wirebook", "decode", "modbus", "input", *options.split(), cwd=tmp_path)
    assert (result.returncode, text in result.stderr) == (status, True), result.stderr
    assert (tmp_path / "input").read_bytes() == content


@pytest.mark.parametrize("options", [[], ["--text"]])
def test_an_export_is_whole_though_nobody_reads_the_lines(capture, tmp_path, options):
    path, plain = capture(Tcp(ports=(40000, 502)).talk(*TURNS * 3000)), tmp_path / "plain.pcapng"
    command = [SCRIPTS / "wirebook", "decode", "modbus", path, "--export", plain, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={"FORCE_COLOR": "1"}) as process:
        process.stdout.close()
    assert len(decoded("modbus", plain)) == 6000


def test_a_live_capture_is_decoded_as_it_comes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([SCRIPTS / "wirebook", "decode", "modbus"], **pipes) as process:
        process.stdin.write(pcap(Tcp(ports=(40000, 502)).talk(*TURNS)[:3]))
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["fields"]["address"] == 107


def test_a_terminal_gets_a_progress_bar(tmp_path):
    terminal, child = pty.openpty()
    command = [SCRIPTS / "wirebook", "decode", "modbus", ROOT / "examples" / "lockers.pcap"]
    with (tmp_path / "out").open("w") as output:
        subprocess.run(command, stdout=output, stderr=child, env=os.environ | {"TERM": "xterm"}, check=False)
    assert b"9.1/9.1 kB" in os.read(terminal, 65536)
    assert json.loads((tmp_path / "out").read_text())["error"].startswith(
        "the capture has no TCP traffic on port 502"
    )
    os.close(terminal)
    os.close(child)


def test_memory_does_not_grow_with_the_capture(monkeypatch):
    monkeypatch.setattr(streams, "MAX_CLOSED", 10)

    def peak(connections):
        talks = (Tcp(ports=(1024 + port, 502)).talk(*TURNS) for port in range(connections))
        file = opened(pcap(packet for talk in talks for packet in talk))
        tracemalloc.start()
        try:
            assert sum(1 for _ in Source(modbus, file)) == 2 * connections
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3000) < 1.5 * peak(300)


@pytest.mark.parametrize("half_closed", [False, True])
def test_unfinished_frames_of_many_connections_are_bounded(monkeypatch, half_closed):
    monkeypatch.setattr(follower, "MAX_UNFINISHED", 500_000)
    talks = [Tcp(ports=(1024 + port, 1883)) for port in range(50)]
    packets = [
        packet for tcp in talks for packet in (*tcp.handshake(), tcp.send("client", b"\x30\xff\xff\x7f"))
    ]
    packets += [tcp.send("server", flags=FIN | ACK) for tcp in talks if half_closed]
    file = opened(pcap(packets + [tcp.send("client", bytes(10_000)) for _ in range(20) for tcp in talks]))
    tracemalloc.start()
    try:
        faults = [(each.flow.number, str(each.message)) for each in Source(mqtt, file)]
        read_ahead = MAX_AHEAD * 10_000  # packets that wait in case a SYN comes late
        assert tracemalloc.get_traced_memory()[1] < 2_000_000 + read_ahead  # of the 10 MB
    finally:
        tracemalloc.stop()
    assert sorted(number for number, _ in faults) == list(range(1, 51))
    assert "unfinished frames" in faults[0][1]


def test_an_export_replaces_only_an_export(capture, tmp_path):
    path, plain = capture(Tcp(ports=(40000, 502)).talk(*TURNS)), tmp_path / "plain.pcapng"
    before = path.read_bytes()
    for _ in range(2):
        decoded("modbus", path, "--export", plain)
    result = run("wirebook", "decode", "modbus", plain, "--export", path)
    assert (result.returncode, "is no export" in result.stderr, path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("command", ["decode", "survey", "explain", "explain --frame 7", "check --against"])
@pytest.mark.parametrize(("port", "text"), [(502, "no frame was sent"), (503, "no TCP traffic on port 502")])
def test_a_capture_with_nothing_to_read_is_a_fault(capture, command, port, text):
    name, *options = command.split()
    result = run("wirebook", name, "modbus", *options, capture(Tcp(ports=(40000, port)).talk()))
    assert (result.returncode, text in result.stdout + result.stderr) == (1, True)


def test_the_wrong_transport_is_named(capture):
    (fault,) = decoded("modbus", capture([udp(REQUEST, ports=(40000, 502))]), status=1)
    assert fault["error"].endswith("it has UDP traffic, which the description's transport leaves out")


def test_a_datagrams_side_does_not_depend_on_who_is_seen_first(capture, tmp_path):
    spec, plain = tmp_path / "spec.xml", tmp_path / "plain.pcapng"
    message = '<message name="m" origin="both"><member name="n" type="u8"/></message>'
    spec.write_text(protocol(message, 'transport="udp"'))
    for options, hosts, ports in [([], V4, (50000, 7000)), (["--port", 50000], V6, (7000, 50000))]:
        path = capture([udp(b"s", "server", hosts, ports), udp(b"c", "client", hosts, ports)])
        for lines in decoded(spec, path, "--export", plain, *options), decoded(spec, plain):
            assert [line["origin"] for line in lines] == ["server", "client"]


def test_reading_several_servers_for_want_of_a_port_is_noted(capture, tmp_path):
    (tmp_path / "spec.xml").write_text(protocol("<message name='m' origin='client'/>", 'transport="udp"'))
    path = capture(udp(b"", ports=(50000, port)) for port in (53, 7000, 7000))
    assert "ports 53, 7000" in run("wirebook", "survey", tmp_path / "spec.xml", path).stderr
    assert not run("wirebook", "survey", tmp_path / "spec.xml", path, "--port", 53, "--port", 7000).stderr


def test_a_capture_that_arrives_byte_by_byte_is_still_a_capture():
    data = pcap(Tcp(ports=(40000, 502)).talk(*TURNS))
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)  # each read gives one write
    command = [SCRIPTS / "wirebook", "decode", "modbus", "--origin", "server"]
    with theirs, subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE) as process:
        with ours:
            for part in data[:1], data[1:2], data[2:]:
                ours.send(part)
        assert json.loads(process.stdout.read())["fields"]["values"] == [555, 0, 100]


def test_ctrl_c_on_a_live_capture_still_reports_a_gap():
    packets = Tcp(ports=(40000, 502)).talk(*TURNS * 2)[:-2]
    del packets[2]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [SCRIPTS / "wirebook", "decode", "modbus"], preexec_fn=as_in_a_terminal, **pipes
    ) as process:
        process.stdin.write(pcap(packets))
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.stdin.close()  # as tshark does, which gets the signal too
        assert b"the capture misses 12 bytes" in process.stdout.read()
    assert process.returncode == 1


def test_a_flow_that_never_ends_is_forgotten_once_nothing_holds_it():
    following, end = follower.Follower(mqtt), Endpoint(bytes(4), 1)
    flows = (Flow(number, "tcp", end, end) for number in range(1000))
    chunks = (Chunk(moment(None), flow, "client", b"\xc0\x00\xc0") for flow in flows)
    assert [type(each.message).__name__ for each in following.follow(chunks)] == ["ClientPingreq"] * 1000
    assert not following._flows
