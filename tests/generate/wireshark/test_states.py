"""Late starts and their preferences, TLS, and a server that answers from another port."""

import pytest

from tests.tools.capture.packets import Tcp, pcap, udp
from tests.tools.traffic.test_remembered import CONNECT_5, PLAIN_3, PLAIN_5, SUBSCRIBE_5
from wirebook.compiler.compiled import compile_spec

PASSES = pytest.mark.parametrize("passes", [(), ("-2",)], ids=["one pass", "two passes"])
QUERY, READY = b"Q\0\0\0\x0dSELECT 1\0", b"Z\0\0\0\5I"


def late(port, *connections):
    """The packets of connections without a handshake, each a list of turns."""
    each = [(Tcp(ports=(50000 + number, port)), turns) for number, turns in enumerate(connections)]
    return [tcp.send(*turn) for tcp, turns in each for turn in turns]


def shown(tshark, spec, packets, *options, field="_ws.col.Info"):
    name = "mqtt_wb" if spec == "mqtt" else "tftp_wb" if spec == "tftp" else spec
    if not tshark.capture.exists():
        tshark.load(compile_spec(spec)).capture.write_bytes(pcap(packets))
    options = [option.replace("PREFIX", name) for option in options]
    return tshark.column(field.replace("PREFIX", name), "-Y", name, *options)


@PASSES
def test_the_version_is_shown_by_a_frame_or_given_or_not_guessed(tshark, passes):
    packets = late(
        1883,
        [("client", CONNECT_5), ("server", PLAIN_5)],
        [("client", SUBSCRIBE_5), ("server", PLAIN_5)],
        [("server", b"\x30\1?"), ("server", PLAIN_3[:9]), ("server", PLAIN_3[9:])],
        [("server", PLAIN_5)],
    )
    found = shown(tshark, "mqtt", packets, *passes, field="PREFIX.publish.payload")
    assert found == ["6869"] * 3
    notes = shown(tshark, "mqtt", packets, *passes, field="_ws.expert.message")
    assert ["fits several states" in note for note in notes if "Late" in note] == [False, True]


def test_preferences_decide(tshark):
    packets = [*late(1883, [("server", PLAIN_5)]), *Tcp(ports=(40000, 1883)).talk(("server", PLAIN_5))]

    def read(preference, field="PREFIX.publish.payload"):
        return shown(tshark, "mqtt", packets, f"-oPREFIX.{preference}", field=field)

    assert read("remember:version = 5") == ["6869", "006869"]
    assert read("midstream:TRUE", "PREFIX.remembered") == ["version=4"] * 2
    assert "version=256 is no variable with a value" in read("remember:version=256", "_ws.expert.message")[0]


def test_a_phase_is_worked_out_or_given(tshark):
    packets = late(
        5432,
        [("server", b"the end of a row" + READY), ("client", QUERY), ("server", READY)],
        [("client", b"p\0\0\0\7pw\0")],
    )

    def names(*options):
        return [line.split(" ")[0] for line in shown(tshark, "postgresql", packets, *options)]

    assert names() == ["[late", "query", "ready_for_query", "[late"]
    assert names("-oPREFIX.phase:password")[-1] == "password"


@PASSES
def test_the_rest_is_encrypted(tshark, passes):
    turns = ("client", bytes.fromhex("00000008 04d2162f")), ("server", b"S" + READY), ("client", QUERY)
    assert shown(tshark, "postgresql", Tcp(ports=(50000, 5432)).talk(*turns), *passes) == [
        "ssl_request",
        "ssl_accepted; [encrypted with TLS]",
        "[encrypted with TLS]",
    ]


@PASSES
def test_a_transfer_is_followed_to_the_servers_other_port(tshark, passes):
    request, data, ack = b"\0\1a\0octet\0", b"\0\3\0\1hi", b"\0\4\0\1"
    turns = (data, "server", 50001), (request, "client", 69), (data, "server", 50001), (ack, "client", 50001)
    packets = [
        udp(datagram, origin, ports=(50000, port))
        for datagram, origin, port in (*turns, (data, "server", 50002))
    ]
    assert shown(tshark, "tftp", packets, *passes, field="PREFIX.origin") == ["client", "server", "client"]
