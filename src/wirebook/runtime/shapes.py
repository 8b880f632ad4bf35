"""What values each field may hold: checks them, and turns them into JSON and back."""

import enum
import math
import operator
import re
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, SupportsFloat, TypeAlias, TypeVar

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import EncodeError
from wirebook.runtime.limits import MAX_DEPTH
from wirebook.runtime.message import Flags, FloatEnum
from wirebook.runtime.scales import Scale
from wirebook.runtime.typed_text import did_you_mean, parse_hex
from wirebook.runtime.writing import BIT, FLOAT_CODES

N = TypeVar("N", int, float)

HIDDEN = {"hidden": True}
_EXACT_IN_JSON = 2**53
_INTEGER = re.compile(r"\s*[-+]?(\d{1,30}|0x[\da-f]{1,30})\s*", re.ASCII | re.IGNORECASE)
_KEPT_BYTE = re.compile("[\udc80-\udcff]")
_FLOAT_WORD = re.compile(r"nan(:(?P<bits>[7f]ff[\da-f]{13}))?|[-+]?inf(inity)?", re.ASCII | re.IGNORECASE)


@dataclass
class Walk:
    """The state of one pass over a value."""

    records: "Records"
    hide_secrets: bool = False
    depth: int = 0


@dataclass(frozen=True)
class Shape:
    unit: str | None = field(default=None, kw_only=True)
    """Of a number that is a physical value."""

    def check(self, value: Any, walk: Walk) -> None:
        """Raise EncodeError unless the value has the right type and range."""
        raise NotImplementedError

    def to_json(self, value: Any, walk: Walk) -> Any:
        return value

    def from_json(self, value: Any, walk: Walk) -> Any:
        self.check(value, walk)
        return value


def _expect(value: object, kind: type | tuple[type, ...], wanted: str) -> None:
    if not isinstance(value, kind):
        raise EncodeError(
            ErrorCode.WRONG_TYPE, "", (wanted, "None" if value is None else type(value).__name__)
        )


def json_integer(value: int) -> int | str:
    number = operator.index(value)  # a plain int, also of an enum; never a cut float
    return number if -_EXACT_IN_JSON <= number <= _EXACT_IN_JSON else str(number)


def integer_from_json(value: object) -> int:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        return int(value, 16 if "x" in value.lower() else 10)
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_IN_JSON:
        return int(value)
    if type(value) is not int:
        raise EncodeError(f"expected an integer, not {value!r:.40}")
    return value


@dataclass(frozen=True)
class Integer(Shape):
    least: int
    most: int

    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, int, "an integer")
        if not self.least <= value <= self.most:
            shown = int(value) if value.bit_length() <= 128 else "the number"
            raise EncodeError(ErrorCode.OUT_OF_RANGE, "", (shown, self.least, self.most))

    def to_json(self, value: Any, walk: Walk) -> Any:
        return json_integer(value)

    def from_json(self, value: Any, walk: Walk) -> Any:
        return super().from_json(integer_from_json(value), walk)


@dataclass(frozen=True)
class Named(Integer):
    """An enum or a flag set. `names` has the description's names, which Python's may differ from."""

    cls: type[enum.IntEnum] | type[Flags]
    names: Mapping[str, int]

    @cached_property
    def by_number(self) -> dict[int, str]:
        names: dict[int, str] = {}
        for name, number in self.names.items():
            names.setdefault(number, name)
        return names

    def to_json(self, value: Any, walk: Walk) -> Any:
        number = operator.index(value)
        if not issubclass(self.cls, Flags):
            return self.by_number.get(number) or json_integer(number)
        unnamed = number & ~sum(self.by_number)
        named: list[int | str] = [name for bit, name in self.by_number.items() if number & bit]
        return [*named, json_integer(unnamed)] if unnamed else named

    def from_json(self, value: Any, walk: Walk) -> Any:
        number = 0
        for item in value if isinstance(value, list) and issubclass(self.cls, Flags) else [value]:
            number |= self._number(item)
        self.check(number, walk)
        return self.cls(number) if issubclass(self.cls, Flags) or number in self.by_number else number

    def _number(self, item: object) -> int:
        if isinstance(item, str):
            if (number := _named(item, self.names)) is not None:
                return number
            if not _INTEGER.fullmatch(item):
                raise _no_such_name(item, self.names)
        return integer_from_json(item)


def _named(text: str, names: Mapping[str, N]) -> N | None:
    """JSON is also typed by people: " Calm" will do."""
    if text in names:
        return names[text]
    alike = {number for name, number in names.items() if name.lower() == text.strip().lower()}
    return alike.pop() if len(alike) == 1 else None


def _no_such_name(text: str, names: Mapping[str, float]) -> EncodeError:
    return EncodeError(f"no value is named {text!r:.40}; {did_you_mean(text, names)}")


@dataclass(frozen=True)
class Scaled(Shape):
    least: int
    most: int
    scale: Scale

    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, (int, float), "a number")
        least, most = sorted([self.scale.value(self.least), self.scale.value(self.most)])
        margin = max(1.0, abs(float(self.scale.step)))
        is_near = least - margin <= value <= most + margin
        if not is_near or not self.least <= self.scale.raw(value) <= self.most:
            raise EncodeError(ErrorCode.OUT_OF_RANGE, "", ("the number", least, most))

    def from_json(self, value: Any, walk: Walk) -> Any:
        return float(super().from_json(_not_boolean(value), walk))


@dataclass(frozen=True)
class NamedScaled(Scaled):
    """An enum with a scale."""

    cls: type[FloatEnum]
    names: Mapping[str, float]

    @cached_property
    def by_number(self) -> dict[float, str]:
        return {number: name for name, number in reversed(list(self.names.items()))}

    def to_json(self, value: Any, walk: Walk) -> Any:
        return self.by_number.get(value, value)

    def from_json(self, value: Any, walk: Walk) -> Any:
        if isinstance(text := value, str) and (value := _named(text, self.names)) is None:
            raise _no_such_name(text, self.names)
        number = super().from_json(value, walk)
        return self.cls(number) if number in self.by_number else number


@dataclass(frozen=True)
class Real(Shape):
    bits: int
    scale: Scale | None = None

    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, (int, float), "a number")
        try:
            struct.pack(FLOAT_CODES[self.bits], self.scale.steps(value) if self.scale else float(value))
        except OverflowError:
            raise EncodeError(f"the number is too large for f{self.bits}") from None

    def to_json(self, value: Any, walk: Walk) -> Any:
        if math.isnan(value):
            bits = struct.pack(">d", value).hex()
            return "NaN" if bits == "7ff8000000000000" else f"NaN:{bits}"
        return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(value, value)

    def from_json(self, value: Any, walk: Walk) -> Any:
        if isinstance(value, str) and (word := _FLOAT_WORD.fullmatch(value)):
            return struct.unpack(">d", bytes.fromhex(word["bits"]))[0] if word["bits"] else float(value)
        return float(super().from_json(_not_boolean(value), walk))


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise EncodeError(f"expected a number, not {value}")
    return value


class Boolean(Shape):
    def check(self, value: Any, walk: Walk) -> None:
        if value not in (False, True):
            raise EncodeError("expected true or false")

    def to_json(self, value: Any, walk: Walk) -> Any:
        return bool(BIT[value])

    def from_json(self, value: Any, walk: Walk) -> Any:
        return bool(super().from_json(value, walk))


@dataclass(frozen=True)
class Text(Shape):
    encoding: str
    errors: str = "strict"
    """As for `bytes.decode`. Text that keeps bad bytes has them as U+DC80 to U+DCFF, which no JSON reader
    can be trusted with. So in JSON such a text is `{"bytes": HEX}`."""

    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, str, "text")
        try:
            value.encode(self.encoding, self.errors)
        except UnicodeEncodeError as error:
            character = f"U+{ord(value[error.start]):04X}"
            raise EncodeError(f"character {error.start + 1}, {character}, is not {self.encoding}") from None

    def to_json(self, value: Any, walk: Walk) -> Any:
        if self.errors != "strict" and _KEPT_BYTE.search(value):
            return {"bytes": value.encode(self.encoding, self.errors).hex()}
        return value

    def from_json(self, value: Any, walk: Walk) -> Any:
        if self.errors != "strict" and isinstance(value, dict) and value.keys() == {"bytes"}:
            return Binary().from_json(value["bytes"], walk).decode(self.encoding, self.errors)
        return super().from_json(value, walk)


class Binary(Shape):
    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, (bytes, bytearray), "bytes")

    def to_json(self, value: Any, walk: Walk) -> Any:
        return value.hex()

    def from_json(self, value: Any, walk: Walk) -> Any:
        _expect(value, str, "a string of hex")
        try:
            return parse_hex(value)
        except ValueError as error:
            raise EncodeError(str(error)) from None


@dataclass(frozen=True)
class Maybe(Shape):
    inner: Shape

    def check(self, value: Any, walk: Walk) -> None:
        if value is not None:
            self.inner.check(value, walk)

    def to_json(self, value: Any, walk: Walk) -> Any:
        return None if value is None else self.inner.to_json(value, walk)

    def from_json(self, value: Any, walk: Walk) -> Any:
        return None if value is None else self.inner.from_json(value, walk)


@dataclass(frozen=True)
class Items(Shape):
    item: Shape

    def check(self, value: Any, walk: Walk) -> None:
        self._each(self.item.check, value, walk)

    def to_json(self, value: Any, walk: Walk) -> Any:
        convert = self.item.to_json
        return [convert(item, walk) for item in value]

    def from_json(self, value: Any, walk: Walk) -> Any:
        return self._each(self.item.from_json, value, walk)

    def _each(self, step: Callable[[Any, Walk], Any], items: Any, walk: Walk) -> list[Any]:
        _expect(items, (list, tuple), "a list")
        results: list[Any] = []
        try:
            for item in items:
                results.append(step(item, walk))
        except EncodeError as error:
            error.inside("", len(results))
            raise
        return results


@dataclass(frozen=True)
class Slot:
    """A field of a generated class."""

    name: str
    attribute: str
    shape: Shape
    guarded: bool = False
    has_default: bool = False
    secret: bool = False

    def blame(self, error: EncodeError) -> None:
        error.inside(self.name)
        if self.secret:
            error.conceal()


Records: TypeAlias = Mapping[type, Sequence[Slot]]


@dataclass(frozen=True)
class Nested(Shape):
    cls: type

    def check(self, value: Any, walk: Walk) -> None:
        _expect(value, self.cls, self.cls.__name__)
        _descend(walk)
        for slot in walk.records[self.cls]:
            try:
                slot.shape.check(getattr(value, slot.attribute), walk)
            except EncodeError as error:
                slot.blame(error)
                raise
        walk.depth -= 1

    def to_json(self, value: Any, walk: Walk) -> Any:
        fields = {}
        for slot in walk.records[self.cls]:
            item = getattr(value, slot.attribute)
            if item is not None or not slot.guarded:
                hidden = slot.secret and walk.hide_secrets
                fields[slot.name] = dict(HIDDEN) if hidden else slot.shape.to_json(item, walk)
        return fields

    def from_json(self, value: Any, walk: Walk) -> Any:
        _expect(value, dict, "an object")
        _descend(walk)
        slots = {slot.name: slot for slot in walk.records[self.cls]}
        arguments = {}
        for name, item in value.items():
            if not (slot := slots.get(name)):
                raise EncodeError(f"there is no member {name!r:.40}; {did_you_mean(str(name), slots)}")
            if slot.secret and item == HIDDEN:
                raise EncodeError("the value was hidden; decode with --show-secrets", name)
            try:
                arguments[slot.attribute] = slot.shape.from_json(item, walk)
            except EncodeError as error:
                slot.blame(error)
                raise
        for name, slot in slots.items():
            if name not in value and not (slot.guarded or slot.has_default):
                raise EncodeError("is missing", name)
        walk.depth -= 1
        return self.cls(**arguments)


def _descend(walk: Walk) -> None:
    walk.depth += 1
    # The writer holds the exact limit. This one, with room for plain structs, keeps the stack safe.
    if walk.depth > MAX_DEPTH + 40:
        raise EncodeError(ErrorCode.TOO_DEEP, "", (MAX_DEPTH,))


@dataclass(frozen=True)
class OneOf(Shape):
    cases: Mapping[str, type]

    @cached_property
    def _by_class(self) -> dict[type, tuple[str, Nested]]:
        return {cls: (name, Nested(cls)) for name, cls in self.cases.items()}

    def check(self, value: Any, walk: Walk) -> None:
        if type(value) not in self._by_class:
            raise EncodeError(f"{type(value).__name__} is no case of this union")
        self._by_class[type(value)][1].check(value, walk)

    def to_json(self, value: Any, walk: Walk) -> Any:
        name, shape = self._by_class[type(value)]
        return {"case": name, "fields": shape.to_json(value, walk)}

    def from_json(self, value: Any, walk: Walk) -> Any:
        name = value.get("case") if isinstance(value, dict) else None
        if not isinstance(name, str) or value.keys() - {"case", "fields"}:
            raise EncodeError('expected {"case": NAME, "fields": {...}}')
        if name not in self.cases:
            raise EncodeError(f"there is no case {name!r:.40}; {did_you_mean(name, self.cases)}")
        return Nested(self.cases[name]).from_json(value.get("fields", {}), walk)


def _rounds_to(meant: Any, read: float, shape: Shape | None) -> bool:
    """Whether writing a float or a scaled member could have made `read` of it. Any NaN stands for another."""
    while isinstance(shape, Maybe | Items):
        shape = shape.inner if isinstance(shape, Maybe) else shape.item
    if not isinstance(meant, SupportsFloat):
        return False
    if math.isnan(number := float(meant)):
        return math.isnan(read)
    if isinstance(shape, Scaled):
        return shape.scale.value(shape.scale.raw(number)) == read
    if not isinstance(shape, Real):
        return False
    code, scale = FLOAT_CODES[shape.bits], shape.scale or Scale()
    return scale.value(struct.unpack(code, struct.pack(code, scale.steps(number)))[0]) == read


def first_difference(
    meant: Any, read: Any, records: Records, shape: Shape | None = None
) -> EncodeError | None:
    """Where a value and its decoded copy part. A float may be rounded as writing rounds it."""
    pairs: list[tuple[str, int | None, Any, Any, Shape | None]]
    if type(meant) in records and type(read) is type(meant):
        slots = records[type(meant)]
        pairs = [
            (s.name, None, getattr(meant, s.attribute), getattr(read, s.attribute), s.shape) for s in slots
        ]
    elif isinstance(meant, list | tuple) and isinstance(read, list) and len(meant) == len(read):
        pairs = [("", index, *pair, shape) for index, pair in enumerate(zip(meant, read, strict=True))]
    elif meant == read or (isinstance(read, float) and _rounds_to(meant, read, shape)):
        return None
    else:
        return EncodeError(
            ErrorCode.AMBIGUOUS,
            "",
            (f"would be read back as {'absent' if read is None else 'another value'}",),
        )
    for name, index, left, right, inner in pairs:
        if error := first_difference(left, right, records, inner):
            return error.inside(name, index)
    return None
