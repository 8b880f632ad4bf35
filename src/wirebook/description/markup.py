"""XML to nodes. Nothing is fetched, and no entity is expanded."""

from xml.parsers import expat

from wirebook.description.faults import Faults
from wirebook.description.model import Node, Position

MAX_ELEMENT_DEPTH = 64

_ESCAPES = "write < as &lt; and & as &amp;, also inside attributes"
_HINTS = {
    expat.errors.XML_ERROR_TAG_MISMATCH: "an element before this one is not closed; an empty one ends in />",
    expat.errors.XML_ERROR_NO_ELEMENTS: "a description is one <protocol> element, closed by </protocol>",
    expat.errors.XML_ERROR_DUPLICATE_ATTRIBUTE: "give each attribute once",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: "write the character itself, or its number, as in &#160;",
    expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "everything goes inside the one <protocol> element",
}


def parse(data: bytes, file: str, faults: Faults) -> tuple[Node, list[str]]:
    """The root element, and the comments before it or in an HTML head. Raises DescriptionError."""
    faults.add_file(file, data.decode("utf-8-sig", "replace"))
    # XML allows nothing before its declaration, but people leave empty lines there.
    content = data.removeprefix(b"\xef\xbb\xbf")
    stripped = content.lstrip()
    skipped = content[: len(content) - len(stripped)].count(b"\n")
    parser = expat.ParserCreate()
    parser.buffer_text = True
    open_nodes, notices = [Node("")], []

    def here() -> Position:
        return Position(file, parser.CurrentLineNumber + skipped)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_nodes) > MAX_ELEMENT_DEPTH:
            raise faults.fatal(here(), f"elements nest deeper than {MAX_ELEMENT_DEPTH}", "close some")
        node = Node(tag.lower(), position=here())
        for name, value in attributes.items():
            if name.lower() in node.attributes:
                faults.error(node, f"the attribute {name!r} is given twice", "give each attribute once")
            node.attributes[name.lower()] = value
        open_nodes[-1].content.append(node)
        open_nodes.append(node)

    def comment(text: str) -> None:
        if open_nodes[-1].tag == "head" or not open_nodes[0].content:
            notices.append(text)

    def refuse(*_: object) -> None:
        raise faults.fatal(here(), "entities are not expanded", "write the text out; name a <type> to reuse")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_nodes.pop()
    parser.CharacterDataHandler = lambda text: open_nodes[-1].content.append(text)
    parser.CommentHandler = comment
    parser.EntityDeclHandler = parser.SkippedEntityHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(stripped, True)
    except expat.ExpatError as error:
        reason = expat.errors.messages[error.code]
        hint = _HINTS.get(reason, f"{_ESCAPES}; put values in plain quotes; save the file as UTF-8")
        message = f"the XML is broken at column {error.offset + 1}: {reason}"
        raise faults.fatal(Position(file, error.lineno + skipped), message, hint) from None
    except (LookupError, ValueError):
        message = "the declared encoding cannot be read"
        raise faults.fatal(Position(file, 1), message, "save the file as UTF-8") from None
    (root,) = open_nodes[0].content
    assert isinstance(root, Node)
    return root, notices
