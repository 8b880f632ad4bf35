"""Streams, their noise and their stuffing, which the engine deals with outside its programs."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wirebook
from tests.conformance.suite import BY_NAME, CASES
from tests.engines import Pair, events
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import kgs, ubx
from wirebook.runtime.engine.streams import unstuffer
from wirebook.runtime.envelopes import Cobs, Escaped
from wirebook.runtime.net.reader import Reader
from wirebook.runtime.net.resync import Finder

ACK = bytes.fromhex("b562 0501 0200 0601 0f38")
FALSE_STARTS = [
    bytes.fromhex(each) for each in ("b562 7777 00f0", "b562 0501 0200", "b562 0501 0400", "b5", "b562")
]


@pytest.mark.parametrize("case", [each for each in CASES if each.streams], ids=lambda case: case.name)
def test_noise_around_the_conformance_streams(case):
    pair, rng = Pair(case.compiled), random.Random(case.name)
    for entry in case.streams:
        noise = [bytes(rng.choices(entry.data + b"\0\xff", k=150)) for _ in range(2)]
        pair.check_stream(entry.origin, pair.codec.start, entry.data.join([b"", *noise, b""]), rng)


@pytest.mark.parametrize("side", ["client", "server"])
def test_python_reads_few_of_the_frames_behind_a_transform(side, monkeypatch):
    ends = {"client": wirebook.Connection.client(kgs), "server": wirebook.Connection.server(kgs)}
    ends["server"].feed(ends["client"].data_to_send())
    sender = ends["server" if side == "client" else "client"]
    sent = [getattr(kgs, sender.side).MsgRoom(n, "ann", "good game" * (n % 3)) for n in range(2000)]
    for message in sent:
        sender.send(message)
    undo, undone = Reader._undo, []
    monkeypatch.setattr(Reader, "_undo", lambda *given: undone.append(1) or undo(*given))
    ends[side].feed(sender.data_to_send())
    assert list(ends[side]) == sent
    assert 0 < len(undone) < 20


def test_a_frame_that_came_just_in_time_does_not_hurry_the_next():
    holding_an_ack = bytes.fromhex("b562 7777 2000") + ACK
    connection = wirebook.Connection.client(ubx)
    connection.feed(ACK + ACK[:7])
    assert len(list(connection)) == 1
    assert connection.tick(connection.tick(0)) == 0.5
    connection.feed(ACK[7:] + holding_an_ack)
    assert len(list(connection)) == 1
    assert connection.skipped == 0


def test_half_a_sync_pattern_after_a_pause_is_the_same_noise():
    pair = Pair(BY_NAME["noise without a checksum"].compiled)
    pieces = [*map(bytes.fromhex, ["aa55010107", "aa", "00 aa55010107"])]
    native, python = (
        events(each, "client", pair.codec.start, pieces, None, "serial", None, 0)
        for each in (pair.native, pair.python)
    )
    assert native == python


def test_false_starts_run_up_the_same_debt():
    pair, rng = Pair(compile_spec("ubx")), random.Random(1)
    large = bytes.fromhex("b562 7777 0010") + bytes(4096)
    sums = [sum(large[2:]), sum(byte * count for count, byte in enumerate(large[:1:-1], 1))]
    parts = [*FALSE_STARTS, ACK, large + bytes(each % 256 for each in sums)]
    stream = b"".join(rng.choices(parts, [400, 200, 200, 50, 50, 5, 1], k=12_000))
    pair.check_stream("server", pair.codec.start, stream, random.Random(0))


def test_python_looks_at_few_of_the_false_starts(monkeypatch):
    candidate, tried = Finder._candidate, []
    monkeypatch.setattr(Finder, "_candidate", lambda self, at: tried.append(at) or candidate(self, at))
    connection = wirebook.Connection.client(ubx)
    connection.feed(b"?" + FALSE_STARTS[1] * 20_000 + ACK)
    assert list(connection) == [ubx.server.decode(ACK)]
    assert len(tried) < 100


@pytest.mark.parametrize(
    "stuffing",
    [Cobs(), Escaped(0xDB, b"\xc0\xdb", b"\xdc\xdd"), Escaped(0x7D, b"\x7e\x7d", b"\x5e\x5d", 0x20)],
)
@given(
    data=st.lists(st.sampled_from(b"\1\2\3\xff\xdb\xdc\xdd\x7d\x5e"), max_size=8).map(bytes),
    frame=st.binary(),
)
def test_stuffing(stuffing, data, frame):
    assert unstuffer(stuffing)(data) == stuffing.unstuff(data)
    assert unstuffer(stuffing)(stuffing.stuff(frame * 40 + b"x" * 254)) == frame * 40 + b"x" * 254
