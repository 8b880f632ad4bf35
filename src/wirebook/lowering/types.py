"""From a type's name and attributes to its operations."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from wirebook.description.grammar import FACETS, POINTER, REPEATS, TEXT_ENCODINGS
from wirebook.description.model import Node
from wirebook.layout.expressions import INDEX, Expression, Member, Number, Operation, Remaining, rewritten
from wirebook.layout.limits import MAX_FULL_SIZE, MAX_SIZE
from wirebook.layout.types import (
    Array,
    AsLongAs,
    Choice,
    Float,
    Int,
    Names,
    Nothing,
    Pointer,
    Prefix,
    Sized,
    String,
    Struct,
    Type,
    Union,
    Until,
)
from wirebook.lowering.arguments import arguments_for
from wirebook.lowering.attributes import Attributes, bounded
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.quantities import epoch_of, scale_of, unit_of
from wirebook.lowering.scopes import MemberScope, constant, constants
from wirebook.runtime.errors import counted
from wirebook.runtime.typed_text import did_you_mean

MAX_TYPE_CHAIN = 32
MAX_LIST_DEPTH = 3

_INTEGER = re.compile(r"(u|i|bool)([1-9]|[1-5][0-9]|6[0-4])|bool", re.IGNORECASE)
_OTHERS = ("f16", "f32", "f64", "text", "bytes", "unknown", "label")
_COMMON = ("u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "bool", *_OTHERS)
_OF_THE_LIST = (*REPEATS, "min-count", "max-count", "size", "prefix", "null", *POINTER)
# Each with the sizes that it fits, if not all: in bits for integers, and in bytes for bytes.
_INTEGER_DISPLAYS = {"hex": (), "char": (), "time": (), "ipv4": (32,), "mac": (48,)}
_BYTES_DISPLAYS = {"hex": (), "char": (), "ipv4": (4,), "ipv6": (16,), "mac": (6, 8), "uuid": (16,)}
_FOREIGN = {
    r"[uif]\d+[bl]e": 'give the order with byte-order="little" or "big"',
    r"u?int\d*(_t)?|s\d+|[ui]\d+": "integers are u1 to u64 and i1 to i64, by their bits",
    r"str(ing)?z?|char|cstring": "text is written text, with size, prefix or terminator",
    r"var(u?int|long)": 'write an integer type such as u32, with encoding="varint"',
}


def is_built_in(name: str) -> bool:
    return name.lower() in _OTHERS or bool(_INTEGER.fullmatch(name))


def _is_list(node: Node, counter: str | None) -> bool:
    repeats = [name for name in REPEATS if name in node.attributes]
    if counter and repeats == ["count"] and node.attributes["count"].strip("`") == counter:
        repeats = []
    if len(repeats) + bool(counter) > 1:
        both = " and ".join([*repeats, *([f"the count-of of {counter}"] if counter else [])])
        raise Mistake(f"{both} each say how many items there are", "keep one", node)
    return bool(repeats or counter)


class TypeLowering:
    """Lowers the type of one member or declaration.

    `type="text" prefix="u8" count="2"` becomes `Array(Sized(String, Prefix), 2)`. A declaration has no
    scope, so a size of its that names members is checked only where the type is used.
    """

    def __init__(self, context: Context, node: Node, scope: MemberScope | None = None) -> None:
        self._context, self._node, self._scope = context, node, scope
        self._attributes = Attributes(context)
        self._names: Names | None = None
        self.secret = False
        self.arguments: tuple[Expression, ...] = ()

    def lower(self, counter: str | None = None) -> Type:
        """`counter` is the member that says `count-of` this one."""
        node, attributes = self._node, self._attributes
        chain, base = self._chain(
            node.attributes["type"], node.name if node.tag in ("type", "enum", "set") else None
        )
        nodes = [node, *chain]
        lists = [at for at, each in enumerate(nodes) if _is_list(each, counter if each is node else None)]
        if len(lists) > MAX_LIST_DEPTH:
            raise Mistake(f"lists nest deeper than {MAX_LIST_DEPTH}", "put the inner ones in a struct")
        # Down to the node that makes it a list, a size is the whole list's. Below that it is an item's.
        of_list = nodes[: lists[0] + 1] if lists else []
        for each in of_list if lists[1:] else nodes:
            own = [*FACETS, "switch", "arguments", *_OF_THE_LIST]
            attributes.underlay(
                each, [name for name in own if not (each in of_list and name in _OF_THE_LIST)]
            )
        self.secret = attributes.text("secret") == "true"
        outside = self._scope
        if outside and lists and not any("pointer" in each.attributes for each in of_list):
            self._scope = outside.in_list()
        if lists[1:]:
            inner = TypeLowering(self._context, nodes[len(of_list)], self._scope)
            type = inner.lower()
            self.secret |= inner.secret
        else:
            type = self._sized(attributes, lambda size: self._base(base, size))
        self._scope = outside
        if lists:
            type = self._list(type, of_list, counter)
        attributes.refuse_unused(node.attributes["type"])
        return type

    def _chain(self, name: str, start: str | None = None) -> tuple[list[Node], str]:
        """The named types down to a built-in one, a struct or a union, and the name of that."""
        chain = list[Node]()
        self._names = self._context.names.get(start or "")
        while (node := self._context.nodes.get(name)) and node.tag in ("type", "enum", "set"):
            is_circular = name == start or node in chain
            if is_circular or len(chain) >= MAX_TYPE_CHAIN:
                problem = "is defined by itself" if is_circular else "goes through too many other types"
                raise Mistake(f"the type {name!r} {problem}", "base it on a built-in type", node)
            if node.is_damaged and node.tag == "type":
                raise Mistake("", "", node)
            if "type" not in node.attributes:
                hint = 'without one it only lists constants; write type="u8", say'
                raise Mistake(f"<{node.tag}> needs the attribute 'type' to be a member's type", hint, node)
            chain.append(node)
            self._names = self._names or self._context.names.get(name)
            name = node.attributes["type"]
        if not node and not is_built_in(name):
            hints = [hint for pattern, hint in _FOREIGN.items() if re.fullmatch(pattern, name.lower())]
            hint = hints[0] if hints else did_you_mean(name, [*self._context.nodes, *_COMMON])
            raise Mistake(f"there is no type {name!r:.60}", hint, (self._node, *chain)[-1])
        return chain, name if node else name.lower()

    def _base(self, name: str, size: int | None) -> Type:
        compound = self._context.compounds.get(name)
        if self._names and (compound or name[0] not in "ui" or name == "unknown"):
            raise Mistake(f"{self._names.name} needs an integer type", "write u8, say", self._names.source)
        if compound and self._scope:
            self.arguments = arguments_for(compound, self._attributes, self._scope)
        if isinstance(compound, Struct):
            return compound
        if isinstance(compound, Union):
            return self._choice(compound)
        match name:
            case "f16" | "f32" | "f64":
                scale = scale_of(self._attributes, is_float=True)
                real = Float(int(name[1:]), self._is_little(), scale, unit_of(self._attributes))
                swapped = self._swaps_words(real.carrier)
                return replace(real, words_swapped=swapped, low_first=self._is_low_first())
            case "text" | "bytes" | "unknown":
                return self._string(name, size)
            case "label":
                return Nothing()
        return self._integer(name)

    def _is_little(self) -> bool:
        return (
            self._attributes.text("byte-order") or self._context.root.attributes.get("byte-order")
        ) == "little"

    def _is_low_first(self) -> bool:
        order = self._attributes.text("bit-order") or self._context.root.attributes.get("bit-order")
        return order == "low" if order else self._is_little()

    def _swaps_words(self, type: Int) -> bool:
        order = self._attributes.text("word-order") if type.bits in (32, 48, 64) else None
        return order is not None and (order == "little") != type.little

    def _integer(self, name: str) -> Int:
        attributes, little = self._attributes, self._is_little()
        bits = int(name.lstrip("uibol") or 8)
        type = Int(bits, name[0] == "i", little, self._is_low_first())
        if name.startswith("bool"):
            return replace(type, boolean=True)
        packing: Literal["fixed", "varint", "zigzag"] = "fixed"
        match attributes.text("encoding"):
            case "varint":
                packing = "varint"
            case "zigzag" if type.signed:
                packing = "zigzag"
            case "bcd" if not type.signed and bits % 4 == 0:
                type = replace(type, bcd=True)
            case str(other):
                hint = (
                    "an integer may be varint, zigzag if it is signed, or bcd if it is u4, u8, u12 and so on"
                )
                raise attributes.mistake("encoding", f"{name} cannot have the encoding {other}", hint)
        if packing == "fixed" and not (type.signed or type.bcd) and "escapes" in attributes:
            type = replace(
                type, escapes=attributes.parsed("escapes", lambda text: self._escapes(text, type)) or ()
            )
        swapped = packing == "fixed" and not type.escapes and self._swaps_words(type)
        least, most = type.span
        minimum = attributes.number("min", least, most)
        scale = None if self._names and self._names.is_set else scale_of(attributes)
        if self._names and self._node is not self._names.source and scale != self._names.scale:
            hint = f'give scale, offset and round to <enum name="{self._names.name}"> alone'
            raise Mistake(f"the values of {self._names.name} cannot have another scale here", hint)
        display = self._display(name, _INTEGER_DISPLAYS, bits)
        epoch = attributes.parsed("epoch", epoch_of) if display in (None, "time") else None
        unit = attributes.text("unit") if "size-of" in self._node.attributes else unit_of(attributes)
        return replace(
            type,
            packing="escaped" if type.escapes else packing,
            words_swapped=swapped,
            minimum=minimum,
            maximum=attributes.number("max", least if minimum is None else minimum, most),
            scale=scale,
            names=self._names,
            display=display if epoch is None else "time",
            epoch=epoch or 0,
            unit=None if "size-of" in self._node.attributes else unit,
        )

    def _escapes(self, text: str, head: Int) -> tuple[tuple[int, Int], ...]:
        found: dict[int, Int] = {}
        for part in text.split(","):
            marker, _, name = part.partition(":")
            if not (wide := re.fullmatch(r"u(8|16|24|32|40|48|56|64)", name.strip().lower())):
                hint = 'write each value with an unsigned type of whole bytes: escapes="126: u16, 127: u64"'
                raise Mistake(f"{part.strip()!r:.40} is no escape", hint)
            number = bounded("an escape", constant(self._context, marker), *head.span)
            if number in found or int(wide[1]) <= max(
                [head.bits - 1, *(each.bits for each in found.values())]
            ):
                raise Mistake("each escape needs its own value, and a wider type", "list the narrowest first")
            found[number] = Int(int(wide[1]), little=head.little)
        return tuple(found.items())

    def _display(self, type: str, fitting: dict[str, tuple[int, ...]], size: int | None) -> str | None:
        """One that does not fit is dropped. It does not touch the bytes, so that is only a warning."""
        display = self._attributes.text("display")
        usable = [name for name, sizes in fitting.items() if not sizes or size in (None, *sizes)]
        if display is None or display in usable:
            return display
        what = counted(size) if fitting is _BYTES_DISPLAYS and size is not None else type
        hint = f"it is ignored; {what} can be shown as {', '.join(usable)}"
        self._context.faults.warning(self._node, f"{what} cannot be shown as {display}", hint)
        return None

    def _string(self, name: str, size: int | None) -> String:
        attributes = self._attributes
        encoding = (attributes.text("encoding") or "utf-8") if name == "text" else None
        if encoding not in (None, *TEXT_ENCODINGS):
            hint = f"text may be {', '.join(TEXT_ENCODINGS)}"
            raise attributes.mistake("encoding", f"text cannot have the encoding {encoding}", hint)
        display = None if encoding else self._display(name, _BYTES_DISPLAYS, size)
        type = String(encoding, unknown=name == "unknown", display=display)
        if encoding and attributes.text("invalid") == "keep":
            if type.unit > 1:
                hint = "only UTF-8, ASCII and code pages can; make the member bytes"
                raise attributes.mistake("invalid", f"{encoding} text cannot keep invalid bytes", hint)
            type = replace(type, keeps_invalid=True)

        def units(text: str) -> bytes:
            order: Literal["little", "big"] = "little" if (encoding or "").endswith("le") else "big"
            numbers = [
                bounded("a code unit", n, 0, 256**type.unit - 1) for n in constants(self._context, text)
            ]
            return b"".join(number.to_bytes(type.unit, order) for number in numbers)

        least = attributes.number("min-size", 0, MAX_SIZE) or 0
        type = replace(type, min_size=least, max_size=attributes.number("max-size", least, MAX_SIZE))
        is_unended = (attributes.text("terminator") or "").lower() == "none"
        if not is_unended and (terminator := attributes.parsed("terminator", units)):
            type = replace(type, terminator=terminator, pad=None if size is None else bytes(type.unit))
            match attributes.text("at-end"):
                case "optional":
                    type = replace(type, at_end="optional")
                case "omitted":
                    type = replace(type, at_end="omitted")
        elif encoding and size is not None and (attributes.text("pad") or "").lower() != "none":
            pad = attributes.parsed("pad", units) or bytes(type.unit)
            if len(pad) != type.unit or (any(pad) and max(pad) > 0x7F):
                raise attributes.mistake("pad", "pad must be one ASCII character", "write 0, ' ' or none")
            type = (
                replace(type, pad=pad)
                if any(pad) or is_unended
                else replace(type, pad=pad, terminator=pad, at_end="omitted")
            )
        if size is not None and size % type.unit:
            raise attributes.mistake(
                "size", f"{size} bytes are no whole number of {encoding} units", "size is in bytes"
            )
        return type

    def _choice(self, union: Union) -> Choice:
        if "tag" in union.source.attributes or not self._scope:
            return Choice(union)
        if (switch := self._attributes.parsed("switch", self._scope.parse)) is None:
            hint = 'say which member picks the case, as in switch="kind", or give the union a tag'
            raise Mistake(f"the union {union.name} has no tag of its own", hint)
        return Choice(union, switch)

    def _expression(self, attributes: Attributes, name: str) -> Expression | None:
        def parse(text: str) -> Expression:
            if self._scope:
                expression = self._scope.parse(text)
            else:
                try:
                    expression = Number(constant(self._context, text))
                except Mistake:
                    return Remaining()  # It may name members, which only a use of the type can tell.
            if isinstance(expression, Number):
                bounded(name, expression.value, 0, MAX_SIZE)
            return expression

        return attributes.parsed(name, parse)

    def _sized(self, attributes: Attributes, make: Callable[[int | None], Type]) -> Type:
        if "size" in attributes and "prefix" in attributes:
            raise attributes.mistake("size", "size and prefix each say how big it is", "keep one")
        size = self._expression(attributes, "size") or self._prefix(attributes, "prefix")
        inner = make(size.value if isinstance(size, Number) else None)
        if size is None or self._is_measured_by(size):
            return inner
        if isinstance(inner, Nothing) or (isinstance(inner, Int) and inner.is_bit_field):
            raise Mistake("a label or bit field has no size in bytes", "leave size and prefix out")
        return Sized(inner, size)

    def _is_measured_by(self, size: Expression | Prefix) -> bool:
        """`size="n"`, where n is this member's plain `size-of`, says nothing new."""
        if not (self._scope and isinstance(size, Member) and "size" in self._node.attributes):
            return False
        said = self._scope.earlier[size.path[0]].source.attributes
        return said.get("size-of") == self._node.name and said.keys().isdisjoint({"unit", "plus"})

    def _prefix(self, attributes: Attributes, name: str) -> Prefix | None:
        if name not in attributes:
            return None
        # A list's prefix has the byte order that its member states, not that of its items' type.
        order = attributes.text("byte-order")
        type = attributes.parsed(name, lambda text: counting_type(self._context, self._node, text, order))
        assert type
        return Prefix(type, attributes.number("null", *type.span))

    def _list(self, item: Type, nodes: list[Node], counter: str | None) -> Type:
        attributes = Attributes(self._context)
        for node in nodes:
            attributes.underlay(node, [*_OF_THE_LIST, "byte-order"])
        attributes.text("byte-order")  # It is for a prefix, if there is one, and else only the items'.
        count: Expression | Prefix | Until | AsLongAs | None
        if counter:
            attributes.text("count")
            count = Member((counter,))
        else:
            attributes.text("repeat")
            count = (
                self._expression(attributes, "count")
                or self._prefix(attributes, "count-prefix")
                or attributes.parsed("until", self._until)
                or self._test(attributes, item)
            )
        if isinstance(count, AsLongAs) and isinstance(item, Int) and item.is_bit_field:
            raise Mistake("a test cannot end a list of bit fields", "put whole bytes of them in a struct")
        if isinstance(count, Until) and isinstance(item, Int) and item.is_bit_field:
            raise Mistake("bytes cannot end a list of bit fields", "use count or size")
        if isinstance(count, Prefix) and count.null is not None and "prefix" in attributes:
            raise Mistake("null could belong to either prefix", "put the list in a struct, and size that")
        least = attributes.number("min-count", 0, MAX_SIZE) or int("last" in attributes)
        array = Array(item, count, least, attributes.number("max-count", least, MAX_SIZE))
        if isinstance(count, Until) and "pointer" in attributes:
            array = replace(array, pointer=self._pointer(attributes, count))
        if isinstance(item, Int) and item.escapes and item.is_bit_field:
            raise Mistake("bit fields with escapes cannot be packed in a list", "put each in a struct")
        if isinstance(item, Int) and item.bcd and item.is_bit_field:
            raise Mistake("BCD items must fill whole bytes", 'for single digits, write type="u4" max="9"')
        if isinstance(count, Number):
            bounded("count", count.value, least, MAX_SIZE if array.max_count is None else array.max_count)
        type = self._sized(attributes, lambda _: array)
        attributes.refuse_unused("a list")
        return type

    def _pointer(self, attributes: Attributes, until: Until) -> Pointer:
        type = attributes.parsed(
            "pointer", lambda name: counting_type(self._context, self._node, name, "big")
        )
        assert type
        if not (type.is_plain and type.bits <= 32) or type.signed or type.little:
            raise attributes.mistake("pointer", "a pointer is a plain big-endian integer", "write u16, say")
        mark, size = (
            attributes.number("pointer-mark", 1, type.span[1]),
            attributes.number("max-full-size", 1, MAX_FULL_SIZE),
        )
        if mark is None or size is None:
            hint = 'for DNS, write pointer-mark="0xc000" max-full-size="255"'
            raise Mistake("pointer needs pointer-mark and max-full-size", hint)
        first, offsets = mark >> type.bits - 8, type.span[1] - mark
        if offsets & offsets + 1 or first << type.bits - 8 != mark or until.mark[0] & first == first:
            hint = "it is the top bits of the first byte, such as 0xc000, and the list's end must lack them"
            raise attributes.mistake("pointer-mark", f"{mark:#x} cannot mark a pointer", hint)
        return Pointer(type, mark, size, attributes.text("compress") != "false")

    def _test(self, attributes: Attributes, item: Type) -> AsLongAs | None:
        parse = self._scope.in_list(item).parse if self._scope else lambda _: Remaining()
        if last := attributes.parsed("last", parse):  # Its `index` is that of the item just read.
            before = Operation("-", (INDEX, Number(1)))
            last = rewritten(last, lambda name: before if name == INDEX else name)
            return AsLongAs(Operation("not", (Operation("and", (INDEX, last)),)))
        return AsLongAs(test) if (test := attributes.parsed("while", parse)) else None

    def _until(self, text: str) -> Until:
        return Until(bytes(bounded("a byte", number, 0, 255) for number in constants(self._context, text)))

    def integer(self, name: str, order: str | None) -> Int:
        chain, base = self._chain(name)
        for node in chain:
            self._attributes.underlay(node)
        if order:
            self._attributes.underlay(Node("member", {"byte-order": order}))
        type = self._base(base, None)
        is_wrapped = any(each in node.attributes for node in chain for each in ("size", "prefix", *REPEATS))
        if is_wrapped or not is_counter(type):
            hint = "use an integer of whole bytes or a varint, such as u8 or u16"
            raise Mistake(f"{name} cannot be a prefix or a tag", hint)
        assert isinstance(type, Int)
        return type


def is_counter(type: Type) -> bool:
    return isinstance(type, Int) and not type.is_bit_field and not type.boolean and not type.scale


def counting_type(context: Context, node: Node, name: str, order: str | None = None) -> Int:
    """The type of a prefix or a tag. Its byte order is its own if it has one, or else `order`."""
    return TypeLowering(context, node).integer(name, order)
