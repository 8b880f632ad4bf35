"""Plans the reading of lists."""

from collections.abc import Callable

from wirebook.layout.expressions import Count
from wirebook.layout.facts import facts_of
from wirebook.layout.types import Array, AsLongAs, Int, Until
from wirebook.plan.shapes import POSITION, Boolean, Integer, Items, Shape
from wirebook.plan.statements import Append, Each, Format, Let, LoadList, NewList, Repeat, Wait, While, Within
from wirebook.plan.terms import Size, Term, Var, bounds, op
from wirebook.planning.cursor import Cursor
from wirebook.planning.pointers import read_with_pointers
from wirebook.planning.read_leaves import converted
from wirebook.planning.scope import Scope
from wirebook.planning.words import list_format, plain_format
from wirebook.runtime.error_codes import ErrorCode


def read_list(
    cursor: Cursor,
    type: Array,
    shape: Shape,
    count: Term | None,
    path: str,
    scope: Scope,
    read_item: Callable[[], Term],
) -> Term:
    """`shape` is an item's. Without a count, the list runs to its end mark, its test or the end."""
    item, at = type.item, cursor.here
    is_packed = isinstance(item, Int) and item.is_bit_field
    if count:
        cursor.fail_if(count < 0, ErrorCode.NEGATIVE, path, at, "count", count)
        cursor.check_bounds(count, "count", type.min_count, type.max_count, path, at)
        least = max(facts_of(item).least, not isinstance(type.count, Count))
        bits = item.bits if isinstance(item, Int) and is_packed else 8 * least
        size = _size(count, bits)
        if room := cursor.remaining:
            cursor.fail_if(size > room, ErrorCode.NO_ROOM_FOR_ITEMS, path, at, count, room)
        else:
            cursor.add(Wait(at + size))
    items = cursor.var(path, Items(shape))
    if type.pointer and isinstance(type.count, Until):
        read_with_pointers(cursor, type.pointer, type.count.mark, items, path, read_item)
    elif isinstance(item, Int) and is_packed:
        _bit_fields(cursor, item, shape, items, count, path)
    elif (
        (format := plain_format(item)) and not cursor.traced and not isinstance(type.count, Until | AsLongAs)
    ):
        _at_once(cursor, format, items, count, path)
    else:
        with scope.at_item(items, Size(items)):
            _item_by_item(cursor, type, items, count, path, scope, read_item)
    if not count:
        cursor.check_bounds(Size(items), "count", type.min_count, type.max_count, path, at)
    return items


def _size(count: Term, bits: int) -> Term:
    return (count * bits + 7) // 8 if bits % 8 else count * (bits // 8)


def _at_once(cursor: Cursor, format: Format, items: Var, count: Term | None, path: str) -> None:
    at, end = cursor.here, cursor.end
    if not count:
        assert end
        count = cursor.let(
            "count", (end - at) * 8 // format.bits if format.bits % 8 else (end - at) // format.size
        )
        stop = cursor.position("stop", at + _size(count, format.bits))
        with cursor.inside(Within(path, count, False)):
            cursor.fail_if(
                stop.differs(end), ErrorCode.CUT_SHORT, "", stop, (format.bits + 7) // 8, end - stop
            )
    cursor.add(LoadList(items, at, count, format))
    cursor.here = cursor.position("pos", at + _size(count, format.bits))


def _bit_fields(cursor: Cursor, item: Int, shape: Shape, items: Var, count: Term | None, path: str) -> None:
    if item.is_plain or isinstance(shape, Boolean):
        _at_once(cursor, list_format(item), items, count, path)
        return
    at, number = cursor.here, cursor.var("number", Integer(*item.span))
    _at_once(cursor, list_format(item), numbers := cursor.var("numbers", Items(number.shape)), count, path)
    cursor.add(NewList(items))
    index = cursor.var("index", POSITION)
    with cursor.inside(Within(path, index, False)), cursor.inside(Each(index, number, numbers)):
        cursor.add(Append(items, converted(cursor, item, shape, number, "", at + index * item.bits // 8)))


def _item_by_item(
    cursor: Cursor,
    type: Array,
    items: Var,
    count: Term | None,
    path: str,
    scope: Scope,
    read_item: Callable[[], Term],
) -> None:
    mark = type.count.mark if isinstance(type.count, Until) else None
    cursor.add(NewList(items))
    position, end = cursor.movable(), cursor.end
    goes_on = cursor.var("goes_on", Integer(0, 1))

    def test(path: str) -> None:
        if isinstance(type.count, AsLongAs):
            result = scope.evaluate(type.count.test, cursor, path, cursor.here, cursor.remaining)
            cursor.add(Let(goes_on, result if bounds(result) == (0, 1) else result.differs(0)))

    test(path)
    loop: Repeat | While
    if count:
        loop = Repeat(count)
    elif isinstance(type.count, AsLongAs):
        loop = While(goes_on)
    elif mark:
        cursor.await_pattern(mark)
        loop = While(op("not", cursor.sees(mark)))
    else:
        assert end
        loop = While(position < end)
    with cursor.inside(Within(path, Size(items), False)), cursor.moving(position, loop):
        if mark and end:
            cursor.fail_if(position >= end, ErrorCode.NO_END_MARK, "", position)
        cursor.known_byte = position if end and (mark or type.count is None) else None
        cursor.open(Size(items))
        cursor.close(value := read_item())
        cursor.add(Append(items, value))
        test("")
        if mark:
            cursor.await_pattern(mark)
    cursor.here += len(mark or b"")
