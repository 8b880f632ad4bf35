import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.capture.packets import ACK, FIN, PORT, RST, SYN, Tcp, ethernet, pcap, pieces, streams
from wirebook.tools.capture import reassembly
from wirebook.tools.capture import streams as limits
from wirebook.tools.capture.reassembly import Coupling

STARTS = st.integers(0, 2**32 - 1) | st.integers(2**32 - 60, 2**32 - 1)
TURNS = st.lists(
    st.tuples(st.sampled_from(["client", "server"]), st.binary(min_size=1, max_size=30)),
    min_size=1,
    max_size=12,
)


def whole(turns, number=1):
    return {(number, side): b"".join(data for origin, data in turns if origin == side) for side, _ in turns}


def with_resends(tcp, turns, random):
    """Each turn's segment, and after some a resend of any stretch of what that side has sent."""
    packets, sent = [], {"client": b"", "server": b""}
    for origin, data in turns:
        packets.append(tcp.send(origin, data))
        sent[origin] += data
        if random.random() < 0.5:
            at = random.randrange(len(sent[origin]))
            packets.append(tcp.send(origin, sent[origin][at : at + random.randint(1, 50)], at=at))
    return packets


@given(st.tuples(STARTS, STARTS), TURNS, st.randoms(use_true_random=False), st.sampled_from(Coupling))
def test_any_order_with_resends_wrap_and_padding_gives_the_streams(starts, turns, random, coupling):
    tcp = Tcp(starts)
    *packets, last = *tcp.handshake(), *with_resends(tcp, turns, random), *tcp.close()
    random.shuffle(packets)
    # A SYN after both FINs would rightly start another connection.
    packets.insert(random.randint(packets.index(Tcp(starts).handshake()[0]) + 1, len(packets)), last)
    assert streams(pcap(map(ethernet, packets), 1), coupling=coupling) == (whole(turns), [])


@given(st.tuples(STARTS, STARTS), TURNS, st.randoms(use_true_random=False))
def test_coupled_sides_come_out_in_the_order_in_which_they_were_sent(starts, turns, random):
    tcp = Tcp((starts[0] % 2**31, starts[1] % 2**31))
    packets = tcp.talk(*turns)
    packets[2:] = random.sample(packets[2:], len(packets) - 2)
    found = [(piece.origin, piece.content) for piece in pieces(pcap(packets), coupling=Coupling.PHASES)]
    assert [turn for turn in found if turn[1]] == turns


@given(st.tuples(STARTS, STARTS), TURNS, st.data())
def test_a_lost_segment_is_reported_and_the_rest_comes_out(starts, turns, data):
    packets = Tcp(starts).talk(*turns)
    lost = data.draw(st.integers(0, len(turns) - 1))
    del packets[2 + lost]
    found, faults = streams(pcap(packets))
    origin, missing = turns[lost]
    assert found == whole(turns[:lost] + turns[lost + 1 :])
    ((_, text),) = faults
    assert f"misses {len(missing)} byte" in text
    assert f"at byte {len(whole(turns[:lost]).get((1, origin), b''))} of the stream" in text


@given(st.lists(TURNS, min_size=2, max_size=5), st.randoms(use_true_random=False))
def test_interleaved_connections_stay_apart(talks, random):
    queues = [Tcp(ports=(50000 + index, PORT)).talk(*turns) for index, turns in enumerate(talks)]
    packets = [queue.pop(0) for queue in queues]
    while queues := [queue for queue in queues if queue]:
        packets.append(random.choice(queues).pop(0))
    expected = {
        key: data for number, turns in enumerate(talks, 1) for key, data in whole(turns, number).items()
    }
    assert streams(pcap(packets)) == (expected, [])


@pytest.mark.parametrize(
    ("ending", "starts"),
    [*itertools.product(["fin", "reset", "none"], [(5, 6), (10**9, 10**9)]), ("fin", (1000, 9000))],
)
def test_reused_ports_start_a_new_connection(ending, starts):
    old = Tcp()
    packets = [*old.handshake(), old.send("client", b"old")]
    packets += old.close() if ending == "fin" else [old.send("server", flags=RST)] * (ending == "reset")
    packets += Tcp(starts).talk(("client", b"new"))
    assert streams(pcap(packets)) == ({(1, "client"): b"old", (2, "client"): b"new"}, [])


@pytest.mark.parametrize("starts", [(10**8, 10**8), (2**32 - 10**8, 2**32 - 10**8)])
def test_late_segments_of_the_old_connection_leave_the_new_one_alone(starts):
    old, new = Tcp().talk(("client", b"old")), Tcp(starts).talk(("client", b"new"), ("client", b"er"))
    packets = old + new[:3] + old[2:] + new[3:]
    assert streams(pcap(packets)) == ({(1, "client"): b"old", (2, "client"): b"newer"}, [])


def test_reused_ports_with_neither_an_end_nor_a_start_are_reported():
    packets = Tcp((10**9, 10**9)).talk(("client", b"old"))[:3] + Tcp().talk(("client", b"new"))[2:3]
    found, ((packet, text),) = streams(pcap(packets))
    assert (found, packet) == ({(1, "client"): b"old"}, None)
    assert text.endswith("whose start is missing are not read; the first is 4")


def test_late_copies_keepalives_and_a_reset_with_text_add_nothing():
    tcp = Tcp()
    syn, syn_ack = tcp.handshake()
    data = tcp.send("client", b"abc")
    packets = [syn, syn, syn_ack, data, syn_ack, tcp.send("client", b"\0", at=2), *tcp.close(), data]
    packets += [tcp.send("client"), tcp.send("server", b"go away", flags=RST)]
    assert streams(pcap(packets)) == ({(1, "client"): b"abc"}, [])


def test_bytes_in_flight_at_a_reset_are_kept():
    tcp = Tcp()
    packets = [*tcp.handshake(), tcp.send("client", flags=RST), tcp.send("server", b"late")]
    assert streams(pcap(packets)) == ({(1, "server"): b"late"}, [])


def test_data_on_the_syn_and_on_the_fin():
    tcp = Tcp()
    packets = [
        tcp.send("client", b"fast", at=-1, flags=SYN),
        tcp.send("client", b"end", at=4, flags=FIN | ACK),
    ]
    assert streams(pcap(packets)) == ({(1, "client"): b"fastend"}, [])


def test_the_servers_syn_alone_shows_both_starts():
    packets = Tcp().talk(("client", b"a"), ("server", b"b"))[1:]
    assert streams(pcap(packets)) == ({(1, "client"): b"a", (1, "server"): b"b"}, [])


@pytest.mark.parametrize("count", [1, 100])
def test_a_missing_start_is_reported_once(count):
    packets = Tcp().talk(*[("server", b"ab")] * count)[2:]
    found, ((packet, text),) = streams(pcap(packets))
    assert (found, packet) == ({(1, "server"): b"ab" * count}, 1)
    assert "misses the start" in text


def test_a_fault_met_while_looking_ahead_costs_no_packet():
    capture = pcap(Tcp().talk(("client", b"a"), ("client", b"b"))[2:])
    found, faults = streams(capture[:-1])
    assert (found, "cut short" in faults[1][1]) == ({(1, "client"): b"ab"}, True)


def test_bytes_from_before_a_late_start_are_not_passed_over_in_silence():
    first, second = Tcp().talk(("client", b"one"), ("client", b"two"))[2:4]
    found, faults = streams(pcap([second, first]))
    assert (found, "from before the first" in faults[1][1]) == ({(1, "client"): b"two"}, True)


def test_a_new_connection_without_its_handshake_is_not_taken_for_the_old():
    packets = Tcp().talk(("client", b"old")) + Tcp((70, 80)).talk(("client", b"new"))[2:]
    found, ((packet, text),) = streams(pcap(packets))
    assert (found, packet) == ({(1, "client"): b"old", (2, "client"): b"new"}, 6)
    assert "misses the start" in text


def test_a_cut_off_packet_is_named_unless_a_resend_mends_it():
    packets = Tcp().talk(("client", b"abcdef"), ("client", b"gh"))
    cut = [*packets[:2], packets[2][:-2], *packets[3:]]
    fault = "the capture misses 2 bytes at byte 4 of the stream, as the snap length cuts the packet off"
    assert streams(pcap(cut)) == ({(1, "client"): b"abcdgh"}, [(3, fault)])
    assert streams(pcap([*cut, packets[2]])) == ({(1, "client"): b"abcdefgh"}, [])


def test_a_loss_that_only_an_acknowledgment_shows():
    tcp = Tcp()
    packets = tcp.handshake()
    tcp.send("client", b"unseen")
    packets.append(tcp.send("server"))
    assert streams(pcap(packets)) == ({}, [(3, "the capture misses 6 bytes at byte 0 of the stream")])


def test_a_gap_comes_before_what_was_sent_in_answer_to_it():
    packets = Tcp().talk(("server", b"hello"), ("client", b"key"), ("server", b"masked"))
    del packets[3]
    contents = [piece.content for piece in pieces(pcap(packets), coupling=Coupling.PHASES)]
    assert list(filter(None, contents)) == [b"hello", (0, 3, False), b"masked"]


@pytest.mark.parametrize(
    ("is_live", "late", "is_lost"), [(False, 20, False), (False, 40, True), (True, 20, True)]
)
def test_acknowledged_bytes_are_waited_for_only_so_long(monkeypatch, is_live, late, is_lost):
    monkeypatch.setattr(reassembly, "MAX_BEHIND_HOLE", 30)
    packets = Tcp().talk(*[("client", b"ask"), ("server", b"tell")] * 30)
    packets.insert(2 + late, packets.pop(2))
    found, faults = streams(pcap(packets), is_live=is_live)
    assert (len(found[1, "client"]), len(faults)) == ((87, 1) if is_lost else (90, 0))


def test_what_waits_in_a_closed_connection_comes_out_long_before_the_end():
    packets = Tcp().talk(("client", b"lost"), ("client", b"kept"))
    busy = Tcp(ports=(50001, PORT)).talk(*[("client", b"x")] * 10_000)
    contents = [piece.content for piece in pieces(pcap(packets[:2] + packets[3:] + busy))]
    assert contents.index(b"kept") < 8200


def test_a_direction_that_comes_far_later_in_the_file_is_not_given_up():
    packets = Tcp().talk(*[("client", b"ask"), ("server", b"tell")] * 1000)
    one_by_one = packets[:2] + packets[2::2] + packets[3::2]
    for coupling in Coupling:
        found = streams(pcap(one_by_one), coupling=coupling)
        assert found == ({(1, "client"): b"ask" * 1000, (1, "server"): b"tell" * 1000}, [])


def test_a_hole_is_given_up_when_too_much_waits_behind_it(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 10_000)
    packets = Tcp().talk(*[("client", b"x" * 100)] * 100, ("server", b"after"))
    del packets[3]
    contents = [str(piece.content) for piece in pieces(pcap(packets))]
    assert contents[1:3] == ["the capture misses 100 bytes at byte 100 of the stream", str(b"x" * 100)]
    assert contents[100] == "b'after'"


def test_a_connection_dropped_at_the_limit_is_reported_if_it_goes_on(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN", 2)
    first, *others = (Tcp(ports=(port, PORT)) for port in (1, 2, 3))
    packets = [packet for tcp in (first, *others) for packet in tcp.handshake()]
    found, ((packet, _),) = streams(pcap([*packets, first.send("client", b"x")]))
    assert (found, packet) == ({(4, "client"): b"x"}, 7)


def test_a_loss_that_only_a_reset_shows():
    tcp = Tcp()
    packets = tcp.handshake()
    tcp.send("client", b"unseen")
    packets.append(tcp.send("client", flags=RST | ACK))
    assert streams(pcap(packets)) == ({}, [(3, "the capture misses 6 bytes at byte 0 of the stream")])


def test_a_busy_connection_outlives_a_port_scan(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN", 3)
    busy = Tcp()
    packets = busy.handshake()
    for port in range(10):
        packets += Tcp(ports=(port, PORT)).handshake()[0], busy.send("client", b"x")
    assert streams(pcap(packets)) == ({(1, "client"): b"x" * 10}, [])
