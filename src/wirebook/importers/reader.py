"""Bytes to the model, in whichever format they are."""

from wirebook.description.borrowing import taken_from
from wirebook.description.faults import Faults
from wirebook.description.grammar import LANGUAGE_VERSION, check_grammar
from wirebook.description.includes import Includes
from wirebook.description.markup import parse
from wirebook.description.model import MAX_DESCRIPTION_SIZE, Description, Node, Position
from wirebook.importers import dbc, dialect_2004, mavlink


def read_description(data: bytes, file: str, includes: Includes | None = None) -> tuple[Description, Faults]:
    """The model and its faults so far. Raises DescriptionError if there is no model to go on with."""
    faults, includes = Faults(file), includes or Includes(None)
    description = _read(data, file, includes, faults)
    _include(description, description.root, includes, faults)
    return description, faults


def _read(data: bytes, file: str, includes: Includes, faults: Faults) -> Description:
    if len(data) > MAX_DESCRIPTION_SIZE:
        limit = f"{MAX_DESCRIPTION_SIZE // 2**20} MiB"
        raise faults.fatal(Position(file), f"the file is larger than {limit}", "is it a description?")
    description = _translated(data, file, includes, faults)
    root = description.root
    if (version := root.attributes.get("language", LANGUAGE_VERSION).strip()) != LANGUAGE_VERSION:
        hint = f"this Wirebook reads version {LANGUAGE_VERSION}; a newer one may read yours"
        raise faults.fatal(root, f"the description is in language version {version!r:.20}", hint)
    check_grammar(root, faults)
    return description


def _translated(data: bytes, file: str, includes: Includes, faults: Faults) -> Description:
    if dbc.is_dbc(data, file):
        return dbc.translate(data, file, faults)
    root, notices = parse(data, file, faults)
    match root.tag:
        case "protocol":
            return Description(root, notices)
        case "html":
            return dialect_2004.translate(root, notices, faults)
        case "mavlink":
            return mavlink.translate(root, notices, includes, faults)
    raise faults.fatal(root, f"the root element is <{root.tag}>", "a description starts with <protocol>")


def _include(whole: Description, root: Node, includes: Includes, faults: Faults) -> None:
    """Puts in the place of each <include> what that file's root holds."""
    content: list[Node | str] = []
    for item in root.content:
        if not (isinstance(item, Node) and item.tag == "include"):
            content.append(item)
            continue
        with includes.reading(item.attributes["file"], item, faults) as file:
            if file:
                part = _read(file.data, file.name, includes, faults)
                if part.imported_from:
                    raise faults.fatal(item, f"{file.name} is in another format", "convert it first")
                _check_orders(whole.root, part.root, faults)
                _include(whole, part.root, includes, faults)
                content += taken_from(part.root, item, faults)
                whole.notices += [notice for notice in part.notices if notice not in whole.notices]
    root.content = content


def _check_orders(first: Node, included: Node, faults: Faults) -> None:
    """The first file's orders hold everywhere, so a file that states others would change its meaning."""

    def orders(given: dict[str, str]) -> tuple[str, str]:
        bytes = given.get("byte-order", "big")
        return bytes, given.get("bit-order", "high" if bytes == "big" else "low")

    stated = (
        included.attributes if "byte-order" in included.attributes else first.attributes | included.attributes
    )
    if orders(stated) != orders(first.attributes):
        problem = f"its byte or bit order differs from that of {first.position.file}"
        faults.error(included, problem, "leave it out here, and state it on this file's types and members")
