"""Integer expressions, with Python's meaning: floor division, unbounded integers, `and` and `or` by value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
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
class VariableValue:
    """The value of a `<variable>`, as earlier messages of the connection have left it."""

    name: str
    slot: int = field(compare=False)
    """Its place among the integers of a state."""
    bounds: tuple[int, int] = field(compare=False)


@dataclass(frozen=True)
class Local:
    """By its first name: a parameter of the struct, the `index` of the item at hand, or the `item` before
    that one, which counts as absent if there is none."""

    path: tuple[str, ...]


@dataclass(frozen=True)
class Count:
    """The number of items of an earlier list, or 0 if it is absent."""

    items: tuple[str, ...]


@dataclass(frozen=True)
class Element:
    """An item of an earlier list, or a member inside that: `pairs[2].size`. It fails if there is none."""

    items: tuple[str, ...]
    index: "Expression"
    path: tuple[str, ...]


@dataclass(frozen=True)
class Remaining:
    """The bytes between the start of the member and the current end."""


@dataclass(frozen=True)
class Operation:
    """`operator` is a key of `plan.operators.OPERATORS`."""

    operator: str
    operands: tuple["Expression", ...]


Expression: TypeAlias = (
    Number | Member | Header | VariableValue | Local | Count | Element | Remaining | Operation
)

INDEX = Local(("index",))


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
    elif isinstance(expression, Element):
        yield from parts(expression.index)


def rewritten(expression: Expression, leaf: Callable[[Expression], Expression]) -> Expression:
    """With something else in the place of each name."""
    if isinstance(expression, Operation):
        return Operation(expression.operator, tuple(rewritten(each, leaf) for each in expression.operands))
    if isinstance(expression, Element):
        expression = replace(expression, index=rewritten(expression.index, leaf))
    return expression if isinstance(expression, Number) else leaf(expression)


def is_late(expression: Expression) -> bool:
    """Whether an encoder cannot work it out when it comes to the member."""
    return any(
        isinstance(part, Remaining) or (isinstance(part, Member | Header) and part.late)
        for part in parts(expression)
    )


def can_fail(expression: Expression) -> bool:
    """Whether some frame could make it divide by zero, shift too far or ask for a missing item."""
    return any(isinstance(part, Element) or _is_hazard(part) for part in parts(expression))


def _is_hazard(part: Expression) -> bool:
    return (
        isinstance(part, Operation)
        and part.operator in ("//", "%", "<<", ">>")
        and not isinstance(part.operands[1], Number)
    )
