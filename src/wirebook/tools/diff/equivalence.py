"""Whether two expressions agree for every value of their members. No is also the answer when in doubt."""

import itertools
import math
from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import TypeAlias

from wirebook.layout.expressions import Expression, Number, Operation, evaluate, parts
from wirebook.plan.operators import COMPARISONS
from wirebook.runtime.errors import CodecError

Range: TypeAlias = tuple[int, int]
_Sum: TypeAlias = frozenset[tuple[Hashable, int]]
"""Terms with their factors. The term None is the number 1."""

MOST_TRIALS = 4096

_MIRRORED = {">": "<", ">=": "<="}
_SYMMETRIC = ("*", "&", "|", "^", "==", "!=")


def agree(
    a: Expression, b: Expression, ranges: Mapping[Expression, Range], *, as_truth: bool = False
) -> bool:
    if _as_sum(a) == _as_sum(b):
        return True
    if as_truth:
        a, b = Operation("not", (a,)), Operation("not", (b,))
    variables = list[Expression](
        {part: None for part in (*parts(a), *parts(b)) if not isinstance(part, Number | Operation)}
    )
    trials = [_telling_values(variable, ranges[variable], (a, b)) for variable in variables]
    if not all(trials) or math.prod(map(len, trials)) > MOST_TRIALS:
        return False
    settings = (dict(zip(variables, values, strict=True)) for values in itertools.product(*trials))
    return all(_outcome(a, setting) == _outcome(b, setting) for setting in settings)


def _as_sum(expression: Expression) -> _Sum:
    """A form in which `2 * n + 2` and `(n + 1) << 1` are the same."""
    if not isinstance(expression, Operation):
        return _scaled({None: 1}, expression.value) if isinstance(expression, Number) else _term(expression)
    operator, operands = expression.operator, [_as_sum(each) for each in expression.operands]
    left, right = dict(operands[0]), dict(operands[-1])
    if operator in ("+", "-"):
        sign = 1 if operator == "+" else -1
        return _scaled({term: left.get(term, 0) + sign * right.get(term, 0) for term in left | right}, 1)
    if operator == "*" and left.keys() <= {None}:
        return _scaled(right, left.get(None, 0))
    if operator == "*" and right.keys() <= {None}:
        return _scaled(left, right.get(None, 0))
    if operator == "<<" and right.keys() <= {None} and 0 <= right.get(None, 0) <= 64:
        return _scaled(left, 1 << right.get(None, 0))
    if operator in _MIRRORED:
        return _term((_MIRRORED[operator], tuple(reversed(operands))))
    return _term((operator, frozenset(operands) if operator in _SYMMETRIC else tuple(operands)))


def _term(term: Hashable) -> _Sum:
    return frozenset([(term, 1)])


def _scaled(terms: Mapping[Hashable, int], by: int) -> _Sum:
    return frozenset((term, factor * by) for term, factor in terms.items() if factor * by)


def _telling_values(variable: Expression, bounds: Range, roots: Collection[Expression]) -> Collection[int]:
    """Values that between them show all that the variable can do to the expressions. Empty if too many."""
    least, most = bounds
    uses = [use for root in roots for use in _uses(variable, root, False)]
    if all(kind == "edge" for kind, _ in uses):
        near = {edge + step for _, edge in uses for step in (-1, 0, 1)}
        return {least, *(value for value in near if least <= value <= most)}
    if most - least < MOST_TRIALS:
        return range(least, most + 1)
    if all(kind == "mask" and number >= 0 for kind, number in uses):
        bits = {1 << at for _, mask in uses for at in range(mask.bit_length()) if mask >> at & 1}
        if 2 ** len(bits) <= MOST_TRIALS:
            return [sum(chosen) for chosen in itertools.product(*((0, bit) for bit in bits))]
    return ()


def _uses(variable: Expression, expression: Expression, as_truth: bool) -> Iterator[tuple[str, int]]:
    """It is compared with an `edge`, seen through a `mask`, or used in some `other` way."""
    match expression:
        case _ if expression == variable:
            yield ("edge" if as_truth else "other"), 0
        case Operation("&", (left, Number(mask)) | (Number(mask), left)) if left == variable:
            yield "mask", mask
        case Operation("&", (Operation(">>", (left, Number(shift))), Number(mask))) if left == variable:
            yield "mask", mask << shift
        case Operation("%", (left, Number(base))) if left == variable and base > 0 and base.bit_count() == 1:
            yield "mask", base - 1
        case Operation(operator, operands):
            numbers = [each.value for each in operands if isinstance(each, Number)]
            if operator in COMPARISONS and variable in operands and len(numbers) == len(operands) - 1:
                yield from (("edge", number) for number in numbers)
                return
            for index, operand in enumerate(operands):
                is_test = operator == "not" or (operator == "if" and index == 0)
                yield from _uses(variable, operand, is_test or (as_truth and operator in ("and", "or", "if")))


def _outcome(expression: Expression, setting: Mapping[Expression, int]) -> int | None:
    try:
        return evaluate(expression, setting.__getitem__)
    except (ArithmeticError, ValueError, CodecError):
        return None
