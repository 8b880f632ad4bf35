"""The dissector passes the conformance suite, in real tshark.

The oracle has the Python codec's values, which its own run of the suite has shown to be the expected ones.
"""

import re

import pytest

from tests.conformance.suite import BY_NAME, CASES
from tests.generate.wireshark.tshark import Oracle, flow


def load(tshark, cases, transport):
    for number, case in enumerate(cases):
        tshark.load(case.compiled, name=f"job{number}", port=40000 + number, transports=(transport,))
    return [f"job{number}" for number in range(len(cases))]


def check(case, fields, entry):
    shown = dict(fields)
    assert ("error" in shown) == bool(entry.error), (case.name, entry.hex, fields)
    assert entry.error or shown["message"] == entry.message, (case.name, entry.hex, fields)
    if entry.error and entry.error["code"] == "frame_too_large":
        return  # `data` may be only its start
    Oracle(case.compiled).check(
        fields, entry.origin, entry.data, case.compiled.codec.state(shown.get("phase"), **entry.remembered)
    )


def is_noisy(case):
    return case.compiled.plan.envelopes or any(frame.noise for s in case.streams for frame in s.frames)


def test_frames(tshark):
    """A capture cannot start in a later state, and UDP hands over no empty datagram."""
    names = load(tshark, CASES, "udp")
    sent = [
        (n, c, entry)
        for n, c in enumerate(CASES)
        for entry in c.frames
        if entry.data and not (entry.phase or entry.remembered)
    ]
    tshark.record((flow("udp", 40000 + number), entry.origin, entry.data) for number, _, entry in sent)
    for fields, (_, case, entry) in zip(tshark.frames(names), sent, strict=True):
        check(case, fields, entry)


@pytest.mark.parametrize("step", [1, 10_000])
def test_streams(tshark, step):
    cases, packets, expected = [case for case in CASES if case.streams and not is_noisy(case)], [], []
    names = load(tshark, cases, "tcp")
    for number, case in enumerate(cases):
        for stream in case.streams:
            connection, data = flow("tcp", 40000 + number), stream.data
            if stream.end == "broken" and step == 1:  # every packet after the break would be marked too
                data, broken = b"".join(frame.data for frame in stream.frames), False
            else:
                broken = stream.end == "broken"
            packets += [(connection, stream.origin, data[at : at + step]) for at in range(0, len(data), step)]
            expected += [(case, frame) for frame in [*stream.frames, *[None] * broken]]
    for fields, (case, frame) in zip(tshark.record(packets).frames(names), expected, strict=True):
        if frame:
            check(case, fields, frame)
        else:
            assert fields == [("error", "")], case.name


@pytest.mark.parametrize("passes", [(), ("-2", "-Ytcp")], ids=["one pass", "two passes"])
@pytest.mark.parametrize("step", [1, 10_000])
def test_noise_and_envelopes(tshark, step, passes):
    """The dissector never learns that a stream has ended, nor waits behind a frame that is good."""
    streams = [(case, stream) for case in CASES if is_noisy(case) for stream in case.streams]
    streams = [(case, s) for case, s in streams if s.end != "closed" and (step > 1 or not holds_a_frame(s))]
    kinds = list(dict.fromkeys((case, stream.transport) for case, stream in streams))
    for number, (case, transport) in enumerate(kinds):
        envelope = case.compiled.codec.envelope(transport)
        changes = {"transports": ("tcp",), "envelopes": {"tcp": envelope} if envelope else {}}
        tshark.load(case.compiled, name=f"job{number}", port=40000 + number, **changes)
    packets = []
    for case, stream in streams:
        connection, data = flow("tcp", 40000 + kinds.index((case, stream.transport))), stream.data
        packets += [(connection, stream.origin, data[at : at + step]) for at in range(0, len(data), step)]
    shown = tshark.record(packets).frames([f"job{number}" for number in range(len(kinds))], *passes)
    expected = [(case, frame) for case, stream in streams for frame in stream.frames]
    frames = [fields for fields in shown if fields != [("noise", "")]]
    for fields, (case, frame) in zip(frames, (each for each in expected if not each[1].noise), strict=True):
        check(case, fields, frame)
    notes = ",".join(tshark.column("_ws.expert.message", *passes))
    skipped = sum(map(int, re.findall(r"skipped (\d+) byte", notes)))
    assert skipped == sum(len(frame.data) for _, frame in expected if frame.noise)


def test_a_datagram_of_several_frames(tshark):
    case = BY_NAME["noise in MAVLink 1 and 2 on one link, with frames from pymavlink"]
    names, entries = load(tshark, [case], "udp"), case.frames[:5]
    tshark.record([(flow("udp", 40000), "client", b"".join(entry.data for entry in entries))])
    for fields, entry in zip(tshark.frames(names), entries, strict=True):
        check(case, fields, entry)


def holds_a_frame(stream):
    """Whether one of its messages has a sync pattern of the suite inside."""
    return any(frame.message and re.search(b"\xb5\x02|\xaa\x55", frame.data[1:]) for frame in stream.frames)
