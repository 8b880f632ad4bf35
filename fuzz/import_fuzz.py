"""Any MAVLink or DBC file gives faults or a working codec, and any log gives frames and faults.

A DBC file is forgiven whatever it holds, so its only fault is to have no message.
"""

import io
import random
import re
import sys

import atheris

with atheris.instrument_imports(include=["wirebook.importers", "wirebook.tools.logs", "wirebook.lowering"]):
    from tests.laws import check_bytes
    from tests.support import DATA
    from wirebook import CaptureError, DecodeError, DescriptionError
    from wirebook.compiler.compiled import compile_bytes, compile_spec
    from wirebook.tools.convert import convert
    from wirebook.tools.logs.formats import log_in
    from wirebook.tools.traffic.source import Source

TRACTOR, ROVER = DATA / "dbc" / "tractor.dbc", DATA / "mavlink" / "rover.xml"
HEARTBEAT = bytes.fromhex("00060a24181e4000 fd0900000001010000000400000002035104037bae")
# The first byte of an input says which of these it is.
SEEDS = [
    ("a.dbc", TRACTOR.read_bytes()),
    ("a.xml", (DATA / "mavlink" / "core.xml").read_bytes()),
    ("a.xml", ROVER.read_bytes().replace(b"<include>core.xml</include>", b"")),
    ("a.log", (DATA / "dbc" / "field.log").read_bytes() + b" can0  200   [4]  07 12 34 01\n"),
    ("a.tlog", HEARTBEAT * 4),
]
WORD = re.compile(rb"[\w.+-]+")
ODD = [
    b"0",
    b"-1",
    b"63",
    b"64",
    b"65",
    b"512",
    b"1e29",
    b"1e-29",
    b"1e999",
    b"9" * 25,
    b"x" * 120,
    b"M",
    b"m1M",
]


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    if len(data) < 20 or rng.random() < 0.05:
        return bytes([kind := rng.randrange(len(SEEDS))]) + SEEDS[kind][1]
    if not (words := list(WORD.finditer(data, 1))) or rng.random() < 0.3:
        return data[:1] + atheris.Mutate(data[1:], max_size - 1)
    old, new = rng.choice(words), rng.choice([rng.choice(words)[0], rng.choice(ODD)])
    return (data[: old.start()] + new + data[old.end() :])[:max_size]


def check_description(data, name):
    try:
        compiled = compile_bytes(data, name)
    except DescriptionError as error:
        assert name != "a.dbc" or "describes no message" in str(error), str(error)
        return
    for kind in compiled.codec.client.kinds if name == "a.dbc" else ():
        try:
            compiled.codec.server.decode(kind.id.to_bytes(4) + b"\x40" + bytes(67))
        except DecodeError as error:
            assert error.code == "imprecise", str(error)  # as with an offset of 1e25
    check_bytes(compiled.codec, "client", HEARTBEAT[8:])
    compile_bytes(convert(compiled).encode(), "converted.xml")


def check_log(data, name):
    compiled = compile_spec(ROVER if name == "a.tlog" else TRACTOR)
    try:
        assert list(Source(compiled, log_in(io.BufferedReader(io.BytesIO(data)), name, compiled.codec)))
    except CaptureError as error:
        assert str(error)


def check(data):
    name = SEEDS[sum(data[:1]) % len(SEEDS)][0]
    (check_log if name.endswith("log") else check_description)(data[1:], name)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-timeout=20", "-len_control=0"], check, custom_mutator=mutate)
    atheris.Fuzz()
