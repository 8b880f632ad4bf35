"""Plans writers."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import assert_never

from wirebook.layout.computed import encoding_order, has_varying_size
from wirebook.layout.expressions import Expression, Number, is_late
from wirebook.layout.facts import facts_of, followers
from wirebook.layout.types import (
    Align,
    Array,
    AsLongAs,
    BitPlace,
    Body,
    ChecksumOf,
    Choice,
    Coded,
    Constant,
    CountOf,
    Field,
    Float,
    Int,
    Leaving,
    Names,
    Nothing,
    Padding,
    Prefix,
    PresenceOf,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
    Union,
    Until,
    is_nullable,
    unwrapped,
)
from wirebook.plan.shapes import Integer, Record
from wirebook.plan.statements import Fill, Fixed, If, Piece, Procedure, Switch, Table
from wirebook.plan.terms import Const, Get, Given, Size, Term, Var, bounds, exists, inner, op, raw, shape_of
from wirebook.planning import write_leaves as leaves
from wirebook.planning.builder import joined
from wirebook.planning.codings import writing_coded
from wirebook.planning.output import Hole, Output
from wirebook.planning.planner import Planner
from wirebook.planning.scope import Scope
from wirebook.planning.words import gap_of, plain_format, stored_run, to_bcd, words_of
from wirebook.planning.write_computed import write_computed
from wirebook.planning.write_lists import write_items
from wirebook.planning.write_placed import write_placed
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_DEPTH


def struct_writer(planner: Planner, struct: Struct, is_last: bool, tags: Integer | None = None) -> Procedure:
    """Takes the record. `is_last`: nothing follows it. With `tags`, also a tag that must pick this case."""
    is_last = is_last and struct.facts.omits_terminator

    def define(procedure: Procedure) -> None:
        writer = WritePlanner(planner, procedure)
        out, union = writer.out, planner.union_of.get(struct)
        value = out.parameter("value", planner.records[struct])
        scope, writer.depth = planner.take_extras(out, struct)
        if union:
            _start_case(out, union, struct, value, out.parameter("tag", tags) if tags else None)
        else:
            value = leaves.accepted(out, value, "")
        if struct.recursive:
            out.fail_if(writer.depth > MAX_DEPTH, ErrorCode.TOO_DEEP, "", None, MAX_DEPTH)
        writer.fields(struct.fields, value, scope, "", is_last)
        out.flush()
        out.finish()

    name = f"write_{planner.label(struct)}" + "_last" * is_last
    return planner.procedure((struct, is_last, tags), name, "write", struct.source, (), define)


def _start_case(out: Output, union: Union, struct: Struct, value: Var, switch: Term | None) -> None:
    own = union.case_of(struct).tags
    named = [] if own else sorted(tag for case in union.cases for tag in case.tags)
    if switch and (own or named):
        is_wrong = op("not", op("in", switch, *own)) if own else op("in", switch, *named)
        out.fail_if(is_wrong, ErrorCode.WRONG_CASE, "", None, switch)
    if union.tag and own:
        out.put(*leaves.integer_pieces(union.tag, Const(own[0])))
    elif union.tag and named:
        assert isinstance(value.shape, Record)
        tag = raw(Get(value, value.shape.fields[0]))
        out.fail_if(op("in", tag, *named), ErrorCode.TAG_TAKEN, value.shape.fields[0].name, None)


def _case_writers(planner: Planner, union: Union, is_last: bool, tags: Integer | None) -> Table:
    def make() -> Table:
        structs = [case.struct for case in union.cases]
        return Table(
            f"write_{union.name}",
            {planner.records[each]: struct_writer(planner, each, is_last, tags) for each in structs},
        )

    return planner.table((union, is_last, tags), make)


def know_given(scope: Scope, fields: Sequence[Field], holder: Term) -> None:
    """Puts the members into the scope that are known before anything is written."""
    record = shape_of(holder)
    assert isinstance(record, Record)
    by_name = {field.name: field for field in record.fields}
    for field in fields:
        if field.role is None:
            scope.values[field.name] = Get(holder, by_name[field.name])
        elif isinstance(field.role, Constant) and isinstance(field.role.value, int) and not field.guard:
            scope.values[field.name] = Const(int(field.role.value))


class WritePlanner:
    """Plans one procedure."""

    def __init__(self, planner: Planner, procedure: Procedure) -> None:
        self.planner, self.out = planner, Output(procedure)
        self.depth: Term = Const(0)

    def fields(self, fields: Sequence[Field], holder: Term, scope: Scope, path: str, is_last: bool) -> None:
        """`holder` is the record that has their values."""
        out = self.out
        know_given(scope, fields, holder)
        ranges = {i: f.role for i, f in enumerate(fields) if isinstance(f.role, SizeOf | ChecksumOf)}
        edges = {edge for role in ranges.values() for edge in (role.first, role.last + 1)}
        edges |= {0 for field in fields if isinstance(unwrapped(field.type), Align)}
        starts, holes = {0: out.here if 0 in edges else Const(0)}, dict[int, Hole]()
        for index, field in enumerate(fields):
            own_path, scope.arguments = joined(path, field.name), field.arguments
            after, bounded = (
                followers(fields, index) if facts_of(field.type).omits_terminator else ([], False)
            )
            ends = not after and (is_last or bounded)
            with out.concealing(field.secret):
                self._work_out(field, fields, scope, path)
                if field.role == Body():
                    self._body(field.type, holder, scope, ends)
                elif field.bits:
                    holes |= (
                        self._bit_run(fields, index, field.bits, scope, path) if field.bits.is_last else {}
                    )
                elif index in ranges:
                    holes[index] = self._reserve(field, scope)
                elif not isinstance(field.type, Nothing):
                    self._member(field, scope, own_path, starts[0], ends)
            # One that reads a size is proved by decoding the frame again.
            scope.check_rules((rule for rule in field.rules if not is_late(rule.test)), out, path, None)
            if index + 1 in edges:
                starts[index + 1] = out.here
        for index in encoding_order(fields):
            write_computed(out, fields[index], holes[index], starts, scope, joined(path, fields[index].name))

    def _body(self, type: Type, holder: Term, header: Scope, is_last: bool) -> None:
        if isinstance(type, Leaving):
            self._body(type.inner, holder, header, True)
        elif isinstance(type, Coded):
            with writing_coded(self.out, type, header, ""):
                self._body(type.inner, holder, header, True)
        else:
            assert isinstance(type, Struct)
            self.fields(type.fields, holder, header.of_body(), "", is_last)

    def _work_out(self, field: Field, fields: Sequence[Field], scope: Scope, path: str) -> None:
        """Puts a member into the scope that the user does not give."""
        out, type, own_path = self.out, field.type, joined(path, field.name)
        match field.role:
            case SizeOf() | ChecksumOf():
                assert isinstance(type, Int)
                scope.values[field.name] = out.var(own_path, Integer(*type.span))
            case CountOf(index):
                assert isinstance(type, Int)
                items = scope.values[fields[index].name]
                count = scope.values[field.name] = out.let(
                    own_path, op("if", exists(items), Size(inner(items)), 0)
                )
                with (
                    out.inside(If(self._evaluate(field.guard, scope, own_path)))
                    if field.guard
                    else nullcontext()
                ):
                    out.check_amount(count, *type.allowed, joined(path, fields[index].name), "items")
            case PresenceOf(index):
                scope.values[field.name] = exists(scope.values[fields[index].name])
            case Constant(int(number)) if field.guard:
                scope.values[field.name] = op(
                    "if", self._evaluate(field.guard, scope, own_path), int(number), 0
                )
            case Constant() | Padding() | Body() | None:
                pass
            case _:
                assert_never(field.role)

    def _evaluate(self, expression: Expression, scope: Scope, path: str) -> Term:
        return scope.evaluate(expression, self.out, path, None)

    def _reserve(self, field: Field, scope: Scope) -> Hole:
        number = scope.values[field.name]
        assert isinstance(field.type, Int) and isinstance(number, Var)
        return self.out.reserve(
            leaves.integer_pieces(field.type, number), [number], varies=has_varying_size(field)
        )

    def _bit_run(
        self, fields: Sequence[Field], last: int, place: BitPlace, scope: Scope, path: str
    ) -> dict[int, Hole]:
        """Writes the run of bit fields that ends at `last`. Gives the hole of each size or checksum in it."""
        first = next(at for at in range(last, -1, -1) if (bits := fields[at].bits) and bits.is_first)
        if place.at is not None:
            write_placed(self.out, fields[first : last + 1], scope, path)
            return {}
        numbers: list[tuple[Term, int, int]] = []
        late: dict[int, Var] = {}
        wider: list[Piece] = []
        for index, field in enumerate(fields[first : last + 1], first):
            if not (field.bits and isinstance(field.type, Int | Float)) or field.role == Padding():
                continue
            type = field.type if isinstance(field.type, Int) else field.type.carrier
            if isinstance(field.role, Constant):
                number: Term = Const(field.type.raw(field.role.value))
            elif field.role:
                number = scope.values[field.name]
            else:
                number = leaves.accepted_integer(self.out, scope.values[field.name], joined(path, field.name))
            if isinstance(field.role, SizeOf | ChecksumOf) and isinstance(number, Var):
                late[index] = number
            if type.escapes:
                number, wider = leaves.escaped(type, number)
            numbers.append((to_bcd(number, type), field.bits.shift, type.bits))
        pieces = stored_run(words_of(place.size, place.little), numbers) + wider
        if late:
            return dict.fromkeys(late, self.out.reserve(pieces, list(late.values()), varies=bool(wider)))
        self.out.put(*pieces)
        return {}

    def _member(self, field: Field, scope: Scope, path: str, start: Term, is_last: bool) -> None:
        out, guard = self.out, field.guard
        if field.role:
            with out.storing(If(self._evaluate(guard, scope, path))) if guard else nullcontext():
                self._derived(field, scope, path, start, is_last)
            return
        value = scope.values[field.name]
        if not guard:
            self._value(field.type, value, scope, path, is_last)
            return
        # Being given may be all that counts: its flag is worked out from that, or its guard reads `remaining`
        # or a size, and so is proved only by decoding the frame again.
        by_itself = is_late(guard) or scope.term(guard) == exists(value)
        value, words = out.keep(path, value), field.guard_text
        branch = If(exists(value) if by_itself else self._evaluate(guard, scope, path))
        with out.storing(branch):
            if field.default is None:
                if not (by_itself or is_nullable(field.type)):
                    out.fail_if(op("not", exists(value)), ErrorCode.NEEDED, path, None, words)
                given = value if is_nullable(field.type) else inner(value)
                self._value(field.type, given, scope, path, is_last)
            else:
                with out.storing(is_given := If(exists(value))):
                    self._value(field.type, inner(value), scope, path, is_last)
                with out.storing(is_given, otherwise=True):
                    out.put(Fill(b"\0", Const(facts_of(field.type).least)))
        if not by_itself:
            with out.inside(branch, otherwise=True):
                out.fail_if(exists(value), ErrorCode.UNWANTED, path, None, words)

    def _derived(self, field: Field, scope: Scope, path: str, start: Term, is_last: bool) -> None:
        """Padding, a constant, a count or a flag."""
        out, type = self.out, field.type
        if field.role == Padding():
            self._padding(type, scope, path, start)
        elif isinstance(type, Int):
            number = (
                Const(type.raw(field.role.value))
                if isinstance(field.role, Constant)
                else scope.values[field.name]
            )
            out.put(*leaves.integer_pieces(type, number))
        else:
            assert isinstance(field.role, Constant)
            value = out.let(path, Given(field.role.value, shape := self.planner.shape(type)), shape)
            self._value(type, value, scope, path, is_last)

    def _padding(self, type: Type, scope: Scope, path: str, start: Term) -> None:
        out = self.out
        match type:
            case Align() | Leaving(Align()):
                align = unwrapped(type)
                assert isinstance(align, Align)
                size = out.keep("gap", gap_of(align, out.here - start))
            case Int(bits):
                size = Const(bits // 8)
            case Sized(size=expression) if not isinstance(expression, Prefix):
                size = out.keep("gap", self._evaluate(expression, scope, path))
                out.fail_if(size < 0, ErrorCode.NEGATIVE, path, None, "size", size)
                out.check_amount(size, 0, self.planner.largest_frame, path)
            case _:  # It skips the rest, and writes nothing.
                return
        out.put(Fill(b"\0", size))

    def _value(self, type: Type, value: Term, scope: Scope, path: str, is_last: bool) -> None:
        out, planner = self.out, self.planner
        match type:
            case Int() | Float() if format := plain_format(type):
                out.put(Fixed(value, format, path))
            case Int(names=Names()) if format := plain_format(replace(type, names=None)):
                out.put(Fixed(value, format, path))
            case Int():
                out.put(*leaves.integer_pieces(type, leaves.accepted_integer(out, value, path)))
            case Float():
                out.put(*leaves.integer_pieces(type.carrier, leaves.accepted_integer(out, value, path)))
            case String():
                leaves.write_string(out, type, out.keep(path, value), path, is_last=is_last)
            case Sized(String() as string, Number(size)):
                leaves.write_slot(out, string, size, out.keep(path, value), path)
            case Sized():
                self._nullable(type.size, value, path, lambda value: self._sized(type, value, scope, path))
            case Leaving():
                self._value(type.inner, value, scope, path, False)
            case Coded():
                with writing_coded(out, type, scope, path):
                    self._value(type.inner, value, scope, path, True)
            case Array():
                self._nullable(type.count, value, path, lambda value: self._list(type, value, scope, path))
            case Choice():
                self._choice(type, out.keep(path, value), scope, path, is_last)
            case Struct() if planner.is_flat(type):
                self.fields(type.fields, leaves.accepted(out, value, path), scope.of_struct(), path, is_last)
            case Struct():
                self._call(struct_writer(planner, type, is_last), type, value, scope, path)
            case Align() | Nothing():
                raise AssertionError("it has no value")
            case _:
                assert_never(type)

    def _nullable(self, measure: object, value: Term, path: str, write: Callable[[Term], None]) -> None:
        if not isinstance(measure, Prefix) or measure.null is None:
            write(value)
            return
        value = self.out.keep(path, value)
        with self.out.storing(branch := If(exists(value))):
            write(inner(value))
        with self.out.storing(branch, otherwise=True):
            self.out.put(*leaves.integer_pieces(measure.type, Const(measure.null)))

    def _sized(self, type: Sized, value: Term, scope: Scope, path: str) -> None:
        out, size, hole = self.out, type.size, None
        if isinstance(size, Prefix):
            number = out.var("size", Integer(*size.type.span))
            hole = out.reserve(
                leaves.integer_pieces(size.type, number), [number], varies=size.type.packing != "fixed"
            )
        start = out.here
        self._value(type.inner, value, scope, path, True)
        found = out.keep("size", out.here - start)
        self._check_measure(size, found, scope, path, "bytes")
        if hole:
            out.fill(hole, hole.unknown[0], found)

    def _list(self, type: Array, value: Term, scope: Scope, path: str) -> None:
        out, count = self.out, type.count
        items = leaves.accepted(out, value, path)
        out.check_amount(Size(items), type.min_count, type.max_count, path, "items")
        if not isinstance(count, Until | AsLongAs | None):
            self._check_measure(count, Size(items), scope, path, "items")
        if isinstance(count, Prefix):
            out.put(*leaves.integer_pieces(count.type, Size(items)))
        write_items(
            out, type, items, path, scope, lambda item: self._value(type.item, item, scope, "", False)
        )

    def _check_measure(
        self, measure: Expression | Prefix, found: Term, scope: Scope, path: str, noun: str
    ) -> None:
        """A size or a count must fit its prefix, or equal its expression."""
        out = self.out
        if isinstance(measure, Prefix):
            out.check_amount(found, *measure.type.allowed, path, noun)
            if measure.null is not None:
                out.fail_if(found.equals(measure.null), ErrorCode.LOOKS_NULL, path, None, found, noun)
        elif not is_late(measure):
            wanted = out.keep("wanted", self._evaluate(measure, scope, path))
            out.fail_if(found.differs(wanted), ErrorCode.WRONG_LENGTH, path, None, found, noun, wanted)

    def _choice(self, type: Choice, value: Term, scope: Scope, path: str, is_last: bool) -> None:
        union, tag, tags = type.union, [], None
        if type.switch is not None and not is_late(type.switch):
            tag = [self._evaluate(type.switch, scope, path)]
            tags = Integer(*bounds(tag[0]))
        table = _case_writers(self.planner, union, is_last and union.facts.omits_terminator, tags)
        self._call(Switch(table, value), union.cases[0].struct, value, scope, path, *tag)

    def _call(
        self, callee: Procedure | Switch, struct: Struct, value: Term, scope: Scope, path: str, *more: Term
    ) -> None:
        self.out.flush()
        extras = self.planner.extras(struct, scope, self.depth, before_sizes=True)
        self.out.call((), callee, [value, *extras, *scope.passed(struct, self.out, path, None), *more], path)
