"""Finds the values of a message by their path, such as `answers[0].ttl`."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from wirebook.runtime.shapes import Items, Maybe, Nested, OneOf, Records, Shape, Slot

Steps: TypeAlias = tuple[str | int, ...]
Found: TypeAlias = tuple[Any, Shape]


def steps_of(path: str) -> Steps:
    return tuple(
        int(index) if index else name for index, name in re.findall(r"\[(\d{1,9})\]|([^.\[\]]+)", path)
    )


class Members:
    def __init__(self, records: Records, hide_secrets: bool) -> None:
        self._slots = {
            cls: [slot for slot in slots if not (slot.secret and hide_secrets)]
            for cls, slots in records.items()
        }
        self._named = {cls: {slot.name: slot for slot in slots} for cls, slots in self._slots.items()}
        self.names = {name for slots in self._named.values() for name in slots}
        self.holders = functools.cache(self._holders)

    def has(self, cls: type, steps: Steps) -> bool:
        """Whether a record of this class can have a value at this path."""
        name, *rest = [step for step in steps if isinstance(step, str)] or [""]
        slot = self._named[cls].get(name)
        return slot is not None and (
            not rest or any(self.has(each, tuple(rest)) for each in _classes(slot.shape))
        )

    def at(self, value: Any, steps: Steps, shape: Shape | None = None) -> Iterator[Found]:
        """A list without an index stands for each of its items."""
        shape = shape.inner if isinstance(shape, Maybe) else shape
        if isinstance(value, list) and isinstance(shape, Items):
            if steps and isinstance(index := steps[0], int):
                value, steps = value[index : index + 1], steps[1:]
            for item in value:
                yield from self.at(item, steps, shape.item)
        elif steps:
            if slot := self._named.get(type(value), {}).get(str(steps[0])):
                yield from self.at(getattr(value, slot.attribute), steps[1:], slot.shape)
        elif value is not None and shape:
            yield value, shape

    def anywhere(self, value: Any, steps: Steps) -> Iterator[Found]:
        """At any depth: `ttl` finds `answers[0].ttl`."""
        if isinstance(value, list):
            for item in value:
                yield from self.anywhere(item, steps)
        elif (slots := self.holders(str(steps[0])).get(type(value))) is not None:
            yield from self.at(value, steps)
            for slot in slots:
                yield from self.anywhere(getattr(value, slot.attribute), steps)

    def _holders(self, name: str) -> dict[type, list[Slot]]:
        """The classes with such a member at some depth, each with those of its slots that lead deeper."""
        found = {cls for cls, slots in self._named.items() if name in slots}
        while True:
            leads = {
                cls: [slot for slot in slots if not found.isdisjoint(_classes(slot.shape))]
                for cls, slots in self._slots.items()
            }
            if not (more := {cls for cls, slots in leads.items() if slots} - found):
                return {cls: leads[cls] for cls in found}
            found |= more


def _classes(shape: Shape) -> Sequence[type]:
    match shape:
        case Maybe(inner=inner) | Items(item=inner):
            return _classes(inner)
        case Nested():
            return [shape.cls]
        case OneOf():
            return list(shape.cases.values())
    return []
