"""Members with one value: only that value has to mean the same."""

from wirebook.layout.expressions import Number
from wirebook.layout.literals import as_bytes
from wirebook.layout.types import Constant, Int, Sized, String
from wirebook.tools.diff.wire_members import WireMember


def constant_bytes(member: WireMember) -> bytes | None:
    """If it is a constant of whole bytes that stand for themselves."""
    match member.field.role, member.field.type:
        case Constant(int(value)), Int(packing="fixed") as type if not member.field.bits:
            return type.to_bytes(value)
        case Constant(value), Sized(String() as string, Number(size)):
            data = as_bytes(value, string)
            return data if len(data) == size else None
    return None


def reads_exactly(member: WireMember, data: bytes) -> bool:
    """Whether it reads these bytes, all of them, and writes them again."""
    match member.field.role, member.field.type:
        case None, Sized(String() as string, Number(size)) if size == len(data):
            is_plain = all(32 < byte < 127 for byte in data) and string.unit == 1
            ends = (string.terminator or b"") + (string.pad or b"")
            fits = string.min_size <= size and (string.max_size is None or size <= string.max_size)
            is_whole = not string.terminator or string.at_end != "required"
            return fits and is_whole and (is_plain or not string.encoding) and not set(ends) & set(data)
    return constant_bytes(member) == data
