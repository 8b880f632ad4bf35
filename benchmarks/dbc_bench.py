"""CAN frames beside cantools, from python-can's frames to scaled values. Usage: dbc_bench.py [FILE.dbc]

Without a file it makes up a database. There is a frame of random data for each message that is not
multiplexed. Both must give the same values first. A figure is the best processor time of 15 rounds in turn.
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import can
import cantools

import wirebook
from benchmarks.codec_bench import best_times
from benchmarks.loading import load_times
from tests.importers.cantools_oracle import assert_same
from wirebook.compiler.compiled import compile_spec

TARGET = 5


def made_up(rng):
    """Like a car's: about nine signals a message, of which a third are scaled and a third have a table."""
    lines, tables = ['VERSION ""'], []
    for id in range(300):
        lines.append(f"BO_ {id} M{id}: 8 Node")
        at, is_little = 0, id % 2
        while at + (bits := rng.choice([1, 1, 2, 2, 3, 4, 8, 10, 12, 16])) <= 56:
            place = f"{at if is_little else at ^ 7}|{bits}@{is_little}+"
            lines.append(f' SG_ s{at} : {place} ({"0.1,-40" if bits > 8 else "1,0"}) [0|0] "" Node')
            tables += [f'VAL_ {id} s{at} 0 "Off" 1 "On" 3 "Fault {id}";'] * (bits in (2, 3))
            at += bits
    return "\n".join(lines + tables)


def measure(path):
    compiled, database, rng = compile_spec(path), cantools.database.load_file(path), random.Random(1)
    frames, codec = [], compiled.module
    for message in (each for each in database.messages if not each.is_multiplexed()):
        assert_same(compiled, message, data := rng.randbytes(message.length), Counter())
        frames.append(can.Message(0, message.frame_id, message.is_extended_frame, data=data))

    def ours(frames):
        return [wirebook.from_can(codec, frame) for frame in frames]

    def theirs(frames):
        return [database.decode_message(frame.arbitration_id, frame.data) for frame in frames]

    times = best_times(ours=(ours, frames), theirs=(theirs, frames))
    speed, each = times["theirs"] / times["ours"], times["ours"] / len(frames) * 1e6
    print(
        f"Frames, {codec.CODEC.engine}: {each:.2f} µs each, {speed:.1f}× cantools' speed"
        + ": MISSED" * (speed < TARGET)
    )
    print(load_times(path))


def main():
    with tempfile.TemporaryDirectory() as folder:
        (own := Path(folder, "made_up.dbc")).write_text(made_up(random.Random(1)))
        for path in [*map(Path, sys.argv[1:])] or [own]:
            measure(path)


if __name__ == "__main__":
    main()
