"""The module being generated: the names of its functions, and its constants and types.

Those names are `$` and small letters, so they differ from local variables and from such as `$CODEC`.
"""

from typing import assert_never

from wirebook.generate.python.code import Namer, ascii_name
from wirebook.generate.typescript.code import Code, boolean, number, object_literal, string
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Items,
    Literal,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Slot,
    Text,
    required,
    unit_of,
)
from wirebook.plan.statements import Procedure, Table
from wirebook.runtime.scales import Scale
from wirebook.runtime.state import PHASE_SLOTS

_SAFE = 2**53 - 1


def needs_bigint(least: int, most: int) -> bool:
    return least < -_SAFE or most > _SAFE


def integer(value: int, is_big: bool) -> str:
    return f"{value}n" if is_big else str(value)


def _scale(scale: Scale) -> str:
    return f"new Scale({scale.times}n, {scale.plus}n, {scale.over}n)"


class Unit:
    def __init__(self, plan: Plan) -> None:
        self.constants = Code()
        self.cases = {case for item in plan.declarations if isinstance(item, OneOf) for case in item.cases}
        self.member_numbers = {member: index for index, member in enumerate(plan.members)}
        self.big_slots = {
            slot
            for slot, each in enumerate(plan.variables, len(PHASE_SLOTS))
            if needs_bigint(each.least, each.most)
        }
        """Those of the state that hold a bigint."""
        self.wanted: list[Procedure | Table] = []
        """Those that code has named so far."""
        self._namer = Namer()
        self._names: dict[object, str] = {}
        self._undeclared: list[Record] = []

    def function(self, callee: Procedure | Table) -> str:
        if callee not in self._names:
            self._names[callee] = self._claim(callee.name)
            self.wanted.append(callee)
        return self._names[callee]

    def constant(self, wish: str, code: str) -> str:
        if code not in self._names:
            self._names[code] = self._claim(wish)
            self.constants.add(f"const {self._names[code]} = {code};")
        return self._names[code]

    def _claim(self, wish: str) -> str:
        return f"${self._namer.claim(ascii_name(wish))}"

    def pattern(self, data: bytes) -> str:
        return self.constant(f"bytes_{data[:8].hex()}", f"new Uint8Array({list(data)})")

    def encoding(self, shape: Text) -> str:
        name, keeps_invalid = shape.encoding, boolean(shape.keeps_invalid)
        if name == "utf-8":
            code = f"utf8({string(name)}, {keeps_invalid})"
        elif name.startswith(("utf-16", "utf-32")):
            code = f"utf{name[4:6]}({string(name)}, {boolean(name.endswith('le'))})"
        else:
            characters = shape.table or bytes(range(256)).decode(name, "replace")
            code = f"codePage({string(name)}, {string(characters)}, {keeps_invalid})"
        return self.constant(name, code)

    def type(self, shape: Shape) -> str:
        """The object that checks its values: see `js/types.js`."""
        match shape:
            case Integer(least, most, names=Enumeration() as names):
                values = ", ".join(f"[{string(name)}, {value}n]" for name, value in names.values.items())
                cls = "SetType" if names.is_set else "EnumType"
                return self.constant(names.name, f"new {cls}({self.type(Integer(least, most))}, [{values}])")
            case Integer(least, most):
                bits, is_big = (most - least).bit_length(), needs_bigint(least, most)
                wish = f"{'i' if least else 'u'}{bits}" if most - least + 1 == 2**bits else "ranged"
                return self.constant(
                    wish, f"new IntegerType({integer(least, is_big)}, {integer(most, is_big)})"
                )
            case Boolean():
                return self.constant("bool", "new BooleanType()")
            case Scaled(least, most, scale):
                arguments = [self.type(Integer(least, most, names=shape.names)), _scale(scale)]
                cls = "ScaledEnumType" if shape.names else "ScaledType"
                exactness = object_literal(safe=scale.safe, step=string(str(abs(scale.step))))
                return self.constant(
                    "scaled", f"new {cls}({', '.join(arguments + [exactness] * (not scale.rounds))})"
                )
            case Real(bits, float_scale):
                more = f", {_scale(float_scale)}" if float_scale else ""
                return self.constant(f"f{bits}", f"new FloatType({bits}, f{bits}FromBits, f{bits}Bits{more})")
            case Text():
                return self.constant("text", f"new TextType({self.encoding(shape)})")
            case Binary(_, size):
                return self.constant(f"bytes{size or ''}", f"new BytesType({size or ''})")
            case Maybe(inner):
                return f"new MaybeType({self.type(inner)})"
            case Items(item, least):
                return f"new ListType({self.type(item)}{f', {least}' if least else ''})"
            case OneOf():
                if shape not in self._names:
                    cases = ", ".join(f"[{string(case.name)}, {self.type(case)}]" for case in shape.cases)
                    self._names[shape] = self.constant(shape.name, f"new UnionType([{cases}])")
                return self._names[shape]
            case Record():
                if shape not in self._names:
                    self._names[shape] = self._claim(shape.name)
                    self._undeclared.append(shape)
                return self._names[shape]
        assert_never(shape)

    def record_types(self) -> Code:
        """They go before the constants, and name those only once they are used."""
        code = Code()
        for record in self._undeclared:  # which grows meanwhile
            slots = [f"  {self._slot(field)}," for field in record.fields]
            opening = f"const {self._names[record]} = new RecordType(() => ["
            code.add(*([opening, *slots, "]);"] if slots else [f"{opening}]);"]))
        return code

    def _slot(self, field: Slot) -> str:
        return object_literal(
            name=string(field.name),
            type=self.type(field.shape),
            guarded=field.condition is not None,
            secret=field.secret,
            unit=string(unit) if (unit := unit_of(field.shape)) else None,
            orElse=None if field.default is None else f"() => {self.literal(field.default, field.shape)}",
        )

    def literal(self, value: Literal, shape: Shape) -> str:
        match value, required(shape):
            case str(text), _:
                return string(text)
            case bytes(data), _:
                return f"new Uint8Array({list(data)})"
            case _, Boolean():
                return boolean(bool(value))
            case int(raw), Integer(least, most, names=names) as plain:
                code = integer(int(raw), needs_bigint(least, most))
                return f"{self.type(plain)}.named({code})" if names else code
            case _, Scaled(names=Enumeration()) as scaled:
                return f"{self.type(scaled)}.named({number(float(value))})"
        return number(float(value))
