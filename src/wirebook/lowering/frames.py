"""Frames: which applies where, and how each shows its end."""

import contextlib
from dataclasses import replace

from wirebook.description.model import Node, origins_of
from wirebook.layout.expressions import Header, can_fail, is_late
from wirebook.layout.facts import facts_of, field_facts, followers, nested_types, size_range, struct_facts
from wirebook.layout.limits import MAX_SIZE
from wirebook.layout.protocol import Frame, Layout
from wirebook.layout.types import Coded, Field, Int, SizeOf, String, Struct
from wirebook.lowering.attributes import bounded
from wirebook.lowering.codings import around_body, check_coded
from wirebook.lowering.context import Context, Mistake, listed
from wirebook.lowering.extents import find_extent
from wirebook.lowering.members import lower_members
from wirebook.lowering.scopes import check_integer_at, constant
from wirebook.lowering.soundness import leave_room
from wirebook.lowering.types import TypeLowering
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.typed_text import did_you_mean


def named_phases(node: Node, declared: tuple[str, ...], attribute: str = "phase") -> list[str]:
    text = node.attributes.get(attribute, "")
    named = [text] if text in declared else listed(text)
    for name in named:
        if name not in declared:
            hint = did_you_mean(name, declared) if declared else f'declare it: <phase name="{name:.40}"/>'
            raise Mistake(f"there is no phase {name!r:.40}", hint)
    return named


def phases_of(node: Node, layout: Layout) -> tuple[str | None, ...]:
    """The phases that a frame or message is for: all unless it names some, and `(None,)` without any."""
    named = named_phases(node, layout.phases)
    if handshakes := [name for name in named if name in layout.after_tls]:
        hint = f"what is sent inside TLS belongs to {layout.after_tls[handshakes[0]]}"
        raise Mistake(f"the phase {handshakes[0]} is a TLS handshake, and has no messages", hint)
    plain = (phase for phase in layout.phases if phase not in layout.after_tls)
    return tuple(phase for phase in plain if phase in named or not named) or (None,)


def lower_frame(context: Context, node: Node) -> Frame:
    """Its members and id. Its sizes wait for `finish_frame`, since its members may be structs."""
    if not node.children("body"):
        context.error(node, None, "the frame has no <body/>", "put it where the message goes")
        node.content.append(Node("body", position=node.position))
        node.is_damaged = True
    struct = Struct("frame", node)
    lower_members(context, struct)
    if not struct.fields:
        lower_members(context, struct := Struct("frame", bare_frame(), faulty=True))
    frame = Frame(struct, None, MAX_FRAME_SIZE)
    for index, field in enumerate(struct.fields):
        if index < frame.body_index:
            context.headers.setdefault(field.name, []).append(field)
        if "selects" in field.source.attributes:
            with context.recording(field.source, struct):
                if frame.selector is None or index > frame.body_index:
                    _check_selector(frame, index, field)
                    frame.selector = index
                else:
                    _add_id_part(frame, frame.selector, index)
    with context.recording(body := struct.fields[frame.body_index].source, struct):
        frame.id_in_body = _id_in_body(context, frame, body)
    return frame


def _add_id_part(frame: Frame, selector: int, index: int) -> None:
    """The parts are joined in the first one's byte order. Later ones act like pinned members."""
    fields, indexes = frame.struct.fields, [*(frame.id_parts or [selector]), index]
    types = [type for at in indexes if isinstance(type := fields[at].type, Int)]
    is_plain = all(type.is_plain and not type.signed for type in types) and len(types) == len(indexes)
    if not is_plain or sum(type.bits for type in types) > 64:
        hint = "make each a plain unsigned integer, with 64 bits in all at most"
        raise Mistake("these members cannot hold the parts of one id", hint)
    if (guard := fields[index].guard) and (is_late(guard) or can_fail(guard)):
        raise Mistake("this guard cannot decide a part of the id", "use earlier fields, and no size")
    frame.id_parts, shift = {}, 0
    for at, type in list(zip(indexes, types, strict=True))[:: 1 if types[0].little else -1]:
        frame.id_parts[at] = shift
        shift += type.bits
    frame.id_parts = dict(sorted(frame.id_parts.items()))
    fields[index] = replace(fields[index], is_id=False)


def _id_in_body(context: Context, frame: Frame, body: Node) -> Field | None:
    """It may share a byte with the message's first member, or be compressed along with it."""
    nodes = body.children("member")
    if not nodes:
        return None
    if nodes[1:] or "selects" not in nodes[0].attributes:
        raise Mistake("<body> holds only the member that selects the message", "put the others before it")
    context.ids_in_bodies.add(node := nodes[0])
    field = Field(node.name, TypeLowering(context, node).lower(), node, is_id=True)
    _check_selector(frame, frame.body_index, field)
    if "guard" in node.attributes or (isinstance(field.type, Int) and field.type.escapes):
        raise Mistake(
            "the id must be an integer that is always there", "give it no guard and no escapes", node
        )
    return field


def _unknown_body(context: Context, frame: Frame) -> Struct:
    """Bytes, after the id if that is in the body."""
    body = Struct("unknown", Node("message"))
    if (id := frame.id_in_body) and isinstance(id.type, Int):
        spare = -id.type.bits % 8 if id.type.is_bit_field else 0
        lower_members(context, body, [id.source, *[Node("padding", {"bits": str(spare)})] * bool(spare)])
    body.fields.append(Field("bytes", String(unknown=True), Node("member")))
    body.facts = struct_facts(body)
    return body


def bare_frame() -> Node:
    """The frame where a description has none: the body alone."""
    return Node("frame", content=[Node("body")])


def _check_selector(frame: Frame, index: int, field: Field) -> None:
    if index > frame.body_index:
        raise Mistake("the id must come before the body", "try the messages in order, with a <pin> each")
    if frame.selector is not None:
        raise Mistake("a second member selects the message", "join them in one integer, or use <pin>")
    if not isinstance(field.type, Int) or field.type.scale or field.type.boolean or field.guard:
        hint = "give it a type such as u8, and no guard; an id of four characters, 'IHDR', is a u32"
        raise Mistake("the id must be an integer that is always there", hint)


def finish_frame(context: Context, frame: Frame) -> None:
    """Find its extent and greatest size, now that the sizes of its members are known."""
    struct = frame.struct
    if not (struct.faulty or struct.facts.faulty):
        _check_and_measure(context, frame)
    if struct.faulty or struct.facts.faulty:
        frame.selector = frame.extent = frame.id_in_body = None  # so that no code is generated for it
        frame.id_parts = {}


def _check_and_measure(context: Context, frame: Frame) -> None:
    struct, fields = frame.struct, frame.struct.fields
    with context.recording(struct.source, struct):
        if struct.facts.headers:
            name = min(header.path[0] for header in struct.facts.headers)
            raise Mistake(f"a struct in the frame depends on the frame's {name}", "use it in messages only")
        for index, field in enumerate(fields[: frame.body_index]):
            if field_facts(field).may_take_rest and fields[frame.body_index] in followers(fields, index)[0]:
                hint = "give it a size, a prefix or a terminator"
                raise Mistake(
                    f"{field.name} takes the rest, and leaves nothing for the body", hint, field.source
                )
        frame.extent = find_extent(frame)
        if "max-size" in struct.source.attributes:
            frame.max_size = bounded(
                "max-size", constant(context, struct.source.attributes["max-size"]), 1, MAX_SIZE
            )
        elif frame.length is not None:
            frame.max_size = min(MAX_FRAME_SIZE, _longest(fields, fields[frame.length]))
        if frame.id_field:
            with contextlib.suppress(Mistake):  # A trailer of varying size hides where such a body ends.
                frame.unknown = around(frame, _unknown_body(context, frame), {})
        if frame.id_in_body and not frame.unknown:
            raise Mistake("nothing shows where the body with the id ends", 'give a member size-of="body"')


def _longest(fields: list[Field], length: Field) -> int:
    """The size of the greatest frame that the length member can announce."""
    role = length.role
    assert isinstance(role, SizeOf) and isinstance(length.type, Int)
    outside = size_range(fields[: role.first] + fields[role.last + 1 :])[1] or 0
    return (length.type.allowed[1] - role.plus) * role.unit + outside


def around(frame: Frame, body: Struct, changes: dict[int, Field]) -> Struct:
    """The whole frame around a body, with some of its fields replaced."""
    index = frame.body_index
    fields = [changes.get(at, field) for at, field in enumerate(frame.struct.fields)]
    coded = next((type for type in nested_types(fields[index].type) if isinstance(type, Coded)), None)
    fields[index] = replace(fields[index], type=around_body(coded, body))
    if isinstance(type := fields[index].type, Coded) and body.source.line:
        check_coded(type)
    whole = Struct(body.name, body.source, fields, recursive=body.recursive or frame.struct.recursive)
    leave_room(whole, index, exact=frame.length is not None or facts_of(fields[index].type).sees_end)
    whole.facts = struct_facts(whole)
    return whole


def assign_frames(
    context: Context, frames: list[Frame], bare: Frame, layout: Layout
) -> dict[tuple[Origin, str | None], Frame]:
    """The frame for each origin and phase: the most specific that applies, or else `bare`."""
    claims: dict[tuple[Origin, str | None], list[tuple[int, Frame]]] = {
        (origin, phase): [(-1, bare)] for origin in ORIGINS for phase in layout.phases or (None,)
    }
    for frame in frames:
        node = frame.struct.source
        specificity = (len(origins_of(node)) == 1) + ("phase" in node.attributes)
        with context.recording(node, frame.struct):
            for origin in origins_of(node):
                for phase in phases_of(node, layout):
                    claims[origin, phase].append((specificity, frame))
    assigned = {}
    for key, claimants in claims.items():
        best = max(specificity for specificity, _ in claimants)
        assigned[key], *others = [frame for specificity, frame in claimants if specificity == best]
        for other in others:
            place = assigned[key].struct.source.place_seen_from(other.struct.source)
            message = f"the frame on {place} applies to the same messages"
            context.error(other.struct.source, other.struct, message, "tell them apart by origin or phase")
    return assigned


def check_headers(frame: Frame, used: frozenset[Header]) -> None:
    """A struct may name a member of any frame's header. This message's frame must have each one used."""
    fields = {field.name: field for field in frame.struct.fields[: frame.body_index]}
    for path in sorted(header.path for header in used):
        if path[0] not in fields:
            raise Mistake(
                f"it depends on {path[0]}, which its frame lacks", "only another frame has that member"
            )
        check_integer_at(fields[path[0]], path)
