"""Frames that still decode, but as another message: one that is new, has grown or has moved ahead."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator

from wirebook.layout.narrowing import possible
from wirebook.layout.protocol import Layout, Message
from wirebook.layout.types import Int, Struct
from wirebook.tools.diff.constants import constant_bytes
from wirebook.tools.diff.messages import Phases
from wirebook.tools.diff.pairing import Pairs
from wirebook.tools.diff.wire_members import WireMember, wire_members

MOST_COMPARED_BITS = 4096


def shadowed_messages(
    old: Layout, new: Layout, pairs: Pairs[Message], phases: Phases, widened: Collection[Message]
) -> Iterator[tuple[Message, Message]]:
    """A message of NEW, and an earlier one that may take frames that were its own in OLD."""
    partners = {after: before for before, after in pairs.both}
    turns = {message: turn for turn, message in enumerate(old.messages)}
    # A stream without lengths is cut where the first message that fits ends, whatever follows.
    is_stream = bool(new.streams)
    marks = functools.cache(_marks)
    earlier: dict[int | None, list[Message]] = defaultdict(list)
    for message in new.messages:
        exact = message.id if message.mask is None else None
        shadowed = partners.get(message)
        groups = list(earlier.values()) if exact is None else [earlier[exact], earlier[None]]
        by_prefix = is_stream and message.frame.delimited == "itself"
        for rival in itertools.chain(*groups) if shadowed and message.has_rival else ():
            assert shadowed
            shared = {phase for phase in shadowed.phases if phases.get(phase) in rival.phases}
            before = partners.get(rival)
            was_ahead = before and turns[before] < turns[shadowed] and shared <= set(before.phases)
            if (
                rival.origin == message.origin
                and not shadowed.displaced_by
                and (rival in widened or not was_ahead)
                and shared
                and _may_overlap(rival, shadowed, by_prefix=by_prefix)
                and not _differ(marks(rival), marks(shadowed))
            ):
                yield message, rival
                break
        earlier[exact].append(message)


def _may_overlap(rival: Message, shadowed: Message, *, by_prefix: bool) -> bool:
    a, b = rival.whole.facts, shadowed.whole.facts
    sizes_meet = (a.most is None or b.least <= a.most) and (b.most is None or a.least <= b.most)
    ids_meet = not ((rival.id or 0) ^ (shadowed.id or 0)) & rival.id_mask & shadowed.id_mask
    return ids_meet and (sizes_meet or by_prefix)


def _differ(a: dict[Hashable, tuple[int, int]], b: dict[Hashable, tuple[int, int]]) -> bool:
    return any(a[place][1] < b[place][0] or b[place][1] < a[place][0] for place in a.keys() & b.keys())


def _marks(message: Message) -> dict[Hashable, tuple[int, int]]:
    """The values allowed at each fixed place. A first byte of 1 to 3 keeps it apart from a constant 7."""
    marks: dict[Hashable, tuple[int, int]] = {}
    passed: tuple[int, ...] = ()  # where varints stood; `at` counts bits from the last of them
    at = 0
    for member in _leading(message.whole):
        type = possible(member.field).type
        if member.field.guard or member.field.is_placed or member.is_unfamiliar or at > MOST_COMPARED_BITS:
            break
        for index, byte in enumerate((constant_bytes(member) or b"")[: MOST_COMPARED_BITS // 8]):
            marks[passed, at + 8 * index, 8, "fixed", False, False] = byte, byte
        if isinstance(type, Int) and not type.scale and (type.bits == 1 or not type.boolean):
            order = type.little and (type.bits != 8 or bool(member.field.bits))
            marks[passed, at, type.bits, type.packing, type.signed, order] = type.allowed
        if member.bits is not None:
            at += member.bits
        elif isinstance(type, Int):  # a varint
            passed, at = (*passed, at), 0
        else:
            break
    return marks


def _leading(struct: Struct) -> Iterator[WireMember]:
    for member in wire_members(struct):
        type = member.field.type
        is_plain = not member.field.guard and not member.is_unfamiliar
        if isinstance(type, Struct) and is_plain and type.facts.least and not type.recursive:
            yield from _leading(type)
        else:
            yield member
