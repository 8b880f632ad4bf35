"""A message: the order of its fields on the wire, and its CRC_EXTRA."""

import re
from dataclasses import dataclass

import anycrc

from wirebook.description.faults import Faults
from wirebook.description.model import Node
from wirebook.importers.mavlink.enums import Enums, number_of
from wirebook.importers.mavlink.prose import described, sentences
from wirebook.runtime.typed_text import did_you_mean

MAX_PAYLOAD = 255

_TYPES = {
    "char": "text",
    "float": "f32",
    "double": "f64",
    **{f"{u}int{bits}_t": f"{u or 'i'}{bits}" for u in ("u", "") for bits in (8, 16, 32, 64)},
}
_VERSION = "uint8_t_mavlink_version"
_OTHER_SPELLINGS = {
    _VERSION: "uint8_t",
    "array": "int8_t",
    **{name[:-2]: name for name in _TYPES if "_" in name},
}
_TYPE = re.compile(r"\s*(\w+)\s*(?:\[\s*([1-9]\d{0,5})\s*\])?\s*", re.ASCII)
_PARTS = ("field", "extensions", "description", "deprecated", "superseded", "wip")
_CRC = anycrc.Model("CRC16-MCRF4XX")


@dataclass(frozen=True)
class _Field:
    source: Node
    name: str
    type: str
    """Of one item, as C writes it."""
    count: int
    """0 unless it is an array."""
    is_extension: bool

    @property
    def item_size(self) -> int:
        return 1 if self.type == "char" else int(_TYPES[self.type][1:]) // 8


def translate_message(old: Node, enums: Enums, version: str | None, faults: Faults) -> Node | None:
    """None if it has a fault."""
    name, id = old.name.strip(), number_of(old.attributes.get("id", ""))
    fields = _fields(old, faults)
    if not name or id is None:
        faults.error(old, "a message needs a name, and a number as its id", 'write id="0" name="HEARTBEAT"')
        return None
    if fields is None:
        return None
    if (size := sum(field.item_size * (field.count or 1) for field in fields)) > MAX_PAYLOAD:
        faults.error(old, f"the fields of {name} take {size} bytes", f"a payload has at most {MAX_PAYLOAD}")
        return None
    # The widest go first, so that C needs no padding. Extensions follow as they are written.
    base = sorted((field for field in fields if not field.is_extension), key=lambda field: -field.item_size)
    attributes = {"name": name, "origin": "both", "shared": "true", "id": str(id)}
    attributes["salt"] = str(_crc_extra(name, base))
    new = Node("message", attributes, described(old), old.position)
    new.content += [_member(field, enums, version) for field in (*base, *fields[len(base) :])]
    new.content.append(Node("padding", {"size": "remaining"}, ["Any newer extensions."], old.position))
    return new


def _fields(message: Node, faults: Faults) -> list[_Field] | None:
    fields, is_extension, is_sound = [], False, True
    for node in (item for item in message.content if isinstance(item, Node)):
        is_extension |= node.tag == "extensions"
        if node.tag not in _PARTS:  # It may be a misspelt field, without which every frame would be misread.
            faults.error(node, f"<{node.tag}> cannot stand in <message>", did_you_mean(node.tag, _PARTS))
            is_sound = False
        if node.tag != "field":
            continue
        found = _TYPE.fullmatch(given := node.attributes.get("type", ""))
        if found and (type := _OTHER_SPELLINGS.get(found[1], found[1])) in _TYPES:
            fields.append(_Field(node, node.name.strip(), type, int(found[2] or 0), is_extension))
        else:
            faults.error(
                node, f"there is no type {given!r:.60}", did_you_mean(given.partition("[")[0], _TYPES)
            )
            is_sound = False
    return fields if is_sound else None


def _crc_extra(name: str, base: list[_Field]) -> int:
    parts = (f"{each.type} {each.name} ".encode() + bytes([each.count] * bool(each.count)) for each in base)
    crc: int = _CRC.calc(f"{name} ".encode() + b"".join(parts))
    return crc & 0xFF ^ crc >> 8


def _member(field: _Field, enums: Enums, version: str | None) -> Node:
    old, type = field.source.attributes, _TYPES[field.type]
    given = {"name": field.name, "type": type}
    if type == "text":
        given |= {"size": str(field.count or 1), "invalid": "keep"}
        if field.name == "param_value":  # The PARAM_EXT messages put the bytes of numbers there.
            given["terminator"] = "none"
    elif field.count:
        given["count"] = str(field.count)
    if type != "text" and old.get("units", "").strip():
        given["unit"] = old["units"]
    if type[0] in "ui" and (old.get("display") == "bitmask" or old.get("print_format", "").endswith("x")):
        given["display"] = "hex"
    if field.is_extension:
        given["extension"] = "true"
        if type == "text" or not field.count:
            given["default"] = "" if type == "text" else "0"
    elif old["type"].strip() == _VERSION and version:
        given["default"] = version
    member = Node("member", given, [sentences(field.source)], field.source.position)
    enums.apply(field.source, member)
    return member
