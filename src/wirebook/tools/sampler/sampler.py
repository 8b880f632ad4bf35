"""Messages that the encoder accepts."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wirebook.layout import protocol
from wirebook.layout.protocol import Layout
from wirebook.layout.states import TellingValues
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import EncodeError, WirebookError, counted
from wirebook.runtime.message import ORIGINS, Message, Origin
from wirebook.runtime.shapes import Nested, Walk
from wirebook.runtime.state import State
from wirebook.runtime.typed_text import did_you_mean
from wirebook.tools.sampler.builder import SampleBuilder
from wirebook.tools.sampler.choices import Choices, SeededChoices
from wirebook.tools.sampler.size_ranges import FieldSizes, Stuck

SEEDED_TRIES = 1000
_ANOTHER_MODULE = "the module was built from another description; build it again"


class NoSample(WirebookError):
    """No values were found that the encoder accepts."""


@dataclass(frozen=True)
class Sample:
    message: Message
    frame: bytes
    phase: str | None
    state: State
    """One in which the frame decodes as this message."""


class Sampler:
    """Variables that `remembered` leaves out have their defaults. If `varies`, they have any values."""

    def __init__(
        self,
        layout: Layout,
        codec: Codec[Any, Any],
        phase: str | None = None,
        max_size: int | None = None,
        remembered: Mapping[str, int | str] | None = None,
        *,
        varies: bool = False,
    ) -> None:
        if phase is not None and phase not in layout.phases:
            raise ValueError(f"there is no phase {phase!r}; {did_you_mean(phase, layout.phases)}")
        self._layout, self._codec, self._phase, self._max_size = layout, codec, phase, max_size
        if list(layout.variables) != list(codec.variables):
            raise ValueError(_ANOTHER_MODULE)
        self._start = codec.start.remembering(remembered or {})
        given = {
            name: self._start[name] for name in layout.variables if name in (remembered or {}) or not varies
        }
        self._values = TellingValues(layout).combinations(given)
        self._when = "".join(f" with {name}={value}" for name, value in given.items())
        self._sizes = functools.cache(lambda struct: FieldSizes(struct.fields))
        self._classes: dict[protocol.Message, type[Message]] = {}
        for origin in ORIGINS:
            messages, kinds = layout.sent_by(origin), codec.side(origin).kinds
            if [(each.name, each.id) for each in messages] != [(each.name, each.id) for each in kinds]:
                raise ValueError(_ANOTHER_MODULE)
            self._classes |= {message: kind.cls for message, kind in zip(messages, kinds, strict=True)}

    def select(self, wanted: Sequence[str | type[Message]], origin: Origin | None) -> list[protocol.Message]:
        """The messages of these names or classes; with none given, all that can be made."""
        if origin not in (None, *ORIGINS):
            raise ValueError(f"the origin must be client or server, not {origin!r}")
        offered = [
            message
            for message in self._layout.messages
            if origin in (None, message.origin)
            and self._phase in (None, *message.phases)
            and self._values_for(message)
        ]
        where = (
            f" from the {origin}" * bool(origin) + f" in phase {self._phase}" * bool(self._phase) + self._when
        )
        chosen = []
        for each in wanted:
            if not (found := [m for m in offered if each in (m.name, m.key, self._classes[m])]):
                name = each if isinstance(each, str) else each.__name__
                hint = did_you_mean(name, dict.fromkeys(message.name for message in offered))
                raise ValueError(f"there is no message {name!r:.60}{where}; {hint}")
            if (least := min(message.whole.facts.least for message in found)) > self._limit(found[0]):
                raise ValueError(f"{found[0].name} takes at least {counted(least)}")
            chosen += found
        chosen = chosen or [
            m for m in offered if not m.displaced_by and m.whole.facts.least <= self._limit(m)
        ]
        if not chosen:
            limit = "" if self._max_size is None else f" of up to {counted(self._max_size)}"
            raise ValueError(f"there is no message{where}{limit}")
        return list(dict.fromkeys(chosen))

    def make(self, message: protocol.Message, choices: Choices, tries: int) -> Sample:
        """Raises NoSample."""
        codec, limit = self._codec, self._limit(message)
        reason = "its sizes, counts and guards never agreed"
        offered = self._values_for(message)
        for attempt in range(tries if offered else 0):
            builder = SampleBuilder(choices, self._sizes, guesses=attempt % 2 == 1)
            values = offered[choices.index(len(offered))] if offered[1:] else offered[0]
            state = self._start.in_phase(self._phase or message.phases[0]).remembering(values)
            try:
                fields = builder.message(message, list(self._rivals(message)), limit, values)
                value = Nested(self._classes[message]).from_json(fields, Walk(codec.records))
                frame = codec.encode(
                    value, self._phase if state.remembered == codec.start.remembered else state
                )
            except Stuck:
                continue
            except EncodeError as error:
                reason = f"{error.path}: {error.reason}" if error.path else error.reason
                continue
            if len(frame) <= limit:
                return Sample(value, frame, state.phase(message.origin), state)
        raise NoSample(f"found no {message.key} from the {message.origin} in {tries} tries: {reason}")

    def seeded(self, message: protocol.Message, seed: int, number: int) -> Sample:
        """Each sample has its own seed, so it stays the same when other messages come and go."""
        choices = SeededChoices(f"{seed} {message.origin} {message.key} {number}")
        return self.make(message, choices, SEEDED_TRIES)

    def _values_for(self, message: protocol.Message) -> list[dict[str, int]]:
        return [values for values in self._values if message.applies(values)]

    def _limit(self, message: protocol.Message) -> int:
        most = message.frame.max_size
        return most if self._max_size is None else min(most, self._max_size)

    def _rivals(self, message: protocol.Message) -> Iterator[protocol.Message]:
        for other in self._layout.sent_by(message.origin) if message.has_rival else ():
            if other is message:
                return
            if not set(other.phases).isdisjoint(message.phases):
                yield other
