"""The plan's integers, which have any size and Python's meaning, in C's, which have neither.

Each operation is done in the narrowest type that holds its operands and its result. Where only the low bits
matter it wraps in an unsigned type. What fits no type, such as `pos + size` with a u64, is a `wb_wide`.
"""

from dataclasses import dataclass

from wirebook.plan.operators import Bounds, result_bounds
from wirebook.plan.terms import Const, Op, Term


@dataclass(frozen=True)
class IntType:
    bits: int
    signed: bool

    @property
    def name(self) -> str:
        return "wb_wide" if self == WIDE else f"{'u' * (not self.signed)}int{self.bits}_t"

    @property
    def span(self) -> Bounds:
        half = 1 << self.bits - 1
        return (-half, half - 1) if self.signed else (0, 2 * half - 1)

    @property
    def promoted(self) -> "IntType":
        return self if self.bits >= 32 else I32

    def holds(self, *spans: Bounds) -> bool:
        least, most = self.span
        return all(least <= low and high <= most for low, high in spans)


I32, U32, I64, U64 = (IntType(bits, signed) for bits in (32, 64) for signed in (True, False))
WIDE = IntType(192, True)


class TooWide(Exception):
    """A number may need more bits than WIDE has."""


def working_type(*spans: Bounds) -> IntType:
    for type in (I32, U32, I64, U64, WIDE):
        if type.holds(*spans):
            return type
    raise TooWide


def storage_type(span: Bounds, least_bits: int = 0) -> IntType:
    types = (IntType(bits, span[0] < 0) for bits in (8, 16, 32, 64) if bits >= least_bits)
    return next((type for type in types if type.holds(span)), WIDE)


@dataclass(frozen=True)
class Number:
    """An expression in C."""

    text: str
    type: IntType = I32
    symbol: str = ""
    """Its outermost operator, if that needs brackets anywhere."""

    @property
    def atom(self) -> str:
        return f"({self.text})" if self.symbol else self.text


_PRODUCTS, _SUMS = ("*", "/", "%"), ("+", "-")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MIRRORED = dict(zip(_COMPARISONS, ("==", "!=", ">", ">=", "<", "<="), strict=True))
_OPPOSITES = dict(zip(_COMPARISONS, ("!=", "==", ">=", ">", "<=", "<"), strict=True))
_WRAPPING = ("+", "-", "*", "<<", "&", "|", "^")
"""The low bits of what these give follow from the low bits of what they take."""
_WIDE_NAMES = {"+": "add", "-": "subtract", "*": "multiply", "//": "divide", "%": "modulo"} | {
    "<<": "left", ">>": "right", "&": "and", "|": "or", "^": "xor",
}  # fmt: skip


def _binary(left: Number, symbol: str, right: Number, type: IntType = I32) -> Number:
    """With brackets wherever a reader or a compiler could have doubts."""
    plain: tuple[str, ...] = ()
    if symbol in ("&&", "||"):
        plain = (*_COMPARISONS, symbol)
    elif symbol in (*_COMPARISONS, *_SUMS):
        plain = _PRODUCTS + _SUMS * (symbol in _COMPARISONS)
    chained = _SUMS if symbol in _SUMS else (symbol,) if symbol in ("&", "|", "^", "*") else ()
    first = left.text if left.symbol in plain + chained else left.atom
    return Number(f"{first} {symbol} {right.text if right.symbol in plain else right.atom}", type, symbol)


def _choice(test: Number, then: Number, otherwise: Number) -> Number:
    condition = test.text if test.symbol in _COMPARISONS else test.atom
    return Number(f"{condition} ? {then.atom} : {otherwise.atom}", then.type.promoted, "?")


def literal(value: int, type: IntType | None = None, in_hex: bool = False) -> Number:
    type = type or working_type((value, value))
    value = (value - type.span[0]) % 2**type.bits + type.span[0]
    if type == WIDE:
        limbs = ", ".join(f"{value >> shift & 0xFFFFFFFF:#x}" for shift in range(0, type.bits, 32))
        is_small = I64.holds((value, value))
        return cast(literal(value), WIDE) if is_small else Number(f"((wb_wide){{{{{limbs}}}}})", WIDE)
    if type.signed and value == type.span[0]:
        return Number(f"INT{type.bits}_MIN", type)
    digits = hex(value) if value > (9 if in_hex else 0xFFFF) else str(value)
    if type.bits == 64:
        return Number(f"{'U' * (not type.signed)}INT64_C({digits})", type)
    return Number(digits + "u" * (type == U32), type)


def cast(number: Number, type: IntType) -> Number:
    """The same value if it fits, and else its low bits."""
    if number.type == type:
        return number
    if type == WIDE:
        return Number(f"wb_wide_{'signed' if number.type.signed else 'unsigned'}({number.text})", WIDE)
    if number.type == WIDE:
        return cast(Number(f"wb_wide_low({number.text})", U64), type)
    return Number(f"({type.name}){number.atom}", type)


class Arithmetic:
    """Prints operations. A subclass prints all other terms."""

    def __init__(self) -> None:
        self._spans: dict[int, tuple[Term, Bounds]] = {}

    def leaf(self, term: Term, low_bits: int | None = None) -> Number:
        """With `low_bits`, only so many need be right."""
        raise NotImplementedError

    def leaf_span(self, term: Term) -> Bounds:
        raise NotImplementedError

    def span(self, term: Term) -> Bounds:
        """Narrower than the plan's `bounds`, where positions are known to be small."""
        if not isinstance(term, Op):
            return (term.value, term.value) if isinstance(term, Const) else self.leaf_span(term)
        if id(term) not in self._spans:
            least, most = result_bounds(term.operator, tuple(map(self.span, term.operands)))
            self._spans[id(term)] = term, (max(least, term.least), min(most, term.most))
        return self._spans[id(term)][1]

    def constant(self, term: Term) -> int | None:
        least, most = self.span(term)
        return least if least == most else None

    def to(self, term: Term, type: IntType = I32, in_hex: bool = False) -> Number:
        """The term in a type that it is known to fit, or else its low bits."""
        if (value := self.constant(term)) is not None:
            if type.bits < 32:
                value = (value - type.span[0]) % 2**type.bits + type.span[0]
            return literal(value, type.promoted, in_hex)
        bits = type.promoted.bits
        if not isinstance(term, Op):
            number = self.leaf(term, bits)
        elif term.operator in _WRAPPING and type != WIDE and self._bits_needed(term) > bits:
            number = self._wrapped(term, IntType(bits, False))
        elif term.operator == "if":
            test, then, otherwise = term.operands
            number = _choice(
                self.truth(test), self.to(then, type.promoted), self.to(otherwise, type.promoted)
            )
        else:
            number = self._operation(term)
        return number if (number.type.promoted, type) == (I32, I32) else cast(number, type)

    def number(self, term: Term) -> Number:
        return self.to(term, working_type(self.span(term)))

    def truth(self, term: Term) -> Number:
        least, most = self.span(term)
        if least == most or not least <= 0 <= most:
            return Number("true" if least or most else "false")
        match term:
            case Op("and" | "or" as symbol, (left, right)):
                return _binary(self.truth(left), "&&" if symbol == "and" else "||", self.truth(right))
            case Op("not", (Op(symbol, (left, right)),)) if symbol in _COMPARISONS:
                return self._compared(left, _OPPOSITES[symbol], right)
            case Op("not", (operand,)) if self.span(operand) != (0, 1):
                return self._compared(operand, "==", Const(0))
            case Op("not", (operand,)):
                return Number(f"!{self.truth(operand).atom}")
            case Op("in", (value, first, *others)):
                found = self._compared(value, "==", first)
                for other in others:
                    found = _binary(found, "||", self._compared(value, "==", other))
                return found
            case Op(symbol, (left, right)) if symbol in _COMPARISONS:
                return self._compared(left, symbol, right)
        if (least, most) == (0, 1) and not isinstance(term, Op):
            return self.leaf(term)
        return self._compared(term, "!=", Const(0))

    def _bits_needed(self, term: Op) -> int:
        operands = term.operands[:1] if term.operator == "<<" else term.operands
        spans = [self.span(each) for each in (term, *operands)]
        return next((type.bits for type in (I32, U32, I64, U64) if type.holds(*spans)), WIDE.bits)

    def _compared(self, left: Term, symbol: str, right: Term) -> Number:
        spans = [self.span(left), self.span(right)]
        least, most = result_bounds(symbol, tuple(spans))
        if least == most:
            return Number("true" if least else "false")
        if isinstance(left, Const):  # `end < 8` reads better than `8 > end`.
            return self._compared(right, _MIRRORED[symbol], left)
        if (type := working_type(*spans)) != WIDE:
            return _binary(self.to(left, type), symbol, self.to(right, type))
        if U64.holds(spans[1]) and I64.holds(spans[0]):
            return self._compared(right, _MIRRORED[symbol], left)
        if U64.holds(spans[0]) and I64.holds(spans[1]):
            unsigned = _binary(self.to(left, U64), symbol, self.to(right, U64))
            if symbol in ("!=", ">", ">="):
                return _binary(self._compared(right, "<", Const(0)), "||", unsigned)
            return _binary(self._compared(right, ">=", Const(0)), "&&", unsigned)
        order = Number(f"wb_wide_compare({self.to(left, WIDE).text}, {self.to(right, WIDE).text})")
        return _binary(order, symbol, literal(0))

    def _operation(self, term: Op) -> Number:
        symbol, result = term.operator, working_type(self.span(term))
        if symbol in ("and", "or") and any(self.span(each) != (0, 1) for each in term.operands):
            left, right = term.operands
            then, otherwise = (right, Const(0)) if symbol == "and" else (left, right)
            return _choice(self.truth(left), self.to(then, result), self.to(otherwise, result))
        if symbol not in _WIDE_NAMES:
            return self.truth(term)
        left, right = term.operands
        is_shift = symbol in ("<<", ">>")
        if symbol in _WRAPPING and result != WIDE:
            if self._bits_needed(term) > result.bits or (symbol == "<<" and self.span(left)[0] < 0):
                return cast(self._wrapped(term, IntType(result.bits, False)), result)
        elif (
            symbol in ("//", "%") and self.span(left)[0] < 0 and _is_power_of_two(by := self.constant(right))
        ):
            assert by
            return self.number(left >> by.bit_length() - 1 if symbol == "//" else left & by - 1)
        type = working_type(*map(self.span, (term, left) if is_shift else (term, left, right)))
        if symbol == "%" and self.span(left)[0] == type.span[0] < 0:  # INT32_MIN % -1 would trap.
            type = I64 if type == I32 else WIDE
        if type == WIDE:
            second = self.to(right, I32 if is_shift else WIDE)
            return Number(f"wb_wide_{_WIDE_NAMES[symbol]}({self.to(left, WIDE).text}, {second.text})", WIDE)
        if is_shift:
            return self._shifted(self.to(left, type), symbol, right)
        first, second = (self.to(each, type, in_hex=symbol in "&|^") for each in term.operands)
        if symbol in ("//", "%") and min(self.span(left)[0], self.span(right)[0]) < 0:
            return Number(f"wb_{_WIDE_NAMES[symbol]}{type.bits}({first.text}, {second.text})", type)
        return _binary(first, symbol[0], second, type)

    def _wrapped(self, term: Op, type: IntType) -> Number:
        left, right = term.operands
        if term.operator == "<<":
            return self._shifted(self.to(left, type), "<<", right)
        first, second = (self.to(each, type, in_hex=term.operator in "&|^") for each in term.operands)
        return _binary(first, term.operator, second, type)

    def _shifted(self, value: Number, symbol: str, count: Term) -> Number:
        """In C a shift by the type's whole width is undefined."""
        type, (least, most) = value.type.promoted, self.span(count)
        shifted = _binary(value, symbol, self.to(count), type)
        if most < type.bits:
            return shifted
        all_out = literal(0, type)
        if symbol == ">>" and type.signed:
            all_out = _binary(value, ">>", literal(type.bits - 1), type)
        if least >= type.bits:
            return all_out
        return _choice(_binary(self.to(count), "<", literal(type.bits)), shifted, all_out)


def _is_power_of_two(number: int | None) -> bool:
    return number is not None and number > 0 and number.bit_count() == 1
