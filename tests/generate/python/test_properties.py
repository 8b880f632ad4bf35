"""Laws that hold for every description: the bundled ones, and seeded random ones."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.damage import damaged, spoiled
from tests.laws import check_bytes, check_framing, check_splitting, check_value
from tests.random_descriptions import sound_description
from tests.tangled_descriptions import tangled_description
from wirebook import strategies
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.compiler.tracing import Tracer
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler


@pytest.mark.parametrize("name", bundled_names())
@settings(max_examples=100)
@given(data=st.data(), rng=st.integers().map(random.Random))
def test_bundled_messages_round_trip_and_survive_damage(name, data, rng):
    codec = compile_spec(name).codec
    message = data.draw(strategies.messages(name))
    kind, frame = codec.kinds[type(message)], codec.encode(message)
    origin, phase = kind.origin, kind.phases[0]
    assert check_bytes(codec, origin, frame, phase) == message
    check_framing(codec, origin, frame, phase)
    for _ in range(5):
        check_bytes(codec, origin, damaged(frame, rng), phase)


def samples_of(compiled, seed):
    sampler = Sampler(compiled.layout, compiled.codec)
    for message in compiled.layout.messages:
        for number in range(4):
            try:
                yield message, sampler.make(message, SeededChoices(f"{seed} {number}"), 30)
            except NoSample:  # a rival or a guard on `remaining` may leave a random message no frame
                break


@pytest.mark.parametrize("first_seed", range(0, 150, 25))
@pytest.mark.parametrize("description", [sound_description, tangled_description])
def test_random_descriptions_round_trip_and_survive_damage(description, first_seed):
    checked = 0
    for seed in range(first_seed, first_seed + 25):
        compiled, rng = description(seed)[1], random.Random(seed)
        codec, tracer = compiled.codec, Tracer(compiled.layout)
        for message, sample in samples_of(compiled, seed):
            checked += 1
            origin, facts = message.origin, message.whole.facts
            assert check_bytes(codec, origin, sample.frame) == sample.message, seed
            assert facts.least <= len(sample.frame) <= (facts.most or len(sample.frame)), seed
            if "tcp" in codec.transports or not message.has_rival:
                check_framing(codec, origin, sample.frame)
            spans = tracer.trace(origin, sample.frame)[-1].spans
            assert {at for span in spans for at in range(span.start, span.end)} == set(
                range(len(sample.frame))
            )
            for _ in range(8):
                frame = damaged(sample.frame, rng)
                fails = check_bytes(codec, origin, frame) is None
                assert fails == bool(tracer.trace(origin, frame)[-1].error), (seed, frame)
                check_splitting(codec, origin, frame + sample.frame)
                check_value(codec, origin, spoiled(sample.message, rng))
    assert checked > 100
