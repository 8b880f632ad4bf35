"""The Cow server beside a bare UDP echo on the same event loop, and its memory when full. Linux only.

Each server is a process of its own on loopback, and this one keeps 128 datagrams in flight. A new `cowd`
opens 5,000 or 100,000 games and gets 500,000 guesses, spread evenly and none a repeat; the echo gets as many
datagrams. Figures are the best of 3 interleaved runs. A slow sender would flatter the ratio by the clock, so
the one by the server's CPU time stands beside it. Memory is the peak resident size of the `cowd` process.
An argument is another address for `cowd` to listen at, such as `::`.
"""

import asyncio
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import wirebook
from wirebook.games.cow.rules import SECRETS
from wirebook.protocols import cow

GAMES, COUNT, WINDOW, RUNS = (5_000, 100_000), 500_000, 128, 3
MISSES = [0x7000 | secret & 0xFFF for secret in SECRETS[:100]]  # with a 7, none can end its game
ECHO = ["-m", "benchmarks.cow_bench", "echo"]
# The limiter is at work, but never refuses.
COWD = [
    "-m",
    "wirebook.games.cow.cowd",
    *(sys.argv[1:] or ["127.0.0.1"]),
    "--port",
    "0",
    "--burst",
    str(max(GAMES)),
]


class Echo(asyncio.DatagramProtocol):
    def connection_made(self, transport):
        self.datagram_received = transport.sendto
        print(transport.get_extra_info("sockname")[1], flush=True)


async def echo():
    await asyncio.get_running_loop().create_datagram_endpoint(Echo, local_addr=("127.0.0.1", 0))
    await asyncio.Event().wait()


@contextmanager
def serving(arguments):
    """The server's folder in /proc, and a socket connected to it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen([sys.executable, *arguments], **pipes) as server,
        socket.socket(type=socket.SOCK_DGRAM) as sock,
    ):
        try:
            server.stdin.write(b"moo:benchmark\n")
            server.stdin.close()
            sock.connect(("127.0.0.1", int(server.stdout.readline().split()[-1])))
            sock.setblocking(False)
            yield Path("/proc", str(server.pid)), sock
        finally:
            server.kill()


def cpu_seconds(process):
    user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def receive(sock):
    """Polls. A sender that slept would charge the server for waking it, and the slower server more often."""
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            return sock.recv(100)
        except BlockingIOError:
            os.sched_yield()
    raise TimeoutError("the server has stopped answering")


def exchange(process, sock, datagrams):
    """The replies, and how many came in a second of the clock and in a second of the server's CPU."""
    clock, cpu = time.perf_counter(), cpu_seconds(process)
    replies = []
    for number, datagram in enumerate(datagrams):
        if number >= WINDOW:
            replies.append(receive(sock))
        sock.send(datagram)
    replies += [receive(sock) for _ in range(WINDOW)]
    return replies, (
        len(replies) / (time.perf_counter() - clock),
        len(replies) / (cpu_seconds(process) - cpu),
    )


def measure_cowd(games):
    with serving(COWD) as (process, sock):
        replies, _ = exchange(process, sock, [cow.encode(cow.client.Start())] * games)
        ids = [cow.server.decode(reply).game for reply in replies]
        guesses = [cow.client.Guess(game, digits) for digits in MISSES[: COUNT // games] for game in ids]
        replies, rates = exchange(process, sock, list(map(cow.encode, guesses)))
        assert all(isinstance(cow.server.decode(reply), cow.server.Score) for reply in set(replies))
        return *rates, int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) * 1024


def measure_echo():
    with serving(ECHO) as (process, sock):
        return exchange(process, sock, [cow.encode(cow.client.Start())] * COUNT)[1]


def highest(figures):
    return [max(column) for column in zip(*figures, strict=True)]


def main():
    runs = [[measure_echo(), *map(measure_cowd, GAMES)] for _ in range(RUNS)]
    (echo_clock, echo_cpu), *cowds = map(highest, zip(*runs, strict=True))
    print(f"{'':22}{'a second':>10}{'of echo':>9}{'a CPU second':>14}{'of echo':>9}{'MB':>6}")
    print(f"{'bare echo':22}{echo_clock:10,.0f}{echo_cpu:23,.0f}")
    for games, (clock, cpu, memory) in zip(GAMES, cowds, strict=True):
        rates = f"{clock:10,.0f}{clock / echo_clock:9.2f}{cpu:14,.0f}{cpu / echo_cpu:9.2f}"
        print(f"{f'cowd, {games:,} games':22}{rates}{memory / 1e6:6.0f}")
    print("targets: at least 0.7 of the echo; under 100 MB")


if __name__ == "__main__":
    wirebook.run(echo()) if sys.argv[1:] == ["echo"] else main()
