"""The operators on integers, with Python's meaning, and the range of what each gives."""

import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from typing import TypeAlias

from wirebook.runtime.limits import MAX_SHIFT

Bounds: TypeAlias = tuple[int, int]


def _shift_count(count: int) -> int:
    if not 0 <= count <= MAX_SHIFT:
        raise ArithmeticError(f"a shift by {count} bits")
    return count


COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")
OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": lambda value, count: value << _shift_count(count),
    ">>": lambda value, count: value >> _shift_count(count),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": lambda left, right: left and right,
    "or": lambda left, right: left or right,
    "not": operator.not_,
    "in": lambda value, *choices: value in choices,
    "if": lambda test, then, otherwise: then if test else otherwise,
}


@functools.lru_cache(4096)
def result_bounds(symbol: str, operands: tuple[Bounds, ...]) -> Bounds:
    """What an operation can give, if it neither divides by zero nor shifts too far."""
    if all(least == most for least, most in operands):
        return _extremes(symbol, *([least] for least, _ in operands))
    match symbol, operands:
        case "+" | "-" | "*" | "<" | "<=" | ">" | ">=", [left, right]:
            return _extremes(symbol, left, right)
        case "//", [left, (least, most)]:
            return _extremes(symbol, left, [n for n in (least, -1, 1, most) if least <= n <= most])
        case "<<" | ">>", [left, counts]:
            return _extremes(symbol, left, [min(max(n, 0), MAX_SHIFT) for n in counts])
        case "%", [_, (least, most)]:
            return min(least + 1, 0), max(most - 1, 0)
        case "&", _ if masks := [most for least, most in operands if least >= 0]:
            return 0, min(masks)
        case "&" | "|" | "^", [left, right]:
            bits = max((~n if n < 0 else n).bit_length() for n in (*left, *right))
            return -(2**bits) * (min(*left, *right) < 0), 2**bits - 1
        case "==" | "!=", [left, right] if left[1] < right[0] or right[1] < left[0]:
            return (0, 0) if symbol == "==" else (1, 1)
        case "and", [_, right]:
            return min(0, right[0]), max(0, right[1])
        case "or" | "if", [*_, left, right]:
            return min(*left, *right), max(*left, *right)
    return 0, 1


def _extremes(symbol: str, *candidates: Sequence[int]) -> Bounds:
    results = []
    for values in itertools.product(*candidates):
        try:
            results.append(int(OPERATORS[symbol](*values)))
        except ArithmeticError:  # A check before the operation refuses this.
            continue
    return min(results, default=0), max(results, default=0)
