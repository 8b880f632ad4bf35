"""Plans the reading and writing of a coded member or body."""

from collections.abc import Iterator
from contextlib import contextmanager

from wirebook.layout.facts import facts_of
from wirebook.layout.types import Coded
from wirebook.plan.shapes import POSITION, Binary, Integer
from wirebook.plan.statements import Fill, If, Inside, Let, Recode, Uncode, When
from wirebook.plan.terms import TRUE, Const, Given, Length, Size, Slice, Term, exists, inner, op
from wirebook.planning.builder import WORDS, Builder
from wirebook.planning.cursor import Cursor
from wirebook.planning.output import Output
from wirebook.planning.read_leaves import read_integer
from wirebook.planning.scope import Scope
from wirebook.planning.write_leaves import integer_pieces
from wirebook.runtime.error_codes import ErrorCode


def _applies(type: Coded, scope: Scope, code: Builder, path: str, at: Term | None) -> Term:
    guard = scope.evaluate(type.guard, code, path, at).differs(0) if type.guard else TRUE
    return op("and", guard, exists(scope.values[type.key]) if type.key else TRUE)


def _size_before_extensions(type: Coded) -> int | None:
    """None unless there are some, and plain bytes too."""
    return type.base_size if type.guard and (type.base_size or 0) < facts_of(type.inner).least else None


@contextmanager
def reading_coded(cursor: Cursor, type: Coded, scope: Scope, path: str) -> Iterator[None]:
    """Inside, the cursor is on the plain bytes. A term that holds a Slice of them is good only there."""
    at, end = cursor.here, cursor.end
    assert end
    is_coded = _applies(type, scope, cursor, path, at)
    if base := _size_before_extensions(type):
        is_coded = cursor.keep("is_cut", op("or", is_coded, end - at >= base))
    argument: Term = Const(type.max_plain_size or facts_of(type.inner).least)
    if type.key:
        argument = inner(scope.values[type.key])
    if type.plain_size:
        argument = cursor.let("plain_size", Const(0), Integer(*type.plain_size.span))
        with cursor.moving(cursor.movable(), If(is_coded)):
            cursor.open("size")
            cursor.close(number := read_integer(cursor, type.plain_size, path))
            cursor.add(Let(argument, number))
        cursor.check_bounds(argument, "plain size", 0, type.max_plain_size, path, at)
        is_coded = argument.differs(0)
    place, plain = Slice(cursor.here, end), cursor.var("plain", Binary())
    with cursor.inside(branch := If(is_coded)):
        cursor.add(Uncode(plain, type.coding, place, argument, path))
        if type.plain_size:
            cursor.fail_if(
                Size(plain).differs(argument), ErrorCode.WRONG_SIZE, path, at, argument, Size(plain)
            )
        if type.max_plain_size:
            cursor.open("coded")
            cursor.close(Given(type.coding, WORDS), end)
    if is_coded != TRUE:
        with cursor.inside(branch, otherwise=True):
            cursor.add(Let(plain, place))
    with cursor.inside(Inside(plain, place, op("not", is_coded) if type.max_plain_size else TRUE)):
        cursor.here = Const(0)
        with cursor.ending_at(plain_end := cursor.let("end", Length(), POSITION)):
            yield
        cursor.must_be_at(plain_end, path)
    cursor.here = end


@contextmanager
def writing_coded(out: Output, type: Coded, scope: Scope, path: str) -> Iterator[None]:
    is_coded = _applies(type, scope, out, path, None)
    if type.plain_size:
        number = out.var("plain_size", Integer(*type.plain_size.span))
        hole = out.reserve([When(is_coded, integer_pieces(type.plain_size, number))], [number], varies=True)
    start = out.here
    yield
    out.flush()
    size = out.let("size", Length() - start, POSITION)
    if type.plain_size:
        threshold = scope.evaluate(type.threshold, out, path, None) if type.threshold else Const(0)
        is_coded = out.keep("is_worth_it", op("and", is_coded, op("and", size > 0, size >= threshold)))
    with out.inside(branch := If(is_coded)):
        if type.max_plain_size:
            most = min(type.max_plain_size, type.plain_size.allowed[1] if type.plain_size else POSITION.most)
            out.check_amount(size, 0, most, path)
        out.add(Recode(type.coding, start, inner(scope.values[type.key]) if type.key else None))
    if base := _size_before_extensions(type):
        with out.storing(branch, otherwise=True):  # The extensions go all together, or not at all.
            out.add(Recode("zeros", start + (base - 1)))
            left = out.let("left", Length() - start, POSITION)
            out.put(Fill(b"\0", out.let("cut", op("if", left > base, size - left, 0), POSITION)))
    if type.plain_size:
        out.fill(hole, number, op("if", is_coded, size, 0))
