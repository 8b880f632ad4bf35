"""`remaining` is read before the members that make it up are chosen, so it is decided first."""

import contextlib

from wirebook.tools.sampler.choices import Choices
from wirebook.tools.sampler.constraints import Constraint
from wirebook.tools.sampler.integers import Integers, Place, remaining_at
from wirebook.tools.sampler.size_budget import LONG
from wirebook.tools.sampler.size_ranges import Allocator, SizeRange, Stuck

_LOOK_AHEAD = 16


def choose_remaining(
    choices: Choices,
    integers: Integers,
    constraints: list[Constraint],
    allocator: Allocator,
    struct: Place,
    *,
    is_guess: bool,
) -> None:
    """Settle it for one member, and hold the members from there on to the sizes that have the same effect.

    That fails if members outside the struct count too, or for `remaining % 4`. A guess holds them to
    nothing, and the encoder sees whether it came true.
    """
    place, room = remaining_at(struct), allocator.to_the_end()

    def effect(size: int) -> list[int]:
        integers.settle(place, size)
        results = []
        with contextlib.suppress(Stuck):
            for constraint in constraints:
                results.append(integers.evaluate(constraint.expression, struct))
        integers.forget(place)
        return results

    for constraint in constraints:
        integers.expect(constraint, struct)
    offered = [room.least, room.least + choices.index(_LOOK_AHEAD)]
    size = integers.choose(place, offered, lambda size: size >= 0 if is_guess else room.holds(size))
    integers.withdraw(place)
    if not is_guess:
        wanted = effect(size)
        lower = range(size - 1, max(room.least, size - LONG) - 1, -1)
        least = next((each + 1 for each in lower if effect(each) != wanted), lower.stop + 1)
        higher = range(size + 1, size + _LOOK_AHEAD)
        most = next((each - 1 for each in higher if effect(each) != wanted), room.most)
        allocator.narrow_to_the_end(SizeRange(least, most))
    integers.settle(place, size)
