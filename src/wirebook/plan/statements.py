"""Statements: the steps of a plan's procedures.

A procedure sees only its buffer and the connection's state. Its position and its end are variables.
A variable is set before it is used, though perhaps in an inner block.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from wirebook.plan.shapes import Record, Shape, Source
from wirebook.plan.terms import Const, Given, Slice, Term, Var
from wirebook.runtime.error_codes import ErrorCode


@dataclass(frozen=True)
class Format:
    """Bytes of a fixed size. A number has 8, 16, 32 or 64 bits.

    In a list, integers may have a width that is no multiple of 8. They are then packed from the low end of
    each byte if `little`, and else from the high end; zero bits fill the last byte.
    """

    kind: Literal["unsigned", "signed", "float", "bytes"]
    bits: int
    little: bool = False

    @property
    def size(self) -> int:
        return self.bits // 8


@dataclass(slots=True)
class Failure:
    """An error to raise. The code's wording says what its values are."""

    code: ErrorCode
    path: str
    at: Term | None
    """The offset in the buffer. None in a writer."""
    values: tuple[Term, ...] = ()
    in_hex: bool = False
    secret: bool = False
    """Its values must be dropped, as `CodecError.conceal` does it."""


# Values and control


@dataclass(slots=True)
class Let:
    """Sets a variable, perhaps again. A Maybe takes a plain value too, and a OneOf one of its cases."""

    target: Var
    value: Term


@dataclass(slots=True)
class NewList:
    target: Var


@dataclass(slots=True)
class Append:
    items: Var
    value: Term


@dataclass(slots=True)
class FailIf:
    condition: Term
    failure: Failure


@dataclass(slots=True)
class If:
    condition: Term
    body: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class While:
    condition: Term
    body: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class Repeat:
    count: Term
    body: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class Each:
    index: Var
    item: Var
    items: Term
    body: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class Within:
    """An error from the body gets `path[index]` before its own path. If `secret`, it becomes so."""

    path: str
    index: Term | None
    secret: bool
    body: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class Call:
    """The callee works on the same buffer."""

    targets: tuple[Var, ...]
    callee: "Procedure | Switch"
    arguments: tuple[Term, ...]


@dataclass(slots=True)
class Return:
    values: tuple[Term, ...]


@dataclass(slots=True)
class Remember:
    """Sets an integer of the connection's state. Only in `next_state`, and after all that reads the state."""

    slot: int
    value: Term


# Reading


@dataclass(slots=True)
class Need:
    """Members of these paths and sizes follow `at`. Fails with CUT_SHORT at the first that passes `end`."""

    at: Term
    end: Term
    members: list[tuple[str, int]]

    @property
    def size(self) -> int:
        return sum(size for _, size in self.members)


@dataclass(slots=True)
class Wait:
    """On a stream: go on only when the buffer has this length."""

    length: Term


@dataclass(slots=True)
class Load:
    """Values that follow one another from `at`, and are known to be there. Some may have no target."""

    at: Term
    parts: list[tuple[Var | None, Format]]


@dataclass(slots=True)
class LoadList:
    """The same for `count` numbers. The target's items are plain integers, floats or booleans."""

    target: Var
    at: Term
    count: Term
    format: Format


@dataclass(slots=True)
class LoadVarint:
    """An unsigned LEB128 number of at most `bits`. Fails at `at` with VARINT_CUT or VARINT_TOO_LONG."""

    target: Var
    after: Var
    at: Term
    end: Term | None
    """None on a stream: it then Waits for each byte."""
    bits: int
    path: str


@dataclass(slots=True)
class DecodeText:
    """In the target's encoding. `data` stands at `at`; it fails with NOT_TEXT at the first bad byte."""

    target: Var
    data: Term
    at: Term
    path: str


Coding: TypeAlias = Literal["zlib", "deflate", "xor", "zeros"]


@dataclass(slots=True)
class Uncode:
    """Makes plain bytes of coded ones, which stand at `data.start`.

    - `zlib` (RFC 1950) and `deflate` (RFC 1951) must be exactly one stream, or fail with NOT_CODED.
      `argument` is the most that it may inflate to; past that it fails with INFLATES_TOO_FAR.
    - `xor` takes a key of at least one byte, over and over.
    - `zeros` adds zeros to make at least `argument` bytes.
    """

    target: Var
    coding: Coding
    data: Slice
    argument: Term
    path: str


@dataclass(slots=True)
class Inside:
    """For the body, `data` is the buffer. It stands for the bytes of `place` in the buffer outside.

    An error's offset becomes `place.start`; if `aligned`, it counts on from there, up to `place.stop`.
    """

    data: Var
    place: Slice
    aligned: Term
    body: list["Statement"] = field(default_factory=list)


# Writing


@dataclass(slots=True)
class Accept:
    """Tests that a user's value has its shape, or fails with WRONG_TYPE, OUT_OF_RANGE or INVALID.

    The target is a number's raw integer, the bytes of a text, and else the value, whose parts are not tested.
    """

    target: Var
    value: Term
    path: str


@dataclass(slots=True)
class Fixed:
    """A number, or bytes that zeros fill up.

    With a path it is a user's integer, enum, set or float, and may fail as Accept does.
    """

    value: Term
    format: Format
    path: str | None = None


@dataclass(slots=True)
class Bytes:
    value: Term


@dataclass(slots=True)
class Fill:
    pattern: bytes
    count: Term


@dataclass(slots=True)
class Varint:
    """Unsigned LEB128, in as few bytes as it takes."""

    value: Term


@dataclass(slots=True)
class Packed:
    """The raw integers or the floats of a user's list. Items of whole bytes may fail as Accept does."""

    items: Term
    format: Format
    path: str


@dataclass(slots=True)
class When:
    """These pieces, or else no bytes."""

    condition: Term
    pieces: list["Piece"]


Piece: TypeAlias = Fixed | Bytes | Fill | Varint | Packed | When


@dataclass(slots=True)
class Store:
    """Adds to the buffer."""

    pieces: list[Piece]


@dataclass(slots=True)
class Patch:
    """Replaces `size` bytes of the buffer. If the pieces take more or fewer, what follows them moves."""

    at: Term
    size: Term
    pieces: list[Piece]


@dataclass(slots=True)
class Recode:
    """The reverse of Uncode, for the buffer from `start` on. `zeros` never cuts the first byte."""

    coding: Coding
    start: Term
    key: Term | None = None


@dataclass(slots=True)
class NewIndex:
    """Starts the frame's index of Notes. It comes first in each procedure that encodes with one."""


@dataclass(slots=True)
class Note:
    """Puts bytes that stay in the buffer into the index, for Recall. Past a limit, Notes may be dropped."""

    data: Slice
    link: Term


# Tracing: only in a plan that was asked for it


@dataclass(eq=False)
class TracedMember:
    """A member of the description, whether or not it is a field of a record."""

    name: str
    owner: tuple[str, ...]
    """`("frame",)`, `("unknown",)`, `("message", NAME)`, `("struct", NAME)` or `("case", UNION, NAME)`."""
    shape: Shape | None
    """None for padding and for a label."""
    source: Source
    is_given: bool
    """By the user, and not by the description or by other members."""
    secret: bool
    label: str | None = None
    item_bits: int = 0
    """Of a list of bit fields, whose items get no spans of their own."""


Mark: TypeAlias = Literal["size", "count", "tag", "pointer", "coded"]
"""Bytes that belong to a member, but hold no value of it."""


@dataclass(slots=True)
class Open:
    """Starts the span of a member, of a list's item by its index, or of a mark."""

    subject: TracedMember | Term | Mark
    at: Term


@dataclass(slots=True)
class Close:
    """Ends the latest span that is open."""

    value: Term | None
    at: Term


Statement: TypeAlias = (
    Let | NewList | Append | FailIf | If | While | Repeat | Each | Within | Call | Return | Remember
    | Need | Wait | Load | LoadList | LoadVarint | DecodeText | Uncode | Inside
    | Accept | Store | Patch | Recode | NewIndex | Note
    | Open | Close
)  # fmt: skip

Mode: TypeAlias = Literal["read", "scan", "measure", "encode", "write", "inspect"]


@dataclass(eq=False, repr=False)
class Procedure:
    """Its mode says what the buffer is.

    - `read`: a whole frame.
    - `scan`: the bytes of a stream so far. A back end may suspend at a Wait, or give up and start again.
    - `measure`: the same, but so short that giving up is best. It calls only procedures that scan.
    - `encode`: empty at first, and the frame at the end. `write`: that of its caller.
    - `inspect`: it has none.
    """

    name: str
    """A hint, as a variable's is."""
    mode: Mode
    source: Source
    parameters: list[Var] = field(default_factory=list)
    results: tuple[Shape, ...] = ()
    body: list[Statement] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Table:
    """Procedures of one mode, with like parameters: a union's readers by tag, or its writers by case."""

    name: str
    procedures: dict[int | Record, Procedure]
    default: Procedure | None = None

    @property
    def first(self) -> Procedure:
        return self.default or next(iter(self.procedures.values()))


@dataclass(slots=True)
class Switch:
    """The procedure for an integer, or for the case that a user's value is.

    `otherwise` is for an integer that has none. A value that is no case fails as Accept does.
    """

    table: Table
    key: Term
    otherwise: Failure | None = None


_NODES = (*Term.__args__, Failure, Switch, *Piece.__args__, *Statement.__args__)
_PARTS: dict[type, tuple[str, ...]] = {
    cls: () if cls in (Const, Given, Var) else cls.__match_args__ for cls in _NODES
}
"""The attributes that may hold other nodes."""


def walk(*nodes: object) -> Iterator[object]:
    """These terms and statements, and all that are inside them. It does not follow calls."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if (parts := _PARTS.get(type(node))) is not None:
            yield node
            for name in parts:
                waiting.append(getattr(node, name))
        elif isinstance(node, (list, tuple)):
            waiting += node
