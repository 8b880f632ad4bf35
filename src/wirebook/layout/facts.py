"""What follows from a type as a whole: its size, whether it takes the rest, what it depends on."""

import contextlib
import graphlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from wirebook.layout.expressions import Expression, Header, Number, Remaining, is_late, parts
from wirebook.layout.types import (
    Align,
    Array,
    AsLongAs,
    ChecksumOf,
    Choice,
    Coded,
    Facts,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Prefix,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
    Union,
    Until,
)

Compound: TypeAlias = Struct | Union

ENDLESS = 2**62
"""The least size of something that holds itself with no way out."""
MAX_EMPTIES = 1000

_OF_NUMBERS = [Facts(size, size, advances=True) for size in range(9)]


def facts_of(type: Type) -> Facts:
    """A bit field counts its bits rounded up; use `field_facts` to count a run once."""
    match type:
        case Int(packing="fixed") | Float():
            return _OF_NUMBERS[(type.bits + 7) // 8]
        case Int(packing="escaped"):
            size = (type.bits + 7) // 8
            return Facts(size, size + type.width // 8, advances=True)
        case Int():
            return Facts(1, (type.bits + 6) // 7, advances=True)
        case String():
            return _string(type)
        case Sized():
            return _sized(type)
        case Leaving():
            inner = facts_of(type.inner)
            return replace(inner, sees_end=True, omits_terminator=False, advances=inner.least > 0)
        case Coded():
            return _coded(type)
        case Array():
            return _array(type)
        case Struct():
            return type.facts
        case Choice():
            return _with(type.union.facts, type.switch)
        case Align(skips_rest=True):
            return _string(String())
        case Align():
            return Facts(0, type.least + type.multiple - 1)
        case Nothing():
            return Facts()


def field_facts(field: Field) -> Facts:
    """With its guard. A run of bit fields has its size at its first member."""
    facts = _guarded(field)
    for expression in (*field.arguments, *(rule.test for rule in field.rules)):
        facts = _with(facts, expression)
    return facts


def _guarded(field: Field) -> Facts:
    if field.bits:
        size = field.bits.size * field.bits.is_first
        wider = field.type.width // 8 if isinstance(field.type, Int) and field.type.escapes else 0
        return _with(Facts(size, size + wider, advances=size > 0), field.guard)
    facts = facts_of(field.type)
    if field.guard is None:
        return facts
    return _with(replace(facts, least=0, advances=False, takes_rest=False), field.guard)


def size_range(fields: Iterable[Field]) -> tuple[int, int | None]:
    return _sizes([field_facts(field) for field in fields])


def _sizes(each: Sequence[Facts]) -> tuple[int, int | None]:
    return min(ENDLESS, sum(facts.least for facts in each)), _sum(*(facts.most for facts in each))


def fixed_size(fields: Iterable[Field]) -> int | None:
    total = 0
    for field in fields:
        if (size := field_facts(field).size) is None:
            return None
        total += size
    return total


def windows(fields: Sequence[Field]) -> dict[int, range]:
    """For each SizeOf that sets an end, by its index: the fields that are read within that end."""
    return {
        index: range(max(index + 1, field.role.first), field.role.last + 1)
        for index, field in enumerate(fields)
        if isinstance(field.role, SizeOf) and field.role.last > index
    }


def followers(fields: Sequence[Field], index: int) -> tuple[list[Field], bool]:
    """The fields between one and its nearest end, and whether that end is set in the same struct."""
    stops = [span.stop for span in windows(fields).values() if index in span]
    between = fields[index + 1 : min(stops, default=len(fields))]
    return [field for field in between if not isinstance(field.type, Nothing)], bool(stops)


def reveals_secret(fields: Sequence[Field], index: int) -> bool:
    """Whether a member must be hidden. Beside a secret that is any checksum over one, or over such a
    checksum: a short secret can be found by trying until the checksum fits."""
    if not isinstance(fields[index].role, ChecksumOf):
        return fields[index].secret
    covered, waiting = set[int](), [index]
    while waiting:
        if isinstance(role := fields[waiting.pop()].role, ChecksumOf):
            waiting += (new := set(range(role.first, role.last + 1)) - covered)
            covered |= new
    return fields[index].secret or any(
        fields[at].secret or field_facts(fields[at]).holds_secret for at in covered
    )


def _sum(*sizes: int | None) -> int | None:
    known = [size for size in sizes if size is not None]
    return sum(known) if len(known) == len(sizes) and sum(known) < ENDLESS else None


def _with(facts: Facts, expression: Expression | None) -> Facts:
    if expression is None:
        return facts
    used = list(parts(expression))
    if not (is_late(expression) or any(isinstance(part, Remaining | Header) for part in used)):
        return facts
    return replace(
        facts,
        sees_end=facts.sees_end or Remaining() in used,
        needs_proof=facts.needs_proof or is_late(expression),
        headers=facts.headers | {part for part in used if isinstance(part, Header)},
    )


def _string(type: String) -> Facts:
    if not type.terminator:
        most = None if type.pad else type.max_size
        return Facts(
            type.min_size, most, type.min_size > 0, may_take_rest=True, takes_rest=True, sees_end=True
        )
    required = type.at_end == "required"
    return Facts(
        type.min_size + len(type.terminator) * required,
        None if type.pad else _sum(type.max_size, len(type.terminator)),
        advances=True,
        sees_end=not required,
        omits_terminator=type.at_end == "omitted",
    )


def _prefixed(facts: Facts, prefix: Prefix) -> Facts:
    own = facts_of(prefix.type)
    least = own.least + (facts.least if prefix.null is None else 0)
    return replace(
        facts, least=min(least, ENDLESS), most=_sum(own.most, facts.most), advances=True, empties=0
    )


def _sized(type: Sized) -> Facts:
    facts = facts_of(type.inner)
    facts = replace(facts, may_take_rest=False, takes_rest=False, sees_end=False, omits_terminator=False)
    match type.size:
        case Prefix(type=counter):
            most = min(counter.allowed[1], ENDLESS if facts.most is None else facts.most)
            return _prefixed(replace(facts, most=max(most, facts.least)), type.size)
        case Number(size) if facts.least < ENDLESS:
            return replace(facts, least=size, most=size, advances=size > 0)
        case size:
            return _with(replace(facts, advances=facts.least > 0), size)


def _coded(type: Coded) -> Facts:
    facts = facts_of(type.inner)
    if type.coding == "zeros":
        facts = replace(facts, least=min(1, facts.least), inflation=facts.inflation + facts.least)
    elif type.coding != "xor":
        least = ENDLESS if facts.least >= ENDLESS else 0
        facts = replace(facts, least=least, most=None, inflation=facts.inflation + type.max_plain_size)
    facts = replace(facts, may_take_rest=True, takes_rest=True, sees_end=True, omits_terminator=False)
    return _with(_with(replace(facts, advances=facts.least > 0), type.guard), type.threshold)


def _array(type: Array) -> Facts:
    item, count = facts_of(type.item), type.count
    fewest, most_items = type.min_count, type.max_count
    if isinstance(count, Number):
        fewest = most_items = count.value
    elif isinstance(count, Prefix) and most_items is None:
        most_items = max(fewest, count.type.allowed[1])
    if isinstance(type.item, Int) and type.item.is_bit_field:
        least = (fewest * type.item.bits + 7) // 8
        most = None if most_items is None else (most_items * type.item.bits + 7) // 8
    else:
        least = min(ENDLESS, fewest * item.least)
        most = None if most_items is None or item.most is None else _sum(most_items * item.most)
    facts = replace(
        item,
        least=least,
        most=most,
        advances=least > 0,
        takes_rest=False,
        omits_terminator=False,
        needs_proof=item.needs_proof or item.may_take_rest,
        empties=0,
        inflation=min(ENDLESS, item.inflation * (ENDLESS if most_items is None else most_items)),
    )
    if type.pointer:  # An encoder's offsets would be wrong if a size before them grew, so it proves them.
        least = min(facts.least + 1, type.pointer.type.bits // 8)
        most = type.pointer.max_size + type.pointer.type.bits // 8
        return replace(
            facts, least=least, most=most, advances=True, sees_end=True, needs_proof=True, points_back=True
        )
    match count:
        case None:
            return replace(facts, may_take_rest=True, takes_rest=True, sees_end=True)
        case Prefix():
            return _prefixed(facts, count)
        case AsLongAs(test):
            return _with(facts, test)
        case Until(mark):
            # An item shorter than the mark could spell it together with what follows.
            proof = facts.needs_proof or item.least < len(mark)
            return replace(
                facts, least=least + len(mark), most=_sum(most, len(mark)), advances=True, needs_proof=proof
            )
        case _:
            return _with(facts, count)


def _inflation(each: list[int], compound: Compound) -> int:
    total = max(each, default=0) if isinstance(compound, Union) else sum(each)
    return ENDLESS if total and compound.recursive else min(total, ENDLESS)


def _together(each: Sequence[Facts], compound: Compound) -> Facts:
    return Facts(
        needs_proof=any(facts.needs_proof for facts in each),
        holds_secret=any(facts.holds_secret for facts in each),
        points_back=any(facts.points_back for facts in each),
        inflation=_inflation([facts.inflation for facts in each], compound),
        headers=frozenset().union(*(facts.headers for facts in each)),
        depth=0 if compound.recursive else 1 + max((facts.depth for facts in each), default=0),
        faulty=compound.faulty or any(facts.faulty for facts in each),
    )


def struct_facts(struct: Struct) -> Facts:
    fields = struct.fields
    each = [field_facts(field) for field in fields]
    bounded = {index for span in windows(fields).values() for index in span}
    exposed = [facts for index, facts in enumerate(each) if index not in bounded]
    last = max((i for i, field in enumerate(fields) if not isinstance(field.type, Nothing)), default=None)
    crowded = any(
        facts.may_take_rest and fixed_size(followers(fields, index)[0]) is None
        for index, facts in enumerate(each)
    )
    least, most = _sizes(each)
    together = _together(each, struct)
    return replace(
        together,
        least=least,
        most=None if struct.recursive else most,
        advances=least > 0 or any(facts.advances for facts in exposed),
        may_take_rest=any(facts.may_take_rest for facts in exposed),
        takes_rest=any(facts.takes_rest for facts in exposed),
        sees_end=any(facts.sees_end for facts in exposed),
        omits_terminator=last is not None and last not in bounded and each[last].omits_terminator,
        needs_proof=together.needs_proof or crowded,
        holds_secret=together.holds_secret or any(field.secret for field in fields),
        empties=0 if least else min(MAX_EMPTIES + 1, 1 + sum(facts.empties for facts in each)),
    )


def _union_facts(union: Union) -> Facts:
    each = [
        _prefixed(case.struct.facts, Prefix(union.tag)) if union.tag and case.tags else case.struct.facts
        for case in union.cases
    ] or [Facts(1, 1, advances=True)]
    sizes = [facts.most for facts in each if facts.most is not None]
    together = _together(each, union)
    return replace(
        together,
        least=min(facts.least for facts in each),
        most=max(sizes) if len(sizes) == len(each) and not union.recursive else None,
        advances=all(facts.advances for facts in each),
        may_take_rest=any(facts.may_take_rest for facts in each),
        takes_rest=all(facts.takes_rest for facts in each),
        sees_end=any(facts.sees_end for facts in each),
        omits_terminator=any(facts.omits_terminator for facts in each),
        depth=max(0, together.depth - 1),
        empties=max(facts.empties for facts in each),
    )


def nested_types(type: Type) -> Iterator[Type]:
    """A type and those that it wraps, down to a leaf, a struct or a choice."""
    yield type
    if isinstance(type, Sized | Leaving | Coded | Array):
        yield from nested_types(type.item if isinstance(type, Array) else type.inner)


def held_by(compound: Compound) -> list[Compound]:
    if isinstance(compound, Union):
        return [case.struct for case in compound.cases]
    innermost = [list(nested_types(field.type))[-1] for field in compound.fields]
    return [t.union if isinstance(t, Choice) else t for t in innermost if isinstance(t, Struct | Choice)]


def work_out_facts(compounds: Sequence[Compound]) -> None:
    """Fill in `facts` and `recursive`, inner compounds first. Those in a cycle settle by iteration."""
    users: dict[Compound, list[Compound]] = {compound: [] for compound in compounds}
    order = graphlib.TopologicalSorter[Compound]()
    for compound in compounds:
        compound.recursive = True
        compound.facts = Facts(ENDLESS, None, advances=True, takes_rest=True)
        order.add(compound, *(held := held_by(compound)))
        for inner in held:
            users[inner].append(compound)
    with contextlib.suppress(graphlib.CycleError):
        order.prepare()
    while ready := order.get_ready():
        for compound in ready:
            compound.recursive = False
            _update(compound)
        order.done(*ready)
    waiting = dict.fromkeys(compound for compound in compounds if compound.recursive)
    while waiting:
        compound, _ = waiting.popitem()
        if _update(compound):
            waiting |= dict.fromkeys(users[compound])


def _update(compound: Compound) -> bool:
    before = compound.facts
    facts = struct_facts(compound) if isinstance(compound, Struct) else _union_facts(compound)
    compound.facts = replace(facts, takes_rest=facts.takes_rest and facts.may_take_rest)
    return compound.facts != before
