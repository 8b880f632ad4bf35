"""The operations that bytes are described with.

A reader has a position and an *end*. The end starts as the frame's, and `Sized`, `Leaving` and `SizeOf`
narrow it for a while.
"""

from dataclasses import dataclass, field, replace
from struct import pack
from typing import Literal, TypeAlias

import msgspec

from wirebook.description.model import Node
from wirebook.layout.expressions import Expression, Header, Number
from wirebook.plan.statements import Coding
from wirebook.runtime.scales import Scale
from wirebook.runtime.writing import FLOAT_CODES

Value: TypeAlias = bool | int | float | str | bytes


@dataclass(eq=False)
class Names:
    """An enum or a flag set. Where names share a number, the first is shown."""

    name: str
    is_set: bool
    values: dict[str, int]
    source: Node
    has_type: bool = True
    """If not, it only lists constants that plain integers may hold."""
    scale: Scale | None = None
    """That of every integer with these names. `values` are on the wire, before it."""

    def name_of(self, value: float) -> str | None:
        """In an enum."""
        scaled = self.scale.value if self.scale else int
        return next((name for name, number in self.values.items() if scaled(number) == value), None)


@dataclass(frozen=True)
class Int:
    bits: int
    signed: bool = False
    little: bool = False
    low_first: bool = False
    """How it is packed when it is a bit field."""
    packing: Literal["fixed", "varint", "zigzag", "escaped"] = "fixed"
    minimum: int | None = None
    maximum: int | None = None
    scale: Scale | None = None
    boolean: bool = False
    names: Names | None = None
    display: str | None = None
    words_swapped: bool = False
    """Its 16-bit words go in the other order than their bytes: 0x01020304 is `03 04 01 02` if big-endian."""
    bcd: bool = False
    """Each four bits are a decimal digit: 433 is 0x0433."""
    epoch: int = 0
    """Of a time: the moment that 0 stands for, in seconds since 1970."""
    unit: str | None = None
    escapes: tuple[tuple[int, "Int"], ...] = ()
    """If `escaped`: each value that announces a wider integer, with that integer, the narrowest first."""

    @property
    def width(self) -> int:
        """The bits of its value, which with escapes are more than `bits`."""
        return self.escapes[-1][1].bits if self.escapes else self.bits

    @property
    def span(self) -> tuple[int, int]:
        """The least and greatest integer that its bits can hold."""
        if self.bcd:
            return 0, 10 ** (self.bits // 4) - 1
        return (
            (-(1 << self.bits - 1), (1 << self.bits - 1) - 1) if self.signed else (0, (1 << self.width) - 1)
        )

    @property
    def allowed(self) -> tuple[int, int]:
        least, most = self.span
        return least if self.minimum is None else self.minimum, most if self.maximum is None else self.maximum

    @property
    def without_hints(self) -> "Int":
        has_hints = self.display or self.epoch or self.unit
        return replace(self, display=None, epoch=0, unit=None) if has_hints else self

    @property
    def is_plain(self) -> bool:
        """Every pattern of its bits is a value, and that value is the integer itself."""
        return self.without_hints == Int(self.bits, self.signed, self.little, self.low_first)

    def raw(self, value: Value) -> int:
        """The integer on the wire for a constant or a default."""
        assert isinstance(value, int | float)
        return self.scale.raw(value) if self.scale else int(value)

    def to_bytes(self, number: int) -> bytes:
        """Of a fixed integer of whole bytes."""
        number = int(f"{number:d}", 16) if self.bcd else number
        data = number.to_bytes(self.bits // 8, "little" if self.little else "big", signed=number < 0)
        words = [data[at : at + 2] for at in range(0, len(data), 2)]
        return b"".join(words[::-1] if self.words_swapped else words)

    @property
    def is_bit_field(self) -> bool:
        return self.packing in ("fixed", "escaped") and self.bits % 8 != 0


@dataclass(frozen=True)
class Float:
    bits: int
    little: bool
    scale: Scale | None = None
    unit: str | None = None
    words_swapped: bool = False
    low_first: bool = False

    @property
    def carrier(self) -> Int:
        """The integer that its bits are on the wire."""
        return Int(self.bits, little=self.little, low_first=self.low_first, words_swapped=self.words_swapped)

    def raw(self, value: Value) -> int:
        """Those bits, for a constant or a default."""
        assert isinstance(value, int | float)
        number = self.scale.steps(value) if self.scale else value
        return int.from_bytes(pack(FLOAT_CODES[self.bits], number))


@dataclass(frozen=True)
class String:
    """Text, or bytes if there is no encoding. Without a terminator it runs to the end."""

    encoding: str | None = None
    terminator: bytes | None = None
    """Found only at a multiple of `unit` from the start."""
    at_end: Literal["required", "optional", "omitted"] = "required"
    """Unless `required`, the end does as well as a terminator. If `omitted`, none is written last."""
    pad: bytes | None = None
    """Only directly inside a Sized of constant size, which it fills. After a terminator the rest is
    skipped; without one, these units are stripped from the end."""
    min_size: int = 0
    max_size: int | None = None
    unknown: bool = False
    display: str | None = None
    keeps_invalid: bool = False
    """Bytes that are no text in its encoding are kept, and written back."""

    @property
    def unit(self) -> int:
        return {"utf-16": 2, "utf-32": 4}.get((self.encoding or "")[:6], 1)


@dataclass(frozen=True)
class Prefix:
    """An integer that goes before what it measures. The value `null` stands for None, with nothing after."""

    type: Int
    null: int | None = None


@dataclass(frozen=True)
class Sized:
    """`inner` must fill exactly this many bytes."""

    inner: "Type"
    size: Expression | Prefix

    @property
    def constant(self) -> int | None:
        return self.size.value if isinstance(self.size, Number) else None


@dataclass(frozen=True)
class Leaving:
    """For `inner`, the end comes `reserved` bytes early. If `exact`, it must reach it."""

    inner: "Type"
    reserved: int
    exact: bool


@dataclass(frozen=True)
class Coded:
    """The bytes up to the end are those of `inner`, after a coding. Where `guard` is zero, they are plain."""

    inner: "Type"
    coding: Coding
    guard: Expression | None = None
    key: str | None = None
    """For `xor`: the earlier member that holds it. Where that is absent, the bytes are plain."""
    max_plain_size: int = 0
    """For a compression."""
    plain_size: Int | None = None
    """An integer before a compression with the size of `inner`, or 0 if it is not compressed after all."""
    threshold: Expression | None = None
    """With `plain_size`: an encoder does not compress fewer bytes than this."""
    base_size: int | None = None
    """For `zeros` on a body: its size without extensions, where plain bytes may end if those are all zero."""


@dataclass(frozen=True)
class Pointer:
    """In place of an item, an integer that starts with the bits of `mark` says where its list goes on.

    Its other bits are an offset from the start of the frame: in DNS, `c0 0c` points to byte 12.
    """

    type: Int
    mark: int
    max_size: int
    """Of the list as it would be without pointers."""
    compress: bool = True
    """Whether an encoder writes pointers."""


@dataclass(frozen=True)
class Until:
    """A list ends where these bytes stand in place of an item."""

    mark: bytes


@dataclass(frozen=True)
class AsLongAs:
    """A list has another item if this holds, tested before each."""

    test: Expression


@dataclass(frozen=True)
class Array:
    """Without a count it runs to the end. Bit-field items are packed, and zero bits fill the last byte."""

    item: "Type"
    count: Expression | Prefix | Until | AsLongAs | None
    min_count: int = 0
    max_count: int | None = None
    pointer: Pointer | None = None


@dataclass(frozen=True)
class Align:
    """The bytes up to the next multiple of `multiple` from the start of the struct."""

    multiple: int
    lead: int = 0
    """Bytes before the struct's first field that count too: a case's tag."""
    least: int = 0
    """It goes on at least until the struct has this size."""
    skips_rest: bool = False
    """That is only what is written. A reader takes the rest, however long."""

    def gap(self, used: int) -> int:
        """Its size after so many bytes of fields."""
        short = max(0, self.least - self.lead - used)
        return short + -(self.lead + used + short) % self.multiple


@dataclass(frozen=True)
class Nothing:
    """No bytes: a label for readers of the reference."""


@dataclass(frozen=True)
class Choice:
    """A union, whose case is picked by its own tag or else by `switch`."""

    union: "Union"
    switch: Expression | None = None


@dataclass(frozen=True)
class Constant:
    value: Value


@dataclass(frozen=True)
class SizeOf:
    """Holds `size / unit + plus` of the fields `first` to `last`, given as indexes into the same struct.

    If `last` comes after the member, the size sets the end for those fields of the range that follow it.
    If it is guarded, so is its whole range.
    """

    first: int
    last: int
    unit: int = 1
    plus: int = 0


@dataclass(frozen=True)
class CountOf:
    """Counts the array at this index, whose `count` names this member in turn."""

    index: int


@dataclass(frozen=True)
class PresenceOf:
    """Says whether the member at this index is there, whose guard names this member in turn."""

    index: int


@dataclass(frozen=True)
class ChecksumOf:
    """Inside its own range it counts as zero bytes. `algorithm` is a name of `layout.checksums`."""

    first: int
    last: int
    algorithm: str
    salt: bytes | None = b""
    """Also covered, after the range. None in a frame whose messages each give their own."""


@dataclass(frozen=True)
class Padding:
    """Any value is read, and zeros are written."""


@dataclass(frozen=True)
class Body:
    """The message's place in a frame. Its type is the body's Struct, perhaps inside Coded and Leaving."""


Role: TypeAlias = Constant | SizeOf | CountOf | PresenceOf | ChecksumOf | Padding | Body


@dataclass(frozen=True)
class BitPlace:
    """A bit field is `run >> shift`, where the run is an integer of `size` bytes that it shares."""

    size: int
    little: bool
    shift: int
    is_first: bool
    is_last: bool
    is_crossed: bool = False
    """A big-endian word filled from its low end, or the reverse: its first member is in its last byte."""
    at: int | None = None
    """The place that it states. The members of such a run may overlap, have guards and differ in order."""

    def positions(self, width: int) -> list[int]:
        """Where its bits lie, the lowest first. Bit 0 of the run's second byte is 8."""
        bits = range(self.shift, self.shift + width)
        return [bit if self.little else 8 * (self.size - 1 - bit // 8) + bit % 8 for bit in bits]


@dataclass(frozen=True)
class Rule:
    test: Expression
    subject: str
    """The name that an error gives."""
    words: str


@dataclass(frozen=True)
class Field:
    name: str
    type: "Type"
    source: Node
    guard: Expression | None = None
    role: Role | None = None
    """None for a value that the user gives and gets."""
    default: Value | None = None
    """With a guard it is 0, and is written where the guard holds and the value is None."""
    bits: BitPlace | None = None
    secret: bool = False
    guard_text: str = ""
    """The guard as its author wrote it."""
    arguments: tuple[Expression, ...] = ()
    """For the parameters of its struct or union. In a list they are worked out for each item."""
    rules: tuple[Rule, ...] = ()
    """Those of its struct that can be tested once this member is known, whether or not it is there."""
    is_id: bool = False
    """In a frame, it selects the message."""
    sync: tuple[int, ...] = ()
    """Of a frame's first field: if any, the only values that it may have."""
    is_extension: bool = False
    """It is zero in a frame that ends before it. See `Coded.base_size`."""

    @property
    def is_placed(self) -> bool:
        return self.bits is not None and self.bits.at is not None

    def run_around(self, start: int) -> tuple[int, int]:
        """Where the run of a bit field starts and stops, if the field's first byte is at `start`."""
        assert self.bits
        start -= min(self.positions) // 8
        return start, start + self.bits.size

    @property
    def positions(self) -> list[int]:
        """Of a bit field: see `BitPlace.positions`."""
        assert self.bits and isinstance(self.type, Int | Float)
        return self.bits.positions(self.type.bits)


class Facts(msgspec.Struct, frozen=True):
    """What follows from a type as a whole. See `layout.facts`. Unlike a dataclass, it is quick to copy."""

    least: int = 0
    most: int | None = 0
    """Bounds on its size in bytes; None if it has no upper one."""
    advances: bool = False
    """It takes at least one byte whenever there is one."""
    may_take_rest: bool = False
    takes_rest: bool = False
    sees_end: bool = False
    """It cannot be read without knowing where the bytes end."""
    omits_terminator: bool = False
    """Its bytes depend on whether anything follows it."""
    needs_proof: bool = False
    """An encoder cannot see, member by member, that the bytes will be read as they were meant."""
    holds_secret: bool = False
    points_back: bool = False
    """It holds a list with pointers."""
    inflation: int = 0
    """The most bytes that the members in it which are compressed or cut can grow to, together."""
    headers: frozenset[Header] = frozenset()
    depth: int = 0
    empties: int = 0
    """How many nested structs may be read without taking a byte."""
    faulty: bool = False

    @property
    def size(self) -> int | None:
        """The size, if it is always the same."""
        return self.least if self.least == self.most else None


@dataclass(eq=False, repr=False)
class Struct:
    """Fields in wire order: a struct, a union's case, a message's body or a whole frame."""

    name: str
    source: Node
    fields: list[Field] = field(default_factory=list)
    facts: Facts = field(default_factory=Facts)
    recursive: bool = False
    """It holds itself, or something that does, so readers and writers count their depth."""
    faulty: bool = False
    parameters: list[Field] = field(default_factory=list)
    """Integers that it is given. A case has those of its union."""

    @property
    def values(self) -> list[Field]:
        """The fields that a user gives and gets."""
        return [field for field in self.fields if field.role is None]

    def field_named(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)


@dataclass(eq=False, repr=False)
class Case:
    """The first tag is the one written. The default case has none.

    If the union has its own tag, the default case's first field is that tag, read as part of the case.
    """

    tags: tuple[int, ...]
    struct: Struct


@dataclass(eq=False, repr=False)
class Union:
    name: str
    source: Node
    tag: Int | None = None
    cases: list[Case] = field(default_factory=list)
    facts: Facts = field(default_factory=Facts)
    recursive: bool = False
    faulty: bool = False

    def case_of(self, struct: Struct) -> Case:
        return next(case for case in self.cases if case.struct is struct)

    @property
    def default(self) -> Case | None:
        return next((case for case in self.cases if not case.tags), None)


Type: TypeAlias = Int | Float | String | Sized | Leaving | Coded | Array | Struct | Choice | Align | Nothing


def unwrapped(type: Type) -> Type:
    """The type inside any Sized, Leaving and Coded: the one that says what the value is."""
    while isinstance(type, Sized | Leaving | Coded):
        type = type.inner
    return type


def carrier_of(type: Type) -> Int | None:
    """The integer that a number is on the wire."""
    return type if isinstance(type, Int) else type.carrier if isinstance(type, Float) else None


def is_nullable(type: Type) -> bool:
    match type:
        case Sized(size=Prefix(null=int())) | Array(count=Prefix(null=int())):
            return True
        case Sized(inner=inner) | Leaving(inner=inner):
            return is_nullable(inner)
    return False
