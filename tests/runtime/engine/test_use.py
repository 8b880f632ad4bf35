"""What a program sees of the engine: nothing but its speed."""

import copy
import gc
import inspect
import pickle
import random
import subprocess
import sys
import traceback
from array import array
from contextlib import suppress
from functools import partial
from unittest import mock

import pytest

import wirebook
from tests.conformance.suite import CASES
from tests.damage import damaged, spoiled
from tests.engines import Pair, events, module_on
from tests.runtime.engine.test_captures import PACKETS, pcapng, segments_in
from tests.support import ROOT
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import modbus
from wirebook.runtime.json_text import json_line

READ = bytes.fromhex("0001 0000 0006 11 03 006b 0003")


def error_of(decode, frame):
    with pytest.raises(wirebook.DecodeError) as raised:
        decode(frame)
    return raised.value


def test_a_bad_frame_runs_no_python_codec_until_its_error_is_looked_at():
    module = module_on("native", compile_spec("modbus"))
    framing = module.CODEC.framing("client")
    with mock.patch.object(framing, "identify", wraps=framing.identify) as python:
        error = error_of(module.client.decode, READ[:-1])
        assert not python.called
        assert (error.path, error.offset, python.call_count) == ("quantity", 10, 1)
    assert type(error) is wirebook.DecodeError


@pytest.mark.parametrize(
    "look",
    [
        str,
        repr,
        lambda error: error.args,
        lambda error: (error.code, error.values, error.message_name, error.frame, str(error.attempts)),
        lambda error: str(copy.copy(error)),
        lambda error: str(vars(pickle.loads(pickle.dumps(error)))),
        traceback.format_exception_only,
    ],
)
def test_errors_are_those_of_the_python_codec(look):
    python = module_on("python", compile_spec("modbus"))
    frame = bytearray(READ[:-1])
    found, expected = error_of(modbus.client.decode, frame), error_of(python.client.decode, frame)
    frame.clear()
    assert look(found) == look(expected)


def test_any_buffer_will_do():
    spread = memoryview(bytes(byte for each in READ for byte in (each, 0)))[::2]
    for frame in (bytearray(READ), memoryview(READ), spread):
        assert modbus.client.decode(frame) == modbus.client.decode(frame=READ, phase=None)
    with pytest.raises(TypeError):
        modbus.client.decode("text")


def test_the_functions_keep_their_documentation_and_can_be_pickled():
    assert list(inspect.signature(modbus.client.decode).parameters) == ["frame", "phase"]
    assert modbus.encode.__doc__.startswith("Encode a message")
    for each in (modbus.client.decode, modbus.encode, modbus.to_json, modbus.CODEC):
        assert pickle.loads(pickle.dumps(each)) == each


def test_a_million_frames_leak_nothing():
    """In a process of its own, since what earlier tests left running or cached would move the counts."""
    script = "from tests.runtime.engine.test_use import check_for_leaks; check_for_leaks()"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def check_for_leaks():
    """Good and bad frames, values and streams, of every conformance case. Constants count too."""
    rng, calls, streams = random.Random(0), [], []
    for case in CASES:
        pair = Pair(case.compiled)
        for entry in case.frames:
            state = pair.codec.start.in_phase(entry.phase).remembering(entry.remembered)
            decode, encode = (pair.routine(job, entry.origin, state, 1) for job in ("decode", "encode"))
            calls += [(decode, entry.data), (decode, damaged(entry.data, rng))]
            if isinstance(message := decode(entry.data), wirebook.Message):
                calls += [(encode, message), (encode, spoiled(message, rng)), (pair.native.to_json, message)]
        for entry in case.streams:
            for spying in (None, (1, 2, 5)):
                settings = None, "serial", spying, 0
                read = partial(events, pair.native, entry.origin, pair.codec.start)
                streams += [partial(read, [entry.data[:9], entry.data[9:] * 3], *settings)]
    capture = pcapng("<", PACKETS)
    streams += [partial(segments_in, capture), partial(segments_in, capture[:-9])]
    calls += [(json_line, {"a": [1, 2**70, 0.5, "é", None, {"b": "long" * 400}]})]
    watched = [None, True, False, 0, 1, *(argument for _, argument in calls)]
    watched += [type(argument) for _, argument in calls]
    watched = [
        each for each in watched if sys.getrefcount(each) < 2**31
    ]  # Immortal objects have no true count.

    def after(rounds):
        for _ in range(rounds):
            for function, argument in calls:
                function(argument)
        for read in streams * (rounds // 10 + 1):
            read()
        with suppress(wirebook.DecodeError):
            modbus.client.decode(b"")
        gc.collect()
        return array("q", [sys.getallocatedblocks(), *map(sys.getrefcount, watched)])  # one block

    rounds = 1_000_000 // len(calls) + 1
    before = after(rounds)  # Python's own caches fill meanwhile.
    drift = max(abs(late - early) for early, late in zip(before, after(rounds), strict=True))
    assert drift < rounds / 20, f"a count moved by {drift} in {rounds} rounds"
