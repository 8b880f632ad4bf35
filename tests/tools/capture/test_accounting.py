"""Every packet is read, or counted under a reason."""

import struct

import pytest

from tests.support import protocol, run
from tests.tools.capture import wrappers as w
from tests.tools.capture.packets import PORT, V4, Tcp, ip, opened, pcap, streams, udp
from wirebook.tools.capture.files import CaptureError, read_packets
from wirebook.tools.capture.flows import Selection
from wirebook.tools.capture.streams import Streams

DATAGRAM = udp(b"data")


def accounted(packets, link_type=101, port=PORT):
    reader = Streams(Selection(("tcp", "udp"), (), port))
    found = list(reader.read(read_packets(opened(pcap(packets, link_type)))))
    faults = [str(each) for each in found if isinstance(each, CaptureError)]
    return reader.account, faults, [each.content for each in found if not isinstance(each, CaptureError)]


def nested(depth):
    return DATAGRAM if not depth else ip(w.OUTER, 4, nested(depth - 1))


@pytest.mark.parametrize(
    ("link_type", "packet", "line"),
    [
        (1, w.frame("0806", bytes(28)), "left out: packets that hold neither TCP nor UDP (ARP ×2)"),
        (1, w.frame("0026", b"\x42\x42\x03"), "left out: packets that hold neither TCP nor UDP (spanning"),
        (101, ip(V4, 1, DATAGRAM), "left out: packets that hold neither TCP nor UDP (ICMP ×2)"),
        (101, udp(b"", ports=(50000, 53)), "left out: packets that are other traffic (UDP port 53 ×2)"),
        (9, b"\xc0\x21\x09", "left out: packets that hold neither TCP nor UDP (PPP control ×2)"),
        (105, w.wifi(b"", kind=0x80), "left out: packets that hold neither TCP nor UDP (Wi-Fi without"),
        (127, w.radiotap(w.wifi(w.snap(DATAGRAM)), 0x40), "left out: packets that failed the radio's"),
        (105, w.wifi(w.snap(DATAGRAM), flags=0x41), "not opened: packets that are encrypted (Wi-Fi ×2)"),
        (101, ip(V4, 50, DATAGRAM), "not opened: packets that are encrypted (IPsec ×2)"),
        (101, ip(V4, 115, DATAGRAM), "does not open (IP protocol 115 ×2)"),
        (1, w.frame("22f3", DATAGRAM), "does not open (EtherType 0x22f3 ×2)"),
        (1, w.frame("8847", w.mpls(bytes(40))), "does not open (MPLS pseudowire ×2)"),
        (9, b"\x00\xfd" + DATAGRAM, "does not open (PPP protocol 0x00fd ×2)"),
        (101, b"\x44" + DATAGRAM[1:], "not opened: packets that have a damaged header"),
        (101, w.gre("b000 0800", b""), "not opened: packets that are cut off inside their headers"),
        (101, nested(40), "not opened: packets that have more than 32 headers"),
    ],
)
def test_a_skipped_packet_has_its_reason_and_is_a_fault_if_it_might_matter(link_type, packet, line):
    account, faults, _ = accounted([packet] * 2, link_type)
    total, counted = account.lines()
    assert (total, counted[:4]) == ("packets read:     0 of 2", "  2 ")
    assert line in counted
    assert len(faults) == (1 if "left out" in line else 2)  # one says that nothing was found


def test_fragments_of_a_tunnel_are_joined_and_all_counted():
    def in_two(packet):
        payload = b"\0\0\x08\0" + packet
        return [ip(w.OUTER, 47, payload[:16], 0x2000), ip(w.OUTER, 47, payload[16:], 2)]

    account, faults, contents = accounted(in_two(DATAGRAM) + in_two(udp(b"other", ports=(50001, 53))))
    assert (contents, faults, account.read, account.skipped) == ([b"data"], [], 2, {"are other traffic": 2})


def test_a_tunnels_port_is_no_tunnel_for_a_protocol_that_uses_it():
    packet = w.WRAPPERS["vxlan"][1](DATAGRAM)
    assert accounted([packet], port=4789)[2] == [packet[28:]]


def test_what_tshark_cannot_read_without_help():
    for link_type, packet in [
        (239, w.nflog(">", DATAGRAM)),  # from a machine of the other byte order
        (1, w.frame("8847", w.mpls(w.inner(DATAGRAM, b"\x45" * 12)))),  # the address looks like IPv4
    ]:
        assert accounted([packet], link_type)[2] == [b"data"]


def test_pppoes_length_wins_over_an_ip_length_that_counts_padding():
    tcp = Tcp()
    packets = [w.frame("8864", w.pppoe(packet)) for packet in tcp.talk(("client", b"data"))]
    padded = bytearray(w.frame("8864", w.pppoe(tcp.send("server", at=0))) + bytes(6))
    struct.pack_into(">H", padded, 24, 46)
    assert streams(pcap([*packets[:3], bytes(padded), *packets[3:]], 1)) == ({(1, "client"): b"data"}, [])


def test_a_datagram_counts_once_if_seen_in_and_out_of_a_tunnel_or_retried_by_radio():
    assert accounted([w.WRAPPERS["vxlan"][1](DATAGRAM), DATAGRAM])[2] == [b"data"]
    for flags, count in [((1, 9), 1), ((9, 9), 1), ((1, 2), 1), ((1, 1), 2)]:
        assert len(accounted([w.wifi(w.snap(DATAGRAM), flags=each) for each in flags], 105)[2]) == count


@pytest.mark.parametrize(
    ("other", "status", "share"),
    [
        (udp(b"x", ports=(50001, 53)), 0, "1 of 1 (100%)"),
        (ip(V4, 50, bytes(9)), 1, "1 of the 1 that could be read"),
        (udp(b"x", "server", ports=(50000, 7001)), 1, "1 of the 1 that could be read"),
    ],
)
def test_the_commands_tell_and_claim_no_whole_that_they_have_not_seen(tmp_path, other, status, share):
    message = '<message name="m" origin="both"><member name="d" type="bytes"/></message>'
    (tmp_path / "spec.xml").write_text(protocol(message, f'transport="udp" port="{PORT}"'))
    (tmp_path / "capture").write_bytes(pcap([DATAGRAM, other]))
    check = run("wirebook", "check", "spec.xml", "--against", "capture", cwd=tmp_path)
    decode = run("wirebook", "decode", "spec.xml", "capture", cwd=tmp_path)
    assert (check.returncode, decode.returncode) == (status, status)
    assert f"frames explained: {share}\n" in check.stdout
    assert decode.stderr.startswith("packets read:     1 of 2\n  1 ")
    assert decode.stderr in check.stdout
