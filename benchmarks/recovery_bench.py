"""How much is read of captures that start anywhere and miss one packet in twenty.

Each seed makes a conversation of 60 turns (`tests/tools/traffic/lossy.py`). A message is whole if the capture
has all of its bytes, and false if it comes out although those bytes did not end a frame in that packet.
"""

import argparse
from collections import Counter

from tests.tools.traffic import lossy
from wirebook.compiler.compiled import compile_spec


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500)
    options = parser.parse_args()
    for name in "modbus", "mqtt", "postgresql":
        compiled, turns = compile_spec(name), getattr(lossy, f"{name}_turns")
        for way, cut in lossy.CUTS.items():
            total = sum((lossy.trial(compiled, turns, cut, seed) for seed in range(options.seeds)), Counter())
            share = f"{total['found'] / total['whole']:.2%} of {total['whole']:,} whole messages"
            print(f"{name:<11} cut {way:<11} {share}; {total['false']} false", flush=True)


if __name__ == "__main__":
    main()
