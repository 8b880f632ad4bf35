"""Plans the writing of a list's items."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wirebook.layout.expressions import Expression, is_late
from wirebook.layout.types import Array, AsLongAs, Int, Until
from wirebook.plan.shapes import POSITION
from wirebook.plan.statements import Each, Fill, Packed, Within
from wirebook.plan.terms import Const, Length, Size, Slice, StartsWith, Term, Var, binary, item_shape, op
from wirebook.planning.output import Output
from wirebook.planning.pointers import write_with_pointers
from wirebook.planning.scope import Scope
from wirebook.planning.words import list_format, plain_format
from wirebook.planning.write_leaves import accepted_integer
from wirebook.runtime.error_codes import ErrorCode


def write_items(
    out: Output, type: Array, items: Var, path: str, scope: Scope, write_item: Callable[[Term], None]
) -> None:
    item = type.item
    mark = type.count.mark if isinstance(type.count, Until) else None
    if type.pointer and mark:
        write_with_pointers(out, type.pointer, mark, items, path, write_item)
    elif (format := plain_format(item)) and not mark:
        out.put(Packed(items, format, path))
    elif isinstance(item, Int) and item.is_bit_field:
        if type.count is None:
            spare_bits = (Const(0) - Size(items) * item.bits) % 8
            out.fail_if(spare_bits >= item.bits, ErrorCode.LAST_BYTE_UNFILLED, path, None)
        with _each(out, items, path, scope) as value:
            accepted_integer(out, value, "")
        out.put(Packed(items, list_format(item), path))
    else:
        out.flush()
        with _each(out, items, path, scope) as value:
            start = out.here
            write_item(value)
            out.flush()
            if mark:
                looks_like_mark = StartsWith(Slice(start, Length()), binary(mark))
                out.fail_if(looks_like_mark, ErrorCode.LOOKS_LIKE_END_MARK, "", None)
        out.flush()
        if mark:
            out.put(Fill(mark, Const(1)))
    if isinstance(type.count, AsLongAs) and not is_late(type.count.test):
        _check_end(out, type.count.test, items, path, scope)


def _check_end(out: Output, test: Expression, items: Var, path: str, scope: Scope) -> None:
    """A reader must go on before each item, and stop after the last."""
    index, count = out.var("index", POSITION), Size(items)
    with out.inside(Each(index, out.var("item", item_shape(items)), items)), scope.at_item(items, index):
        stops = op("not", scope.evaluate(test, out, path, None))
        out.fail_if(stops, ErrorCode.WRONG_COUNT, path, None, count, "stop", index)
    with scope.at_item(items, count):
        goes_on = scope.evaluate(test, out, path, None)
        out.fail_if(goes_on, ErrorCode.WRONG_COUNT, path, None, count, "go on", count)


@contextmanager
def _each(out: Output, items: Var, path: str, scope: Scope) -> Iterator[Term]:
    index, item = out.var("index", POSITION), out.var("item", item_shape(items))
    with (
        out.inside(Within(path, index, False)),
        out.inside(Each(index, item, items)),
        scope.at_item(items, index),
    ):
        yield item
