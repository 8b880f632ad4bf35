"""The bytes that a constant or a default stands for."""

from wirebook.layout.expressions import Number
from wirebook.layout.types import Constant, Field, Int, Sized, String, Value


def as_bytes(value: Value, type: String) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode(type.encoding or "")


def constant_bytes(field: Field) -> bytes | None:
    """The bytes of a constant, in the plain cases where it can have no others."""
    match field.role, field.type:
        case Constant(int(number)), Int(packing="fixed", boolean=False) as type if not field.bits:
            return type.to_bytes(number)
        case Constant(value), Sized(inner=String(terminator=None, pad=None) as string, size=Number()):
            return as_bytes(value, string)
    return None
