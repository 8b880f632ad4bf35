"""Enums and bitmasks. In MAVLink any file may add entries to one, and only its fields give it a type."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from wirebook.description.faults import Faults
from wirebook.description.model import Node
from wirebook.importers.mavlink.prose import described, link, parameters
from wirebook.layout.types import Int
from wirebook.runtime.typed_text import did_you_mean

_NUMBER = re.compile(r"(-?\d{1,20})|(0x[\da-f]{1,16}|0b[01]{1,64})|2 *\*\* *(\d\d?)", re.ASCII | re.I)


def number_of(text: str) -> int | None:
    """The schema allows 10, 0x0a, 0b1010 and 2**3."""
    if not (found := _NUMBER.fullmatch(text.strip())):
        return None
    return int(found[1]) if found[1] else int(found[2], 0) if found[2] else 1 << int(found[3])


@dataclass
class _Enum:
    parts: list[Node] = field(default_factory=list)
    entries: dict[Node, int] = field(default_factory=dict)
    is_bitmask: bool = False
    uses: list[tuple[Node, str]] = field(default_factory=list)
    """The members of its type, each with its integer type."""


class Enums:
    def __init__(self, nodes: Sequence[Node], fields: Sequence[Node], faults: Faults) -> None:
        self._faults, self._enums = faults, dict[str, _Enum]()
        for node in nodes:
            if node.name.strip():
                self._add(self._enums.setdefault(node.name.strip(), _Enum()), node)
            else:
                faults.error(node, "<enum> needs the attribute 'name'", "fields name it in theirs")
        for each in fields:  # Older files say it only there.
            if each.attributes.get("display") == "bitmask" and (enum := self._enums.get(_enum_of(each))):
                enum.is_bitmask = True

    def _add(self, enum: _Enum, node: Node) -> None:
        enum.parts.append(node)
        enum.is_bitmask |= node.attributes.get("bitmask", "").strip().lower() == "true"
        highest = max([0, *enum.entries.values()])
        for entry in node.children("entry"):
            given = entry.attributes.get("value", str(highest + 1))
            if (number := number_of(given)) is None:
                self._faults.error(entry, f"{given!r:.40} is no number", "write 10, 0x0a or 2**3, say")
            else:
                enum.entries[entry], highest = number, max(highest, number)

    def apply(self, old: Node, member: Node) -> None:
        """Notes the enum of a field, if it names one. Its member gets the type from `declarations`."""
        if not (name := _enum_of(old)):
            return
        if name not in self._enums:
            self._faults.warning(old, f"there is no enum {name!r:.60}", did_you_mean(name, self._enums))
        elif member.attributes["type"][0] in "ui":
            self._enums[name].uses.append((member, member.attributes["type"]))
        else:
            member.content += [" See ", link(name), "."]

    def declarations(self) -> list[Node]:
        """One for each type that an enum is used with. The widest keeps the name: MAV_BOOL, MAV_BOOL_i8."""
        declared, names = [], set(self._enums)
        for name, enum in self._enums.items():
            counts = Counter(type for _, type in enum.uses)
            types = sorted(counts, key=lambda type: (-int(type[1:]), type[0] == "i"))
            own = {type: f"{name}_{type}" if at else name for at, type in enumerate(types)}
            for member, type in enum.uses:
                member.attributes["type"] = own[type]
            declared += [_declared(own[type], type, enum, names) for type in types]
            if not types:
                declared.append(_declared(name, None, enum, names))
        return declared


def _enum_of(old: Node) -> str:
    return old.attributes.get("enum", "").strip()


def _declared(name: str, type: str | None, enum: _Enum, names: set[str]) -> Node:
    is_set = enum.is_bitmask and not (type or "").startswith("i")
    least, most = Int(int(type[1:]), type[0] == "i").span if type else (-(2**63), 2**64 - 1)
    attributes = {"name": name} | ({"type": type} if type else {})
    new = Node("set" if is_set else "enum", attributes, position=enum.parts[0].position)
    new.content += next(filter(None, map(described, enum.parts)), [])
    for entry, number in sorted(enum.entries.items(), key=lambda item: item[1]):
        prose = [*described(entry), *parameters(entry, names)]
        if least <= number <= most and (not is_set or (number > 0 and number.bit_count() == 1)):
            given = {"name": entry.name} if entry.name else {}
            given["is"] = hex(number) if is_set else str(number)
            new.content.append(Node("value", given, prose, entry.position))
        else:  # No member of this type has it, as with a bitmask's name for "none".
            new.content += [Node("p", content=[Node("code", content=[entry.name]), f" is {number}."]), *prose]
    return new
