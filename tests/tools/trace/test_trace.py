import fcntl
import json
import os
import random
import signal
import socket
import struct
import subprocess
import termios
import threading
import time
from contextlib import contextmanager, suppress
from importlib.resources import files

import pytest

from tests.games.cow.farm import cowd
from tests.games.kgs.live import live_server
from tests.support import program, run
from tests.tools.capture.live import decoded, play_go, started
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.trace import backlog

PUBLISH = bytes.fromhex("30 0c 0001 74") + b"123456789"


@contextmanager
def tracing(spec, port, *options, listen="127.0.0.1", stdout=subprocess.PIPE):
    """A running trace, with `.port`. `stop()` ends it as a user does, and gives what it printed."""
    command = "wirebook", "trace", spec, "--listen", f"{listen}:0", "--to", f"127.0.0.1:{port}", *options
    with started(*command, stdout=stdout, stderr=subprocess.PIPE) as trace:
        banner = next(line for line in trace.stderr if line.startswith(f"listening on {listen}:"))
        trace.port = int(banner.split()[2].split(":")[1])

        def stop():
            trace.send_signal(signal.SIGINT)
            output, errors = trace.communicate()
            assert (trace.returncode, "Traceback" in errors) == (0, False), errors
            return output

        trace.stop = stop
        try:
            yield trace
        finally:
            trace.kill()


@contextmanager
def joined(spec, *options, **keywords):
    """A client's and a server's socket, with a trace between them."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        tracing(spec, listener.getsockname()[1], *options, **keywords) as trace,
        socket.create_connection(("127.0.0.1", trace.port)) as client,
        listener.accept()[0] as server,
    ):
        yield trace, client, server


def all_from(sock):
    return b"".join(iter(lambda: sock.recv(65536), b""))


def changed_kgs(tmp_path, old, new):
    text = (files("wirebook.protocols") / "kgs.xml").read_text(encoding="utf-8")
    assert old in text
    (tmp_path / "wrong.xml").write_text(text.replace(old, new), encoding="utf-8")
    return tmp_path / "wrong.xml"


@pytest.mark.parametrize("mistake", [None, "members", "frame"])
async def test_a_game_is_unaffected_and_its_recording_decodes(tmp_path, mistake):
    spec, options, recording = "kgs", ["--json"], tmp_path / "game.pcapng"
    if mistake == "members":
        spec = changed_kgs(tmp_path, '<type name="channel" type="u16"', '<type name="channel" type="u32"')
        options += ["--transform", "wirebook.protocols.kgs_transform:KgsTransform"]
    elif mistake == "frame":
        spec = changed_kgs(tmp_path, 'byte-order="little"', 'byte-order="big"')
    async with live_server(tmp_path / "data") as live:
        with tracing(spec, live.port, "--record", recording, *options) as trace:
            live.port = trace.port
            moves = await play_go(live)
            await live.guests.aclose()
            traced = [json.loads(line) for line in trace.stop().splitlines()]
    recorded = decoded("kgs", recording)
    assert sum(line["message"] == "game_move" for line in recorded) == len(moves)
    assert recording.stat().st_mode & 0o777 == 0o600
    if mistake:
        assert any("error" in line for line in traced)
    else:
        assert traced == [{key: value for key, value in line.items() if key != "packet"} for line in recorded]


def test_cow_games_over_udp_with_filters(tmp_path):
    options = "--skip", "guess,sc*", "--record", tmp_path / "cow.pcapng"
    with cowd("127.0.0.1") as server, tracing("cow", server.port, *options) as trace:
        game = run("cowcli", "127.0.0.1", "--port", trace.port, "--", program("cowsolve"), "--games", 2)
        output = trace.stop()
    assert game.stderr.count("moo:win-in-") == 2
    assert {line.split()[3] for line in output.splitlines()} == {"start", "new_game", "win"}
    assert "server win  token=<hidden>\n" in output
    assert (
        decoded("cow", tmp_path / "cow.pcapng", "--only", "win", "--show-secrets")[0]["fields"]["token"]
        in game.stderr
    )


def test_any_bytes_pass_and_a_half_close_is_kept():
    request, answer = (random.Random(seed).randbytes(300_000) for seed in (1, 2))
    with joined("modbus") as (trace, client, server):

        def serve():
            if all_from(server) == request:
                server.sendall(answer)
            server.shutdown(socket.SHUT_WR)

        (thread := threading.Thread(target=serve)).start()
        client.sendall(request)
        client.shutdown(socket.SHUT_WR)
        assert all_from(client) == answer
        thread.join()
        assert trace.stop().count("error: ") == 2


def reset(sock):
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    sock.close()


def test_a_reset_reaches_the_other_side_after_its_last_words():
    with joined("mqtt") as (trace, client, server):
        server.sendall(PUBLISH)
        reset(server)
        assert client.recv(100) == PUBLISH
        with pytest.raises(ConnectionResetError):
            client.recv(1)
        assert 'server publish  topic="t" payload=b"123456789"' in trace.stop()


@pytest.mark.parametrize("output", ["unread", "closed"])
def test_traffic_does_not_wait_for_the_output(output):
    with joined("mqtt") as (trace, client, server):
        if output == "closed":
            trace.stdout.close()
        for _ in range(30):  # many times what a pipe holds, once printed
            client.sendall(PUBLISH * 200)
            assert server.recv(len(PUBLISH) * 200, socket.MSG_WAITALL) == PUBLISH * 200
        if output == "unread":
            assert trace.stop().count("publish") == 6000


def test_a_full_backlog_drops_the_flow_with_a_fault(monkeypatch):
    monkeypatch.setattr(backlog, "MAX_BACKLOG", 1000)
    waiting, flow = backlog.Backlog(None), Flow(1, "tcp", Endpoint(bytes(4), 1), Endpoint(bytes(4), 2))
    for _ in range(5):
        waiting.passed(flow, "client", bytes(600))
    waiting.close()
    first, fault = (piece.content for piece in waiting.pieces(print))
    assert (first, "too far behind" in str(fault)) == (bytes(600), True)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_control_characters_never_reach_the_terminal(options):
    topic = "\x1b[2J\x07\x7f\x9b\u202e\r".encode()
    frame = bytes([0x30, 2 + 2 * len(topic), 0, len(topic)]) + topic * 2
    with joined("mqtt", *options) as (trace, client, server):
        client.sendall(frame)
        assert server.recv(100) == frame
        (line,) = trace.stop().splitlines()
    assert "[2J" in line
    assert line.isprintable()


def test_a_server_that_is_down_costs_only_that_client():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with tracing("mqtt", silent.getsockname()[1]) as trace:
            for _ in range(2):
                with socket.create_connection(("127.0.0.1", trace.port)) as client:
                    assert client.recv(1) == b""
                assert "Connection refused" in trace.stderr.readline()


def test_refusals(tmp_path):
    (tmp_path / "old.pcapng").write_bytes(b"precious")
    os.mkfifo(tmp_path / "pipe")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        for arguments, status, text in [
            (f"--listen {port} --to {port}", 1, "cannot listen"),
            (f"--listen {port} --to {port} --transport udp", 2, "own address"),
            (f"--listen ::1 --to {port}", 2, "expected HOST:PORT"),
            (f"--listen 0 --to {port} --only pubish", 2, "'publish'"),
            (f"--listen 0 --to {port} --record {tmp_path}{os.sep}old.pcapng", 1, "exists already"),
            (f"--listen 0 --to {port} --record {tmp_path}{os.sep}pipe", 1, "is no file"),
        ]:
            result = run("wirebook", "trace", "mqtt", *arguments.split())
            assert (result.returncode, text in result.stderr) == (status, True), result.stderr
    assert (tmp_path / "old.pcapng").read_bytes() == b"precious"


def test_a_reset_waits_for_a_slow_reader():
    with joined("mqtt") as (trace, client, server):
        server.sendall(sent := b"\xff" * 300_000)  # more than the client's window, so the proxy holds some
        while fcntl.ioctl(server, termios.TIOCOUTQ, bytes(4)) != bytes(4):
            time.sleep(0.01)
        reset(server)
        assert any("reset" in line for line in trace.stderr)
        with client.makefile("rb") as received:
            assert received.read(len(sent)) == sent
            with pytest.raises(ConnectionResetError):
                received.read(1)


def test_a_reader_that_stalls_holds_the_sender_back_and_loses_nothing():
    with joined("mqtt") as (_, client, server):
        client.settimeout(0.5)
        sent = 0
        with suppress(TimeoutError):
            while sent < 100_000_000:
                sent += client.send(b"\xff" * 65536)
        server.sendall(b"meanwhile")
        client.settimeout(None)
        assert client.recv(9) == b"meanwhile"
        client.shutdown(socket.SHUT_WR)
        assert len(all_from(server)) == sent < 100_000_000


def test_an_output_that_fails_is_noted_and_traffic_goes_on():
    with open("/dev/full", "w") as full, joined("mqtt", stdout=full) as (trace, client, server):
        for _ in range(2):
            client.sendall(PUBLISH)
            assert server.recv(100) == PUBLISH
        trace.send_signal(signal.SIGINT)
        errors = trace.stderr.read()
        assert (trace.wait(), "Traceback" in errors) == (1, False), errors
        assert "nothing more is shown: No space left" in errors


def test_a_second_interrupt_does_not_wait_for_the_output():
    with joined("mqtt") as (trace, client, server):
        client.sendall(PUBLISH * 3000)
        server.recv(len(PUBLISH) * 3000, socket.MSG_WAITALL)
        for _ in range(100):
            trace.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                trace.wait(0.2)
        assert trace.returncode == -signal.SIGINT
        assert "Traceback" not in trace.stderr.read()


@pytest.mark.parametrize("output", ["unread", "closed"])
def test_sigterm_does_not_wait_for_the_backlog(tmp_path, output):
    with joined("mqtt", "--record", tmp_path / "all.pcapng") as (trace, client, server):
        if output == "closed":
            trace.stdout.close()
        for _ in range(500):  # two million frames: about a minute's formatting
            client.sendall(PUBLISH * 4000)
            server.recv(len(PUBLISH) * 4000, socket.MSG_WAITALL)
        trace.terminate()
        status, errors = trace.wait(20), trace.stderr.read()
    assert (status, "stopped before all" in errors) == ((1, True) if output == "unread" else (0, False))
    assert (tmp_path / "all.pcapng").stat().st_size > len(PUBLISH) * 2_000_000


WITHOUT_UNIX = """
import asyncio, sys
def absent(*_):
    raise NotImplementedError
for name in ("add_signal_handler", "add_reader", "add_writer"):
    setattr(asyncio.SelectorEventLoop, name, absent)
sys.modules.update(fcntl=None, termios=None, uvloop=None)
"""


def test_it_needs_nothing_that_windows_lacks(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_UNIX)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("WIREBOOK_ENGINE", "python")  # Only on Linux does the engine read sockets.
    test_a_reset_reaches_the_other_side_after_its_last_words()
    with socket.socket(type=socket.SOCK_DGRAM) as server, socket.socket(type=socket.SOCK_DGRAM) as client:
        server.settimeout(30)
        server.bind(("127.0.0.1", 0))
        with tracing("cow", server.getsockname()[1]) as trace:
            client.sendto(bytes(6), ("127.0.0.1", trace.port))
            server.sendto(b"game", server.recvfrom(100)[1])
            assert client.recv(100) == b"game"
            assert "new_game" in trace.stop()


def test_a_full_backlog_does_not_grow_with_new_connections(monkeypatch):
    monkeypatch.setattr(backlog, "MAX_BACKLOG", 10_000)
    waiting, end = backlog.Backlog(None), Endpoint(bytes(4), 1)
    for number in range(1000):
        waiting.passed(Flow(number, "tcp", end, end), "client", b"x")
    waiting.close()
    assert len(list(waiting.pieces(print))) < 50


def test_datagrams_are_answered_from_the_address_that_was_written_to():
    with socket.socket(type=socket.SOCK_DGRAM) as server, socket.socket(type=socket.SOCK_DGRAM) as client:
        server.bind(("127.0.0.1", 0))
        client.settimeout(20)
        with tracing("cow", server.getsockname()[1], listen="0.0.0.0") as trace:
            client.connect(("127.0.0.2", trace.port))
            for datagram in b"", bytes(65_507):
                client.send(datagram)
                server.sendto(*server.recvfrom(65536))
                assert client.recv(65536) == datagram


def test_it_says_where_tls_begins_and_passes_that_on():
    with joined("postgresql") as (trace, client, server):
        for sender, receiver, data in (
            (client, server, bytes.fromhex("00000008 04d2162f")),
            (server, client, b"S"),
            (client, server, b"\x16\3\1"),
        ):
            sender.sendall(data)
            assert receiver.recv(100) == data
        assert "client error: the rest is encrypted with TLS" in trace.stop()
