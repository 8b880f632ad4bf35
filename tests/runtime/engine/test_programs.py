"""Code is checked when it is loaded, and what passes cannot harm the process."""

import random
import struct
from contextlib import suppress

import pytest

from tests.conformance.suite import CASES
from tests.engines import Pair, module_on
from wirebook import Record
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.running import run_source
from wirebook.generate.native.assembler import SIGNATURES
from wirebook.generate.native.program import program_of
from wirebook.generate.python.module import generate
from wirebook.runtime.engine.program import Program

ENTRY = "job", None, None


class Point(Record, frozen=True, gc=False):
    x: int
    y: int


def code_of(text):
    words = [list(SIGNATURES).index(word) if word.isupper() else int(word) for word in text.split()]
    return struct.pack(f"<{len(words)}q", *words)


def run(text, subject=b"abc", constants=(Point, b"x")):
    program = Program(code_of(text), {ENTRY: 0}, constants)
    return program.function(ENTRY, (), 1, lambda _: "declined", lambda _: "refused")(subject)


def test_a_program_by_hand():
    text = "ENTER 3 4  READ 1  LOAD_BOXED_BYTE 2 0 0  LOAD_BOXED_BYTE 3 0 2  MAKE 1 0 2  RETURN"
    assert run(text) == Point(97, 99)


@pytest.mark.parametrize(
    "text",
    [
        "RETURN",
        "ENTER 3 2  9999",
        "ENTER 3 2  SET 1 0",
        "ENTER 3 2  SET 1 0 0",
        "ENTER 3 2  SET 3 0 0  RETURN",
        "ENTER 3 2  NEW_LIST -1  RETURN",
        "ENTER 3 2  JUMP 4",
        "ENTER 3 2  JUMP 8  ENTER 9 9  RETURN",
        "ENTER 3 2  CALL 7 0 0  RETURN",
        "ENTER 3 2  CONSTANT 1 2  RETURN",
        "ENTER 3 2  MAKE 1 0 1  RETURN",
        "ENTER 3 9  MAKE 1 1 1  RETURN",
        "ENTER 3 2  COPY 1 1 0 2  RETURN",
        "ENTER 3 2  NAMED 1 0 0  RETURN",
        "ENTER 3 2  FILL 0 0 1  RETURN",
        "ENTER 3 2  LOAD 1 0 0 65  RETURN",
        "ENTER 3 2  PYTHON 1 0 1 2  RETURN",
        "ENTER 3 2  SWITCH 1 0 1  NEW_LIST 1  RETURN",
    ],
)
def test_faulty_code_is_refused(text):
    with pytest.raises(ValueError, match=r"is faulty|no plain record"):
        run(text)


@pytest.mark.parametrize(
    "text",
    [
        "ENTER 3 2  READ 1  LOAD_BYTE 1 0 3  RETURN",
        "ENTER 3 2  READ 1  LOAD 1 0 -1 16  RETURN",
        "ENTER 3 2  READ 1  SET 2 0 4  LOAD_LIST 1 0 0 2 8  RETURN",
        "ENTER 3 2  COPY 1 1 0 0  RETURN",
        "ENTER 3 3  APPEND 1 2  RETURN",
        "ENTER 3 2  DIVIDE 1 0 0 0  RETURN",
        "ENTER 3 2  STATE 1 0  RETURN",
        "ENTER 3 2  WRITE  SET 1 0 1  PATCH 1 1 1  RETURN",
        "ENTER 3 2  CALL 0 0 0  RETURN",
        "ENTER 99999 2  RETURN",
    ],
)
def test_a_step_out_of_bounds_declines(text):
    assert run(text) == "declined"


def test_damaged_code_is_refused_or_runs_safely(monkeypatch):
    """It shows most under `make test-engines`. Descriptions with loops are left out: they might not end."""
    loaded, rng, ran = [], random.Random(1), 0
    monkeypatch.setattr("wirebook.runtime.engine.program.Program", lambda *parts: loaded.append(parts))
    for case in CASES:
        if any(word in case.compiled.source for word in ("    while ", "    for ", "_helpers.uncoding")):
            continue
        run_source(case.compiled.source, "<codec>")
        code, entries, constants = loaded.pop()
        good = [each.data for each in case.frames]
        words = struct.unpack(f"<{len(code) // 8}q", code)
        for _ in range(15):
            changed, at = list(words), rng.choice(operands_but_places(words))
            changed[at] = rng.choice([0, 1, 2, 3, -1, 64, 2**20, 2**63 - 1, -(2**63), rng.randrange(20)])
            with suppress(ValueError, MemoryError):
                program = Program(struct.pack(f"<{len(words)}q", *changed), entries, constants)
                decode, encode = (
                    program.function(entry, (0, 0, 0), 1, lambda _: None)
                    for entry in (
                        next(each for each in entries if each[0] == "decode"),
                        ("encode", None, None),
                    )
                )
                ran += sum(encode(decode(frame)) is not None for frame in good)
    assert ran > 300


def operands_but_places(words):
    found, at, signatures = [], 0, list(SIGNATURES.values())
    while at < len(words):
        signature = signatures[words[at]]
        found += [at + index for index, letter in enumerate(signature, 1) if letter not in "jp"]
        at += 1 + len(signature)
    return found


def test_code_of_another_version_is_ignored():
    compiled = compile_spec("modbus")
    version = f"{program_of(compiled.plan).version:#x},"
    module = run_source(compiled.source.replace(version, "1,"), "<codec>")
    assert module.CODEC.engine == "python"
    assert module.client.decode(bytes.fromhex("0001 0000 0006 11 03 006b 0003")).address == 0x6B


def test_code_that_is_refused_is_left_to_python():
    source = compile_spec("cow").source.replace("    lambda: (\n", "    lambda: () and (\n")
    with pytest.warns(UserWarning, match="the instruction at word"):
        assert run_source(source, "<codec>").CODEC.engine == "python"


def test_a_plan_whose_code_would_be_huge_is_left_to_python(monkeypatch):
    monkeypatch.setattr("wirebook.generate.native.assembler._MAX_WORDS", 100)
    assert run_source(generate(compile_spec("cow").plan), "<codec>").CODEC.engine == "python"


def test_the_deepest_value_stays_in_the_engine():
    union = """<union name="node" tag="u8"> <case name="leaf" tag="0"/>
        <case name="fork" tag="1"> <member name="inner" type="branch"/> </case> </union>
        <struct name="branch"> <member name="nodes" type="node" count="1"/> </struct>
        <message name="m" origin="client"> <member name="root" type="node"/> </message>"""
    pair = Pair(
        compile_bytes(f'<protocol name="deep" transport="udp">{union}</protocol>'.encode(), "deep.xml")
    )
    read = pair.check_frames("client", pair.codec.start, [b"\1" * depth + b"\0" for depth in range(110)])
    assert 49 <= len(read) < 110


def test_the_environment_chooses_the_engine():
    assert module_on("python", compile_spec("cow")).CODEC.engine == "python"
