"""The engine's part in reading captures and printing lines gives what Python's does."""

import gzip
import json
import random
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.damage import damaged
from tests.tools.capture.packets import Tcp, block, ethernet, opened, pcap, section, udp
from wirebook.runtime import json_text
from wirebook.runtime.engine import program
from wirebook.tools.capture import headers
from wirebook.tools.capture.accounting import Skipped
from wirebook.tools.capture.files import CaptureError, read_packets
from wirebook.tools.capture.links import Aggregate

TALK = Tcp(starts=(2**32 - 9, 7)).talk(*[("client", b"ping" * 3), ("server", b"pong")] * 3)
PACKETS = [*map(ethernet, [*TALK, udp(b"datagram")])]


def pcapng(order, packets):
    """On three interfaces, which count microseconds, nanoseconds, and quarter seconds from 100."""
    parts = [
        section(order),
        block(order, 1, "HHI", 1, 0, 0),
        block(order, 1, "HHI HHB3x I", 1, 0, 0, 9, 1, 9, 0),
    ]
    for number, packet in enumerate(packets):
        size, interface = len(packet), [1, 1, 2, 2, 0][number % 5]
        parts.append(
            block(order, 6, f"5I {size}s{-size % 4}x", interface, 400_000, number, size, size, packet)
        )
        parts += [block(order, 3, "I 6s2x", 6, b"simple")] * (number % 7 == 3)
    return b"".join(parts)


def segments_in(file):
    reader, found = headers.Headers(), []
    try:
        for packet in read_packets(opened(file)):
            try:
                found.append((packet, reader.read(packet)))
            except (Skipped, Aggregate) as why:
                found.append((packet, vars(why)))
    except CaptureError as error:
        found.append(str(error))
    return found


def check_engine(file):
    with mock.patch.object(program, "IS_IN_USE", False):
        expected = segments_in(file)
    assert segments_in(file) == expected, file.hex()
    return expected


@pytest.mark.parametrize("order", "<>")
def test_damaged_captures_read_alike(order):
    rng = random.Random(order)
    for whole in (pcapng(order, PACKETS), pcap(PACKETS, 1, order), pcap(PACKETS, 1, order, 0xA1B23C4D)):
        assert sum(isinstance(each[1], headers.Segment) for each in check_engine(whole)) > 8
        check_engine(gzip.compress(whole))
        for _ in range(700):
            check_engine(damaged(damaged(whole, rng), rng))


def test_packets_that_are_cut_or_have_any_first_byte_read_alike():
    packet = PACKETS[2]
    changed = [packet[:at] + bytes([value]) + packet[at + 1 :] for at in range(54) for value in range(256)]
    check_engine(pcap(changed + [packet[:size] for size in range(len(packet))], 1))


def test_python_reads_few_of_the_usual_packets(monkeypatch):
    monkeypatch.delattr(headers.Headers, "_open")
    with mock.patch.object(program.machine, "usual_packets", wraps=program.machine.usual_packets) as native:
        assert len(segments_in(pcap(PACKETS[:-1] * 100, 1))) == 1000
    assert native.call_count < 50


LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
TEXTS = st.text() | st.text(st.characters(max_codepoint=0x9F)) | st.just("long" * 400)
VALUES = st.recursive(LEAVES | TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner))


@given(st.dictionaries(TEXTS, VALUES), st.integers(0, 3))
def test_json_lines(value, cut):
    parts = dict([*value.items()][:cut]), dict([*value.items()][cut:])
    line = json_text.json_line(*parts)
    assert json.loads(line) == value
    assert line == json_text._in_python(*parts)


def test_json_lines_at_the_edges():
    nested = {"deep": json.loads("[" * 300 + "]" * 300), "ends": [-(2**63), 2**63 - 1, 2**63], "pair": (1, 2)}
    assert json_text.json_line(nested) == json.dumps(nested)
    assert json_text.json_line({"text": "\x1b\x7f\u202eé"}) == '{"text": "\\u001b\\u007f\\u202eé"}'
