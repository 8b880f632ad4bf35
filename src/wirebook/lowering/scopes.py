"""What the names in an expression stand for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wirebook.description.model import Node
from wirebook.layout.expressions import Expression, Header, Member, Number, Remaining
from wirebook.layout.types import Field, Int, Names, Padding, Struct, unwrapped
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake
from wirebook.lowering.parsing import parse_expression, parse_list
from wirebook.runtime.typed_text import did_you_mean

FRACTION = re.compile(
    r"[-+]?(\d{0,20}\.\d{1,20}(e[-+]?\d\d?)?|\d{1,20}(e[-+]?\d\d?|/[1-9]\d{0,20}))", re.A | re.I
)
_TRUTH = {"false": 0, "true": 1}


def named_value(context: Context, path: tuple[str, ...], bare: Names | None = None) -> Number | None:
    """The number that `colour.white` or `true` stands for. Values of `bare` need no enum name."""
    if len(path) == 2 and (names := context.names.get(path[0])):
        if path[1] not in names.values:
            raise Mistake(f"{names.name} has no value {path[1]!r}", did_you_mean(path[1], names.values))
        return Number(names.values[path[1]])
    if len(path) == 1 and bare and path[0] in bare.values:
        return Number(bare.values[path[0]])
    if len(path) == 1 and path[0].lower() in _TRUTH:
        return Number(_TRUTH[path[0].lower()])
    return None


def constants(context: Context, text: str, bare: Names | None = None) -> list[int]:
    """Integers with commas between. The values of `bare` need no enum name before them."""
    if bare and text.strip() in bare.values:
        return [bare.values[text.strip()]]

    if FRACTION.fullmatch(text.strip()):
        hint = "write an integer, such as 10 or 0x0a; only a float or a type with a scale holds fractions"
        raise Mistake(f"{text.strip()} is not written as a whole number", hint)

    def resolve(path: tuple[str, ...]) -> Expression:
        if number := named_value(context, path, bare):
            return number
        hint = did_you_mean(path[0], bare.values) if bare else "write 10, 0x0a, 'Q' or an enum's value"
        raise Mistake(f"{'.'.join(path)!r} is not a number", hint)

    return [item.value for item in parse_list(text, resolve) if isinstance(item, Number)]


def constant(context: Context, text: str, bare: Names | None = None) -> int:
    first, *others = constants(context, text, bare)
    if others:
        raise Mistake(f"{text!r:.60} is a list, where one value belongs", "leave out the commas")
    return first


def check_integer_at(field: Field, path: Sequence[str]) -> None:
    """Raise unless `path`, which starts with this field's name, leads to an integer."""
    for name in path[1:]:
        holder = unwrapped(field.type)
        if holder is PLACEHOLDER:
            return
        if not isinstance(holder, Struct):
            raise Mistake(f"{field.name} is no struct, so it has no {name!r}", "name an integer member")
        inner = holder.field_named(name)
        if inner and inner.role is not None:
            hint = f"only the members of {holder.name} see its constants and computed members"
            raise Mistake(f"{name} is no field of {holder.name}", hint)
        if inner is None:
            hint = did_you_mean(name, [value.name for value in holder.values])
            raise Mistake(f"{holder.name} has no field {name!r}", hint)
        field = inner
    type = unwrapped(field.type)
    if not isinstance(type, Int) or type.scale or field.role == Padding():
        hint = "expressions see integers, booleans, enums and sets, without a scale or multiplier"
        raise Mistake(f"{'.'.join(path)} is not an integer", hint)


def _is_late(field: Field) -> bool:
    return not field.source.attributes.keys().isdisjoint({"size-of", "checksum-of"})


@dataclass
class MemberScope:
    """What one member's expressions see: `earlier` members, the frame's header, variables and enums."""

    context: Context
    struct: Struct
    node: Node
    earlier: dict[str, Field]
    all_names: Collection[str]

    def parse(self, text: str) -> Expression:
        return parse_expression(text, self._resolve)

    def _resolve(self, path: tuple[str, ...]) -> Expression:
        name, context = path[0], self.context
        field = self.earlier.get(name)
        headers = [] if self.struct.source.tag == "frame" else context.headers.get(name, [])
        holds_struct = any(isinstance(unwrapped(f.type), Struct) for f in ([field] if field else headers))
        if len(path) == 2 and not holds_struct and (number := named_value(context, path)):
            return number
        if field:
            context.deferred.append((self.node, self.struct, lambda: check_integer_at(field, path)))
            return Member(path, _is_late(field))
        if headers:
            return Header(path, any(map(_is_late, headers)))
        if len(path) == 1 and name in context.variables:
            return context.variables[name].read
        if path == ("remaining",):
            return Remaining()
        if name in self.all_names:
            which = "this member itself" if name == self.node.name else "a later member"
            raise Mistake(f"{name!r} is {which}", "an expression sees only the members before it")
        if number := named_value(context, path):
            return number
        if owner := next((names for names in context.names.values() if name in names.values), None):
            raise Mistake(f"there is no member {name!r}", f"for the named value, write {owner.name}.{name}")
        known = [*self.earlier, *context.headers, *context.variables, "remaining"]
        raise Mistake(f"there is no member {name!r}", did_you_mean(name, known))
