"""Any file gives faults or a working codec, page and dissector, and never another exception.

Most mutations of XML only break its syntax, so the mutator mostly changes and moves attributes and elements.
"""

import random
import re
import sys

import atheris

with atheris.instrument_imports(include=["wirebook"]):
    from tests.conformance.suite import CASES
    from tests.importers.test_dialect_2004 import SAMPLE
    from tests.laws import check_bytes
    from tests.lowering.test_faults import BAD
    from tests.random_descriptions import random_description
    from wirebook import DescriptionError
    from wirebook.compiler.compiled import compile_bytes
    from wirebook.compiler.examples import example_faults
    from wirebook.compiler.outputs import outputs_of

TEXTS = [*(case.xml for case in CASES), *(text for text, _, _ in BAD), *map(random_description, range(50))]
SEEDS = [*[SAMPLE] * 20, *(text.encode() for text in TEXTS if len(text) < 4000)]
PARTS = [re.compile(pattern) for pattern in (rb' [\w-]+="[^"]*"', rb'"[^"]*"', rb"<[^<>]*/>")]
FRAMES = [b"", bytes(1), bytes(4), b"\1" * 3, b"\1\0\2\0\3\0\4\0", b"\xff" * 9]


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    if b"<message" not in data or rng.random() < 0.05:
        data = rng.choice(SEEDS)
    part = rng.choice(PARTS)
    here, donors = list(part.finditer(data)), part.findall(rng.choice([data, rng.choice(SEEDS)]))
    if not here or not donors or rng.random() < 0.05:
        return atheris.Mutate(data, max_size)
    old, new = rng.choice(here), rng.choice(donors)
    new = rng.choice(
        [new, new, old[0] + new, b"", old[0][:2] + atheris.Mutate(old[0][2:-1] or b"0", 60) + old[0][-1:]]
    )
    return (data[: old.start()] + new + data[old.end() :])[:max_size]


def check(data):
    try:
        compiled = compile_bytes(data, "fuzz.xml", despite_faults=True)
        example_faults(compiled)
        if not any(not fault.is_warning for fault in compiled.faults):
            for frame in FRAMES:
                check_bytes(compiled.codec, "client", frame)
            outputs_of(compiled, compiled.transform)
    except DescriptionError as error:
        assert str(error)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-timeout=20", "-len_control=0"], check, custom_mutator=mutate)
    atheris.Fuzz()
