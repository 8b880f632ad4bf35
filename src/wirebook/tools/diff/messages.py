"""Compares what surrounds the members: ids, phases, limits and the protocol's own attributes."""

import functools
from collections.abc import Iterator, Mapping

from wirebook.layout.expressions import Expression, Number, Operation
from wirebook.layout.protocol import Layout, Message
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.tools.diff.changes import Finding, Impact, became
from wirebook.tools.diff.leaves import least_of
from wirebook.tools.diff.pairing import pair_up
from wirebook.tools.diff.scopes import PairedScope
from wirebook.wording import envelope_text, id_text

Phases = Mapping[str | None, str | None]
"""What each phase of OLD is called in NEW."""

MOST_COMPARED_SWITCHES = 64


def pair_phases(old: Layout, new: Layout) -> Phases:
    """A protocol without phases is always in the first phase of one that has them."""
    if not old.phases or not new.phases:
        return dict.fromkeys(old.phases or (None,), new.phases[0] if new.phases else None)
    before, after = (list(enumerate(side.phases)) for side in (old, new))
    pairs = pair_up(before, after, lambda phase: phase[1], lambda phase: phase[0])
    return {a: b for (_, a), (_, b) in pairs.both}


def compare_protocols(old: Layout, new: Layout, phases: Phases) -> Iterator[Finding]:
    if old.name != new.name:
        yield Finding(Impact.API, f"renamed from {old.name}")
    if old.port != new.port:
        yield Finding(Impact.API if old.port else Impact.ADDITION, became("usual port", old.port, new.port))
    for name in ("tcp", "serial"):
        before, after = old.envelopes.get(name), new.envelopes.get(name)
        if before != after and all(name in (side.transports or [name]) for side in (old, new)):
            yield Finding(
                Impact.WIRE, f"on {name}, frames go {envelope_text(after)}; they went {envelope_text(before)}"
            )
    if set(old.transports) != set(new.transports):
        kind = Impact.ADDITION if set(old.transports) < set(new.transports) else Impact.WIRE
        text = became("transport", *(", ".join(side.transports) or None for side in (old, new)))
        yield Finding(kind if new.transports else Impact.API, text)
    if old.any_reply_port != new.any_reply_port:
        text = became("reply port", *("any" if each.any_reply_port else "same" for each in (old, new)))
        yield Finding(Impact.WIRE, text)  # An old client ignores another port, and an old server may use one.
    for name in old.phases:
        inside, new_inside = old.after_tls.get(name), new.after_tls.get(phases.get(name) or "")
        if phases.get(name) and (inside and phases.get(inside, "")) != new_inside:
            yield Finding(Impact.WIRE, became(f"phase {name}: after TLS", inside, new_inside))
    if old.phases and new.phases and phases.get(old.phases[0]) != new.phases[0]:
        yield Finding(Impact.WIRE, became("first phase", old.phases[0], new.phases[0]))
    for name in old.phases:
        if phases.get(name) is None:
            yield Finding(Impact.API, f"phase {name} removed")
        elif phases[name] != name:
            yield Finding(Impact.API, f"phase {phases[name]} renamed from {name}")
    kept = {phases.get(name) for name in old.phases}
    yield from (Finding(Impact.ADDITION, f"phase {name} added") for name in new.phases if name not in kept)


def compare_messages(old: Message, new: Message, phases: Phases) -> Iterator[Finding]:
    if old.name != new.name:
        yield Finding(Impact.API, f"renamed from {old.name}" + (" in JSON" if old.key == new.key else ""))
    elif old.key != new.key:
        yield Finding(Impact.API, f"its class is renamed from {old.key}")
    if old.is_shared != new.is_shared:
        yield Finding(Impact.API, f"the sides {'now' if new.is_shared else 'no longer'} share its class")
    if (old.id, old.mask) != (new.id, new.mask):
        holds = not new.id_mask & ~old.id_mask and new.claims(old.id or 0)
        text = became("id", id_text(old) or "any", id_text(new) or "any")
        yield Finding(Impact.ADDITION if holds else Impact.WIRE, text, widens=True)
    before, after = {phases.get(phase, "") for phase in old.phases}, set(new.phases)
    is_limited = any("phase" in each.source.attributes for each in (old, new))
    if before != after and is_limited:
        text = became("phases", *(each.source.attributes.get("phase", "all") for each in (old, new)))
        yield Finding(Impact.ADDITION if before < after else Impact.WIRE, text, widens=True)


def compare_limits(old: Message, new: Message) -> Iterator[Finding]:
    """Of their frames. A limit that follows from the length member changes with that member."""
    if any("max-size" in each.frame.struct.source.attributes for each in (old, new)):
        before, after = (least_of(each.frame.max_size, old.whole.facts.most) or 0 for each in (old, new))
        if before != after:
            text = became("greatest size", old.frame.max_size, new.frame.max_size)
            yield Finding(Impact.WIRE if after < before else Impact.ADDITION, text, widens=True)


def compare_next_phases(old: Message, new: Message, phases: Phases, body: PairedScope) -> Iterator[Finding]:
    if new.phases == (None,):
        return
    text = became("next phase:", _switches(old), _switches(new))
    if not all(_switch_alike(old, new, origin, phases, body) for origin in ORIGINS):
        yield Finding(Impact.WIRE, text)
    elif len(old.next_phases) < len(new.next_phases):
        yield Finding(Impact.ADDITION, text)


def _switch_alike(old: Message, new: Message, origin: Origin, phases: Phases, body: PairedScope) -> bool:
    numbers: dict[str | None, int] = {}
    before = [(each.guard, phases.get(each.phase, "")) for each in old.next_phases if origin in each.origins]
    after = [(each.guard, each.phase) for each in new.next_phases if origin in each.origins]

    def first_that_holds(otherwise: Expression, switch: tuple[Expression | None, str | None]) -> Expression:
        guard, phase = switch
        number = Number(numbers.setdefault(phase, len(numbers)))
        return Operation("if", (guard, number, otherwise)) if guard else number

    if max(len(before), len(after)) > MOST_COMPARED_SWITCHES:
        return len(before) == len(after) and all(
            a == b and body.agree(x or Number(1), y or Number(1), as_truth=True)
            for (x, a), (y, b) in zip(before, after, strict=False)
        )
    stay: Expression = Number(-1)
    return body.agree(
        functools.reduce(first_that_holds, reversed(before), stay),
        functools.reduce(first_that_holds, reversed(after), stay),
    )


def _switches(message: Message) -> str | None:
    given = (node.attributes for node in message.source.children("next"))
    words = (
        each["phase"] + f" for the {each.get('for')}" * (each.get("for", "both") != "both") + _if(each)
        for each in given
    )
    return ", ".join(words) or None


def _if(attributes: Mapping[str, str]) -> str:
    return f" if {attributes['guard']}" if "guard" in attributes else ""
