"""A struct's members as stretches of the wire, in a form that two spellings of one layout share."""

import functools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from wirebook.description.model import Node
from wirebook.layout.expressions import Member, Number, Operation
from wirebook.layout.facts import facts_of
from wirebook.layout.limits import MAX_STRUCT_DEPTH
from wirebook.layout.narrowing import with_fixed_alignment
from wirebook.layout.types import (
    Align,
    Array,
    Body,
    ChecksumOf,
    Constant,
    CountOf,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Padding,
    Prefix,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
    unwrapped,
)
from wirebook.tools.diff.unfamiliar import is_unfamiliar

MOST_MEMBERS = 4000
"""Structs are no longer opened up once there are this many."""


@dataclass(frozen=True, eq=False)
class WireMember:
    """A member, with the differences of spelling taken out that do not show on the wire."""

    field: Field
    """Simplified. `count-of="items"` has no role here, as the count of `items` names it too, and the
    message's id has none, as ids are compared with the messages. Room left for a trailer is in `reserved`."""
    declared: Field
    """As the layout has it."""
    path: tuple[str, ...]
    indexes: tuple[int, ...]
    """Of its field, after those of the opened structs that hold it."""
    reserved: int = 0
    """Bytes at the end that belong to later members of fixed size."""
    is_prefix: bool = False
    """The `u8` of a `prefix="u8"`, set out as a member of its own."""

    @property
    def is_value(self) -> bool:
        """Users give and get it."""
        return self.declared.role is None and not self.is_prefix

    @functools.cached_property
    def is_unfamiliar(self) -> bool:
        return is_unfamiliar(self.declared)

    @property
    def name(self) -> str:
        return "padding" if self.field.role == Padding() else ".".join(self.path)

    @property
    def scope(self) -> tuple[str, ...]:
        """What goes before the names in its expressions."""
        return self.path[: len(self.indexes) - 1]

    @property
    def source(self) -> Node:
        return self.field.source

    @property
    def is_id(self) -> bool:
        return self.field.is_id

    @property
    def is_pinned(self) -> bool:
        if self.is_id:
            return not self.is_value
        return isinstance(self.field.role, Constant) and "constant" not in self.source.attributes

    @property
    def bits(self) -> int | None:
        """Its size, if that is fixed whenever it is there."""
        type = self.field.type
        if isinstance(type, Int) and type.packing == "fixed":
            return type.bits
        size = None if self.field.role == Body() else facts_of(type).size
        return None if size is None else 8 * size

    @property
    def is_zeros(self) -> bool:
        """Padding, or a reserved number."""
        is_zero = self.field.role == Constant(0) and isinstance(self.field.type, Int) and not self.is_pinned
        return self.bits is not None and (is_zero or self.field.role == Padding()) and not self.is_unfamiliar

    @property
    def key(self) -> str | None:
        """What finds it on the other side. Reserved and unknown space is known by its place alone."""
        if self.is_id or self.field.role == Body():
            return "\0id" if self.is_id else "\0body"
        inner = unwrapped(self.field.type)
        is_unknown = isinstance(inner, String) and inner.unknown and self.bits is not None
        is_nameless = self.is_prefix or self.is_zeros or is_unknown or self.field.role == Padding()
        return None if is_nameless else self.path[-1]

    def covers(self, other: "WireMember") -> bool:
        """Whether the other is in the range of this size or checksum."""
        role, depth = self.field.role, len(self.indexes) - 1
        return (
            isinstance(role, SizeOf | ChecksumOf)
            and other.indexes[:depth] == self.indexes[:depth]
            and role.first <= other.indexes[depth] <= role.last
        )


def wire_members(struct: Struct, holder: WireMember | None = None) -> list[WireMember]:
    path, indexes = (holder.path, holder.indexes) if holder else ((), ())
    members = []
    for index, field in enumerate(with_fixed_alignment(struct.fields)):
        type = field.type.inner if isinstance(field.type, Leaving) else field.type
        reserved = field.type.reserved if isinstance(field.type, Leaving) else 0
        if isinstance(type, Int | Float) and field.bits:
            # In a run, the bit order decides where even a whole byte lies.
            little = field.bits.little and not field.is_placed  # `placed` compares where those bits lie.
            type = replace(type, little=little, low_first=little)
        role = None if isinstance(field.role, CountOf) or field.is_id else field.role
        plain = replace(
            field, type=type, role=role, secret=field.secret or bool(holder and holder.field.secret)
        )
        is_empty = isinstance(type, Nothing) or (role == Padding() and facts_of(type).most == 0)
        if not is_empty or is_unfamiliar(struct.fields[index]):
            members.append(
                WireMember(plain, struct.fields[index], (*path, field.name), (*indexes, index), reserved)
            )
    return members


def with_one_item(struct: Struct, old: Struct) -> Struct:
    """If it ends in a list where `old` ends in none: the struct with one item in the list's place."""
    if not struct.fields or not old.fields or isinstance(unwrapped(old.fields[-1].type), Array):
        return struct
    *others, last = struct.fields
    match last.type:
        case Array(item, None, 0 | 1, most) if most != 0 and facts_of(item).least and _is_whole_bytes(item):
            return replace(struct, fields=[*others, replace(last, type=item)])
    return struct


def _is_whole_bytes(type: Type) -> bool:
    return not (isinstance(type, Int) and type.is_bit_field)


def spelled_out(old: Struct, new: Struct) -> tuple[list[WireMember], list[WireMember]]:
    """With sizes and counts as members of their own, and the structs that only one side has opened up."""
    sides = wire_members(old), wire_members(new)
    own = [_struct_names(members) for members in sides]
    opened = [_struct_names(_spelled(sides[at], own[1 - at], [MOST_MEMBERS])) for at in (0, 1)]
    kept = (own[0] | opened[0]) & (own[1] | opened[1])
    return list(_spelled(sides[0], kept, [MOST_MEMBERS])), list(_spelled(sides[1], kept, [MOST_MEMBERS]))


def _struct_names(members: Iterable[WireMember]) -> set[str]:
    return {member.field.name for member in members if isinstance(unwrapped(member.field.type), Struct)}


def _spelled(members: list[WireMember], kept: Collection[str], room: list[int]) -> Iterator[WireMember]:
    for member in _with_plain_sizes(members):
        field, type = member.field, member.field.type
        if (
            isinstance(type, Struct)
            and field.name not in kept
            and not (field.guard or field.role or member.reserved)
            and len(member.indexes) <= MAX_STRUCT_DEPTH
            and not any(isinstance(unwrapped(inner.type), Align) for inner in type.fields)
            and room[0] > 0
        ):
            room[0] -= len(type.fields)
            yield from _spelled(wire_members(type, member), kept, room)
        else:
            yield from _with_own_prefix(member)


def _with_plain_sizes(members: list[WireMember]) -> list[WireMember]:
    """A `size-of` one later member becomes a plain integer, which that member's `size` names."""
    by_index = {member.indexes[-1]: member for member in members}
    for index in list(by_index):
        size, role = by_index[index], by_index[index].field.role
        if not (isinstance(role, SizeOf) and index < role.first == role.last):
            continue
        if (sized := by_index.get(role.first)) and sized.field.role != Body() and not sized.field.guard:
            units = Operation("-", (Member((size.field.name,)), Number(role.plus)))
            type = Sized(sized.field.type, Operation("*", (units, Number(role.unit))))
            by_index[role.first] = replace(sized, field=replace(sized.field, type=type))
            by_index[index] = replace(size, field=replace(size.field, role=None))
    return list(by_index.values())


def _with_own_prefix(member: WireMember) -> list[WireMember]:
    number = Member((member.field.name, "(prefix)"))
    rest: Type
    match member.field.type:
        case Sized(inner, Prefix(counter, None)):
            rest = Sized(inner, number)
        case Array(count=Prefix(counter, None)) as array:
            rest = replace(array, count=number)
        case _:
            return [member]
    field = Field(member.field.name, counter, member.source, member.field.guard)
    prefix = WireMember(field, member.declared, (*member.path, "(prefix)"), member.indexes, is_prefix=True)
    return [prefix, replace(member, field=replace(member.field, type=rest))]
