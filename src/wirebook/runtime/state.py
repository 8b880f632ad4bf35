"""What a connection knows beside its bytes: each side's phase, and the values that it remembers."""

import contextlib
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from types import MethodType
from typing import Any, TypeAlias, TypeVar

import msgspec

from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.shapes import json_integer
from wirebook.runtime.typed_text import did_you_mean

T = TypeVar("T")

PHASE_SLOTS: Mapping[Origin, int] = {"client": 0, "server": 1}
"""A state is a row of integers: the index of each side's phase, then the variables in their order."""


@dataclasses.dataclass(frozen=True)
class Variable:
    """A value that connections remember."""

    name: str
    least: int
    most: int
    default: int
    names: Mapping[str, int] = dataclasses.field(default_factory=dict)

    def number(self, value: object) -> int:
        """For an integer, its digits or its name. Raises ValueError."""
        number = self.names.get(value, value) if isinstance(value, str) else value
        if isinstance(number, str):
            with contextlib.suppress(ValueError):
                number = int(number, 16 if "x" in number.lower() else 10)
        if not isinstance(number, int) or not self.least <= number <= self.most:
            named = f", or one of {', '.join(self.names)}" if self.names else ""
            raise ValueError(f"{self.name} cannot be {value!r:.40}; it is {self.least} to {self.most}{named}")
        return int(number)


class StateSpace:
    """The phases and variables of one protocol."""

    def __init__(
        self, phases: tuple[str, ...], variables: Sequence[Variable], after_tls: Mapping[str, str]
    ) -> None:
        self.phases, self.after_tls = phases, after_tls
        self.variables = {variable.name: variable for variable in variables}
        self.slots = {name: slot for slot, name in enumerate(self.variables, len(PHASE_SLOTS))}
        self.start = State((0, 0, *(variable.default for variable in variables)), self)

    def bind(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Gives a generated function the state that it takes first. `in_state` gives it another."""
        return MethodType(function, self.start.numbers)


class State(msgspec.Struct, frozen=True):
    """The state of a connection at one moment. `state["version"]` is a remembered value."""

    numbers: tuple[int, ...]
    space: StateSpace

    def phase(self, origin: Origin) -> str | None:
        """The phase in which this side sends, or None if the protocol has none."""
        phases = self.space.phases
        return phases[self.numbers[PHASE_SLOTS[origin]]] if phases else None

    @property
    def is_tls_handshake(self) -> bool:
        """Whether the next bytes are TLS, and no frames."""
        return bool(self.space.after_tls) and self.phase("client") in self.space.after_tls

    @property
    def remembered(self) -> dict[str, int]:
        return {name: self.numbers[slot] for name, slot in self.space.slots.items()}

    def to_json(self) -> dict[str, int | str]:
        """The remembered values, as a JSON line has them."""
        return {name: json_integer(number) for name, number in self.remembered.items()}

    def __getitem__(self, name: str) -> int:
        return self.numbers[self.space.slots[name]]

    def in_phase(self, phase: str | None, origin: Origin | None = None) -> "State":
        """A copy with another phase for one side, or for both. None changes nothing. Raises ValueError."""
        if phase is None:
            return self
        if phase not in self.space.phases:
            phases = ", ".join(self.space.phases) or "none"
            raise ValueError(f"there is no phase {phase!r:.60}; the phases are: {phases}")
        index = self.space.phases.index(phase)
        return self._with({PHASE_SLOTS[side]: index for side in ORIGINS if origin in (None, side)})

    def remembering(self, values: Mapping[str, object]) -> "State":
        """A copy with other values, each an integer or the name of one. Raises ValueError."""
        variables, slots = self.space.variables, self.space.slots
        for name in values:
            if name not in variables:
                hint = did_you_mean(name, variables) if variables else "the description declares none"
                raise ValueError(f"there is no variable {name!r:.60}; {hint}")
        return self._with({slots[name]: variables[name].number(value) for name, value in values.items()})

    def _with(self, changes: Mapping[int, int]) -> "State":
        return State(tuple(changes.get(slot, old) for slot, old in enumerate(self.numbers)), self.space)

    def __repr__(self) -> str:
        phases = [f"{origin} in {self.phase(origin)}" for origin in ORIGINS if self.space.phases]
        return f"<State {', '.join([*phases, *(f'{name}={n}' for name, n in self.remembered.items())])}>"


When: TypeAlias = State | str | None
"""A whole state; or the first state, but in this phase; or just the first."""


def in_state(holder: T, state: State) -> T:
    """A copy of a dataclass, in which the functions from `StateSpace.bind` see this state."""
    record: Any = holder
    changes = {
        field.name: MethodType(value.__func__, state.numbers)
        for field in dataclasses.fields(record)
        if isinstance(value := getattr(record, field.name), MethodType)
    }
    copy: T = dataclasses.replace(record, **changes)
    return copy
