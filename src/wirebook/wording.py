"""A layout's types, sizes and ids in a few words, for the reference and for `diff`."""

from typing import assert_never

from wirebook.description.model import Node
from wirebook.layout.protocol import Message
from wirebook.layout.types import (
    Align,
    Array,
    Choice,
    Coded,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Sized,
    String,
    Struct,
    Type,
)
from wirebook.runtime.envelopes import Envelope, Escaped, Prefixed
from wirebook.runtime.errors import counted
from wirebook.runtime.net.can import EXTENDED

# Each phrase is the words before and after the attribute's value.
_PHRASES = {
    "encoding": ("", ""),
    "byte-order": ("", "-endian"),
    "word-order": ("16-bit words ", "-endian"),
    "bit-order": ("", " bit first"),
    "word": ("starts a word of ", " bits"),
    "multiplier": ("in steps of 1/", ""),
    "scale": ("times ", ""),
    "offset": ("plus ", ""),
    "unit": ("in ", ""),
    "epoch": ("seconds since ", ""),
    "size": ("", " bytes"),
    "prefix": ("after its size as ", ""),
    "count": ("", " items"),
    "count-prefix": ("after their count as ", ""),
    "null": ("null if that is ", ""),
    "last": ("up to and with the first item where ", ""),
    "while": ("as long as ", ""),
    "arguments": ("given ", ""),
    "until": ("until the bytes ", ""),
    "terminator": ("ends with ", ""),
    "at-end": ("which is ", " at the end"),
    "pad": ("padded with ", ""),
    "min-size": ("at least ", " bytes"),
    "max-size": ("at most ", " bytes"),
    "min-count": ("at least ", ""),
    "max-count": ("at most ", ""),
    "escapes": ("widened by ", ""),
    "coding": ("coded as ", ""),
    "key": ("with the key ", ""),
    "coded-if": ("if ", ""),
    "plain-size": ("after its plain size as ", ""),
    "threshold": ("from ", " bytes up"),
    "max-plain-size": ("inflating to at most ", " bytes"),
    "pointer": ("or a pointer as ", ""),
    "pointer-mark": ("marked by ", ""),
    "max-full-size": ("at most ", " bytes in full"),
    "switch": ("case chosen by ", ""),
    "to": ("written until the whole has ", " bytes"),
    "align": ("to a multiple of ", ""),
    "display": ("shown as ", ""),
}
_WHOLE_PHRASES = {
    ("repeat", "rest"): "to the end",
    ("pad", "none"): "not padded",
    ("terminator", "none"): "zeros inside it are kept",
    ("round", "true"): "rounded when written",
    ("invalid", "keep"): "invalid bytes are kept",
    ("compress", "false"): "never written with one",
}
_ROLES = {
    "size-of": "size of",
    "count-of": "count of",
    "presence-of": "presence of",
    "checksum-of": "checksum of",
}


def type_notes(node: Node) -> list[str]:
    """What a member or declaration adds to its type. What it inherits is a link away."""
    notes = []
    for name, value in sorted(node.attributes.items(), key=lambda item: _rank(item[0])):
        if phrase := _WHOLE_PHRASES.get((name, value)):
            notes.append(phrase)
        elif name == "unit" and "size-of" in node.attributes:
            continue
        elif name in _PHRASES and not (name == "size" and value.isdigit() and node.tag != "type"):
            before, after = _PHRASES[name]
            notes.append(
                (before + value).replace("plus -", "minus ")
                + (after.removesuffix("s") if value == "1" else after)
            )
    return notes


def _rank(attribute: str) -> int:
    return list(_PHRASES).index(attribute if attribute in _PHRASES else "until")


def value_notes(node: Node) -> list[str]:
    """Which values a member or type takes."""
    given, notes = node.attributes, []
    for name, words in _ROLES.items():
        if name in given:
            note = f"{given.get('algorithm', '')} {words} {given[name]}".strip()
            note += f" / {given['unit']}" if "unit" in given else ""
            notes.append(note + (f" + {given['plus']}".replace("+ -", "− ") if "plus" in given else ""))
    if salt := given.get("salt"):
        notes.append("and of the message's salt" if salt.lower() == "message" else f"and of the bytes {salt}")
    if "sync" in given:
        notes.append(f"starts a frame: {given['sync'].replace(',', ' or')}")
    if given.get("extension") == "true":
        notes.append("an extension")
    if "selects" in given:
        notes.append("the message's id")
    if "min" in given and "max" in given:
        notes.append(f"{given['min']} to {given['max']}")
    else:
        notes += [f"{sign} {given[name]}" for name, sign in (("min", "≥"), ("max", "≤")) if name in given]
    return notes


def start_text(field: Field) -> str:
    """Of a member with `at`, as DBC files count: its lowest bit if little-endian, or else its highest."""
    assert field.bits
    return f"bit {field.positions[0 if field.bits.little else -1]}"


def order_text(field: Field) -> str:
    """Of a member with `at`. A single bit has none."""
    assert field.bits
    return ("little-endian" if field.bits.little else "big-endian") * (len(field.positions) > 1)


def type_name(type: Type) -> str:
    """The built-in type, struct or union underneath."""
    match type:
        case Sized(inner=inner) | Leaving(inner=inner) | Coded(inner=inner):
            return type_name(inner)
        case Array(item=item):
            return f"{type_name(item)}[]"
        case Int(boolean=True):
            return "bool" if type.bits == 8 else f"bool{type.bits}"
        case Int():
            packing = "" if type.packing in ("fixed", "escaped") else f" {type.packing}"
            return f"{'i' if type.signed else 'u'}{type.bits}{packing}"
        case Float():
            return f"f{type.bits}"
        case String():
            return "text" if type.encoding else "unknown" if type.unknown else "bytes"
        case Struct():
            return type.name
        case Choice():
            return type.union.name
        case Align():
            return "padding"
        case Nothing():
            return "label"
        case _:
            assert_never(type)


def size_text(least: int, most: int | None) -> str:
    """A distant upper bound, such as a prefix gives, tells a reader nothing."""
    if most is None or most - least > 9999:
        return f"{least}+"
    return str(least) if least == most else f"{least}–{most}"


def bytes_text(least: int, most: int | None) -> str:
    return counted(least) if least == most else f"{size_text(least, most)} bytes"


def id_text(message: Message) -> str:
    """Empty if it has none."""
    if message.id is None or not message.id_field:
        return ""
    type = message.id_field.type
    assert isinstance(type, Int)
    written = message.source.attributes["id"]
    if message.frame.has_can_id and message.mask is None:
        return can_id_text(message.id)
    if written.startswith("'"):
        text = written
    elif message.id >= 0 and (type.display == "hex" or written.lower().startswith("0x")):
        digits = (type.bits + 3) // 4 if type.packing == "fixed" else 2
        text = f"0x{message.id:0{digits}x}"
    else:
        text = str(message.id)
    return text if message.mask is None else f"{text}/{message.mask:#x}"


def can_id_text(id: int) -> str:
    """As candump writes it, where an extended one has eight digits, and in decimal: `0x204 (516)`."""
    number = id & ~EXTENDED
    return f"{number:#010x} ({number}, extended)" if id & EXTENDED else f"{number:#05x} ({number})"


def envelope_text(envelope: Envelope | None) -> str:
    """Where a frame stands in the stream."""
    if envelope is None:
        return "as it is"
    if isinstance(envelope, Prefixed):
        order = f", {envelope.order}-endian" * (envelope.size > 1)
        return f"after its size as u{8 * envelope.size}{order}"
    start, stuffing = envelope.start, envelope.stuffing
    text = f"before {envelope.end:02x}" if start is None else f"between {start:02x} and {envelope.end:02x}"
    if isinstance(stuffing, Escaped):
        pairs = zip(stuffing.special, stuffing.codes, strict=True)
        return text + ", with " + ", ".join(f"{a:02x} as {stuffing.escape:02x} {b:02x}" for a, b in pairs)
    return text + ", with COBS" * bool(stuffing)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
