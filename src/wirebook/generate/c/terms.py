"""Terms as C expressions."""

from collections import Counter
from typing import assert_never

from wirebook.generate.c.checksums import crc_function, crc_type, sum_function
from wirebook.generate.c.code import member, pointer_to
from wirebook.generate.c.integers import I32, U32, U64, Arithmetic, IntType, Number, working_type
from wirebook.generate.c.literals import raw_number
from wirebook.generate.c.types import is_integer
from wirebook.generate.c.unit import Unit
from wirebook.generate.c.variables import Variables
from wirebook.plan.operators import Bounds
from wirebook.plan.shapes import POSITION, Binary, Boolean, Integer, Items, Maybe, Real, Shape, Text, required
from wirebook.plan.statements import Let, Load, Procedure, walk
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
    binary,
    bounds,
    shape_of,
)
from wirebook.runtime.state import PHASE_SLOTS


def _is_float(term: Term) -> bool:
    return not is_integer(shape_of(term))


class Terms(Arithmetic):
    """Of one function."""

    def __init__(self, unit: Unit, procedure: Procedure, variables: Variables) -> None:
        super().__init__()
        self.unit, self.types, self.variables = unit, unit.types, variables
        self.is_writer = procedure.mode in ("encode", "write")
        self.is_reader = procedure.mode in ("read", "scan", "measure")
        self.io = "out" if self.is_writer else "in"
        self.codec = "codec" if procedure.mode == "inspect" else f"{self.io}->codec"
        self.buffer = "out->data" if self.is_writer else "data"
        nodes = list(walk(procedure.body))
        lets = [node for node in nodes if isinstance(node, Let)]
        times = Counter(let.target for let in lets)
        self.only_values = {let.target: let.value for let in lets if times[let.target] == 1}
        self.in_memory = {target for node in nodes if isinstance(node, Load) for target, _ in node.parts}
        """Variables that have the narrow type of a word or of a list's item."""

    def __call__(self, term: Term) -> str:
        """Of a term that is no integer, or else of one that has a place in memory."""
        match term:
            case Var():
                return self.variables.read(term)
            case Given(value, shape):
                assert value is not None
                return self._given(value, required(shape))
            case Convert(number, Real(bits)):
                return f"wb_float{bits}({self.to(number, IntType(bits, False)).text})"
            case Get(holder, field):
                is_pointer = self.types.is_boxed(field.shape) and not isinstance(field.shape, Maybe)
                return "*" * is_pointer + member(self(holder), self.types.field(field))
            case Item(items, index):
                return f"{member(self(items), 'items')}[{self.to(index).text}]"
            case Inner(Given() as value):
                return self(value)
            case Inner(value):
                return (
                    f"*{self(value)}"
                    if self.types.is_boxed(shape_of(value))
                    else member(self(value), "value")
                )
            case Slice(start, stop):
                return f"wb_bytes({self.pointer(start)}, {self.to(stop - start).text})"
            case Before(data, pattern, unit):
                return f"wb_before({self.bytes(data)}, {self(binary(pattern))}, {unit})"
            case Make():
                raise AssertionError("it is only ever assigned")
            case (
                Const() | Op() | Remembered() | Convert() | Raw() | Exists() | Size() | Length() | Find()
                | Contains() | StartsWith() | EndsWith() | Recall() | Crc() | Sum()
            ):  # fmt: skip
                return self.number(term).atom
        assert_never(term)

    def _given(self, value: object, shape: Shape) -> str:
        if isinstance(value, str):
            assert isinstance(shape, Text)
            data = value.encode(shape.encoding, shape.errors)
            return f"wb_text(wb_bytes({pointer_to(data)}, {len(data)}))"
        if isinstance(value, bytes):
            return f"wb_bytes({pointer_to(value)}, {len(value)})"
        assert isinstance(value, int | float) and isinstance(shape, Real)
        return self(Convert(Const(raw_number(value, shape)), shape))

    def bytes(self, term: Term) -> str:
        return f"wb_text_bytes({self(term)})" if isinstance(shape_of(term), Text) else self(term)

    def pointer(self, position: Term) -> str:
        if self.constant(position) == 0:
            return self.buffer
        offset = self.to(position)
        is_plain = offset.symbol == "+" and self._only_adds(position)  # No step may leave the buffer.
        return f"{self.buffer} + {offset.text if is_plain else offset.atom}"

    def _only_adds(self, term: Term) -> bool:
        if isinstance(term, Op) and term.operator == "+":
            return all(map(self._only_adds, term.operands))
        return self.span(term)[0] >= 0

    def type_of(self, variable: Var) -> str:
        """Declares it too, if it is a list or an optional value that the header has no need of."""
        shape = variable.shape
        if isinstance(shape, Integer) and not shape.names:
            return self.int_type(variable).name
        return self.unit.declarations.add(shape)

    def int_type(self, term: Term) -> IntType:
        """Of an integer that has a place in memory."""
        shape = shape_of(term)
        if (
            isinstance(term, Var)
            and isinstance(shape, Integer)
            and not (shape.bits or term in self.in_memory)
        ):
            return working_type(self.span(term))
        return I32 if isinstance(shape, Boolean) else self.types.int_type(shape)

    def leaf_span(self, term: Term) -> Bounds:
        least, most = bounds(term)
        match term:
            case Var() if term in self.only_values and term.shape is not POSITION:
                low, high = self.span(self.only_values[term])
            case Convert(number, Boolean()):
                return least, most
            case Convert(number) | Raw(number) if not _is_float(number):
                low, high = self.span(number)
            case Given(int(value) | float(value), shape) | Inner(Given(int(value) | float(value), shape)):
                low = high = raw_number(value, required(shape))
            case Exists(Given(value)):
                low = high = int(value is not None)
            case Size(Given(bytes(data))):
                low = high = len(data)
            case Sum() if not term.running:
                size = self.unit.max_buffer if self.unit.has_views else self.unit.largest_frame
                low, high = 0, (size // term.word + len(term.parts) + 256) * (256**term.word - 1)
            case _ if shape_of(term) is POSITION or isinstance(term, Find | Recall):
                low, high = least, self.unit.max_count
            case _:
                return least, most
        return max(least, low), min(most, high)

    def leaf(self, term: Term, low_bits: int | None = None) -> Number:
        match term:
            case Var() | Get() | Item() | Inner():
                return Number(self(term), self.int_type(term))
            case Remembered(slot):
                is_phase = slot in PHASE_SLOTS.values()
                text = f"{self.codec}->{self.unit.state[slot]}"
                return Number(f"(int32_t){text}") if is_phase else Number(text, self.variable_type(slot))
            case Convert(number, Boolean()):
                return self.truth(number)
            case Raw(value) if _is_float(value):
                type = self.types.int_type(shape_of(value))
                return Number(f"wb_bits{type.bits}({self(value)})", type)
            case Convert(number) | Raw(number):
                is_stored = isinstance(number, Var | Get | Item | Inner)
                return self.leaf(number) if is_stored else self.number(number)
            case Exists(value):
                if self.types.is_boxed(shape_of(value)):
                    return Number(f"{self(value)} != NULL", I32, "!=")
                return Number(member(self(value), "present"))
            case Size(Slice(start, stop)):
                return self.to(stop - start)
            case Size(value):
                size = member(self(value), "count" if isinstance(shape_of(value), Items) else "size")
                return Number(f"(int32_t){size}" if self.is_reader else f"wb_count({size})")
            case Length():
                return Number(f"{self.io}->size")
            case Find(Slice(start, stop), pattern, unit):
                place = f"{self.buffer}, {self.to(start).text}, {self.to(stop).text}"
                return Number(f"wb_find({place}, {self(binary(pattern))}, {unit})")
            case Contains(data, pattern, unit):
                if isinstance(pattern, str):
                    shape = shape_of(data)
                    assert isinstance(shape, Text)
                    unit = len(pattern := pattern.encode(shape.encoding))
                return Number(f"wb_contains({self.bytes(data)}, {self(binary(pattern))}, {unit})")
            case StartsWith(data, start):
                return Number(f"wb_starts_with({self.bytes(data)}, {self.bytes(start)})")
            case EndsWith(data, pattern):
                return Number(f"wb_ends_with({self.bytes(data)}, {self(binary(pattern))})")
            case Recall(data, link):
                return Number(f"wb_recall(out, {self(data)}, {self.to(link).text})")
            case Crc(parts, model):
                bytes_type = self.types.of(Binary())
                name = self.unit.helper(model, "crc", lambda name: crc_function(name, model, bytes_type))
                return Number(f"{name}({self._parts(parts)})", crc_type(model))
            case Sum():
                return self._sum(term, low_bits)
            case Const() | Op() | Given() | Make() | Slice() | Before():
                raise AssertionError("it is a constant, an operation or no integer")
        assert_never(term)

    def variable_type(self, slot: int) -> IntType:
        variable = self.unit.plan.variables[slot - len(PHASE_SLOTS)]
        return self.types.int_type(Integer(variable.least, variable.most))

    def _sum(self, term: Sum, low_bits: int | None) -> Number:
        wraps, bytes_type = term.modulus.bit_count() == 1, self.types.of(Binary())
        is_small = (
            (low_bits == 32 or U32.holds(self.span(term))) if wraps else term.modulus + 256**term.word < 2**31
        )
        type = U32 if is_small else U64
        key = term.modulus, term.word, term.running, type
        name = self.unit.helper(key, "sum", lambda name: sum_function(name, term, type, bytes_type))
        return Number(f"{name}({self._parts(term.parts)})", type)

    def _parts(self, parts: tuple[Term, ...]) -> str:
        return f"(const {self.types.of(Binary())}[]){{{', '.join(map(self, parts))}}}, {len(parts)}"

    def assignable(self, term: Term, shape: Shape, type: IntType | None = None) -> str:
        """For a place of this shape. `type` is a variable's, where its shape does not tell."""
        if isinstance(shape, Boolean):
            return self.truth(term).text
        return self.to(term, type or self.types.int_type(shape)).text if is_integer(shape) else self(term)
