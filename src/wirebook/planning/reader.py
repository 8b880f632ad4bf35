"""Plans readers. The same steps serve to decode, to trace, and to find a frame's end on a stream."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, assert_never

from wirebook.layout.expressions import Expression, Number
from wirebook.layout.facts import reveals_secret
from wirebook.layout.literals import constant_bytes
from wirebook.layout.types import (
    Align,
    Array,
    AsLongAs,
    BitPlace,
    Body,
    Choice,
    Coded,
    Constant,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Padding,
    Prefix,
    Sized,
    String,
    Struct,
    Type,
    Union,
    Until,
    carrier_of,
    unwrapped,
)
from wirebook.plan.shapes import POSITION, Record, Shape, optional
from wirebook.plan.statements import (
    Format,
    If,
    Let,
    Load,
    Mode,
    Procedure,
    Return,
    Switch,
    Table,
    TracedMember,
)
from wirebook.plan.terms import Const, Given, Length, Make, Slice, Term, binary, op, raw, shape_of
from wirebook.planning import read_leaves as leaves
from wirebook.planning.builder import joined
from wirebook.planning.codings import reading_coded
from wirebook.planning.cursor import Cursor
from wirebook.planning.planner import Planner
from wirebook.planning.read_lists import read_list
from wirebook.planning.read_ranges import Ranges
from wirebook.planning.scope import Scope
from wirebook.planning.words import Word, gap_of, gathered, word_shape, words_of
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_DEPTH


def struct_reader(planner: Planner, struct: Struct, mode: Mode) -> Procedure:
    """From a position, and an end unless it scans, to the record and the position after it."""

    def define(procedure: Procedure) -> None:
        reader = ReadPlanner(planner, procedure)
        cursor = reader.cursor
        cursor.here = cursor.parameter("pos", POSITION)
        cursor.end = cursor.parameter("end", POSITION) if mode == "read" else None
        scope, reader.depth = planner.take_extras(cursor, struct)
        if struct.recursive:
            cursor.fail_if(reader.depth > MAX_DEPTH, ErrorCode.TOO_DEEP, "", cursor.here, MAX_DEPTH)
        if (union := planner.union_of.get(struct)) and union.tag and union.case_of(struct).tags:
            reader.pass_tag(union.tag)
        reader.fields(struct.fields, scope, planner.owner(struct), "")
        cursor.add(Return((made(planner.records[struct], scope), cursor.here)))
        cursor.finish()

    results = planner.records[struct], POSITION
    return planner.procedure(struct, f"{mode}_{planner.label(struct)}", mode, struct.source, results, define)


def _case_readers(planner: Planner, union: Union, mode: Mode) -> Table:
    def make() -> Table:
        readers = {case: struct_reader(planner, case.struct, mode) for case in union.cases}
        by_tag: dict[int | Record, Procedure] = {tag: readers[case] for case in readers for tag in case.tags}
        return Table(f"{mode}_{union.name}", by_tag, readers[union.default] if union.default else None)

    return planner.table((union, mode), make)


def made(record: Record, *scopes: Scope) -> Term:
    """A message has two scopes: its frame's members, and its own."""
    values = {name: value for scope in scopes for name, value in scope.values.items() if name in scope.given}
    return Make(record, tuple(values[field.name] for field in record.fields))


class ReadPlanner:
    """Plans one procedure."""

    def __init__(self, planner: Planner, procedure: Procedure, *, lenient: bool = False) -> None:
        is_stream = procedure.mode != "read"
        self.planner = planner
        self.cursor = Cursor(procedure, traced=planner.traced and not is_stream, lenient=lenient or is_stream)
        self.depth: Term = Const(0)
        self.body = Scope()
        self.body_owner: tuple[str, ...] = ("unknown",)
        self._run: list[tuple[Word, Term]] = []
        """The words of the latest run of bit fields."""
        self._run_is_little = False

    def fields(
        self,
        fields: Sequence[Field],
        scope: Scope,
        owner: tuple[str, ...],
        path: str,
        count: int | None = None,
    ) -> Ranges:
        cursor, count = self.cursor, len(fields) if count is None else count
        ranges, start = Ranges(cursor, scope, fields, count, path), cursor.here
        for index, field in enumerate(fields[:count]):
            ranges.before(index)
            scope.arguments = field.arguments
            at = cursor.here - (field.bits.size if field.bits and not field.bits.is_first else 0)
            if field.role == Body():
                self._body(field.type, scope)
            elif cursor.traced or not isinstance(field.type, Nothing):
                is_secret = reveals_secret(fields, index)
                with cursor.concealing(is_secret):
                    self._member(field, scope, owner, is_secret, joined(path, field.name), start)
            ranges.after(index)
            if not cursor.lenient:  # A broken rule spoils one frame, not the stream.
                scope.check_rules(field.rules, cursor, path, at)
        return ranges

    def pass_tag(self, type: Int) -> None:
        """The caller has only looked at the tag."""
        cursor = self.cursor
        if type.packing == "fixed" and not cursor.traced:
            cursor.here += type.bits // 8
        else:
            cursor.open("tag")
            cursor.close(leaves.read_integer(cursor, type, ""))

    def _body(self, type: Type, header: Scope) -> None:
        if isinstance(type, Leaving):
            with self._leaving(type, ""):
                self._body(type.inner, header)
        elif isinstance(type, Coded):
            with reading_coded(self.cursor, type, header, ""):
                self._body(type.inner, header)
                self.body.values = {
                    name: self.cursor.keep(name, each) for name, each in self.body.values.items()
                }
        else:
            assert isinstance(type, Struct)
            self.body = header.of_body()
            self.fields(type.fields, self.body, self.body_owner, "")

    def _member(
        self, field: Field, scope: Scope, owner: tuple[str, ...], is_secret: bool, path: str, start: Term
    ) -> None:
        cursor = self.cursor

        def read() -> Term:
            member = self.planner.member(field, owner, is_secret) if cursor.traced else None
            if field.bits and (carrier := carrier_of(field.type)):
                return self._bit_field(field, carrier, field.bits, member, path)
            cursor.open(member)
            value = None
            if field.role == Padding():
                self._padding(field.type, scope, path, start)
            else:
                value = self._field(field, scope, path)
            cursor.close(value)
            return value or Const(0)

        if field.bits and field.is_placed and field.bits.is_first:  # whether or not its guard holds
            self._take_run(field.bits, path)
        if field.guard:
            condition = self._evaluate(field.guard, scope, path)
            value = self._optional(condition, path, read, moves=not field.is_placed)
        else:
            value = read()
        if field.sync and field.role is None:
            leaves.check_sync(cursor, field, raw(value), start)
        scope.values[field.name] = value
        if field.role is None:
            scope.given.add(field.name)

    def _optional(self, condition: Term, path: str, read: Callable[[], Term], *, moves: bool = True) -> Term:
        cursor = self.cursor
        result = cursor.var(path, POSITION)  # Its shape is known only once `read` has been planned.
        cursor.add(start := Let(result, Const(0)))
        with cursor.moving(cursor.movable(), If(condition)) if moves else cursor.inside(If(condition)):
            cursor.add(Let(result, value := read()))
        result.shape, result.secret = optional(shape_of(value)), cursor.in_secret
        start.value = Given(None, result.shape)
        return result

    def _take_run(self, place: BitPlace, path: str) -> None:
        self._run = self.cursor.take_words(place.size, place.little, False, path)
        self._run_is_little = place.little

    def _bit_field(
        self, field: Field, type: Int, place: BitPlace, member: TracedMember | None, path: str
    ) -> Term:
        cursor = self.cursor
        is_taken = field.is_placed or not place.is_first
        at = cursor.here - place.size * is_taken
        low, high = place.shift // 8, (place.shift + type.bits + 7) // 8
        first, stop = (low, high) if place.little else (place.size - high, place.size - low)
        cursor.open(member, at + first)
        if not is_taken:
            self._take_run(place, path)
        number = cursor.keep(path, gathered(self._run, self._run_is_little, place, type))
        number = leaves.from_bcd(cursor, type, number, path, at)
        if type.escapes:
            number = leaves.widened(cursor, type, number, path)
        value = leaves.converted(cursor, type, self.planner.shape(field.type), number, path, at)
        if isinstance(field.role, Constant) and not field.is_id:
            leaves.check_constant(cursor, field.type, field.role.value, value, path, at)
        cursor.close(value, None if type.escapes else at + stop)
        return value

    def _padding(self, type: Type, scope: Scope, path: str, start: Term) -> None:
        cursor = self.cursor
        if isinstance(type, Leaving):
            with self._leaving(type, path):
                self._padding(type.inner, scope, path, start)
        elif isinstance(type, Align) and type.skips_rest:
            self._value(String(), scope, path)
        elif isinstance(type, Align):
            cursor.here = cursor.ahead(cursor.keep("gap", gap_of(type, cursor.here - start)), path)
        elif isinstance(type, Sized) and type.constant is not None:
            cursor.take([(None, Format("bytes", 8 * type.constant))], path)
        else:
            self._value(type, scope, path)

    def _field(self, field: Field, scope: Scope, path: str) -> Term | None:
        cursor, at = self.cursor, self.cursor.here
        if isinstance(field.type, Nothing):
            return None
        if not isinstance(field.role, Constant) or field.is_id:  # Dispatch has checked the id.
            return self._value(field.type, scope, path)
        if cursor.procedure.mode == "scan" and not cursor.end and (wanted := constant_bytes(field)):
            cursor.await_pattern(wanted)  # The first wrong byte may be the last of a shorter rival's frame.
            found = Slice(at, op("if", Length() < at + len(wanted), Length(), at + len(wanted)))
            cursor.fail_if(
                op("not", cursor.sees(wanted)), ErrorCode.WRONG_CONSTANT, path, at, found, binary(wanted)
            )
        value = self._value(field.type, scope, path, as_wire=True)
        leaves.check_constant(cursor, field.type, field.role.value, value, path, at)
        is_string = isinstance(unwrapped(field.type), String)
        return Given(field.role.value, self.planner.shape(field.type)) if is_string else value

    def _evaluate(self, expression: Expression, scope: Scope, path: str) -> Term:
        return scope.evaluate(expression, self.cursor, path, self.cursor.here, self.cursor.remaining)

    def _value(self, type: Type, scope: Scope, path: str, *, as_wire: bool = False) -> Term:
        """`as_wire` is for comparing with a constant: text stays bytes, and a float keeps its bits."""
        cursor, planner, at = self.cursor, self.planner, self.cursor.here
        match type:
            case Int():
                return leaves.converted(
                    cursor, type, planner.shape(type), leaves.read_integer(cursor, type, path), path, at
                )
            case Float():
                return leaves.read_float(cursor, type, path, by_its_bits=as_wire)
            case String():
                data = leaves.read_string(cursor, type, path)
                return data if as_wire else leaves.decoded(cursor, type, data, path, at)
            case Sized(String() as string, Number(size)) if leaves.fits_a_run(string):
                data = leaves.read_slot(cursor, string, size, path)
                return data if as_wire else leaves.decoded(cursor, string, data, path, at)
            case Sized(inner, size):
                return self._measured(
                    size, "size", scope, path, lambda n: self._sized(inner, n, scope, path, as_wire)
                )
            case Leaving():
                with self._leaving(type, path):
                    return self._value(type.inner, scope, path, as_wire=as_wire)
            case Coded():
                with reading_coded(cursor, type, scope, path):
                    return cursor.keep(path, self._value(type.inner, scope, path))
            case Array():
                return self._list(type, scope, path)
            case Choice():
                return self._choice(type, scope, path)
            case Struct() if planner.is_flat(type):
                self.fields(type.fields, inner_scope := scope.of_struct(), planner.owner(type), path)
                return cursor.let(path, made(planner.records[type], inner_scope))
            case Struct():
                return self._call(
                    struct_reader(planner, type, self._mode), type, planner.shape(type), scope, path
                )
            case Align() | Nothing():
                raise AssertionError("it has no value")
        assert_never(type)

    @property
    def _mode(self) -> Mode:
        return "read" if self.cursor.end else "scan"

    def _measured(
        self,
        measure: Expression | Prefix,
        what: Literal["size", "count"],
        scope: Scope,
        path: str,
        read: Callable[[Term], Term],
    ) -> Term:
        """Works out a size or a count, and reads what it measures."""
        cursor, at = self.cursor, self.cursor.here
        if not isinstance(measure, Prefix):
            return read(cursor.keep(what, self._evaluate(measure, scope, path)))
        cursor.open(what)
        cursor.close(number := leaves.read_integer(cursor, measure.type, path))

        def checked() -> Term:
            cursor.check_bounds(number, what, *measure.type.allowed, path, at)
            return read(number)

        return (
            checked() if measure.null is None else self._optional(number.differs(measure.null), path, checked)
        )

    def _sized(self, inner: Type, size: Term, scope: Scope, path: str, as_wire: bool) -> Term:
        with self.cursor.ending_at(stop := self.cursor.ahead(size, path)):
            value = self._value(inner, scope, path, as_wire=as_wire)
        self.cursor.must_be_at(stop, path)
        return value

    @contextmanager
    def _leaving(self, type: Leaving, path: str) -> Iterator[None]:
        cursor = self.cursor
        assert cursor.end
        # If even the members that follow do not fit, they are the ones to say so.
        early = cursor.end - type.reserved
        with cursor.ending_at(
            stop := cursor.position("stop", op("if", early < cursor.here, cursor.here, early))
        ):
            yield
        if type.exact:
            cursor.must_be_at(stop, path)

    def _list(self, type: Array, scope: Scope, path: str) -> Term:
        def read(count: Term | None) -> Term:
            shape = self.planner.shape(type.item)
            return read_list(
                self.cursor, type, shape, count, path, scope, lambda: self._value(type.item, scope, "")
            )

        if isinstance(type.count, Until | AsLongAs | None):
            return read(None)
        return self._measured(type.count, "count", scope, path, read)

    def _choice(self, type: Choice, scope: Scope, path: str) -> Term:
        cursor, union, at = self.cursor, type.union, self.cursor.here
        if union.tag:
            tag = self._look_at_tag(union.tag, path)
        else:
            assert type.switch is not None
            tag = cursor.keep("tag", self._evaluate(type.switch, scope, path))
        otherwise = None if union.default else cursor.failure(ErrorCode.NO_CASE, "", at, tag)
        switch = Switch(_case_readers(self.planner, union, self._mode), tag, otherwise)
        return self._call(switch, union.cases[0].struct, self.planner.shape(type), scope, path)

    def _look_at_tag(self, type: Int, path: str) -> Term:
        """The position stays, since the default case reads the tag as a member."""
        cursor, at = self.cursor, self.cursor.here
        if cursor.known_byte == at and type.bits == 8 and type.packing == "fixed":
            [(_, format)] = words_of(1, type.little, type.signed)
            cursor.add(Load(at, [(tag := cursor.var("tag", word_shape(format)), format)]))
            return tag
        number = leaves.read_integer(cursor, type, path)
        cursor.here = at
        return number

    def _call(
        self, callee: Procedure | Switch, struct: Struct, shape: Shape, scope: Scope, path: str
    ) -> Term:
        cursor = self.cursor
        value, after = cursor.var(path, shape), cursor.var("pos", POSITION)
        bounds = [cursor.here, cursor.end] if cursor.end else [cursor.here]
        extras = self.planner.extras(struct, scope, self.depth) + scope.passed(
            struct, cursor, path, cursor.here
        )
        cursor.call((value, after), callee, bounds + extras, path)
        cursor.here = after
        return value
