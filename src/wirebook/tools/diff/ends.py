"""Whether a member is the last thing before an end, which decides what may be added after it."""

import bisect
from collections.abc import Collection, Sequence

from wirebook.layout.facts import field_facts
from wirebook.layout.types import SizeOf
from wirebook.tools.diff.changes import AtEnd
from wirebook.tools.diff.wire_members import WireMember


class Ends:
    """For the members of one struct, which itself is `at_end`."""

    def __init__(self, members: Sequence[WireMember], at_end: AtEnd) -> None:
        self._members, self._at_end = members, at_end
        self._positions = {member: position for position, member in enumerate(members)}
        # The positions of members that always take bytes.
        self._solid = [
            at for at, member in enumerate(members) if member.field.bits or field_facts(member.field).least
        ]
        self._stops: dict[int, int] = {}
        """For each member whose end a size sets: the position after the last member within that end."""
        for position, size in enumerate(members):
            if isinstance(size.field.role, SizeOf):
                window = [at for at in range(position + 1, len(members)) if size.covers(members[at])]
                self._stops |= {at: min(window[-1] + 1, self._stops.get(at, len(members))) for at in window}

    def of(self, member: WireMember, absent: Collection[WireMember] = ()) -> AtEnd:
        position = self._positions[member]
        at_end = AtEnd.ALWAYS if position in self._stops else self._at_end
        later = range(position + 1, 0 if member.reserved else self._stops.get(position, len(self._members)))
        solid = bisect.bisect_right(self._solid, position)
        if any(at in later for at in self._solid[solid : solid + 1]):
            return AtEnd.NEVER
        return at_end if all(self._members[at] in absent for at in later) else min(at_end, AtEnd.SOMETIMES)
