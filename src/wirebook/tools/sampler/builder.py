"""Walks a message's layout and makes a value for each member, in the JSON form."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias, assert_never

from wirebook.layout.expressions import (
    INDEX,
    Expression,
    Header,
    Local,
    Member,
    Number,
    Operation,
    Remaining,
    is_late,
    parts,
)
from wirebook.layout.facts import Compound, facts_of, field_facts, held_by
from wirebook.layout.protocol import Message
from wirebook.layout.types import (
    Align,
    Array,
    AsLongAs,
    Body,
    ChecksumOf,
    Choice,
    Coded,
    Constant,
    CountOf,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Padding,
    Prefix,
    PresenceOf,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
    Until,
    unwrapped,
)
from wirebook.tools.sampler import leaves
from wirebook.tools.sampler.choices import Choices
from wirebook.tools.sampler.constraints import Constraint
from wirebook.tools.sampler.integers import Integers, Place, at_place, count_at, remaining_at, variable_at
from wirebook.tools.sampler.remaining import choose_remaining
from wirebook.tools.sampler.size_budget import LONG, SizeBudget, case_for, is_plain, item_bits
from wirebook.tools.sampler.size_ranges import Allocator, FieldSizes, SizeRange, Stuck

Built: TypeAlias = tuple[Any, int]
"""A value, and the bytes that it will take."""

_DEEPEST = 40
_DISTINCT_ITEMS = 12
_ITEM_TRIES = 4


class SampleBuilder:
    """Makes one message. Raises Stuck if its choices lead nowhere."""

    def __init__(self, choices: Choices, sizes: Callable[[Struct], FieldSizes], *, guesses: bool) -> None:
        self._choices, self._sizes, self._guesses = choices, sizes, guesses
        self._integers, self._budget = Integers(choices), SizeBudget(choices)
        self._new_places: Iterator[Place] = ((number,) for number in itertools.count())
        self._arguments: dict[Place, tuple[Expression, ...]] = {}
        """For each struct, those of its member at hand."""
        self._bits: dict[int, int] = {}
        """Those that members with `at` have set in the run at hand, by position."""

    def message(
        self, message: Message, rivals: Sequence[Message], max_size: int, remembered: Mapping[str, int]
    ) -> dict[str, Any]:
        body = next(self._new_places)
        for name, number in remembered.items():
            self._integers.settle(variable_at(name), number)
        for guard, _, _ in message.next_phases:
            if guard:
                self._integers.expect(Constraint(guard, (0, 1), lambda result: (0, result != 0)), body)
        self._expect_of_headers(message.body, max_size - message.whole.facts.least)
        first = message.whole.fields[0]
        needs = [part.guard for part in message.id_guards]
        if first.sync and not first.role:
            needs.append(Operation("in", (Member((first.name,)), *map(Number, first.sync))))
        for need in filter(None, needs):
            self._integers.expect(
                Constraint(need, (1,), lambda result: (0 if result else math.inf, None)), ()
            )
        if message.id_field:
            self._choose_id(message, message.id_field, rivals, body)
        fields: dict[str, Any] = self._struct(message.whole, SizeRange(0, max_size, is_last=True), (), body)[
            0
        ]
        return fields

    def _expect_of_headers(self, body: Struct, spare: int) -> None:
        """The frame's members are chosen before the structs that read them are reached."""
        reached: list[Compound] = [body]
        for compound in reached:
            reached += [inner for inner in held_by(compound) if inner.facts.headers and inner not in reached]
            for field in compound.fields if isinstance(compound, Struct) and compound.facts.headers else ():
                for constraint in self._budget.constraints(field, spare):
                    if any(isinstance(each, Header) for each in constraint.inputs()):
                        self._integers.expect(constraint, next(self._new_places))

    def _choose_id(self, message: Message, selector: Field, rivals: Sequence[Message], body: Place) -> None:
        """For a message that takes several ids: one that it claims and, if possible, no rival does."""
        if selector.role or not isinstance(type := selector.type, Int):
            return
        id, free = message.id or 0, ~(message.mask or 0)
        drawn = leaves.any_integer(self._choices, type)
        others = [(rival.id or 0) + 1 for rival in rivals]

        def judge(result: int) -> tuple[float, None]:
            taken = any(rival.id is not None and rival.claims(result) for rival in rivals)
            return 2**62 if not message.claims(result) else taken, None

        targets = [id | drawn & free]
        if judge(targets[0])[0]:
            targets += [id | number & free for number in (0, *others)]
        if message.frame.id_in_body:
            self._integers.expect(Constraint(Member((selector.name,)), targets, judge), body)
        else:
            self._integers.expect(Constraint(Header((selector.name,)), targets, judge), ())

    def _struct(self, struct: Struct, room: SizeRange, place: Place, body: Place = ()) -> Built:
        """`body` is the place of the message's own members, if this is its frame."""
        integers, budget = self._integers, self._budget
        budget.depth += struct.recursive
        try:
            if budget.depth > _DEEPEST:
                raise Stuck
            constraints = [
                list(budget.constraints(field, room.most - struct.facts.least)) for field in struct.fields
            ]
            allocator = Allocator(self._sizes(struct), len(struct.fields), room)
            values: dict[str, Any] = {}
            for constraint in itertools.chain(*constraints):
                if Remaining() not in constraint.inputs():
                    integers.expect(constraint, place)
            for field, own in zip(struct.fields, constraints, strict=True):
                at = body if field.role == Body() else (*place, field.name)
                looks_ahead = any(Remaining() in constraint.inputs() for constraint in own)
                if looks_ahead:
                    choose_remaining(self._choices, integers, own, allocator, place, is_guess=self._guesses)
                if field.bits and field.bits.is_first:
                    self._bits = {}
                if field.guard is None or integers.evaluate(field.guard, place):
                    value, size = self._field(field, allocator, place, at)
                    values |= value if field.role == Body() else {} if field.role else {field.name: value}
                else:
                    size = field_facts(field).least if field.is_placed else 0
                allocator.spend(size)
                integers.settle(at)
                if looks_ahead:
                    integers.forget(remaining_at(place))
        finally:
            budget.depth -= struct.recursive
        return values, allocator.used

    def _field(self, field: Field, allocator: Allocator, struct: Place, place: Place) -> Built:
        type, role, self._arguments[struct] = field.type, field.role, field.arguments
        if isinstance(align := unwrapped(type), Align):
            return None, align.gap(allocator.used)
        made: Built
        match role:
            case Constant(value):
                if isinstance(value, int):
                    self._integers.settle(place, int(value))
                made = None, _constant_size(type, role)
            case SizeOf() | ChecksumOf() if not self._integers.is_expected(place):
                made = None, facts_of(type).least
            case None if field.is_placed and isinstance(type, Int):
                made = leaves.json_value(type, self._placed(field, type, place)), 0
            case None | Body() | Padding() | CountOf() | PresenceOf() | SizeOf() | ChecksumOf():
                # A size or a checksum that an expression reads is guessed; the encoder will judge.
                made = self._value(type, allocator.next_room(), struct, place)
            case _:
                assert_never(role)
        return (made[0], field.bits.size * field.bits.is_first) if field.bits else made

    def _placed(self, field: Field, type: Int, place: Place) -> int:
        """It agrees with the members before it on the bits that they share."""
        drawn = self._integer(type, SizeRange(0, 8), place)
        bits = [self._bits.setdefault(at, drawn >> low & 1) for low, at in enumerate(field.positions)]
        return sum(bit << low for low, bit in enumerate(bits)) - (bits[-1] * type.signed << type.bits)

    def _value(self, type: Type, room: SizeRange, struct: Place, place: Place) -> Built:
        """`struct` is where its expressions look for members."""
        self._budget.values += 1
        match type:
            case Int():
                number = self._integer(type, room, place)
                return leaves.json_value(type, number), leaves.integer_size(type, number)
            case Float():
                return leaves.real(self._choices, type), type.bits // 8
            case String():
                return leaves.string(self._choices, type, room, stretch=self._budget.stretch())
            case Leaving():
                return self._value(type.inner, replace(room, is_last=True), struct, place)
            case Coded():  # What the coding makes of its size shows only in encoding.
                least = facts_of(type.inner).least
                inside = (
                    SizeRange(0, max(least, room.most), is_last=True)
                    if type.coding != "xor"
                    else replace(room, is_last=True)
                )
                value, found = self._value(type.inner, inside, struct, place)
                return value, max(room.least, min(found, room.most))
            case Sized(size=size):
                if isinstance(size, Prefix):
                    return self._prefixed(type.inner, size, room, struct, place)
                if not 0 <= (wanted := self._integers.evaluate(size, struct)) <= room.most:
                    raise Stuck
                inside = SizeRange(wanted, wanted, is_last=True, mark=room.mark)
                value, found = self._value(type.inner, inside, struct, place)
                if found != wanted:
                    raise Stuck
                return value, wanted
            case Array():
                return self._array(type, room, struct, place)
            case Choice():
                return self._choice(type, room, struct)
            case Struct():
                self._pass(type, struct, place)
                return self._struct(type, room, place)
            case Align() | Nothing():
                return None, 0
            case _:
                assert_never(type)

    def _pass(self, callee: Struct, caller: Place, place: Place) -> None:
        for parameter, argument in zip(callee.parameters, self._arguments[caller], strict=False):
            self._integers.settle_parameter(place, parameter.name, self._integers.evaluate(argument, caller))

    def _integer(self, type: Int, room: SizeRange, place: Place) -> int:
        least, most = leaves.bounds(type)
        is_varint = type.packing != "fixed"

        def fits(number: int) -> bool:
            return (
                least <= number <= most
                and not leaves.starts_like(type, number, room.mark)
                and (not is_varint or room.holds(leaves.integer_size(type, number)))
            )

        number = leaves.any_integer(self._choices, type)
        if fits(number) and not self._integers.is_expected(place):
            return number
        offered = [number]
        if not fits(number) or self._integers.verdict(place, number)[0] != (0, 0):
            offered += [number + 1, least, most, 0, 1, *(1 << 7 * n for n in range(1, 10) if is_varint)]
        return self._integers.choose(place, offered, fits)

    def _is_null(self, prefix: Prefix, room: SizeRange) -> bool:
        return (
            prefix.null is not None
            and room.holds(leaves.integer_size(prefix.type, prefix.null))
            and not leaves.starts_like(prefix.type, prefix.null, room.mark)
            and (self._budget.exhausted or self._choices.index(4) == 0)
        )

    def _prefixed(self, inner: Type, prefix: Prefix, room: SizeRange, struct: Place, place: Place) -> Built:
        if self._is_null(prefix, room):
            return None, leaves.integer_size(prefix.type, prefix.null or 0)
        inside = room.after(leaves.integer_size(prefix.type, min(room.least, prefix.type.span[1])))
        inside = replace(inside.within(*_countable(prefix, room)), is_last=True)
        value, size = self._value(inner, inside, struct, place)
        return value, leaves.integer_size(prefix.type, size) + size

    def _array(self, type: Array, room: SizeRange, struct: Place, place: Place) -> Built:
        count, bits, own = type.count, item_bits(type), 0
        least, most = type.min_count, 8 * room.most if type.max_count is None else type.max_count
        if type.pointer:
            room = room.within(0, type.pointer.max_size)
        match count:
            case Prefix():
                if self._is_null(count, room):
                    return None, leaves.integer_size(count.type, count.null or 0)
                countable = _countable(count, room)
                least, most = max(least, countable[0]), min(most, countable[1])
                own = leaves.integer_size(count.type, least)
            case Until(mark):
                own = len(mark)
            case None | AsLongAs():
                pass
            case _:
                least = most = self._count(type, count, struct)
        room = replace(room.after(own), is_last=False, mark=count.mark if isinstance(count, Until) else b"")
        most = min(most, 8 * room.most // bits)
        if least > most:
            raise Stuck
        if least < most and self._integers.is_expected(count_at(place)):
            offered = [self._budget.amount(least, most, plain=False)]
            least = most = self._integers.choose(
                count_at(place), offered, range(least, most + 1).__contains__
            )
        if isinstance(count, AsLongAs) and not is_late(count.test):
            items, size = self._tested_items(type.item, count.test, least, most, room, struct, place)
        else:
            items, size = self._items(type, least, most, room, struct, place)
        self._integers.settle(count_at(place), len(items))
        return items, size + (
            leaves.integer_size(count.type, len(items)) if isinstance(count, Prefix) else own
        )

    def _count(self, type: Array, count: Expression, struct: Place) -> int:
        number = self._integers.evaluate(count, struct)
        if number < type.min_count or (type.max_count is not None and number > type.max_count):
            raise Stuck
        return number

    def _items(
        self, type: Array, least: int, most: int, room: SizeRange, struct: Place, place: Place
    ) -> Built:
        bits, facts = item_bits(type), facts_of(type.item)
        is_packed = isinstance(type.item, Int) and type.item.is_bit_field
        goal = self._budget.amount(least, most, plain=is_plain(type))
        items: list[Built] = []
        size, self._integers.items[place] = 0, []

        def is_complete() -> bool:
            spare_bits = -len(items) * bits % 8
            return room.holds(size) and (type.count is not None or spare_bits < bits)

        while len(items) < most and (len(items) < goal or not is_complete()):
            # An item must leave room for those that must follow, and the last that fits must reach the end.
            left = room.after(size)
            reserved = max(0, least - len(items) - 1) * facts.least
            may_follow = most - len(items) - 1 if left.most >= 2 * facts.least else 0
            can_follow = may_follow * (left.most if facts.most is None else facts.most)
            own = SizeRange(max(0, left.least - can_follow), left.most - reserved, mark=room.mark)
            if is_packed:
                own = SizeRange(0, 8)
            elif len(items) >= least and own.most < max(1, facts.least):
                break
            # Items are used again to save time, unless expressions tell one from another.
            is_told_apart = self._integers.tells_items_apart(struct, place)
            earlier = (
                items[len(items) % _DISTINCT_ITEMS]
                if len(items) >= _DISTINCT_ITEMS and not is_told_apart
                else None
            )
            item = (
                earlier
                if earlier and own.holds(earlier[1])
                else self._item(type.item, own, struct, place, len(items))
            )
            if not is_packed and 0 < left.most - item[1] < facts.least and item[1] < left.least:
                item = self._item(type.item, own.within(left.least), struct, place, len(items))
            items.append(item)
            size = (len(items) * bits + 7) // 8 if is_packed else size + item[1]
        if not is_complete():
            raise Stuck
        return [value for value, _ in items], size

    def _tested_items(
        self,
        type: Type,
        test: Expression,
        least: int,
        most: int,
        room: SizeRange,
        struct: Place,
        place: Place,
    ) -> Built:
        """Each item is asked to make the test go on, and the last to make it stop."""
        goal, values, size = self._budget.amount(least, most, plain=False), list[Any](), 0
        places = self._integers.items[place] = []

        def after(item: Place | None, count: int) -> Constraint:
            wish = Constraint(test, (0, 1), lambda result: (bool(result) != (count < goal), None))
            named = (part for part in parts(test) if isinstance(part, Local) and part.path[0] == "item")
            meanings: dict[Expression, Expression] = {INDEX: Number(count)}
            meanings |= {part: at_place(*item, *part.path[1:]) if item else Number(0) for part in named}
            return wish.given(meanings)

        while self._integers.evaluate(after(places[-1] if places else None, len(values)).expression, struct):
            if len(values) >= min(most, goal + LONG):
                raise Stuck
            own, index = SizeRange(0, room.most - size), len(values)
            value, used = self._item(type, own, struct, place, index, after)
            values.append(value)
            size += used
        if len(values) < least or not room.holds(size):
            raise Stuck
        return values, size

    def _item(
        self,
        type: Type,
        room: SizeRange,
        struct: Place,
        items: Place,
        index: int,
        wish: Callable[[Place, int], Constraint] | None = None,
    ) -> Built:
        """`wish` is given the item's place and the count that it brings the list to."""
        integers = self._integers
        for _ in range(_ITEM_TRIES if self._budget.depth == 0 else 1):
            integers.expect_of_item(items, place := next(self._new_places))
            if wish:
                integers.expect(wish(place, index + 1), struct)
            with suppress(Stuck), integers.at_item(struct, index):
                built = self._value(type, room, struct, place)
                integers.settle(place)
                integers.items[items][index:] = [place]
                return built
        raise Stuck

    def _choice(self, type: Choice, room: SizeRange, struct: Place) -> Built:
        union, place, own = type.union, next(self._new_places), 0
        if tag := union.tag:
            cases = [
                case
                for case in self._budget.cases(union, room.most - facts_of(tag).least)
                if not (case.tags and leaves.starts_like(tag, case.tags[0], room.mark))
            ] or union.cases
            case = cases[self._choices.index(len(cases))]
            if case.tags:
                own = leaves.integer_size(tag, case.tags[0])
            else:
                self._integers.expect(_unclaimed_tag(type, case.struct.fields[0]), place)
        elif type.switch and (picked := case_for(union, self._integers.evaluate(type.switch, struct))):
            case = picked
        else:
            raise Stuck
        self._pass(case.struct, struct, place)
        fields, size = self._struct(case.struct, room.after(own), place)
        return {"case": case.struct.name, "fields": fields}, own + size


def _unclaimed_tag(choice: Choice, field: Field) -> Constraint:
    tags = [tag for case in choice.union.cases for tag in case.tags]
    return Constraint(
        Member((field.name,)), [tag + 1 for tag in tags], lambda tag: (2**62 * (tag in tags), None)
    )


def _countable(prefix: Prefix, room: SizeRange) -> tuple[int, int]:
    """The amounts that a prefix can give, less an end that means null or would end a list."""
    least, most = max(0, prefix.type.allowed[0]), prefix.type.allowed[1]

    def is_special(number: int) -> bool:
        return number == prefix.null or leaves.starts_like(prefix.type, number, room.mark)

    return least + is_special(least), most - is_special(most)


def _constant_size(type: Type, constant: Constant) -> int:
    value, inner = constant.value, unwrapped(type)
    if (size := facts_of(type).size) is not None:
        return size
    if isinstance(inner, Int) and isinstance(value, int):
        return facts_of(type).least - 1 + leaves.integer_size(inner, value)
    if isinstance(inner, String) and isinstance(value, str | bytes):
        content = value.encode(inner.encoding or "") if isinstance(value, str) else value
        return facts_of(type).least - inner.min_size + len(content)
    return facts_of(type).least
