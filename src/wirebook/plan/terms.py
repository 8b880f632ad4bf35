"""Terms: the expressions of a plan. None has an effect, and none fails where the plan puts it.

*The buffer* is the frame that a procedure reads, or the bytes that it has written so far.
Integers have Python's meaning and any size, but `bounds` tells the range of each, and nearly all fit 64 bits.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias, assert_never, cast

from wirebook.plan.operators import result_bounds
from wirebook.plan.shapes import (
    POSITION,
    Binary,
    Boolean,
    Integer,
    Items,
    Literal,
    Maybe,
    Real,
    Record,
    Scaled,
    Shape,
    Slot,
    required,
)


def _operator(symbol: str) -> Callable[["Arithmetic", "Term | int"], "Term"]:
    return lambda left, right: op(symbol, cast("Term", left), right)


class Arithmetic:
    """Lets the planner write `here + size > end`. As `==` compares the terms themselves, use `equals`."""

    __slots__ = ()
    __add__, __sub__, __mul__ = _operator("+"), _operator("-"), _operator("*")
    __floordiv__, __mod__ = _operator("//"), _operator("%")
    __lshift__, __rshift__ = _operator("<<"), _operator(">>")
    __and__, __or__, __xor__ = _operator("&"), _operator("|"), _operator("^")
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")
    equals, differs = _operator("=="), _operator("!=")


@dataclass(slots=True)
class Const(Arithmetic):
    value: int


@dataclass(slots=True)
class Given(Arithmetic):
    """Any other constant: text, bytes, a float, or None for an absent value."""

    value: Literal | None
    shape: Shape


@dataclass(slots=True, eq=False, repr=False)
class Var(Arithmetic):
    """A variable of one procedure. Its name is a hint: several may share one."""

    name: str
    shape: Shape
    secret: bool = False


@dataclass(slots=True)
class Op(Arithmetic):
    """Arithmetic on integers; make one with `op`. Zero is false. `and`, `or` and `if` are lazy."""

    operator: str
    """A key of `operators.OPERATORS`."""
    operands: tuple["Term", ...]
    least: int
    most: int


@dataclass(slots=True)
class Remembered(Arithmetic):
    """One of the integers of the connection's state, which every procedure can see. See `Plan.variables`."""

    slot: int
    shape: Integer


# Values


@dataclass(slots=True)
class Convert(Arithmetic):
    """The enum, set, boolean or float that a raw integer stands for."""

    raw: "Term"
    shape: Integer | Boolean | Scaled | Real


@dataclass(slots=True)
class Raw(Arithmetic):
    """The reverse of Convert. A writer may use it on a value that it will Accept or Store only later."""

    value: "Term"


@dataclass(slots=True)
class Make(Arithmetic):
    record: Record
    values: tuple["Term", ...]


@dataclass(slots=True)
class Get(Arithmetic):
    record: "Term"
    field: Slot


@dataclass(slots=True)
class Item(Arithmetic):
    """Of a list that is known to have it."""

    items: "Term"
    index: "Term"


@dataclass(slots=True)
class Exists(Arithmetic):
    """Whether a Maybe holds a value."""

    value: "Term"


@dataclass(slots=True)
class Inner(Arithmetic):
    """What a Maybe holds, where it is known to exist."""

    value: "Term"


@dataclass(slots=True)
class Size(Arithmetic):
    """The number of bytes in a Binary, or of items in a list."""

    value: "Term"


# Bytes


@dataclass(slots=True)
class Length(Arithmetic):
    """The size of the buffer."""


@dataclass(slots=True)
class Slice(Arithmetic):
    """Bytes of the buffer."""

    start: "Term"
    stop: "Term"


@dataclass(slots=True)
class Find(Arithmetic):
    """The position of a pattern in a slice, at a multiple of `unit` from its start, or -1."""

    within: Slice
    pattern: bytes
    unit: int


@dataclass(slots=True)
class Before(Arithmetic):
    """The bytes before the first such pattern, or all of them."""

    data: "Term"
    pattern: bytes
    unit: int


@dataclass(slots=True)
class Contains(Arithmetic):
    """Whether bytes hold a pattern at a multiple of `unit`, or a text holds a character."""

    data: "Term"
    pattern: bytes | str
    unit: int = 1


@dataclass(slots=True)
class StartsWith(Arithmetic):
    data: "Term"
    start: "Term"


@dataclass(slots=True)
class EndsWith(Arithmetic):
    data: "Term"
    pattern: bytes


@dataclass(slots=True)
class Recall(Arithmetic):
    """Where the first Note with the same bytes and the same link starts, or -1."""

    data: Slice
    link: "Term"


@dataclass(frozen=True)
class CrcModel:
    """As in the CRC RevEng catalogue."""

    width: int
    poly: int
    init: int = 0
    refin: bool = False
    refout: bool = False
    xorout: int = 0


@dataclass(slots=True)
class Crc(Arithmetic):
    """Over several pieces of bytes, as if they were joined."""

    parts: tuple["Term", ...]
    model: CrcModel


@dataclass(slots=True)
class Sum(Arithmetic):
    """The sum of the joined parts, taken as big-endian words and filled with zeros, modulo `modulus`.

    If `running`, it is the sum of the sums after each word: the second half of Fletcher's checksum.
    """

    parts: tuple["Term", ...]
    modulus: int
    word: int = 1
    running: bool = False


Term: TypeAlias = (
    Const | Given | Var | Op | Remembered
    | Convert | Raw | Make | Get | Item | Exists | Inner | Size
    | Length | Slice | Find | Before | Contains | StartsWith | EndsWith | Recall | Crc | Sum
)  # fmt: skip

FALSE, TRUE = Const(0), Const(1)


def shape_of(term: Term) -> Shape:
    match term:
        case Var() | Given() | Remembered() | Convert():
            return term.shape
        case Const(value):
            return Integer(value, value)
        case Op():
            return Integer(term.least, term.most)
        case Raw(value):
            return Integer(*raw_bounds(shape_of(value)))
        case Make():
            return term.record
        case Get():
            return term.field.shape
        case Item(items):
            return item_shape(items)
        case Inner(value):
            return required(shape_of(value))
        case Size() | Length():
            return POSITION
        case Slice() | Before():
            return Binary()
        case Find() | Recall():
            return Integer(-1, POSITION.most)
        case Exists() | Contains() | StartsWith() | EndsWith():
            return Integer(0, 1)
        case Crc():
            return Integer(0, 2**term.model.width - 1)
        case Sum():
            return Integer(0, term.modulus - 1)
    assert_never(term)


def item_shape(term: Term) -> Shape:
    shape = shape_of(term)
    assert isinstance(shape, Items)
    return shape.item


def raw_bounds(shape: Shape) -> tuple[int, int]:
    if isinstance(shape, (Integer, Scaled)):
        return shape.least, shape.most
    assert isinstance(shape, Boolean | Real)
    return 0, 1 if isinstance(shape, Boolean) else 2**shape.bits - 1


def bounds(term: Term) -> tuple[int, int]:
    """The least and greatest value of an integer term."""
    if isinstance(term, Op):
        return term.least, term.most
    if isinstance(term, Const):
        return term.value, term.value
    return raw_bounds(term.shape if isinstance(term, Var) else shape_of(term))


def binary(data: bytes) -> Term:
    return Given(data, Binary())


def raw(value: Term) -> Term:
    match value:
        case Convert(number, Integer() | Real()):
            return number
        case Convert(number, Boolean()):
            return number if bounds(number) == (0, 1) else number.differs(0)
    shape = shape_of(value)
    return value if isinstance(shape, Integer) and not shape.bits else Raw(value)


def inner(term: Term) -> Term:
    return Inner(term) if isinstance(shape_of(term), Maybe) else term


def exists(term: Term) -> Term:
    return Exists(term) if isinstance(shape_of(term), Maybe) else TRUE


def op(symbol: str, *given: Term | int) -> Term:
    """An operation, or what it comes to. So the planner can state every check, and the needless ones go."""
    operands = [Const(each) if isinstance(each, int) else each for each in given]
    if symbol in ("+", "-"):
        return _sum(operands[0], operands[1], 1 if symbol == "+" else -1)
    match symbol, operands:
        case "if", (Const(test), then, otherwise):
            return then if test else otherwise
        case "and" | "or", (Const(test) as left, right):
            return right if bool(test) == (symbol == "and") else left
        case "and", (left, Const(1)) if bounds(left) == (0, 1):
            return left
        case ("*" | "//", (left, Const(1))) | ("<<" | ">>" | "|" | "^" | "or", (left, Const(0))):
            return left
        case "==" | "!=", (left, right) if left == right:
            return Const(int(symbol == "=="))
        case "|", (Const(0), right):
            return right
        case "&", (left, Const(mask)) if (
            not mask & mask + 1 and 0 <= bounds(left)[0] <= bounds(left)[1] <= mask
        ):
            return left
    return _operation(symbol, *operands)


def _operation(symbol: str, *operands: Term) -> Term:
    least, most = result_bounds(symbol, tuple(map(bounds, operands)))
    return Const(least) if least == most else Op(symbol, operands, least, most)


def _sum(left: Term, right: Term, sign: int) -> Term:
    """With its constants gathered last, and `(pos + n + 4) - pos` as `n + 4`."""
    if type(left) is Const and type(right) is Const:
        return Const(left.value + sign * right.value)
    if type(left) is Var and type(right) is Const:
        return _plus(left, sign * right.value)
    added: list[Term] = []
    taken: list[Term] = []
    constant = 0
    for direction, part in (*_summands(left, 1), *_summands(right, sign)):
        same, opposite = (added, taken) if direction > 0 else (taken, added)
        if isinstance(part, Const):
            constant += direction * part.value
        elif part in opposite:
            opposite.remove(part)
        else:
            same.append(part)
    if not added:
        added, constant = [Const(constant)], 0
    total = added[0]
    for symbol, part in (*(("+", each) for each in added[1:]), *(("-", each) for each in taken)):
        total = _operation(symbol, total, part)
    return _plus(total, constant)


def _plus(total: Term, constant: int) -> Term:
    return _operation("+" if constant > 0 else "-", total, Const(abs(constant))) if constant else total


def _summands(term: Term, sign: int) -> Iterator[tuple[int, Term]]:
    if isinstance(term, Op) and term.operator in ("+", "-"):
        yield from _summands(term.operands[0], sign)
        yield from _summands(term.operands[1], sign if term.operator == "+" else -sign)
    else:
        yield sign, term
