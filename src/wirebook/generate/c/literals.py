"""Values in the JSON form as initialisers in C."""

import math
import struct
from typing import Any, assert_never

from wirebook.generate.c.code import pointer_to
from wirebook.generate.c.integers import literal
from wirebook.generate.c.types import Types
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
    required,
)
from wirebook.runtime import shapes as json_form
from wirebook.runtime.writing import FLOAT_CODES

_WALK = json_form.Walk({})


class OddNaN(Exception):
    """C has no way to write a NaN with a payload."""


def raw_number(value: float, shape: Shape) -> int:
    """The integer on the wire, or a float's bits."""
    if isinstance(shape, Real):
        number = shape.scale.steps(value) if shape.scale else value
        return int.from_bytes(struct.pack(FLOAT_CODES[shape.bits], number))
    return shape.scale.raw(value) if isinstance(shape, Scaled) else int(value)


def _float(value: float, shape: Real) -> str:
    bits = raw_number(value, shape)
    if shape.bits == 16:
        return hex(bits)
    [number] = struct.unpack(FLOAT_CODES[shape.bits], bits.to_bytes(shape.bits // 8))
    if math.isnan(number) and bits != raw_number(math.nan, Real(shape.bits)):
        raise OddNaN
    text = repr(number).replace("inf", "INFINITY").replace("nan", "NAN")
    return text + "f" * (shape.bits == 32 and text[-1].isdigit())


def _integer(value: Any, shape: Integer, types: Types) -> str:
    if isinstance(value, list):
        return " | ".join(_integer(each, shape, types) for each in value) or "0"
    if shape.names and value in shape.names.values:
        return types.values[shape.names][value]
    return literal(int(value)).text


def initialiser(value: Any, shape: Shape, types: Types) -> str:
    """For a variable at file scope. The value must be as `to_json` gives it."""
    match shape:
        case Boolean():
            return "true" if value else "false"
        case Integer():
            return _integer(value, shape, types)
        case Scaled(names=Enumeration() as names) if isinstance(value, str):
            return types.values[names][value]
        case Scaled():
            return literal(raw_number(value, shape)).text
        case Real():
            return _float(json_form.Real(64).from_json(value, _WALK), shape)
        case Text():
            is_bytes = isinstance(value, dict)
            data = bytes.fromhex(value["bytes"]) if is_bytes else value.encode(shape.encoding, shape.errors)
            return f"{{{pointer_to(data, 'char')}, {len(data)}}}"
        case Binary():
            return f"{{{pointer_to(data := bytes.fromhex(value))}, {len(data)}}}"
        case Maybe(inner):
            if types.is_boxed(inner):
                return _field(value, shape, types)
            return "{.present = false}" if value is None else f"{{true, {initialiser(value, inner, types)}}}"
        case Items(item):
            items = ", ".join(initialiser(each, item, types) for each in value)
            type = name + "const" if (name := types.of(item)).endswith("*") else f"const {name}"
            return f"{{({type}[]){{{items}}}, {len(value)}}}" if value else "{NULL, 0}"
        case Record():
            fields = [
                f".{types.field(each)} = {_field(value.get(each.name), each.shape, types)}"
                for each in shape.fields
            ]
            return f"{{{', '.join(fields) or '0'}}}"
        case OneOf():
            case = next(case for case in shape.cases if case.name == value["case"])
            return case_initialiser(value["fields"], shape, case, types)
    assert_never(shape)


def case_initialiser(fields: Any, union: OneOf, case: Record, types: Types) -> str:
    return (
        f"{{{types.kinds[union, case]}, {{.{types.arms[union, case]} = {initialiser(fields, case, types)}}}}}"
    )


def _field(value: Any, shape: Shape, types: Types) -> str:
    if not types.is_boxed(shape):
        return initialiser(value, shape, types)
    inner = required(shape)
    return "NULL" if value is None else f"&(const {types.of(inner)}){initialiser(value, inner, types)}"
