"""The layout of a whole description: frames and messages."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, cast

from wirebook.description.model import Description, Node
from wirebook.layout.expressions import Expression, Number, VariableValue, evaluate
from wirebook.layout.types import Body, Constant, Field, Int, Names, String, Struct, Type, Union, unwrapped
from wirebook.runtime.envelopes import Envelope
from wirebook.runtime.framing import Resync
from wirebook.runtime.message import Origin


@dataclass(frozen=True)
class Extent:
    """How a short header tells where its frame ends, even if the rest of the frame is bad.

    Read the first `header` fields. The frame ends `trailer` bytes after the range of the SizeOf field at
    index `length`. `trailer` names only those fields; if it fails or is negative, the end is unknown.
    """

    header: int
    length: int
    trailer: Expression


@dataclass(eq=False, repr=False)
class Frame:
    """What surrounds the messages of one origin in one phase."""

    struct: Struct
    """As written, with an empty body. Its source has line 0 if the description has no frame."""
    selector: int | None
    """The index of the field that holds the id."""
    max_size: int
    extent: Extent | None = None
    delimited: Literal["length", "itself", "datagram"] = "datagram"
    """How a reader of a stream finds the end: by `length`, by reading the message, or not at all."""
    unknown: Struct | None = None
    """With an id: the whole frame around a body of unknown bytes."""
    id_in_body: Field | None = None
    """In place of a selector: the id that each message's body starts with."""
    resync: Resync | None = None
    id_parts: dict[int, int] = field(default_factory=dict)
    """If several fields hold the id, starting with the selector: how far left each is shifted, by index."""
    has_can_id: bool = False
    """Its id is that of SocketCAN's header, whose top bit only marks an extended one."""

    @property
    def id_field(self) -> Field | None:
        """If the id has several parts, its type is wide enough for all."""
        if self.selector is None:
            return self.id_in_body
        first = self.struct.fields[self.selector]
        types = [self.struct.fields[index].type for index in self.id_parts]
        bits = sum(type.bits for type in types if isinstance(type, Int))
        return replace(first, type=Int(bits)) if bits else first

    @property
    def length(self) -> int | None:
        """`extent.length`, where the trailer has a fixed size."""
        return self.extent.length if self.extent and isinstance(self.extent.trailer, Number) else None

    @property
    def body_index(self) -> int:
        return next(index for index, field in enumerate(self.struct.fields) if field.role == Body())


@dataclass(frozen=True)
class Example:
    frame: bytes
    fields: str
    """JSON text."""
    source: Node
    remembered: dict[str, int] = field(default_factory=dict)
    """The variables that do not have their defaults in it."""


@dataclass(eq=False, repr=False)
class DeclaredVariable:
    """A value that connections remember."""

    read: VariableValue
    type: Int
    default: int
    source: Node

    @property
    def is_set_once(self) -> bool:
        """By a side's first message. What a capture loses after that does not put it in doubt."""
        return self.source.attributes.get("once") == "true"


class NextPhase(NamedTuple):
    guard: Expression | None
    """It sees the body's fields as Member."""
    phase: str
    origins: tuple[Origin, ...]
    """The sides whose phase it switches."""


@dataclass(eq=False, repr=False)
class Message:
    """One message of one origin. `origin="both"` gives two, with the same source and body."""

    name: str
    """As in JSON. Messages of one origin may share it, if their ids or phases tell them apart."""
    key: str
    """Unique for its origin: the name of its class and its anchor."""
    origin: Origin
    id: int | None
    mask: int | None
    phases: tuple[str | None, ...]
    """`(None,)` if the protocol has no phases."""
    frame: Frame
    body: Struct
    whole: Struct
    """The frame's fields around `body`, with an exact id and the pins made constants."""
    source: Node
    next_phases: list[NextPhase] = field(default_factory=list)
    """For each side, the first whose guard holds applies."""
    guard: Expression | None = None
    """Of variables only. Unless it holds, it is as if the message were not described."""
    remembers: dict[VariableValue, Expression] = field(default_factory=dict)
    """The new values of variables, all worked out from the old ones."""
    examples: list[Example] = field(default_factory=list)
    is_shared: bool = False
    """It has one record, reader and writer with the other side's message of the same source."""
    has_rival: bool = False
    """An earlier message might take some of its frames, or on a stream their start."""
    displaced_by: "Message | None" = None
    """The earlier message that takes all of them, which only a lenient description allows."""

    @property
    def owner(self) -> "Message | Struct":
        """What its record and its procedures belong to."""
        return self.body if self.is_shared else self

    @property
    def id_field(self) -> Field | None:
        """A constant if the message has one exact id."""
        return next((field for field in (*self.whole.fields, *self.body.fields[:1]) if field.is_id), None)

    @property
    def id_mask(self) -> int:
        """The bits of a frame's id that must match: none without an id, and all without a mask."""
        return 0 if self.id is None else -1 if self.mask is None else self.mask

    @property
    def values(self) -> list[Field]:
        """The fields of its class, in wire order: the frame's that it carries, and its own."""
        return [
            value
            for field in self.whole.fields
            for value in (self.body.values if field.role == Body() else [field])
            if value.role is None
        ]

    @property
    def id_guards(self) -> list[Field]:
        """The guarded parts of its id that are not zero, and so must be there."""
        parts = (self.whole.fields[index] for index in self.frame.id_parts)
        return [field for field in parts if field.guard and field.role != Constant(0)]

    @property
    def takes_anything(self) -> bool:
        """Its fitting a frame proves nothing: a damaged frame of another message fits too."""
        types = [unwrapped(field.type) for field in self.body.fields]
        return len(types) == 1 and isinstance(types[0], String) and self.body.facts.takes_rest

    def applies(self, remembered: Mapping[str, int]) -> bool:
        """Whether its guard holds for these values of the variables."""
        return not self.guard or bool(
            evaluate(self.guard, lambda each: remembered[cast(VariableValue, each).name])
        )

    def claims(self, id: int) -> bool:
        return id & self.id_mask == (self.id or 0)


@dataclass(eq=False, repr=False)
class Alias:
    """A `<type>`. Members have it resolved already; this is for the reference."""

    name: str
    type: Type
    source: Node


@dataclass(eq=False, repr=False)
class Layout:
    name: str
    description: Description
    transports: tuple[str, ...]
    port: int | None
    phases: tuple[str, ...]
    declarations: dict[str, Alias | Names | Struct | Union]
    frames: dict[tuple[Origin, str | None], Frame]
    """For each origin and phase; the phase is None if the protocol has none."""
    messages: list[Message]
    """In the order in which they are tried."""
    title: str | None = None
    revision: str | None = None
    little: bool = False
    """The byte order of members that state none."""
    variables: dict[str, DeclaredVariable] = field(default_factory=dict)
    after_tls: dict[str, str] = field(default_factory=dict)
    """For each phase that is a TLS handshake, and so has no messages: the phase that follows inside TLS."""
    any_reply_port: bool = False
    """Over UDP, a server may answer from another port, with which the client then goes on."""
    envelopes: dict[str, Envelope] = field(default_factory=dict)
    """By transport."""

    @property
    def streams(self) -> list[str]:
        """Those of its transports on which a frame must show where it ends."""
        return [name for name in self.transports if name not in ("udp", "can") and name not in self.envelopes]

    @property
    def has_sides(self) -> bool:
        """False if every message goes both ways, as on a bus."""
        return any(message.source.attributes["origin"] != "both" for message in self.messages)

    def sent_by(self, origin: Origin) -> list[Message]:
        return [message for message in self.messages if message.origin == origin]

    def secrets_mistaken_for(self, message: Message) -> list[Message]:
        """The messages with a secret whose frames this one, which takes any bytes, would show: when
        such a frame is damaged, or a capture has missed a change of phase."""
        if not message.takes_anything or message.whole.facts.holds_secret:
            return []

        def could_meet(other: Message) -> bool:
            if (
                message.id is not None and other.id is None
            ):  # In another frame, its bytes would be no such id.
                return other.frame is message.frame
            return not ((message.id or 0) ^ (other.id or 0)) & message.id_mask & other.id_mask

        return [
            each
            for each in self.sent_by(message.origin)
            if each.whole.facts.holds_secret and could_meet(each)
        ]
