"""The modules that need no Wireshark, on both versions of Lua that Wireshark is built with."""

import itertools
import random
import subprocess

import anycrc
import pytest

import wirebook
from tests.conformance.suite import CASES
from tests.generate.wireshark.tshark import described, mutated, samples
from tests.random_descriptions import sound_description
from tests.snippets import members
from tests.support import program
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.description.grammar import CODE_PAGES, TEXT_ENCODINGS
from wirebook.generate.wireshark.dissector import READING, dissector
from wirebook.generate.wireshark.literals import literal, table
from wirebook.generate.wireshark.terms import LuaTerms
from wirebook.layout.checksums import checksum_of
from wirebook.plan.operators import OPERATORS
from wirebook.plan.shapes import Integer
from wirebook.plan.terms import Const, Op, Var, binary
from wirebook.planning.protocol import plan_of


@pytest.fixture(params=["lua5.2", "lua5.4"])
def lua(request):
    def run(*jobs):
        """Each job is a description, and lines to run after its modules. Gives the printed lines."""
        script = "\n".join(
            f"do\n{dissector(plan_of(c.layout, traced=True), modules=READING)}\n{code}\nend"
            for c, code in jobs
        )
        result = subprocess.run(
            [program(request.param), "-"], input=script, capture_output=True, encoding="utf-8"
        )
        assert result.stderr == ""
        return result.stdout.splitlines()

    return run


def each(rows, statement):
    return f"for _, row in ipairs({table(*(table(*row) for row in rows))}) do {statement} end"


def test_operators_have_pythons_meaning(lua):
    rng = random.Random(1)
    edges = [2**bits + step for bits in (0, 31, 52, 53, 63, 64) for step in (-1, 0, 1)]
    numbers = [7, 26, *edges, *(rng.getrandbits(bits) for bits in (20, 30, 50, 60, 130))]
    numbers += [-number for number in numbers if number]
    rows = [
        (symbol, a, b, int(OPERATORS[symbol](a, b)))
        for symbol in ("+", "-", "*", "//", "%", "&", "|", "^", "<", ">=", "==", "<<", ">>")
        for a, b in itertools.product(numbers, (0, 1, 11, 53, 64) if symbol in ("<<", ">>") else numbers)
        if b or symbol not in ("//", "%")
    ]
    # Built without `op`, which would work them out here. Their exact bounds choose the cheapest Lua.
    terms = [Op(symbol, (Var("a", Integer(a, a)), Const(b)), result, result) for symbol, a, b, result in rows]
    lines = [
        f"v = {table(a_0=a)}; n = {LuaTerms()(term)}; print(integers.decimal(n), n == {literal(result)})"
        for term, (_, a, _, result) in zip(terms, rows, strict=True)
    ]
    assert lua((described(""), "\n".join(lines))) == [f"{row[3]}\ttrue" for row in rows]


def checksums_in(lua, rows):
    terms = [checksum_of(name, (binary(data),), bits) for name, data, bits in rows]
    return [
        int(n)
        for n in lua((described(""), "\n".join(f"print(integers.decimal({LuaTerms()(t)}))" for t in terms)))
    ]


def test_every_crc_gives_its_catalogued_check_value(lua):
    rows = [(name, b"123456789", 64) for name in anycrc.models]
    assert checksums_in(lua, rows) == [model.check for model in anycrc.models.values()]


def test_the_other_checksums(lua):
    known = {
        ("adler-32", b"Wikipedia", 32): 0x11E60398,
        ("internet", bytes.fromhex("0001f203f4f5f6f7"), 16): 0x220D,  # RFC 1071, section 3
        ("internet", b"", 16): 0xFFFF,
        ("sum", b"\xff\x02", 8): 1,
        ("negated-sum", b"\x01", 64): 2**64 - 1,
        ("xor", b"\x0f\x3c", 8): 0x33,
    }
    assert checksums_in(lua, known) == list(known.values())


def test_text_is_decoded_as_strictly_as_by_python(lua):
    rng = random.Random(1)
    telling = bytes.fromhex("00 00 00 10 11 41 7f 80 8f 90 9f a0 bf c0 c2 d8 db dc df e0 ed ef f0 f4 f5 ff")
    inputs = [bytes(rng.choices(telling, k=rng.choice([1, 2, 3, 4, 4]))) for _ in range(2000)]
    rows = []
    for encoding in (name for name in TEXT_ENCODINGS if name not in CODE_PAGES):
        for data in (*inputs, "a\u07ff\u0800\uffff\U00010000\U0010ffff".encode(encoding, "ignore")):
            try:
                rows.append((data, encoding, data.decode(encoding)))
            except UnicodeDecodeError:
                rows.append((data, encoding))
    printed = lua((described(""), each(rows, "print(text.decode(row[1], row[2]) == row[3])")))
    assert printed == ["true"] * len(rows)


def test_the_search_for_a_frames_end_goes_on_where_it_waited(lua):
    body = members(items='u16 until="0xff"')
    compiled = described(f'<message name="m" origin="client">{body}</message>', 'transport="tcp"')
    code = """
        local reads, append, found = 0, Reader.append, {}
        function Reader.append(...) reads = reads + 1; return append(...) end
        local frame = ("\\0"):rep(2000) .. "\\xff"
        for n = 1, #frame do
          found = framing.measure("client", protocol.start, frame:sub(1, n), 0, found.search)
        end
        print(integers.decimal(found.size), reads)"""
    assert lua((compiled, code)) == ["2001\t1000"]


def test_frames_decode_to_the_same_message_or_fail_alike(lua):
    descriptions = [
        *map(compile_spec, bundled_names()),
        *(compile_bytes(case.xml.encode(), "case.xml") for case in CASES),
        *(sound_description(seed)[1] for seed in range(100, 140)),
    ]
    statement = """
        local decoded = framing.decode(row[1], protocol.start, row[2])
        local label = decoded.fault and labels.fault(decoded.fault) or labels.summary(decoded.reader.root)
        print(label and decoded.fault and "fails" or decoded.message.name)"""
    jobs, expected = [], []
    for compiled in descriptions:
        frames = samples(compiled, 2)
        frames += mutated(frames * 2)
        jobs.append((compiled, each(frames, statement)))
        for origin, frame in frames:
            try:
                expected.append(compiled.codec.to_json(compiled.codec.decode(origin, frame))["message"])
            except wirebook.DecodeError:
                expected.append("fails")
    assert lua(*jobs) == expected
