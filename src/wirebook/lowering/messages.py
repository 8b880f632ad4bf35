"""Messages: a body in its frame, with its id, pins, phases and examples."""

import contextlib
from dataclasses import replace

from wirebook.description.hex.reader import read_frame
from wirebook.description.model import Node, origins_of
from wirebook.layout.expressions import Expression, Header, can_fail, is_late, parts
from wirebook.layout.protocol import Example, Frame, Layout, Message
from wirebook.layout.types import Constant, Field, Int, Struct
from wirebook.lowering.attributes import bounded
from wirebook.lowering.codings import check_inflation
from wirebook.lowering.context import Context, Mistake, listed
from wirebook.lowering.frames import around, phases_of
from wirebook.lowering.literals import literal
from wirebook.lowering.members import lower_members
from wirebook.lowering.scopes import MemberScope, check_integer_at, constant
from wirebook.runtime.errors import counted
from wirebook.runtime.message import Origin
from wirebook.runtime.typed_text import did_you_mean


def lower_body(context: Context, layout: Layout, body: Struct) -> None:
    """Where the frame keeps the id in the body, that is the message's first member."""
    ids: dict[Field | None, None] = {}
    with contextlib.suppress(Mistake):  # `lower_message` reports it.
        phases = phases_of(body.source, layout.phases)
        ids = {
            layout.frames[side, phase].id_in_body: None
            for side in origins_of(body.source)
            for phase in phases
        }
    if len(ids) > 1:
        context.error(
            body.source, body, "its frames keep the id in different places", "write one message for each"
        )
    lower_members(context, body, [field.source for field in list(ids)[:1] if field])


def lower_message(context: Context, layout: Layout, body: Struct, origin: Origin) -> Message | None:
    """None if the message or its frame has a fault that is reported elsewhere."""
    node = body.source
    phases = phases_of(node, layout.phases)
    frame, *others = dict.fromkeys(layout.frames[origin, phase] for phase in phases)
    if others:
        raise Mistake("its phases have different frames", "write one message for each frame")
    if frame.struct.faulty or frame.struct.facts.faulty:
        return None
    id, mask = _id(context, node, frame)
    changes = _pins(context, node, frame)
    if id is not None and mask is None:
        if frame.selector is not None:
            changes[frame.selector] = replace(frame.struct.fields[frame.selector], role=Constant(id))
        elif body.fields and not body.faulty:
            body.fields[0] = replace(body.fields[0], role=Constant(id))
    next_phases = [_next_phase(context, layout, body, frame, each) for each in node.children("next")]
    examples = [each for each in node.children("example") if origin in _example_origins(each, node)]
    if body.faulty or body.facts.faulty:
        return None
    whole = around(frame, body, changes)
    check_inflation(whole)
    message = Message(
        node.shared_name or node.name, node.name, origin, id, mask, phases, frame, body, whole, node
    )
    message.next_phases = next_phases
    for each in examples:
        with context.recording(each):
            message.examples.append(_example(each))
    _check_headers(frame, body.facts.headers)
    carried = {field.name for field in whole.values}
    for field in body.values:
        if field.name in carried:
            raise Mistake(f"the frame gives every message a field {field.name!r}", "rename one", field.source)
    if whole.facts.least > frame.max_size and not body.recursive:
        raise Mistake(
            f"it takes at least {counted(whole.facts.least)}", f"a frame has at most {frame.max_size}"
        )
    return message


def _id(context: Context, node: Node, frame: Frame) -> tuple[int | None, int | None]:
    given = node.attributes
    if "id" not in given:
        if "mask" in given:
            raise Mistake("a mask needs an id", "say what the masked bits must be")
        return None, None
    if not frame.id_field:
        raise Mistake(
            "the message has an id, but no frame holds one", 'give a <frame> member selects="message"'
        )
    type = frame.id_field.type
    assert isinstance(type, Int)
    id = bounded("the id", constant(context, given["id"], type.names), *type.allowed)
    if "mask" not in given:
        return id, None
    mask = bounded("the mask", constant(context, given["mask"]), 0, type.span[1])
    if id & ~mask:
        raise Mistake(
            "the id has bits outside its mask", f"no frame would match; did you mean {id & mask:#x}?"
        )
    return id, mask


def _pins(context: Context, node: Node, frame: Frame) -> dict[int, Field]:
    """The frame's fields that this message makes constant, by their index."""
    fields = frame.struct.fields
    free = {f.name: i for i, f in enumerate(fields) if f.role is None and i != frame.selector}
    pinned = {}
    for pin in node.children("pin"):
        text = pin.attributes["member"]
        try:
            for name in [text] if text in free else listed(text):
                if name not in free:
                    raise Mistake(f"the frame has no member {name!r:.60} to pin", did_you_mean(name, free))
                field = fields[free[name]]
                if free[name] in pinned or field.guard:
                    raise Mistake(f"{name} cannot be pinned", "it is pinned already, or it has a guard")
                value = literal(context, pin.attributes["is"], field.type)
                pinned[free[name]] = replace(field, role=Constant(value), default=None)
        except Mistake as mistake:
            raise Mistake(mistake.message, mistake.hint, pin) from None
    return pinned


def _check_headers(frame: Frame, used: frozenset[Header]) -> None:
    """A struct may name a member of any frame's header. This message's frame must have each one used."""
    fields = {field.name: field for field in frame.struct.fields[: frame.body_index]}
    for path in sorted(header.path for header in used):
        if path[0] not in fields:
            raise Mistake(
                f"it depends on {path[0]}, which its frame lacks", "only another frame has that member"
            )
        check_integer_at(fields[path[0]], path)


def _next_phase(
    context: Context, layout: Layout, body: Struct, frame: Frame, node: Node
) -> tuple[Expression | None, str]:
    try:
        phase, *others = phases_of(node, layout.phases)
        if phase is None or others:
            raise Mistake("<next> must name one phase", 'write phase="…"')
        if "guard" not in node.attributes:
            return None, phase
        fields = {field.name: field for field in body.values}
        context.deferred.clear()
        guard = MemberScope(context, body, node, fields, ()).parse(node.attributes["guard"])
        for _, _, check in context.deferred:
            check()
        headers = frozenset(part for part in parts(guard) if isinstance(part, Header))
        _check_headers(frame, headers)
        carried = {field.name for field in frame.struct.values}
        if is_late(guard) or can_fail(guard) or any(header.path[0] not in carried for header in headers):
            raise Mistake("this guard cannot switch a phase", "use only fields, and divide only by constants")
        return guard, phase
    except Mistake as mistake:
        raise Mistake(mistake.message, mistake.hint, node) from None


def _example_origins(example: Node, message: Node) -> list[Origin]:
    if not set(origins_of(example)) & set(origins_of(message)):
        raise Mistake("that side does not send this message", "leave the example's origin out", example)
    return origins_of(example)


def _example(node: Node) -> Example:
    try:
        return Example(read_frame(node.attributes["bytes"]), node.text.strip() or "{}", node)
    except ValueError as error:
        raise Mistake(f"the example's bytes: {error}", "write the whole frame in hex") from None
