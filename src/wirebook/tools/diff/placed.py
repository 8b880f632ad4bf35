"""Members that state their place with `at`. Their bits count, and their order does not."""

from collections.abc import Iterator, Sequence

from wirebook.runtime.errors import counted
from wirebook.tools.diff.alignment import Alignment
from wirebook.tools.diff.changes import Finding, Impact, became
from wirebook.tools.diff.gaps import reads_zeros, skips_rest
from wirebook.tools.diff.wire_members import WireMember
from wirebook.wording import order_text, start_text


def _run_size(members: Sequence[WireMember]) -> int | None:
    """If they are one such run, and at most padding for the rest."""
    others = [each for each in members if not each.field.is_placed]
    sizes = [each.field.bits.size for each in members if each.field.bits and each.field.bits.is_first]
    return (
        sizes[0] if len(sizes) == 1 and members[0].field.is_placed and all(map(skips_rest, others)) else None
    )


def is_lone_run(alignment: Alignment, member: WireMember) -> bool:
    """Whether the places of this member of NEW mean the same in OLD."""
    return member.field.is_placed and None not in (_run_size(alignment.old), _run_size(alignment.new))


def takes_free_bits(alignment: Alignment, member: WireMember) -> bool:
    """OLD writes zeros there, and NEW can read those."""
    if not is_lone_run(alignment, member) or member.is_unfamiliar or not reads_zeros(member.field):
        return False
    used = {at for each in alignment.old if each.field.is_placed for at in each.field.positions}
    return used.isdisjoint(member.field.positions) and _run_size(alignment.old) == _run_size(alignment.new)


def compare_places(alignment: Alignment, old: WireMember, new: WireMember) -> Iterator[Finding]:
    if not (old.field.is_placed or new.field.is_placed):
        return
    if not (old.field.bits and new.field.bits and old.field.is_placed and new.field.is_placed):
        yield Finding(Impact.WIRE, f"{'now' if new.field.is_placed else 'no longer'} states its place")
        return
    if old.field.positions != new.field.positions:
        yield Finding(Impact.WIRE, became("", _place(old), _place(new)))
    is_lone = is_lone_run(alignment, new)
    if not is_lone and _run_number(alignment.old, old) != _run_number(alignment.new, new):
        yield Finding(Impact.WIRE, "lies in other bytes")
    is_foremost = not is_lone or new is next(filter(alignment.partners.__contains__, alignment.new))
    if old.field.bits.size != new.field.bits.size and is_foremost:
        yield Finding(
            Impact.WIRE, became("the bytes that it shares:", old.field.bits.size, new.field.bits.size)
        )


def _place(member: WireMember) -> str:
    field = member.field
    return f"{counted(len(field.positions), 'bit')} from {start_text(field)} {order_text(field)}".strip()


def _run_number(members: list[WireMember], member: WireMember) -> int:
    return sum(
        bool(each.field.bits and each.field.bits.is_first) for each in members[: members.index(member) + 1]
    )
