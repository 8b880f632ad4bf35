"""JavaScript agrees with Python, down to the words of a decoding error, on good frames and damaged ones.

For a longer run: `SEEDS="0 2000" pytest tests/generate/typescript/test_agreement.py -k random`.
"""

import json
import os
import random
import re
from types import SimpleNamespace

import pytest

import wirebook
from tests.conformance.suite import CASES, same_json
from tests.generate.python.test_properties import damaged, samples_of
from tests.generate.typescript.node import run_steps
from tests.random_descriptions import sound_description
from tests.support import DATA, kgs_vectors
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names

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


# Each of these does what its namesake in programs/steps.js does.


def decode(codec, origin, hex, when):
    state = codec.state(when[0], **when[1])
    message = codec.decode(origin, bytes.fromhex(hex), state)
    return {"line": codec.to_json(message), "again": outcome(lambda: codec.encode(message, state).hex())}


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
            seen.append(found if isinstance(found, dict) else {"line": codec.to_json(found)})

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
    line = codec.to_json(codec.decode(origin, frame, codec.state(when[0], **when[1])))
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
    rng = random.Random(seed)
    for message, sample in samples_of(compiled, seed):
        state = getattr(sample, "state", None)
        when = [sample.phase, state.remembered if state else {}]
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
    assert compare(tmp_path, jobs) > 50 * len(SEEDS)


def test_around_the_cases_of_the_conformance_suite(tmp_path):
    turns = len(SEEDS) // 10
    assert compare(tmp_path, [(case.compiled, list(steps_of_case(case, turns))) for case in CASES]) > 2000


def test_on_real_protocols(tmp_path):
    specs = [*bundled_names(), *sorted((DATA / "descriptions").glob("*.xml"))]
    jobs = [(compiled := compile_spec(spec), list(steps_of_samples(compiled, 0, 1))) for spec in specs]
    assert compare(tmp_path, jobs) > 3000


def test_every_kgs_vector_gives_the_same_values_and_its_bytes_back(tmp_path):
    kgs, vectors = compile_spec("kgs"), kgs_vectors()
    [results] = run_steps(tmp_path, [(kgs, [["decode", each["origin"], each["frame"]] for each in vectors])])
    for vector, found in zip(vectors, results, strict=True):
        line = kgs.codec.to_json(kgs.codec.decode(vector["origin"], bytes.fromhex(vector["frame"])))
        assert same_json(found, {"line": line, "again": vector["frame"]})
