"""Compares the members of a pair of structs, cases, message bodies or frames."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from wirebook.display import shown
from wirebook.layout.expressions import Expression, Number, Operation, Remaining
from wirebook.layout.facts import facts_of
from wirebook.layout.narrowing import possible
from wirebook.layout.types import (
    Body,
    ChecksumOf,
    Coded,
    Constant,
    Int,
    Padding,
    SizeOf,
    String,
    Struct,
    unwrapped,
)
from wirebook.tools.diff import gaps, placed
from wirebook.tools.diff.alignment import Alignment, Stretch, align
from wirebook.tools.diff.changes import AtEnd, Cause, Finding, Impact, TypePair, became
from wirebook.tools.diff.constants import constant_bytes, reads_exactly
from wirebook.tools.diff.ends import Ends
from wirebook.tools.diff.scopes import PairedScope
from wirebook.tools.diff.types import TypeComparison
from wirebook.tools.diff.unfamiliar import differences, end_within, is_unfamiliar
from wirebook.tools.diff.wire_members import WireMember, spelled_out, wire_members, with_one_item
from wirebook.wording import value_notes


def compare_members(old: Struct, new: Struct, at_end: AtEnd, frame: PairedScope | None) -> "MemberComparison":
    """As they are written. If that shows a break, another spelling of the two may show that there is none."""
    at_end = end_within(at_end, old, new)
    written = MemberComparison(align(wire_members(old), wire_members(new)), at_end, frame)
    if not written.breaks or is_unfamiliar([old, new], deep=True):
        return written
    once = with_one_item(new, old) if at_end == AtEnd.ALWAYS else new
    spelled = MemberComparison(align(*spelled_out(old, once)), at_end, frame)
    if once is not new:
        last = new.fields[-1]
        text = "is now a list, of which older frames hold one item"
        spelled.findings.append(Finding(Impact.API, text, last.name, new=last.source, widens=True))
    return written if spelled.breaks else spelled


class MemberComparison:
    """Gives `findings`, and in `nested` the declared types that the members lead to."""

    def __init__(self, alignment: Alignment, at_end: AtEnd, frame: PairedScope | None) -> None:
        self.alignment, self.scope = alignment, PairedScope(alignment, frame)
        self.findings: list[Finding] = []
        self.nested: list[TypePair] = []
        self._old_ends, self._ends = Ends(alignment.old, at_end), Ends(alignment.new, at_end)
        self._absent = {
            new for new, old in alignment.partners.items() if gaps.skips_rest(old) and gaps.skips_rest(new)
        }
        """The members of NEW that have no bytes in the frames of OLD."""
        # Gaps first: a guard may name a member that lies where zeros were.
        for stretch in alignment.stretches:
            if not stretch.is_pair:
                self.findings += self._gap(stretch)
        for new, other in alignment.moved.items():
            if placed.is_lone_run(alignment, new):
                continue  # Its bits tell, not its turn.
            if not other or new.indexes < other.indexes:
                text = f"swapped places with {other.name}" if other else "moved"
                self.findings.append(
                    Finding(Impact.WIRE, text, new.name, alignment.partners[new].source, new.source)
                )
        for new in alignment.new:
            if old := alignment.partners.get(new):
                self._record(old, new, self._pair(old, new))
        for new, old in alignment.partners.items():
            if old.reserved != new.reserved and not self.breaks and _see_the_end(old, new):
                self._record(old, new, [Finding(Impact.WIRE, "leaves other room for what follows it")])

    @property
    def breaks(self) -> bool:
        return any(finding.kind == Impact.WIRE for finding in self.findings)

    def _record(self, old: WireMember, new: WireMember, results: Iterable[Finding | TypePair]) -> None:
        for result in results:
            if isinstance(result, TypePair):
                self.nested.append(replace(result, member=new.name))
            else:
                self.findings.append(replace(result, member=new.name, old=old.source, new=new.source))

    def _gap(self, gap: Stretch) -> Iterator[Finding]:
        removed, added = gap.old, gap.new
        fixed, others = ([member for member in added if gaps.is_fixed(member) is on] for on in (True, False))
        if gaps.fills_zeros(removed, fixed):
            self.scope.zeros.update(fixed)
            yield from gaps.filling(removed, fixed)
            removed, added = [], others
        elif gaps.is_regrouped(removed, fixed):
            yield from gaps.regrouping(removed, fixed)
            removed, added = [], others
        # Forwards for guards that name absent members; backwards for an end that absent members follow.
        for member in [] if removed else [*added, *reversed(added)]:
            if member not in self._absent and self._is_absent(member):
                self._absent.add(member)
                self.scope.zeros.add(member)
        for member in removed:
            yield Finding(Impact.WIRE, f"removed ({gaps.described(member)})", member.name, old=member.source)
        for member in added:
            if placed.takes_free_bits(self.alignment, member):
                yield gaps.addition(member, f"added ({gaps.described(member)}) in bits that were free")
            elif member in self._absent:
                yield gaps.addition(member, f"added ({gaps.described(member)}), and absent from older frames")
            else:
                why = ", and older frames may meet its guard" if member.field.guard else ""
                yield Finding(
                    Impact.WIRE, f"added ({gaps.described(member)}){why}", member.name, new=member.source
                )

    def _is_absent(self, member: WireMember) -> bool:
        """From every frame of OLD."""
        if member.field.is_extension:  # It must follow all that OLD has, in bytes that OLD skips.
            later = self.alignment.new[self.alignment.new.index(member) :]
            kept = [self.alignment.partners[each] for each in later if each in self.alignment.partners]
            return len(kept) == 1 and gaps.skips_rest(kept[0])
        if member.is_unfamiliar:
            return False
        at_end = self._ends.of(member, self._absent) == AtEnd.ALWAYS

        def is_zero(expression: Expression) -> bool:
            remaining = member.reserved if at_end else None
            return self.scope.agree(Number(0), expression, ((), member.scope), remaining=remaining)

        if member.field.guard and is_zero(member.field.guard):
            return True
        is_last = at_end and member is self.alignment.new[-1]
        has_terminator = isinstance(member.field.type, String) and member.field.type.terminator
        return (member.field.role is None or gaps.skips_rest(member)) and gaps.is_empty(
            member.field.type, is_zero, at_end=is_last if has_terminator else at_end
        )

    def _pair(self, old: WireMember, new: WireMember) -> Iterator[Finding | TypePair]:
        within = old.scope, new.scope
        if old.is_unfamiliar or new.is_unfamiliar:
            yield from _interface(old, new)
            yield from self._strictly(old, new)
            return
        yield from placed.compare_places(self.alignment, old, new)
        guards = [member.field.guard or Number(1) for member in (old, new)]
        if new.field.guard and not old.field.guard and old.is_value and new.is_value:
            # No frame of OLD has fewer bytes left than the member takes.
            too_few = Operation("<", (Remaining(), Number(facts_of(old.field.type).least)))
            guards[1] = Operation("or", (too_few, new.field.guard))
        written = became("guard", *(member.source.attributes.get("guard") for member in (old, new)))
        if not self.scope.agree(guards[0], guards[1], within, as_truth=True):
            is_rewritten = old.source.attributes.get("guard") != new.source.attributes.get("guard")
            yield Finding(Impact.WIRE, written if is_rewritten else "its guard has another meaning")
        elif new.is_value and (old.field.guard is None) != (new.field.guard is None):
            yield Finding(Impact.API, written, widens=True)
        yield from _interface(old, new)
        at_end = self._ends.of(new) or min(self._old_ends.of(old), AtEnd.SOMETIMES)
        if old.field.role == new.field.role == Body():
            assert isinstance(old.field.type, Struct) and isinstance(new.field.type, Struct)
            yield TypePair(old.field.type, new.field.type, at_end)
            return
        yield from self._roles(old, new)
        if old.is_zeros and new.is_zeros and old.bits == new.bits:
            return
        if (data := constant_bytes(old)) is not None and reads_exactly(new, data):
            return
        is_other_kind = type(unwrapped(old.field.type)) is not type(unwrapped(new.field.type))
        if is_other_kind and gaps.is_regrouped([old], [new]):
            text = became("", gaps.described(old), gaps.described(new))
            yield Finding(Impact.API, text, cause=Cause.TYPE, widens=True)
            return
        types = TypeComparison(old, new, lambda a, b: self.scope.agree(a, b, within))
        if isinstance(old.field.role, Constant) or isinstance(new.field.role, Constant):
            # `_roles` has spoken of its values.
            results = types.compare(possible(old.field).type, new.field.type, at_end)
            yield from (each for each in results if isinstance(each, Finding) and each.kind == Impact.WIRE)
        else:
            yield from types.compare(old.field.type, new.field.type, at_end)

    def _strictly(self, old: WireMember, new: WireMember) -> Iterator[Finding | TypePair]:
        for each in differences(old.declared, new.declared, agree=self.scope.agree):
            # A salt, and where extensions start, are a message's own, though they act in its frame.
            is_own = new.source.attributes.get("salt") == "message" or _base_size(old) != _base_size(new)
            yield replace(each, cause=Cause.PIN) if is_own and isinstance(each, Finding) else each
        # A role names other members by their places, so equal numbers mean the same only if none has moved.
        if is_unfamiliar(new.declared.role) and any(
            a.indexes != b.indexes for a, b in self.alignment.partners.items()
        ):
            yield Finding(Impact.WIRE, "may cover other members")

    def _roles(self, old: WireMember, new: WireMember) -> Iterator[Finding]:
        text = became("", _role_text(old), _role_text(new))
        cause = Cause.PIN if old.is_pinned or new.is_pinned else Cause.MEMBER
        match old.field.role, new.field.role:
            case (None, None) | (Padding(), Padding()):
                if old.is_value != new.is_value:
                    gone = f"{old.name} " * new.is_prefix + "is no longer a field"
                    yield Finding(Impact.API, "is now a field" if new.is_value else gone, cause=cause)
            case Constant(a), Constant(b):
                data = constant_bytes(old)
                if a != b and (data is None or data != constant_bytes(new)):
                    yield Finding(Impact.WIRE, text, cause=cause)
            case Constant(), None:
                yield replace(gaps.addition(new, text), cause=cause)
            case None, Constant(value):
                type = old.field.type
                was_fixed = isinstance(type, Int) and not type.scale and type.allowed == (value, value)
                yield Finding(Impact.API if was_fixed else Impact.WIRE, text, cause=cause)
            case ChecksumOf(), None:
                yield Finding(Impact.API, text, widens=True)
            case (SizeOf() | ChecksumOf()) as a, (SizeOf() | ChecksumOf()) as b:
                is_same_sum = replace(a, first=0, last=0) == replace(b, first=0, last=0)
                if not is_same_sum or not self._cover_the_same(old, new):
                    yield Finding(
                        Impact.WIRE, text if _role_text(old) != _role_text(new) else "covers other members"
                    )
            case _:
                yield Finding(Impact.WIRE, text, cause=cause)

    def _cover_the_same(self, old: WireMember, new: WireMember) -> bool:
        """Members that are on one side only are absent, or else a break of their own."""
        for stretch in self.alignment.stretches:
            present = [member for member in stretch.new if member not in self._absent]
            inside = {*map(old.covers, stretch.old), *map(new.covers, present)}
            if stretch.old and present and len(inside) > 1:
                return False
        return True


def _base_size(member: WireMember) -> int | None:
    return member.field.type.base_size if isinstance(member.field.type, Coded) else None


def _see_the_end(*members: WireMember) -> bool:
    return all(facts_of(member.field.type).sees_end for member in members)


def _interface(old: WireMember, new: WireMember) -> Iterator[Finding]:
    are_values = old.is_value and new.is_value
    if old.name != new.name and not (old.is_prefix or new.is_prefix):
        text = f"renamed from {old.name}"
        yield Finding(Impact.API, text, cause=Cause.NAME) if are_values else Finding(Impact.PROSE, text)
    if are_values and old.field.default != new.field.default:
        defaults = (
            None if s.field.default is None else shown(s.field.default, s.field.type) for s in (old, new)
        )
        yield Finding(Impact.API, became("default", *defaults))
    if are_values and old.field.secret != new.field.secret:
        yield Finding(
            Impact.API, "is now secret" if new.field.secret else "is no longer secret", cause=Cause.TYPE
        )


def _role_text(member: WireMember) -> str:
    match member.field.role:
        case Constant(value):
            return f"always {shown(value, member.field.type)}"
        case SizeOf() | ChecksumOf():
            return value_notes(member.source)[0]
        case Padding():
            return "padding"
    return "a field"
