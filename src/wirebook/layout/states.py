"""The states that a connection may be in, for whoever joins it late or makes up its messages."""

import dataclasses
import itertools
import math
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeAlias

from wirebook.description.model import Node
from wirebook.layout.expressions import Expression, Number, Operation, VariableValue, evaluate, parts
from wirebook.layout.protocol import DeclaredVariable, Layout, Message
from wirebook.runtime.message import ORIGINS

MAX_VALUES = 8
"""Of one variable. Only one that is used as a number, such as a size, has more that matter."""
MAX_COMBINATIONS = 64
MAX_STATES = 256

PhasePair: TypeAlias = tuple[int, int]
"""The index of the client's phase, and of the server's."""


def switched(layout: Layout, pair: PhasePair, message: Message) -> Iterator[PhasePair]:
    """Each pair that the message may lead to, but for TLS. None if it cannot be sent."""
    if layout.phases and layout.phases[pair[ORIGINS.index(message.origin)]] not in message.phases:
        return
    options: list[list[int]] = []
    for origin, present in zip(ORIGINS, pair, strict=True):
        own = [each for each in message.next_phases if origin in each.origins]
        plain = [layout.phases.index(each.phase) for each in own if each.phase not in layout.after_tls]
        options.append(plain + [present] * all(each.guard for each in own))
    go_together = all(len(each.origins) == len(ORIGINS) for each in message.next_phases)
    clients, servers = options
    yield from zip(clients, servers, strict=True) if go_together else itertools.product(clients, servers)


def phase_pairs(layout: Layout) -> list[PhasePair]:
    """All that messages lead to, from the first phase and from any that none leads to."""
    switching = [message for message in layout.messages if message.next_phases]
    found: dict[PhasePair, None] = {}
    for index, phase in enumerate(layout.phases):
        if phase not in layout.after_tls and not any(index in pair for pair in found):
            waiting = [(index, index)]
            for pair in waiting:  # which grows meanwhile
                if pair not in found and len(found) < MAX_STATES:
                    found[pair] = None
                    waiting += {after: None for each in switching for after in switched(layout, pair, each)}
    return sorted(found, key=max) or [(0, 0)]


def late_states(layout: Layout, remembered: Mapping[str, int]) -> list[tuple[int, ...]]:
    """The numbers of each state that agrees with what is given. The first is where connections start."""
    pairs, combinations = phase_pairs(layout), TellingValues(layout).combinations(remembered)
    return [(*pair, *values.values()) for values in combinations for pair in pairs][:MAX_STATES]


class TellingValues:
    """A few values of each variable, which stand for all those that the description treats alike.

    For `version >= 5` and the default 4, they are 4 and 5.
    """

    def __init__(self, layout: Layout) -> None:
        self._uses: dict[str, dict[Expression, None]] = {name: {} for name in layout.variables}
        for expression in _expressions(layout) if layout.variables else ():
            for name, use in _uses(expression):
                self._uses[name][use] = None
        self.of = {name: self._values(variable) for name, variable in layout.variables.items()}
        """The default comes first."""

    def effect(self, name: str, value: int) -> Hashable:
        """Equal for values that no frame can tell apart."""
        try:
            return tuple(evaluate(use, lambda _: value) for use in self._uses[name])
        except (ArithmeticError, ValueError):
            return None

    def combinations(self, given: Mapping[str, int]) -> list[dict[str, int]]:
        """Those that agree with what is given. If they are too many, only one variable varies at a time."""
        offered = {name: [given[name]] if name in given else values for name, values in self.of.items()}
        if math.prod(map(len, offered.values())) <= MAX_COMBINATIONS:
            return [dict(zip(offered, each, strict=True)) for each in itertools.product(*offered.values())]
        first = {name: values[0] for name, values in offered.items()}
        return [first, *(first | {name: value} for name, values in offered.items() for value in values[1:])]

    def _values(self, variable: DeclaredVariable) -> list[int]:
        name, (least, most) = variable.read.name, variable.read.bounds
        named = [part.value for use in self._uses[name] for part in parts(use) if isinstance(part, Number)]
        near = [number + step for number in named for step in (1, -1)]
        by_effect: dict[Hashable, int] = {}
        for value in (variable.default, *named, *near, *range(MAX_VALUES), least, most):
            if least <= value <= most and len(by_effect) < MAX_VALUES:
                by_effect.setdefault(self.effect(name, value), value)
        return list(by_effect.values())


def _expressions(layout: Layout) -> Iterator[Expression]:
    """All that bear on frames, wherever in the layout they stand. A guard gives only its truth."""
    waiting: list[tuple[str, object]] = [("", layout.messages), ("", list(layout.frames.values()))]
    seen = set()
    while waiting:
        attribute, item = waiting.pop()
        if isinstance(item, Expression):
            yield Operation("not", (item,)) if attribute == "guard" else item
        elif attribute == "remembers" and isinstance(item, dict):
            yield from (_without(value, variable) for variable, value in item.items())
        elif isinstance(item, list | tuple):
            waiting += zip(getattr(item, "_fields", itertools.repeat("")), item, strict=False)
        elif dataclasses.is_dataclass(item) and not isinstance(item, Node) and id(item) not in seen:
            seen.add(id(item))
            waiting += [(field.name, getattr(item, field.name)) for field in dataclasses.fields(item)]


def _without(value: Expression, variable: VariableValue) -> Expression:
    """That a variable keeps its value where a guard fails is no use of it."""
    if isinstance(value, Operation) and value.operator == "if":
        test, then, otherwise = value.operands
        return Operation("if", (test, then, _without(otherwise, variable)))
    return Number(0) if value == variable else value


def _uses(expression: Expression) -> Iterator[tuple[str, Expression]]:
    """The greatest parts that depend on one variable and nothing else."""
    inputs = list({part for part in parts(expression) if not isinstance(part, Number | Operation)})
    if len(inputs) == 1 and isinstance(inputs[0], VariableValue):
        yield inputs[0].name, expression
    elif isinstance(expression, Operation):
        for place, operand in enumerate(expression.operands):
            is_test = expression.operator == "not" or (expression.operator in ("and", "if") and not place)
            yield from _uses(
                Operation("not", (operand,)) if is_test and isinstance(operand, VariableValue) else operand
            )
