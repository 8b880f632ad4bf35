"""Which member of OLD is which of NEW."""

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from wirebook.layout.types import unwrapped
from wirebook.tools.diff.wire_members import WireMember


@dataclass
class Stretch:
    """The members at one place on the wire: a pair, or a gap in which nothing pairs."""

    old: list[WireMember]
    new: list[WireMember]
    is_pair: bool = False


@dataclass
class Alignment:
    old: list[WireMember]
    new: list[WireMember]
    stretches: list[Stretch] = field(default_factory=list)
    partners: dict[WireMember, WireMember] = field(default_factory=dict)
    """From NEW to OLD, wherever they lie."""
    moved: dict[WireMember, WireMember | None] = field(default_factory=dict)
    """Members of NEW that lie elsewhere, each with the one that it swapped places with, if it did."""


def align(old: list[WireMember], new: list[WireMember]) -> Alignment:
    """By name where names are shared, and between those by place and shape: that is a rename."""
    alignment = Alignment(old, new)
    old_keys, new_keys = _by_key(old), _by_key(new)
    alignment.partners = {member: old_keys[key] for key, member in new_keys.items() if key in old_keys}
    before, after = [new_keys[key] for key in old_keys if key in new_keys], list(alignment.partners)
    successor = dict(zip(before, after, strict=True))
    alignment.moved = {a: b for a, b in successor.items() if a is not b and successor[b] is a}
    before, after = (
        [member for member in members if member not in alignment.moved] for members in (before, after)
    )
    blocks = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    anchors = {member for block in blocks for member in after[block.b : block.b + block.size]}
    alignment.moved |= {member: None for member in after if member not in anchors}
    old_gaps = _gaps(
        old, {alignment.partners[member] for member in anchors}, set(alignment.partners.values())
    )
    new_gaps = _gaps(new, anchors, set(alignment.partners))
    for old_gap, new_gap, anchor in zip(
        old_gaps, new_gaps, [*filter(anchors.__contains__, new), None], strict=True
    ):
        _fill(alignment, old_gap, new_gap)
        if anchor:
            alignment.stretches.append(Stretch([alignment.partners[anchor]], [anchor], is_pair=True))
    return alignment


def _by_key(members: Sequence[WireMember]) -> dict[str, WireMember]:
    uses = Counter(member.key for member in members)
    return {member.key: member for member in members if member.key and uses[member.key] == 1}


def _gaps(
    members: Sequence[WireMember], anchors: set[WireMember], paired: set[WireMember]
) -> list[list[WireMember]]:
    gaps: list[list[WireMember]] = [[]]
    for member in members:
        if member in anchors:
            gaps.append([])
        elif member not in paired:
            gaps[-1].append(member)
    return gaps


def _fill(alignment: Alignment, old: list[WireMember], new: list[WireMember]) -> None:
    front = _alike(old, new)
    old, new = old[len(front) :], new[len(front) :]
    back = _alike(old[::-1], new[::-1])[::-1]
    gap = Stretch(old[: len(old) - len(back)], new[: len(new) - len(back)])
    alignment.stretches += [*front, gap, *back] if gap.old or gap.new else front + back
    alignment.partners |= {pair.new[0]: pair.old[0] for pair in front + back}


def _alike(old: Sequence[WireMember], new: Sequence[WireMember]) -> list[Stretch]:
    pairs = []
    for a, b in zip(old, new, strict=False):
        if _shape(a) != _shape(b):
            break
        pairs.append(Stretch([a], [b], is_pair=True))
    return pairs


def _shape(member: WireMember) -> tuple[object, ...]:
    field = member.field
    size = field.positions if field.is_placed else member.bits
    return type(unwrapped(field.type)), size, type(field.role), field.guard is None, member.is_zeros
