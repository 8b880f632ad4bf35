"""Which elements and attributes there are. The checker and the XSD both come from this table."""

from dataclasses import dataclass

from wirebook.description.faults import Faults
from wirebook.description.model import PROSE_TAGS, Node
from wirebook.runtime.typed_text import did_you_mean

LANGUAGE_VERSION = "1"
MAX_NAME_LENGTH = 100
CODE_PAGES = (
    *(f"windows-{number}" for number in range(1250, 1259)),
    *(f"iso-8859-{number}" for number in range(2, 17) if number != 12),
    *("cp037", "cp437", "cp500", "cp850", "cp852", "cp866", "cp874", "koi8-r", "koi8-u", "mac-roman"),
)
TEXT_ENCODINGS = ("utf-8", "ascii", "latin-1", "utf-16le", "utf-16be", "utf-32le", "utf-32be", *CODE_PAGES)
_OTHER_SPELLINGS = {"iso88591": "latin1", **{f"cp{n}": f"windows{n}" for n in range(1250, 1259)}}


@dataclass(frozen=True)
class Attribute:
    help: str
    choices: tuple[str, ...] = ()
    required: bool = False


@dataclass(frozen=True)
class Element:
    help: str
    attributes: dict[str, Attribute]
    children: tuple[str, ...] = ()


_YES_NO = ("true", "false")
_NAME = {"name": Attribute("Its name.", required=True)}
_TYPE = {"type": Attribute("A built-in type such as u16, text or bytes, or a declared one.", required=True)}
_NAMES_TYPE = {"type": Attribute("An integer type. Without one, it only lists constants.")}
_GUESS = {"guess": Attribute("Marks it as a guess in the reference.", _YES_NO)}
_GUARD = {"guard": Attribute("It applies only if this expression is not zero.")}
_WORD = {"word": Attribute("Starts a word of this many bits, in the byte order, that bit fields share.")}
_ORIGINS = ("client", "server", "both")
_ORDERS = {
    "byte-order": Attribute("The order of a number's bytes.", ("big", "little")),
    "bit-order": Attribute("The end that bit fields are packed from.", ("high", "low")),
}
_NUMBER = _ORDERS | {
    "encoding": Attribute("How integers or text are written.", ("varint", "zigzag", "bcd", *TEXT_ENCODINGS)),
    "display": Attribute("How it is shown.", ("hex", "char", "ipv4", "ipv6", "mac", "uuid", "time")),
}
QUANTITY = {
    "multiplier": Attribute("Fixed point: the wire holds the value times this."),
    "scale": Attribute("The value is the number on the wire times this, such as 0.05, 1e-7 or 1/3."),
    "offset": Attribute("Added to the value, after any scale."),
    "round": Attribute("Lets an encoder write the nearest step of a scale.", _YES_NO),
    "unit": Attribute("A physical unit, such as km/h. With size-of: the bytes that count as one."),
}
CODING = {
    "coding": Attribute("What is done to its bytes.", ("zlib", "deflate", "xor", "zeros")),
    "coded-if": Attribute("The coding applies only if this expression is not zero."),
    "key": Attribute("With xor: the earlier member of bytes that is the key."),
    "plain-size": Attribute("The integer type of a size before compression, which is 0 if there is none."),
    "threshold": Attribute("With plain-size: fewer bytes than this expression are not compressed."),
    "max-plain-size": Attribute("The most bytes that it may inflate to."),
}
POINTER = {
    "pointer": Attribute("With until: the integer type of a pointer to where the list goes on."),
    "pointer-mark": Attribute("The high bits that make it a pointer, such as 0xc000."),
    "max-full-size": Attribute("The most bytes that the list would take without pointers."),
    "compress": Attribute("Whether pointers are written as well as read.", _YES_NO),
}
FACETS = _NUMBER | {
    "escapes": Attribute("Values that say a wider integer follows, such as 126: u16, 127: u64."),
    "word-order": Attribute("The order of a number's 16-bit words, if not its bytes'.", ("big", "little")),
    **QUANTITY,
    "epoch": Attribute("Shows it as a time, in seconds since this date, such as 1900-01-01."),
    "invalid": Attribute("What becomes of bytes that are no valid text.", ("refuse", "keep")),
    "min": Attribute("The least value on the wire."),
    "max": Attribute("The greatest value on the wire."),
    "terminator": Attribute("The code units that end it, such as 0 or 13, 10."),
    "at-end": Attribute("The terminator, when nothing follows.", ("required", "optional", "omitted")),
    "pad": Attribute("The code unit that fills a slot of constant size, or none."),
    "min-size": Attribute("The fewest bytes of content."),
    "max-size": Attribute("The most bytes of content."),
    "size": Attribute("Its size in bytes: an expression."),
    "prefix": Attribute("The integer type of a byte size that goes before it."),
    "null": Attribute("The prefix value that means None."),
    "secret": Attribute("Hides it in traces and decoded captures.", _YES_NO),
}
REPEATS = ("count", "count-prefix", "until", "repeat", "last", "while")
"""Each makes a list, and says where it ends."""
_LIST = POINTER | {
    "count": Attribute("Makes it a list of this many items: an expression."),
    "count-prefix": Attribute("Makes it a list, counted by an integer of this type before it."),
    "until": Attribute("Makes it a list, ended by these bytes."),
    "repeat": Attribute("Makes it a list that runs to the end.", ("rest",)),
    "last": Attribute("Makes it a list, ended by the first item for which this holds, such as item.bottom."),
    "while": Attribute("Makes it a list, which has another item for as long as this holds."),
    "min-count": Attribute("The fewest items."),
    "max-count": Attribute("The most items."),
}
_MEMBER = (
    CODING
    | _LIST
    | {
        "default": Attribute("The value used when none is given."),
        "constant": Attribute("The only value allowed."),
        "switch": Attribute("The expression that picks a union's case."),
        "arguments": Attribute("An expression for each parameter of its struct or union, with commas."),
        "size-of": Attribute("Computed: the size of a member, or of first..last."),
        "plus": Attribute("With size-of: added to the size."),
        "count-of": Attribute("Computed: the number of items of a later member."),
        "presence-of": Attribute("Computed: whether a later member is there."),
        "checksum-of": Attribute("Computed: a checksum over a member, or over first..last."),
        "algorithm": Attribute("With checksum-of: sum, xor, internet, crc-16/modbus and so on."),
        "salt": Attribute("With checksum-of: bytes that it also covers, after its range; or `message`."),
        "selects": Attribute(
            "In a frame: this member holds the message's id, or a part of it.", ("message",)
        ),
        "at": Attribute("Places a number at this bit of the bytes that it shares with its neighbours."),
        "extension": Attribute("Added to its message later: a frame may end before it.", _YES_NO),
        "sync": Attribute("On a frame's first member: the values that a frame can start with."),
    }
)
_MEMBERS = ("member", "padding", "rule")

ELEMENTS = {
    "protocol": Element(
        "A protocol.",
        _NAME
        | _ORDERS
        | {
            "language": Attribute("The version of the description language.", (LANGUAGE_VERSION,)),
            "title": Attribute("The heading of the reference."),
            "revision": Attribute("The revision of this description."),
            "transport": Attribute("tcp, udp or serial, or several; or can."),
            "port": Attribute("The usual port."),
            "reply-port": Attribute("Over UDP: the port that a server answers from.", ("same", "any")),
        },
        (
            "include",
            "type",
            "enum",
            "set",
            "struct",
            "union",
            "frame",
            "envelope",
            "phase",
            "variable",
            "message",
        ),
    ),
    "include": Element(
        "Stands for all that another description holds.",
        {
            "file": Attribute("Its path, from this file's folder.", required=True),
            "messages": Attribute("Takes only the types and these messages, for a frame of this file's."),
        },
        ("example",),
    ),
    "type": Element("Names a type together with its attributes.", _NAME | _TYPE | FACETS | _LIST),
    "enum": Element("Names for an integer's values.", _NAME | _NAMES_TYPE | _NUMBER | QUANTITY, ("value",)),
    "set": Element("Names for an integer's bits.", _NAME | _NAMES_TYPE | _NUMBER, ("value",)),
    "value": Element(
        "A named value.", _NAME | _GUESS | {"is": Attribute("The number on the wire.", required=True)}
    ),
    "struct": Element("Members that belong together.", _NAME | _GUESS, ("parameter", *_MEMBERS)),
    "union": Element(
        "One of several cases.", _NAME | {"tag": Attribute("The type of its tag.")}, ("parameter", "case")
    ),
    "case": Element(
        "One case of a union.",
        _NAME | _GUESS | {"tag": Attribute("One tag, several with commas, or default.", required=True)},
        _MEMBERS,
    ),
    "member": Element("A value on the wire.", _NAME | _TYPE | FACETS | _GUARD | _WORD | _GUESS | _MEMBER),
    "padding": Element(
        "Skipped on decoding, zeros on encoding.",
        _GUARD
        | _WORD
        | {
            "size": Attribute("In bytes: an expression."),
            "bits": Attribute("In bits."),
            "align": Attribute("Up to the next multiple of this many bytes."),
            "to": Attribute("Until its struct, message or frame has at least this many bytes."),
        },
    ),
    "parameter": Element("An integer that the member which uses a struct or union passes in.", _NAME | _TYPE),
    "rule": Element(
        "What must be true of the members. Its text is the error.",
        {"holds": Attribute("An expression that must not be zero.", required=True)},
    ),
    "frame": Element(
        "What surrounds every message.",
        {
            "origin": Attribute("Only for this side's messages.", _ORIGINS),
            "phase": Attribute("Only in these phases."),
            "max-size": Attribute("The greatest frame, in bytes."),
            "resync": Attribute("With false, noise ends a stream, and is not skipped.", _YES_NO),
        },
        (*_MEMBERS, "body"),
    ),
    "envelope": Element(
        "How a stream carries each frame: after its size, or between delimiters.",
        {
            "transport": Attribute("tcp or serial. By default, both."),
            "prefix": Attribute("The integer type of a byte size that goes before each frame."),
            "byte-order": _ORDERS["byte-order"],
            "stuffing": Attribute("A usual set of delimiters and escapes.", ("cobs", "slip", "hdlc")),
            "delimiter": Attribute("The byte that ends each frame."),
            "start": Attribute("The byte that goes before each frame. It may be the delimiter."),
            "escape": Attribute("The byte that, with a code after it, stands for a delimiter or for itself."),
            "escaped": Attribute("Further bytes that are escaped, with commas between."),
            "xor": Attribute("The code of a byte is the byte XOR this."),
            "codes": Attribute("Or else the codes of the delimiter, the escape, the start and the others."),
        },
    ),
    "body": Element("Where the message goes. It may hold the id.", CODING, ("member",)),
    "phase": Element(
        "A stage of a connection. It starts in the first.",
        _NAME | {"after-tls": Attribute("This phase is a TLS handshake. Inside TLS, that phase follows.")},
    ),
    "variable": Element(
        "A value that a connection remembers, for any expression.",
        _NAME
        | {"type": Attribute("An integer, boolean, enum or set type.", required=True)}
        | {"default": Attribute("Its value at the start of a connection, if not 0.")}
        | {"once": Attribute("Only a side's first message sets it, so later losses leave no doubt.", _YES_NO)}
        | {name: FACETS[name] for name in ("min", "max")},
    ),
    "message": Element(
        "A message.",
        _NAME
        | _GUESS
        | {
            "origin": Attribute("Who sends it.", _ORIGINS, required=True),
            "id": Attribute("The value of the frame's selecting member."),
            "shared": Attribute("With origin both: the two sides have one class for it.", _YES_NO),
            "salt": Attribute("The bytes, not on the wire, that the frame's checksum also covers."),
            "mask": Attribute("The bits of the id that must match."),
            "phase": Attribute("The phases in which it may be sent."),
            "guard": Attribute("It may be sent only if this expression of variables is not zero."),
        },
        (*_MEMBERS, "pin", "next", "remember", "example"),
    ),
    "pin": Element(
        "Fixes members of the frame for this message.",
        {
            "member": Attribute("One name, or several with commas.", required=True),
            "is": Attribute("Their value.", required=True),
        },
    ),
    "next": Element(
        "Switches the phase.",
        _GUARD
        | {
            "phase": Attribute("The new phase.", required=True),
            "for": Attribute("Whose messages are then in that phase.", ("both", "sender", "receiver")),
        },
    ),
    "remember": Element(
        "Sets a variable, once the message has passed.",
        _GUARD
        | {
            "variable": Attribute("Its name.", required=True),
            "is": Attribute("Its new value: an expression.", required=True),
        },
    ),
    "example": Element(
        "A frame, and its fields in JSON.",
        {
            "bytes": Attribute("The whole frame in hex.", required=True),
            "origin": Attribute("Who sends it, if the message goes both ways.", _ORIGINS),
            "title": Attribute("What it shows."),
            "message": Attribute("Inside an include: the message that it shows."),
            "remember": Attribute("The values of variables that it needs, as in version=5, level=1."),
        },
    ),
    **{tag: Element("Prose.", {}) for tag in sorted(PROSE_TAGS)},
    "a": Element("A link.", {"href": Attribute("Where to.", required=True)}),
    "ref": Element(
        "A link inside the description.",
        {
            "message": Attribute("To this message."),
            "origin": Attribute("Whose message.", _ORIGINS),
            "reply": Attribute("To the other side's message that answers this one."),
            "type": Attribute("To this type, enum, set, struct or union."),
        },
    ),
}

_MEMBER_HINTS = {
    "type": "it goes on a <member>; to give that a name, put it in a <struct>",
    "struct": "it goes on the <member> that uses the struct",
    "union": "it goes on the <member> that uses the union",
    "body": 'give a member of the frame size-of="body", or the messages\' members a size',
}

# Attributes that mean nothing without another, on whichever element they are tried.
_COMPANIONS = {
    "plus": ("size-of", "it is added to a size; for a physical value, write offset"),
    "algorithm": ("checksum-of", 'say what a <member> covers, as in checksum-of="header..body"'),
}

# In these, spaces may be part of a text.
_VERBATIM = ("default", "constant")


def check_grammar(node: Node, faults: Faults) -> bool:
    """Report what does not belong, drop it, and tidy spaces and case. Tells whether the node is usable."""
    element = ELEMENTS[node.tag]
    required = [name for name, attribute in element.attributes.items() if attribute.required]
    for name in required:
        if name not in node.attributes:
            faults.error(node, f"<{node.tag}> needs the attribute {name!r}", _about(element.attributes[name]))
    for name, value in list(node.attributes.items()):
        if (tidy := _tidy_value(node, name, value, faults)) is None:
            del node.attributes[name]
        else:
            node.attributes[name] = tidy
    allowed = (*element.children, *sorted(PROSE_TAGS))
    kept: list[Node | str] = []
    for item in node.content:
        if isinstance(item, Node) and item.tag not in allowed:
            homes = " or ".join(f"<{tag}>" for tag, other in ELEMENTS.items() if item.tag in other.children)
            hint = f"it goes inside {homes}" if homes else did_you_mean(item.tag, allowed)
            faults.error(item, f"<{item.tag}> cannot stand in <{node.tag}>", hint)
            node.is_damaged = True
        elif isinstance(item, str) or check_grammar(item, faults):
            kept.append(item)
            node.is_damaged |= isinstance(item, Node) and item.is_damaged
        else:
            node.is_damaged = True
    node.content = kept
    return all(name in node.attributes for name in required)


def _about(attribute: Attribute) -> str:
    if attribute.choices:
        return f"it may be {', '.join(attribute.choices)}"
    return attribute.help[0].lower() + attribute.help[1:-1]


def _tidy_value(node: Node, name: str, value: str, faults: Faults) -> str | None:
    known = ELEMENTS[node.tag].attributes
    if name.startswith(("xmlns", "xsi:", "xml:")):
        return None
    value = value if name in _VERBATIM else value.strip()
    if name in _COMPANIONS and _COMPANIONS[name][0] not in node.attributes:
        problem = f"{name} goes with {_COMPANIONS[name][0]}", _COMPANIONS[name][1]
    elif name not in known:
        hint = did_you_mean(name, known)
        if name in ELEMENTS["member"].attributes and node.tag in _MEMBER_HINTS:
            hint = _MEMBER_HINTS[node.tag]
        problem = f"<{node.tag}> has no attribute {name!r}", hint
    elif choices := known[name].choices:
        by_spelling = {choice.replace("-", ""): choice for choice in choices}
        spelling = value.lower().replace("-", "").replace("_", "")
        if choice := by_spelling.get(_OTHER_SPELLINGS.get(spelling, spelling)):
            return choice
        problem = f"{name} cannot be {value!r:.40}", _about(known[name])
    elif name == "name" and not (0 < len(value) <= MAX_NAME_LENGTH and value.isprintable()):
        problem = "this is no usable name", f"a name has 1 to {MAX_NAME_LENGTH} printable characters"
    else:
        return value
    faults.error(node, *problem)
    node.is_damaged = True
    return None
