"""Late starts and gaps."""

from collections import Counter
from random import Random

import pytest

from tests.support import protocol, run
from tests.tools.capture.live import decoded
from tests.tools.capture.packets import PORT, Tcp, opened, pcap
from tests.tools.traffic import lossy
from tests.tools.traffic.lossy import PHASED
from tests.tools.traffic.test_decode import ANSWER, REQUEST, TURNS, kgs_packets, kgs_vectors
from wirebook import Transform
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.tools.traffic.recovery import search
from wirebook.tools.traffic.source import Source
from wirebook.tools.traffic.state import Assumptions

MODBUS, MQTT = compile_spec("modbus"), compile_spec("mqtt")
HELLO, JOIN, PING, MOVE = (bytes([0xCA, 0xFE, 0, id]) for id in (1, 2, 3, 5))
FOUR = bytes.fromhex("cafe 01 04 07")


def described(text):
    return compile_bytes(text.encode(), "spec.xml")


def read(compiled, *turns, late=False, transform=None, **assumed):
    """Turns marked with a third item are lost. Gives each message's name, or the fault's text."""
    tcp = Tcp(ports=(40000, compiled.codec.port))
    sent = [(tcp.send(*turn[:2]), turn[2:]) for turn in turns]
    packets = Tcp(ports=tcp.ports).handshake() * (not late) + [packet for packet, lost in sent if not lost]
    source = Source(compiled, opened(pcap(packets)), transform=transform, assumed=Assumptions(**assumed))
    kinds = compiled.codec.kinds
    return [kinds[type(e.message)].name if type(e.message) in kinds else str(e.message) for e in source]


@pytest.mark.parametrize("cut", lossy.CUTS)
@pytest.mark.parametrize("name", ["modbus", "mqtt", "postgresql"])
def test_whatever_is_lost_no_frame_is_made_up_and_nearly_all_whole_ones_come_out(name, cut):
    turns = getattr(lossy, f"{name}_turns")
    total = sum((lossy.trial(compile_spec(name), turns, lossy.CUTS[cut], n) for n in range(20)), Counter())
    assert (total["false"], total["found"] >= 0.99 * total["whole"] > 500) == (0, True), total


def test_whatever_is_lost_no_frame_is_read_in_a_wrong_phase():
    compiled, total = described(PHASED), Counter()
    for seed in range(100):
        random, tcp = Random(seed), Tcp()
        packets, truth = tcp.handshake()[: seed % 2 * 2], {}
        for origin, (frame,) in lossy.phased_turns(random):
            total["joined"] = frame == JOIN or (total["joined"] and bool(tcp.sent["client"]))
            cut = random.randrange(len(frame))
            for part in filter(None, (frame[:cut], frame[cut:])):
                packets += [tcp.send(origin, part)] * (random.random() > 0.15)
            truth.setdefault(len(packets), "Score" if total["joined"] else "Rooms")
        for each in Source(compiled, opened(pcap(packets))):
            if each.frame[3:4] == b"\4" and each.is_frame:
                assert type(each.message).__name__.endswith(truth[each.packet]), seed
                total[truth[each.packet]] += 1
    assert min(total["Score"], total["Rooms"]) > 150, total


@pytest.mark.parametrize("cut", range(len(ANSWER)))
def test_a_start_at_any_byte_costs_only_that_frame(cut):
    fault = f"the capture misses the start of this stream; {len(ANSWER) - cut} captured byte"
    *faults, first, second = read(MODBUS, ("server", (ANSWER * 3)[cut or len(ANSWER) :]), late=True)
    assert (first, second) == ("read_holding_registers",) * 2
    assert [text[: len(fault)] for text in faults] == [fault] * bool(cut)


def test_a_frames_length_leads_past_a_gap_and_past_a_payload_of_frames():
    inner = b"\x30\x0e\0\x0ahome/inner42" * 6
    outer = bytes([0x30, 3 + len(inner)]) + b"\0\1t" + inner
    turns = ("client", outer[:9]), ("client", outer[9:21], "lost"), ("client", outer[21:] + b"\xc0\0")
    fault = "the capture misses 12 bytes at byte 9 of the stream; 89 captured bytes could not be read"
    assert read(MQTT, *turns) == [fault, "pingreq"]


def test_frames_inside_a_payload_are_not_taken_if_the_payload_goes_on():
    turns = ("client", b"xx" + REQUEST * 2 + b"and more text" + REQUEST), ("client", REQUEST)
    fault = "the capture misses the start of this stream; 39 captured bytes could not be read"
    assert read(MODBUS, *turns, late=True) == [fault, *["read_holding_registers"] * 2]


def test_a_payload_that_ends_like_a_small_frame_is_not_one():
    publish = b"\x30\x0d\0\x09home/lampon"
    assert read(MQTT, ("client", b"..\xc0\0" + publish * 3), late=True)[1:] == ["publish"] * 3


def test_neighbouring_losses_are_one_and_later_offsets_stay_true():
    turns = [TURNS[0], (*TURNS[0], "lost"), TURNS[1], (*TURNS[0], "lost"), TURNS[1], TURNS[0]]
    faults = [text for text in read(MODBUS, *turns, ("client", REQUEST[:5])) if " " in text]
    assert faults == [
        "the capture misses 24 bytes at byte 12 of the stream",
        "the stream ends inside a frame (at byte 48 of the stream)",
    ]


@pytest.mark.parametrize("midstream", [False, True])
@pytest.mark.parametrize("byte", [b"\0", b"?"])
def test_a_keep_alive_is_not_the_start(midstream, byte):
    found = read(MODBUS, ("client", byte), *TURNS, late=True, midstream=midstream)
    assert found == ["read_holding_registers"] * 2


@pytest.mark.parametrize("midstream", [False, True])
def test_a_real_first_byte_is_no_keep_alive(midstream):
    turns = [("client", bytes([byte])) for byte in REQUEST * 2]
    assert read(MODBUS, *turns, late=True, midstream=midstream) == ["read_holding_registers"] * 2


def test_where_any_bytes_are_a_frame_the_user_decides():
    message = '<message name="m" origin="client"><member name="n" type="u16"/></message>'
    weak = described(protocol(message, f'transport="tcp" port="{PORT}"'))
    turns = ("client", b"abcd"), ("client", b"ef", "lost"), ("client", b"ghij")
    late, gap = read(weak, *turns, late=True)
    assert late == "the capture misses the start of this stream; 4 captured bytes could not be read"
    assert gap.endswith("too little evidence of a frame; if one starts right there, give --midstream")
    fault = "the capture misses 2 bytes at byte 4 of the stream"
    assert read(weak, *turns, late=True, midstream=True) == ["m", "m", fault, "m", "m"]


def test_a_checksum_is_evidence_where_frames_have_no_length():
    rtu = compile_spec("modbus_rtu")
    frame = bytes.fromhex("11 03 006b 0003 7687")
    tcp = Tcp()
    found = list(Source(rtu, opened(pcap([tcp.send("client", frame[3:] + frame * 3)]))))
    assert [each.frame for each in found] == [frame[3:], frame, frame, frame]


def test_a_description_with_only_a_frame_is_enough():
    frame = PHASED[PHASED.index("<frame>") : PHASED.index("<message")]
    found = read(
        described(protocol(frame, f'transport="tcp" port="{PORT}"')), *[("client", FOUR)] * 3, late=True
    )
    assert [text[:7] for text in found] == ["Unknown"] * 3


def test_the_phase_is_worked_out_from_either_side():
    turns = ("server", PING), ("client", MOVE), ("server", FOUR)
    assert read(described(PHASED), *turns, late=True) == ["ping", "move", "score"]
    assert read(described(PHASED), ("server", FOUR), ("server", MOVE), late=True) == ["score", "move"]


def test_a_phase_that_nothing_shows_is_not_guessed():
    (fault,) = read(described(PHASED), ("server", FOUR * 2), late=True)
    assert fault.endswith("10 captured bytes could not be read; they fit several phases, so give --phase")
    for phase, name in ("idle", "rooms"), ("play", "score"):
        assert read(described(PHASED), ("server", FOUR * 2), late=True, phase=phase) == [name] * 2


def test_a_lost_switch_puts_the_other_sides_phase_in_doubt():
    start = ("client", HELLO), ("server", FOUR + PING[:2]), ("client", JOIN, "lost")
    gap = "the capture misses 4 bytes at byte 4 of the stream"
    found = read(described(PHASED), *start, ("server", PING[2:] + FOUR + MOVE))
    assert found == ["hello", "rooms", "ping", "score", "move", gap]
    *found, doubt = read(described(PHASED), *start, ("server", PING[2:] + FOUR))
    assert found == ["hello", "rooms", "ping", gap]
    assert doubt.startswith("the other side's loss leaves the state in doubt at byte 9")


def test_a_loss_that_cannot_switch_the_phase_raises_no_doubt():
    turns = ("client", HELLO), ("server", PING, "lost"), ("server", FOUR)
    assert read(described(PHASED), *turns)[2:] == ["rooms"]


def test_every_command_takes_the_phase_and_an_export_keeps_the_late_start(tmp_path):
    spec, capture, plain = tmp_path / "spec.xml", tmp_path / "capture", tmp_path / "plain"
    spec.write_text(PHASED)
    tcp = Tcp()
    capture.write_bytes(pcap([tcp.send("server", FOUR)]))
    for name, *options in ["decode"], ["explain"], ["survey"], ["check", "--against"]:
        assert run("wirebook", name, spec, *options, capture, "--phase", "play").returncode == 0
    capture.write_bytes(pcap([tcp.send("server", FOUR), tcp.send("server", MOVE)]))
    for lines in decoded(spec, capture, "--export", plain), decoded(spec, plain):
        assert [line["message"] for line in lines] == ["score", "move"]


class Flip(Transform):
    def read_frame(self, origin, frame):
        return frame[:7] + bytes(byte ^ 255 for byte in frame[7:])


class Counting(Flip):
    count = 0


def test_a_transform_without_state_is_read_past_a_loss_and_another_is_not():
    flipped = "client", Flip().read_frame("client", REQUEST)
    turns = flipped, (*flipped, "lost"), flipped
    assert read(MODBUS, *turns, transform=Flip)[2:] == ["read_holding_registers"]
    assert read(MODBUS, *turns, transform=Counting)[1:] == [
        "the capture misses 12 bytes at byte 12 of the stream; "
        "the transform has state, so nothing after that can be read"
    ]


def test_kgs_without_its_handshake_is_read_only_on_the_users_word():
    vector, kgs = kgs_vectors("streams")[0], compile_spec("kgs")
    capture = pcap(kgs_packets(vector, 40000)[2:])
    assert ["the transform has state" in str(each.message) for each in Source(kgs, opened(capture))] == [
        True
    ] * 2
    found = Source(kgs, opened(capture), assumed=Assumptions(midstream=True))
    assert [each.frame.hex() for each in found] == vector["client_frames"] + vector["server_frames"]


@pytest.mark.parametrize("seed", range(3))
def test_large_frames_are_found_after_a_large_one_has_lost_its_head(seed):
    def segments():
        frame = b"\x30\x80\xb5\x18" + b"\0\x0acamera/one" + random.randbytes(400_000 - 12)
        return [("server", frame[at : at + 1460]) for at in range(0, len(frame), 1460)]

    random = Random(seed)
    assert read(MQTT, *segments()[1:], *segments(), *segments(), late=True)[1:] == ["publish"] * 2


def test_a_long_stream_of_noise_is_mostly_passed_over_and_frames_after_it_are_found(monkeypatch):
    places, may_start = [], search.Search._may_start
    monkeypatch.setattr(search.Search, "_may_start", lambda *given: places.append(1) or may_start(*given))
    noise = Random(1).randbytes(1_000_000)
    turns = [("client", noise[at : at + 1000]) for at in range(0, len(noise), 1000)]
    fault, *found = read(MODBUS, *turns, *TURNS, late=True)
    assert ("1000000 captured bytes" in fault, len(found)) == (True, 2)
    assert len(places) < 400_000
