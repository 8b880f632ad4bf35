"""What a writer stores, as JavaScript statements."""

from typing import assert_never

from wirebook.generate.typescript.code import boolean
from wirebook.generate.typescript.integers import Js
from wirebook.generate.typescript.terms import Terms, is_big
from wirebook.plan.shapes import Shape
from wirebook.plan.statements import Bytes, Fill, Fixed, Format, Packed, Piece, Varint, When
from wirebook.plan.terms import Const, item_shape, shape_of


def stored(piece: Piece, terms: Terms) -> str:
    match piece:
        case Fixed(value, Format("bytes") as format):
            return f"putBytes(out, {terms.view(value)}, {format.size});"
        case Fixed(value, format, None):
            return _put(terms.integer(value), format)
        case Fixed(value, format):
            return _put(checked(terms.value(value), shape_of(value), terms), format)
        case Bytes(value):
            return f"putBytes(out, {terms.view(value)});"
        case Fill(pattern, Const(1)):
            return f"putBytes(out, {terms.unit.pattern(pattern)});"
        case Fill(pattern, count):
            return f"putRepeated(out, {terms.unit.pattern(pattern)}, {terms.number(count)});"
        case Varint(value):
            number = terms.integer(value)
            return f"putVarint(out, {number.to(number.kind == 'bigint').code});"
        case Packed(items, format):
            number = checked("$ITEM", item_shape(items), terms)
            if not format.bits % 8:
                return f"for (const $ITEM of {terms.value(items)}) {_put(number, format)}"
            numbers = f"{terms.value(items)}.map(($ITEM) => {number.code})"
            return f"packBits(out, {numbers}, {format.bits}, {boolean(format.little)});"
        case When(condition, pieces):
            return f"if ({terms.test(condition)}) {{ {' '.join(stored(each, terms) for each in pieces)} }}"
    assert_never(piece)


def checked(value: str, shape: Shape, terms: Terms) -> Js:
    """The raw integer of a user's number. It throws if that does not fit."""
    return Js(f"{terms.unit.type(shape)}.raw({value})", "bigint" if is_big(shape) else "number")


def _put(number: Js, format: Format) -> str:
    order = ", true" * (format.little and format.size > 1)
    return f"put{format.bits}(out, {number.to(format.bits == 64).code}{order});"
