"""examples/mavlink_signing.py, against pymavlink."""

import socket
from contextlib import contextmanager

import pytest
from pymavlink.mavutil import mavfile

import wirebook
from examples.mavlink_signing import STEPS_A_SECOND, Refused, Signer
from tests.importers.pymavlink_oracle import DIALECTS, oracle
from tests.terminals import line, read_exactly

KEY, MINUTE = bytes(range(32)), 60 * STEPS_A_SECOND
mav = wirebook.load(DIALECTS / "minimal.xml")
BEAT = mav.client.Heartbeat(type=6, autopilot=8, base_mode=0, custom_mode=0, system_status=4)


def vehicle(key=KEY, ahead=0, link_id=0):
    """It raises for any frame that is not well signed."""
    holder = mavfile(None, "")
    holder.mav = link = oracle("common").MAVLink(None, 1, 1)
    holder.setup_signing(key, sign_outgoing=bool(key), link_id=link_id)
    link.signing.timestamp += ahead
    return link


def beat_of(link, **options):
    return link.heartbeat_encode(2, 3, 81, 0, 4).pack(link, **options)


def extended(link):
    """With bytes that no field holds, so that encoding its message would not give them back."""
    beat = link.heartbeat_encode(2, 3, 81, 0, 4)
    return beat._pack(link, beat.crc_extra, beat_of(link)[10:19] + b"an extension")


@contextmanager
def connected(transport):
    """Our connection, and how its peer reads so many bytes and writes."""
    if transport == "serial":
        with line() as (name, far), wirebook.connect_serial_blocking(mav, name) as link:
            yield link, lambda size: read_exactly(far, size), far.write
        return
    with socket.socket(type=socket.SOCK_STREAM if transport == "tcp" else socket.SOCK_DGRAM) as server:
        server.settimeout(60)
        server.bind(("127.0.0.1", 0))
        if transport == "tcp":
            server.listen()
        with wirebook.connect_blocking(mav, port=server.getsockname()[1], transport=transport) as link:
            if transport == "udp":
                link.send(BEAT)
                server.connect(server.recvfrom(300)[1])
            with server.accept()[0] if transport == "tcp" else server as far:
                yield link, lambda size: far.recv(size, socket.MSG_WAITALL), far.send


def verdict(signer, frame):
    try:
        return signer.verify(frame) or "good"
    except Refused as refusal:
        return str(refusal)


@pytest.mark.parametrize("transport", ["udp", "tcp", "serial"])
def test_signed_frames_pass_both_ways_and_no_others(transport):
    signer, peer = Signer(mav, KEY), vehicle()
    with connected(transport) as (link, read, write):
        for count in range(258):
            link.send(frame := signer.sign(BEAT))
            heard = peer.parse_char(read(len(frame)))
            assert (heard.get_signed(), heard.get_seq(), heard.type) == (True, count % 256, 6)
        cases = [
            (first := beat_of(peer), "good"),
            (first, "it is a replay"),
            (beat_of(vehicle(bytes(32), ahead=60 * MINUTE)), "its signature does not match"),
            (beat_of(vehicle(None)), "it is not signed"),
            (beat_of(vehicle(None), force_mavlink1=True), "it is not signed"),
            (beat_of(vehicle(ahead=-2 * MINUTE, link_id=1)), "it is over a minute old"),
            (beat_of(vehicle(ahead=-MINUTE // 10, link_id=2)), "good"),
            (beat_of(peer), "good"),
            (extended(peer), "good"),
        ]
        noise = b"" if transport == "udp" else b"\xfe\0boot"
        for frame, _ in cases:
            write(noise + frame)
        assert [link.receive(60) and verdict(signer, link.frame) for _ in cases] == [
            each for _, each in cases
        ]
        assert link.skipped == len(noise) * len(cases)
        write(peer.attitude_encode(1, 2, 3, 4, 5, 6, 7).pack(peer) + beat_of(peer))
        assert isinstance(link.receive(60), wirebook.Unknown)
        assert verdict(signer, link.frame) == "good"


def test_it_catches_up_with_a_peer_whose_clock_is_ahead():
    signer, peer = Signer(mav, KEY), vehicle(ahead=10 * MINUTE)
    with pytest.raises(Exception, match="Invalid signature"):
        peer.decode(bytearray(signer.sign(BEAT)))
    signer.verify(beat_of(peer))
    assert peer.decode(bytearray(signer.sign(BEAT))).get_signed()
