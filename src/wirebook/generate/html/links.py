"""Anchors, and what links to what. An anchor comes from names alone, so it outlasts other edits."""

import re
from collections import defaultdict
from dataclasses import dataclass

from wirebook.description.model import Node, origins_of
from wirebook.layout.protocol import Layout, Message
from wirebook.layout.types import Names
from wirebook.runtime.message import ORIGINS, Origin

_TYPE_ATTRIBUTES = ("type", "prefix", "count-prefix")


@dataclass(frozen=True)
class Link:
    anchor: str
    text: str


def escaped(name: str) -> str:
    """Different names stay different, and none holds the dot that joins them."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"~{ord(found[0]):x}~", name)


def inner_anchor(holder: str, name: str) -> str:
    return f"{holder}.{escaped(name)}"


class Links:
    def __init__(self, layout: Layout) -> None:
        self.messages: dict[Node, list[Message]] = defaultdict(list)
        self._named: dict[tuple[Origin, str], Node] = {}
        for message in layout.messages:
            self.messages[message.source].append(message)
            self._named[message.origin, message.key] = message.source
        self._types = {name: declared.source for name, declared in layout.declarations.items()}
        self.anchors = {node: [f"type-{escaped(name)}"] for name, node in self._types.items()}
        """A message that goes both ways has one for each origin."""
        for node, messages in self.messages.items():
            self.anchors[node] = [f"{message.origin}-{escaped(message.key)}" for message in messages]
        root, taken = layout.description.root, dict[str, int]()
        for node in root.children("phase", "variable", "frame", "envelope", "h2", "h3"):
            wish = _wish(node)
            taken[wish] = taken.get(wish, 0) + 1
            self.anchors[node] = [wish if taken[wish] == 1 else f"{wish}~{taken[wish]}"]
        self._by_name: dict[str, str] = {}
        for node in (*self._types.values(), *self.messages):
            self._by_name.setdefault(node.name, self.anchors[node][0])
        for name, declared in layout.declarations.items():
            for value in declared.values if isinstance(declared, Names) else ():
                self._by_name.setdefault(value, inner_anchor(self.to_type(name).anchor, value))
        self.replies: dict[Node, dict[Node, None]] = defaultdict(dict)
        self.requests: dict[Node, dict[Node, None]] = defaultdict(dict)
        self.users: dict[Node, dict[Node, None]] = defaultdict(dict)
        for holder in root.children("type", "enum", "set", "struct", "union", "frame", "variable", "message"):
            if holder in self.anchors:
                self._follow(holder)

    def of_message(self, origin: Origin, key: str) -> str:
        """The anchor of its article."""
        return self.anchors[self._named[origin, key]][0]

    def of_name(self, name: str) -> str | None:
        """The anchor of the first type, message or value with this name."""
        return self._by_name.get(name)

    def _follow(self, holder: Node) -> None:
        for node in (holder, *holder.descendants()):
            if node.tag != "ref":
                for attribute in ("tag",) if node.tag == "union" else _TYPE_ATTRIBUTES:
                    if used := self._types.get(node.attributes.get(attribute, "")):
                        self.users[used][holder] = None
            elif (
                "reply" in node.attributes
                and holder.tag == "message"
                and (reply := self.target(node, holder))
            ):
                self.replies[holder][reply] = self.requests[reply][holder] = None

    def target(self, ref: Node, holder: Node) -> Node | None:
        """What a `<ref>` names, where it stands in the prose of `holder`."""
        if "type" in ref.attributes:
            return self._types.get(ref.attributes["type"])
        origins = origins_of(ref)
        if holder.tag == "message" and len(own := origins_of(holder)) == 1:
            # A name that both sides use means the other side's message, not this one.
            origins.sort(key=lambda origin: origin in own)
        name = ref.attributes.get("reply") or ref.attributes.get("message", "")
        return next(filter(None, (self._named.get((origin, name)) for origin in origins)), None)

    def is_ambiguous(self, node: Node) -> bool:
        """Whether it is a message, and the other side has another of its name."""
        return node.tag == "message" and any(
            self._named.get((side, node.name), node) is not node for side in ORIGINS
        )

    def to(self, node: Node) -> Link:
        return Link(self.anchors[node][0], node.name or node.tag)

    def to_type(self, name: str) -> Link:
        """Without an anchor, if the type is built in."""
        return self.to(self._types[name]) if name in self._types else Link("", name.lower())


def _wish(node: Node) -> str:
    if node.tag in ("phase", "variable"):
        return f"{node.tag}-{escaped(node.name)}"
    if node.tag == "envelope":
        words = ["envelope", node.attributes.get("transport", "")]
    elif node.tag == "frame":
        words = ["frame", node.attributes.get("origin", ""), node.attributes.get("phase", "")]
    else:
        words = ["section", node.text[:100]]
    return escaped("-".join(re.findall(r"\w+", " ".join(words).lower())))
