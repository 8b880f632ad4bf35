"""The C codec does as the Python codec does: on bundled and random descriptions, and on damaged frames."""

import os
import random

import pytest

from tests.damage import damaged
from tests.generate.c.agreement import decoding, receiving
from tests.generate.c.programs import Program
from tests.generate.python.test_properties import samples_of
from tests.random_descriptions import sound_description
from tests.support import kgs_vectors, protocol
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_bytes, compile_spec

SEEDS = range(*map(int, os.environ.get("C_SEEDS", "0 6").split()))
"""Outside CI, `C_SEEDS="100 400"` tries more."""


def run(program, checks, folder):
    program.run(folder)
    for check in checks:
        check()


def sample_checks(protocol, seed):
    rng, compiled, frames = random.Random(seed), protocol.compiled, {}
    for message, sample in samples_of(compiled, seed):
        origin, state = message.origin, compiled.codec.state(message.phases[0])
        frames.setdefault(origin, []).append(sample.frame)
        yield decoding(protocol, origin, sample.frame, state, by_value=True)
        yield from (decoding(protocol, origin, damaged(sample.frame, rng), state) for _ in range(12))
    for origin, own in frames.items():
        framing = compiled.codec.framing(origin)
        if (framing.measure or framing.scan) and not compiled.transform:
            for step in (1, 3, 1000) * 3:
                chosen = [
                    damaged(each, rng) if rng.random() < 0.2 else each for each in rng.choices(own, k=6)
                ]
                yield receiving(protocol, origin, b"".join(chosen), "tcp", step)


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("description", [sound_description, tangled_description])
def test_random_descriptions(description, tmp_path):
    program = Program()
    checks = [check for seed in SEEDS for check in sample_checks(program.add(description(seed)[1]), seed)]
    assert len(checks) > 50 * len(SEEDS)
    run(program, checks, tmp_path)


def test_real_protocols(tmp_path):
    program, specs = Program(), ["dns", "websocket"]
    run(
        program,
        [check for spec in specs for check in sample_checks(program.add(compile_spec(spec)), 0)],
        tmp_path,
    )


def test_all_kgs_vectors(tmp_path):
    """Python's own tests hold its codec to the vectors' fields."""
    program, rng, checks = Program(), random.Random(0), []
    kgs = program.add(compile_spec("kgs"))
    for vector in kgs_vectors():
        frame = bytes.fromhex(vector["frame"])
        checks.append(decoding(kgs, vector["origin"], frame, by_value=True))
        checks.append(decoding(kgs, vector["origin"], damaged(frame, rng)))
    run(program, checks, tmp_path)


EDGES = [0, 1, 2, 31, 32, 63, 64, 65, 2**31, 2**32 - 1, 2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1]
OPERATORS = ["+", "-", "*", "//", "%", "&amp;", "|", "^", "&lt;&lt;", ">>", "&lt;", "==", "and", "or"]


def test_arithmetic_has_pythons_meaning_at_the_edges_of_every_type(tmp_path):
    """The result's remainder is the size of some bytes, so that the error's offset gives it away."""
    rng, messages = random.Random(0), []
    pairs = [("u64", "i64"), ("i64", "u64"), ("u64", "u64"), ("i32", "i32"), ("u32", "i8"), ("i8", "u8")]
    cases = [(operator, *pair) for operator in OPERATORS for pair in pairs]
    for id, (operator, left, right) in enumerate(cases):
        messages.append(f"""<message name="m{id}" origin="client" id="{id}">
            <member name="a" type="{left}"/> <member name="b" type="{right}"/>
            <padding size="(a {operator} b) % 61"/> <padding size="(a {operator} b) &amp; 3"/>
          </message>""")
    frame = '<frame><member name="id" type="u8" selects="message"/><body/></frame>'
    text = protocol(frame + "".join(messages), 'transport="udp" byte-order="big"')
    program, checks = Program(), []
    own = program.add(compile_bytes(text.encode(), "edges.xml"))
    for id, (_, *types) in enumerate(cases):
        for _ in range(60):
            sizes = [int(type[1:]) // 8 for type in types]
            numbers = [
                rng.choice([*EDGES, rng.getrandbits(64), 1 << 8 * size - 1]) % 256**size for size in sizes
            ]
            data = b"".join(number.to_bytes(size) for number, size in zip(numbers, sizes, strict=True))
            checks.append(decoding(own, "client", bytes([id]) + data + bytes(70)))
    run(program, checks, tmp_path)
