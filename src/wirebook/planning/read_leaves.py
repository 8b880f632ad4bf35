"""Plans the reading of numbers, text and bytes."""

from wirebook.layout.literals import as_bytes
from wirebook.layout.types import Field, Float, Int, String, Type, Value, unwrapped
from wirebook.plan.shapes import POSITION, Binary, Boolean, Integer, Real, Scaled, Shape
from wirebook.plan.statements import DecodeText, Format, If, Let, LoadVarint, While
from wirebook.plan.terms import (
    Before,
    Const,
    Convert,
    EndsWith,
    Find,
    Given,
    Length,
    Raw,
    Size,
    Slice,
    StartsWith,
    Term,
    binary,
    exists,
    inner,
    op,
    raw,
)
from wirebook.planning.builder import Builder
from wirebook.planning.cursor import Cursor
from wirebook.planning.shapes import text_shape
from wirebook.planning.words import joined_words, plain_format, sign_extended
from wirebook.runtime.error_codes import ErrorCode


def read_float(cursor: Cursor, type: Float, path: str, *, by_its_bits: bool) -> Term:
    shape = Real(type.bits, type.scale, type.unit)
    if by_its_bits or not (format := plain_format(type)):
        return Convert(read_integer(cursor, type.carrier, path), shape)
    cursor.take([(value := cursor.var(path, shape), format)], path)
    return value


def read_integer(cursor: Cursor, type: Int, path: str) -> Term:
    """Of whole bytes or a varint, and not yet checked."""
    if type.packing == "fixed":
        words = cursor.take_words(type.bits // 8, type.little, type.signed, path, type.words_swapped)
        return from_bcd(
            cursor, type, cursor.keep(path, joined_words(words)), path, cursor.here - type.bits // 8
        )
    if type.packing == "escaped":
        return widened(cursor, type, read_integer(cursor, Int(type.bits, little=type.little), path), path)
    number, after = cursor.var(path, Integer(0, 2**type.bits - 1)), cursor.var("pos", POSITION)
    cursor.add(LoadVarint(number, after, cursor.here, cursor.end, type.bits, path))
    cursor.here = after
    if type.packing == "zigzag":
        return cursor.let(path, number >> 1 ^ op("-", 0, number & 1), Integer(*type.span))
    return cursor.keep(path, sign_extended(number, type.bits)) if type.signed else number


def from_bcd(cursor: Cursor, type: Int, number: Term, path: str, at: Term) -> Term:
    """The number itself, unless its type is BCD."""
    if not type.bcd:
        return number
    places = range(type.bits // 4)
    if cursor.procedure.mode != "measure":  # A bad digit spoils one frame, not the stream.
        above_nine = number >> 3 & (number >> 2 | number >> 1) & sum(1 << 4 * place for place in places)
        cursor.fail_if(above_nine, ErrorCode.NOT_BCD, path, at, number, in_hex=True)
    return cursor.let(path, sum(((number >> 4 * place & 15) * 10**place for place in places), Const(0)))


def widened(cursor: Cursor, type: Int, head: Term, path: str) -> Term:
    """The head itself, or the wider integer that it announces."""
    number, position = cursor.let(path, head, Integer(*type.span)), cursor.movable()
    for marker, wide in type.escapes:
        with cursor.moving(position, If(head.equals(marker))):
            cursor.add(Let(number, read_integer(cursor, wide, path)))
    return number


def converted(cursor: Cursor, type: Int, shape: Shape, number: Term, path: str, at: Term) -> Term:
    """The checked value of an integer."""
    cursor.check_bounds(number, "value", *type.allowed, path, at)
    assert isinstance(shape, Integer | Boolean | Scaled | Real)
    if isinstance(shape, Integer) and not shape.names:
        return number
    value = Convert(number, shape)
    if isinstance(shape, Scaled) and max(map(abs, type.allowed)) > shape.scale.safe:
        cursor.fail_if(Raw(value).differs(number), ErrorCode.IMPRECISE, path, at)
    return value


def check_sync(code: Builder, field: Field, number: Term, at: Term | None) -> None:
    is_wrong, words = op("not", op("in", number, *field.sync)), " or ".join(map(hex, field.sync))
    code.fail_if(is_wrong, ErrorCode.WRONG_CONSTANT, field.name, at, number, words, in_hex=True)


def fits_a_run(type: String) -> bool:
    """Whether a slot of constant size can be loaded with its neighbours."""
    zero_padded = type.terminator == type.pad == bytes(type.unit) and type.at_end != "required"
    return (zero_padded or not (type.terminator or type.pad)) and not type.min_size and type.max_size is None


def read_slot(cursor: Cursor, type: String, size: int, path: str) -> Term:
    slot = cursor.var(path, Binary(size=size))
    cursor.take([(slot, Format("bytes", 8 * size))], path)
    return Before(slot, type.pad, type.unit) if type.pad else slot


def read_string(cursor: Cursor, type: String, path: str) -> Term:
    """Its bytes, without terminator or padding."""
    start, end = cursor.here, cursor.end
    if type.terminator:
        stop, after = _find_terminator(cursor, type, type.terminator, path)
    else:
        assert end
        stop = after = end
        if type.pad:
            stop = cursor.let("stop", end, POSITION)
            with cursor.inside(While(EndsWith(Slice(start, stop), type.pad))):
                cursor.add(Let(stop, stop - len(type.pad)))
    if type.min_size or type.max_size is not None:
        cursor.check_bounds(stop - start, "size", type.min_size, type.max_size, path, start)
    cursor.here = end if end and type.pad else after
    return Slice(start, stop)


def _find_terminator(cursor: Cursor, type: String, terminator: bytes, path: str) -> tuple[Term, Term]:
    """Where the content stops, and where the next member starts."""
    if not (end := cursor.end):
        found = _await_terminator(cursor, terminator, type.unit)
        return found, found + len(terminator)
    found = cursor.let("stop", Find(Slice(cursor.here, end), terminator, type.unit))
    if type.at_end == "required":
        cursor.fail_if(found < 0, ErrorCode.NO_TERMINATOR, path, cursor.here)
        return found, found + len(terminator)
    after = cursor.position("pos", op("if", found < 0, end, found + len(terminator)))
    return cursor.position("stop", op("if", found < 0, end, found)), after


def _await_terminator(cursor: Cursor, terminator: bytes, unit: int) -> Term:
    """Each search goes on where the last one stopped, so the time stays linear."""
    start = cursor.let("unsearched", cursor.here, POSITION)
    found = cursor.let("stop", search := Find(Slice(start, Length()), terminator, unit))
    with cursor.inside(While(found < 0)):
        searched = Length() - start - len(terminator)
        cursor.add(Let(start, start + op("if", searched > 0, searched // unit * unit, 0)))
        cursor.wait_for_more()
        cursor.add(Let(found, search))
    return found


def decoded(cursor: Cursor, type: String, data: Term, path: str, at: Term) -> Term:
    if not type.encoding:
        return data
    if cursor.lenient:
        return Given("", text_shape(type))
    cursor.add(DecodeText(text := cursor.var(path, text_shape(type)), data, at, path))
    return text


def check_constant(cursor: Cursor, type: Type, wanted: Value, value: Term, path: str, at: Term) -> None:
    """Text is compared as its bytes, and a number as its raw integer."""
    leaf, found, in_hex = unwrapped(type), inner(value), False
    if isinstance(leaf, String):
        expected = binary(data := as_bytes(wanted, leaf))
        is_right = op("and", Size(found).equals(len(data)), StartsWith(found, expected))
    else:
        assert isinstance(leaf, Int | Float) and isinstance(wanted, int | float)
        numbers = _raw_constants(leaf, wanted)
        found, expected = raw(found), Const(numbers[0])
        is_right = op("in", found, *numbers) if numbers[1:] else found.equals(expected)
        in_hex = isinstance(leaf, Float) or leaf.display == "hex" or numbers[0] > 255
    cursor.fail_if(op("not", exists(value)), ErrorCode.WRONG_CONSTANT, path, at, "null", expected)
    cursor.fail_if(op("not", is_right), ErrorCode.WRONG_CONSTANT, path, at, found, expected, in_hex=in_hex)


def _raw_constants(type: Int | Float, value: float) -> list[int]:
    """A float has two zeros."""
    number, sign = type.raw(value), 1 << type.bits - 1
    return [0, sign] if isinstance(type, Float) and number in (0, sign) else [number]
