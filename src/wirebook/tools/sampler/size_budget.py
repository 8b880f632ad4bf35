"""Keeps made-up messages small and recursion finite, and says what a member asks of its expressions."""

import math
from collections.abc import Iterator

from wirebook.layout.expressions import Count, Element, Expression, Local, Number, Operation, is_late, parts
from wirebook.layout.facts import facts_of, nested_types
from wirebook.layout.types import (
    Array,
    AsLongAs,
    Case,
    Choice,
    Field,
    Int,
    Prefix,
    Sized,
    String,
    Struct,
    Type,
    Union,
    Until,
)
from wirebook.tools.sampler.choices import Choices
from wirebook.tools.sampler.constraints import Constraint, Verdict, holding, within

LONG = 300
"""The most bytes or plain items beyond the fewest allowed: past what one byte or varint group can count."""
FEW = 4
"""The most structs in a list beyond the fewest allowed."""
VALUES = 200
DEPTH = 5
"""The budget is exhausted past so many values, or this deep in structs that hold themselves."""
_DEEPEST_PASSED = 2


class SizeBudget:
    """Counts the values made for one message, and turns to the smallest choices once there are enough."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self.values = 0
        self.depth = 0
        """Of structs that hold themselves."""

    @property
    def exhausted(self) -> bool:
        """From here on, whatever is smallest is chosen."""
        return self.values > VALUES or self.depth > DEPTH

    def stretch(self) -> int:
        """Mostly 0; now and then a length that tries a limit."""
        if self.exhausted or self._choices.index(16) < 15:
            return 0
        return (127, 128, 255, 256, LONG)[self._choices.index(5)]

    def amount(self, least: int, most: int, *, plain: bool) -> int:
        """A count or size. `plain` things, such as bytes and integers, are cheap enough to be many."""
        if self.exhausted or most <= least:
            return least
        if plain and (long := self.stretch()):
            return max(least, min(most, long))
        return least + self._choices.index(min(most - least, FEW * (1 + plain)) + 1)

    def cases(self, union: Union, most: int) -> list[Case]:
        """Those that fit in so many bytes, the simplest first."""
        cases = sorted(union.cases, key=lambda case: (case.struct.recursive, case.struct.facts.least))
        return (
            cases[:1] if self.exhausted else [c for c in cases if c.struct.facts.least <= most] or cases[:1]
        )

    def constraints(self, field: Field, spare: int, depth: int = 0) -> Iterator[Constraint]:
        """What its guard, size, count, switch, arguments and rules ask of the members that they name.

        `spare` is how many bytes the field's struct has beyond its least size.
        """
        for constraint in self._own(field, spare, depth):
            yield constraint
            for part in constraint.inputs():
                if isinstance(part, Element):
                    yield holding(Operation("<", (part.index, Count(part.items))))
                    yield within(part.index, 0, FEW - 1)

    def _passed(self, field: Field, struct: Struct, spare: int, depth: int) -> Iterator[Constraint]:
        """What a struct asks of its parameters, it asks of the members that are passed to it."""
        meanings: dict[Expression, Expression] = {}
        for parameter, argument in zip(struct.parameters, field.arguments, strict=True):
            assert isinstance(parameter.type, Int)
            meanings[Local((parameter.name,))] = argument
            yield within(argument, *parameter.type.allowed, field.guard)
        for inner in struct.fields if meanings and depth < _DEEPEST_PASSED else ():
            for constraint in self.constraints(inner, spare, depth + 1):
                if set(constraint.inputs()) <= meanings.keys():
                    yield constraint.given(meanings)

    def _own(self, field: Field, spare: int, depth: int) -> Iterator[Constraint]:
        types = list(nested_types(field.type))
        yield from (holding(rule.test) for rule in field.rules)
        if field.arguments:
            held = (
                [case.struct for case in last.union.cases]
                if isinstance(last := types[-1], Choice)
                else [last]
            )
            for struct in held[:FEW]:
                assert isinstance(struct, Struct)
                yield from self._passed(field, struct, spare, depth)
        if field.guard:
            unwelcome = (self.exhausted and _is_recursive(types[-1])) or facts_of(field.type).least > spare
            yield Constraint(field.guard, (0, 1), lambda result: (result != 0 and unwelcome, result != 0))
        for type in types:
            match type:
                case Sized(size=size) if not isinstance(size, Prefix | Number):
                    yield self._size(size, type.inner, spare, field.guard)
                case Array(count=count) if not isinstance(count, Prefix | Number | Until | AsLongAs | None):
                    most = type.min_count + 8 * spare // item_bits(type)
                    most = most if type.max_count is None else min(most, type.max_count)
                    yield self._amount(count, type.min_count, most, 1, is_plain(type), field.guard)
                case Array(count=AsLongAs(test)) if not is_late(test):  # Whether it has a first item.
                    start: dict[Expression, Expression] = {
                        part: Number(0) for part in parts(test) if _is_of_list(part)
                    }
                    yield Constraint(test, (0, 1), lambda result: (0, result != 0), field.guard).given(start)
                case Choice(switch=switch) if switch and not isinstance(switch, Number):
                    yield self._switch(switch, type.union, spare, field.guard)

    def _size(self, size: Expression, inner: Type, spare: int, guard: Expression | None) -> Constraint:
        facts, step = facts_of(inner), 1
        if isinstance(inner, String):
            step = inner.unit
        elif isinstance(inner, Array):
            step = facts_of(inner.item).size or 1
        most = facts.least + spare if facts.most is None else min(facts.most, facts.least + spare)
        return self._amount(size, facts.least, most, step, True, guard)

    def _amount(
        self, measure: Expression, least: int, most: int, step: int, plain: bool, guard: Expression | None
    ) -> Constraint:
        goal = least + step * self.amount(0, (most - least) // step, plain=plain)

        def judge(result: int) -> Verdict:
            if not least <= result <= most:
                return math.inf, None
            return max(0, result - goal - FEW * step * (not self.exhausted)) + (result - least) % step, None

        return Constraint(measure, (goal, goal + step, least), judge, guard)

    def _switch(self, switch: Expression, union: Union, spare: int, guard: Expression | None) -> Constraint:
        welcome = self.cases(union, union.facts.least + spare)
        tags = [tag for case in union.cases for tag in case.tags]

        def judge(result: int) -> Verdict:
            case = case_for(union, result)
            return math.inf if case is None else case not in welcome, case

        return Constraint(switch, [*tags, *(tag + 1 for tag in tags), 0], judge, guard)


def _is_of_list(part: Expression) -> bool:
    return isinstance(part, Local) and part.path[0] in ("item", "index")


def case_for(union: Union, tag: int) -> Case | None:
    return next((case for case in union.cases if tag in case.tags), union.default)


def item_bits(array: Array) -> int:
    """The least that an item takes."""
    item = array.item
    return item.bits if isinstance(item, Int) and item.is_bit_field else 8 * max(1, facts_of(item).least)


def is_plain(array: Array) -> bool:
    return isinstance(array.item, Int)


def _is_recursive(type: Type) -> bool:
    return (isinstance(type, Struct) and type.recursive) or (
        isinstance(type, Choice) and type.union.recursive
    )
