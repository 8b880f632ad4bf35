"""tshark shows the values that the Python codec reads, and an error exactly where it raises one."""

import collections
import random

import pytest

from tests.conformance.suite import CASES
from tests.generate.wireshark.tshark import Oracle, described, flow, mutated, samples
from tests.random_descriptions import sound_description
from tests.snippets import members, struct
from tests.support import document_2004, kgs_vectors
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names


def compare(tshark, jobs):
    """`jobs` pair descriptions with their frames. Each frame is a datagram, so that a fault spoils only it.

    Gives how many frames decoded (True) and how many did not.
    """
    packets, expected = [], []
    for number, (compiled, frames) in enumerate(jobs):
        tshark.load(compiled, name=f"job{number}", port=40000 + number, transports=("udp",))
        oracle = Oracle(compiled)
        for origin, frame in frames:
            if frame:  # UDP hands no empty datagram to a dissector
                packets.append((flow("udp", 40000 + number), origin, frame))
                # Damage may make several frames of one.
                expected += [(oracle, origin, part) for part in compiled.codec.framing(origin).split(frame)]
    shown = tshark.record(packets).frames([f"job{number}" for number in range(len(jobs))])
    return collections.Counter(
        oracle.check(fields, origin, frame)
        for fields, (oracle, origin, frame) in zip(shown, expected, strict=True)
    )


def examples_at_the_start(compiled):
    """Those that need no earlier frame, as a datagram by itself is read in the first state."""
    first = [m for m in compiled.layout.messages if m.phases[0] in (None, *compiled.layout.phases[:1])]
    return [(m.origin, example.frame) for m in first for example in m.examples if not example.remembered]


def test_every_example_of_the_bundled_descriptions(tshark):
    jobs = [(compiled, examples_at_the_start(compiled)) for compiled in map(compile_spec, bundled_names())]
    assert compare(tshark, jobs) == {True: sum(len(frames) for _, frames in jobs)}


@pytest.mark.parametrize("spec", [lambda: "kgs", lambda: document_2004("1.78")], ids=["ours", "2004"])
def test_every_kgs_vector(tshark, spec):
    frames = [(vector["origin"], bytes.fromhex(vector["frame"])) for vector in kgs_vectors()]
    assert compare(tshark, [(compile_spec(spec()), frames)]) == {True: 454}


def check_samples_and_mutations(tshark, descriptions, count):
    jobs = [(compiled, samples(compiled, count)) for compiled in descriptions]
    total = sum(len(frames) for _, frames in jobs)
    decoded = compare(tshark, [(compiled, [*frames, *mutated(frames * 3)]) for compiled, frames in jobs])
    assert decoded[True] > total
    assert decoded[False] > total


def test_samples_and_mutations_of_real_protocols(tshark):
    specs = bundled_names()
    check_samples_and_mutations(tshark, map(compile_spec, specs), 2)


def test_samples_and_mutations_of_the_conformance_suite(tshark):
    check_samples_and_mutations(tshark, (case.compiled for case in CASES), 4)


def test_samples_and_mutations_of_random_descriptions(tshark):
    check_samples_and_mutations(tshark, (sound_description(seed)[1] for seed in range(50)), 3)


def test_samples_and_mutations_of_tangled_descriptions(tshark):
    check_samples_and_mutations(tshark, (tangled_description(seed)[1] for seed in range(60)), 3)


def test_numbers_of_every_width_and_order(tshark):
    def message(id, **types):
        return f'<message name="m{id}" origin="client" id="{id}">{members(**types)}</message>'

    messages = [
        message(
            bits,
            **{
                f"{sign}_{order}": f'{sign}{bits} bit-order="{order}" count="3"'
                for sign in "ui"
                for order in ("low", "high")
            },
            little=f'i{-(-bits // 8) * 8} byte-order="little"',
            varint=f'i{bits} encoding="varint"',
            zigzag=f'i{bits} encoding="zigzag"',
        )
        for bits in range(1, 65)
    ]
    frame = '<frame><member name="id" type="u8" selects="message"/><body/></frame>'
    compiled = described(frame + "".join(messages))
    assert compare(tshark, [(compiled, samples(compiled, 3))]) == {True: 64 * 3}


def test_wide_fixed_point_is_refused_where_python_refuses_it(tshark):
    rng = random.Random(1)
    frames = [
        ("client", (rng.getrandbits(rng.randint(50, 56)) << rng.randrange(9)).to_bytes(8)) for _ in range(150)
    ]
    types = ['u64 multiplier="1000"', 'i64 multiplier="3"', 'i64 multiplier="10000000000000000001"']
    types += ['u64 scale="-0.3" offset="1e6"', 'i64 scale="1e30"']
    jobs = [
        (described(f'<message name="m" origin="client">{members(n=type)}</message>'), frames)
        for type in types
    ]
    assert min(compare(tshark, jobs).values()) > 50


def test_recursion_stops_at_the_same_depth(tshark):
    node = struct("node", children='node count-prefix="u8"')
    compiled = described(f'{node}<message name="m" origin="client">{members(top="node")}</message>')
    frames = [("client", b"\1" * (depth - 1) + b"\0") for depth in (100, 101, 5000)]
    assert compare(tshark, [(compiled, frames)]) == {True: 1, False: 2}


def test_text_in_a_header_that_fails_before_its_id(tshark):
    header = members(name='text encoding="utf-16le" size="2"', id='u8 selects="message"')
    compiled = described(f'<frame>{header}<body/></frame><message name="m" origin="client" id="1"/>')
    assert compare(tshark, [(compiled, [("client", b"\xe7\0"), ("client", b"\xe7\xd8")])]) == {False: 2}


def test_addresses(tshark):
    hints = {"ipv4": 4, "ipv6": 16, "mac": 6, "uuid": 16}
    fixed = members(**{hint: f'bytes size="{size}" display="{hint}"' for hint, size in hints.items()})
    others = members(
        host='u32 display="ipv4" byte-order="little"', card='u48 display="mac"', any='bytes display="ipv4"'
    )
    compiled = described(f'<message name="m" origin="client">{fixed}{others}</message>')
    assert compare(tshark, [(compiled, samples(compiled, 20))]) == {True: 20}
