"""Against pyubx2."""

import io
from random import Random

import pytest
from pyubx2 import UBXMessage, UBXReader

import wirebook
from wirebook.protocols import ubx

NAV = [kind for kind in ubx.CODEC.server.kinds if kind.name.startswith("nav_")]
LISTS = {"nav_sat": (5, 8, 12), "nav_svinfo": (4, 8, 12), "nav_orb": (5, 8, 6)}
"""Where the count is, and the sizes of the head and of an item."""
ALIASES = {"second": "sec", "gpsfixOK": "gpsFixOk"}
COUNTS = "numCh", "numSvs", "numSv"


def flattened(record, suffix=""):
    """With pyubx2's names for the members of a list's items: `cno_01`."""
    values = {}
    for slot in ubx.CODEC.records[type(record)]:
        value = getattr(record, slot.attribute)
        if isinstance(value, list):
            for number, item in enumerate(value, 1):
                values |= flattened(item, f"_{number:02}")
        else:
            values[slot.name + suffix] = value
    return values


def compare(frame):
    """Gives the number of values that were compared."""
    ours = flattened(ubx.server.decode(frame))
    theirs = {
        ALIASES.get(name, name): value
        for name, value in vars(UBXReader.parse(frame)).items()
        if not name.startswith(("_", "reserved")) and name not in COUNTS
    }
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, rel=1e-12, abs=1e-9)
    return len(theirs)


@pytest.mark.parametrize("kind", NAV, ids=lambda kind: kind.name)
def test_random_payloads_have_the_same_values(kind):
    random, id = Random(kind.name), kind.id.to_bytes(2, "big")
    for _ in range(5):
        if kind.name in LISTS:
            at, head, item = LISTS[kind.name]
            payload = bytearray(random.randbytes(head + 3 * item))
            payload[at] = 3
        else:
            payload = random.randbytes(len(UBXMessage(id[:1], id[1:], 0, iTOW=0).payload))
        assert compare(UBXMessage(id[:1], id[1:], 0, payload=bytes(payload)).serialize())


def test_what_we_send_is_read_by_pyubx2():
    connection = wirebook.Connection.client(ubx)
    connection.send(ubx.client.CfgRate(measRate=200))
    connection.send(ubx.client.CfgMsg(message=ubx.MessageId.NAV_PVT, rates=[0, 1, 0, 0, 0, 0]))
    rate, wanted = (parsed for _, parsed in UBXReader(io.BytesIO(connection.data_to_send()), msgmode=1))
    assert (rate.measRate, wanted.msgClass, wanted.msgID, wanted.rateUART1) == (200, 1, 7, 1)


def test_a_wrong_checksum_is_refused():
    frame = bytes.fromhex("b56210021400e803000008100000fbffff102c010011e70300005acf")
    assert ubx.server.decode(frame).id == 0x1002
    with pytest.raises(wirebook.DecodeError, match="checksum"):
        ubx.server.decode(frame[:-1] + b"\0")
