"""The dissector passes the conformance suite, in real tshark.

The oracle has the Python codec's values, which its own run of the suite has shown to be the expected ones.
"""

import pytest

from tests.conformance.suite import CASES
from tests.generate.wireshark.tshark import Oracle, flow


def load(tshark, cases, transport):
    for number, case in enumerate(cases):
        tshark.load(case.compiled, name=f"job{number}", port=40000 + number, transports=(transport,))
    return [f"job{number}" for number in range(len(cases))]


def check(case, fields, entry):
    shown = dict(fields)
    assert ("error" in shown) == bool(entry.error), (case.name, entry.hex, fields)
    assert entry.error or shown["message"] == entry.message, (case.name, entry.hex, fields)
    Oracle(case.compiled).check(
        fields, entry.origin, entry.data, case.compiled.codec.state(shown.get("phase"), **entry.remembered)
    )


def is_plain(case):
    return "<envelope" not in case.xml and not case.name.startswith(("noise", "frames by length"))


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
    cases, packets, expected = [case for case in CASES if case.streams and is_plain(case)], [], []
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
