"""Terms as Lua expressions.

An integer is a Lua number if a double holds it, and else a string: see lua/integers.lua. Where the plan's
bounds show that a double will do, Lua's own operators serve. A boolean is 0 or 1, an absent value is nil, a
list is `{n = COUNT, ITEM...}` and a record is `{label = NAME, VALUE...}`.
"""

from typing import assert_never

from wirebook.generate.wireshark.filters import word
from wirebook.generate.wireshark.literals import Lua, literal, table
from wirebook.plan.shapes import Boolean, Integer, Items, Real, Record, Scaled
from wirebook.plan.terms import (
    Before,
    Const,
    Contains,
    Convert,
    Crc,
    EndsWith,
    Exists,
    Find,
    Get,
    Given,
    Inner,
    Item,
    Length,
    Make,
    Op,
    Raw,
    Recall,
    Remembered,
    Size,
    Slice,
    StartsWith,
    Sum,
    Term,
    Var,
    bounds,
    shape_of,
)
from wirebook.runtime.scales import Scale
from wirebook.runtime.typed_text import printable

_ON_DOUBLES = {"+": "({} + {})", "-": "({} - {})", "*": "({} * {})", "//": "floor({} / {})", "%": "({} % {})"}
_ON_ANY = {"+": "add", "-": "subtract", "*": "multiply", "//": "quotient", "%": "remainder"}
_ON_ANY |= {"<<": "shift_left", ">>": "shift_right", "&": "band", "|": "bor", "^": "bxor"}
_BY_LESS = {
    "<": "less({0}, {1})",
    ">": "less({1}, {0})",
    "<=": "not less({1}, {0})",
    ">=": "not less({0}, {1})",
}


def _is_small(*terms: Term) -> bool:
    return all(abs(bound) < 2**52 for term in terms for bound in bounds(term))


def _scale(scale: Scale) -> str:
    return ", ".join(literal(float(each)) for each in (scale.times, scale.plus, scale.over))


class LuaTerms:
    """Of one function. `r` is the reader, and `v` holds the variables, as Lua allows only 200 locals."""

    def __init__(self) -> None:
        self._names: dict[Var, str] = {}

    def __call__(self, term: Term) -> Lua:
        return Lua(self._value(term))

    def test(self, term: Term) -> str:
        """As a condition of Lua's, to which 0 would be true."""
        return self._test(term) or f"{self(term)} ~= 0"

    def _test(self, term: Term) -> str | None:
        match term:
            case Op("not", [operand]):
                return f"not ({self.test(operand)})"
            case Op("and" | "or" as symbol, [left, right]):
                return f"({self.test(left)} {symbol} {self.test(right)})"
            case Op("in", [value, *choices]):
                return f"integers.is_among({self(value)}, {table(*map(self, choices))})"
            case Op("==" | "!=" as symbol, [left, right]):
                return f"{self(left)} {symbol.replace('!', '~')} {self(right)}"
            case Op(symbol, [left, right]) if symbol in _BY_LESS:
                pattern = f"{{}} {symbol} {{}}" if _is_small(left, right) else _BY_LESS[symbol]
                return pattern.format(self(left), self(right))
            case Exists(value):
                return f"{self(value)} ~= nil"
            case StartsWith(Slice(start, stop), prefix):
                return f"r:starts_with({self(start)}, {self(stop)}, {self(prefix)})"
            case StartsWith(data, prefix):
                return f"bytes.starts_with({self(data)}, {self(prefix)})"
            case EndsWith(Slice(start, stop), pattern):
                return f"r:ends_with({self(start)}, {self(stop)}, {literal(pattern)})"
        return None

    def _value(self, term: Term) -> str:
        match term:
            case Var():
                return self._names.setdefault(
                    term, f"v.{word('x' + term.name)[1:40].lstrip('_0123456789')}_{len(self._names)}"
                )
            case Const(value) | Given(value):
                return (
                    f"({literal(value)})" if isinstance(value, int | float) and value < 0 else literal(value)
                )
            case Op():
                return self._operation(term)
            case Remembered(slot):
                return f"r.state[{slot + 1}]"
            case Exists() | StartsWith() | EndsWith():
                return f"({self.test(term)} and 1 or 0)"
            case Convert(number, shape):
                return self._converted(number, shape)
            case Raw(value):
                if isinstance(found := shape_of(value), Scaled):
                    return f"integers.unscaled({self(value)}, {_scale(found.scale)})"
                return self(value)
            case Make(record, values):
                return table(*map(self, values), label=printable(record.name))
            case Get(holder, field):
                owner = shape_of(holder)
                assert isinstance(owner, Record)
                return f"{self(holder)}[{owner.fields.index(field) + 1}]"
            case Item(items, index):
                return f"{self(items)}[{self(index)} + 1]"
            case Inner(value):
                return self(value)
            case Size(value):
                return f"{self(value)}.n" if isinstance(shape_of(value), Items) else f"#{self(value)}"
            case Length():
                return "#r.source.data"
            case Slice(start, stop):
                return f"r:slice({self(start)}, {self(stop)})"
            case Find(Slice(start, stop), pattern, unit):
                return f"bytes.find(r.source.data, {literal(pattern)}, {self(start)}, {self(stop)}, {unit})"
            case Before(data, pattern, unit):
                return f"bytes.before({self(data)}, {literal(pattern)}, {unit})"
            case Crc(parts, model):
                parameters = table(**vars(model))
                return f"checksums.crc({self._joined(parts)}, {parameters})"
            case Sum(parts, modulus, size, running):
                return f"checksums.sum({self._joined(parts)}, {literal(modulus)}, {size}, {literal(running)})"
            case Contains() | Recall():
                raise AssertionError("only writers use it")
        assert_never(term)

    def _joined(self, parts: tuple[Term, ...]) -> str:
        return " .. ".join(map(self, parts))

    def _operation(self, term: Op) -> str:
        symbol = term.operator
        match symbol, term.operands:
            case "if", [test, then, otherwise]:
                return f"({self.test(test)} and {self(then)} or {self(otherwise)})"
            case "and", [left, right]:
                return f"({self.test(left)} and {self(right)} or 0)"
            case "or", [left, right]:
                return f"(integers.unless_zero({self(left)}) or {self(right)})"
            case "<<" | ">>", [left, Const(count)]:
                return self(left * 2**count if symbol == "<<" else left // 2**count)
            case "&", [left, Const(mask)] if mask > 0 and not mask & mask + 1:
                return self(left % (mask + 1))
            case _, [left, right] if symbol in _ON_DOUBLES and _is_small(term, left, right):
                return _ON_DOUBLES[symbol].format(self(left), self(right))
            case _, [left, right] if symbol in _ON_ANY:
                return f"integers.{_ON_ANY[symbol]}({self(left)}, {self(right)})"
        return f"({self.test(term)} and 1 or 0)"

    def _converted(self, number: Term, shape: Integer | Boolean | Scaled | Real) -> str:
        match shape:
            case Integer():
                return self(number)
            case Boolean():
                return self(number.differs(0))
            case Scaled(scale=scale):
                return f"integers.ratio({self(number * scale.times + scale.plus)}, {literal(scale.over)})"
            case Real(bits, float_scale):
                code = f"bytes.float(integers.to_bytes({self(number)}, {bits // 8}), false)"
                return f"integers.scaled({code}, {_scale(float_scale)})" if float_scale else code
        assert_never(shape)
