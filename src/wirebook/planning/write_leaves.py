"""Plans the writing of numbers, text and bytes."""

from wirebook.layout.types import Int, String
from wirebook.plan.shapes import Binary, Integer
from wirebook.plan.statements import Accept, Bytes, Fill, Fixed, Format, Piece, Varint, When
from wirebook.plan.terms import Const, Contains, EndsWith, Size, Term, Var, op, raw_bounds, shape_of
from wirebook.planning.builder import is_secret
from wirebook.planning.output import Output
from wirebook.planning.words import stored_integer
from wirebook.runtime.error_codes import ErrorCode


def accepted(out: Output, value: Term, path: str) -> Var:
    """A user's list or record, once it is known to be one."""
    target = value if isinstance(value, Var) else out.var(path, shape_of(value))
    out.add(Accept(target, value, path))
    target.secret |= is_secret(value)
    return target


def accepted_integer(out: Output, value: Term, path: str) -> Term:
    out.add(Accept(number := out.var(path, Integer(*raw_bounds(shape_of(value)))), value, path))
    return number


def integer_pieces(type: Int, number: Term) -> list[Piece]:
    if type.packing == "fixed":
        return stored_integer(number, type)
    if type.packing == "escaped":
        head, wider = escaped(type, number)
        return [*stored_integer(head, Int(type.bits, little=type.little)), *wider]
    if type.packing == "zigzag":
        number = number << 1 ^ number >> type.bits - 1
    return [Varint(number & (1 << type.bits) - 1)]


def escaped(type: Int, number: Term) -> tuple[Term, list[Piece]]:
    """The head of an integer with escapes, and what follows it: the narrowest form that holds the number."""
    head, wider, least = number, list[Piece](), min(marker for marker, _ in type.escapes)
    for marker, wide in type.escapes:
        head = op("if", number >= least, marker, head)
        wider.append(
            When(
                op("and", number >= least, number <= wide.span[1]),
                stored_integer(number & wide.span[1], wide),
            )
        )
        least = wide.span[1] + 1
    return head & (1 << type.bits) - 1, wider


def write_string(out: Output, type: String, value: Term, path: str, *, is_last: bool) -> None:
    is_bare = is_last and type.at_end == "omitted"
    data = _content(out, type, value, path)
    _check_ending(out, type, value, data, Size(data) if is_bare else None, path)
    out.put(Bytes(data))
    if type.terminator and not is_bare:
        out.put(Fill(type.terminator, Const(1)))


def write_slot(out: Output, type: String, size: int, value: Term, path: str) -> None:
    data, terminator = _content(out, type, value, path), type.terminator or b""
    _check_ending(out, type, value, data, Const(size), path)
    room = size - len(terminator) * (type.at_end == "required")
    out.check_amount(Size(data), 0 if type.pad else size, room, path)
    if not type.pad or not (any(type.pad) or terminator not in (b"", type.pad)):
        out.put(Fixed(data, Format("bytes", 8 * size)))
        return
    free = out.let("free", Const(size) - Size(data), Integer(0, size))
    out.fail_if(op("and", free > 0, free < len(terminator)), ErrorCode.CUTS_TERMINATOR, path, None)
    is_ended = free > 0 if terminator else Const(0)
    padding = Fill(type.pad, (free - is_ended * len(terminator)) // len(type.pad))
    out.put(Bytes(data), *[Fill(terminator, is_ended)] * bool(terminator), padding)


def _content(out: Output, type: String, value: Term, path: str) -> Term:
    out.add(Accept(data := out.var(path, Binary()), value, path))
    out.check_amount(Size(data), type.min_size, type.max_size, path)
    return data


def _check_ending(out: Output, type: String, value: Term, data: Term, room: Term | None, path: str) -> None:
    """A reader must find the end where it is. `room` may cut off the terminator that follows the bytes."""
    terminator, unit = type.terminator, type.unit
    if not terminator:
        if type.pad:
            out.fail_if(EndsWith(data, type.pad), ErrorCode.ENDS_IN_PADDING, path, None)
        return
    is_one_zero = type.encoding and terminator == bytes(unit)
    holds: Term = Contains(value, "\0") if is_one_zero else Contains(data, terminator, unit)
    for split in range(unit, len(terminator), unit):
        if terminator.startswith(terminator[split:]):  # "a\r" before "\r\r" ends one byte early
            is_whole = Size(data) - split + len(terminator) <= room if room else Const(1)
            holds = op("or", holds, op("and", EndsWith(data, terminator[:split]), is_whole))
    out.fail_if(holds, ErrorCode.HOLDS_TERMINATOR, path, None)
