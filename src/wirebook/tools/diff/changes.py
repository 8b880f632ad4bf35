"""What a comparison finds."""

import enum
from dataclasses import dataclass, field

from wirebook.description.model import Node
from wirebook.layout.protocol import Layout, Message
from wirebook.layout.types import Names, Struct, Union


class Impact(enum.StrEnum):
    """How much a change matters, the gravest first."""

    WIRE = "wire"
    API = "api"
    ADDITION = "addition"
    PROSE = "prose"


class Cause(enum.Enum):
    """Where a difference in a member may have been written, other than in the member."""

    MEMBER = enum.auto()
    TYPE = enum.auto()
    ORDER = enum.auto()
    """Its type, or the protocol's byte or bit order."""
    PIN = enum.auto()
    NAME = enum.auto()
    """A rename, unless a member elsewhere has made the opposite one."""


@dataclass(frozen=True)
class Finding:
    """One difference, before it is traced to the declaration that causes it."""

    kind: Impact
    text: str
    member: str = ""
    old: Node | None = None
    new: Node | None = None
    cause: Cause = Cause.MEMBER
    widens: bool = False
    """NEW reads frames that OLD refused, so it may take them from a later message."""


class AtEnd(enum.IntEnum):
    """Whether something is last in its frame or size. Only there can a member be added unnoticed."""

    NEVER = 0
    SOMETIMES = 1
    ALWAYS = 2


@dataclass(frozen=True)
class TypePair:
    """Two declared types that are still to be compared, and the member that has them."""

    old: Struct | Union | Names
    new: Struct | Union | Names
    at_end: AtEnd = AtEnd.NEVER
    member: str = ""


@dataclass(frozen=True)
class Subject:
    """A declaration, a section or the protocol, on either side."""

    old: Node | None
    new: Node | None
    origin: str = ""

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node
        return node

    @property
    def tag(self) -> str:
        return "section" if self.node.tag in ("h2", "h3") else self.node.tag

    @property
    def name(self) -> str:
        if self.tag == "section":
            return " ".join(self.node.text.split())
        return self.node.name or self.node.attributes.get("phase", "")

    @property
    def title(self) -> str:
        origin = self.origin if self.origin != "both" else "client and server"
        return " ".join(filter(None, [origin, self.tag, self.name]))


@dataclass(frozen=True)
class Passage:
    """Prose that differs, as paragraphs."""

    about: str
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass
class Change:
    kind: Impact
    subject: Subject
    member: str
    text: str
    old: Node | None = None
    new: Node | None = None
    """The elements that differ, where they are narrower than the subject."""
    messages: list[Message] = field(default_factory=list)
    """Those that it reaches."""
    passages: list[Passage] = field(default_factory=list)


@dataclass
class Report:
    old: Layout
    new: Layout
    changes: list[Change]
    """By kind, then in the order of the descriptions."""
    partners: dict[Node, Node]
    """For members, cases and values of NEW: what they were in OLD."""
    subjects: dict[Message, Subject]
    """For each message of NEW that OLD has too."""

    def of_kind(self, kind: Impact) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def breaks_wire(self) -> bool:
        return bool(self.of_kind(Impact.WIRE))


def became(what: str, old: object, new: object) -> str:
    return f"{what} {'none' if old is None else old} → {'none' if new is None else new}".strip()
