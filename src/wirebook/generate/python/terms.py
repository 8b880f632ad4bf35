"""Terms as Python expressions."""

from typing import assert_never

from wirebook.generate.python.code import BUILTINS_USED, Namer, ascii_name
from wirebook.generate.python.names import is_keyword_only
from wirebook.generate.python.unit import Unit
from wirebook.plan.operators import COMPARISONS
from wirebook.plan.shapes import Boolean, Integer, Real, Record, Scaled, Shape
from wirebook.plan.statements import Mode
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
    shape_of,
)
from wirebook.runtime.scales import Scale
from wirebook.runtime.writing import FLOAT_CODES

_LOOSEST_FIRST = (
    ["if"],
    ["or"],
    ["and"],
    ["not"],
    COMPARISONS,
    ["|"],
    ["^"],
    ["&"],
    ["<<", ">>"],
    ["+", "-"],
    ["*", "//", "%", "/"],
)
_LEVELS = {symbol: level for level, symbols in enumerate(_LOOSEST_FIRST) for symbol in symbols}
_ATOM = len(_LOOSEST_FIRST)


def _scaled(number: str, scale: Scale) -> str:
    """`Scale.value`, without the steps that change nothing."""
    code = number if scale.times == 1 else f"{number} * {scale.times}"
    return f"({code} + {scale.plus}) / {scale.over}" if scale.plus else f"{code} / {scale.over}"


def _steps(value: str, scale: Scale) -> str:
    """`Scale.steps`, likewise."""
    code = f"{value} * {float(scale.over)}" + f" - {float(scale.plus)}" * bool(scale.plus)
    return code if scale.times == 1 else f"({code}) / {float(scale.times)}"


class Terms:
    """Of one function."""

    def __init__(self, unit: Unit, mode: Mode) -> None:
        self.unit = unit
        self.buffer = "out" if mode in ("encode", "write") else "data"
        self._is_stream = mode in ("scan", "measure")
        self._namer = Namer([*BUILTINS_USED, "error", "data", "out", "state"])
        self._locals: dict[Var, str] = {}

    def local(self, wish: str) -> str:
        return self._namer.claim(ascii_name(wish))

    def alias(self, variable: Var, code: str) -> None:
        self._locals[variable] = code

    def is_new(self, variable: Var) -> bool:
        return variable not in self._locals

    def __call__(self, term: Term, level: int = 0) -> str:
        """In brackets, if it binds more loosely than `level`."""
        code, symbol = self._operation(term) if isinstance(term, Op) else self._other(term)
        return f"({code})" if _LEVELS.get(symbol, _ATOM) < level else code

    def atom(self, term: Term) -> str:
        return self(term, _ATOM)

    def _operation(self, term: Op) -> tuple[str, str]:
        symbol, level = term.operator, _LEVELS[term.operator]
        match symbol, term.operands:
            case "not", [Exists(value)]:
                return f"{self.atom(value)} is None", "=="
            case "not", [Op("==", (left, right))]:
                return self._operation(Op("!=", (left, right), 0, 1))
            case "not", [operand]:
                return f"not {self(operand, level)}", symbol
            case "in", [value, *choices]:
                return f"{self(value, level + 1)} in [{', '.join(map(self, choices))}]", symbol
            case "if", [test, then, otherwise]:
                return f"{self(then, level + 1)} if {self(test, level + 1)} else {self(otherwise)}", symbol
            case "&" | "^", [left, Const(mask)] if mask > 9:
                return f"{self(left, level)} {symbol} {mask:#x}", symbol
        left, right = term.operands
        return f"{self(left, level + (symbol in COMPARISONS))} {symbol} {self(right, level + 1)}", symbol

    def _other(self, term: Term) -> tuple[str, str]:
        """The code, and its outermost operator if it has one."""
        names = self.unit.names
        match term:
            case Var():
                if term not in self._locals:
                    self._locals[term] = self.local(term.name)
                return self._locals[term], ""
            case Const(value):
                return str(value), "-" if value < 0 else ""
            case Given(value, shape):
                return "None" if value is None else names.literal(value, shape), ""
            case Op():
                return self._operation(term)
            case Remembered(slot):
                return f"state[{slot}]", ""
            case Convert(number, shape):
                return self._converted(number, shape)
            case Raw(value):
                return self.raw(self.atom(value), shape_of(value)), ""
            case Make(record, values):
                attributes, named = names.attributes(record), is_keyword_only(record)
                pairs = zip(record.fields, values, strict=True)
                arguments = [f"{attributes[field.name]}=" * named + self(value) for field, value in pairs]
                return f"{names.classes[record]}({', '.join(arguments)})", ""
            case Get(holder, field):
                owner = shape_of(holder)
                assert isinstance(owner, Record)
                return f"{self.atom(holder)}.{names.attributes(owner)[field.name]}", ""
            case Item(items, index):
                return f"{self.atom(items)}[{self(index)}]", ""
            case Exists(value):
                return f"{self.atom(value)} is not None", "=="
            case Inner(value):
                return self._other(value)
            case Size(Slice(start, stop)):
                return self(stop - start), "if"
            case Size(value):
                return f"len({self(value)})", ""
            case Length():
                return f"len({self.buffer})", ""
            case Slice(start, stop):
                code = f"{self.buffer}[{self(start)}:{self(stop)}]"
                return f"bytes({code})" if self._is_stream else code, ""
            case Find(Slice(start, stop), pattern, unit):
                arguments = [repr(pattern), self(start), self(stop)]
                if unit == 1:
                    return f"{self.buffer}.find({', '.join(arguments)})", ""
                return f"_reading.find_units({self.buffer}, {', '.join(arguments)}, {unit})", ""
            case Before(data, pattern, unit):
                if unit == 1:
                    return f"{self.atom(data)}.partition({pattern!r})[0]", ""
                return f"_reading.before({self(data)}, {pattern!r}, {unit})", ""
            case Contains(data, pattern, unit):
                if unit == 1:
                    return f"{pattern!r} in {self.atom(data)}", "in"
                return f"_reading.before({self(data)}, {pattern!r}, {unit}) != {self.atom(data)}", "!="
            case StartsWith(data, start):
                return self._affix("startswith", data, self(start)), ""
            case EndsWith(data, pattern):
                return self._affix("endswith", data, repr(pattern)), ""
            case Recall(Slice(start, stop), link):
                return f"_writing.recall(out, {self(start)}, {self(stop)}, {self(link)})", ""
            case Crc(parts, model):
                parameters = model.width, model.poly, model.init, model.refin, model.refout, model.xorout
                return (
                    f"{self.unit.constant('crc', f'_checksums.crc{parameters}')}({self._joined(parts)})",
                    "",
                )
            case Sum(parts, modulus, word, running):
                return f"_checksums.word_sum({self._joined(parts)}, {word}, {running}) % {modulus}", "%"
        assert_never(term)

    def _affix(self, method: str, data: Term, pattern: str) -> str:
        if isinstance(data, Slice):  # without a copy
            return f"{self.buffer}.{method}({pattern}, {self(data.start)}, {self(data.stop)})"
        return f"{self.atom(data)}.{method}({pattern})"

    def _joined(self, parts: tuple[Term, ...]) -> str:
        return " + ".join(map(self.atom, parts))

    def _converted(self, number: Term, shape: Integer | Boolean | Scaled | Real) -> tuple[str, str]:
        match shape:
            case Boolean():
                return f"{self(number, _LEVELS['!='] + 1)} != 0", "!="
            case Scaled(scale=scale):
                code = _scaled(self.atom(number), scale)
                return (self._named(code, shape), "") if shape.names else (code, "/")
            case Real(bits, float_scale):
                code = f"_reading.float_from_bits({self(number)}, {FLOAT_CODES[bits]!r})"
                return (_scaled(code, float_scale), "/") if float_scale else (code, "")
            case Integer():
                return self._named(self(number), shape), ""
        assert_never(shape)

    def _named(self, number: str, shape: Integer | Scaled) -> str:
        """Gives a number its enum or set, at the price of a lookup."""
        if not shape.names:
            return f"({number})"
        cls, wish = self.unit.names.classes[shape.names], f"to_{shape.names.name}"
        if shape.names.is_set:
            return f"{self.unit.constant(wish, f'_message.FlagTable({cls})')}[{number}]"
        if isinstance(shape, Integer) and shape.least >= 0 and shape.most < 256:
            return f"{self.unit.constant(wish, f'_message.by_byte({cls})')}[{number}]"
        plain = "int" if isinstance(shape, Integer) else "float"
        annotation = f"dict[{plain}, {cls} | {plain}]"
        table = self.unit.constant(wish, f"{{each.value: each for each in {cls}}}", annotation)
        return f"{table}.get({number}, {number})"

    def raw(self, value: str, shape: Shape) -> str:
        match shape:
            case Scaled(scale=scale):
                return f"round({_steps(value, scale)})"
            case Real(bits, float_scale):
                number = _steps(value, float_scale) if float_scale else value
                return f"int.from_bytes(_struct.pack({FLOAT_CODES[bits]!r}, {number}))"
            case Integer(names=names) if names and names.is_set:
                return f"int({value})"  # A flag set's own operators have other meanings.
        return value
