"""A set and a run of bit fields can spell the same flags, if each flag keeps its bit."""

from collections.abc import Iterator, Sequence

from wirebook.layout.types import Int, Struct
from wirebook.tools.diff.wire_members import WireMember, wire_members


def flags_moved(old: Sequence[WireMember], new: Sequence[WireMember]) -> bool:
    """Of members of fixed size that fill the same room."""
    before, after = dict(_places(old, 0)), dict(_places(new, 0))
    return any(before[name] != after[name] for name in before.keys() & after.keys())


def _places(members: Sequence[WireMember], at: int, depth: int = 0) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each flag's byte, and its bit from that byte's low end. One struct deep, as that can replace a set."""
    for member in members:
        match member.field.type:
            case Struct() as struct if not depth:
                yield from _places(wire_members(struct), at, 1)
            case Int() as type:
                own = {member.field.name: 1} if type.bits == 1 else {}
                for name, mask in (type.names.values if type.names and type.names.is_set else own).items():
                    low = mask.bit_length() - 1
                    byte, bit = divmod(at + (low if type.little else type.bits - 1 - low), 8)
                    yield name, (byte, bit if type.little else 7 - bit)
        at += member.bits or 0
