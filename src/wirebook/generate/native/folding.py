"""Finds the variables that need no register, because they can be worked out where they are used.

The plan loads `channel`, and later puts it in a record. Folded, one instruction loads it into place. What can
fail may move too, since the engine does not say which failure came first, so long as it is sure to run.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias, assert_never

from wirebook.generate.native.operands import is_number
from wirebook.plan import statements as st
from wirebook.plan.shapes import Binary, Boolean, Items, Record, Shape
from wirebook.plan.statements import Format, Procedure, Statement
from wirebook.plan.terms import Const, Get, Given, Inner, Length, Op, Slice, Term, Var, shape_of


@dataclass(slots=True)
class Loaded:
    at: Term
    offset: int
    format: Format


@dataclass(slots=True)
class Decoded:
    data: Term
    shape: Shape


@dataclass(slots=True)
class Accepted:
    value: Term


Definition: TypeAlias = Term | Loaded | Decoded | Accepted

_MAX_DEPTH = 12
"""Of definitions that are folded into one another."""

# These count as variables. A change of the buffer sets the first, and a way out of the procedure the second.
_BUFFER, _EXIT = Var("buffer", Binary()), Var("exit", Boolean())


def definitions(step: st.Let | st.Load | st.DecodeText | st.Accept) -> Iterator[tuple[Var, Definition]]:
    match step:
        case st.Let(target, value):
            yield target, value
        case st.DecodeText(target, data):
            yield target, Decoded(data, target.shape)
        case st.Accept(target, value):
            yield target, Accepted(value)
        case st.Load(at, parts):
            offset = 0
            for part, format in parts:
                if part:
                    yield part, Loaded(at, offset, format)
                offset += format.size
        case _:
            assert_never(step)


def flattened(statements: list[Statement]) -> list[Statement]:
    """Without the blocks that only serve errors."""
    return [
        inner
        for step in statements
        for inner in (flattened(step.body) if isinstance(step, st.Within) else [step])
    ]


@dataclass(slots=True, eq=False)
class _Block:
    outer: "_Block | None"
    is_loop: bool
    stop: int = 0


@dataclass(slots=True)
class _Use:
    time: int
    block: _Block
    is_sure: bool


@dataclass(slots=True)
class _Candidate:
    definition: Definition
    time: int
    block: _Block
    reads: set[Var]
    depth: int = 0


@dataclass(slots=True)
class _History:
    sets: list[int] = field(default_factory=list)
    uses: list[_Use] = field(default_factory=list)


class Folding:
    """Of one procedure. Time counts its statements in the order in which they are written."""

    def __init__(self, procedure: Procedure) -> None:
        self.folded: dict[Var, Definition] = {}
        self.merged: dict[Var, Var] = {}
        """A call's result that goes straight into the variable that the plan copies it to."""
        self.size = 0
        self._history: dict[Var, _History] = {}
        self._candidates: dict[Var, _Candidate] = {}
        self._results: dict[Var, tuple[int, _Block]] = {}
        self._block = _Block(None, False)
        self._reads: set[Var] = set()
        for parameter in procedure.parameters:
            self._set(parameter)
        self._statements(procedure.body)
        for variable, candidate in self._candidates.items():
            self._consider(variable, candidate)

    @property
    def variables(self) -> list[Var]:
        """Those that need a register."""
        idle = {_BUFFER, _EXIT, *self.folded, *self.merged}
        return [variable for variable in self._history if variable not in idle]

    def is_set_once(self, variable: Var) -> bool:
        return len(self._history[variable].sets) == 1

    def is_spent(self, variable: Var) -> bool:
        """Whether it is a call's result that has one use, so that the use may take its object away."""
        uses = self._history[variable].uses
        is_local = (
            variable in self._results and len(uses) == 1 and uses[0].block is self._results[variable][1]
        )
        return is_local and self.is_set_once(variable)

    def _of(self, variable: Var) -> _History:
        return self._history.get(variable) or self._history.setdefault(variable, _History())

    def _set(self, *variables: Var) -> None:
        for variable in variables:
            self._of(variable).sets.append(self.size)

    def _use(self, node: object, is_sure: bool = True) -> None:
        if isinstance(node, Var):
            self._of(node).uses.append(_Use(self.size, self._block, is_sure))
            self._reads.add(node)
        elif type(node) not in _HOLDING:
            return
        elif isinstance(node, Op):
            is_lazy = node.operator in ("and", "or", "if", "in")
            for index, operand in enumerate(node.operands):
                self._use(operand, is_sure and not (is_lazy and index))
        elif isinstance(node, st.When):
            self._use(node.condition, is_sure)
            self._use(node.pieces, False)
        elif isinstance(node, (list, tuple)):
            for each in node:
                self._use(each, is_sure)
        else:
            if isinstance(node, (Length, Slice, Loaded)):
                self._reads.add(_BUFFER)
            for name in node.__match_args__:  # type: ignore[attr-defined]
                self._use(getattr(node, name), is_sure)

    def _inner(self, body: list[Statement], is_loop: bool, test: Term | None = None, *set: Var) -> None:
        self._block = block = _Block(self._block, is_loop)
        self._use(test)
        self._set(*set)
        self._statements(body)
        self.size += 1
        assert block.outer
        block.stop, self._block = self.size, block.outer

    def _statements(self, body: list[Statement]) -> None:
        for step in body:
            self.size += 1
            self._statement(step)

    def _statement(self, step: Statement) -> None:
        match step:
            case st.Accept(target, value) if target is value:
                self._use(value)
            case st.Let() | st.Load() | st.DecodeText() | st.Accept():
                for target, definition in definitions(step):
                    self._reads = reads = set[Var]()
                    self._use(definition)
                    self._reads = set()
                    self._set(target)
                    self._candidates[target] = _Candidate(definition, self.size, self._block, reads)
                if isinstance(step, st.Let) and isinstance(step.value, Var):
                    self._merge(step.value, step.target)
            case st.Within(body=body):
                self._statements(body)
            case st.FailIf(condition):
                self._use(condition)
            case st.If(condition, body, otherwise):
                self._use(condition)
                self._inner(body, False)
                self._inner(otherwise, False)
            case st.While(condition, body):
                self._inner(body, True, condition)
            case st.Repeat(count, body):
                self._use(count)
                self._inner(body, True)
            case st.Each(index, item, items, body):
                self._use(items)
                self._inner(body, True, None, index, item)
            case st.Inside(data, body=body):
                self._use(data)
                self._set(_BUFFER)
                self._inner(body, False)
                self._set(_BUFFER)
            case st.Call(targets, callee, arguments):
                self._use([arguments, callee.key if isinstance(callee, st.Switch) else None])
                mode = callee.table.first.mode if isinstance(callee, st.Switch) else callee.mode
                self._set(*targets, *[_BUFFER] * (mode == "write"), *[_EXIT] * (mode == "scan"))
                self._results |= dict.fromkeys(targets, (self.size, self._block))
            case st.Return() | st.Wait():
                self._use(step.values if isinstance(step, st.Return) else step.length)
                self._set(_EXIT)
            case st.NewList(target):
                self._set(target)
            case st.Append(items, value):
                self._use([items, value])
                self._set(items)
            case st.Need(at, end):
                self._use([at, end])
            case st.LoadList(target, at, count):
                self._use([at, count])
                self._set(target)
            case st.LoadVarint(target, after, at, end):
                self._use([at, end])
                self._set(target, after, *[] if end else [_EXIT])
            case st.Uncode(target, _, data, argument):
                self._use([data, argument])
                self._set(target)
            case st.Store() | st.Patch() | st.Recode() | st.Note():
                self._use([getattr(step, name) for name in step.__match_args__])
                self._set(_BUFFER)
            case st.NewIndex() | st.Remember() | st.Open() | st.Close():
                pass
            case _:
                assert_never(step)

    def _merge(self, result: Var, target: Var) -> None:
        """Only a position is merged, which is the last thing that a callee works out."""
        time, block = self._results.get(result, (0, None))
        history = self._history[target]
        touches = [*history.sets[:-1], *(use.time for use in history.uses)]
        is_untouched = len(history.sets) > 1 and max(touches) <= time
        if block is self._block and is_untouched and result.shape == target.shape and is_number(target.shape):
            self.merged[result] = target

    def _consider(self, variable: Var, candidate: _Candidate) -> None:
        history, definition, reads = self._history[variable], candidate.definition, candidate.reads
        if isinstance(definition, Var) and definition in self.merged:
            self._confirm_merge(definition)
        for inner in [self._candidates[each] for each in reads if each in self.folded]:
            reads |= inner.reads
            candidate.depth = max(candidate.depth, inner.depth + 1)
        if isinstance(definition, Decoded | Accepted):
            reads.add(_EXIT)
        if len(history.sets) > 1 or candidate.depth > _MAX_DEPTH or _is_holder(definition):
            return
        uses = [self._reach(use, candidate) for use in history.uses]
        if None in uses:
            return
        may_fail = _EXIT in reads
        is_once = len(uses) == 1 and uses[0] == history.uses[0].time
        if may_fail and not (
            is_once and history.uses[0].is_sure and history.uses[0].block is candidate.block
        ):
            return
        if uses and not is_once and not self._is_free(variable.shape, definition):
            return
        last = max(filter(None, uses), default=0)
        # A statement sets its variable last, but changes the buffer piece by piece.
        if not any(
            candidate.time < time < last + (each is _BUFFER) for each in reads for time in self._of(each).sets
        ):
            self.folded[variable] = definition

    def _confirm_merge(self, result: Var) -> None:
        history = self._history[result]
        if len(history.uses) > 1 or len(history.sets) > 1:
            del self.merged[result]
        else:
            self._history[self.merged[result]].sets.append(history.sets[0])

    def _reach(self, use: _Use, candidate: _Candidate) -> int | None:
        """Until when the definition must hold for this use: in an inner loop, to the loop's end."""
        time, block = use.time, use.block
        while block is not candidate.block:
            if not block.outer:
                return None
            time, block = block.stop if block.is_loop else time, block.outer
        return time if use.time > candidate.time else None

    def _is_free(self, shape: Shape, definition: Definition) -> bool:
        """Whether an operand can say it, so that it costs no instruction however often it is used."""
        match definition:
            case Const():
                return True
            case Var():
                return self._is_free(shape, self.folded[definition]) if definition in self.folded else True
            case Op("+" | "-", (left, Const())):
                return self._is_free(shape, left)
            case Inner(value):
                return not is_number(shape) and self._is_free(shape, value)
            case Get(Var() as record):
                return not is_number(shape) and record not in self.folded
        return False


_HOLDING = {*Definition.__args__, *st.Piece.__args__, list, tuple} - {Const, Given}
"""What may hold a variable."""


def _is_holder(definition: Definition) -> bool:
    """A user's record, list or bytes, which is tested where it stands."""
    if not isinstance(definition, Accepted):
        return False
    return isinstance(shape_of(definition.value), Record | Items | Binary)
