"""From the members of a struct, case, message or frame to its fields."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from wirebook.description.model import Node
from wirebook.layout.expressions import Member, Number, Remaining, is_late
from wirebook.layout.limits import MAX_SIZE
from wirebook.layout.literals import as_bytes
from wirebook.layout.types import (
    Align,
    Body,
    ChecksumOf,
    Constant,
    Field,
    Int,
    Nothing,
    Padding,
    Sized,
    String,
    Struct,
    Type,
)
from wirebook.lowering.attributes import bounded
from wirebook.lowering.bits import place_bits
from wirebook.lowering.codings import with_coding
from wirebook.lowering.computed import COMPUTED, check_computed, computed_role, internet_checksum_type
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake
from wirebook.lowering.literals import literal
from wirebook.lowering.rules import attach_rules
from wirebook.lowering.scopes import MemberScope, constant, constants
from wirebook.lowering.types import TypeLowering

MAX_MEMBERS = 2000
MAX_FRAME_MEMBERS = 100
MAX_PARAMETERS = 16
MAX_PADDED_SIZE = 65536
MAX_SYNC_VALUES = 16


def lower_members(
    context: Context, struct: Struct, first: Sequence[Node] = (), holder: Node | None = None
) -> None:
    """Add the members of the struct's source to the fields that it has already. `first` go before them.

    `holder` is the union, if the struct is a case.
    """
    nodes = [*first, *struct.source.children("member", "padding", "body")]
    struct.faulty |= struct.source.is_damaged
    is_frame = struct.source.tag == "frame"
    if len(nodes) - is_frame > (limit := MAX_FRAME_MEMBERS if is_frame else MAX_MEMBERS):  # but for the body
        context.error(struct.source, struct, f"there are over {limit} members", "use structs and lists")
        return
    _declare_parameters(context, struct, holder or struct.source)
    names = _names(context, struct, nodes)
    counters = {node.attributes["count-of"]: node.name for node in nodes if "count-of" in node.attributes}
    flags = {node.attributes["presence-of"]: node.name for node in nodes if "presence-of" in node.attributes}
    earlier = {field.name: field for field in struct.fields}
    for name, node in zip(names[len(earlier) :], nodes, strict=True):
        scope = MemberScope(context, struct, node, earlier, names)
        counter = counters[name] if counters.get(name) in earlier else None
        field = Field(name, PLACEHOLDER, node, role=Body() if node.tag == "body" else None)
        with context.recording(node, struct):
            if (guard := node.attributes.get("guard")) is not None:
                field = replace(field, guard=scope.parse(guard), guard_text=guard)
            if (flag := flags.get(name)) in earlier and flag:
                if guard is not None:
                    raise Mistake(f"its guard and {flag} each say whether it is there", "leave the guard out")
                field = replace(field, guard=Member((flag,)), guard_text=flag)
        with context.recording(node, struct):
            if node.tag == "member":
                field = _member(scope, field, counter, names)
            elif node.tag == "padding":
                field = replace(field, type=_padding(scope), role=Padding())
            else:
                field = replace(field, type=with_coding(scope, Struct("body", node)))
            if field.role and field.guard and is_late(field.guard):
                hint = "an encoder could not tell whether to write it; put it in a struct, and guard that"
                raise Mistake("its guard depends on a size, and it has no value of its own", hint)
        struct.fields.append(field)
        earlier[name] = field
    if not struct.faulty:
        place_bits(context, struct)
    if not struct.faulty:
        check_computed(context, struct)
    if not struct.faulty:
        attach_rules(context, struct)


def _declare_parameters(context: Context, struct: Struct, holder: Node) -> None:
    nodes = holder.children("parameter")
    if len(nodes) > MAX_PARAMETERS:
        context.error(holder, struct, f"there are over {MAX_PARAMETERS} parameters", "pass fewer")
    for node in nodes[:MAX_PARAMETERS]:
        struct.parameters.append(Field(node.name, PLACEHOLDER, node))
        with context.recording(node, struct):
            if not isinstance(type := TypeLowering(context, node).lower(), Int) or type.scale:
                hint = "expressions see integers, booleans, enums and sets, without a scale"
                raise Mistake(f"the parameter {node.name} is not an integer", hint)
            struct.parameters[-1] = Field(node.name, type, node)


def _names(context: Context, struct: Struct, nodes: list[Node]) -> list[str]:
    """A name for every field, padding included, since a range or an error may have to point at any."""
    given = [Node("member", {"name": field.name}, position=field.source.position) for field in struct.fields]
    bodies = [Node("body", {"name": "body"}, position=node.position) for node in nodes if node.tag == "body"]
    given += [parameter.source for parameter in struct.parameters]
    taken = context.distinct([*given, *bodies, *(node for node in nodes if node.tag == "member")], struct)
    spare = (f"padding_{n}" if n > 1 else "padding" for n in itertools.count(1))
    unused = (name for name in spare if name not in taken)
    return [field.name for field in struct.fields] + [
        next(unused) if node.tag == "padding" else node.name or "body" for node in nodes
    ]


def _member(scope: MemberScope, field: Field, counter: str | None, names: list[str]) -> Field:
    """The field with its type and role. `counter` is the earlier member that says `count-of` this one."""
    context, given = scope.context, scope.node.attributes
    lowering = TypeLowering(context, scope.node, scope)
    type = with_coding(scope, lowering.lower(counter))
    field = replace(
        field, type=type, secret=lowering.secret, arguments=lowering.arguments, is_id="selects" in given
    )
    if given.get("extension") == "true":
        if scope.struct.source.tag != "message":
            raise Mistake("only a member of a message can be an extension", "a frame may end before it")
        field = replace(field, is_extension=True)
    if len(uses := [name for name in (*COMPUTED, "constant", "default", "selects") if name in given]) > 1:
        raise Mistake(f"{uses[0]} and {uses[1]} exclude each other", "keep one")
    if "selects" in given and scope.struct.source.tag != "frame" and scope.node not in context.ids_in_bodies:
        raise Mistake("only a member of a frame selects the message", "for a choice inside one, use a union")
    if "salt" in given and "checksum-of" not in given:
        raise Mistake("salt goes with checksum-of", "it is bytes that a checksum covers, beyond its range")
    if given.get("salt", "").lower() == "message" and scope.struct.source.tag != "frame":
        raise Mistake("only a frame's checksum takes its salt from the message", "write the bytes here")
    if "sync" in given:
        field = _with_sync(scope, field, uses, is_first=field.name == names[0])
    if role := computed_role(context, field, names):
        if isinstance(role, ChecksumOf) and role.algorithm == "internet":
            field = replace(field, type=internet_checksum_type(type))
        return replace(field, role=role)
    if "coding" in given and ("constant" in given or "default" in given):
        raise Mistake("a coded member takes no constant or default", "put it in a struct, and code that")
    if "constant" in given:
        value = literal(context, given["constant"], type)
        if isinstance(type, String) and not type.terminator:
            type = Sized(type, Number(len(as_bytes(value, type))))
        return replace(field, type=type, role=Constant(value))
    if isinstance(type, Nothing):
        raise Mistake("a label needs a constant", 'write constant="…"')
    if "default" in given:
        if field.guard:
            if not (
                isinstance(type, Int) and type.is_plain and literal(context, given["default"], type) == 0
            ):
                hint = 'leave the default out; only a plain integer can have one, default="0"'
                raise Mistake("a guarded member is None by default", hint)
            return replace(field, default=0)
        try:
            return replace(field, default=literal(context, given["default"], type))
        except Mistake as mistake:
            if not context.lenient:
                raise
            # The bytes mean the same without it.
            context.faults.warning(scope.node, f"the default is dropped: {mistake.message}", mistake.hint)
            del given["default"]
    if isinstance(type, String) and type.unknown and not type.min_size and not field.guard:
        return replace(field, default=b"")
    return field


def _with_sync(scope: MemberScope, field: Field, uses: list[str], is_first: bool) -> Field:
    type = field.type
    if scope.struct.source.tag != "frame" or not is_first:
        raise Mistake("only the first member of a frame can have sync", "it is what a reader looks for")
    is_plain = isinstance(type, Int) and type.packing == "fixed" and not (type.boolean or type.scale)
    if not (isinstance(type, Int) and is_plain) or type.is_bit_field or field.guard or uses:
        hint = "give it a type such as u8, and no guard, constant, default or other role"
        raise Mistake("sync needs a plain integer of whole bytes", hint)
    numbers = constants(scope.context, scope.node.attributes["sync"], type.names)
    sync = tuple(dict.fromkeys(bounded("sync", number, *type.allowed) for number in numbers))
    bounded("the number of sync values", len(sync), 1, MAX_SYNC_VALUES)
    return replace(field, sync=sync, default=sync[0])


def _padding(scope: MemberScope) -> Type:
    given, protocol = scope.node.attributes, scope.context.root.attributes
    least = bounded("to", constant(scope.context, given.get("to", "0")), 0, MAX_PADDED_SIZE)
    match [name for name in ("size", "bits", "align", "to") if name in given]:
        case ["size", "to"] if scope.parse(given["size"]) == Remaining():
            return Align(1, least=least, skips_rest=True)
        case ["size"]:
            size = scope.parse(given["size"])
            if isinstance(size, Number):
                bounded("size", size.value, 0, MAX_SIZE)
            if size == Remaining():
                return String()
            if is_late(size):
                hint = 'an encoder could not tell how much to write; use align, or size="remaining"'
                raise Mistake("the padding's size depends on another size", hint)
            return Sized(String(), size)
        case ["bits"]:
            bits = bounded("bits", constant(scope.context, given["bits"]), 1, 64)
            little = protocol.get("byte-order") == "little"
            low_first = protocol.get("bit-order", "low" if little else "high") == "low"
            return Int(bits, little=little, low_first=low_first)
        case ["align"] | ["to"] | ["align", "to"]:
            multiple = bounded("align", constant(scope.context, given.get("align", "1")), 1, MAX_PADDED_SIZE)
            return Align(multiple, least=least)
        case [other, "to"]:
            raise Mistake(
                f"to does not go with this {other}", 'it goes alone, with align or size="remaining"'
            )
    raise Mistake("padding needs one of size, bits, align and to", 'write <padding size="2"/>, say')
