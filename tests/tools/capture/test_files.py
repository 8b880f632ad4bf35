import gzip
import os
import struct
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import program
from tests.tools.capture.live import tshark_fields
from tests.tools.capture.packets import V4, V6, Tcp, block, ip, opened, pcap, pieces, section, streams, udp
from tests.tools.capture.wrappers import WRAPPERS, ether_type
from wirebook.tools.capture.files import CaptureError, read_packets
from wirebook.tools.capture.flows import Endpoint, Flow, Selection
from wirebook.tools.capture.reassembly import Coupling
from wirebook.tools.capture.streams import Streams
from wirebook.tools.capture.writing import CaptureWriter

TURNS = ("client", b"ping"), ("server", b"pong")
STREAMS = {(1, "client"): b"ping", (1, "server"): b"pong"}


def test_every_link_in_one_merged_file_reads_as_tshark_reads_it(tmp_path):
    paths = []
    for index, (link_type, wrap) in enumerate(WRAPPERS.values()):
        packets = [
            packet
            for hosts in (V4, V6)
            for packet in Tcp(hosts=hosts, ports=(index + 40000, 7000)).talk(*TURNS)
        ]
        packets += [udp(b"datagram", hosts=hosts, ports=(index + 40000, 7000)) for hosts in (V4, V6)]
        paths.append(tmp_path / f"{index}.pcap")
        paths[-1].write_bytes(pcap(map(wrap, packets), link_type))
    merged = tmp_path / "merged.pcapng"
    subprocess.run([program("mergecap"), "-a", "-w", merged, *paths], check=True)
    options = ["-Eoccurrence=l", "-Ytcp.len > 0 or udp.port == 7000"]
    theirs = tshark_fields(
        merged, "frame.number", "frame.time_epoch", "tcp.payload", "udp.payload", options=options
    )
    expected = [(int(n), int(time.replace(".", "")), tcp or udp) for n, time, tcp, udp in theirs]
    found = [piece for piece in pieces(merged.read_bytes()) if piece.content]
    assert [(piece.packet.number, piece.packet.time, piece.content.hex()) for piece in found] == expected
    assert len(found) == 6 * len(WRAPPERS)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("magic", "nanoseconds"), [(0xA1B2C3D4, 500_000), (0xA1B23C4D, 500)])
def test_pcap_in_each_order_and_resolution(order, magic, nanoseconds):
    (packet,) = read_packets(opened(pcap([b"data"], order=order, magic=magic)))
    assert (packet.time, packet.data) == (1_700_000_000 * 10**9 + nanoseconds, b"data")


def test_pcapng_sections_blocks_and_clocks():
    found = [(packet.time / 1e9, packet.data) for packet in read_packets(opened(section(">") + section("<")))]
    assert found == [(101.5, b"new"), (101.5, b"simple"), (102, b"old")] * 2


def test_packets_are_numbered_and_timed_as_in_wireshark(tmp_path):
    start = block("<", 0x0A0D0D0A, "IHHq", 0x1A2B3C4D, 1, 0, -1) + block("<", 1, "HHI", 101, 0, 0)
    simple, timed = (
        block("<", *head, udp(b"data")) for head in [(3, "I32s", 32), (6, "5I32s", 0, 0, 7, 32, 32)]
    )
    custom = block("<", 0xBAD, "I4s", 32473, b"mine") + block("<", 0x40000BAD, "I4s", 32473, b"mine")
    (tmp_path / "file").write_bytes(data := start + simple + custom + block("<", 4, "I", 0) + timed)
    theirs = tshark_fields(tmp_path / "file", "frame.number", "frame.time_epoch", options=["-Yudp"])
    assert theirs == [["1", ""], ["4", "0.000007000"]]
    assert [(packet.number, packet.time) for packet in read_packets(opened(data))] == [(1, None), (4, 7000)]


def test_gzip():
    packed = gzip.compress(pcap(Tcp().talk(*TURNS)))
    assert streams(packed) == (STREAMS, [])
    assert "gzip data is damaged" in streams(packed[:-12])[1][0][1]


def test_a_file_cut_short_keeps_what_came_before():
    capture = pcap(Tcp().talk(*TURNS))
    fault = f"the last packet is cut short at byte {len(capture) - 56} of the file, after packet 5"
    assert streams(capture[:-1]) == (STREAMS, [(None, fault)])


@pytest.mark.parametrize(
    ("capture", "fault"),
    [
        (b"", "the file is empty"),
        (b"0500 0100", "neither pcap nor pcapng"),
        (pcap([]) + struct.pack("<4I", 0, 0, 2**31, 0), "claims 2147483648 bytes"),
        (section("<") + struct.pack("<3I", 6, 2**31, 0), "impossible size"),
        (section("<") + block("<", 6, "5I", 1, 0, 0, 0, 0), "interface that is not described"),
        (section("<") + block("<", 6, "5I", 0, 0, 0, 9, 9), "longer than its block"),
        (section("<")[:-1] + b"\1", "two sizes of a block differ"),
        (pcap([b"a", b"b"], 147), "are not read; the first is 1 (link type 147)"),
        (pcap([udp(b"x")[:22]]), "cut off inside their headers"),
        (pcap([udp(b"abc")[:-1]]), "only 2 of the datagram's 3 bytes"),
        (pcap([udp(b"x", ports=(50000, 53))]), "on port 7000; its busiest ports, for --port, are UDP 53,"),
    ],
)
def test_faults_are_named(capture, fault):
    assert sum(fault in text for _, text in streams(capture)[1]) == 1


def fragments(hosts, data):
    datagram = udp(data)[20:]
    for at in range(0, len(datagram), 16):
        more, part = at + 16 < len(datagram), datagram[at : at + 16]
        if hosts == V4:
            yield ip(hosts, 17, part, fragment=more << 13 | at // 8)
        else:
            hop_by_hop = bytes([44, 0, 1, 4, 0, 0, 0, 0])
            yield ip(hosts, 0, hop_by_hop + struct.pack(">BxHI", 17, at | more, 99) + part)


@pytest.mark.parametrize("hosts", [V4, V6])
def test_fragments_are_joined_and_a_lost_one_is_reported(hosts):
    first, second, third = fragments(hosts, bytes(range(35)))
    assert streams(pcap([third, first, first, second])) == ({(1, "client"): bytes(range(35))}, [])
    assert streams(pcap([first, third])) == ({}, [(1, "the capture has only 8 of the datagram's 35 bytes")])


@given(st.sampled_from([section("<"), pcap(Tcp().talk(*TURNS)), pcap(fragments(V6, bytes(35)))]), st.data())
def test_damage_raises_nothing_else(capture, data):
    damaged = bytearray(capture)
    for _ in range(data.draw(st.integers(1, 6))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with suppress(CaptureError):
        assert all(packet.data in damaged for packet in read_packets(opened(damaged)))
    pieces(bytes(damaged), coupling=Coupling.PHASES)


def test_tshark_finds_no_fault_in_what_is_written(tmp_path):
    path = tmp_path / "written.pcapng"
    with path.open("wb") as file:
        writer = CaptureWriter(file, "test")
        for number, (transport, hosts) in enumerate(
            [("tcp", V4), ("tcp", V4), ("tcp", V6), ("udp", V4), ("udp", V6)]
        ):
            flow = Flow(
                number, transport, Endpoint.of_socket((hosts[0], 50000)), Endpoint.of_socket((hosts[1], 7123))
            )
            writer.write(1_700_000_000_123_456_789, flow, "client", b"odd", "a comment")
            writer.write(
                1_700_000_001_000_000_000, flow, "server", b"x" * (100_000 if transport == "tcp" else 9)
            )
            writer.close_side(0, flow, "client")
            writer.close_side(0, flow, "server")
    options = [f"-o{name}.check_checksum:true" for name in ("ip", "tcp", "udp")]
    fields = "tcp.stream", "frame.time_epoch", "frame.comment", "data.data", "_ws.expert.message"
    rows = tshark_fields(path, *fields, options=options)
    asked = [row[:3] for row in rows if row[3] == b"odd".hex()]
    assert asked == [[stream, "1700000000.123456789", "a comment"] for stream in ("0", "1", "2", "", "")]
    assert sum(len(row[3]) // 2 for row in rows) == 5 * 3 + 300_000 + 18
    complaints = ("checksum", "captured", "retransmission", "order", "unseen", "full", "malformed")
    assert [row[4] for row in rows if any(word in row[4].lower() for word in complaints)] == []


@pytest.mark.parametrize("hosts", [V4, V6])
def test_a_datagram_without_its_first_fragment_is_reported(hosts):
    _, *headless = fragments(hosts, bytes(35))
    found, ((_, text),) = streams(pcap([udp(b"x", hosts=hosts), *headless]))
    assert found == {(1, "client"): b"x"}
    assert "first IP fragment" in text
    assert text.endswith("the first is 2")


def cooked(link_type, packet, interface):
    """As `-i any` shows a packet that comes in on interface 0 and goes out on interface 1."""
    kind, junk = 4 * interface, os.urandom(2)  # Linux leaves the end of the address unset
    if link_type == 113:
        return struct.pack(">3H6x2s", kind, 1, 6, junk) + ether_type(packet) + packet
    return ether_type(packet) + struct.pack(">2xIH2B6x2s", interface, 1, kind, 6, junk) + packet


@pytest.mark.parametrize("link_type", [113, 276])
@pytest.mark.parametrize("step", [1, -1])
def test_packets_captured_on_two_interfaces_count_once_but_a_repeat_counts(link_type, step):
    pieces = list(fragments(V4, b"L" * 35))[::step]
    packets = [*Tcp().talk(*TURNS), udp(b"a"), udp(b"a"), udp(b"b", "server"), *pieces]
    twice = [cooked(link_type, packet, interface) for packet in packets for interface in (0, 1)]
    expected = STREAMS | {(2, "client"): b"aa" + b"L" * 35, (2, "server"): b"b"}
    assert streams(pcap(twice, link_type)) == (expected, [])


def test_a_datagram_in_each_of_two_merged_captures_counts_once(tmp_path):
    (tmp_path / "one").write_bytes(pcap([udp(b"a"), udp(b"a")]))
    subprocess.run([program("mergecap"), "-Inone", "-w", "both", "one", "one"], cwd=tmp_path, check=True)
    assert streams((tmp_path / "both").read_bytes()) == ({(1, "client"): b"aa"}, [])


def test_what_was_read_before_a_disk_fails_comes_out():
    def packets():
        yield from read_packets(opened(pcap([udp(b"one"), udp(b"two")])))
        raise OSError("the disk has failed")

    chunks = Streams(Selection(["udp"], (), None)).read(packets())
    assert [next(chunks).content, next(chunks).content] == [b"one", b"two"]
    with pytest.raises(OSError, match="the disk"):
        next(chunks)
