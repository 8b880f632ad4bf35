"""Plans what sizes and checksums ask of a reader as it passes the fields of one struct.

A size that comes before the end of its range opens a *window*: the range's end becomes the reader's end, so
that text in it can take "the rest". Any other size, and a checksum, is checked once its range is behind.
"""

from collections.abc import Sequence

from wirebook.layout.checksums import checksum_of
from wirebook.layout.facts import field_facts, reveals_secret, windows
from wirebook.layout.types import Body, ChecksumOf, Field, Int, SizeOf
from wirebook.plan.statements import Wait
from wirebook.plan.terms import Slice, Term, binary, exists, op
from wirebook.planning.builder import joined
from wirebook.planning.cursor import Cursor
from wirebook.planning.scope import Scope
from wirebook.runtime.error_codes import ErrorCode


class Ranges:
    """Only the first `count` fields are read. An *owner* is the index of a size or a checksum."""

    def __init__(self, cursor: Cursor, scope: Scope, fields: Sequence[Field], count: int, path: str) -> None:
        self._cursor, self._scope, self._fields, self._path = cursor, scope, fields, path
        self._outer_end = cursor.end
        self._roles: dict[int, SizeOf | ChecksumOf] = {
            index: field.role
            for index, field in enumerate(fields[:count])
            if isinstance(field.role, SizeOf)
            or (isinstance(field.role, ChecksumOf) and field.role.salt is not None and not cursor.lenient)
        }
        needs_ends = any(field_facts(field).sees_end for field in fields[:count])
        self._windows = {
            index: span
            for index, span in sorted(windows(fields).items(), key=lambda item: -item[1].stop)
            if span.stop <= count or (needs_ends and span.start < count)
        }
        self._is_whole_frame = count == len(fields) and any(field.role == Body() for field in fields)
        self._starts: dict[int, Term] = {}
        self._open: dict[int, Term] = {}

    def before(self, index: int) -> None:
        self._starts[index] = self._cursor.here
        for owner, span in self._windows.items():
            if span.start == index:
                self._open_window(owner)

    def after(self, index: int) -> None:
        for owner in [owner for owner in self._open if self._windows[owner].stop == index + 1]:
            self._cursor.must_be_at(self._open.pop(owner), self._path)
            self._settle_end()
        self._starts[index + 1] = self._cursor.here
        for owner, role in self._roles.items():
            if index == max(owner, role.last) and owner not in self._windows:
                self._check(owner)

    def said_stop(self, owner: int) -> Term:
        """Where a range stops, going by its size member."""
        start = self._starts.get(self._roles[owner].first, self._cursor.here)
        passed = self._cursor.here - start
        self._fail_size_if(self._said_size(owner) < passed, owner, passed)
        return start + self._said_size(owner)

    def _said_size(self, owner: int) -> Term:
        name, role = self._fields[owner].name, self._roles[owner]
        assert isinstance(role, SizeOf)
        size = (self._scope.integer((name,)) - role.plus) * role.unit
        return op("if", exists(self._scope.values[name]), size, 0)

    def _fail_size_if(self, condition: Term, owner: int, found: Term) -> None:
        path = joined(self._path, self._fields[owner].name)
        said = self._said_size(owner)
        self._cursor.fail_if(condition, ErrorCode.WRONG_SIZE, path, self._at(owner), said, found)

    def _at(self, owner: int) -> Term:
        bits = self._fields[owner].bits
        return self._starts[owner] - (bits.size if bits and not bits.is_first else 0)

    def _open_window(self, owner: int) -> None:
        cursor, span, outer_end = self._cursor, self._windows[owner], self._outer_end
        start, said = self._starts[self._roles[owner].first], self._said_size(owner)
        if outer_end and self._is_whole_frame and span.stop == len(self._fields):
            # It must reach the frame's end exactly, so it needs no end of its own.
            self._fail_size_if(said.differs(outer_end - start), owner, outer_end - start)
            return
        stop = self.said_stop(owner)
        is_nested = all(self._windows[other].stop >= span.stop for other in self._open)
        if end := cursor.end if is_nested else outer_end:
            self._fail_size_if(said > end - start, owner, end - start)
        else:
            cursor.add(Wait(stop))
        self._open[owner] = cursor.position(f"{self._fields[span.stop - 1].name}_end", stop)
        if is_nested:
            cursor.end, cursor.known_byte = self._open[owner], None
        else:
            self._settle_end()

    def _settle_end(self) -> None:
        """Ranges may overlap without nesting. The nearest end then counts."""
        end = None
        for stop in self._open.values():
            end = self._cursor.position("limit", op("if", stop < end, stop, end)) if end else stop
        self._cursor.end, self._cursor.known_byte = end or self._outer_end, None

    def _check(self, owner: int) -> None:
        cursor, field, role = self._cursor, self._fields[owner], self._roles[owner]
        start, stop, at = self._starts[role.first], self._starts[role.last + 1], self._at(owner)
        if isinstance(role, SizeOf):
            self._fail_size_if(self._said_size(owner).differs(stop - start), owner, stop - start)
            return
        assert isinstance(field.type, Int)
        parts: tuple[Term, ...] = (Slice(start, stop),)
        if role.first <= owner <= role.last:
            size = field.type.bits // 8
            parts = Slice(start, at), binary(bytes(size)), Slice(at + size, stop)
        if role.salt:
            parts += (binary(role.salt),)
        with cursor.concealing(reveals_secret(self._fields, owner)):
            said = self._scope.integer((field.name,))
            found = cursor.let("checksum", checksum_of(role.algorithm, parts, field.type.bits))
            is_wrong = op("and", exists(self._scope.values[field.name]), said.differs(found))
            path = joined(self._path, field.name)
            cursor.fail_if(is_wrong, ErrorCode.WRONG_CHECKSUM, path, at, said, found, in_hex=True)
