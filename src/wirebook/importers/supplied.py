"""What an importer adds to a format: the parts that its files take for granted, such as the frame."""

from pathlib import Path

from wirebook.description.faults import Faults
from wirebook.description.markup import parse
from wirebook.description.model import Node, Position


def supplied(path: Path, file: str) -> Node:
    """The root of one of our own files. Its nodes belong to the user's `file`, at no line."""
    root, _ = parse(path.read_bytes(), path.name, Faults(path.name))
    for node in (root, *root.descendants()):
        node.position = Position(file)
    return root
