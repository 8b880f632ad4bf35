"""The longer steps of a writer as Python code."""

from typing import assert_never

from wirebook.generate.python.code import Code
from wirebook.generate.python.read_steps import codec_arguments, text_codec
from wirebook.generate.python.terms import Terms
from wirebook.plan.shapes import Binary, Boolean, Integer, Items, Maybe, OneOf, Real, Record, Scaled, Text
from wirebook.plan.statements import (
    Accept,
    Recode,
)
from wirebook.plan.terms import Convert, shape_of


def accept(step: Accept, term: Terms, code: Code) -> None:
    add, shape = code.add, shape_of(step.value)
    value, target = term.atom(step.value), term(step.target)
    match shape:
        case Boolean():
            add(f"{target} = _BIT[{value}]")
        case Integer():  # A plain int: a flag set's operators are slow, and NumPy's integers wrap.
            add(f"{target} = _index({value})")
        case Scaled(scale=scale):
            add(f"{target} = {term.raw(value, shape)}")
            if not scale.rounds:
                exact = term.unit.constant("scale", f"_scales.{scale!r}")
                add(f"if {term(Convert(step.target, shape))} != {value}:")
                add(f"    {target} = {exact}.raw({value}, {step.path!r})")
        case Real():
            add(f"{target} = {term.raw(value, shape)}")
        case Text(encoding):
            function = text_codec(term.unit, encoding, "encode")
            add(
                f"{target} = {function}({value})[0]"
                if function
                else f"{target} = {value}.encode({codec_arguments(shape)})"
            )
        case Binary():
            add(
                f"if not isinstance({value}, (bytes, bytearray)):",
                "    raise TypeError",
                f"{target} = bytes({value})",
            )
        case Items() | Record():
            kinds = term.unit.names.classes[shape] if isinstance(shape, Record) else "(list, tuple)"
            add(*[f"{target} = {value}"] * (target != value))
            add(f"if not isinstance({target}, {kinds}):", "    raise TypeError")
        case Maybe() | OneOf():
            raise AssertionError("a plan tests these by Exists and Switch")
        case _:
            assert_never(shape)
    if isinstance(shape, Integer | Scaled):
        is_all_bits = shape.least == 0 and not shape.most & shape.most + 1  # One shift tests both ends.
        is_outside = (
            f"{target} >> {shape.most.bit_length()}"
            if is_all_bits
            else f"not {shape.least} <= {target} <= {shape.most}"
        )
        add(f"if {is_outside}:", "    raise ValueError")


def recoded(step: Recode, term: Terms) -> str:
    start = term(step.start)
    match step.coding:
        case "zlib" | "deflate":
            return f"_codings.deflated({step.coding!r}, out[{start}:])"
        case "xor":
            assert step.key
            return f"_codings.xored(out[{start}:], {term(step.key)})"
        case "zeros":
            return f"out[{start}:].rstrip(b'\\0') or out[{start}:][:1]"
    assert_never(step.coding)
