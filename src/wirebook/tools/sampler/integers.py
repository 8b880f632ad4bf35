"""Chooses the integers that expressions read, so that every way through the layout is taken."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, cast

from wirebook.layout.expressions import (
    INDEX,
    Count,
    Element,
    Expression,
    Header,
    Local,
    Member,
    VariableValue,
    evaluate,
)
from wirebook.tools.sampler.choices import Choices
from wirebook.tools.sampler.constraints import Constraint, solutions
from wirebook.tools.sampler.size_ranges import Stuck

Place: TypeAlias = tuple[str | int, ...]
"""A member's path. The frame's start at the root; the body, an item or a case starts with a new number."""

_LOCAL, _COUNT, _ANY_ITEM = -11, -12, -13


class Integers:
    """The numbers settled so far in one message, and the constraints on those still open."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._settled: dict[Place, int] = {}
        self._constraints: dict[Place, list[tuple[Constraint, Place, Expression]]] = defaultdict(list)
        self.items: dict[Place, list[Place]] = {}
        """For each list, where its items are."""

    def expect(self, constraint: Constraint, struct: Place) -> None:
        for each in constraint.inputs():
            self._constraints[_place(struct, each)].append((constraint, struct, each))

    def expect_of_item(self, items: Place, item: Place) -> None:
        """Any item may be the one that an expression picks, so each is asked what that one is."""
        for constraint, struct, wanted in self._constraints.get((*items, _ANY_ITEM), ()):
            assert isinstance(wanted, Element)
            self.expect(constraint.given({wanted: at_place(*item, *wanted.path)}), struct)

    @contextmanager
    def at_item(self, struct: Place, index: int) -> Iterator[None]:
        """Gives the struct's expressions their `index`."""
        outer = self._settled.get(place := _place(struct, INDEX))
        self._settled[place] = index
        try:
            yield
        finally:
            self.forget(place)
            if outer is not None:
                self.settle(place, outer)

    def tells_items_apart(self, struct: Place, items: Place) -> bool:
        return self.is_expected(_place(struct, INDEX)) or self.is_expected((*items, _ANY_ITEM))

    def is_expected(self, place: Place) -> bool:
        return place in self._constraints

    def settle(self, place: Place, number: int = 0) -> None:
        """Whatever inside it has no number by now is absent, and so counts as 0."""
        self._settled.setdefault(place, number)

    def settle_parameter(self, struct: Place, name: str, number: int) -> None:
        self._settled[_place(struct, Local((name,)))] = number

    def forget(self, place: Place) -> None:
        del self._settled[place]

    def withdraw(self, place: Place) -> None:
        """Forget its number and what was asked of it."""
        del self._settled[place], self._constraints[place]

    def evaluate(self, expression: Expression, struct: Place) -> int:
        try:
            return evaluate(expression, functools.partial(self._lookup, struct))
        except (ArithmeticError, LookupError):
            raise Stuck from None

    def choose(self, place: Place, offered: Iterable[int], fits: Callable[[int], bool]) -> int:
        """Pick among the offered numbers and the constraints' solutions, of those that cost least.

        A branch is drawn first and then a number for it, so `guard="n == 7"` holds half of the time.
        """
        numbers = list(offered)
        for constraint, struct, wanted in self._constraints.get(place, ()):
            numbers += solutions(
                constraint.expression, constraint.targets, wanted, functools.partial(self._lookup, struct)
            )
        judged = {number: self.verdict(place, number) for number in dict.fromkeys(numbers) if fits(number)}
        lowest = min((cost for cost, _ in judged.values()), default=None)
        ways: dict[Hashable, list[int]] = {}
        for number in sorted(judged, key=abs):
            if judged[number][0] == lowest:
                ways.setdefault(judged[number][1], []).append(number)
        if not ways:
            raise Stuck
        way = list(ways.values())[self._choices.index(len(ways))]
        self.settle(place, number := way[self._choices.index(len(way))])
        return number

    def verdict(self, place: Place, number: int) -> tuple[tuple[int, float], Hashable]:
        """The cost of this number, as impossible constraints and the sum of the rest, and its branches."""
        self._settled[place] = number
        each = [
            constraint.verdict(functools.partial(self._lookup, struct))
            for constraint, struct, _ in self._constraints.get(place, ())
        ]
        self.forget(place)
        # A constraint may lie in a case that is not taken, so even an impossible one only weighs.
        costs = [cost for cost, _ in each if cost < math.inf]
        return (len(each) - len(costs), sum(costs)), tuple(way for _, way in each)

    def _lookup(self, struct: Place, expression: Expression) -> int:
        place = _place(struct, expression)
        if isinstance(expression, Element):
            index = evaluate(expression.index, functools.partial(self._lookup, struct))
            place = (*dict(enumerate(self.items[place[:-1]]))[index], *expression.path)
        if place not in self._settled and any(place[:n] in self._settled for n in range(1, len(place))):
            return 0
        return self._settled[place]


def remaining_at(struct: Place) -> Place:
    """`remaining` is kept like one more member of the struct."""
    return (*struct, -1)


def count_at(items: Place) -> Place:
    return (*items, _COUNT)


def at_place(*place: str | int) -> Expression:
    """Names a number wherever it is: the path of a member of the frame starts at the root."""
    return Header(cast(tuple[str, ...], place))


def variable_at(name: str) -> Place:
    return (-2, name)


def _place(struct: Place, expression: Expression) -> Place:
    match expression:
        case VariableValue(name):
            return variable_at(name)
        case Header(path):
            return path
        case Member(path):
            return (*struct, *path)
        case Local(path):
            return (*struct, _LOCAL, *path)
        case Count(items):
            return count_at((*struct, *items))
        case Element(items):
            return (*struct, *items, _ANY_ITEM)
    return remaining_at(struct)
