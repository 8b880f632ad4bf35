"""The macros that say how large buffers must be."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias

from wirebook.generate.c.unit import Unit
from wirebook.plan.statements import (
    Append,
    Call,
    Each,
    If,
    Inside,
    LoadList,
    NewIndex,
    NewList,
    Procedure,
    Repeat,
    Statement,
    Switch,
    While,
    Within,
    walk,
)
from wirebook.plan.terms import Var, bounds, item_shape
from wirebook.runtime.envelopes import Cobs, Envelope, Escaped, Prefixed
from wirebook.runtime.message import ORIGINS, Origin

_LARGEST_WORTH_SAYING = 2**16


def size_macros(unit: Unit) -> list[tuple[str, int]]:
    """Each side's greatest frame, and each message's."""
    macros = []
    for origin in ORIGINS:
        sizes = {each: min(each.max_size, unit.max_buffer) for each in unit.plan.sent_by(origin)}
        macros.append((f"{unit.prefix}_{origin}_max_size".upper(), max([1, *sizes.values()])))
        for message, size in sizes.items():
            kind = unit.types.kinds[unit.types.sides[origin], message.record]
            macros.append((unit.types.namer.claim(f"{kind}_MAX_SIZE"), size))
    return macros


def stream_size(envelopes: Sequence[Envelope]) -> str:
    """Of a frame of `size` bytes, in any of these."""
    marks = max((each.size if isinstance(each, Prefixed) else 2 for each in envelopes), default=0)
    stuffings = {type(each.stuffing) for each in envelopes if not isinstance(each, Prefixed)}
    if Escaped in stuffings:
        return f"(2 * (size) + {marks + (Cobs in stuffings)})"
    if Cobs in stuffings:
        return f"((size) + (size) / 254 + {marks + 1})"
    return f"((size) + {marks})" if marks else "(size)"


class _NoBound(Exception):
    """Recursion, pointers and codings take memory that the frame's size says too little about."""


_Counts: TypeAlias = Counter[tuple[Var, Literal["items", "lists"]]]
"""The most that each list variable comes to in one frame."""


def memory_size(unit: Unit, origin: Origin) -> str | None:
    """An expression for the most memory that decoding can take, or None if that is not known or is vast."""
    most: Counter[str] = Counter()
    for message in unit.plan.sent_by(origin):
        assert message.write
        if any(isinstance(node, NewIndex) for node in walk(message.write.body)):
            return None
        try:
            counts = _Lists(unit, message.frame.max_size).of(message.read)
        except _NoBound:
            return None
        sizes: Counter[str] = Counter()
        for (items, what), count in counts.items():
            sizes[unit.types.of(item_shape(items)) if what == "items" else what] += count
        most |= sizes
    if max(most.values(), default=0) > _LARGEST_WORTH_SAYING:
        return None
    gaps = 8 * (most.pop("lists", 0) + 1)  # Each list is aligned, and so is the memory's start.
    return f"({' + '.join([*(f'{count} * sizeof({type})' for type, count in most.items()), str(gaps)])})"


class _Lists:
    def __init__(self, unit: Unit, frame_size: int) -> None:
        self._types, self._frame_size = unit.types, frame_size
        self._known: dict[Procedure, _Counts | None] = {}
        self._limits: dict[Var, int] = {}
        """For items that may be smaller than a byte. Any other takes a byte of its own."""

    def of(self, procedure: Procedure) -> _Counts:
        if procedure not in self._known:
            self._known[procedure] = None
            self._known[procedure] = self._in(procedure.body)
        if (counts := self._known[procedure]) is None:
            raise _NoBound
        return counts

    def _in(self, statements: Sequence[Statement]) -> _Counts:
        return sum(map(self._step, statements), Counter())

    def _step(self, step: Statement) -> _Counts:
        match step:
            case LoadList(items, _, count, format):
                if format.bits == 8 and self._types.of(item_shape(items)) == "uint8_t":
                    return Counter()
                self._limits[items] = 8 * self._frame_size // format.bits
                return self._times(Counter({(items, "items"): 1}), bounds(count)[1]) + self._step(
                    NewList(items)
                )
            case NewList(items):
                return Counter({(items, "lists"): 1})
            case Append(items):
                return Counter({(items, "items"): 1})
            case Each(items=Var() as numbers, body=body):
                counts = self._in(body)
                self._limits |= {items: self._limits[numbers] for items, _ in counts}
                return self._times(counts, self._limits[numbers])
            case Repeat(count, body):
                return self._times(self._in(body), bounds(count)[1])
            case While(body=body):
                return self._times(self._in(body), self._frame_size)
            case If(_, body, otherwise):
                return self._in(body + otherwise)
            case Within(body=body):
                return self._in(body)
            case Call(callee=Switch(table)):
                return sum(map(self.of, dict.fromkeys([table.first, *table.procedures.values()])), Counter())
            case Call(callee=Procedure() as callee):
                return self.of(callee)
            case Inside():
                raise _NoBound
        return Counter()

    def _times(self, counts: _Counts, times: int) -> _Counts:
        return Counter(
            {key: min(n * times, self._limits.get(key[0], self._frame_size)) for key, n in counts.items()}
        )
