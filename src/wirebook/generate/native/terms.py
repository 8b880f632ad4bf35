"""Terms as instructions.

A register holds the low 64 bits of an integer, and the term's bounds say whether they are signed. That is all
that `+ - * << & | ^` need, however wide their operands. For other operators on what does not fit, and for a
variable that does not, the machine works with Python's own integers.
"""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from wirebook.generate.native.assembler import Helper, Label, Routine, Span, Total, Value, wrapped
from wirebook.generate.native.folding import Accepted, Decoded, Definition, Folding, Loaded
from wirebook.generate.native.operands import (
    ENCODINGS,
    encoding_word,
    fits,
    format_word,
    is_number,
    is_signed,
)
from wirebook.plan import terms as tm
from wirebook.plan.operators import Bounds
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
    required,
)
from wirebook.plan.statements import Format
from wirebook.plan.terms import Const, Given, Op, Term, Var, bounds, raw_bounds, shape_of
from wirebook.runtime.scales import Scale

_WRAPPING = {"+": "ADD", "-": "SUBTRACT", "*": "MULTIPLY", "&": "AND", "|": "OR", "^": "XOR"}
_TESTS = ("==", "!=", "<", "<=", ">", ">=", "in", "not")


def _scale_helper(scale: Scale, method: str) -> Helper:
    return Helper("scaling", (method, scale.times, scale.plus, scale.over, scale.rounds))


def _is_exact_in_doubles(shape: Scaled) -> bool:
    scale = shape.scale
    largest = max(-shape.least, shape.most, 1) * abs(scale.times) + abs(scale.plus)
    return largest <= 2**53 and scale.over <= 2**53


class Terms:
    """Of one procedure. A result goes into its register last, so that register may be among the operands."""

    def __init__(self, code: Routine, folding: Folding) -> None:
        self._code, self._add = code, code.add
        self._folded = folding.folded
        self.places: dict[Var, Total | Value] = {}

    def unfolded(self, term: Definition) -> Definition:
        while isinstance(term, Var) and term in self._folded:
            term = self._folded[term]
        return term

    def is_object(self, term: Definition) -> bool:
        """Whether it exists as an object already."""
        term = self.unfolded(term)
        if isinstance(term, Var):
            return isinstance(self.places[term], Value)
        return isinstance(term, tm.Get | tm.Item | tm.Inner)

    # Integers

    def number(self, term: Definition) -> Total:
        match term := self.unfolded(term):
            case Const(value):
                return Total(0, value)
            case Var() if isinstance(place := self.places[term], Total):
                return place
            case Op("+" | "-" as sign, (left, Const(value))):
                return self.number(left).plus(value if sign == "+" else -value)
            case tm.Convert(value, Integer()):
                return self.number(value)
            case tm.Raw(value) | Accepted(value) if is_number(shape_of(value)):
                return self.number(value)
        self.compute(term, target := self._code.new_integer())
        return Total(target)

    def register(self, term: Definition) -> int:
        return self._code.alone(self.number(term))

    def compute(self, term: Definition, target: int) -> None:
        add, code = self._add, self._code
        match term := self.unfolded(term):
            case Loaded(at, offset, format):
                if format.bits == 8 and format.kind == "unsigned":
                    add("LOAD_BYTE", target, self.number(at).plus(offset))
                else:
                    add("LOAD", target, self.number(at).plus(offset), format_word(format))
            case Op():
                self._operation(term, target)
            case Var() | tm.Get() | tm.Item() | tm.Inner() if self.is_object(term):
                self._unbox(self.value(term), bounds(term), target)
            case Const() | Var():
                code.set(target, self.number(term))
            case Given(int(value)):
                code.set(target, Total(0, value))
            case tm.Remembered(slot):
                add("STATE", target, slot)
            case tm.Convert(raw, Boolean()) if bounds(raw) != (0, 1):
                self._truth(raw, target)
            case tm.Convert(raw):
                self.compute(raw, target)
            case tm.Raw(value) | Accepted(value):
                self._raw(value, target)
            case tm.Exists():
                self._truth(term, target)
            case tm.Size(value):
                self._size(value, target)
            case tm.Length():
                add("LENGTH", target)
            case tm.Find(within, pattern, unit):
                span = self.span(within)
                add("FIND", found := code.new_integer(), span, code.constant(pattern), unit)
                add("IF_LESS", found, Total(0), absent := Label())
                add("ADD", found, found, span.start)
                code.mark(absent)
                code.set(target, Total(found))
            case tm.Contains(data, str(character)):
                add("HOLDS", target, self.value(data), ord(character))
            case tm.Contains(data, bytes(pattern), unit):
                add("FIND", target, self.span(data), code.constant(pattern), unit)
                add("SHIFT_RIGHT", target, target, Total(0, 63))
                code.set(target, Total(target, 1))
            case tm.StartsWith(data, start):
                add("STARTS", target, self.span(data), self.span(start))
            case tm.EndsWith(data, pattern):
                add("ENDS", target, self.span(data), self.span(tm.binary(pattern)))
            case tm.Recall(data, link):
                add("RECALL", target, self.span(data), self.register(link))
            case tm.Crc():
                self._crc(term, target)
            case tm.Sum():
                self._sum(term, target)
            case Decoded() | Given() | tm.Make() | tm.Slice() | tm.Before() | tm.Contains():
                raise AssertionError(f"{term} is no integer")
            case tm.Get() | tm.Item() | tm.Inner():
                raise AssertionError("these are objects")
            case _:
                assert_never(term)

    def _unbox(self, value: Value, within: Bounds, target: int) -> None:
        if fits(within):
            self._add("UNBOX" if is_signed(within) else "UNBOX_UNSIGNED", target, value, *within)
        else:
            self._add("LOW_BITS", target, value)

    def _raw(self, value: Term, target: int) -> None:
        match shape := shape_of(value):
            case Scaled(least, most, scale) if _is_exact_in_doubles(shape):
                steps = scale.times, scale.plus, scale.over, scale.rounds
                self._add("UNSCALE", target, self.value(value), *steps, least, most)
            case Scaled():
                self._checked(value, raw := self._code.new_object())
                self._add("LOW_BITS", target, Value(raw))
            case Real(bits, float_scale):
                if float_scale:
                    real = Value(
                        self.python(_scale_helper(float_scale, "steps"), partial(self.give, value, shape))
                    )
                else:
                    real = self.value(value)
                self._add("FLOAT_BITS", target, real, format_word(Format("float", bits)))
            case _:
                self.compute(value, target)

    def _operation(self, term: Op, target: int) -> None:
        symbol, operands = term.operator, term.operands
        ranges = [bounds(operand) for operand in operands]
        if symbol in _TESTS:
            self._truth(term, target)
        elif symbol in ("and", "or", "if"):
            self._choice(term, lambda chosen: self.compute(chosen, target))
        elif symbol in ("+", "-") and isinstance(operands[1], Const):
            self._code.set(target, self.number(term))
        elif name := _WRAPPING.get(symbol) or _instruction(symbol, *ranges):
            left, right = self.number(operands[0]), self.number(operands[1])
            if symbol in ("+", "-"):  # (a + 1) - b is a - (b - 1)
                left, right = Total(left.register), right.plus(left.number if symbol == "+" else -left.number)
            self._add(name, target, self._code.alone(left), right)
        else:
            self._add("LOW_BITS", target, Value(self._in_python(symbol, operands)))

    def _choice(self, term: Op, take: Callable[[Term], None]) -> None:
        test, then, otherwise = term.operands[0], term.operands[1], term.operands[-1]
        if term.operator == "and":
            otherwise = tm.FALSE
        elif term.operator == "or":
            test = then = self.kept(test)
        self.branch(test, False, other := Label())
        take(then)
        self._add("JUMP", done := Label())
        self._code.mark(other)
        take(otherwise)
        self._code.mark(done)

    def _truth(self, term: Term, target: int) -> None:
        self._choice(Op("if", (term, tm.TRUE, tm.FALSE), 0, 1), lambda chosen: self.compute(chosen, target))

    def kept(self, term: Term) -> Var:
        """An integer that is worked out once, to be used again."""
        variable = Var("kept", Integer(*bounds(term)))
        if fits(bounds(term)):
            self.places[variable] = self.number(term)
        else:
            self.exact(term, target := self._code.new_object())
            self.places[variable] = Value(target)
        return variable

    def _size(self, value: Term, target: int) -> None:
        if not isinstance(shape_of(value), Binary):
            self._add("COUNT", target, self.value(value))
        elif (span := self.span(value)).register:
            self._add("SIZE", target, span.register)
        else:
            self._add("SUBTRACT", target, span.stop.register, span.start.plus(-span.stop.number))

    def _crc(self, term: tm.Crc, target: int) -> None:
        """The machine's CRC has 64 bits. Ours is at its low end if reflected, and else at its high end."""
        model, code = term.model, self._code
        spare = 64 - model.width

        def placed(number: int) -> int:
            return int(f"{number:0{model.width}b}"[::-1], 2) if model.refin else number << spare

        code.set(crc := code.new_integer(), Total(0, placed(model.init)))
        for part in term.parts:
            self._add("CRC", crc, self.span(part), code.constant((placed(model.poly), model.refin)))
        if not model.refin:
            self._add("SHIFT_UNSIGNED", crc, crc, Total(0, spare))
        if model.refin != model.refout:
            mirrored = self.python(
                Helper("mirroring", (model.width,)), lambda to: self._add("BOX_UNSIGNED", to, Total(crc))
            )
            self._add("LOW_BITS", crc, Value(mirrored))
        self._add("XOR", target, crc, Total(0, model.xorout))

    def _sum(self, term: tm.Sum, target: int) -> None:
        parts = [partial(self.give_bytes, part) for part in term.parts]
        if term.modulus > 2**32:
            total = self.python(Helper("summing", (term.modulus, term.word, term.running)), *parts)
            self._add("LOW_BITS", target, Value(total))
        else:
            span = (
                self.span(term.parts[0]) if len(parts) == 1 else Span(self.python(Helper("joined"), *parts))
            )
            self._add("SUM", target, span, term.modulus, term.word, term.running)

    # Tests

    def branch(self, term: Term, wanted: bool, label: Label) -> None:
        """Jumps if the term's truth is the one wanted."""
        match self.unfolded(term):
            case Const(value):
                if bool(value) == wanted:
                    self._add("JUMP", label)
            case Op("not", (operand,)):
                self.branch(operand, not wanted, label)
            case Op("and" | "or" as symbol, operands):
                self._branch_on_any(operands, symbol == "or", wanted, label)
            case Op("in", (value, *choices)):
                kept = self.kept(value)
                self._branch_on_any(
                    tuple(Op("==", (kept, each), 0, 1) for each in choices), True, wanted, label
                )
            case Op(symbol, (left, right)) if symbol in _TESTS:
                self._compare(symbol, left, right, wanted, label)
            case tm.Exists(value):
                self._add("IF_SOME" if wanted else "IF_NONE", self.value(value), label)
            case tm.Convert(raw, Boolean()):
                self.branch(raw, wanted, label)
            case _:
                self._compare("!=", term, tm.FALSE, wanted, label)

    def _branch_on_any(self, terms: tuple[Term, ...], decisive: bool, wanted: bool, label: Label) -> None:
        """The first term whose truth is `decisive` settles it."""
        settled = label if decisive == wanted else Label()
        for term in terms[:-1]:
            self.branch(term, decisive, settled)
        self.branch(terms[-1], wanted, label)
        if settled is not label:
            self._code.mark(settled)

    def _compare(self, symbol: str, left: Term, right: Term, wanted: bool, label: Label) -> None:
        ranges = bounds(left), bounds(right)
        if not fits(*ranges):
            self._add(
                "LOW_BITS", truth := self._code.new_integer(), Value(self._in_python(symbol, (left, right)))
            )
            self._add("IF_UNEQUAL" if wanted else "IF_EQUAL", truth, Total(0), label)
            return
        first, second = self.number(left), self.number(right)
        if symbol in (">", "<="):
            first, second = second, first
        is_plain = wanted == (symbol in ("==", "<", ">"))
        if symbol in ("==", "!="):
            name, can_shift = "IF_EQUAL" if is_plain else "IF_UNEQUAL", True
        elif is_signed(*ranges):
            name = "IF_LESS" if is_plain else "IF_NOT_LESS"
            can_shift = all(abs(each) < 2**61 for each in (*ranges[0], *ranges[1], wrapped(first.number)))
        else:
            name, can_shift = "IF_BELOW" if is_plain else "IF_NOT_BELOW", False
        if can_shift:  # a + 1 < b is a < b - 1
            first, second = Total(first.register), second.plus(-first.number)
        self._add(name, self._code.alone(first), second, label)

    # Objects

    def value(self, term: Term) -> Value:
        match inner := self.unfolded(term):
            case Var() if isinstance(place := self.places[inner], Value):
                return place
            case tm.Inner(maybe):
                return self.value(maybe)
            case tm.Get(holder, field):
                record = shape_of(holder)
                assert isinstance(record, Record)
                return Value(self.holder(holder), self._code.constant(record), record.fields.index(field))
        self.give(term, shape_of(term), target := self._code.new_object())
        return Value(target)

    def holder(self, term: Term) -> int:
        """A register with the object itself."""
        if (value := self.value(term)).record < 0:
            return value.register
        self._add("COPY", target := self._code.new_object(), value)
        return target

    def give(self, term: Definition, shape: Shape, target: int) -> None:
        """Makes the object that a field or variable of this shape holds."""
        add, code, shape = self._add, self._code, required(shape)
        match inner := self.unfolded(term):
            case tm.Item(items, index):
                add("ITEM", target, self.value(items), self.register(index))
            case Var() | tm.Get() | tm.Inner() if self.is_object(inner):
                if (value := self.value(inner)) != Value(target):
                    add("COPY", target, value)
            case Given(constant) if constant is None or not is_number(shape):
                add("CONSTANT", target, code.constant(constant))
            case tm.Make(record, values):
                with code.scope():
                    fields = [code.new_object() for _ in values] or [0]
                    for register, slot, each in zip(fields, record.fields, values, strict=False):
                        with code.scope():
                            self.give(each, slot.shape, register)
                    add("MAKE", target, code.constant(record), fields[0])
            case Decoded(data, Text() as text):
                self._decode(data, text, target)
            case Accepted(text_value) if isinstance(given := shape_of(text_value), Text):
                self._encode(text_value, given, target)
            case tm.Convert(raw, Scaled() | Real() as real):
                self._real(raw, real, target)
            case Loaded(at, offset, Format("float") as format):
                add("LOAD", bits := code.new_integer(), self.number(at).plus(offset), format_word(format))
                add("FLOAT", target, bits, format_word(format))
            case _ if isinstance(shape, Binary):
                self.give_bytes(term, target)
            case _:
                self._box(term, shape, target)

    def _box(self, term: Definition, shape: Shape, target: int) -> None:
        inner = self.unfolded(term)
        within = raw_bounds(shape) if isinstance(term, Loaded | Decoded | Accepted) else bounds(term)
        if isinstance(shape, Boolean):
            truth = inner.raw if isinstance(inner, tm.Convert) and fits(bounds(inner.raw)) else term
            self._add("BOOLEAN", target, self.register(truth))
        elif isinstance(shape, Integer) and shape.names and is_signed(within):
            self._add("NAMED", target, self.register(term), self._code.constant(shape.names))
        elif isinstance(shape, Integer) and shape.names:
            self._name(shape.names, lambda to: self._plain(term, within, to), target)
        else:
            self._plain(term, within, target)

    def exact(self, term: Term, target: int) -> None:
        """An integer of any size, as a plain int."""
        self._plain(term, bounds(term), target)

    def _plain(self, term: Definition, within: Bounds, target: int) -> None:
        match inner := self.unfolded(term):
            case Loaded(at, offset, Format("unsigned", 8)):
                self._add("LOAD_BOXED_BYTE", target, self.number(at).plus(offset))
            case Loaded(at, offset, format) if format.bits < 64 or format.kind == "signed":
                self._add("LOAD_BOXED", target, self.number(at).plus(offset), format_word(format))
            case _ if fits(within):
                self._add("BOX" if is_signed(within) else "BOX_UNSIGNED", target, self.number(term))
            case Const(value) | Given(int(value)):
                self._add("CONSTANT", target, self._code.constant(value))
            case Op("and" | "or" | "if"):
                self._choice(inner, lambda chosen: self.exact(chosen, target))
            case Op(symbol, operands):
                self._in_python(symbol, operands, target)
            case tm.Convert(value):
                self.exact(value, target)
            case tm.Raw(value) | Accepted(value):
                self._checked(value, target)
            case Var() | tm.Get() | tm.Item() | tm.Inner() if self.is_object(inner):
                self.python(Helper("index"), partial(self.give, inner, shape_of(inner)), target=target)
            case _:  # Its variable is wider than it is.
                assert not isinstance(inner, Decoded)
                self._plain(inner, (0, 2**64 - 1) if isinstance(inner, Loaded) else bounds(inner), target)

    def _checked(self, value: Term, target: int) -> None:
        """The raw integer of a number, which fails if it is out of range."""
        shape = shape_of(value)
        self.give(value, shape, raw := self._code.new_object())
        if isinstance(shape, Scaled):
            self.python(
                _scale_helper(shape.scale, "raw"), lambda to: self._add("COPY", to, Value(raw)), target=raw
            )
        self.python(
            Helper("checking", raw_bounds(shape)), lambda to: self._add("COPY", to, Value(raw)), target=target
        )

    def _real(self, raw: Term, shape: Scaled | Real, target: int) -> None:
        if isinstance(shape, Real):
            bits = self.register(raw), format_word(Format("float", shape.bits))
            if shape.scale:
                self.python(
                    _scale_helper(shape.scale, "value"),
                    lambda to: self._add("FLOAT", to, *bits),
                    target=target,
                )
            else:
                self._add("FLOAT", target, *bits)
        elif _is_exact_in_doubles(shape):
            number, scale = self.register(raw), shape.scale
            self._add("SCALE", target, number, scale.times, scale.plus, scale.over)
            if shape.names and (named := shape.names.values.values()):
                # Names mostly lie together at one end, so that few values need to be looked up.
                self._add("IF_LESS", number, Total(0, min(named)), done := Label())
                self._add("IF_NOT_LESS", number, Total(0, max(named) + 1), done)
                self._name(shape.names, lambda to: self._add("COPY", to, Value(target)), target)
                self._code.mark(done)
        elif shape.names:
            value = partial(self.python, _scale_helper(shape.scale, "value"), partial(self.exact, raw))
            self._name(shape.names, lambda to: value(target=to), target)
        else:
            self.python(_scale_helper(shape.scale, "value"), partial(self.exact, raw), target=target)

    def _name(self, names: Enumeration, number: Callable[[int], object], target: int) -> None:
        table = self._code.constant(names)
        self.python(Helper("named"), lambda to: self._add("CONSTANT", to, table), number, target=target)

    def python(self, helper: Helper, *arguments: Callable[[int], object], target: int | None = None) -> int:
        """Calls a helper. Each argument is a function that fills the register that it is given."""
        code = self._code
        target = target or code.new_object()
        with code.scope():
            registers = [code.new_object() for _ in arguments]
            for fill, register in zip(arguments, registers, strict=True):
                fill(register)
            self._add("PYTHON", target, code.constant(helper), registers[0], len(registers))
        return target

    def _in_python(self, symbol: str, operands: tuple[Term, ...], target: int | None = None) -> int:
        exact = [partial(self.exact, each) for each in operands]
        return self.python(Helper("operation", (symbol,)), *exact, target=target)

    # Bytes and text

    def span(self, term: Definition) -> Span:
        match inner := self.unfolded(term):
            case tm.Slice(start, stop):
                return Span(0, self.number(start), self.number(stop))
            case Loaded(at, offset, format):
                first = self.number(at).plus(offset)
                return Span(0, first, first.plus(format.size))
            case tm.Before(data, pattern, unit):
                return self._before(self.span(data), pattern, unit)
            case Accepted() | Decoded():
                self.give(inner, Binary(), target := self._code.new_object())
                return Span(target)
        return Span(self.holder(inner))

    def _before(self, span: Span, pattern: bytes, unit: int) -> Span:
        code = self._code
        if span.register:
            return Span(
                self.python(Helper("cutting", (pattern, unit)), lambda to: self._add("BYTES", to, span))
            )
        self._add("FIND", found := code.new_integer(), span, code.constant(pattern), unit)
        code.set(stop := code.new_integer(), span.stop)
        self._add("IF_LESS", found, Total(0), absent := Label())
        self._add("ADD", stop, found, span.start)
        code.mark(absent)
        return Span(0, span.start, Total(stop))

    def give_bytes(self, term: Definition, target: int) -> None:
        self._add("BYTES", target, self.span(term))

    def _decode(self, data: Term, text: Text, target: int) -> None:
        if text.encoding not in ENCODINGS:
            self.python(
                Helper("decoding", (text.encoding, text.errors)),
                partial(self.give_bytes, data),
                target=target,
            )
            return
        inner = self.unfolded(data)
        to_zero = isinstance(inner, tm.Before) and (inner.pattern, inner.unit) == (b"\0", 1)
        span = self.span(inner.data if isinstance(inner, tm.Before) and to_zero else data)
        self._add("TEXT", target, span, encoding_word(text), to_zero)

    def _encode(self, value: Term, text: Text, target: int) -> None:
        if text.encoding in ENCODINGS:
            self._add(
                "ENCODE",
                target,
                self.value(value),
                encoding_word(text),
            )
        else:
            self.python(
                Helper("encoding", (text.encoding, text.errors)),
                partial(self.give, value, text),
                target=target,
            )


def _instruction(symbol: str, left: Bounds, right: Bounds) -> str | None:
    """For the operators that need more than the low bits of their operands."""
    match symbol:
        case "<<" if fits(right):
            return "SHIFT_LEFT"
        case ">>" if fits(left) and fits(right):
            return "SHIFT_RIGHT" if is_signed(left) else "SHIFT_UNSIGNED"
        case "//" | "%" if is_signed(left, right):
            return "DIVIDE" if symbol == "//" else "MODULO"
    return None
