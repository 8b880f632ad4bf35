"""How many bytes a value may take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from wirebook.layout.facts import ENDLESS, facts_of, field_facts, followers
from wirebook.layout.types import Field, Int, SizeOf


class Stuck(Exception):
    """The choices so far leave no way to go on."""


@dataclass(frozen=True)
class SizeRange:
    """The sizes `least`, `least + step`, and so on up to `most`."""

    least: int
    most: int
    step: int = 1
    is_last: bool = False
    """Nothing follows before the end."""
    mark: bytes = b""
    """The `until` bytes of the list that holds the value, which must not start like them."""

    def within(self, least: int, most: int | None = None) -> "SizeRange":
        steps = max(0, -((self.least - least) // self.step))
        most = self.most if most is None else min(self.most, most)
        return replace(self, least=self.least + steps * self.step, most=most)

    def after(self, size: int) -> "SizeRange":
        """What is left once this many bytes are taken."""
        mark = b"" if size else self.mark
        return replace(self, least=self.least - size, most=self.most - size, mark=mark).within(0)

    def holds(self, size: int) -> bool:
        return self.least <= size <= self.most and (size - self.least) % self.step == 0


class FieldSizes:
    """Bounds on the sizes of a struct's fields, and on the ranges that its `size-of` members can measure."""

    def __init__(self, fields: Sequence[Field]) -> None:
        each = [field_facts(field) for field in fields]
        self._least = [0, *accumulate(facts.least for facts in each)]
        self._most = [0, *accumulate(ENDLESS if facts.most is None else facts.most for facts in each)]
        self.ends = {
            index: followers(fields, index)
            for index, field in enumerate(fields)
            if facts_of(field.type).omits_terminator
        }
        self.ranges = [
            (range(role.first, role.last + 1), _measurable(field.type, role))
            for field in fields
            if isinstance(role := field.role, SizeOf) and isinstance(field.type, Int) and not field.guard
        ]

    def between(self, start: int, stop: int) -> tuple[int, int]:
        return self._least[stop] - self._least[start], self._most[stop] - self._most[start]


def _measurable(type: Int, role: SizeOf) -> SizeRange:
    least, most = ((bound - role.plus) * role.unit for bound in type.allowed)
    return SizeRange(least, most, role.unit).within(0)


class Allocator:
    """Shares a struct's room among its fields as they are made, in order."""

    def __init__(self, sizes: FieldSizes, count: int, room: SizeRange) -> None:
        self._sizes, self._room = sizes, room
        self._limits = [(range(count), room), *sizes.ranges]
        self._starts = [0]

    @property
    def used(self) -> int:
        return self._starts[-1]

    def spend(self, size: int) -> None:
        self._starts.append(self.used + size)

    def next_room(self) -> SizeRange:
        """What the next field may take, so that those after it can still meet every limit."""
        index = len(self._starts) - 1
        room = SizeRange(0, ENDLESS)
        for span, left in self._left():
            least, most = self._sizes.between(index + 1, span.stop)
            if least == most and left.step > 1:
                room = left.after(least).within(room.least, room.most)
            else:
                room = room.within(left.least - most, left.most - least)
        after, bounded = self._sizes.ends.get(index, ([], False))
        is_last = not after and (bounded or self._room.is_last)
        return replace(room, is_last=is_last, mark=b"" if self.used else self._room.mark)

    def to_the_end(self) -> SizeRange:
        """What the fields from the next one to the nearest end may take."""
        stop = min(span.stop for span, _ in self._left())
        room, *others = [left for span, left in self._left() if span.stop == stop]
        for other in others:
            room = room.within(other.least, other.most)
        return room.within(*self._sizes.between(len(self._starts) - 1, stop))

    def narrow_to_the_end(self, room: SizeRange) -> None:
        stop = min(span.stop for span, _ in self._left())
        self._limits.append((range(len(self._starts) - 1, stop), room))

    def _left(self) -> list[tuple[range, SizeRange]]:
        index = len(self._starts) - 1
        return [
            (span, room.after(self.used - self._starts[span.start]))
            for span, room in self._limits
            if index in span
        ]
