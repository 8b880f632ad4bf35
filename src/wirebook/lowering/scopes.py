"""What the names in an expression stand for."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from wirebook.description.model import Node
from wirebook.layout.expressions import Count, Element, Expression, Header, Local, Member, Number, Remaining
from wirebook.layout.types import Array, Field, Int, Names, Padding, Struct, Type, unwrapped
from wirebook.lowering.context import PLACEHOLDER, Context, Mistake
from wirebook.lowering.parsing import parse_expression, parse_list
from wirebook.runtime.typed_text import did_you_mean

FRACTION = re.compile(
    r"[-+]?(\d{0,20}\.\d{1,20}(e[-+]?\d\d?)?|\d{1,20}(e[-+]?\d\d?|/[1-9]\d{0,20}))", re.A | re.I
)
_OF_LISTS = {
    "index": "only a list's items see it, in their size, switch and arguments, and not with a pointer",
    "item": "only last and while see it",
}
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


def _field_at(field: Field, path: Sequence[str]) -> Field:
    """Where `path` leads, which starts with this field's name."""
    for name in path[1:]:
        holder = unwrapped(field.type)
        if holder is PLACEHOLDER:
            break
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
    return field


def check_integer_at(field: Field, path: Sequence[str]) -> None:
    field = _field_at(field, path)
    if isinstance(type := unwrapped(field.type), Array):
        name = ".".join(path)
        raise Mistake(f"{name} is not an integer", f"of a list, expressions see {name}[0] and len({name})")
    if not isinstance(type, Int) or type.scale or field.role == Padding():
        hint = "expressions see integers, booleans, enums and sets, without a scale or multiplier"
        raise Mistake(f"{'.'.join(path)} is not an integer", hint)


def _check_list_at(field: Field, path: Sequence[str], inside: Sequence[str] | None) -> None:
    """With `inside`, that path must lead from each item to an integer."""
    type, name = unwrapped(_field_at(field, path).type), ".".join(path)
    if not isinstance(type, Array) and type is not PLACEHOLDER:
        raise Mistake(f"{name} is not a list", "only a list has items and a len")
    if isinstance(type, Array) and inside is not None:
        check_integer_at(Field(f"{name}[…]", type.item, field.source), (f"{name}[…]", *inside))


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
    of_list: Sequence[Field] = ()
    """`index`, for what concerns a list's items, and also `item`, for the test that ends it."""

    def in_list(self, item: Type | None = None) -> "MemberScope":
        items = [Field("item", item, self.node)] if item else []
        return replace(self, of_list=[Field("index", Int(31), self.node), *items])

    def parse(self, text: str) -> Expression:
        return parse_expression(text, self._resolve, self._resolve_in_list)

    def parse_list(self, text: str) -> list[Expression]:
        return parse_list(text, self._resolve, self._resolve_in_list)

    def _resolve_in_list(
        self, path: tuple[str, ...], index: Expression | None, inside: tuple[str, ...]
    ) -> Expression:
        if not (field := self.earlier.get(path[0])):
            raise Mistake(f"there is no earlier list {path[0]!r}", did_you_mean(path[0], self.earlier))
        if isinstance(index, Number) and index.value < 0:
            raise Mistake("an index cannot be negative", f"the last item is at len({'.'.join(path)}) - 1")
        self._later(lambda: _check_list_at(field, path, inside if index else None))
        return Element(path, index, inside) if index else Count(path)

    def _later(self, check: Callable[[], None]) -> None:
        self.context.deferred.append((self.node, self.struct, check))

    def _resolve(self, path: tuple[str, ...]) -> Expression:
        name, context = path[0], self.context
        field = self.earlier.get(name)
        headers = [] if self.struct.source.tag == "frame" else context.headers.get(name, [])
        holds_struct = any(isinstance(unwrapped(f.type), Struct) for f in ([field] if field else headers))
        if len(path) == 2 and not holds_struct and (number := named_value(context, path)):
            return number
        if field:
            self._later(lambda: check_integer_at(field, path))
            return Member(path, _is_late(field))
        if local := next(
            (each for each in (*self.struct.parameters, *self.of_list) if each.name == name), None
        ):
            self._later(lambda: check_integer_at(local, path))
            return Local(path)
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
        if name in _OF_LISTS:
            raise Mistake(f"there is no member {name!r}", _OF_LISTS[name])
        known = [
            *self.earlier,
            *(each.name for each in self.struct.parameters),
            *context.headers,
            *context.variables,
            "remaining",
        ]
        raise Mistake(f"there is no member {name!r}", did_you_mean(name, known))
