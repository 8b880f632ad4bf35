"""kgsd under a full house, beside a relay that knows nothing of Go.

Each server is its own process on loopback, and this process is every client. kgsd has its default limits,
but for the connections from one address, and commits to SQLite in a temporary folder. The relay answers a
move by writing one fixed frame to the game's members: no decoding, rules, storage, masking or compression.

- club: 500 games on 19x19 with two players and two observers each, all 2,000 in the main room. The games are
  played as fast as they will go to move 100. Then each moves once a second, spread evenly over the second.
- lecture: one game with 1,000 observers, moving five times a second.
- full: the club five times over, at the limit of 10,000 connections. Each game moves every five seconds.
  It takes several minutes, so it runs only if it is named.
- restart: the time from starting kgsd to the end of a first login and game list, on a database of 1,000 open
  games at move 100, beside that on an empty one.

After the timed moves comes the lobby's turn: twice a second a visitor enters the main room, talks and leaves,
which every connection hears of. Meanwhile a third process, as this one is busy reading, pings the server.

Latency runs from the moment that a move was due to its arrival at each member of the game. Moves are due on
a fixed schedule, so a backlog would show as latency that grows from the first third of the run to the last.
Memory is the growth of kgsd's resident set from before the first connection to the end of the run.
Memory and CPU time are read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import gc
import multiprocessing
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from typing import TypeVar

import wirebook
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server, tree_record

Answer = TypeVar("Answer")

RULES = go.make_rules(19, timesys=kgs.Timesys.BYO_YOMI, time=3600, interval=30, count=5)
LOBBY_SECONDS = 10
PATIENCE = 1800  # seconds for a whole scenario


class User:
    """A client that keeps no state, so that the load costs less than the server does."""

    def __init__(
        self, name: str, connection: wirebook.AsyncConnection[server.Message, client.Message]
    ) -> None:
        self.user = kgs.User(name=name)
        self.send = connection.send_nowait
        self.on_move: Callable[[], None] = lambda: None
        self._expected: dict[type, asyncio.Future] = {}
        self.reader = asyncio.create_task(self._read(connection))

    def expect(self, kind: type[Answer]) -> asyncio.Future[Answer]:
        self._expected[kind] = asyncio.get_running_loop().create_future()
        return self._expected[kind]

    def ask(self, message: client.Message, kind: type[Answer]) -> asyncio.Future[Answer]:
        self.send(message)
        return self.expect(kind)

    async def log_in(self) -> int:
        """Gives the main room."""
        rooms = self.expect(server.UpdRooms)
        await self.ask(client.Login(name=self.user.name, clientver=b"wirebook load"), server.LoginDone)
        self.room = (await rooms).rooms[0].channel
        return self.room

    async def _read(self, connection: wirebook.AsyncConnection[server.Message, client.Message]) -> None:
        async for message in connection:
            if type(message) is server.UpdTree:
                self.on_move()
            elif future := self._expected.pop(type(message), None):
                future.set_result(message)
            elif isinstance(message, server.MsgChat | server.LoginBlocked):
                raise SystemExit(f"kgsd refused {self.user.name}: {message}")


class Table:
    """One game's clients. The first two are Black and White."""

    def __init__(self, channel: int, members: list[User], moves: list[go.Point]) -> None:
        self._channel, self._members, self._moves = channel, members, iter(enumerate(moves))
        self._missing, self._due = 0, 0.0
        self._delivered = asyncio.Event()
        self.latencies: list[tuple[float, float]] = []  # with the time that the move was due
        for member in members:
            member.on_move = self._arrived

    async def move(self, due: float) -> None:
        await asyncio.sleep(due - time.monotonic())
        number, (x, y) = next(self._moves)
        self._missing, self._due = len(self._members), due
        self._delivered.clear()
        self._members[number % 2].send(client.GameMove(channel=self._channel, x=x, y=y))
        await self._delivered.wait()

    def _arrived(self) -> None:
        self.latencies.append((self._due, time.monotonic() - self._due))
        self._missing -= 1
        if not self._missing:
            self._delivered.set()


async def seat_at_kgsd(members: list[User]) -> int:
    for member in members:
        room = await member.log_in()
    black, white, *observers = members
    await white.ask(client.JoinRoom(channel=room, user=white.user), server.JoinRoom)
    channel = (await white.ask(client.NewGame(channel=room, rules=RULES), server.NewGame)).channel
    await black.ask(client.JoinGame(channel=channel, user=black.user), server.Challenge)
    terms = client.Challenge(
        channel=channel, black=black.user, white=white.user, gametype=kgs.Gametype.FREE, rules=RULES
    )
    black.send(terms)
    await white.expect(server.Challenge)
    await white.ask(terms, server.SetTree)
    white.send(client.PartRoom(channel=room, name=white.user.name))
    for observer in observers:
        await observer.ask(client.JoinGame(channel=channel, user=observer.user), server.SetTree)
    return channel


async def fill_main_room(users: list[User]) -> None:
    """In waves, as after a restart."""
    for first in range(0, len(users), 500):
        wave = users[first : first + 500]
        await asyncio.gather(
            *(user.ask(client.JoinRoom(channel=user.room, user=user.user), server.UpdGames) for user in wave)
        )
    await asyncio.sleep(1)  # for the last wave's news


async def seat_at_relay(members: list[User], channel: int) -> int:
    for member in members:
        member.send(client.JoinGame(channel=channel, user=member.user))
    return channel


class Relay(asyncio.Protocol):
    members: defaultdict[bytes, list[asyncio.WriteTransport]] = defaultdict(list)  # noqa: RUF012
    move = kgs.encode(
        server.UpdTree(
            channel=0,
            tree=[
                tree_record.AddNode(parent=0),
                tree_record.Move(colour=0, x=3, y=3),
                tree_record.Clock(colour=0, count=5, time=3750),
            ],
        )
    )

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self.unread = transport, b""

    def data_received(self, data: bytes) -> None:
        self.unread += data
        while self.unread and len(self.unread) >= (length := self.unread[0]):
            frame, self.unread = self.unread[:length], self.unread[length:]
            if frame[2:4] == b"\x27\x44":  # game_move
                for member in self.members[frame[4:6]]:
                    member.write(self.move)
            elif frame[2:4] == b"\x03\x44":  # join_game
                self.members[frame[4:6]].append(self.transport)
            else:  # a ping, which is the same frame both ways
                self.transport.write(frame)


def serve_relay(pipe: Pipe) -> None:
    async def serve() -> None:
        relay = await asyncio.get_running_loop().create_server(Relay, "127.0.0.1", 0, backlog=4096)
        pipe.send(relay.sockets[0].getsockname()[1])
        await relay.serve_forever()

    wirebook.run(serve())


@contextmanager
def relay_process() -> Iterator[tuple[int, int]]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve_relay, args=[theirs])
    process.start()
    try:
        yield process.pid, ours.recv()
    finally:
        process.terminate()
        process.join()


@contextmanager
def kgsd_process(data: Path | None = None) -> Iterator[tuple[int, int]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("kgsd"), "--port", "0", "--data", data or folder]
        command += ["--limit", "connections_per_address=10000"]  # all come from loopback
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process.pid, int(process.stdout.readline().rpartition(":")[2])
            finally:
                process.terminate()


def ping_until_told(pipe: Pipe, port: int) -> None:
    round_trips = []
    with wirebook.connect_blocking(kgs, port=port) as connection:
        connection.send(client.Login(name="pinger", clientver=b"wirebook load"))
        while not isinstance(connection.receive(PATIENCE), server.LoginDone):
            pass
        pipe.send("ready")
        while not pipe.poll(0.01):
            sent = time.monotonic()
            connection.send(client.Ping())
            connection.receive(PATIENCE)
            round_trips.append(time.monotonic() - sent)
    pipe.send(round_trips)


async def visit_lobby(port: int, name: str) -> None:
    async with await wirebook.connect(kgs, port=port) as connection:
        visitor = User(name, connection)
        room = await visitor.log_in()
        await visitor.ask(client.JoinRoom(channel=room, user=visitor.user), server.UpdGames)
        await visitor.ask(client.MsgRoom(channel=room, name=name, message="Hello"), server.MsgRoom)
        visitor.reader.cancel()


async def pings_beside_a_busy_lobby(port: int) -> list[float]:
    ours, theirs = multiprocessing.Pipe()
    pinger = multiprocessing.get_context("spawn").Process(
        target=ping_until_told, args=[theirs, port], daemon=True
    )
    pinger.start()
    await asyncio.to_thread(ours.recv)
    for number in range(2 * LOBBY_SECONDS):
        await asyncio.gather(visit_lobby(port, f"visitor{number}"), asyncio.sleep(0.5))
    ours.send("stop")
    return await asyncio.to_thread(ours.recv)


def resident_kb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() // 1024


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def random_game(length: int) -> list[go.Point]:
    chance, position = random.Random(1), go.Position(RULES)
    for _ in range(length):
        position.play(chance.choice(position.legal_moves()))
    return [move.point for move in position.moves]


@dataclass(frozen=True)
class Scenario:
    games: int
    observers: int
    opening: int  # moves before the timed ones
    interval: float
    seconds: int

    @property
    def connections(self) -> int:
        return self.games * (2 + self.observers)


@dataclass(frozen=True)
class Figures:
    latencies: list[float]  # in the order that the moves were due
    kb_a_connection: float
    busy_percent: float
    seating_seconds: float
    opening_seconds: float
    pings: list[float]

    def percentile(self, percent: int) -> float:
        return statistics.quantiles(self.latencies, n=100)[percent - 1] * 1000

    def thirds(self) -> tuple[float, float]:
        third = len(self.latencies) // 3
        return statistics.median(self.latencies[:third]) * 1000, statistics.median(
            self.latencies[-third:]
        ) * 1000


async def measure(scenario: Scenario, pid: int, port: int, is_relay: bool) -> Figures:
    timed_moves = round(scenario.seconds / scenario.interval)
    moves = random_game(scenario.opening + timed_moves)
    idle_kb, started = resident_kb(pid), time.monotonic()
    async with asyncio.timeout(PATIENCE), AsyncExitStack() as stack:
        users: list[User] = []
        tables: list[Table] = []
        for game in range(scenario.games):
            for _ in range(2 + scenario.observers):
                connection = await wirebook.connect(
                    kgs, port=port, transform=wirebook.Transform if is_relay else None
                )
                stack.callback(connection.abort)
                users.append(User(f"user{len(users)}", connection))
            members = users[-2 - scenario.observers :]
            seating = seat_at_relay(members, game) if is_relay else seat_at_kgsd(members)
            tables.append(Table(await seating, members, moves))
        if not is_relay and scenario.games > 1:
            await fill_main_room(users)
        await asyncio.gather(*(user.ask(client.Ping(), server.Ping) for user in users))
        seated = time.monotonic()

        async def play(table: Table, count: int, first: float, interval: float) -> None:
            table.latencies.clear()
            for number in range(count):
                await table.move(first + number * interval)

        await asyncio.gather(*(play(table, scenario.opening, 0, 0) for table in tables))
        opened = time.monotonic()
        gc.collect()
        gc.disable()  # a pause in this process would be put down to the server
        stack.callback(gc.enable)
        cpu_before = cpu_seconds(pid)
        first, step = time.monotonic() + 1, scenario.interval / len(tables)
        await asyncio.gather(
            *(play(table, timed_moves, first + n * step, scenario.interval) for n, table in enumerate(tables))
        )
        latencies = [latency for _, latency in sorted(pair for table in tables for pair in table.latencies)]
        memory = (resident_kb(pid) - idle_kb) / scenario.connections
        busy = 100 * (cpu_seconds(pid) - cpu_before) / scenario.seconds
        pings = [] if is_relay or scenario.games == 1 else await pings_beside_a_busy_lobby(port)
        return Figures(latencies, memory, busy, seated - started, opened - seated, pings)


def compare(title: str, scenario: Scenario) -> None:
    with relay_process() as (pid, port):
        relay = wirebook.run(measure(scenario, pid, port, is_relay=True))
    with kgsd_process() as (pid, port):
        kgsd = wirebook.run(measure(scenario, pid, port, is_relay=False))
    p99_target = "under 20" if scenario.games > 1 else ""
    rows = [
        ("latency, median (ms)", kgsd.percentile(50), relay.percentile(50), ""),
        ("latency, 99th percentile (ms)", kgsd.percentile(99), relay.percentile(99), p99_target),
        ("latency, worst (ms)", max(kgsd.latencies) * 1000, max(relay.latencies) * 1000, ""),
        ("median in the first third (ms)", kgsd.thirds()[0], relay.thirds()[0], ""),
        ("median in the last third (ms)", kgsd.thirds()[1], relay.thirds()[1], "no growth"),
        ("memory a connection (KB)", kgsd.kb_a_connection, relay.kb_a_connection, "under 200"),
        ("server's CPU (% of a core)", kgsd.busy_percent, relay.busy_percent, ""),
        ("seating everyone (s)", kgsd.seating_seconds, relay.seating_seconds, ""),
    ]
    if opening_moves := scenario.games * scenario.opening:
        rates = (opening_moves / figures.opening_seconds for figures in (kgsd, relay))
        rows.append(("moves a second, flat out", *rates, f"over {scenario.games / scenario.interval:g}"))
    print(f"\n{title}: {scenario.connections:,} connections, {len(kgsd.latencies):,} deliveries timed")
    print(f"{'':32}{'kgsd':>10}{'relay':>10}{'ratio':>8}  target")
    for label, ours, theirs, target in rows:
        ratio = f"{ours / theirs:.2f}" if theirs > 0 else "-"
        print(f"{label:32}{ours:10.2f}{theirs:10.2f}{ratio:>8}  {target}", flush=True)
    if kgsd.pings:
        worst, usual = max(kgsd.pings) * 1000, statistics.quantiles(kgsd.pings, n=100)[98] * 1000
        print(f"ping beside a busy lobby: 99th percentile {usual:.1f} ms, worst {worst:.1f} ms", flush=True)


async def leave_games_open(port: int, games: int) -> None:
    moves = random_game(100)
    async with AsyncExitStack() as stack:
        tables = []
        for game in range(games):
            players = [
                User(
                    f"{colour}{game}", await stack.enter_async_context(await wirebook.connect(kgs, port=port))
                )
                for colour in ("black", "white")
            ]
            tables.append(Table(await seat_at_kgsd(players), players, moves))
        for _ in moves:
            await asyncio.gather(*(table.move(0) for table in tables))


def seconds_to_serve(data: Path | None) -> tuple[float, float]:
    """By the clock, and of the server's CPU."""
    started = time.monotonic()
    with kgsd_process(data) as (pid, port):
        wirebook.run(visit_lobby(port, "first"))
        return time.monotonic() - started, cpu_seconds(pid)


def restart(games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with kgsd_process(Path(folder)) as (_, port):
            wirebook.run(leave_games_open(port, games))
        print("\nRestart: from the command to a first game list")
        for label, data in ((f"{games:,} open games", Path(folder)), ("a new database", None)):
            print("{:32}{:10.2f} s, {:.2f} s of CPU".format(label, *seconds_to_serve(data)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", action="append", choices=["club", "lecture", "full", "restart"])
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--observers", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=30, choices=range(3, 61), metavar="3..60")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    games, seconds = options.games, options.seconds
    scenarios = {
        "club": Scenario(games, observers=2, opening=100, interval=1, seconds=seconds),
        "lecture": Scenario(1, options.observers, opening=0, interval=0.2, seconds=seconds // 2),
        # A few connections stay free for the lobby's visitors.
        "full": Scenario(5 * games - 1, observers=2, opening=100, interval=5, seconds=seconds),
    }
    for name in options.only or ["club", "lecture", "restart"]:
        restart(2 * games) if name == "restart" else compare(name.capitalize(), scenarios[name])


if __name__ == "__main__":
    main()
