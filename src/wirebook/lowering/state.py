"""What connections remember: variables, and how a message depends on the state and changes it."""

from collections.abc import Iterator
from contextlib import contextmanager

from wirebook.description.model import Node, origins_of
from wirebook.layout.expressions import (
    Count,
    Expression,
    Header,
    Member,
    Number,
    Operation,
    VariableValue,
    can_fail,
    is_late,
    parts,
)
from wirebook.layout.protocol import DeclaredVariable, Frame, Layout, Message, NextPhase
from wirebook.layout.types import Field, Int, Struct, unwrapped
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake, listed
from wirebook.lowering.frames import check_headers, named_phases
from wirebook.lowering.literals import literal
from wirebook.lowering.scopes import MemberScope
from wirebook.lowering.types import TypeLowering
from wirebook.plan.operators import result_bounds
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.state import PHASE_SLOTS
from wirebook.runtime.typed_text import did_you_mean


def read_tls_phases(context: Context, layout: Layout) -> None:
    handshakes = {
        node.name: node for node in context.root.children("phase") if "after-tls" in node.attributes
    }
    for name, node in handshakes.items():
        with context.recording(node):
            named = named_phases(node, layout.phases, "after-tls")
            if len(named) != 1 or named[0] in handshakes:
                raise Mistake(
                    "after-tls must name one phase with messages", "say which follows the handshake"
                )
            if name == layout.phases[0]:
                raise Mistake(
                    "a connection cannot start in this phase", "for TLS from the start, connect with ssl="
                )
            if "tcp" not in (layout.transports or ["tcp"]):
                raise Mistake("TLS needs TCP", "add tcp to the transport")
            layout.after_tls[name] = named[0]


def declare_variables(context: Context) -> None:
    nodes = context.distinct(context.root.children("variable"))
    for slot, (name, node) in enumerate(nodes.items(), len(PHASE_SLOTS)):
        type, default = PLACEHOLDER, 0
        with context.recording(node):
            given = TypeLowering(context, node).lower()
            if not isinstance(given, Int) or given.scale:
                hint = "expressions see integers, booleans, enums and sets, without a scale"
                raise Mistake(f"the variable {name} is not an integer", hint)
            type, default = given, _bounds_of(given)[0]
            if "default" not in node.attributes and not type.allowed[0] <= 0 <= type.allowed[1]:
                raise Mistake(f"{name} cannot start as 0", 'give it a default="…"')
            default = _number(context, node.attributes.get("default", "0"), type)
        context.variables[name] = DeclaredVariable(
            VariableValue(name, slot, _bounds_of(type)), type, default, node
        )


def _bounds_of(type: Int) -> tuple[int, int]:
    return (0, 1) if type.boolean else type.allowed


def _number(context: Context, text: str, type: Int) -> int:
    return type.raw(literal(context, text, type))


def _variable(context: Context, name: str) -> DeclaredVariable:
    if name not in context.variables:
        declare = f'declare it: <variable name="{name:.40}" type="u8"/>'
        hint = did_you_mean(name, context.variables) if context.variables else declare
        raise Mistake(f"there is no variable {name!r:.40}", hint)
    return context.variables[name]


def tell_namesakes_apart(messages: list[Node], phases: tuple[str, ...]) -> None:
    """Messages that never meet may share a name. For its class and anchor, each later one gets its own."""
    taken = {node.name for node in messages}
    earlier: dict[str, list[Node]] = {}
    for node in messages:
        name = node.name
        namesakes = [each for each in earlier.get(name, []) if set(origins_of(each)) & set(origins_of(node))]
        if namesakes and all(_never_meet(each, node, phases) for each in namesakes):
            own = _phases_as_written(node, phases)
            by_phase = own and all(own != _phases_as_written(each, phases) for each in namesakes)
            key, number = f"{name}_{own[0] if by_phase else len(namesakes) + 1}", len(namesakes) + 1
            while key in taken:
                key = f"{name}_{(number := number + 1)}"
            taken.add(key)
            node.shared_name, node.attributes["name"] = name, key
        earlier.setdefault(name, []).append(node)


def _phases_as_written(node: Node, phases: tuple[str, ...]) -> list[str]:
    text = node.attributes.get("phase", "")
    return [text] if text in phases else listed(text)


def _never_meet(one: Node, other: Node, phases: tuple[str, ...]) -> bool:
    """Either their phases differ, or they are one message's ids in two versions."""
    a, b = _phases_as_written(one, phases), _phases_as_written(other, phases)
    are_versions = all({"guard", "id"} <= node.attributes.keys() for node in (one, other))
    return bool(a and b and set(a).isdisjoint(b)) or (
        are_versions and one.attributes["id"] != other.attributes["id"]
    )


def message_guard(context: Context, body: Struct) -> Expression | None:
    node = body.source
    if "guard" not in node.attributes:
        return None
    guard = _parsed(context, body, node, node.attributes["guard"])
    inputs = {type(part) for part in parts(guard)} - {Number, Operation}
    if can_fail(guard) or inputs != {VariableValue}:
        hint = "use only variables, and divide only by constants; to go by a member, use constant or <pin>"
        raise Mistake("a message's guard must go by what the connection remembers", hint)
    return guard


def example_values(context: Context, example: Node, message: Message) -> dict[str, int]:
    values = {}
    for setting in listed(example.attributes.get("remember", "")):
        name, is_setting, text = setting.rpartition("=")
        if not is_setting:
            raise Mistake(f"{setting!r:.40} gives no value", 'write remember="version=5", say')
        values[name.strip()] = _number(context, text, _variable(context, name.strip()).type)
    if not message.applies({name: each.default for name, each in context.variables.items()} | values):
        hint = 'give it the values that it needs, as in remember="version=5"'
        raise Mistake("the message's guard does not hold in this example", hint)
    return values


def next_phases(
    context: Context, body: Struct, frame: Frame, origin: Origin, layout: Layout
) -> list[NextPhase]:
    found = []
    for node in body.source.children("next"):
        with _blaming(node):
            named = named_phases(node, layout.phases)
            if len(set(named)) != 1:
                raise Mistake("<next> must name one phase", 'write phase="…"')
            guard = _of_fields(context, body, frame, node, "guard", "this guard cannot switch a phase")
            whose = node.attributes.get("for", "both")
            if named[0] in layout.after_tls and whose != "both":
                raise Mistake("TLS starts in both directions at once", "leave out the attribute for")
            sides = (
                side for side in ORIGINS if whose in ("both", "sender" if side == origin else "receiver")
            )
            found.append(NextPhase(guard, named[0], tuple(sides)))
    return found


def remembers(context: Context, body: Struct, frame: Frame) -> dict[VariableValue, Expression]:
    """Of several for one variable, the first whose guard holds applies."""
    found: dict[VariableValue, Expression] = {}
    for node in reversed(body.source.children("remember")):
        with _blaming(node):
            variable = _variable(context, node.attributes["variable"])
            read, names = variable.read, variable.type.names
            guard = _of_fields(context, body, frame, node, "guard", "this guard cannot set a variable")
            if names and node.attributes["is"] in names.values:
                value: Expression | None = Number(names.values[node.attributes["is"]])
            else:
                value = _of_fields(context, body, frame, node, "is", "this cannot be remembered")
            assert value
            if body.faulty or body.facts.faulty or variable.type is PLACEHOLDER:
                continue
            _check_fit(read, value, body, frame)
            if any(
                each.secret for e in (guard, value) if e for p in parts(e) for each in _way(p, body, frame)
            ):
                raise Mistake("a secret cannot be remembered", "traces and captures show the variables")
            found[read] = Operation("if", (guard, value, found.get(read, read))) if guard else value
    return dict(reversed(found.items()))


def _check_fit(variable: VariableValue, value: Expression, body: Struct, frame: Frame) -> None:
    def bounds(part: Expression) -> tuple[int, int]:
        match part:
            case Number(number):
                return number, number
            case VariableValue():
                return part.bounds
            case Count():
                return 0, frame.max_size * 8
            case Operation(symbol, operands):
                return result_bounds(symbol, tuple(map(bounds, operands)))
        way = _way(part, body, frame)
        type = unwrapped(way[-1].type)
        assert isinstance(type, Int)
        least, most = _bounds_of(type)
        is_always_there = all(not each.guard and unwrapped(each.type) is each.type for each in way)
        return (least, most) if is_always_there else (min(least, 0), max(most, 0))

    (least, most), (low, high) = bounds(value), variable.bounds
    if least < low or most > high:
        raise Mistake(
            f"the value may be {least if least < low else most}, but {variable.name} holds {low} to {high}",
            "give the variable a wider type or the member a min and a max, or wrap the value with %",
        )


def _way(part: Expression, body: Struct, frame: Frame) -> list[Field]:
    """The fields along the path of a member."""
    way: list[Field] = []
    for name in part.path if isinstance(part, Member | Header) else ():
        holder = unwrapped(way[-1].type) if way else body if isinstance(part, Member) else frame.struct
        if isinstance(holder, Struct):
            way += filter(None, [holder.field_named(name)])
    return way


def _parsed(context: Context, body: Struct, node: Node, text: str) -> Expression:
    context.deferred.clear()
    expression = MemberScope(context, body, node, {each.name: each for each in body.values}, ()).parse(text)
    for _, _, check in context.deferred:
        check()
    return expression


def _of_fields(
    context: Context, body: Struct, frame: Frame, node: Node, attribute: str, complaint: str
) -> Expression | None:
    """An expression that a whole message, without its bytes, is enough to work out."""
    if attribute not in node.attributes:
        return None
    expression = _parsed(context, body, node, node.attributes[attribute])
    headers = frozenset(part for part in parts(expression) if isinstance(part, Header))
    check_headers(frame, headers)
    carried = {field.name for field in frame.struct.values}
    if is_late(expression) or can_fail(expression) or any(each.path[0] not in carried for each in headers):
        raise Mistake(complaint, "use only fields and variables, and divide only by constants")
    return expression


@contextmanager
def _blaming(node: Node) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Mistake(mistake.message, mistake.hint, node) from None
