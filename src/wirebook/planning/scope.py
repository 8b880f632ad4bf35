"""The members that a struct's expressions can see, and those expressions as terms."""

from collections.abc import Callable, Iterator
from typing import assert_never

from wirebook.layout.expressions import (
    Expression,
    Header,
    Member,
    Number,
    Operation,
    Remaining,
    Remembered,
    can_fail,
)
from wirebook.plan import terms
from wirebook.plan.shapes import Integer, Record
from wirebook.plan.terms import TRUE, Const, Get, Term, exists, inner, op, raw, shape_of
from wirebook.planning.builder import Builder
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_SHIFT


class Scope:
    def __init__(self, header: Callable[[Header], Term] | None = None) -> None:
        self.values: dict[str, Term] = {}
        """Of the members that have been read so far, or are known to a writer."""
        self.given: set[str] = set()
        """Those that are fields of the record."""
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

    def integer(self, path: tuple[str, ...]) -> Term:
        """Zero if the member is absent, or a struct that holds it is."""
        value = self.values[path[0]]
        is_present = exists(value)
        for name in path[1:]:
            record = shape_of(inner(value))
            assert isinstance(record, Record)
            value = Get(inner(value), record.field_named(name))
            is_present = op("and", is_present, exists(value))
        return op("if", is_present, raw(inner(value)), 0)

    def term(self, expression: Expression, remaining: Term | None = None) -> Term:
        match expression:
            case Number(value):
                return Const(value)
            case Member(path):
                return self.integer(path)
            case Header():
                return self.header(expression)
            case Remembered():
                return terms.Remembered(expression.slot, Integer(*expression.bounds))
            case Remaining():
                assert remaining
                return remaining
            case Operation(symbol, operands):
                return op(symbol, *(self.term(operand, remaining) for operand in operands))
        assert_never(expression)

    def evaluate(
        self, expression: Expression, code: Builder, path: str, at: Term | None, remaining: Term | None = None
    ) -> Term:
        """The term, after checks that it will neither divide by zero nor shift too far."""
        for is_reached, symbol, right in self._hazards(expression, TRUE, remaining):
            if symbol in ("//", "%"):
                code.fail_if(op("and", is_reached, right.equals(0)), ErrorCode.DIVISION_BY_ZERO, path, at)
            else:
                is_bad = op("or", right < 0, right > MAX_SHIFT)
                code.fail_if(op("and", is_reached, is_bad), ErrorCode.BAD_SHIFT, path, at, right)
        return self.term(expression, remaining)

    def _hazards(
        self, expression: Expression, is_reached: Term, remaining: Term | None
    ) -> Iterator[tuple[Term, str, Term]]:
        """Each divisor and shift count in the order of evaluation. In `a and 4 // a`, only if `a`."""
        if not (isinstance(expression, Operation) and can_fail(expression)):
            return
        symbol, operands = expression.operator, expression.operands
        first = self.term(operands[0], remaining)
        needs = {"and": [first], "or": [op("not", first)], "if": [first, op("not", first)]}.get(symbol)
        for index, operand in enumerate(operands):
            condition = op("and", is_reached, needs[index - 1]) if needs and index else is_reached
            yield from self._hazards(operand, condition, remaining)
        if symbol in ("//", "%", "<<", ">>"):
            yield is_reached, symbol, self.term(operands[1], remaining)
