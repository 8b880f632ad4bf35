"""A whole dialect: its files, and the frame around its messages."""

import re
from collections.abc import Iterator
from pathlib import Path

from wirebook.description.faults import Faults
from wirebook.description.includes import Includes
from wirebook.description.markup import parse
from wirebook.description.model import Description, Node
from wirebook.importers.mavlink.enums import Enums
from wirebook.importers.mavlink.messages import translate_message
from wirebook.importers.supplied import supplied
from wirebook.runtime.typed_text import did_you_mean

_SECTIONS = ("include", "version", "dialect", "enums", "messages")
_EXPRESSIONS = ("name", "guard", "coded-if")


def translate(top: Node, notices: list[str], includes: Includes, faults: Faults) -> Description:
    files = list(_files(top, includes, faults))
    root = supplied(Path(__file__).with_name("frame.xml"), top.position.file)
    name = Path(top.position.file).stem
    root.position = top.position
    root.attributes |= {"name": name, "title": f"MAVLink: {name}"}
    # A file's own version counts, or else that of the first file that it draws on.
    versions = [node.text.strip() for file in (top, *files) for node in file.children("version")]
    if versions:
        root.attributes["revision"] = versions[0]
    sent = {file: list(_items(file, "message", faults)) for file in files}
    fields = [field for each in sent.values() for message in each for field in message.children("field")]
    _make_way(root.children("frame")[0], {field.name.strip() for field in fields})
    enums = Enums([node for file in files for node in _items(file, "enum", faults)], fields, faults)
    taken: dict[str, Node] = {}
    for file, messages in sent.items():
        if messages:
            root.content.append(Node("h2", content=[f"Messages of {Path(file.position.file).name}"]))
        for message in messages:
            if new := translate_message(message, enums, versions[0] if versions else None, faults):
                if (first := taken.setdefault(new.attributes["id"], new)) is not new:
                    hint = f"{first.name} has it, on {first.place_seen_from(new)}"
                    faults.error(new, f"the id of {new.name} is taken", hint)
                else:
                    root.content.append(new)
    if declared := enums.declarations():
        root.content += [Node("h2", content=["Enums"]), *declared]
    return Description(root, notices, "MAVLink XML", lenient=True)


def _files(root: Node, includes: Includes, faults: Faults) -> Iterator[Node]:
    """The root of each file once, after those that it includes."""
    for node in root.content:
        if isinstance(node, Node) and node.tag not in _SECTIONS:
            faults.warning(node, f"<{node.tag}> is ignored", did_you_mean(node.tag, _SECTIONS))
    for node in root.children("include"):
        with includes.reading(node.text.strip(), node, faults) as file:
            if file:
                inner, _ = parse(file.data, file.name, faults)
                if inner.tag != "mavlink":
                    raise faults.fatal(node, f"{file.name} is no MAVLink file", "its root must be <mavlink>")
                yield from _files(inner, includes, faults)
    yield root


def _items(root: Node, tag: str, faults: Faults) -> Iterator[Node]:
    for section in root.children(f"{tag}s"):
        for node in section.content:
            if isinstance(node, Node) and node.tag == tag:
                yield node
            elif isinstance(node, Node):
                faults.warning(node, f"<{node.tag}> is ignored", f"<{tag}s> holds only <{tag}>")


def _make_way(frame: Node, taken: set[str]) -> None:
    """Messages carry the frame's fields beside their own, which keep their names."""
    for member in frame.children("member"):
        old = new = member.name
        while new in taken and member.attributes.keys().isdisjoint(("size-of", "checksum-of", "selects")):
            new = f"packet_{new}"
        for node in frame.children("member", "body"):
            for key in filter(node.attributes.__contains__, _EXPRESSIONS):
                node.attributes[key] = re.sub(rf"\b{old}\b", new, node.attributes[key])
