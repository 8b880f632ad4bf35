"""Tighter types for members whose value or place settles more than their declaration does."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from wirebook.layout.expressions import Number
from wirebook.layout.facts import field_facts
from wirebook.layout.literals import as_bytes
from wirebook.layout.types import Align, Constant, Field, Int, Sized, String, Type, Value


def _narrowed(type: Type, value: Value) -> Type:
    """With bounds that admit no other number, or no text of another size."""
    match type, value:
        case Int(), int() | float():
            return replace(type, minimum=type.raw(value), maximum=type.raw(value))
        case String(), str() | bytes():
            size = len(as_bytes(value, type))
            return replace(type, min_size=size, max_size=size)
        case Sized(), _:
            return replace(type, inner=_narrowed(type.inner, value))
    return type


def possible(field: Field) -> Field:
    """The field with its type narrowed to the values that it can have: for a constant, only that one."""
    role = field.role
    return replace(field, type=_narrowed(field.type, role.value)) if isinstance(role, Constant) else field


def with_fixed_alignment(fields: Iterable[Field]) -> Iterator[Field]:
    """Padding that aligns has a constant size, where everything before it has."""
    used: int | None = 0
    for field in fields:
        if isinstance(field.type, Align) and not field.type.skips_rest and used is not None:
            field = replace(field, type=Sized(String(), Number(field.type.gap(used))))
        yield field
        size = field_facts(field).size
        used = None if used is None or size is None else used + size
