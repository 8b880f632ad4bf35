"""Works out whether a frame's header alone tells where the frame ends, and by what sum."""

from collections.abc import Iterator

from wirebook.layout.expressions import (
    Count,
    Element,
    Expression,
    Member,
    Number,
    Operation,
    Remaining,
    VariableValue,
    parts,
)
from wirebook.layout.facts import facts_of, field_facts, fixed_size, size_range, windows
from wirebook.layout.protocol import Extent, Frame
from wirebook.layout.types import Align, Array, Field, Int, Sized, SizeOf

_LONGEST_HEADER = 1024


def find_extent(frame: Frame) -> Extent | None:
    """Of several sizes that hold the body, the first with a trailer of fixed size is best."""
    return min(_extents(frame), key=lambda extent: not isinstance(extent.trailer, Number), default=None)


def _extents(frame: Frame) -> Iterator[Extent]:
    fields = frame.struct.fields
    before_body = {field.name: index for index, field in enumerate(fields[: frame.body_index])}
    for index, span in windows(fields).items():
        if frame.body_index not in span or not (trailer := _trailer(frame, index)):
            continue
        names = {part.path[0] for part in parts(trailer) if isinstance(part, Member)}
        if (
            any(isinstance(part, Remaining | Count | Element) for part in parts(trailer))
            or not names <= before_body.keys()
        ):
            continue
        header = fields[: max([span.start, *(before_body[name] + 1 for name in names)])]
        while header[-1].bits and not header[-1].bits.is_last:
            header.append(fields[len(header)])
        most = size_range(header)[1]
        if most is not None and most <= _LONGEST_HEADER and not any(field_facts(f).sees_end for f in header):
            yield Extent(len(header), index, trailer)


def _trailer(frame: Frame, length: int) -> Expression | None:
    """The size of what follows the range of the length member."""
    fields = frame.struct.fields
    role = fields[length].role
    assert isinstance(role, SizeOf)
    if (fixed := fixed_size(fields[role.last + 1 :])) is not None:
        return Number(fixed)
    # A part of the trailer may have its own size in the header, as in size-of="signature".
    measured = {
        field.role.first: (field.role.last, _stated_size(field))
        for field in fields[: frame.body_index]
        if isinstance(field.role, SizeOf)
    }
    size: Expression = Number(0)
    index = role.last + 1
    while index < len(fields):
        field, part = fields[index], None
        if index in measured:
            index, part = measured[index]
        elif not isinstance(field.type, Align):
            part = _size(field)
        elif (
            field.type == Align(field.type.multiple)
            and (lead := fixed_size(fields[: role.first])) is not None
        ):
            used = _add(_add(Number(lead), _stated_size(fields[length])), size)
            part = Operation("%", (Operation("-", (Number(0), used)), Number(field.type.multiple)))
        if part is None:
            return None
        size = _add(size, Operation("if", (field.guard, part, Number(0))) if field.guard else part)
        index += 1
    return size


def _size(field: Field) -> Expression | None:
    """Of a member that is there, if no byte of its own is needed to tell."""
    if field.bits:
        return Number(field_facts(field).least)
    if (size := facts_of(field.type).size) is not None:
        return Number(size)
    match field.type:
        case Sized(size=Member() | VariableValue() | Operation() as stated):
            return stated
        case Array(
            item=Int(is_bit_field=True, bits=bits), count=Member() | VariableValue() | Operation() as count
        ):
            return Operation("//", (_add(Operation("*", (count, Number(bits))), Number(7)), Number(8)))
        case Array(item=item, count=Member() | VariableValue() | Operation() as count) if each := facts_of(
            item
        ).size:
            return Operation("*", (count, Number(each)))
    return None


def _stated_size(field: Field) -> Expression:
    """In bytes, of the range of a `size-of` member."""
    assert isinstance(field.role, SizeOf)
    units = _add(Member((field.name,), late=True), Number(-field.role.plus))
    return units if field.role.unit == 1 else Operation("*", (units, Number(field.role.unit)))


def _add(left: Expression, right: Expression) -> Expression:
    if isinstance(left, Number) and isinstance(right, Number):
        return Number(left.value + right.value)
    return left if right == Number(0) else right if left == Number(0) else Operation("+", (left, right))
