"""What later guards, sizes, counts and switches ask of an integer that is being chosen."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from wirebook.layout.expressions import Expression, Number, Operation, evaluate, parts, rewritten
from wirebook.plan.operators import COMPARISONS

Lookup: TypeAlias = Callable[[Expression], int]
"""The value of a member, a header or `remaining`. Raises LookupError while it is still open."""

Verdict: TypeAlias = tuple[float, Hashable]
"""A cost, where 0 is fine and infinity impossible, and the branch taken: a guard's truth, or a case."""

_UNDO_LEFT: dict[str, Callable[[int, int], Sequence[int]]] = {
    "+": lambda result, other: [result - other],
    "-": lambda result, other: [result + other],
    "*": lambda result, other: [-(-result // other)] if other else [],
    "//": lambda result, other: [result * other],
    "%": lambda result, other: [result, result + other],
    "<<": lambda result, other: [result >> other] if 0 <= other <= 64 else [],
    ">>": lambda result, other: [result << other] if 0 <= other <= 64 else [],
    "&": lambda result, other: [result, other, other & -other],
    "|": lambda result, other: [result],
    "^": lambda result, other: [result ^ other],
}
_UNDO_RIGHT = {symbol: _UNDO_LEFT[symbol] for symbol in "+*&|^"} | {
    "-": lambda result, other: [other - result]
}
_MOST_TARGETS = 300


@dataclass(frozen=True)
class Constraint:
    """For `size="n * 2"` around a `u32`: the expression, the target 4, and a judge that refuses all else."""

    expression: Expression
    targets: Sequence[int]
    """Results worth aiming at."""
    judge: Callable[[int], Verdict]
    guard: Expression | None = None
    """It counts only if this holds."""

    def inputs(self) -> list[Expression]:
        used = [part for each in (self.expression, self.guard) if each for part in parts(each)]
        return [part for part in dict.fromkeys(used) if not isinstance(part, Number | Operation)]

    def given(self, meanings: Mapping[Expression, Expression]) -> "Constraint":
        """With other expressions in the place of some of its inputs."""

        def meaning(name: Expression) -> Expression:
            return meanings.get(name, name)

        guard = self.guard and rewritten(self.guard, meaning)
        return replace(self, expression=rewritten(self.expression, meaning), guard=guard)

    def verdict(self, lookup: Lookup) -> Verdict:
        try:
            if self.guard and _if_known(self.guard, lookup) == 0:
                return 0, None
            return self.judge(evaluate(self.expression, lookup))
        except LookupError:
            return 0, None
        except ArithmeticError:
            return math.inf, None


def within(expression: Expression, least: int, most: int, guard: Expression | None = None) -> Constraint:
    def judge(result: int) -> Verdict:
        return 0 if least <= result <= most else math.inf, None

    return Constraint(expression, (least, most), judge, guard)


def holding(test: Expression) -> Constraint:
    return Constraint(test, (1,), lambda result: (0 if result else math.inf, None))


def _if_known(expression: Expression, lookup: Lookup) -> int | None:
    try:
        return evaluate(expression, lookup)
    except (LookupError, ArithmeticError):
        return None


def solutions(
    expression: Expression, targets: Sequence[int], wanted: Expression, lookup: Lookup
) -> Iterator[int]:
    """Values of the input `wanted` that may bring the expression to a target, found by undoing its steps."""
    if expression == wanted:
        yield from targets
    if not isinstance(expression, Operation):
        return
    symbol, operands = expression.operator, expression.operands
    for place, operand in enumerate(operands):
        if wanted not in parts(operand):
            continue
        others = [_if_known(other, lookup) or 0 for other in operands[:place] + operands[place + 1 :]]
        if symbol in COMPARISONS:
            aims = [other + step for other in others for step in (0, 1, -1)]
        elif undo := (_UNDO_RIGHT if place else _UNDO_LEFT).get(symbol):
            aims = [aim for target in targets for aim in undo(target, others[0])]
        else:
            aims = [*targets, 0, 1]
        yield from solutions(operand, list(dict.fromkeys(aims))[:_MOST_TARGETS], wanted, lookup)
