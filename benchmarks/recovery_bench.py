"""How much is read of captures that start anywhere and miss one packet in twenty.

Each seed makes a conversation of 60 turns (`tests/tools/traffic/lossy.py`). A message is whole if the capture
has all of its bytes, and false if it comes out although those bytes did not end a frame in that packet.
PostgreSQL takes part if it is bundled, or if a description is given.
"""

import argparse
from collections import Counter

from tests.tools.traffic import lossy
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500)
    parser.add_argument("--postgresql", metavar="SPEC", default=bundled_name("postgresql"))
    options = parser.parse_args()
    for name, spec in ("modbus", "modbus"), ("mqtt", "mqtt"), ("postgresql", options.postgresql):
        if not spec:
            print(f"{name}: not measured, for want of a description")
            continue
        compiled, turns = compile_spec(spec), getattr(lossy, f"{name}_turns")
        for way, cut in lossy.CUTS.items():
            total = sum((lossy.trial(compiled, turns, cut, seed) for seed in range(options.seeds)), Counter())
            share = f"{total['found'] / total['whole']:.2%} of {total['whole']:,} whole messages"
            print(f"{name:<11} cut {way:<11} {share}; {total['false']} false", flush=True)


if __name__ == "__main__":
    main()
