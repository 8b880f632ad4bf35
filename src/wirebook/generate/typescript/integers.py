"""Operations on integers, with Python's meaning. The bounds of each say whether it needs a bigint."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from wirebook.generate.typescript.unit import needs_bigint
from wirebook.plan.operators import COMPARISONS
from wirebook.plan.terms import Const, Op, Term, bounds


@dataclass
class Js:
    """An expression that gives an integer, or a boolean for 0 or 1."""

    code: str
    kind: Literal["boolean", "number", "bigint"] = "number"
    operator: str = ""
    """The outermost, if it has one."""

    @property
    def atom(self) -> str:
        return f"({self.code})" if self.operator else self.code

    def to(self, is_big: bool) -> "Js":
        """As a bigint or as a number."""
        if self.kind == ("bigint" if is_big else "number"):
            return self
        if digits := re.fullmatch(r"(-?\d+)n?", self.code):
            return constant(int(digits[1]), is_big)
        return Js(f"BigInt({self.code})", "bigint") if is_big else Js(f"Number({self.code})")


def constant(value: int, is_big: bool) -> Js:
    return Js(f"{value}{'n' * is_big}", "bigint" if is_big else "number", "negative" * (value < 0))


def _within(term: Term, least: int, most: int) -> bool:
    return least <= bounds(term)[0] and bounds(term)[1] <= most


def _is_int32(term: Term) -> bool:
    return _within(term, -(2**31), 2**31 - 1)


def _is_uint32(term: Term) -> bool:
    return _within(term, 0, 2**32 - 1)


def _infix(left: Js, symbol: str, right: Js, kind: Literal["boolean"] | None = None) -> Js:
    """In brackets wherever a reader might need them."""
    additive, tight = ("+", "-"), ("*", "/", "%")
    looser = kind and symbol not in ("&&", "||")
    bare: tuple[str, ...] = (*additive, *tight, "negative") if looser else tight if symbol in additive else ()
    bare += ("<", "<=", ">", ">=", "===", "!==", "!") * (symbol in ("&&", "||"))
    chains = left.operator in (additive if symbol in additive else (symbol,)) and not looser
    first = left.code if chains or left.operator in bare else left.atom
    return Js(
        f"{first} {symbol} {right.code if right.operator in bare else right.atom}", kind or left.kind, symbol
    )


def operation(term: Op, printed: Callable[[Term], Js], as_test: bool = False) -> Js:
    """`as_test`: only whether it is zero matters."""
    symbol, operands = term.operator, [printed(each) for each in term.operands]
    is_big = needs_bigint(term.least, term.most)
    if symbol in COMPARISONS:
        return _comparison(symbol, operands)
    match symbol, operands:
        case "not", [operand]:
            return Js(f"!{operand.atom}", "boolean", "!")
        case "if", [test, then, otherwise]:
            code = f"{test.atom if test.operator == '?' else test.code} ? {then.to(is_big).code}"
            return Js(f"{code} : {otherwise.to(is_big).code}", "bigint" if is_big else "number", "?")
        case "and" | "or", [left, right]:
            joiner = "&&" if symbol == "and" else "||"
            if as_test or left.kind == right.kind == "boolean":
                return _infix(left, joiner, right, "boolean")
            return _infix(left.to(is_big), joiner, right.to(is_big))
    if not is_big and all(each.kind != "bigint" for each in operands):
        left, right = (each.to(False) for each in operands)
        if found := _on_numbers(term, left, right):
            return found
    left, right = (each.to(True) for each in operands)
    if symbol in ("//", "%") and not _is_natural(term):
        found = Js(f"{'modulo' if symbol == '%' else 'bigQuotient'}({left.code}, {right.code})", "bigint")
    else:
        found = _infix(left, symbol.replace("//", "/"), right)
    return found.to(is_big)


def _is_natural(term: Op) -> bool:
    return all(bounds(each)[0] >= 0 for each in term.operands)


def _comparison(symbol: str, operands: Sequence[Js]) -> Js:
    is_big = any(each.kind == "bigint" for each in operands)
    left, *others = (each.to(is_big) for each in operands)
    if symbol == "in" and len(others) != 1:
        return Js(f"[{', '.join(each.code for each in others)}].includes({left.code})", "boolean")
    return _infix(left, {"==": "===", "in": "===", "!=": "!=="}.get(symbol, symbol), others[0], "boolean")


def _on_numbers(term: Op, left: Js, right: Js) -> Js | None:
    """JavaScript's bitwise operators see the low 32 bits of a number, and give a signed result."""
    symbol, (value, count) = term.operator, term.operands
    if symbol in ("&", "|", "^") or (symbol == "<<" and bounds(count)[1] < 32):
        if _is_int32(term):
            return _infix(left, symbol, right)
        if _is_uint32(term):
            return _infix(_infix(left, symbol, right), ">>>", Js("0"))
    if symbol == ">>" and bounds(count)[1] < 32 and (_is_int32(value) or _is_uint32(value)):
        return _infix(left, ">>" if _is_int32(value) else ">>>", right)
    if symbol in ("<<", ">>"):
        right = Js(f"2 ** {count.value if isinstance(count, Const) else right.atom}", "number", "**")
    match symbol:
        case "+" | "-" | "*":
            return _infix(left, symbol, right)
        case "<<":
            return _infix(left, "*", right)
        case "//" | ">>":
            return Js(f"Math.floor({_infix(left, '/', right).code})")
        case "%":
            return _infix(left, "%", right) if _is_natural(term) else Js(f"modulo({left.code}, {right.code})")
    return None
