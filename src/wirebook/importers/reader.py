"""Bytes to the model, in whichever format they are."""

from collections.abc import Callable

from wirebook.description.faults import Faults
from wirebook.description.grammar import LANGUAGE_VERSION, check_grammar
from wirebook.description.markup import parse
from wirebook.description.model import Description, Node, Position
from wirebook.importers import dialect_2004

MAX_DESCRIPTION_SIZE = 2 * 1024 * 1024

# By the document's root element. Each is given that element, and the comments that head the file.
_READERS: dict[str, Callable[[Node, list[str], Faults], Description]] = {
    "protocol": lambda root, notices, _: Description(root, notices),
    "html": dialect_2004.translate,
}


def read_description(data: bytes, file: str) -> tuple[Description, Faults]:
    """The model and its faults so far. Raises DescriptionError if there is no model to go on with."""
    faults = Faults(file)
    if len(data) > MAX_DESCRIPTION_SIZE:
        limit = f"{MAX_DESCRIPTION_SIZE // 2**20} MiB"
        raise faults.fatal(Position(file), f"the file is larger than {limit}", "is it a description?")
    root, notices = parse(data, file, faults)
    if root.tag not in _READERS:
        raise faults.fatal(root, f"the root element is <{root.tag}>", "a description starts with <protocol>")
    description = _READERS[root.tag](root, notices, faults)
    if (version := description.root.attributes.get("language", LANGUAGE_VERSION).strip()) != LANGUAGE_VERSION:
        hint = f"this Wirebook reads version {LANGUAGE_VERSION}; a newer one may read yours"
        raise faults.fatal(root, f"the description is in language version {version!r:.20}", hint)
    check_grammar(description.root, faults)
    return description, faults
