"""Messages: a body in its frame, with its id, pins, phases and examples."""

import contextlib
from dataclasses import replace

from wirebook.description.hex.reader import read_frame
from wirebook.description.model import Node, origins_of
from wirebook.layout.protocol import Example, Frame, Layout, Message
from wirebook.layout.types import ChecksumOf, Constant, Field, Int, Struct
from wirebook.lowering import state
from wirebook.lowering.attributes import bounded
from wirebook.lowering.codings import check_inflation
from wirebook.lowering.computed import salt_of
from wirebook.lowering.context import Context, Mistake, listed
from wirebook.lowering.frames import around, check_headers, phases_of
from wirebook.lowering.literals import literal
from wirebook.lowering.members import lower_members
from wirebook.lowering.scopes import constant
from wirebook.runtime.errors import counted
from wirebook.runtime.message import Origin
from wirebook.runtime.typed_text import did_you_mean


def lower_body(context: Context, layout: Layout, body: Struct) -> None:
    """Where the frame keeps the id in the body, that is the message's first member."""
    ids: dict[Field | None, None] = {}
    with contextlib.suppress(Mistake):  # `lower_message` reports it.
        phases = phases_of(body.source, layout)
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
    phases = phases_of(node, layout)
    frame, *others = dict.fromkeys(layout.frames[origin, phase] for phase in phases)
    if others:
        raise Mistake("its phases have different frames", "write one message for each frame")
    if frame.struct.faulty or frame.struct.facts.faulty:
        return None
    id, mask = _id(context, node, frame)
    changes = _pins(context, node, frame) | _salted(context, node, frame)
    if frame.id_parts:
        changes |= _id_parts(frame, id if mask is None else None)
    elif id is not None and mask is None:
        if frame.selector is not None:
            changes[frame.selector] = replace(frame.struct.fields[frame.selector], role=Constant(id))
        elif body.fields and not body.faulty:
            body.fields[0] = replace(body.fields[0], role=Constant(id))
    next_phases = state.next_phases(context, body, frame, origin, layout)
    guard, remembers = state.message_guard(context, body), state.remembers(context, body, frame)
    examples = [each for each in node.children("example") if origin in _example_origins(each, node)]
    if body.faulty or body.facts.faulty:
        return None
    earlier = layout.messages[-1] if layout.messages else None  # perhaps the other side's, which is alike
    is_twin = earlier is not None and earlier.is_shared and earlier.body is body
    whole = earlier.whole if earlier and is_twin else around(frame, body, changes)
    check_inflation(whole)
    message = Message(
        node.shared_name or node.name, node.name, origin, id, mask, phases, frame, body, whole, node
    )
    message.next_phases, message.guard, message.remembers = next_phases, guard, remembers
    message.is_shared = _is_shared(layout, node, frame)
    for each in examples:
        with context.recording(each):
            message.examples.append(_example(each, state.example_values(context, each, message)))
    check_headers(frame, body.facts.headers)
    carried = {field.name for field in whole.values}
    for field in body.values:
        if field.name in carried:
            raise Mistake(f"the frame gives every message a field {field.name!r}", "rename one", field.source)
    if whole.facts.least > frame.max_size and not body.recursive:
        raise Mistake(
            f"it takes at least {counted(whole.facts.least)}", f"a frame has at most {frame.max_size}"
        )
    return message


def _is_shared(layout: Layout, node: Node, frame: Frame) -> bool:
    """Its value does not say who sent it, so nothing may depend on that."""
    if node.attributes.get("shared") != "true":
        return False
    if node.attributes["origin"] != "both" or any(each is not frame for each in layout.frames.values()):
        hint = 'it needs origin="both", and one frame for all messages'
        raise Mistake("the two sides cannot share this message", hint)
    if "phase" in node.attributes or node.children("next"):
        raise Mistake("a shared message has no phase, and switches none", "leave shared out")
    return True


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


def _id_parts(frame: Frame, id: int | None) -> dict[int, Field]:
    if id is None:
        raise Mistake("the frame's id has several parts, so a message needs one id", "give it no mask")
    parts = {}
    for index, shift in frame.id_parts.items():
        field = frame.struct.fields[index]
        assert isinstance(field.type, Int)
        parts[index] = replace(field, role=Constant(id >> shift & field.type.span[1]))
    return parts


def _salted(context: Context, node: Node, frame: Frame) -> dict[int, Field]:
    """The frame's checksums that also cover a constant of this message, by their index."""
    salt = salt_of(context, node.attributes["salt"]) if "salt" in node.attributes else None
    salted = {
        index: replace(field, role=replace(field.role, salt=salt))
        for index, field in enumerate(frame.struct.fields)
        if isinstance(field.role, ChecksumOf) and field.role.salt is None
    }
    if salted and salt is None:
        raise Mistake("the frame's checksum needs this message's salt", 'write its bytes: salt="0x32"')
    if "salt" in node.attributes and not salted:
        raise Mistake("no checksum of the frame takes a salt", 'give one salt="message"')
    return salted


def _pins(context: Context, node: Node, frame: Frame) -> dict[int, Field]:
    """The frame's fields that this message makes constant, by their index."""
    fields = frame.struct.fields
    ids = frame.selector, *frame.id_parts
    free = {f.name: i for i, f in enumerate(fields) if f.role is None and i not in ids}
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
                if field.sync and value not in field.sync:
                    raise Mistake(f"no frame starts with {name} = {value!r}", "add it to the member's sync")
                pinned[free[name]] = replace(field, role=Constant(value), default=None)
        except Mistake as mistake:
            raise Mistake(mistake.message, mistake.hint, pin) from None
    return pinned


def _example_origins(example: Node, message: Node) -> list[Origin]:
    if not set(origins_of(example)) & set(origins_of(message)):
        raise Mistake("that side does not send this message", "leave the example's origin out", example)
    return origins_of(example)


def _example(node: Node, remembered: dict[str, int]) -> Example:
    if "message" in node.attributes:
        raise Mistake("only an example inside an <include> names its message", "leave that out", node)
    try:
        return Example(read_frame(node.attributes["bytes"]), node.text.strip() or "{}", node, remembered)
    except ValueError as error:
        raise Mistake(f"the example's bytes: {error}", "write the whole frame in hex") from None
