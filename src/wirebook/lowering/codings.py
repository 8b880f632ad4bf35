"""Coded members and bodies: compressed, masked with a key, or with their trailing zeros cut."""

from dataclasses import replace
from itertools import takewhile
from typing import cast

from wirebook.description.grammar import CODING
from wirebook.layout.expressions import Expression, is_late
from wirebook.layout.facts import facts_of, fixed_size, size_range
from wirebook.layout.limits import MAX_SIZE
from wirebook.layout.types import Coded, Int, Nothing, Padding, Sized, String, Struct, Type
from wirebook.lowering.attributes import Attributes
from wirebook.lowering.context import Mistake
from wirebook.lowering.scopes import MemberScope
from wirebook.lowering.types import counting_type
from wirebook.plan.statements import Coding
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.typed_text import did_you_mean

MAX_INFLATION = 256 * 2**20
"""Of all the coded members of one message together."""


def with_coding(scope: MemberScope, type: Type) -> Type:
    """A member's `size` or `prefix` counts the coded bytes, so the coding goes inside that."""
    attributes = Attributes(scope.context)
    attributes.underlay(scope.node, list(CODING))
    if coding := attributes.text("coding"):
        if isinstance(type, Nothing) or (isinstance(type, Int) and type.is_bit_field):
            raise Mistake("a label or bit field has no bytes to code", "put it in a struct, and code that")
        inner = type.inner if isinstance(type, Sized) else type
        if isinstance(inner, String) and inner.pad:
            raise Mistake("text in a slot cannot be coded", "put it in a struct, and code that")
        coded = _coded(scope, attributes, Coded(inner, cast(Coding, coding)))
        type = replace(type, inner=coded) if isinstance(type, Sized) else coded
    attributes.refuse_unused(f"the coding {coding}" if coding else "a member without a coding")
    return type


def _coded(scope: MemberScope, attributes: Attributes, type: Coded) -> Coded:
    def expression(text: str) -> Expression:
        if is_late(parsed := scope.parse(text)):
            raise Mistake("a coding cannot depend on a size", "an encoder knows that only after coding")
        return parsed

    type = replace(type, guard=attributes.parsed("coded-if", expression))
    if type.coding == "xor":
        return replace(type, key=_key(scope, attributes.text("key")))
    if type.coding == "zeros":
        return type
    size = attributes.parsed("plain-size", lambda name: counting_type(scope.context, scope.node, name))
    return replace(
        type,
        max_plain_size=attributes.number("max-plain-size", 1, MAX_SIZE) or MAX_FRAME_SIZE,
        plain_size=size,
        threshold=attributes.parsed("threshold", expression) if size else None,
    )


def _key(scope: MemberScope, name: str | None) -> str:
    if name not in scope.earlier or name is None:
        hint = did_you_mean(name, scope.earlier) if name else 'name an earlier member, as in key="mask"'
        raise Mistake(f"there is no earlier member {name!r:.60}" if name else "xor needs a key", hint)
    field = scope.earlier[name]
    match field.type:
        case Sized(String(encoding=None, terminator=None)) as sized if sized.constant and field.role is None:
            return name
    raise Mistake(
        f"{name} cannot be a key", 'a key is a field of bytes with a constant size, such as size="4"'
    )


def around_body(coded: Coded | None, body: Struct) -> Type:
    """A message's body, with the coding that its frame has, if any."""
    base = list(takewhile(lambda field: not field.is_extension, body.fields))
    extensions = body.fields[len(base) :]
    if extensions and not (coded and coded.coding == "zeros"):
        hint = 'a frame restores it only with <body coding="zeros"/>'
        raise Mistake(f"{extensions[0].name} cannot be an extension", hint, extensions[0].source)
    for field in extensions:
        if not (field.is_extension or field.role == Padding()):
            raise Mistake(f"{field.name} follows an extension", 'give it extension="true" too', field.source)
    if extensions and extensions[0].bits and not extensions[0].bits.is_first:
        raise Mistake("the extensions start inside a byte", "pad before them", extensions[0].source)
    if coded and coded.coding == "zeros":
        return replace(coded, inner=body, base_size=max(1, size_range(base)[0]))
    return replace(coded, inner=body) if coded else body


def check_coded(type: Coded) -> None:
    """What needs the facts of its content."""
    inner = facts_of(type.inner)
    if inner.points_back:
        raise Mistake("pointers cannot lead out of a coded member", "they count from the start of the frame")
    if type.coding == "zeros" and not _has_fixed_values(type.inner):
        hint = 'give every member in it a fixed size; <padding size="remaining"/> may follow them'
        raise Mistake("cut zeros cannot be restored where the size varies", hint)


def _has_fixed_values(type: Type) -> bool:
    if isinstance(type, Struct) and type.fields and (last := type.fields[-1]).role == Padding():
        return fixed_size(type.fields[:-1]) is not None and (
            facts_of(last.type).size is not None or last.type == String()
        )
    return facts_of(type).size is not None


def check_inflation(whole: Struct) -> None:
    if whole.facts.inflation > MAX_INFLATION:
        hint = "give its compressed members a max-plain-size, and lists of coded members a max-count"
        raise Mistake(f"one frame could inflate to more than {MAX_INFLATION // 2**20} MiB", hint)
