"""What every step of lowering shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wirebook.description.faults import Faults
from wirebook.description.model import Node
from wirebook.layout.protocol import DeclaredVariable
from wirebook.layout.types import Field, Int, Names, Struct, Union

PLACEHOLDER = Int(8)
"""Stands for a type that could not be lowered, so that the other members can still be checked."""


class Mistake(Exception):
    """A fault, raised where it is found and recorded where lowering can go on."""

    def __init__(self, message: str, hint: str, node: Node | None = None) -> None:
        self.message, self.hint, self.node = message, hint, node


@dataclass
class Context:
    """What lowering has found so far."""

    faults: Faults
    root: Node
    lenient: bool
    nodes: dict[str, Node] = field(default_factory=dict)
    """Declarations of every kind, by name."""
    names: dict[str, Names] = field(default_factory=dict)
    compounds: dict[str, Struct | Union] = field(default_factory=dict)
    headers: dict[str, list[Field]] = field(default_factory=dict)
    """The members that stand before the body in some frame."""
    ids_in_bodies: set[Node] = field(default_factory=set)
    """The members that frames have in their <body>."""
    variables: dict[str, DeclaredVariable] = field(default_factory=dict)
    deferred: list[tuple[Node, Struct, Callable[[], None]]] = field(default_factory=list)
    """Checks that must wait until every struct has its members."""

    @contextmanager
    def recording(self, node: Node, owner: Struct | Union | None = None) -> Iterator[None]:
        """Record a Mistake raised inside as a fault at `node`, mark `owner` as faulty, and go on."""
        try:
            yield
        except Mistake as mistake:
            self.error(mistake.node or node, owner, mistake.message, mistake.hint)

    def error(self, node: Node, owner: Struct | Union | None, message: str, hint: str) -> None:
        if owner:
            owner.faulty = True
        # What is wrong with a damaged element may only be what the grammar dropped from it.
        if not node.is_damaged or node.tag not in ("member", "type", "padding"):
            self.faults.error(node, message, hint)

    def distinct(self, nodes: list[Node], owner: Struct | Union | None = None) -> dict[str, Node]:
        """The nodes by name, reporting those whose name is taken."""
        by_name: dict[str, Node] = {}
        for node in nodes:
            if (first := by_name.setdefault(node.name, node)) is not node:
                hint = f"{first.place_seen_from(node)} has it first"
                self.error(node, owner, f"the name {node.name!r} is taken", hint)
        return by_name


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
