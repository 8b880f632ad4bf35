"""Procedures as routines. A call inside a loop is replaced by the callee's own steps, within a budget."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias, assert_never

from wirebook.generate.native.assembler import (
    Assembler,
    Helper,
    Label,
    Routine,
    Total,
    Unfit,
    Value,
)
from wirebook.generate.native.folding import Definition, Folding, definitions, flattened
from wirebook.generate.native.operands import fits, format_word, in_register
from wirebook.generate.native.pieces import Pieces
from wirebook.generate.native.terms import Terms
from wirebook.plan import statements as st
from wirebook.plan.shapes import Binary, Boolean, Items, OneOf, Record, Shape
from wirebook.plan.statements import Procedure, Statement, Switch, Table
from wirebook.plan.terms import Const, Length, Op, Slice, Term, Var, bounds, item_shape, shape_of

Place: TypeAlias = Total | Value

_INLINING_BUDGET = 4000
"""Statements, for a whole plan."""
_MAX_INLINING_DEPTH = 3


class Procedures:
    """All those of one plan."""

    def __init__(self) -> None:
        self.assembler = Assembler()
        self._budget = _INLINING_BUDGET
        self._foldings: dict[Procedure, Folding] = {}
        self._choosers: dict[tuple[Table, Shape], Procedure] = {}

    def folding(self, procedure: Procedure) -> Folding:
        if procedure not in self._foldings:
            self._foldings[procedure] = Folding(procedure)
        return self._foldings[procedure]

    def routine(self, procedure: Procedure) -> Label:
        return self.assembler.routine(procedure, lambda code: Body(self, code, procedure).write_routine())

    def affords(self, procedures: Sequence[Procedure]) -> bool:
        cost = sum(self.folding(each).size for each in procedures)
        is_affordable = cost <= self._budget
        self._budget -= cost * is_affordable
        return is_affordable

    def chooser(self, call: st.Call, switch: Switch) -> Procedure:
        """A procedure that takes the key last, and does nothing but the switch. Many calls share it."""
        key, first = Var("key", shape_of(switch.key)), switch.table.first
        if (switch.table, key.shape) not in self._choosers:
            given = tuple(Var("given", each.shape) for each in first.parameters)
            results = tuple(Var("result", each.shape) for each in call.targets)
            body: list[Statement] = [
                st.Call(results, Switch(switch.table, key, switch.otherwise), given),
                st.Return(results),
            ]
            self._choosers[switch.table, key.shape] = Procedure(
                "", first.mode, first.source, [*given, key], tuple(each.shape for each in results), body
            )
        return self._choosers[switch.table, key.shape]

    def is_chooser(self, procedure: Procedure) -> bool:
        return not procedure.name

    def call(
        self, code: Routine, callee: Procedure, arguments: Sequence[Place], targets: Sequence[Place]
    ) -> None:
        with code.scope():
            base = code.new_integer(), code.new_object()
            with code.scope():
                for parameter, argument in zip(callee.parameters, arguments, strict=True):
                    move(code, argument, new_place(code, parameter.shape))
            code.add("CALL", self.routine(callee), *base)
            for shape, target in zip(callee.results, targets, strict=True):
                move(code, new_place(code, shape), target)

    def inline(
        self,
        code: Routine,
        callee: Procedure,
        arguments: Sequence[Place],
        targets: Sequence[Place],
        depth: int = 1,
    ) -> None:
        with code.scope():
            Body(self, code, callee, depth).write_inline(arguments, targets)


def new_place(code: Routine, shape: Shape) -> Place:
    return Total(code.new_integer()) if in_register(shape) else Value(code.new_object())


def move(code: Routine, source: Place, target: Place) -> None:
    if isinstance(source, Total) != isinstance(target, Total):
        raise Unfit
    if isinstance(source, Total):
        code.set(target.register, source)
    elif source != target:
        code.add("COPY", target.register, source)


class Body:
    """One procedure's steps, as a routine or inside another's."""

    def __init__(self, procedures: Procedures, code: Routine, procedure: Procedure, depth: int = 0) -> None:
        self._procedures, self._code, self._add, self._procedure = procedures, code, code.add, procedure
        self._folding = procedures.folding(procedure)
        self._terms = Terms(code, self._folding)
        self._places, self._pieces = self._terms.places, Pieces(code, self._terms)
        self._depth, self._loops = depth, 0
        self._results: Sequence[Place] = ()
        self._end: Label | None = None

    def write_routine(self) -> None:
        code, procedure = self._code, self._procedure
        with code.scope():
            self._results = [new_place(code, shape) for shape in procedure.results]
        self._places |= {each: new_place(code, each.shape) for each in procedure.parameters}
        for (
            shape
        ) in procedure.results:  # A result may share its register with a parameter, but with nothing else.
            new_place(code, shape)
        if procedure.mode == "encode":
            self._add("WRITE")
        self._write()
        if procedure.mode == "encode":
            self._terms.give_bytes(Slice(Const(0), Length()), 1)
        self._add("RETURN")

    def write_inline(self, arguments: Sequence[Place], results: Sequence[Place]) -> None:
        self._results, self._end = results, Label()
        for parameter, argument in zip(self._procedure.parameters, arguments, strict=True):
            self._places[parameter] = argument
            if not self._folding.is_set_once(parameter):
                self._places[parameter] = new_place(self._code, parameter.shape)
                move(self._code, argument, self._places[parameter])
        self._write()
        self._code.mark(self._end)

    def _write(self) -> None:
        for variable in self._folding.variables:
            if variable not in self._places:
                self._places[variable] = new_place(self._code, variable.shape)
        self._places |= {result: self._places[target] for result, target in self._folding.merged.items()}
        steps = flattened(self._procedure.body)
        if steps and isinstance(last := steps[-1], st.Return):
            self._all(steps[:-1])
            self._give_results(last.values)
        else:
            self._all(steps)

    def _all(self, statements: list[Statement]) -> None:
        code = self._code
        integers, objects = code.integers, code.objects
        for step in statements:
            self._statement(step)
            code.integers, code.objects = integers, objects

    def _statement(self, step: Statement) -> None:
        add, code, terms = self._add, self._code, self._terms
        match step:
            case st.Accept(target, value) if isinstance(shape_of(value), Record | Items | Binary):
                self._expect(target, value)
            case st.Let() | st.Load() | st.DecodeText() | st.Accept():
                for target, definition in definitions(step):
                    if target not in self._folding.folded:
                        self._assign(definition, target.shape, self._places[target])
            case st.NewList(target):
                add("NEW_LIST", self._places[target].register)
            case st.Append(items, value):
                add("APPEND", terms.holder(items), self._spare(value, item_shape(items)))
            case st.FailIf(condition):
                terms.branch(condition, True, code.failure)
            case st.If():
                self._if(step)
            case st.While(condition, body):
                self._loop(body, lambda again: terms.branch(condition, True, again))
            case st.Repeat(count, body):
                code.set(left := code.new_integer(), terms.number(count))
                self._loop(body, partial(self._count_down, left))
            case st.Each():
                self._each(step)
            case st.Within(body=body):
                self._all(body)
            case st.Call():
                self._call(step)
            case st.Return(values):
                self._give_results(values)
                add("JUMP", self._end) if self._end else add("RETURN")
            case st.Need(at, end):
                stop, limit = terms.number(at).plus(step.size), terms.number(end)
                add("IF_LESS", limit.register, stop.plus(-limit.number), code.failure)
            case st.Wait(length) if bounds(length)[0] >= 0 and fits(bounds(length)):
                add("WAIT", terms.number(length))
            case st.Wait(length):
                terms.branch(Op("<", (Length(), length), 0, 1), False, enough := Label())
                add("WAIT", Total(0, 2**64 - 1))
                code.mark(enough)
            case st.LoadList(target, at, count, format):
                word = format_word(format, "truth" if isinstance(item_shape(target), Boolean) else None)
                add("LOAD_LIST", self._places[target].register, terms.number(at), terms.register(count), word)
            case st.LoadVarint(target, after, at, end, bits):
                if bits > 64:
                    raise Unfit
                found = self._places[target].register, self._places[after].register
                add("LOAD_VARINT", *found, terms.number(at), terms.number(end or Length()), bits, not end)
            case st.Uncode(target, "zeros", data, size):
                add("PADDED", self._places[target].register, terms.span(data), terms.number(size))
            case st.Uncode(target, coding, data, argument):
                second = partial(terms.give_bytes if coding == "xor" else terms.exact, argument)
                register = self._places[target].register
                terms.python(
                    Helper("uncoding", (coding,)), partial(terms.give_bytes, data), second, target=register
                )
            case st.Inside(data, body=body):
                terms.give(data, Binary(), other := code.new_object())
                add("SWAP_BUFFER", other)
                self._all(body)
                add("SWAP_BUFFER", other)
            case st.Store(pieces):
                self._pieces.store(pieces)
            case st.Patch(at, size, pieces):
                self._pieces.patch(at, size, pieces)
            case st.Recode(coding, start, key):
                self._pieces.recode(coding, terms.kept(start), key)
            case st.NewIndex():
                pass  # Each run starts without notes.
            case st.Note(data, link):
                add("NOTE", terms.span(data), terms.register(link))
            case st.Remember() | st.Open() | st.Close():
                raise Unfit  # Python changes the state, and traces.
            case _:
                assert_never(step)

    def _assign(self, definition: Definition, shape: Shape, place: Place) -> None:
        if isinstance(place, Total):
            self._terms.compute(definition, place.register)
        else:
            self._terms.give(definition, shape, place.register)

    def _expect(self, target: Var, value: Term) -> None:
        if target is not value:
            self._assign(value, target.shape, self._places[target])
        match shape := shape_of(value):
            case Items():
                self._add("COUNT", self._code.new_integer(), self._terms.value(target))
            case Record() if not shape.fields:  # Taking a field tests the class.
                self._add("EXPECT", self._terms.value(target), self._code.constant(shape))
            case Binary():
                self._add("EXPECT", self._terms.value(target), self._code.constant(Helper("BYTES")))

    def _spare(self, value: Term, shape: Shape) -> int:
        """A register whose object may be taken away."""
        if isinstance(value, Var) and self._folding.is_spent(value) and self._terms.is_object(value):
            return self._places[value].register
        self._terms.give(value, shape, register := self._code.new_object())
        return register

    def _give_results(self, values: tuple[Term, ...]) -> None:
        """Only a last position may share its register with something that the values are made of."""
        results = list(zip(values, self._procedure.results, self._results, strict=True))
        if len(results) == 2 and isinstance(self._results[0], Value) and isinstance(self._results[1], Total):
            if self._end:
                for value, shape, place in results:
                    self._assign(value, shape, place)
                return
        elif len(results) == 1:
            self._assign(*results[0])
            return
        spares = [new_place(self._code, shape) for _, shape, _ in results]
        for (value, shape, _), spare in zip(results, spares, strict=True):
            self._assign(value, shape, spare)
        for spare, place in zip(spares, self._results, strict=True):
            move(self._code, spare, place)

    # Control

    def _if(self, step: st.If) -> None:
        self._terms.branch(step.condition, False, other := Label())
        self._all(step.body)
        if step.otherwise:
            self._add("JUMP", done := Label())
        self._code.mark(other)
        if step.otherwise:
            self._all(step.otherwise)
            self._code.mark(done)

    def _loop(self, body: list[Statement], go_on: Callable[[Label], None]) -> None:
        """The test comes last, so that a turn takes one jump."""
        self._add("JUMP", test := Label())
        again = self._code.mark(Label())
        self._loops += 1
        self._all(body)
        self._loops -= 1
        self._code.mark(test)
        go_on(again)

    def _count_down(self, left: int, again: Label) -> None:
        self._add("SET", left, Total(left, -1))
        self._add("IF_NOT_LESS", left, Total(0), again)

    def _each(self, step: st.Each) -> None:
        code, index = self._code, self._places[step.index].register
        self._terms.give(step.items, shape_of(step.items), items := code.new_object())
        self._places[step.item] = Value(item := code.new_object())
        code.set(index, Total(0, -1))
        self._loop(step.body, lambda again: self._add("IF_NEXT", item, items, index, again))

    def _call(self, call: st.Call) -> None:
        procedures, callee, terms = self._procedures, call.callee, self._terms
        callees = _callees(callee)
        arguments = [
            self._argument(each, parameter.shape)
            for each, parameter in zip(call.arguments, callees[0].parameters, strict=True)
        ]
        targets = [self._places[each] for each in call.targets]
        is_hot = (self._loops or self._depth) and self._depth < _MAX_INLINING_DEPTH
        is_inline = is_hot and self._procedure not in callees and procedures.affords(callees)

        def invoke(procedure: Procedure) -> None:
            if is_inline:
                procedures.inline(self._code, procedure, arguments, targets, self._depth + 1)
            else:
                procedures.call(self._code, procedure, arguments, targets)

        if not isinstance(callee, Switch):
            invoke(callee)
        elif is_inline or procedures.is_chooser(self._procedure):
            self._switch(callee, invoke)
        else:
            key = terms.number(callee.key) if in_register(shape_of(callee.key)) else terms.value(callee.key)
            procedures.call(self._code, procedures.chooser(call, callee), [*arguments, key], targets)

    def _argument(self, term: Term, shape: Shape) -> Place:
        if in_register(shape):
            return self._terms.number(term)
        if self._terms.is_object(term):
            return Value(self._terms.holder(term))
        self._terms.give(term, shape, register := self._code.new_object())
        return Value(register)

    def _switch(self, switch: Switch, invoke: Callable[[Procedure], None]) -> None:
        code, table = self._code, switch.table
        labels = {procedure: Label() for procedure in _callees(switch)}
        otherwise = labels[table.default] if table.default and not switch.otherwise else code.failure
        if isinstance(shape_of(switch.key), OneOf):
            cases = {key: labels[each] for key, each in table.procedures.items() if isinstance(key, Record)}
            code.switch_class(self._terms.value(switch.key), cases)
        elif fits(bounds(switch.key)):
            tags = {key: labels[each] for key, each in table.procedures.items() if isinstance(key, int)}
            code.switch(self._terms.register(switch.key), tags, otherwise)
        else:
            raise Unfit
        done = Label()
        for procedure, label in labels.items():
            code.mark(label)
            invoke(procedure)
            self._add("JUMP", done)
        code.mark(done)


def _callees(callee: Procedure | Switch) -> list[Procedure]:
    if not isinstance(callee, Switch):
        return [callee]
    return list(dict.fromkeys(filter(None, [*callee.table.procedures.values(), callee.table.default])))
