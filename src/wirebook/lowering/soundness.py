"""Checks that need the facts of whole types: what could never be read, or never stop."""

from dataclasses import replace

from wirebook.layout.expressions import Count, Number
from wirebook.layout.facts import (
    ENDLESS,
    MAX_EMPTIES,
    facts_of,
    field_facts,
    fixed_size,
    followers,
    nested_types,
    size_range,
)
from wirebook.layout.limits import MAX_STRUCT_DEPTH
from wirebook.layout.types import (
    Array,
    AsLongAs,
    Body,
    Coded,
    Int,
    Leaving,
    Sized,
    SizeOf,
    Struct,
    Type,
    unwrapped,
)
from wirebook.lowering.codings import check_coded
from wirebook.lowering.context import Context, Mistake
from wirebook.runtime.errors import counted


def check_struct(context: Context, struct: Struct) -> None:
    """Report what is unsound, and let members that take the rest leave room for those after them."""
    facts = struct.facts
    if facts.faulty:
        return
    # The limits count the structs inside a message or frame, not that itself.
    is_nested = struct.source.tag in ("struct", "case")
    empties = (
        facts.empties if is_nested or facts.least else sum(field_facts(f).empties for f in struct.fields)
    )
    with context.recording(struct.source, struct):
        if facts.least >= ENDLESS and struct.recursive:
            if is_nested:
                raise Mistake(f"{struct.name} nests without end", "put a guard or a list in the way")
            return
        if is_nested and facts.depth == MAX_STRUCT_DEPTH + 1:
            raise Mistake(f"structs nest deeper than {MAX_STRUCT_DEPTH}", "flatten some")
        if empties > MAX_EMPTIES:
            raise Mistake(f"{struct.name} can nest on and on without taking a byte", "give it a plain member")
    for index, field in enumerate(struct.fields):
        with context.recording(field.source, struct):
            for type in nested_types(field.type):
                _check_type(type, is_outermost=type is unwrapped(field.type))
                if isinstance(type, Coded) and field.role != Body():
                    check_coded(type)
            leave_room(struct, index)
            if isinstance(field.role, SizeOf) and isinstance(field.type, Int) and not field.guard:
                _check_reach(field.type, field.role, struct)


def _check_reach(type: Int, role: SizeOf, struct: Struct) -> None:
    least = size_range(struct.fields[role.first : role.last + 1])[0]
    if least > (most := (type.allowed[1] - role.plus) * role.unit):
        problem = f"it can give a size of {most}, but its range takes at least {counted(least)}"
        raise Mistake(problem, "give it a wider type")


def _check_type(type: Type, *, is_outermost: bool) -> None:
    if isinstance(type, Array):
        item = facts_of(type.item)
        if item.takes_rest and type.count != Number(1):
            hint = "give each item a size, a prefix or a terminator, by way of a named <type>"
            raise Mistake("the first item of this list would take the rest", hint)
        if type.pointer and item.points_back:  # Each level would multiply what a few bytes stand for.
            raise Mistake("a list with pointers cannot hold another", "take the pointers from one of them")
        # An item for each of an earlier list's: those have taken the bytes that bound the work.
        is_bounded = isinstance(type.count, Count) and is_outermost and item.empties <= 1
        if not (is_bounded or (item.least if isinstance(type.count, AsLongAs) else item.advances)):
            hint = "each item must take at least one byte: give it a plain member, or a min-size"
            raise Mistake("this list repeats something that can be empty", hint)
    if isinstance(type, Sized) and (size := type.constant) is not None:
        inner = facts_of(type.inner)
        if size < inner.least or (inner.most is not None and size > inner.most):
            bound = f"at least {inner.least}" if size < inner.least else f"at most {inner.most}"
            raise Mistake(f"it cannot be {counted(size)} long", f"its content takes {bound}")


def leave_room(struct: Struct, index: int, *, exact: bool = False) -> None:
    """Let a member that takes the rest stop short of those after it: `bytes`, then a `u16`, leaves 2.

    With `exact`, it must reach that point even if it does not take the rest.
    """
    field = struct.fields[index]
    if not (exact or field_facts(field).may_take_rest):
        return
    after, _ = followers(struct.fields, index)
    if reserved := fixed_size(after):
        struct.fields[index] = replace(field, type=Leaving(field.type, reserved, exact))
    elif reserved is None and field_facts(field).takes_rest:
        what = "the message" if field.role == Body() else field.name
        hint = f"give {what} a size, a prefix or a terminator; only members of fixed size can follow the rest"
        raise Mistake(f"{what} takes the rest, and leaves nothing for what follows", hint)
