"""The model: what the author wrote, as a tree with prose and positions, whichever format it was in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wirebook.runtime.message import ORIGINS, Origin

MAX_DESCRIPTION_SIZE = 8 * 1024 * 1024

BLOCK_TAGS = frozenset(["p", "h2", "h3", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr"])
PROSE_TAGS = BLOCK_TAGS | {"em", "strong", "b", "i", "code", "tt", "sub", "sup", "br", "a", "th", "td", "ref"}


class Position(NamedTuple):
    file: str
    line: int = 0
    """0 for the file as a whole."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


NOWHERE = Position("")


@dataclass(eq=False)
class Node:
    """An element. If no file holds it, because Wirebook supplied it, its line is 0."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    content: list["Node | str"] = field(default_factory=list)
    position: Position = NOWHERE
    shared_name: str | None = None
    """For a message: its name in JSON, where its source gives several messages that name."""
    is_damaged: bool = False
    """Something faulty in it was dropped, so further complaints would mislead."""

    @property
    def line(self) -> int:
        return self.position.line

    def place_seen_from(self, other: "Node") -> str:
        """For a fault at `other`: "line 7", or "common.xml:7" if this is in another file."""
        return f"line {self.line}" if self.position.file == other.position.file else str(self.position)

    @property
    def name(self) -> str:
        return self.attributes.get("name", "")

    @property
    def is_guess(self) -> bool:
        return self.attributes.get("guess") == "true"

    def children(self, *tags: str) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node) and item.tag in tags]

    def descendants(self) -> Iterator["Node"]:
        for item in self.content:
            if isinstance(item, Node):
                yield item
                yield from item.descendants()

    @property
    def prose(self) -> list["Node | str"]:
        """The text and markup that belong to this element, without the declarations in it."""
        return [item for item in self.content if isinstance(item, str) or item.tag in PROSE_TAGS]

    @property
    def text(self) -> str:
        """The prose's characters as written, without markup."""
        if self.tag == "ref" and not self.content:
            return next((self.attributes[key] for key in REF_TARGETS if key in self.attributes), "")
        return "".join(item if isinstance(item, str) else item.text for item in self.prose)

    @property
    def paragraphs(self) -> list[str]:
        """The prose as plain paragraphs, with white space folded."""
        found, running = [], ""
        for item in self.content:
            if isinstance(item, str):
                running += item
            elif item.tag in PROSE_TAGS - BLOCK_TAGS:
                running += f" {item.text} " if item.tag in ("br", "th", "td") else item.text
            else:
                found += [running, *(item.paragraphs if item.tag in BLOCK_TAGS else [])]
                running = ""
        return [" ".join(words) for text in (*found, running) if (words := text.split())]


REF_TARGETS = ("message", "reply", "type")


def origins_of(node: Node) -> list[Origin]:
    """The sides that a message, frame, example or link is for."""
    return [origin for origin in ORIGINS if node.attributes.get("origin", "both") in ("both", origin)]


@dataclass(eq=False)
class Description:
    root: Node
    """Always a `protocol` element of our own language."""
    notices: list[str]
    """The comments that head the file, where copyright and licence usually stand."""
    imported_from: str | None = None
    """The foreign format in words, for `convert` to tell."""
    lenient: bool = False
    """Its users cannot mend it, so a fault that leaves the meaning of the bytes clear is only a warning."""
    transform: str | None = None
    """What its connections do to their bytes, as `module:Class`. That names code, so no file can say it."""

    @property
    def file(self) -> str:
        return self.root.position.file
