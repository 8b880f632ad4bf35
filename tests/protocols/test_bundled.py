import pytest

import wirebook
from tests.support import document_2004, kgs_vectors
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.examples import example_faults
from wirebook.compiler.specs import BUNDLED, bundled_names
from wirebook.protocols import kgs


@pytest.mark.parametrize("name", bundled_names())
def test_the_generated_codec_is_current(name):
    assert (BUNDLED / f"{name}.py").read_text(encoding="utf-8") == compile_spec(name).source, "make codecs"


@pytest.mark.parametrize("name", bundled_names())
def test_examples_hold(name):
    compiled = compile_spec(name)
    assert any(message.examples for message in compiled.layout.messages)
    assert [*compiled.faults, *example_faults(compiled)] == []


def test_load_gives_the_typed_module():
    assert wirebook.load("kgs") is kgs


def test_every_vector_round_trips_through_our_kgs():
    seen = set()
    for vector in kgs_vectors():
        frame = bytes.fromhex(vector["frame"])
        message = kgs.CODEC.decode(vector["origin"], frame)
        assert kgs.encode(message) == kgs.encode(kgs.from_json(kgs.to_json(message))) == frame
        seen.add(type(message))
    assert seen == set(kgs.CODEC.kinds)
    assert len(seen) == 130


def test_our_kgs_keeps_the_names_of_2004_that_are_unique():
    old = compile_spec(document_2004("1.78")).layout.messages
    ours = {(message.origin, message.id, message.name) for message in compile_spec("kgs").layout.messages}
    names = [(message.origin, message.name) for message in old]
    unique = {(m.origin, m.id, m.name) for m in old if names.count((m.origin, m.name)) == 1}
    assert unique - ours <= {("server", 0x1C, "idle_err")}
