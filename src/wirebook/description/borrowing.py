"""What an `<include>` takes of its file: all, or some messages to put in another frame."""

from wirebook.description.faults import Faults
from wirebook.description.model import Node, origins_of
from wirebook.runtime.typed_text import did_you_mean

_TYPES = ("type", "enum", "set", "struct", "union")


def taken_from(root: Node, include: Node, faults: Faults) -> list[Node | str]:
    """An example is a whole frame, so borrowed messages lose theirs, and get those inside the include."""
    if "messages" not in include.attributes:
        for example in include.children("example"):
            faults.error(example, "this include takes no examples", 'list what it borrows in messages="…"')
        return root.content
    names = [name.strip() for name in include.attributes["messages"].split(",") if name.strip()]
    offered = [message.name for message in root.children("message")]
    for name in names:
        if name not in offered:
            faults.error(include, f"the file has no message {name!r:.60}", did_you_mean(name, offered))
    messages = [message for message in root.children("message") if message.name in names]
    for message in messages:
        message.content = [each for each in message.content if isinstance(each, str) or each.tag != "example"]
    for example in include.children("example"):
        name, origins = example.attributes.pop("message", ""), set(origins_of(example))
        shown = [each for each in messages if each.name == name and origins & set(origins_of(each))]
        if len(shown) == 1:
            shown[0].content.append(example)
        else:
            hint = 'name one with message="…", and with an origin if both sides have that name'
            faults.error(example, "the example must show one of the borrowed messages", hint)
    return [node for node in root.children(*_TYPES, "message") if node.tag != "message" or node in messages]
