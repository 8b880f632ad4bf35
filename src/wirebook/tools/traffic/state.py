"""What must be known of a connection, beside its bytes, to read its next frame.

The search for frames after a loss treats a State as one value, and learns all else about it from here.
"""

import functools
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wirebook.compiler.compiled import Compiled
from wirebook.layout.expressions import Number
from wirebook.layout.protocol import Message as MessageLayout
from wirebook.layout.states import MAX_STATES, TellingValues, late_states, switched
from wirebook.runtime.envelopes import Stream
from wirebook.runtime.framing import Framing
from wirebook.runtime.message import ORIGINS, Message, Origin
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.net.watcher import Watcher
from wirebook.runtime.state import State


@dataclass(frozen=True)
class Assumptions:
    """What the user says of connections whose start the capture misses."""

    midstream: bool = False
    """A frame starts with the first byte that was captured."""
    phase: str | None = None
    remembered: Mapping[str, int | str] = field(default_factory=dict)


class States:
    """The states of one protocol's connections. Values that read every frame alike count as one."""

    def __init__(self, compiled: Compiled, assumed: Assumptions) -> None:
        self._compiled, self._codec, layout = compiled, compiled.codec, compiled.layout
        self.envelope = self._codec.envelope("tcp")
        self._values, self._phase = TellingValues(layout), assumed.phase
        self._changing = [message for message in layout.messages if message.next_phases or message.remembers]
        self._reachable = functools.lru_cache(1024)(self._find_reachable)
        self.can_change = len(layout.phases) > 1 or bool(layout.variables)
        start = self._codec.start.remembering(assumed.remembered)
        self._given = {name: start[name] for name in assumed.remembered}
        late = (
            State(numbers, start.space).in_phase(assumed.phase)
            for numbers in late_states(layout, self._given)
        )
        self.at_late_start = list(dict.fromkeys(late))
        """Those that a connection may be in when it is first seen. The first is the default."""

    def is_assumed(self, state: State, origin: Origin) -> bool:
        """Such a state wins where the evidence leaves a choice."""
        is_as_given = all(state[name] == value for name, value in self._given.items())
        return is_as_given and self._phase in (None, state.phase(origin))

    def advice(self) -> str:
        """For frames that several states would read differently."""
        phases = ["--phase"] * (len(self._codec.phases) > 1)
        settings = [
            f"--remember {name}={'|'.join(map(str, sorted(values)))}"
            for name, values in self._values.of.items()
            if values[1:]
        ]
        what = "phases" if not settings else "states" if phases else "remembered values"
        return f"they fit several {what}, so give {' or '.join(phases + settings[:3])}"

    def after_loss(self, states: Iterable[State], origin: Origin, *, is_opening: bool = False) -> list[State]:
        """These states, then those that any number of unseen messages from this side may lead to.

        `is_opening` says that the side's first message may be among them.
        """
        return list(self._reachable(tuple(states), origin, is_opening))

    def after(self, states: Iterable[State], message: Message) -> list[State]:
        return list(dict.fromkeys(self._codec.next_state(message, state) for state in states))

    def framing(self, state: State, origin: Origin) -> Framing[Any]:
        return self._codec.framing(origin, state)

    def watcher(
        self, state: State, transform: TransformFactory | None, stream: Stream = "tcp"
    ) -> Watcher[Any, Any]:
        watcher: Watcher[Any, Any] = Watcher(self._compiled.module, transform, transport=stream)
        watcher.state = state
        return watcher

    def _find_reachable(self, states: tuple[State, ...], origin: Origin, is_opening: bool) -> list[State]:
        layout, waiting = self._compiled.layout, list(states)
        found: dict[Hashable, State] = {}
        for state in waiting:  # which grows meanwhile
            if len(found) < MAX_STATES and (key := self._key(state)) not in found:
                found[key] = state
                client, server, *values = state.numbers
                for message in (each for each in self._changing if each.origin == origin):
                    pairs = switched(layout, (client, server), message)
                    after = [State((*pair, *values), state.space) for pair in pairs]
                    waiting += self._with_values(after, message, is_opening)
        return list(found.values())

    def _key(self, state: State) -> Hashable:
        effects = (self._values.effect(name, value) for name, value in state.remembered.items())
        return *map(state.phase, ORIGINS), *effects

    def _with_values(self, states: list[State], message: MessageLayout, is_opening: bool) -> list[State]:
        for variable, value in message.remembers.items():
            name = variable.name
            if is_opening or not self._compiled.layout.variables[name].is_set_once:
                values = [value.value] if isinstance(value, Number) else self._values.of[name]
                states = [each.remembering({name: new}) for each in states for new in values][:MAX_STATES]
        return states
