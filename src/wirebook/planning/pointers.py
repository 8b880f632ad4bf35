"""Plans lists that may end in a pointer to an earlier list's tail, as DNS names do.

With `example.org` at offset 12, `www.example.org` is written `03 77 77 77 c0 0c`.
"""

from collections.abc import Callable

from wirebook.layout.types import Pointer
from wirebook.plan.shapes import POSITION, Integer
from wirebook.plan.statements import (
    Append,
    Each,
    Fill,
    Format,
    If,
    Let,
    Load,
    NewList,
    Note,
    Patch,
    When,
    While,
    Within,
)
from wirebook.plan.terms import (
    FALSE,
    TRUE,
    Const,
    Item,
    Length,
    Recall,
    Size,
    Slice,
    Term,
    Var,
    item_shape,
    op,
)
from wirebook.planning.cursor import Cursor
from wirebook.planning.output import Output
from wirebook.planning.read_leaves import read_integer
from wirebook.planning.write_leaves import integer_pieces
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_POINTERS


def read_with_pointers(
    cursor: Cursor,
    pointer: Pointer,
    mark: bytes,
    items: Var,
    path: str,
    read_item: Callable[[], Term],
) -> None:
    """Each pointer must lead to before the items that it follows, so they cannot go round in a circle."""
    assert cursor.end
    start, first_byte = cursor.here, pointer.mark >> pointer.type.bits - 8
    floor, end = cursor.let("floor", start, POSITION), cursor.let("end", cursor.end, POSITION)
    resume = cursor.let("resume", Const(0), POSITION)
    jumps = cursor.let("jumps", Const(0), Integer(0, MAX_POINTERS + 1))
    size = cursor.let("size", Const(len(mark)), POSITION)
    cursor.add(NewList(items))
    position = cursor.movable()
    with cursor.ending_at(end), cursor.inside(While(op("not", cursor.sees(mark)))):
        cursor.fail_if(position >= end, ErrorCode.NO_END_MARK, path, position)
        cursor.add(Load(position, [(byte := cursor.var("byte", Integer(0, 255)), Format("unsigned", 8))]))
        with cursor.inside(branch := If((byte & first_byte).equals(first_byte))):
            cursor.open("pointer")
            cursor.close(
                offset := cursor.let("offset", read_integer(cursor, pointer.type, path) & ~pointer.mark)
            )
            cursor.fail_if(offset >= floor, ErrorCode.BAD_POINTER, path, position, offset)
            cursor.add(Let(jumps, jumps + 1))
            cursor.check_bounds(jumps, "number of pointers", 0, MAX_POINTERS, path, start)
            cursor.add(Let(resume, op("or", resume, cursor.here)))
            cursor.add(Let(end, position))
            cursor.add(Let(floor, offset))
            cursor.add(Let(position, floor))
        cursor.jump(position)
        with cursor.inside(branch, otherwise=True):
            with cursor.inside(Within(path, Size(items), False)):
                cursor.open(Size(items))
                cursor.close(value := read_item())
                cursor.add(Append(items, value))
            cursor.add(Let(size, size + (cursor.here - position)))
            cursor.check_bounds(size, "full size", 0, pointer.max_size, path, start)
            cursor.add(Let(position, cursor.here))
    cursor.jump(cursor.position("pos", op("or", resume, position + len(mark))))


def write_with_pointers(
    out: Output,
    pointer: Pointer,
    mark: bytes,
    items: Var,
    path: str,
    write_item: Callable[[Term], None],
) -> None:
    """An item's *link* is the position of what follows it: the next item, or -1 for the end mark."""
    out.flush()
    kept, link = (
        out.let("kept", Size(items), POSITION),
        out.let("link", Const(-1), Integer(-1, POSITION.most)),
    )
    if pointer.compress:
        _find_tail(out, items, kept, link, path, write_item)
    index, item = out.var("index", POSITION), out.var("item", item_shape(items))
    with (
        out.inside(Within(path, index, False)),
        out.inside(Each(index, item, items)),
        out.inside(If(index < kept)),
    ):
        start = out.let("start", Length(), POSITION)
        write_item(item)
        out.flush()
        with out.inside(If(start <= pointer.type.span[1] - pointer.mark)):
            out.add(Note(Slice(start, Length()), op("if", index + 1 < kept, Length(), link)))
    offset = link & pointer.type.span[1] - pointer.mark
    out.put(
        When(link < 0, [Fill(mark, Const(1))]),
        When(link >= 0, integer_pieces(pointer.type, offset | pointer.mark)),
    )


def _find_tail(
    out: Output, items: Var, kept: Var, link: Var, path: str, write_item: Callable[[Term], None]
) -> None:
    """From the last item back: write it on trial, and see if the frame has it with the same tail already."""
    is_found = out.let("is_found", TRUE, Integer(0, 1))
    with out.inside(Within(path, kept - 1, False)), out.inside(While(op("and", is_found, kept > 0))):
        start = out.let("start", Length(), POSITION)
        write_item(out.let("item", Item(items, kept - 1)))
        out.flush()
        found = out.let("found", Recall(Slice(start, Length()), link))
        out.add(Patch(start, Length() - start, []))
        with out.inside(branch := If(found < 0)):
            out.add(Let(is_found, FALSE))
        with out.inside(branch, otherwise=True):
            out.add(Let(link, found))
            out.add(Let(kept, kept - 1))
