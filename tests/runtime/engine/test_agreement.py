"""The engine gives its own verdict on every frame, and it is the Python codec's."""

import random

import pytest

from tests.conformance.suite import CASES
from tests.engines import Pair
from tests.random_descriptions import sound_description
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.generate.native.program import program_of


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_descriptions_run_wholly_in_the_engine(name):
    compiled = compile_spec(name)
    assert compiled.codec.engine == "native"
    assert program_of(compiled.plan).declined == []
    counts = Pair(compiled).compare(random.Random(name), 300)
    assert min(counts["good frames"], counts["bad frames"], counts["good values"], counts["streams"]) > 10
    assert counts["good values left to Python"] < counts["good values"] / 20


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_conformance_cases(case):
    pair = Pair(case.compiled)
    pair.compare(random.Random(case.name), 10, [entry.data for entry in case.frames])
    for entry in case.frames:
        state = pair.codec.start.in_phase(entry.phase).remembering(entry.remembered)
        for message, _ in pair.check_frames(entry.origin, state, [entry.data]):
            pair.counts.clear()
            pair.check_value(entry.origin, state, message)
            assert not pair.counts["good values left to Python"]
    for entry in case.streams:
        pair.check_stream(entry.origin, pair.codec.start, entry.data, random.Random(0))


@pytest.mark.parametrize("description", [sound_description, tangled_description])
def test_random_descriptions(description):
    pairs = (Pair(description(seed)[1]).compare(random.Random(seed), 20) for seed in range(40))
    assert sum(counts["good frames"] for counts in pairs) > 1000
