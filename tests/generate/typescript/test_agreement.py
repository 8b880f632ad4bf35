"""JavaScript agrees with Python, down to the words of a decoding error, on good frames and damaged ones.

For a longer run: `SEEDS="0 2000" pytest tests/generate/typescript/test_agreement.py`.
"""

import itertools
import json
import os
import random
import re
from contextlib import suppress
from types import SimpleNamespace
from xml.sax.saxutils import quoteattr

import pytest

import wirebook
from tests.conformance.suite import CASES, same_json
from tests.generate.python.test_properties import damaged
from tests.generate.typescript.node import run_steps
from tests.random_descriptions import sound_description
from tests.runtime.net import test_noise
from tests.snippets import members, one_message
from tests.support import DATA, kgs_vectors
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler

SEEDS = range(*map(int, os.environ.get("SEEDS", "0 20").split()))
ODD_JSON = [None, 0, 1, 2, -1, 255, 256, "1180591620717411303424", 1.5, "", "a", "00", "0a", "\0", "\ud800"]
ODD_JSON += [[], [0], [1, 2], [""], [None], {}]


def outcome(step, *arguments):
    try:
        return step(*arguments)
    except wirebook.DecodeError as error:
        return {"error": {"code": error.code, "path": error.path, "offset": error.offset, "text": str(error)}}
    except wirebook.EncodeError as error:  # Its words may name Python's types.
        return {"error": {"code": error.code, "path": error.path}}


def line_of(codec, message, origin):
    """In Python a message that the sides share does not know who sent it."""
    return codec.to_json(message) | {"origin": origin}


# Each of these does what its namesake in programs/steps.js does.


def decode(codec, origin, hex, when):
    state = codec.state(when[0], **when[1])
    message = codec.decode(origin, bytes.fromhex(hex), state)
    return {
        "line": line_of(codec, message, origin),
        "again": outcome(lambda: codec.encode(message, state).hex()),
    }


def encode(codec, line, when):
    return codec.encode(codec.from_json(line), codec.state(when[0], **when[1])).hex()


def send(codec, line, transport):
    connection = wirebook.Connection(
        SimpleNamespace(CODEC=codec), line["origin"], wirebook.Transform, None, transport
    )
    connection.send(codec.from_json(line))
    return connection.data_to_send().hex()


def split(codec, origin, hex):
    return [part.hex() for part in codec.framing(origin).split(bytes.fromhex(hex))]


def stream(codec, origin, hex, step, transport, closes):
    side, data, seen = "server" if origin == "client" else "client", bytes.fromhex(hex), []
    connection = wirebook.Connection(SimpleNamespace(CODEC=codec), side, wirebook.Transform, None, transport)
    connection.on_noise(lambda noise: seen.append({"noise": data[noise.offset :][: noise.size].hex()}))

    def drain():
        while (found := outcome(connection.receive)) is not None:
            seen.append(found if isinstance(found, dict) else {"line": line_of(codec, found, origin)})

    try:
        for at in range(0, len(data), step):
            connection.feed(data[at : at + step])
            drain()
        if closes:
            connection.feed_eof()
            drain()
    except wirebook.StreamError:
        return {"seen": seen, "end": "broken"}
    return {"seen": seen, "end": "cut" if connection.buffered else "closed" if closes else None}


def spoiled(value, rng):
    """JSON with an odd value somewhere inside."""
    if value and isinstance(value, dict | list) and rng.random() < 0.9:
        copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = spoiled(value[key], rng)
        return copy
    return rng.choice([odd for odd in ODD_JSON if type(odd) is type(value) or rng.random() < 0.2] or ODD_JSON)


def steps_around(codec, origin, frame, when, rng, turns):
    """A good frame, its values and a stream of it, each also damaged."""
    line = line_of(codec, codec.decode(origin, frame, codec.state(when[0], **when[1])), origin)
    transport = rng.choice(["tcp", "serial"])
    sent = outcome(send, codec, line, transport)
    wire = bytes.fromhex(sent) if isinstance(sent, str) else frame
    yield from [(decode, origin, frame.hex(), when), (encode, line, when), (send, line, transport)]
    for _ in range(turns):
        yield decode, origin, damaged(frame, rng).hex(), when
        yield split, origin, (frame + damaged(frame, rng)).hex()
        yield steps_of_stream(origin, wire + damaged(wire, rng) + wire + wire, transport, rng)
        if "fields" in line:
            yield encode, line | {"fields": spoiled(line["fields"], rng)}, when


def steps_of_stream(origin, data, transport, rng):
    return stream, origin, data.hex(), rng.choice([1, 5, 1000]), transport, rng.random() < 0.5


def steps_of_samples(compiled, seed, turns):
    """`turns` is the number of samples of each message, and of ways in which each is damaged."""
    rng, sampler = random.Random(seed), Sampler(compiled.layout, compiled.codec)
    for message, number in itertools.product(compiled.layout.messages, range(turns)):
        with suppress(NoSample):
            sample = sampler.make(message, SeededChoices(f"{seed} {number}"), 30)
            when = [sample.state.phase(message.origin), sample.state.remembered]
            yield from steps_around(compiled.codec, message.origin, sample.frame, when, rng, turns)


def steps_of_case(case, turns):
    rng = random.Random(case.name + str(SEEDS))
    for entry in case.frames:
        when = [entry.phase, entry.remembered]
        if entry.error:
            yield decode, entry.origin, entry.data.hex(), when
        else:
            yield from steps_around(case.compiled.codec, entry.origin, entry.data, when, rng, turns)
    for entry in case.streams:
        for _ in range(4 * turns):
            data = damaged(entry.data, rng) + damaged(entry.data, rng)
            yield steps_of_stream(entry.origin, data, entry.transport, rng)


def comparable(found, without_bytes):
    text = re.sub(r'("path": "(?:[^"\\]|\\.)*"), "text": "(?:[^"\\]|\\.)*"', r"\1", json.dumps(found))
    if without_bytes:
        text = re.sub(r'(^|"again": )"[0-9a-f]+"', r'\1"some"', re.sub(r"NaN:\w+", "NaN", text))
    return json.loads(text)


def compare(folder, jobs):
    """Gives the number of steps. An engine may change a NaN's bits, and compressors differ."""
    named = [(compiled, [[step.__name__, *given] for step, *given in steps]) for compiled, steps in jobs]
    failures = []
    for (compiled, steps), results in zip(jobs, run_steps(folder, named), strict=True):
        compresses = "deflated(" in compiled.source
        for (step, *given), theirs in zip(steps, results, strict=True):
            ours = outcome(step, compiled.codec, *given)
            is_loose = compresses or "NaN:" in json.dumps([ours, given])
            if not same_json(comparable(theirs, is_loose), comparable(ours, is_loose)):
                failures.append(f"{step.__name__} {given}\n  Python     {ours}\n  JavaScript {theirs}")
    assert not failures, f"{len(failures)} differ:\n" + "\n".join(failures[:12])
    return sum(len(steps) for _, steps in jobs)


@pytest.mark.parametrize("description", [sound_description, tangled_description])
def test_on_random_descriptions(tmp_path, description):
    jobs = [(compiled := description(seed)[1], list(steps_of_samples(compiled, seed, 2))) for seed in SEEDS]
    assert compare(tmp_path, jobs) > 25 * len(SEEDS)


def test_around_the_cases_of_the_conformance_suite(tmp_path):
    turns = len(SEEDS) // 20
    assert compare(tmp_path, [(case.compiled, list(steps_of_case(case, turns))) for case in CASES]) > 1500


def test_on_noisy_serial_lines(tmp_path):
    rng, jobs = random.Random(str(SEEDS)), []
    for name in test_noise.DEVICES:
        path = DATA / "descriptions" / f"{name}.xml"
        compiled = (
            test_noise.MAVLINK.compiled
            if name == "mavlink"
            else compile_spec(path if path.exists() else name)
        )
        _, origin, samples = test_noise.device(name)
        lines = (
            b"".join(
                rng.choice([wire, test_noise.damaged(wire, rng)]) for _, wire in rng.choices(samples, k=10)
            )
            for _ in SEEDS
        )
        jobs.append((compiled, [steps_of_stream(origin, line, "serial", rng) for line in lines]))
    assert compare(tmp_path, jobs) == len(jobs) * len(SEEDS)


def test_on_arithmetic_at_the_edges_of_32_53_and_64_bits(tmp_path):
    """The error for a size that is not there quotes the expression's value."""
    rng, widths = (
        random.Random(str(SEEDS)),
        {"u8": 1, "i8": 1, "u32": 4, "i32": 4, "u48": 6, "i48": 6, "u64": 8, "i64": 8},
    )

    def expression(depth):
        if not depth:
            return rng.choice([*widths, *widths, "3", "-7", "31", "0x80000000", "0xffffffffffff", str(2**53)])
        left, right, third = (f"({expression(rng.randrange(depth))})" for _ in range(3))
        infix = [
            f"{left} {symbol} {right}"
            for symbol in ("+", "-", "*", "//", "%", "&", "|", "^", "<", "==", "and", "or")
        ]
        shifts = [
            f"{left} {symbol} {count}"
            for symbol in ("<<", ">>")
            for count in (f"{right} % 65", rng.randrange(64))
        ]
        return rng.choice(
            [*infix, *shifts, f"~{left}", f"{left} if {right} else {third}", f"{left} in (0, -1)"]
        )

    def number(size):
        return (
            rng.choice([b"\0", b"\x7f", b"\x80", b"\xff", b"\1"])
            + rng.choice([bytes(8), b"\xff" * 8, rng.randbytes(8)])[: size - 1]
        )

    jobs = []
    for _ in range(4 * len(SEEDS)):
        sized = f'<member name="x" type="bytes" size={quoteattr(expression(2))}/>'
        with suppress(wirebook.DescriptionError):
            compiled = compile_bytes(
                one_message(members(**{name: name for name in widths}) + sized).encode(), "test.xml"
            )
            frames = [b"".join(map(number, widths.values())) for _ in range(12)]
            jobs.append((compiled, [(decode, "client", frame.hex(), [None, {}]) for frame in frames]))
    assert compare(tmp_path, jobs) > 30 * len(SEEDS)


def test_on_real_protocols(tmp_path):
    specs = [*bundled_names(), *sorted((DATA / "descriptions").glob("*.xml")), DATA / "mavlink" / "rover.xml"]
    jobs = [
        (compiled := compile_spec(spec), list(steps_of_samples(compiled, SEEDS.start, 1))) for spec in specs
    ]
    assert compare(tmp_path, jobs) > 1500


def test_every_kgs_vector_gives_the_same_values_and_its_bytes_back(tmp_path):
    kgs, vectors = compile_spec("kgs"), kgs_vectors()
    [results] = run_steps(tmp_path, [(kgs, [["decode", each["origin"], each["frame"]] for each in vectors])])
    for vector, found in zip(vectors, results, strict=True):
        line = kgs.codec.to_json(kgs.codec.decode(vector["origin"], bytes.fromhex(vector["frame"])))
        assert same_json(found, {"line": line, "again": vector["frame"]})
