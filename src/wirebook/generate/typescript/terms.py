"""Terms as JavaScript expressions."""

from typing import NamedTuple, assert_never

from wirebook.generate.python.code import Namer, ascii_name
from wirebook.generate.typescript import library
from wirebook.generate.typescript.code import KEYWORDS, boolean, key, property_of, string
from wirebook.generate.typescript.integers import Js, constant, operation
from wirebook.generate.typescript.unit import Unit, needs_bigint
from wirebook.generate.unsupported import Unsupported
from wirebook.plan.shapes import Binary, Boolean, Integer, Maybe, Real, Record, Scaled, Shape, Slot, required
from wirebook.plan.statements import Mode, Procedure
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
    raw_bounds,
    shape_of,
)

BUFFERS: dict[Mode, str] = {
    "read": "data",
    "scan": "stream",
    "measure": "stream",
    "encode": "out",
    "write": "out",
}
"""The first parameter of a function. `data` is a Uint8Array, and the others are Growing."""


class Range(NamedTuple):
    """Bytes where they lie. It prints as three arguments."""

    data: str
    start: str
    stop: str

    def __str__(self) -> str:
        return ", ".join(self)


def is_big(shape: Shape) -> bool:
    """Whether its raw integer is a bigint."""
    return isinstance(shape, Integer | Scaled | Real) and needs_bigint(*raw_bounds(shape))


def _is_plain(shape: Shape) -> bool:
    return isinstance(shape, Integer) and not shape.names


class Terms:
    """Of one function."""

    def __init__(self, unit: Unit, procedure: Procedure) -> None:
        self.unit, self._source, mode = unit, procedure.source, procedure.mode
        self.buffer = BUFFERS.get(mode, "")
        self.bytes = "data" if mode == "read" else f"{self.buffer}.bytes"
        self.length = f"{self.buffer}.length"
        self.locals: list[str] = []
        self.slots: dict[Var, Range] = {}
        """Bytes that were loaded, and have stayed where they are."""
        self._takes_input = mode in ("encode", "write", "inspect")
        self._namer = Namer([*KEYWORDS, *library.declarations(), *BUFFERS.values(), "error"])
        self._names: dict[Var, str] = {}

    def local(self, wish: str) -> str:
        self.locals.append(name := self._namer.claim(ascii_name(wish)))
        return name

    def name(self, variable: Var) -> str:
        if variable not in self._names:
            self._names[variable] = self.local(variable.name)
        return self._names[variable]

    def number(self, term: Term) -> str:
        return self.integer(term).to(False).code

    def test(self, term: Term) -> str:
        return self._test(term).code

    def _test(self, term: Term) -> Js:
        match term:
            case Op("not", [Op("==", operands)]):
                return self.integer(Op("!=", operands, 0, 1))
            case Op("and" | "or" | "not"):
                return operation(term, self._test, as_test=True)
        return self.integer(term)

    def integer(self, term: Term) -> Js:
        """Of an enum, a set, a boolean or a float, the raw one."""
        shape = required(shape_of(term))
        return self._term(term) if _is_plain(shape) else self.raw(self._term(term).code, shape)

    def value(self, term: Term, wanted: Shape | None = None) -> str:
        """As a variable or a field of the wanted shape holds it, which may differ in being a bigint."""
        found, own = self._term(term), required(shape := shape_of(term))
        target = required(wanted or shape)
        if not (_is_plain(own) and isinstance(target, Integer | Boolean)) or found.code == "null":
            return found.code
        code = self.converted(found, target)
        return (
            f"({found.atom} == null ? null : {code})"
            if isinstance(shape, Maybe) and code != found.code
            else code
        )

    def raw(self, value: str, shape: Shape) -> Js:
        """`value` is code, and perhaps for a user's value that has not been checked yet."""
        method = "nearestRaw" if isinstance(shape, Scaled | Real) else "raw"
        code = value if _is_plain(shape) else f"{self.unit.type(shape)}.{method}({value})"
        return Js(code, "bigint" if is_big(shape) else "number")

    def converted(self, number: Js, shape: Integer | Boolean | Scaled | Real) -> str:
        if isinstance(shape, Boolean):
            return number.code if number.kind == "boolean" else f"!!{number.atom}"
        code = number.to(is_big(shape)).code
        match shape:
            case Integer():
                return f"{self.unit.type(shape)}.named({code})" if shape.names else code
            case Scaled() | Real():
                return f"{self.unit.type(shape)}.fromRaw({code})"
        assert_never(shape)

    def range(self, term: Term) -> Range:
        match term:
            case Slice(start, stop):
                return Range(self.bytes, self.number(start), self.number(stop))
            case Var() if term in self.slots:
                return self.slots[term]
            case Before(data, pattern, unit):
                whole = self.range(data)
                return whole._replace(
                    stop=f"find({whole}, {self.unit.pattern(pattern)}, {unit}, {whole.stop})"
                )
            case Given(bytes(data)):
                return Range(self.unit.pattern(data), "0", str(len(data)))
        code = self._term(term).atom
        return Range(code, "0", f"{code}.length")

    def view(self, term: Term) -> str:
        """Bytes as one Uint8Array, without a copy."""
        data, start, stop = self.range(term)
        is_whole = isinstance(term, Given) or (start, stop) == ("0", f"{data}.length")
        return data if is_whole else f"{data}.subarray({start}, {stop})"

    def _copy(self, term: Term) -> Js:
        data, start, stop = self.range(term)
        return Js(f"{data}.slice({start}, {stop})")

    def _term(self, term: Term) -> Js:
        unit, shape = self.unit, required(shape_of(term))
        kind = Js("", "bigint" if is_big(shape) else "number").kind
        match term:
            case Const(value):
                return constant(value, is_big(shape))
            case Given(value):
                return Js("null" if value is None else unit.literal(value, shape), kind)
            case Var():
                return self._copy(term) if term in self.slots else Js(self.name(term), kind)
            case Remembered(slot):
                return Js(f"current.numbers[{slot}]", "bigint" if slot in unit.big_slots else "number").to(
                    is_big(shape)
                )
            case Op():
                return operation(term, self.integer)
            case Convert(number):
                return Js(self.converted(self.integer(number), term.shape), kind)
            case Raw(value):
                return self.integer(value)
            case Make(record, values):
                return Js(self._record(record, values))
            case Get(holder, field):
                return Js(self._field(holder, field), kind)
            case Item(items, index):
                return Js(f"{self._term(items).atom}[{self.number(index)}]", kind)
            case Exists(value):
                return Js(f"{self._term(value).atom} != null", "boolean", "!==")
            case Inner(value):
                return self._term(value)
            case Size(Slice(start, stop)):
                return self.integer(stop - start)
            case Size(value) if isinstance(shape_of(value), Binary):
                _, first, last = self.range(value)
                return Js(last) if first == "0" else Js(f"({last}) - ({first})", "number", "-")
            case Size(value):
                return Js(f"{self._term(value).atom}.length")
            case Length():
                return Js(self.length)
            case Slice() | Before():
                return self._copy(term)
            case Find(within, pattern, step):
                return Js(f"find({self.range(within)}, {unit.pattern(pattern)}, {step})")
            case Contains(data, pattern, step):
                if isinstance(pattern, str):
                    return Js(f"{self._term(data).atom}.includes({string(pattern)})", "boolean")
                return Js(f"find({self.range(data)}, {unit.pattern(pattern)}, {step}) >= 0", "boolean", ">=")
            case StartsWith(data, start):
                return Js(f"startsWith({self.range(data)}, {self.range(start)})", "boolean")
            case EndsWith(data, pattern):
                return Js(f"endsWith({self.range(data)}, {unit.pattern(pattern)})", "boolean")
            case Recall(Slice(start, stop), link):
                return Js(f"recall(out, {', '.join(map(self.number, (start, stop, link)))})")
            case Crc(parts, model):
                flags = f"{boolean(model.refin)}, {boolean(model.refout)}"
                parameters = f"{model.width}, {model.poly:#x}n, {model.init:#x}n, {flags}, {model.xorout:#x}n"
                function = unit.constant("crc", f"{'wideCrc' if model.width > 32 else 'crc'}({parameters})")
                code = f"{function}({self._joined(parts)})"
                return Js(code, "bigint" if model.width > 32 else "number").to(is_big(shape))
            case Sum(parts, modulus, word, running):
                if modulus > 2**49 and (running or word > 2):
                    raise Unsupported(self._source, "add up a checksum this wide", "use a narrower one")
                return Js(f"wordSum({self._joined(parts)}, {modulus}, {word}, {boolean(running)})")
        assert_never(term)

    def _joined(self, parts: tuple[Term, ...]) -> str:
        return f"...joined([{', '.join(map(self.view, parts))}])" if parts[1:] else str(self.range(parts[0]))

    def _record(self, record: Record, values: tuple[Term, ...]) -> str:
        """A member that is guarded out is undefined, and one with a null prefix is null."""
        pairs = []
        for field, value in zip(record.fields, values, strict=True):
            name, code = key(field.name), self.value(value, field.shape)
            code += " ?? undefined" * (field.condition is not None and isinstance(shape_of(value), Maybe))
            pairs.append(name if name == code and name.isidentifier() else f"{name}: {code}")
        fields = f"{{ {', '.join(pairs)} }}" if pairs else "{}"
        return f"{{ case: {string(record.name)}, fields: {fields} }}" if record in self.unit.cases else fields

    def _field(self, holder: Term, field: Slot) -> str:
        is_case = shape_of(holder) in self.unit.cases
        code = property_of(self._term(holder).atom + ".fields" * is_case, field.name)
        if not self._takes_input:
            return code
        if field.default is not None:
            return f"givenOr({code}, {self.unit.literal(field.default, field.shape)})"
        return f"present({code})" if isinstance(field.shape, Maybe) and field.condition is None else code
