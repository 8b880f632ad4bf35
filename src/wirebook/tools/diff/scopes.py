"""Puts the expressions of NEW in the terms of OLD, so that they can be compared across renames."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wirebook.layout.expressions import (
    Expression,
    Header,
    Member,
    Number,
    Remaining,
    VariableValue,
    rewritten,
)
from wirebook.layout.limits import MAX_SIZE
from wirebook.layout.types import Constant, Int, Struct, unwrapped
from wirebook.tools.diff.alignment import Alignment, align
from wirebook.tools.diff.equivalence import Range, agree
from wirebook.tools.diff.unfamiliar import differences, is_unfamiliar
from wirebook.tools.diff.wire_members import WireMember, wire_members

_ANYTHING = (-(2**63), 2**64 - 1)


@dataclass(eq=False)
class PairedScope:
    """The members of a pair of structs, and through `frame` those of the frame around them."""

    alignment: Alignment
    frame: "PairedScope | None" = None
    zeros: set[WireMember] = field(default_factory=set)
    """New members that are absent or zero in every frame of OLD."""

    def __post_init__(self) -> None:
        self._old = {member.path: member for member in self.alignment.old}
        self._new = {member.path: member for member in self.alignment.new}

    def agree(
        self,
        old: Expression,
        new: Expression,
        within: tuple[Sequence[str], Sequence[str]] = ((), ()),
        *,
        as_truth: bool = False,
        remaining: int | None = None,
    ) -> bool:
        """`within` names the opened structs that hold each expression."""
        if is_unfamiliar([old, new]) and list(differences(old, new)):
            return False
        ranges: dict[Expression, Range] = {Remaining(): (0, MAX_SIZE)}

        def variable(leaf: Expression, holders: Sequence[str], is_new: bool) -> Expression:
            if is_unfamiliar(leaf):  # it may have any value, and equals only itself
                ranges[leaf] = _ANYTHING
                return leaf
            if isinstance(leaf, VariableValue):
                ends = *leaf.bounds, *ranges.get(leaf, ())
                ranges[leaf] = min(ends), max(ends)
                return leaf
            if not isinstance(leaf, Member | Header):
                return leaf if remaining is None else Number(remaining)
            scope, path = (
                (self, (*holders, *leaf.path)) if isinstance(leaf, Member) else (self.frame, leaf.path)
            )
            least, most = _ANYTHING  # in a type that no message uses, a member of no frame in particular
            if scope:
                path, (least, most) = scope._translated(path) if is_new else (path, scope._range(path))
            ranges[named := type(leaf)(path)] = least, most
            return Number(least) if least == most else named

        old = rewritten(old, lambda leaf: variable(leaf, within[0], False))
        new = rewritten(new, lambda leaf: variable(leaf, within[1], True))
        return agree(old, new, ranges, as_truth=as_truth)

    def _range(self, path: tuple[str, ...]) -> Range:
        member, rest = _find(self._old, path)
        match unwrapped(member.field.type), member.field.role:
            case _ if member.is_unfamiliar:
                least, most = _ANYTHING
            case Struct() as struct, _:
                least, most = PairedScope(align(wire_members(struct), []))._range(rest)
            case _, Constant(int(value)):
                least = most = value
            case Int() as integer, _:
                least, most = integer.allowed
            case _:
                least, most = _ANYTHING
        return (min(least, 0), max(most, 0)) if member.field.guard else (least, most)

    def _translated(self, path: tuple[str, ...]) -> tuple[tuple[str, ...], Range]:
        """OLD's name for a member of NEW, and its values in the frames of OLD."""
        member, rest = _find(self._new, path)
        partner = self.alignment.partners.get(member)
        if partner and not rest and not isinstance(unwrapped(partner.field.type), Struct):
            return partner.path, self._range(partner.path)
        old, new = partner and unwrapped(partner.field.type), unwrapped(member.field.type)
        if partner and isinstance(old, Struct) and isinstance(new, Struct):
            inner, bounds = PairedScope(align(wire_members(old), wire_members(new)))._translated(rest)
            path = (*partner.path, *inner)
            return path, bounds if "\0new" in inner else self._range(path)
        return ("\0new", *path), (0, 0) if member in self.zeros else _ANYTHING


def _find(
    members: dict[tuple[str, ...], WireMember], path: tuple[str, ...]
) -> tuple[WireMember, tuple[str, ...]]:
    """The member that a path leads to or into, and the rest of the path."""
    length = next(length for length in range(len(path), 0, -1) if path[:length] in members)
    return members[path[:length]], path[length:]
