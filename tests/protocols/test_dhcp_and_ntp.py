"""The bundled descriptions, against Wireshark's own dissectors."""

import ipaddress
import subprocess
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

import wirebook
from tests.protocols.test_against_tshark import examples
from tests.support import program
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import dhcp, ntp
from wirebook.tools.sampler.sampler import Sampler

DHCP_HEADER = {
    "dhcp.hw.type": "hardware_type",
    "dhcp.hops": "hops",
    "dhcp.id": "transaction",
    "dhcp.flags": "flags",
    "dhcp.ip.client": "client_address",
    "dhcp.ip.your": "your_address",
    "dhcp.ip.server": "next_server",
    "dhcp.ip.relay": "relay_address",
}
NTP_HEADER = {"ntp.flags.li": "leap", "ntp.flags.vn": "version", "ntp.stratum": "stratum"}
NTP_TIMES = {"ntp.reftime": "reference", "ntp.org": "origin", "ntp.rec": "receive", "ntp.xmt": "transmit"}


def dissected(frames, port, capture):
    dump = "".join(f"0000 {frame.hex(' ')}\n" for frame in frames).encode()
    options = {"check": True, "capture_output": True}
    subprocess.run([program("text2pcap"), "-u", f"{port},{port}", "-", capture], input=dump, **options)
    pdml = subprocess.run([program("tshark"), "-r", capture, "-T", "pdml"], env={"TZ": "UTC"}, **options)
    return list(ElementTree.fromstring(pdml.stdout).iter("packet"))


def field(packet, name):
    return packet.find(f".//field[@name='{name}']")


def number(field):
    shown = field.get("show")
    return int(ipaddress.ip_address(shown)) if shown.count(".") == 3 else int(shown, 0)


def check_dhcp(message, packet):
    """Gives how many values of options were compared."""
    for theirs, ours in DHCP_HEADER.items():
        assert number(field(packet, theirs)) == getattr(message, ours), ours
    assert field(packet, "dhcp.hw.mac_addr").get("show") == message.hardware_address.hex(":")
    *options, _end = packet.findall(".//proto[@name='dhcp']/field[@name='dhcp.option.type']")
    compared = 0
    for option, ours in zip(options, message.options, strict=True):
        name = dhcp.to_json(type(message)(transaction=0, hardware_address=b"", options=[ours]))
        name = name["fields"]["options"][0]["case"]
        assert number(option) == (ours.tag if name == "other" else dhcp.Code[name.upper()])
        _size, data, *parts = option.findall("field")
        values = ours.value if isinstance(ours.value, list) else [ours.value]
        if isinstance(ours.value, bytes):
            assert data.get("value") == ours.value.hex()
        elif isinstance(ours.value, str):
            assert parts[0].get("show") == ours.value
        elif isinstance(values[0], int):
            assert list(map(number, parts)) == values, name
        else:
            continue
        compared += 1
    return compared


def check_ntp(message, packet):
    for theirs, ours in NTP_HEADER.items():
        assert number(field(packet, theirs)) == getattr(message, ours), ours
    assert number(field(packet, "ntp.ppoll")) % 256 == message.poll % 256
    assert number(field(packet, "ntp.precision")) % 256 == message.precision % 256
    for theirs, ours in (("rootdelay", message.root_delay), ("rootdispersion", message.root_dispersion)):
        seconds = field(packet, f"ntp.{theirs}").get("showname").split()[-2]
        assert float(seconds) == pytest.approx(ours, abs=1e-6)
    assert field(packet, "ntp.refid").get("value") == message.reference_id.hex()
    for theirs, ours in NTP_TIMES.items():
        seconds, fraction = getattr(message, f"{ours}_seconds"), getattr(message, f"{ours}_fraction")
        if seconds >= 2**31:  # Wireshark takes an earlier one to be after 2036.
            moment = datetime(1900, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
            whole, _, part = field(packet, theirs).get("show").partition(".")
            assert whole.split() == f"{moment:%b} {moment.day}, {moment:%Y %H:%M:%S}".split()
            assert int(part[:9]) / 1e9 == pytest.approx(fraction, abs=2e-9)


def test_tshark_reads_the_dhcp_examples_as_we_do(tmp_path):
    sent = examples("dhcp")
    packets = dissected([frame for _, frame in sent], 67, tmp_path / "dhcp.pcapng")
    counts = [
        check_dhcp(dhcp.CODEC.decode(*each), packet) for each, packet in zip(sent, packets, strict=True)
    ]
    assert counts == [3, 9]


def test_tshark_reads_ntp_as_we_do(tmp_path):
    compiled = compile_spec("ntp")
    sampler = Sampler(compiled.layout, compiled.codec, max_size=48)
    (response,) = sampler.select(["response"], "server")
    sent = examples("ntp")[:2] + [("server", sampler.seeded(response, 0, n).frame) for n in range(20)]
    sent = [(origin, frame) for origin, frame in sent if frame[4] < 0x80]  # Wireshark signs the delay.
    packets = dissected([frame for _, frame in sent], 123, tmp_path / "ntp.pcapng")
    for each, packet in zip(sent, packets, strict=True):
        check_ntp(ntp.CODEC.decode(*each), packet)


def test_a_short_dhcp_frame_is_read_and_written_with_300_bytes():
    (_, frame), _ = examples("dhcp")
    assert len(frame) == 300
    assert dhcp.encode(dhcp.client.decode(frame.rstrip(b"\0"))) == frame


def test_options_in_place_of_the_boot_file_survive_json():
    (_, frame), _ = examples("dhcp")
    frame = frame[:108] + bytes.fromhex("3304 00000e10 ff").ljust(128, b"\0") + frame[236:]
    as_json = dhcp.to_json(dhcp.client.decode(frame))
    assert as_json["fields"]["boot_file"] == {"bytes": "330400000e10ff"}
    assert dhcp.encode(dhcp.from_json(as_json)) == frame


def test_bootp_is_read_but_does_not_hide_bad_options():
    (_, frame), _ = examples("dhcp")
    assert isinstance(dhcp.client.decode(frame[:236] + bytes(64)), dhcp.client.BootpRequest)
    with pytest.raises(wirebook.DecodeError, match="options"):
        dhcp.client.decode(frame[:240] + bytes.fromhex("3502 0101 ff"))


@pytest.mark.parametrize(
    ("trailer", "kinds", "key_id", "digest"),
    [
        ("00000000", [], 0, None),
        ("00000007" + "aa" * 16, [], 7, b"\xaa" * 16),
        ("0104 0024" + "bb" * 32 + "0404 001c" + "cc" * 24, [0x104, 0x404], None, None),
        ("0104 0010" + "bb" * 12 + "00000007" + "aa" * 20, [0x104], 7, b"\xaa" * 20),
    ],
)
def test_what_may_follow_ntps_header(trailer, kinds, key_id, digest):
    """RFC 7822 tells an extension from a digest by the bytes that are left."""
    message = ntp.client.decode(frame := examples("ntp")[0][1] + bytes.fromhex(trailer))
    assert [extension.kind for extension in message.extensions or []] == kinds
    assert (message.key_id, message.digest, ntp.encode(message)) == (key_id, digest, frame)
