"""Descriptions in language 1 keep their meaning. See tests/data/language_1/README.md."""

import json

import pytest

from tests.conformance.suite import same_json
from tests.support import DATA
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.examples import example_faults

FROZEN = DATA / "language_1"


@pytest.mark.parametrize("name", ["cow", "kgs", "modbus", "mqtt"])
def test_a_released_description_reads_and_writes_what_it_did(name):
    compiled = compile_spec(FROZEN / f"{name}.xml")
    assert not compiled.faults and not example_faults(compiled)
    codec = compiled.codec
    vectors = [json.loads(line) for line in (FROZEN / f"{name}.jsonl").read_text().splitlines()]
    assert len(vectors) >= len(compiled.layout.messages)
    for vector in vectors:
        frame = bytes.fromhex(vector.pop("frame"))
        assert same_json(codec.to_json(codec.decode(vector["origin"], frame)), vector)
        assert codec.encode(codec.from_json(vector)) == frame
