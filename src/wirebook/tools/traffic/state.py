"""What must be known of a connection, beside its bytes, to read its next frame.

The search for frames after a loss treats a State as one value, and learns all else about it from here.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from wirebook.compiler.compiled import Compiled
from wirebook.runtime.framing import Framing
from wirebook.runtime.message import ORIGINS, Message, Origin
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.net.watcher import Watcher

State: TypeAlias = str | None
"""The phase. None if the protocol has no phases."""


@dataclass(frozen=True)
class Assumptions:
    """What the user says of connections whose start the capture misses."""

    midstream: bool = False
    """A frame starts with the first byte that was captured."""
    phase: str | None = None


class States:
    """The states of one protocol's connections."""

    def __init__(self, compiled: Compiled, assumed: Assumptions) -> None:
        self._compiled, self._codec = compiled, compiled.codec
        self._all: list[State] = list(self._codec.phases) or [None]
        self.can_change = len(self._all) > 1
        self.at_late_start = [state for state in self._all if assumed.phase in (None, state)]
        """Those that a connection may be in when it is first seen. The first is the default."""
        self.assumed = self.at_late_start if assumed.phase else []
        """Those that win where the evidence leaves a choice."""
        self._next: dict[tuple[Origin, State], set[State]] = {
            (origin, state): set() for origin in ORIGINS for state in self._all
        }
        for message in compiled.layout.messages:
            for phase in message.phases:
                self._next[message.origin, phase].update(each.phase for each in message.next_phases)

    def after_loss(self, states: Iterable[State], origin: Origin) -> list[State]:
        """These states, then those that any number of unseen messages from this side may lead to."""
        found = list(states)
        for state in found:  # which grows meanwhile
            found += sorted(self._next[origin, state].difference(found), key=self._all.index)
        return found

    def after(self, states: Iterable[State], message: Message) -> list[State]:
        return list(dict.fromkeys(self._codec.next_phase(message, state) for state in states))

    def framing(self, state: State, origin: Origin) -> Framing[Any]:
        return self._codec.framing(origin, state)

    def watcher(self, state: State, transform: TransformFactory | None) -> Watcher[Any, Any]:
        watcher: Watcher[Any, Any] = Watcher(self._compiled.module, transform)
        self.put(watcher, state)
        return watcher

    @staticmethod
    def of(watcher: Watcher[Any, Any]) -> State:
        return watcher.phase

    @staticmethod
    def put(watcher: Watcher[Any, Any], state: State) -> None:
        watcher.phase = state
