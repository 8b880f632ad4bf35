"""From the members of a struct, case, message or frame to its fields."""

import itertools
from dataclasses import replace

from wirebook.description.model import Node
from wirebook.layout.expressions import Number, Remaining, is_late
from wirebook.layout.limits import MAX_SIZE
from wirebook.layout.literals import as_bytes
from wirebook.layout.types import (
    Align,
    BitPlace,
    Body,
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
from wirebook.lowering.computed import COMPUTED, check_computed, computed_role
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake
from wirebook.lowering.literals import literal
from wirebook.lowering.scopes import MemberScope, constant
from wirebook.lowering.types import TypeLowering

MAX_MEMBERS = 2000
MAX_FRAME_MEMBERS = 100
MAX_BIT_RUN = 512


def lower_members(context: Context, struct: Struct) -> None:
    """Add the members of the struct's source to the fields that it has already."""
    nodes = struct.source.children("member", "padding", "body")
    struct.faulty |= struct.source.is_damaged
    if len(nodes) > (limit := MAX_FRAME_MEMBERS if struct.source.tag == "frame" else MAX_MEMBERS):
        context.error(struct.source, struct, f"there are over {limit} members", "use structs and lists")
        return
    names = _names(context, struct, nodes)
    counters = {node.attributes["count-of"]: node.name for node in nodes if "count-of" in node.attributes}
    earlier = {field.name: field for field in struct.fields}
    for name, node in zip(names[len(earlier) :], nodes, strict=True):
        scope = MemberScope(context, struct, node, earlier, names)
        counter = counters[name] if counters.get(name) in earlier else None
        field = Field(name, PLACEHOLDER, node, role=Body() if node.tag == "body" else None)
        with context.recording(node, struct):
            if (guard := node.attributes.get("guard")) is not None:
                field = replace(field, guard=scope.parse(guard), guard_text=guard)
        with context.recording(node, struct):
            if node.tag == "member":
                field = _member(scope, field, counter, names)
            elif node.tag == "padding":
                field = replace(field, type=_padding(scope), role=Padding())
            else:
                field = replace(field, type=Struct("body", node))
            if field.role and field.guard and is_late(field.guard):
                hint = "an encoder could not tell whether to write it; put it in a struct, and guard that"
                raise Mistake("its guard depends on a size, and it has no value of its own", hint)
        struct.fields.append(field)
        earlier[name] = field
    if not struct.faulty:
        _place_bits(context, struct)
    if not struct.faulty:
        check_computed(context, struct)


def _names(context: Context, struct: Struct, nodes: list[Node]) -> list[str]:
    given = [Node("member", {"name": field.name}, position=field.source.position) for field in struct.fields]
    bodies = [Node("body", {"name": "body"}, position=node.position) for node in nodes if node.tag == "body"]
    taken = context.distinct([*given, *bodies, *(node for node in nodes if node.tag == "member")], struct)
    spare = (f"padding_{n}" if n > 1 else "padding" for n in itertools.count(1))
    unused = (name for name in spare if name not in taken)
    return [field.name for field in struct.fields] + [
        next(unused) if node.tag == "padding" else node.name or "body" for node in nodes
    ]


def _member(scope: MemberScope, field: Field, counter: str | None, names: list[str]) -> Field:
    context, given = scope.context, scope.node.attributes
    lowering = TypeLowering(context, scope.node, scope)
    type = lowering.lower(counter)
    field = replace(field, type=type, secret=lowering.secret, is_id="selects" in given)
    if len(uses := [name for name in (*COMPUTED, "constant", "default", "selects") if name in given]) > 1:
        raise Mistake(f"{uses[0]} and {uses[1]} exclude each other", "keep one")
    if "selects" in given and scope.struct.source.tag != "frame":
        raise Mistake("only a member of a frame selects the message", "for a choice inside one, use a union")
    if role := computed_role(context, field, names):
        return replace(field, role=role)
    if "constant" in given:
        value = literal(context, given["constant"], type)
        if isinstance(type, String) and not type.terminator:
            type = Sized(type, Number(len(as_bytes(value, type))))
        return replace(field, type=type, role=Constant(value))
    if isinstance(type, Nothing):
        raise Mistake("a label needs a constant", 'write constant="…"')
    if "default" in given:
        if "guard" in given:
            raise Mistake("a guarded member is None by default", "leave the default out")
        try:
            return replace(field, default=literal(context, given["default"], type))
        except Mistake as mistake:
            if not context.lenient:
                raise
            # The bytes mean the same without it.
            context.faults.warning(scope.node, f"the default is dropped: {mistake.message}", mistake.hint)
            del given["default"]
    if isinstance(type, String) and type.unknown and not type.min_size and "guard" not in given:
        return replace(field, default=b"")
    return field


def _padding(scope: MemberScope) -> Type:
    given, protocol = scope.node.attributes, scope.context.root.attributes
    match [name for name in ("size", "bits", "align") if name in given]:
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
            return Int(
                bounded("bits", constant(scope.context, given["bits"]), 1, 64), low_first=_low(protocol)
            )
        case ["align"]:
            return Align(bounded("align", constant(scope.context, given["align"]), 1, 65536))
    raise Mistake("padding needs one of size, bits and align", 'write <padding size="2"/>, say')


def _low(protocol: dict[str, str]) -> bool:
    return protocol.get("bit-order", "low" if protocol.get("byte-order") == "little" else "high") == "low"


def _place_bits(context: Context, struct: Struct) -> None:
    run: list[tuple[int, Int]] = []
    for index, field in enumerate(struct.fields):
        type = field.type
        if isinstance(type, Int) and (type.is_bit_field or (run and type.packing == "fixed")):
            run.append((index, type))
            if sum(member.bits for _, member in run) % 8 == 0:
                with context.recording(field.source, struct):
                    _place_run(struct.fields, run)
                run = []
        elif run:
            break
    if run:
        missing = -sum(member.bits for _, member in run) % 8
        hint = f'add <padding bits="{missing}"/> after it'
        context.error(struct.fields[run[-1][0]].source, struct, "the bit fields end inside a byte", hint)


def _place_run(fields: list[Field], run: list[tuple[int, Int]]) -> None:
    total = sum(type.bits for _, type in run)
    orders = {type.low_first for index, type in run if fields[index].role != Padding()}
    if len(orders) > 1:
        raise Mistake("these bit fields are packed from both ends", "give them all the same bit-order")
    if total > MAX_BIT_RUN:
        raise Mistake(f"these bit fields run for over {MAX_BIT_RUN} bits", "end the run on a byte boundary")
    low_first, used = orders.pop() if orders else run[0][1].low_first, 0
    for index, type in run:
        if fields[index].guard:
            hint = "put whole bytes of bit fields in a struct, and guard that"
            raise Mistake("a bit field cannot have a guard", hint, fields[index].source)
        if type.bits > 8 and type.little != low_first and "byte-order" in fields[index].source.attributes:
            hint = 'bit-order="high" is always big-endian, and "low" little-endian'
            raise Mistake("its byte-order differs from that of its bit fields", hint, fields[index].source)
        shift = used if low_first else total - used - type.bits
        place = BitPlace(total // 8, low_first, shift, used == 0, used + type.bits == total)
        fields[index] = replace(fields[index], bits=place)
        used += type.bits
