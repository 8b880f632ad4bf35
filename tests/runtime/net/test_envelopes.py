"""Devices with envelopes, both ways. The bytes on the line are worked out from each standard."""

import binascii

import pytest

import wirebook
from tests.conformance.suite import BY_NAME
from tests.runtime.net.support import outcomes, splits
from tests.support import DATA
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.reference import page_of

READING = bytes.fromhex("01 6608 0000 0100")
CRC = binascii.crc_hqx(READING, 0xFFFF).to_bytes(2, "little").hex()

LINES = {
    "cobs_sensor": (
        "server",
        f"04 016608 01 02 01 03 {CRC} 00",
        "reading",
        {"temperature": 21.5, "samples": [0, 1]},
    ),
    "slip_loader": (
        "client",
        "c0 00 0a 0400 00000000 dbdcdbdd0060 c0",
        "read_register",
        {"value": 0, "address": 0x6000DBC0},
    ),
    "hdlc_link": (
        "client",
        "7e ff7d23 c021 7d21 7d21 7d207d24 d1b5 7e",
        "link_control",
        {"code": 1, "identifier": 1, "data": ""},
    ),
    "rtcm3": (
        "server",
        "d30013 3ed7d30202980edeef34b4bd62ac0941986f33 360b98",
        "station_position",
        {
            "station": 2003,
            "itrf_year": 0,
            "gps": True,
            "glonass": False,
            "galileo": False,
            "is_virtual": False,
        }
        | {
            "x": 1114104.5999,
            "one_oscillator": False,
            "y": -4850729.7108,
            "quarter_cycle": 0,
            "z": 3975521.4643,
        },
    ),
}


@pytest.mark.parametrize("name", LINES)
def test_a_device_is_read_and_written(name):
    origin, line, kind, fields = LINES[name]
    module, data = wirebook.load(DATA / "descriptions" / f"{name}.xml"), bytes.fromhex(line)
    message = module.from_json({"origin": origin, "message": kind, "fields": fields})
    sender = wirebook.Connection(module, origin)
    sender.send(message)
    assert sender.data_to_send() == data
    for pieces in splits(data * 2):
        receiver = wirebook.Connection(module, "client" if origin == "server" else "server")
        assert outcomes(receiver, pieces) == [message, message]


def test_cobs_is_written_as_its_paper_has_it():
    case = BY_NAME["COBS"]
    for stream in case.streams[:2]:
        sender = wirebook.Connection.client(case.compiled.module)
        for frame in stream.frames:
            sender.send(frame.data)
        assert sender.data_to_send() == stream.data


@pytest.mark.parametrize(
    ("envelope", "frame", "words"),
    [
        ("prefix='u8'", bytes(256), "the limit is 255"),
        ("delimiter='10'", b"a\nb", "holds its envelope's delimiter"),
        ("stuffing='slip'", b"", "no bytes"),
    ],
)
def test_a_frame_that_the_envelope_cannot_carry_is_refused_and_changes_no_phase(envelope, frame, words):
    text = f"""<protocol name="test" transport="tcp"><envelope {envelope}/><phase name="a"/><phase name="b"/>
      <message name="m" origin="client"><member name="d" type="bytes"/><next phase="b"/></message>
    </protocol>"""
    module = compile_bytes(text.encode(), "test.xml").module
    connection = wirebook.Connection.client(module)
    for message in (module.client.M(d=frame), frame):
        with pytest.raises(wirebook.EncodeError, match=words):
            connection.send(message)
    assert (connection.phase, connection.data_to_send()) == ("a", b"")


def test_the_reference_says_how_frames_are_carried():
    page = page_of(BY_NAME["SLIP"].compiled)
    assert "between c0 and c0, with c0 as db dc, db as db dd" in page
