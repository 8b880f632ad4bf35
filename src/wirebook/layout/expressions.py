"""Integer expressions, with Python's meaning: floor division, unbounded integers, `and` and `or` by value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from wirebook.plan.operators import OPERATORS


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Member:
    """An earlier member of the same struct, or of one inside it. A boolean is 0 or 1; an absent one is 0."""

    path: tuple[str, ...]
    late: bool = False
    """A size or a checksum: an encoder knows it only at the end."""


@dataclass(frozen=True)
class Header:
    """The same, for a member of the frame before the body."""

    path: tuple[str, ...]
    late: bool = False


@dataclass(frozen=True)
class Remembered:
    """The value of a `<variable>`, as earlier messages of the connection have left it."""

    name: str
    slot: int = field(compare=False)
    """Its place among the integers of a state."""
    bounds: tuple[int, int] = field(compare=False)


@dataclass(frozen=True)
class Remaining:
    """The bytes between the start of the member and the current end."""


@dataclass(frozen=True)
class Operation:
    """`operator` is a key of `plan.operators.OPERATORS`."""

    operator: str
    operands: tuple["Expression", ...]


Expression: TypeAlias = Number | Member | Header | Remembered | Remaining | Operation


def evaluate(expression: Expression, lookup: Callable[[Expression], int]) -> int:
    """`lookup` gives a member or `remaining`. As in Python, only the operands that matter are asked for."""
    match expression:
        case Number(value):
            return value
        case Operation("and", (left, right)):
            return evaluate(left, lookup) and evaluate(right, lookup)
        case Operation("or", (left, right)):
            return evaluate(left, lookup) or evaluate(right, lookup)
        case Operation("if", (test, then, otherwise)):
            return evaluate(then if evaluate(test, lookup) else otherwise, lookup)
        case Operation(symbol, operands):
            return int(OPERATORS[symbol](*(evaluate(operand, lookup) for operand in operands)))
    return lookup(expression)


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from parts(operand)


def is_late(expression: Expression) -> bool:
    """Whether an encoder cannot work it out when it comes to the member."""
    return any(
        isinstance(part, Remaining) or (isinstance(part, Member | Header) and part.late)
        for part in parts(expression)
    )


def can_fail(expression: Expression) -> bool:
    """Whether some frame could make it divide by zero or shift too far."""
    return any(
        isinstance(part, Operation)
        and part.operator in ("//", "%", "<<", ">>")
        and not isinstance(part.operands[1], Number)
        for part in parts(expression)
    )
