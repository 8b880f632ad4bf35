"""The plan of a whole protocol: its types, its procedures, and which of them a frame goes to."""

from dataclasses import dataclass

from wirebook.plan.shapes import Enumeration, OneOf, Record, Slot, Source
from wirebook.plan.statements import Procedure, TracedMember
from wirebook.runtime.envelopes import Envelope
from wirebook.runtime.framing import Resync
from wirebook.runtime.message import Origin
from wirebook.runtime.state import Variable


@dataclass(eq=False, repr=False)
class FramePlan:
    """What can be done with a frame before its message is known. Procedures of a stream take its start.

    On a stream, a frame over `max_size` whose size is known (from a prefix, or as the first value of
    `measure`'s FRAME_TOO_LARGE) is a bad frame: its first `max_size` bytes stand for it, and the rest are
    dropped. Over MAX_FRAME_SIZE, the size is not believed.

    A datagram holds several frames if their sizes by `measure` add up to its own. If they do not it is one
    frame, or with a `resync` those that fit and then the rest.
    """

    max_size: int
    read_id: Procedure | None = None
    check_unknown: Procedure | None = None
    """Reads a frame whose id no message claims."""
    measure: Procedure | None = None
    """Gives the frame's size from its header alone."""
    delimits_itself: bool = False
    """On a stream it ends where the first of its candidates does whose `scan` succeeds."""
    scan_id: Procedure | None = None
    scan_unknown: Procedure | None = None
    resync: Resync | None = None
    """If frames can be recognised among noise. It does not apply inside an envelope, or under a transform."""


@dataclass(frozen=True)
class ExamplePlan:
    frame: bytes
    fields: str
    """In the JSON form."""
    source: Source
    remembered: dict[str, int]
    """It is read in its message's first phase, with the variables at their defaults but for these."""


@dataclass(eq=False, repr=False)
class MessagePlan:
    name: str
    """As in JSON. Several messages of one origin may share it, but not the name of their record.
    If their phases differ, the JSON form of each has its first phase as `"phase"`."""
    origin: Origin
    record: Record
    """The other side's message of this name may have the same one, and then also the same procedures."""
    id: int | None
    mask: int | None
    id_field: Slot | None
    """The field that carries the id, if the message takes more than one."""
    phases: tuple[str | None, ...]
    frame: FramePlan
    read: Procedure
    """Gives the record."""
    write: Procedure | None
    """Takes the record. A traced plan may have no writers."""
    scan: Procedure | None
    """Gives the position at which the frame ends."""
    applies: Procedure | None
    """Takes nothing, and gives 0 if the state rules the message out. It is then no frame's candidate."""
    next_state: Procedure | None
    """Takes the record of a message that has passed, and changes the state."""
    needs_proof: bool
    """Only decoding a frame again shows whether it says what was meant."""
    holds_secret: bool
    takes_anything: bool
    """Its fitting a frame proves nothing: a damaged frame of another message fits too."""
    may_show_a_secret: bool
    """And that other message may have a secret."""
    max_size: int
    """The most bytes that its frame can have."""
    examples: list[ExamplePlan]


@dataclass(eq=False, repr=False)
class Dispatch:
    """The messages that one side may send in one phase. The first candidate that fits a frame wins."""

    frame: FramePlan
    by_id: dict[int, list[MessagePlan]]
    """All candidates for each id that a message has exactly."""
    others: list[MessagePlan]
    """For any other id, or none: those of these whose `id` is None or equals `id & mask`."""


@dataclass(eq=False, repr=False)
class Plan:
    name: str
    title: str
    notices: list[str]
    """The comments that head the description, where copyright and licence usually stand."""
    transform: str | None
    """What connections do to their bytes, as `module:Class`. It never comes from a description."""
    transports: tuple[str, ...]
    envelopes: dict[str, Envelope]
    """For `tcp` and `serial`, if they have one. Where a protocol names only one of them, both have its."""
    port: int | None
    any_reply_port: bool
    """Over UDP, a server may answer from another port, with which the client then goes on."""
    phases: tuple[str, ...]
    after_tls: dict[str, str]
    """For each phase that is a TLS handshake, and so has no messages: the phase that follows inside TLS."""
    variables: list[Variable]
    """A connection's state is a row of integers: the index of the client's phase, that of the server's, and
    these. It starts as 0, 0 and their defaults. A frame is read in the phase of the side that sent it."""
    late_states: list[tuple[int, ...]]
    """Those to try where a connection's start was missed. Each stands for all that read frames alike."""
    declarations: list[Enumeration | Record | OneOf]
    messages: list[MessagePlan]
    dispatch: dict[tuple[Origin, str | None], Dispatch]
    """For each origin and phase, the first phase first. The phase is None if the protocol has none."""
    procedures: list[Procedure]
    postponed: list[Procedure]
    """Of a plan that is only an outline: the messages' own, which have no bodies yet and are not among
    `procedures`. Only the Python back end takes an outline."""
    has_index: bool
    """Some writer has a NewIndex."""
    is_traced: bool
    members: list[TracedMember]
    """Of a traced plan: those that its spans name. It grows as postponed procedures get their bodies."""

    def sent_by(self, origin: Origin) -> list[MessagePlan]:
        return [message for message in self.messages if message.origin == origin]
