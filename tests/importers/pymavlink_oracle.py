"""Sets a codec against pymavlink. Run as a module, it does so for every dialect that pymavlink ships."""

import importlib
import math
import random
import string
import struct
from pathlib import Path

import pymavlink

import wirebook

DIALECTS = Path(pymavlink.__file__).parent / "dialects" / "v20"
KEY = bytes(range(32))


def oracle(dialect, version=2):
    return importlib.import_module(f"pymavlink.dialects.v{version}0.{dialect}")


def random_message(cls, rng):
    def item(type):
        if rng.random() < 0.3:  # so that zeros are cut
            return 0
        if type in ("float", "double"):
            return struct.unpack("f", struct.pack("f", rng.uniform(-1e6, 1e6)))[0]
        bits = int(type.strip("uint_"))
        return rng.getrandbits(rng.choice([2, bits])) - (0 if type[0] == "u" else 1 << bits - 1)

    def value(name, type):
        count = cls.array_lengths[cls.ordered_fieldnames.index(name)]
        if type == "char":
            return "".join(rng.choices(string.ascii_letters, k=rng.randint(not count, count or 1))).encode()
        return [item(type) for _ in range(count)] if count > 1 else item(type)

    return cls(*map(value, cls.fieldnames, cls.fieldtypes))


def assert_same(codec, ours, theirs):
    assert codec.CODEC.kinds[type(ours)].name == theirs.get_type()
    header = theirs.get_seq(), theirs.get_srcSystem(), theirs.get_srcComponent()
    assert (ours.packet_seq, ours.sysid, ours.compid) == header
    attributes = {slot.name: slot.attribute for slot in codec.CODEC.records[type(ours)]}
    for name in theirs.get_fieldnames():
        mine, wanted = getattr(ours, attributes[name]), getattr(theirs, name)
        is_nan = isinstance(wanted, float) and math.isnan(wanted) and math.isnan(mine)
        assert mine in (wanted, [wanted]) or is_nan, (theirs.get_type(), name)


def check_dialect(dialect, rounds):
    """Every message in MAVLink 2, signed too, and in MAVLink 1 with and without extensions. Gives a count."""
    codec, rng, frames = wirebook.load(DIALECTS / f"{dialect}.xml"), random.Random(1), 0
    assert {kind.id for kind in codec.CODEC.server.kinds} == oracle(dialect).mavlink_map.keys()
    for version, is_signed, is_forced in [
        (2, False, False),
        (2, True, False),
        (1, False, False),
        (2, False, True),
    ]:
        module = oracle(dialect, version)
        link, reader = module.MAVLink(None, 7, 9), oracle(dialect).MAVLink(None)
        link.signing.secret_key, link.signing.sign_outgoing = KEY, is_signed
        for id, cls in module.mavlink_map.items():
            for _ in range(0 if is_forced and id > 255 else rounds):
                link.seq = rng.randrange(256)
                frame = random_message(cls, rng).pack(link, force_mavlink1=is_forced)
                ours = codec.server.decode(frame)
                assert_same(codec, ours, reader.decode(bytearray(frame)))
                again = codec.encode(ours)
                # pymavlink 2 gives a MAVLink 1 frame its extensions even if they are all zero.
                assert again == frame or (is_forced and codec.server.decode(again) == ours), cls.msgname
                frames += 1
    return frames


if __name__ == "__main__":
    for path in sorted(DIALECTS.glob("*.xml")):
        print(
            path.stem, len(oracle(path.stem).mavlink_map), "messages,", check_dialect(path.stem, 5), "frames"
        )
