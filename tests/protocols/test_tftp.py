"""The bundled description, whose server answers from another port, against dnsmasq and curl."""

import asyncio
import json
import os
import random
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

import wirebook
from tests.support import program
from tests.tools.capture.packets import opened, pcap, udp
from tests.tools.trace.test_trace import tracing
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import tftp
from wirebook.protocols.tftp import Option, client, server
from wirebook.tools.traffic.source import Source

CONTENT = random.Random(1).randbytes(3072)


@pytest.fixture(scope="module")
def host():
    """Of a dnsmasq that has `file`. Its port is always 69, so it gets a loopback address of its own."""
    host = f"127.69.{os.getpid() // 250 % 250}.{os.getpid() % 250 + 1}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "file").write_bytes(CONTENT)
        command = [program("dnsmasq"), "--no-daemon", "--conf-file=/dev/null", "--port=0", "--enable-tftp"]
        command += [f"--tftp-root={folder}", f"--listen-address={host}", "--bind-interfaces"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                if not any("TFTP root" in line for line in process.stderr):
                    (pytest.fail if os.environ.get("CI") else pytest.skip)(
                        "dnsmasq may not listen on port 69"
                    )
                yield host
            finally:
                process.terminate()


def test_a_blocking_client_reads_a_file(host):
    with wirebook.connect_blocking(tftp, host, timeout=30) as connection:
        connection.send(client.ReadRequest("file"))
        blocks = []
        for message in connection:
            blocks.append(message.data)
            connection.send(client.Ack(message.block))
            if len(message.data) < 512:
                break
        assert connection.peer[1] != 69
    assert (b"".join(blocks), len(blocks)) == (CONTENT, 7)


async def test_options_and_an_error(host):
    async with wirebook.connect(tftp, host) as connection:
        await connection.send(
            client.ReadRequest("file", options=[Option("blksize", "2000"), Option("tsize", "0")])
        )
        assert set((await connection.receive(30)).options) == {
            Option("blksize", "2000"),
            Option("tsize", "3072"),
        }
        for block in 1, 2:
            await connection.send(client.Ack(block - 1))
            assert await connection.receive(30) == server.Data(
                block, CONTENT[2000 * block - 2000 : 2000 * block]
            )
        await connection.send(client.Ack(2))
    async with wirebook.connect(tftp, host) as connection:
        await connection.send(client.ReadRequest("nothing"))
        assert (await connection.receive(30)).code == tftp.ErrorCode.FILE_NOT_FOUND


def curl(url, *options, **keywords):
    command = [program("curl"), "-q", "--silent", "--noproxy", "*", "--max-time", "60", *options, url]
    return subprocess.run(command, check=True, capture_output=True, **keywords).stdout


@pytest.mark.parametrize("through_trace", [False, True], ids=["directly", "through a trace"])
async def test_curl_writes_to_our_server(through_trace):
    received = []

    async def store(peer):
        await peer.send(server.Ack(0))
        async for message in peer:
            received.append(message)
            if isinstance(message, client.Data):
                await peer.send(server.Ack(message.block))

    def write(port):
        curl(f"tftp://127.0.0.1:{port}/file", "--upload-file", "-", input=CONTENT)

    def write_traced(port):
        with tracing("tftp", port, "--json") as trace:
            write(trace.port)
            return [json.loads(line)["message"] for line in trace.stop().splitlines()]

    async with wirebook.serve(tftp, store, port=0) as ours:
        traced = await asyncio.to_thread(write_traced if through_trace else write, ours.port)
    assert (received[0].filename, b"".join(each.data for each in received[1:])) == ("file", CONTENT)
    assert not through_trace or traced == ["write_request", "ack", *["data", "ack"] * 7]


async def test_our_server_answers_each_client_from_a_port_of_its_own():
    async def refuse(peer):
        async for _ in peer:
            await peer.send(server.Error(tftp.ErrorCode.ACCESS_VIOLATION, ""))

    async with (
        wirebook.serve(tftp, refuse, port=0) as ours,
        wirebook.connect(tftp, port=ours.port) as one,
        wirebook.connect(tftp, port=ours.port) as other,
    ):
        for connection in one, other, one:
            await connection.send(client.ReadRequest("file"))
            await connection.receive(30)
        assert len({ours.port, one.peer[1], other.peer[1]}) == 3


def test_only_the_servers_host_and_then_only_its_first_port_is_heard():
    with (
        socket.socket(type=socket.SOCK_DGRAM) as first,
        socket.socket(type=socket.SOCK_DGRAM) as second,
        socket.socket(type=socket.SOCK_DGRAM) as elsewhere,
    ):
        for sock, host in (first, "127.0.0.1"), (second, "127.0.0.1"), (elsewhere, "127.0.0.2"):
            sock.bind((host, 0))
        with wirebook.connect_blocking(tftp, port=second.getsockname()[1], timeout=30) as connection:
            for number, sock in enumerate((elsewhere, first, second, first)):
                sock.sendto(tftp.encode(server.Ack(number)), connection.local)
            assert [connection.receive().block for _ in range(2)] == [1, 3]


def test_a_capture_follows_each_transfer_to_its_port():
    request, data, ack = b"\0\1a\0octet\0", b"\0\3\0\1hi", b"\0\4\0\1"
    packets = [
        udp(datagram, origin, ports=(50000, port))
        for own in (3000, 3001)
        for datagram, origin, port in ((request, "client", 69), (data, "server", own), (ack, "client", own))
    ]
    source = Source(compile_spec("tftp"), opened(pcap([*packets, udp(data, "server", ports=(50001, 3002))])))
    assert [(each.flow.number, each.origin, each.frame) for each in source] == [
        (number, *turn)
        for number in (1, 2)
        for turn in (("client", request), ("server", data), ("client", ack))
    ]
