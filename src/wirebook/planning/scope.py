"""The members that a struct's expressions can see, and those expressions as terms."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import assert_never

from wirebook.layout.expressions import (
    INDEX,
    Count,
    Element,
    Expression,
    Header,
    Local,
    Member,
    Number,
    Operation,
    Remaining,
    VariableValue,
    can_fail,
)
from wirebook.layout.types import Int, Rule, Struct
from wirebook.plan.shapes import Integer, Record
from wirebook.plan.terms import (
    TRUE,
    Const,
    Get,
    Item,
    Remembered,
    Size,
    Term,
    exists,
    inner,
    op,
    raw,
    shape_of,
)
from wirebook.planning.builder import Builder, joined
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_SHIFT


def _follow(value: Term, path: tuple[str, ...]) -> tuple[Term, Term]:
    """Whether the member at this path inside a value is there, and that member if so."""
    is_present = exists(value)
    for name in path:
        record = shape_of(inner(value))
        assert isinstance(record, Record)
        value = Get(inner(value), record.field_named(name))
        is_present = op("and", is_present, exists(value))
    return is_present, inner(value)


def _integer(value: Term, path: tuple[str, ...]) -> Term:
    """Zero if the member is absent, or a struct that holds it is."""
    is_present, number = _follow(value, path)
    return op("if", is_present, raw(number), 0)


class Scope:
    def __init__(self, header: Callable[[Header], Term] | None = None) -> None:
        self.values: dict[str, Term] = {}
        """Of the members that have been read so far, or are known to a writer."""
        self.given: set[str] = set()
        """Those that are fields of the record."""
        self.parameters: dict[str, Term] = {}
        self.arguments: tuple[Expression, ...] = ()
        """Those of the member at hand."""
        self._lists: list[tuple[Term, Term]] = []
        """Those that are being read or written, the innermost last, each with the index that it is at."""
        self._header = header

    def header(self, header: Header) -> Term:
        assert self._header
        return self._header(header)

    def of_struct(self) -> "Scope":
        """For a struct in this one, which sees only the frame's members."""
        return Scope(self._header)

    def of_body(self) -> "Scope":
        """For the body of the frame whose members these are."""
        return Scope(lambda header: self.integer(header.path))

    @contextmanager
    def at_item(self, items: Term, index: Term) -> Iterator[None]:
        self._lists.append((items, index))
        yield
        self._lists.pop()

    def integer(self, path: tuple[str, ...]) -> Term:
        return _integer(self.values[path[0]], path[1:])

    def _local(self, path: tuple[str, ...]) -> Term:
        if path[0] in self.parameters:
            return self.parameters[path[0]]
        items, index = self._lists[-1]
        return index if path == INDEX.path else op("if", index, _integer(Item(items, index - 1), path[1:]), 0)

    def _count(self, path: tuple[str, ...]) -> Term:
        is_present, items = _follow(self.values[path[0]], path[1:])
        return op("if", is_present, Size(items), 0)

    def term(self, expression: Expression, remaining: Term | None = None) -> Term:
        match expression:
            case Number(number):
                return Const(number)
            case Member(path):
                return self.integer(path)
            case Header():
                return self.header(expression)
            case VariableValue():
                return Remembered(expression.slot, Integer(*expression.bounds))
            case Local(path):
                return self._local(path)
            case Count(items):
                return self._count(items)
            case Element(items, index, path):
                _, value = _follow(self.values[items[0]], items[1:])
                return _integer(Item(value, self.term(index, remaining)), path)
            case Remaining():
                assert remaining
                return remaining
            case Operation(symbol, operands):
                return op(symbol, *(self.term(operand, remaining) for operand in operands))
        assert_never(expression)

    def evaluate(
        self, expression: Expression, code: Builder, path: str, at: Term | None, remaining: Term | None = None
    ) -> Term:
        """The term, after checks that it cannot fail."""
        for condition, error, values in self._hazards(expression, TRUE, remaining):
            code.fail_if(condition, error, path, at, *values)
        return self.term(expression, remaining)

    def check_rules(self, rules: Iterable[Rule], code: Builder, path: str, at: Term | None) -> None:
        """`path` is the struct's."""
        for rule in rules:
            subject = joined(path, rule.subject) if rule.subject else path
            is_broken = op("not", self.evaluate(rule.test, code, subject, at))
            code.fail_if(is_broken, ErrorCode.BROKEN_RULE, subject, at, rule.words)

    def passed(self, struct: Struct, code: Builder, path: str, at: Term | None) -> list[Term]:
        """The arguments of the member at hand, once they are known to fit the struct's parameters."""
        numbers = []
        for parameter, argument in zip(struct.parameters, self.arguments, strict=True):
            numbers.append(number := code.keep(parameter.name, self.evaluate(argument, code, path, at)))
            assert isinstance(parameter.type, Int)
            code.check_bounds(number, f"parameter {parameter.name}", *parameter.type.allowed, path, at)
        return numbers

    def _hazards(
        self, expression: Expression, is_reached: Term, remaining: Term | None
    ) -> Iterator[tuple[Term, ErrorCode, tuple[Term, ...]]]:
        """When and how it fails, in the order of evaluation. In `a and 4 // a`, only if `a`."""
        if isinstance(expression, Element):
            yield from self._hazards(expression.index, is_reached, remaining)
            index, count = self.term(expression.index, remaining), self._count(expression.items)
            yield (
                op("and", is_reached, op("or", index < 0, index >= count)),
                ErrorCode.NO_ITEM,
                (index, count),
            )
        if not (isinstance(expression, Operation) and can_fail(expression)):
            return
        symbol, operands = expression.operator, expression.operands
        first, right = self.term(operands[0], remaining), self.term(operands[-1], remaining)
        needs = {"and": [first], "or": [op("not", first)], "if": [first, op("not", first)]}.get(symbol)
        for place, operand in enumerate(operands):
            condition = op("and", is_reached, needs[place - 1]) if needs and place else is_reached
            yield from self._hazards(operand, condition, remaining)
        if symbol in ("//", "%"):
            yield op("and", is_reached, right.equals(0)), ErrorCode.DIVISION_BY_ZERO, ()
        elif symbol in ("<<", ">>"):
            yield op("and", is_reached, op("or", right < 0, right > MAX_SHIFT)), ErrorCode.BAD_SHIFT, (right,)
