"""Sets a codec against cantools. Run as a module, it does so for each DBC file that it is given."""

import contextlib
import copy
import enum
import math
import random
import sys
from collections import Counter
from pathlib import Path

import cantools

from wirebook.compiler.compiled import compile_spec


def load(path, **options):
    """cantools takes every file for Windows-1252, unless it is told."""
    is_utf_8 = path.read_bytes().decode(errors="ignore").encode() == path.read_bytes()
    return cantools.database.load_file(path, encoding="utf-8" if is_utf_8 else None, **options)


def frame_of(message, data):
    return (
        (message.frame_id | message.is_extended_frame << 31).to_bytes(4) + bytes([len(data), 0, 0, 0]) + data
    )


def _with_known_cases(message, data, rng):
    """cantools refuses a multiplexer's value that no signal has."""
    for switch in (signal for signal in message.signals if signal.is_multiplexer):
        cases = [n for s in message.signals if s.multiplexer_signal == switch.name for n in s.multiplexer_ids]
        data = _with_number(switch, rng.choice(cases or [0]), data)
    return data


def _with_number(signal, number, data):
    bits, at, is_little = int.from_bytes(data, "little"), signal.start, signal.byte_order == "little_endian"
    for bit in range(signal.length) if is_little else reversed(range(signal.length)):
        bits = bits & ~(1 << at) | (number >> bit & 1) << at
        at = at + 1 if is_little else ((at ^ 7) + 1) ^ 7
    return bits.to_bytes(len(data), "little")


def assert_same(compiled, message, data, tally):
    codec = compiled.codec
    numbers, labelled = message.decode(data, decode_choices=False), message.decode(data)
    ours = codec.server.decode(frame_of(message, data))
    line = codec.to_json(ours)
    assert (line["message"], line["fields"].keys()) == (message.name, numbers.keys())
    for slot in (slot for slot in codec.records[type(ours)] if slot.name in numbers):
        mine, wanted = getattr(ours, slot.attribute), numbers[slot.name]
        if isinstance(mine, float):
            step = abs(message.get_signal_by_name(slot.name).scale)
            assert math.isclose(mine, wanted, abs_tol=step * 1e-6) or (mine != mine and wanted != wanted), (
                slot.name
            )
        else:
            assert mine == wanted, slot.name
        if label := " ".join(getattr(labelled[slot.name], "name", "").split()):
            if message.get_signal_by_name(slot.name).is_float:
                tally["labels of floats, given as numbers"] += 1
            else:
                assert isinstance(mine, enum.Enum), slot.name
                assert line["fields"][slot.name].startswith(label[:60]), slot.name
                tally["labels of scaled signals"] += isinstance(mine, float)
        else:
            assert not isinstance(mine, enum.Enum), slot.name
    again = codec.encode(ours)
    assert codec.encode(codec.from_json(line)) == again
    assert again[:8] == frame_of(message, data)[:8]
    raw = [repr(message.decode(each, decode_choices=False, scaling=False)) for each in (again[8:], data)]
    assert raw[0] == raw[1] or any(s.is_float and (s.scale, s.offset) != (1, 0) for s in message.signals)
    tally["frames"] += 1


def check_file(path, rounds):
    database, compiled = load(path), compile_spec(path)
    rng, tally = random.Random(1), Counter()
    for message in database.messages:
        tally["messages"] += 1
        for _ in range(rounds * (10 if message.is_multiplexed() else 1)):
            assert_same(
                compiled, message, _with_known_cases(message, rng.randbytes(message.length), rng), tally
            )
        # Chance would seldom hit the few labels of a wide signal.
        for signal in (each for each in message.signals if (each.scale, each.offset) != (1, 0)):
            for number in signal.choices or ():
                data = _with_number(signal, number, rng.randbytes(message.length))
                assert_same(compiled, message, _with_known_cases(message, data, rng), tally)
    return tally


def check_signals_alone(path, rounds):
    """cantools cannot decode signals that overlap, so here it is given one at a time. Gives their number."""
    codec, rng, count = compile_spec(path).codec, random.Random(1), 0
    for message in load(path, strict=False).messages * rounds:
        ours = codec.server.decode(frame_of(message, data := rng.randbytes(message.length)))
        assert codec.server.decode(codec.encode(ours)) == ours
        for slot in codec.records[type(ours)]:
            if (mine := getattr(ours, slot.attribute)) is not None:
                signal = copy.copy(message.get_signal_by_name(slot.name))
                signal.is_multiplexer, signal.multiplexer_ids, signal.multiplexer_signal = False, None, None
                alone = cantools.database.Message(1, "alone", message.length, [signal])
                wanted = alone.decode(data, decode_choices=False)[slot.name]
                assert mine == wanted or (
                    isinstance(mine, float) and math.isclose(mine, wanted, abs_tol=1e-9)
                )
                count += 1
    return count


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        ours = compile_spec(path)
        try:
            outcome = dict(check_file(path, 5))
        except cantools.database.UnsupportedDatabaseFormatError:
            outcome = f"cantools refuses it; we read {len(ours.codec.server.kinds)} messages"
            with contextlib.suppress(cantools.database.UnsupportedDatabaseFormatError):
                outcome += f", and {check_signals_alone(path, 1)} signals agree one by one"
        print(f"{path.name}: {outcome}, {len(ours.faults)} warnings", flush=True)
