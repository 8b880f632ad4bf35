"""The model: what the author wrote, as a tree with prose and line numbers, whichever dialect it was in."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wirebook.runtime.message import ORIGINS, Origin

BLOCK_TAGS = frozenset(["p", "h2", "h3", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr"])
PROSE_TAGS = BLOCK_TAGS | {"em", "strong", "b", "i", "code", "tt", "sub", "sup", "br", "a", "th", "td", "ref"}


@dataclass(eq=False)
class Node:
    """An element. Its line is 0 if a reader supplied it."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    content: list["Node | str"] = field(default_factory=list)
    line: int = 0
    shared_name: str | None = None
    """For a message of the 2004 dialect: the name that it shares with others, when `name` had to differ."""
    is_damaged: bool = False
    """Something faulty in it was dropped, so further complaints would mislead."""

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
    return [origin for origin in ORIGINS if node.attributes.get("origin", "both") in ("both", origin)]


@dataclass(eq=False)
class Description:
    root: Node
    """Always a `protocol` element of our own language."""
    file: str
    lines: list[str]
    notices: list[str]
    """The comments that head the file, where copyright and licence usually stand."""
    is_2004: bool = False
