"""Noise and envelopes in `decode` and `trace`."""

import json
import signal
import subprocess

from tests.support import DATA, protocol, run
from tests.terminals import line
from tests.tools.capture.live import started
from tests.tools.capture.packets import Tcp, opened, pcap
from tests.tools.trace.test_trace import joined
from wirebook.compiler.compiled import compile_spec
from wirebook.tools.traffic.source import Source

ACK, FALSE_START = bytes.fromhex("b562 0501 0200 0608 163f"), bytes.fromhex("b562 0107 0001")
SECRET = protocol(
    """<frame>
      <member name="sync" type="u8" constant="0xb5"/> <member name="id" type="u8" selects="message"/>
      <member name="size" type="u8" size-of="body"/> <body/>
      <member name="sum" type="u8" checksum-of="id..body" algorithm="xor"/>
    </frame>
    <message name="unlock" origin="client" id="1"><member name="pin" type="text" secret="true"/></message>
    <message name="note" origin="client" id="2"><member name="text" type="text"/></message>""",
    'transport="serial"',
)


def test_a_raw_log(tmp_path):
    (log := tmp_path / "log").write_bytes(b"$GNTXT\r\n" + ACK + FALSE_START + ACK)
    result = run("wirebook", "decode", "ubx", "--origin", "server", log)
    text, first, start, second = map(json.loads, result.stdout.splitlines())
    assert (first["message"], second["message"]) == ("ack_ack", "ack_ack")
    assert (text["offset"], text["skipped"], text["bytes"]) == (0, 8, b"$GNTXT\r\n".hex())
    assert (start["offset"], start["skipped"], "needs 264 bytes" in start["cause"]) == (18, 6, True)
    assert (result.returncode, result.stderr) == (1, "skipped as noise: 14 bytes\n")


def test_damage_never_shows_a_secret(tmp_path):
    (spec := tmp_path / "spec.xml").write_text(SECRET)
    note, unlock = b"\xb5\x02\x00\x02", b"\xb5\x01\x04zzzz\x05"
    flipped = [unlock[:at] + bytes([unlock[at] ^ 3]) + unlock[at + 1 :] for at in (0, 1, 2, 7)]
    (log := tmp_path / "log").write_bytes(note.join([b"", *flipped, unlock]))
    command = "wirebook", "decode", spec, "--origin", "client", log
    hidden = run(*command).stdout + run(*command, "--text").stdout
    assert (hidden.count("note") >= 10, "7a7a" in hidden, "zz" in hidden) == (True, False, False)
    assert run(*command, "--show-secrets").stdout.count("7a7a7a7a") == 4


def test_a_port_is_read_live_until_ctrl_c():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        line() as (name, device),
        started(
            "wirebook", "decode", "ubx", "--origin", "server", "--baud", "38400", name, **pipes
        ) as decode,
    ):
        assert "38400 baud" in decode.stderr.readline()
        device.write(FALSE_START + ACK)
        noise, ack = json.loads(decode.stdout.readline()), json.loads(decode.stdout.readline())
        assert (noise["skipped"], ack["message"], "time" in ack) == (6, "ack_ack", True)
        decode.send_signal(signal.SIGINT)
        assert decode.communicate()[1] == "skipped as noise: 6 bytes\n"


def test_a_pipe_is_not_held_up_by_a_false_start():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with started("wirebook", "decode", "ubx", "--origin", "server", "--text", **pipes) as decode:
        decode.stdin.buffer.write(FALSE_START + ACK)
        decode.stdin.buffer.flush()
        assert "skipped 6 bytes" in decode.stdout.readline()
        assert "ack_ack" in decode.stdout.readline()
        decode.communicate()


def test_nor_is_a_trace():
    with joined("ubx") as (trace, _, server):
        server.sendall(FALSE_START + ACK)
        assert "skipped 6 bytes at byte 0" in trace.stdout.readline()
        assert "ack_ack" in trace.stdout.readline()
        trace.stop()


def read(compiled, *segments, lost):
    tcp = Tcp()
    packets = [*tcp.handshake(), *(tcp.send("server", data) for data in segments), *tcp.close()]
    del packets[2 + lost]
    found = Source(compiled, opened(pcap(packets)))
    return [str(each.message) if isinstance(each.message, Exception) else each.frame for each in found]


def test_a_gap_in_a_capture_costs_only_the_frames_that_it_tears():
    assert read(compile_spec("ubx"), FALSE_START + ACK + ACK[:3], ACK[3:6], ACK[6:] + ACK, lost=1) == [
        "skipped 6 bytes at byte 0 of the stream",
        ACK,
        "skipped 3 bytes at byte 16 of the stream",
        "the capture misses 3 bytes at byte 19 of the stream",
        "skipped 4 bytes at byte 22 of the stream",
        ACK,
    ]


def test_the_end_of_a_torn_frame_is_not_taken_for_a_frame():
    reply = bytes.fromhex("01 0a 0000 00000000")
    slip = compile_spec(DATA / "descriptions" / "slip_loader.xml")
    assert read(slip, b"\xc0\x01", b"\x02", reply + b"\xc0" + reply + b"\xc0", lost=1)[-2:] == [
        "skipped 8 bytes at byte 3 of the stream",
        reply,
    ]


def test_an_export_keeps_the_envelope(tmp_path):
    (log := tmp_path / "log").write_bytes(bytes.fromhex("c0 01 0a 0100 00000000 dbdc c0"))
    spec, export = DATA / "descriptions" / "slip_loader.xml", tmp_path / "plain.pcapng"
    first = run("wirebook", "decode", spec, "--origin", "server", log, "--export", export).stdout
    again = run("wirebook", "decode", spec, export).stdout
    assert json.loads(first)["fields"]["status"] == json.loads(again)["fields"]["status"] == "c0"
