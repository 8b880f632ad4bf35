"""Holds the native engine against the Python codec: `python -m fuzz.engines [CPU_SECONDS] [FIRST_SEED]`.

It takes the bundled descriptions, those of the conformance suite and ever new random ones. Each gets damaged
frames, streams of them, and messages with odd values.
"""

import itertools
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress

from tests.conformance.suite import CASES
from tests.engines import Pair
from tests.random_descriptions import sound_description
from tests.support import ROOT
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names


def descriptions(first_seed):
    """With the number of rounds that each gets."""
    for case in CASES:
        yield f"case {case.name!r}", case.compiled, [entry.data for entry in case.frames], 200
    for seed in itertools.count(first_seed):
        if seed % 100 == 0:
            for name in bundled_names():
                yield name, compile_spec(name), [], 1500
            for path in sorted((ROOT / "tests/data/descriptions").glob("*.xml")):
                yield path.name, compile_spec(path, despite_faults=True), [], 500
        for make in (sound_description, tangled_description):
            yield f"{make.__name__}({seed})", make(seed)[1], [], 400


def main(seconds=60, first_seed=0):
    counts = Counter()
    with suppress(KeyboardInterrupt):
        compare_all(counts, seconds, first_seed)
    print(", ".join(f"{count:,} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["DIFFERENCES"] else 0


def compare_all(counts, seconds, first_seed):
    for name, compiled, frames, rounds in descriptions(first_seed):
        if time.process_time() > seconds:
            break
        try:
            counts += Pair(compiled).compare(random.Random(f"{first_seed} {name}"), rounds, frames)
        except Exception as error:
            print(f"{name}: {traceback.format_exception(error)[-2].strip()}\n{error!r:.1000}\n", flush=True)
            counts["DIFFERENCES"] += 1
        counts["descriptions"] += 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
