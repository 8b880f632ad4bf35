"""Rivals are messages that could take the same frame, such as two with one id. The first that fits wins."""

import functools
from collections.abc import Hashable, Sequence
from dataclasses import replace

from wirebook.layout.facts import fixed_size
from wirebook.layout.protocol import Message
from wirebook.layout.types import (
    ChecksumOf,
    Constant,
    Field,
    Float,
    Int,
    Nothing,
    Sized,
    SizeOf,
    String,
    Struct,
    Type,
)
from wirebook.lowering.context import Context

MAX_RIVALS = 500


def find_rivals(context: Context, messages: Sequence[Message], *, on_stream: bool) -> None:
    """Mark the messages that an earlier one could displace, and report those that it always does."""
    earlier: dict[tuple[str, int | None], list[Message]] = {}
    form = functools.cache(_wire_form)
    for message in messages:
        exact = message.id if message.mask is None else None
        groups = [(message.origin, exact), (message.origin, None)] if exact is not None else earlier
        others = (other for key in groups if key[0] == message.origin for other in earlier.get(key, []))
        rivals = [other for other in others if _overlap(other, message)]
        if len(rivals) >= MAX_RIVALS:
            hint = 'let a <frame> member with selects="message" choose among them'
            raise context.faults.fatal(
                message.source, f"over {MAX_RIVALS} messages could take one frame", hint
            )
        message.has_rival = bool(rivals)
        if message.is_shared and (own := next((each for each in rivals if not each.is_shared), None)):
            hint = f"{own.key} could take its frames, so share both or neither"
            context.faults.error(message.source, "the two sides cannot share this message", hint)
        for other in (rival for rival in rivals if _comes_up_whenever(rival, message)):
            if form(other.body) == form(message.body) or _takes_all_bodies(other.body, message.body):
                hint = "comes first and takes all its frames"
            elif on_stream and _takes_every_start(other, message):
                hint = "comes first, and a stream cannot show that more belongs to the frame"
            else:
                continue
            message.displaced_by = other
            report = context.faults.warning if context.lenient else context.faults.error
            place = f"{other.key}, on {other.source.place_seen_from(message.source)}"
            report(message.source, f"{message.key} can never be chosen", f"{place}, {hint}")
            break
        earlier.setdefault((message.origin, exact), []).append(message)


def _overlap(one: Message, other: Message) -> bool:
    """Whether one frame might fit both, going by sizes, ids, phases and pins."""
    a, b = one.whole.facts, other.whole.facts
    sizes_meet = (a.most is None or b.least <= a.most) and (b.most is None or a.least <= b.most)
    return (
        (sizes_meet or one.frame.delimited == "itself")
        and not ((one.id or 0) ^ (other.id or 0)) & one.id_mask & other.id_mask
        and not set(one.phases).isdisjoint(other.phases)
        and not any(
            isinstance(left.role, Constant) and isinstance(right.role, Constant) and left.role != right.role
            for left, right in zip(one.whole.fields, other.whole.fields, strict=True)
        )
    )


def _comes_up_whenever(first: Message, later: Message) -> bool:
    """Whether its id, phases, guard and pins let `first` try every frame that `later` could have."""
    pins = zip(first.whole.fields, later.whole.fields, strict=True)
    return (
        not first.id_mask & ~later.id_mask
        and first.guard in (None, later.guard)
        and set(later.phases) <= set(first.phases)
        and all(mine.role == theirs.role for mine, theirs in pins if isinstance(mine.role, Constant))
    )


def _takes_all_bodies(first: Struct, later: Struct) -> bool:
    """Whether `first` takes any bytes of a size that `later` can have. Only plain cases are seen."""
    a, b, fields = first.facts, later.facts, first.fields
    if b.least < a.least or (a.most is not None and (b.most is None or b.most > a.most)):
        return False
    if (
        fields
        and _is_plain_bytes(fields[-1].type)
        and not (fields[-1].guard or fields[-1].role or fields[-1].rules)
    ):
        fields = fields[:-1]
    return all(_never_fails(field) for field in fields) and fixed_size(fields) is not None


def _takes_every_start(first: Message, later: Message) -> bool:
    """Whether, on a stream, `first` would always end the frame before `later` has been read."""
    frame, size = first.frame, first.body.facts.size
    return (
        frame.delimited == "itself"
        and size is not None
        and size < later.body.facts.least
        and all(map(_never_fails, first.body.fields + frame.struct.fields[frame.body_index + 1 :]))
        and not any(isinstance(field.role, SizeOf | ChecksumOf) for field in frame.struct.fields)
    )


def _is_plain_bytes(type: Type) -> bool:
    return isinstance(type, String) and not type.encoding and not type.terminator


def _never_fails(field: Field) -> bool:
    match field.type:
        case _ if field.rules:
            return False
        case Nothing():
            return True
        case Int(packing="fixed", minimum=None, maximum=None, scale=None, bcd=False) | Float():
            return field.role is None
        case Sized(inner=inner) if field.type.constant is not None:
            return field.role is None and _is_plain_bytes(inner)
    return False


def _wire_form(struct: Struct) -> list[Hashable]:
    """Equal for bodies that differ only in names and hints."""

    def nameless(type: Type) -> Type:
        return replace(type.without_hints, names=None) if isinstance(type, Int) else type

    fields = [each for each in struct.fields if each.rules or not isinstance(each.type, Nothing)]
    return [(nameless(f.type), f.guard, f.role, f.arguments, f.rules) for f in fields]
