"""Finding frames among noise, on a connection with no socket. The conformance suite has the exact cases."""

import functools
import itertools
import math
import tracemalloc
from random import Random

import pytest

import wirebook
from tests.conformance.suite import BY_NAME
from tests.runtime.net.support import outcomes, until
from tests.support import DATA
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import ubx
from wirebook.tools.sampler.sampler import Sampler

ACK = bytes.fromhex("b562 0501 0200 0608 163f")
FALSE_START = bytes.fromhex("b562 0107 ffff")
MAVLINK = BY_NAME["noise in MAVLink 1 and 2 on one link, with frames from pymavlink"]
DEVICES = ["ubx", "modbus_rtu", "mavlink", "rtcm3", "cobs_sensor", "hdlc_link"]


@functools.cache
def device(name):
    """Its description, the side that sends, and messages each with their bytes on the line."""
    path = DATA / "descriptions" / f"{name}.xml"
    compiled = MAVLINK.compiled if name == "mavlink" else compile_spec(path if path.exists() else name)
    origin, sampler = "client" if name == "mavlink" else "server", Sampler(compiled.layout, compiled.codec)
    samples = [sampler.seeded(each, 0, n) for each in sampler.select([], origin) for n in range(3)]
    envelope = compiled.codec.envelope("serial")
    # A delimited frame is untouched only if the delimiter before it is too.
    wrapped = [bytes([envelope.end]) + envelope.wrap(s.frame) if envelope else s.frame for s in samples]
    return compiled, origin, [(s.frame, wire) for s, wire in zip(samples, wrapped, strict=True)]


def damaged(wire, random):
    at, size = random.randrange(len(wire)), random.randint(1, 4)
    return random.choice(
        [
            wire[:at] + bytes([wire[at] ^ 1 << random.randrange(8)]) + wire[at + 1 :],
            wire[:at] + random.randbytes(size) + wire[at + size :],
            wire[:at] + random.randbytes(size) + wire[at:],
            wire[:at] + wire[at + size :],
            wire[:at],
            wire[at + 1 :],
            wire[:2] + b"\xff" * 4,
            random.randbytes(random.randint(1, 300)),
        ]
    )


def watched(module, origin, data, cuts):
    watcher = wirebook.Watcher(module, transport="serial")
    pieces = [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]
    return [*(seen for piece in pieces for seen in watcher.feed(origin, piece)), *watcher.feed_eof(origin)]


def good(seen):
    return [each.frame for each in seen if isinstance(each.message, wirebook.Message)]


def trial(name, seed):
    (compiled, origin, samples), random = device(name), Random(seed)
    module = compiled.module
    data, untouched = b"", []
    for frame, wire in random.choices(samples, k=12):
        is_damaged = random.random() < 0.4
        data += damaged(wire, random) if is_damaged else wire
        untouched += [frame] * (not is_damaged)
    cuts = sorted(random.choices(range(len(data) + 1), k=random.choice([3, 30, len(data)])))
    seen, whole = watched(module, origin, data, cuts), watched(module, origin, data, [])
    found = iter(good(seen))
    assert all(frame in found for frame in untouched), seed
    assert good(seen) == good(whole), seed
    for noise in (each.message for each in seen if isinstance(each.message, wirebook.Noise)):
        assert data[noise.offset :][: noise.size].startswith(noise.frame), seed


@pytest.mark.parametrize("name", DEVICES)
def test_whatever_is_damaged_and_however_it_is_cut_every_untouched_frame_comes_out_in_order(name):
    for seed in range(60):
        trial(name, seed)


def test_a_frame_that_lost_its_signature_s_end_does_not_take_the_next_with_it():
    plain, signed = MAVLINK.frames[0].data, MAVLINK.frames[3].data
    seen = watched(MAVLINK.compiled.module, "client", signed[:-5] + plain + b"x" + plain, [])
    assert [each.frame for each in seen] == [signed[:-5] + plain[:5], plain, b"x", plain]


def test_skipped_bytes_are_counted_and_reported_with_their_offset():
    connection, reports = wirebook.Connection.client(ubx), []
    connection.on_noise(reports.append)
    assert outcomes(connection, [ACK + b"$GN", b"TXT" + ACK, bytes(1000)]) == [ubx.server.decode(ACK)] * 2
    assert [(n.offset, n.size, n.frame) for n in reports] == [(10, 6, b"$GNTXT"), (26, 1000, bytes(256))]
    assert (connection.skipped, str(reports[0])) == (1006, "skipped 6 bytes at byte 10 of the stream")


def test_a_start_that_claims_very_much_holds_nothing_up():
    connection = wirebook.Connection.client(ubx)
    connection.feed(FALSE_START + ACK)
    assert (list(connection), connection.skipped) == ([ubx.server.decode(ACK)], 6)


def test_nor_does_it_after_a_long_frame_that_came_in_parts():
    connection, long = wirebook.Connection.client(ubx), bytes.fromhex("b562 7777 0020") + bytes(0x2000)
    sums = list(itertools.accumulate(long[2:]))
    long += bytes([sums[-1] % 256, sum(sums) % 256])
    found = []
    for part in long[:3000], long[3000:], FALSE_START + ACK:
        connection.feed(part)
        found.append(len(list(connection)))
    assert (found, connection.skipped) == ([0, 1, 1], 6)


def test_any_other_false_start_holds_frames_up_for_half_a_second():
    connection = wirebook.Connection.client(ubx)
    assert (connection.receive(), connection.tick(1.0)) == (None, math.inf)
    connection.feed(bytes.fromhex("b562 0107 0001") + ACK)
    assert (connection.receive(), connection.tick(2.0)) == (None, 2.5)
    connection.feed(ACK)
    assert (connection.receive(), connection.tick(2.4)) == (None, 2.5)
    assert connection.tick(2.5) == 2.5
    assert list(connection) == [ubx.server.decode(ACK)] * 2


def test_a_slow_frame_is_not_given_up():
    connection = wirebook.Connection.client(ubx)
    for second, byte in enumerate(ACK[:-1]):
        connection.feed(bytes([byte]))
        assert connection.receive() is None
        connection.tick(second)
    connection.feed(ACK[-1:])
    assert (connection.receive(), connection.skipped) == (ubx.server.decode(ACK), 0)


def test_endless_noise_is_reported_meanwhile():
    connection, reports = wirebook.Connection.client(ubx), []
    connection.on_noise(reports.append)
    for second in range(4):
        connection.feed(b"wrong speed")
        assert connection.receive() is None
        connection.tick(second)
    assert [(each.offset, each.size) for each in reports] == [(0, 22), (22, 22)]


def test_the_work_on_false_starts_is_bounded_and_small_frames_still_come_out(monkeypatch):
    tested, framing = [], ubx.CODEC.framing("server")
    decode = framing.decode
    monkeypatch.setattr(
        framing, "pass_over", None
    )  # runtime/engine/test_streams.py holds that to the same debt.
    monkeypatch.setattr(framing, "decode", lambda frame: tested.append(len(frame)) or decode(frame))
    data = bytes.fromhex("b562 7777 00f0") * 20_000 + ACK
    assert outcomes(wirebook.Connection.client(ubx), [data])[-1] == ubx.server.decode(ACK)
    assert 0 < sum(tested) <= 5 * 65543 + 64 * len(data)


@pytest.mark.parametrize("name", ["ubx", "cobs_sensor"])
def test_noise_takes_no_memory(name):
    connection = wirebook.Connection.client(device(name)[0].module)
    tracemalloc.start()
    try:
        for _ in range(200):
            connection.feed(b"x" * 50_000)
            assert connection.receive() is None
        assert (tracemalloc.get_traced_memory()[1] < 500_000, connection.skipped) == (True, 10_000_000)
    finally:
        tracemalloc.stop()


def test_a_frame_over_the_description_s_limit_costs_only_itself_but_max_frame_ends_the_stream():
    modbus = wirebook.load("modbus")
    good, long = bytes.fromhex("0001 0000 0003 01 81 02"), bytes.fromhex("0001 0000 0400") + bytes(1024)
    message = modbus.server.decode(good)
    limit = modbus.CODEC.framing("server").max_size
    assert outcomes(wirebook.Connection.client(modbus), [long, good]) == [long[:limit], message]
    [error] = outcomes(wirebook.Connection.client(modbus, max_frame=1000), [long, good])
    assert "1030 bytes" in error


def test_a_datagram_may_hold_several_frames():
    modbus, frame = wirebook.load("modbus"), bytes.fromhex("0001 0000 0003 01 81 02")
    split = wirebook.Connection.client(modbus).split
    assert (split(frame * 3), split(b"")) == ([frame] * 3, [b""])
    assert split(frame * 2 + b"\0") == [frame * 2 + b"\0"]
    assert wirebook.Connection.client(ubx).split(ACK * 2 + ACK[:7]) == [ACK, ACK, ACK[:7]]


async def test_each_frame_of_a_datagram_is_received():
    frames = b"".join(entry.data for entry in MAVLINK.frames[:3])
    module, received = MAVLINK.compiled.module, []

    async def handler(connection):
        received.extend([await connection.receive() for _ in range(3)])

    async with (
        wirebook.serve(module, handler, port=0, transport="udp") as server,
        wirebook.connect(module, port=server.port, transport="udp") as client,
    ):
        await client.send(frames)
        await until(lambda: received)
    assert b"".join(map(module.encode, received)) == frames
