"""From the model to the layout, with every fault on the way reported."""

from dataclasses import replace

from wirebook.description.faults import Faults
from wirebook.description.grammar import QUANTITY
from wirebook.description.model import REF_TARGETS, Description, Node, origins_of
from wirebook.layout.facts import Compound, field_facts, held_by, work_out_facts
from wirebook.layout.protocol import Alias, Frame, Layout
from wirebook.layout.types import Align, Case, Field, Int, Names, Struct, Union
from wirebook.lowering.attributes import bounded
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake, listed
from wirebook.lowering.envelopes import lower_envelopes
from wirebook.lowering.frames import assign_frames, bare_frame, finish_frame, lower_frame
from wirebook.lowering.members import lower_members
from wirebook.lowering.messages import lower_body, lower_message
from wirebook.lowering.resync import find_resync
from wirebook.lowering.rivals import find_rivals
from wirebook.lowering.scopes import constant, constants
from wirebook.lowering.soundness import check_struct
from wirebook.lowering.state import declare_variables, read_tls_phases, tell_namesakes_apart
from wirebook.lowering.types import TypeLowering, counting_type, is_built_in
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.typed_text import did_you_mean
from wirebook.runtime.writing import varint

MAX_MESSAGES = 4000
MAX_CASES = 4000
MAX_PHASES = 64
MAX_VARIABLES = 64

_TRANSPORTS = ("tcp", "udp", "serial", "can")


def lower(description: Description, faults: Faults) -> Layout:
    """Where there are faults, the layout holds only what they do not touch."""
    root = description.root
    limits = {
        "message": MAX_MESSAGES,
        "phase": MAX_PHASES,
        "frame": 2 * MAX_PHASES,
        "variable": MAX_VARIABLES,
    }
    for tag, limit in limits.items():
        if len(root.children(tag)) > limit:
            raise faults.fatal(root, f"there are over {limit} of <{tag}>", "split the description")
    context = Context(faults, root, description.lenient)
    phases = tuple(context.distinct(root.children("phase")))
    layout = Layout(root.name or "unnamed", description, (), None, phases, {}, {}, [])
    layout.title, layout.revision = root.attributes.get("title"), root.attributes.get("revision")
    layout.little = root.attributes.get("byte-order") == "little"
    with context.recording(root):
        _read_transport(context, layout)
    _declare(context, layout)
    read_tls_phases(context, layout)
    declare_variables(context)
    layout.variables = context.variables
    tell_namesakes_apart(root.children("message"), phases)
    lower_envelopes(context, layout)
    *frames, bare = [lower_frame(context, node) for node in (*root.children("frame"), bare_frame())]
    layout.frames = assign_frames(context, frames, bare, layout)
    bodies = [Struct(node.name, node) for node in root.children("message")]
    compounds = _lower_compounds(context, layout, bodies, [*frames, bare])
    work_out_facts(compounds)
    for struct in compounds:
        if isinstance(struct, Struct):
            check_struct(context, struct)
    work_out_facts(compounds)  # again: the checks made members that take the rest leave room
    for frame in (*frames, bare):
        finish_frame(context, frame)
    for origin in ORIGINS:
        context.distinct([body.source for body in bodies if origin in origins_of(body.source)])
    for body in bodies:
        for origin in origins_of(body.source):
            with context.recording(body.source):
                layout.messages += filter(None, [lower_message(context, layout, body, origin)])
    for frame in (*frames, bare):
        frame.has_can_id = "can" in layout.transports and frame.selector == 0 and not frame.id_parts
        _settle_delimiting(context, layout, frame)
    find_rivals(context, layout.messages, on_stream=bool(layout.streams))
    _check_links(context)
    for name, compound in context.compounds.items():
        if compound.facts.faulty:
            del layout.declarations[name]
    return layout


def _read_transport(context: Context, layout: Layout) -> None:
    given = context.root.attributes
    layout.transports = tuple(dict.fromkeys(listed(given.get("transport", "").lower().replace(" ", ","))))
    if "port" in given:
        layout.port = bounded("the port", constant(context, given["port"]), 1, 65535)
    for name in layout.transports:
        if name not in _TRANSPORTS:
            raise Mistake(f"there is no transport {name!r:.40}", did_you_mean(name, _TRANSPORTS))
    layout.any_reply_port = given.get("reply-port") == "any"
    if "can" in layout.transports and layout.transports[1:]:
        raise Mistake("can goes with no other transport", "its frames start with SocketCAN's header")
    if layout.any_reply_port and "udp" not in (layout.transports or ["udp"]):
        raise Mistake("only over UDP can a server answer from another port", "add udp to the transport")


def _declare(context: Context, layout: Layout) -> None:
    """Register every named type first, so that the order of declarations does not matter."""
    for name, node in context.distinct(
        context.root.children("type", "enum", "set", "struct", "union")
    ).items():
        if is_built_in(name) and name.islower() and name != "f16":  # Older descriptions have their own.
            context.error(node, None, f"{name!r} is a built-in type", "choose another name")
            continue
        context.nodes[name] = node
        if node.tag in ("struct", "union"):
            context.compounds[name] = Struct(name, node) if node.tag == "struct" else Union(name, node)
        elif node.tag != "type":
            context.names[name] = Names(name, node.tag == "set", {}, node, "type" in node.attributes)
    for names in context.names.values():
        _read_values(context, names)
    for name, node in context.nodes.items():
        if node.tag == "type":
            with context.recording(node):
                layout.declarations[name] = Alias(name, TypeLowering(context, node).lower(), node)
        else:
            layout.declarations[name] = context.names.get(name) or context.compounds[name]


def _read_values(context: Context, names: Names) -> None:
    least, most = -(2**63), 2**64 - 1
    with context.recording(names.source):
        if names.has_type:
            type = TypeLowering(context, names.source).lower()
            if not isinstance(type, Int) or (names.is_set and type.signed):
                kind = "an unsigned" if names.is_set else "a plain"
                raise Mistake(f"{names.name} needs {kind} integer type", "write u8, say")
            least, most = type.span
            if scale := type.scale:  # A name must lead back to its own integer.
                names.scale, least, most = scale, max(least, -scale.safe), min(most, scale.safe)
        elif own := sorted(names.source.attributes.keys() & QUANTITY.keys()):
            raise Mistake(f"{own[0]} needs an enum with a type", 'write type="u16", say')
    for name, node in context.distinct(names.source.children("value")).items():
        with context.recording(node):
            number = bounded("the value", constant(context, node.attributes["is"]), least, most)
            if names.is_set and (number < 0 or number.bit_count() != 1):
                hint = "write the mask, such as 0x04; for a number of several bits, use bit fields"
                raise Mistake("a value of a set must be one bit", hint)
            names.values[name] = number


def _lower_compounds(
    context: Context, layout: Layout, bodies: list[Struct], frames: list[Frame]
) -> list[Compound]:
    """Give every struct, union and message body its members. Returns them all, with cases and frames."""
    compounds: list[Compound] = [*context.compounds.values(), *bodies]
    for compound in list(compounds):
        if isinstance(compound, Struct) and compound.source.tag == "message":
            lower_body(context, layout, compound)
        elif isinstance(compound, Struct):
            lower_members(context, compound)
        else:
            _lower_union(context, compound)
            compounds += held_by(compound)
    for node, struct, check in context.deferred:
        with context.recording(node, struct):
            check()
    for frame in frames:
        compounds += [frame.struct, *(held for held in held_by(frame.struct) if held.source.tag == "body")]
    return compounds


def _lower_union(context: Context, union: Union) -> None:
    node = union.source
    union.faulty = node.is_damaged
    if len(node.children("case")) > MAX_CASES:
        raise context.faults.fatal(node, f"there are over {MAX_CASES} cases", "use a default case")
    with context.recording(node, union):
        if "tag" in node.attributes:
            union.tag = PLACEHOLDER
            union.tag = counting_type(context, node, node.attributes["tag"])
        if not node.children("case") and not node.is_damaged:
            raise Mistake("the union has no case", 'add <case name="…" tag="…">')
    taken: dict[int | None, Node] = {}
    for name, case in context.distinct(node.children("case"), union).items():
        struct, tags = Struct(name, case), list[int]()
        with context.recording(case, union):
            if case.attributes["tag"].lower() != "default":
                tags = constants(context, case.attributes["tag"], union.tag.names if union.tag else None)
            elif union.tag:
                struct.fields.append(
                    Field(
                        "tag",
                        union.tag,
                        Node(
                            "member", {"name": "tag", "type": node.attributes["tag"]}, position=case.position
                        ),
                    )
                )
            for tag in list[int | None](tags) or [None]:
                if (first := taken.setdefault(tag, case)) is not case:
                    raise Mistake(f"the case {name} can never be chosen", f"{first.name} has the same tag")
                if tag is not None and union.tag and union.tag is not PLACEHOLDER:
                    bounded("the tag", tag, *union.tag.allowed)
        lower_members(context, struct, holder=node)
        if union.tag and tags:
            with context.recording(case, union):
                _align_from_tag(struct, {_size_of_tag(union.tag, tag) for tag in tags})
        union.cases.append(Case(tuple(dict.fromkeys(tags)), struct))


def _size_of_tag(type: Int, tag: int) -> int:
    if type.escapes:
        raise Mistake("a tag cannot have escapes", "give the member a switch")
    if type.packing == "fixed":
        return type.bits // 8
    return len(varint(((tag << 1) ^ (tag >> 64) if type.packing == "zigzag" else tag) % 2**type.bits))


def _align_from_tag(case: Struct, tag_sizes: set[int]) -> None:
    for index, field in enumerate(case.fields):
        if isinstance(field.type, Align):
            if len(tag_sizes) > 1:
                raise Mistake("padding cannot align after tags of different sizes", "give each its own case")
            case.fields[index] = replace(field, type=replace(field.type, lead=min(tag_sizes)))


def _settle_delimiting(context: Context, layout: Layout, frame: Frame) -> None:
    """Decide how a stream is cut into these frames, and report the messages for which nothing can tell."""
    messages = [message for message in layout.messages if message.frame is frame]
    endless = [m for m in messages if m.whole.facts.sees_end or not m.whole.facts.least]
    may_be_bare = bool(layout.streams) or not (layout.transports or layout.envelopes)
    if frame.extent:
        frame.delimited = "length"
    elif frame.id_in_body and layout.streams:
        hint = 'give the frame a member with size-of="body"'
        context.error(
            frame.struct.source, None, "on a stream, a frame with its id in the body needs a length", hint
        )
    elif not (endless or frame.struct.facts.sees_end or frame.id_in_body) and may_be_bare:
        frame.delimited = "itself"
    elif streams := layout.streams:
        for message in endless:
            hint = 'give the frame a member with size-of="body", or the protocol an <envelope>'
            if needy := [field for field in message.body.fields if field_facts(field).sees_end]:
                hint += f", or make {needy[-1].name} end by a size, a count or a required terminator"
            context.error(
                message.source, None, f"nothing shows where {message.key} ends on {streams[0]}", hint
            )
    frame.resync = find_resync(layout, frame, messages)


def _check_links(context: Context) -> None:
    messages = context.root.children("message")
    sent = {(origin, node.name) for node in messages for origin in origins_of(node)}
    for holder in context.root.content:
        if isinstance(holder, Node):
            for link in (node for node in (holder, *holder.descendants()) if node.tag == "ref"):
                try:
                    _check_link(context, link, holder, sent)
                except Mistake as mistake:  # A slip in the prose is no reason to withhold the codec.
                    context.faults.warning(link, mistake.message, mistake.hint)


def _check_link(context: Context, link: Node, holder: Node, sent: set[tuple[Origin, str]]) -> None:
    targets = [key for key in REF_TARGETS if key in link.attributes]
    if len(targets) != 1:
        raise Mistake("<ref> needs one of message, reply and type", 'write <ref message="…"/>, say')
    name, origins = link.attributes[targets[0]], origins_of(link)
    if targets == ["type"]:
        if name not in context.nodes:
            raise Mistake(f"there is no type {name!r:.60}", did_you_mean(name, context.nodes))
        return
    if targets == ["reply"] and holder.tag == "message" and len(origins_of(holder)) == 1:
        origins = [origin for origin in ORIGINS if origin not in origins_of(holder)]
    if not any((origin, name) in sent for origin in origins):
        whose = f"{origins[0]} " if len(origins) == 1 else ""
        known = sorted(each for origin, each in sent if origin in origins)
        raise Mistake(f"there is no {whose}message {name!r:.60}", did_you_mean(name, known))
