"""A whole DBC file: its messages, in SocketCAN's frame."""

import re
from pathlib import Path

from wirebook.description.faults import Faults
from wirebook.description.legacy_text import decoded
from wirebook.description.model import Description, Node, Position
from wirebook.importers.dbc.names import Names, tidy
from wirebook.importers.dbc.parser import CanMessage, Parser
from wirebook.importers.dbc.signals import members_of
from wirebook.importers.dbc.statements import statements
from wirebook.importers.dbc.tables import Enums
from wirebook.importers.supplied import supplied
from wirebook.runtime.net.can import EXTENDED, FD_SIZES, MAX_EXTENDED_ID, MAX_STANDARD_ID

_START = re.compile(rb"(\xef\xbb\xbf)?\s*(VERSION|NS_|BS_|BU_|BO_|CM_)\b")
_SPARE_SIGNALS = "VECTOR__INDEPENDENT_SIG_MSG"
"""No message, but where an editor keeps the signals that are in none."""


def is_dbc(data: bytes, file: str) -> bool:
    return file.lower().endswith(".dbc") or bool(_START.match(data))


def translate(data: bytes, file: str, faults: Faults) -> Description:
    faults.add_file(file, text := decoded(data))
    found = Parser(list(statements(text, file)), faults)
    by_id: dict[int, CanMessage] = {}
    for message in found.messages:
        if message.name != _SPARE_SIGNALS and (id := _id(message, faults)) is not None:
            if earlier := by_id.pop(id, None):
                hint = f"{message.name:.60}, on line {message.position.line}, takes its place"
                faults.warning(earlier.position, f"the id of {earlier.name:.60} is given again", hint)
            by_id[id] = message
    if not by_id:
        raise faults.fatal(
            Position(file), "the file describes no message", "one starts like BO_ 100 Name: 8 Node"
        )
    root, name = supplied(Path(__file__).with_name("frame.xml"), file), tidy(Path(file).stem) or "can"
    root.position = Position(file, 1)
    root.attributes |= {"name": name} | ({"revision": tidy(found.version)} if tidy(found.version) else {})
    about = [*found.comments, *(f"{node}: {comment}" for node, comment in found.node_comments.items())]
    root.content[:0] = [Node("p", content=[text]) for text in about]
    enums, names = Enums(found.tables, by_id.values(), faults), Names()
    root.content.append(Node("h2", content=["Messages"]))
    root.content += [_message(id, message, names, enums, faults) for id, message in sorted(by_id.items())]
    if enums.declared:
        root.content += [Node("h2", content=["Value tables"]), *enums.declared.values()]
    return Description(root, [], "a DBC file", lenient=True)


def _id(message: CanMessage, faults: Faults) -> int | None:
    """None if no frame could be this message."""
    id, name = message.id, f"{message.name:.60}"
    if not 0 <= message.size <= FD_SIZES[-1]:
        faults.warning(
            message.position, f"{name} has {message.size} bytes", "no frame has, so it is left out"
        )
        return None
    if id < 0 or id & ~EXTENDED > MAX_EXTENDED_ID:
        faults.warning(message.position, f"the id of {name} has over 29 bits", "the message is left out")
        return None
    if MAX_STANDARD_ID < id < EXTENDED:
        hint = f"it is read as an extended one, which is written {id | EXTENDED}"
        faults.warning(message.position, f"the id of {name} has over 11 bits", hint)
        return id | EXTENDED
    return id


def _message(id: int, message: CanMessage, names: Names, enums: Enums, faults: Faults) -> Node:
    wish = message.attributes.get("SystemMessageLongSymbol") or message.name
    if (name := names.claim(wish)) != wish:
        faults.warning(message.position, f"the name {wish!r:.60} is taken", f"it is called {name}")
    notes = [f"Sent by {', '.join(message.senders)}."] * bool(message.senders)
    if (cycle := message.attributes.get("GenMsgCycleTime", "0")) != "0":
        notes.append(f"Every {cycle} ms.")
    new = Node("message", {"name": name, "origin": "both", "shared": "true", "id": hex(id)})
    new.position = message.position
    new.content += [Node("p", content=[text]) for text in (message.comment.strip(), " ".join(notes)) if text]
    new.content += (members := members_of(message, enums, faults))
    # CAN FD rounds a size up, and senders fill their frames.
    rest = {"size": "remaining"} | ({"to": str(message.size)} if message.size and not members else {})
    new.content.append(Node("padding", rest, position=message.position))
    return new
