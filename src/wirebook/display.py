"""Values as people want to see them: by their names, and as `display` hints say."""

import ipaddress
import sys
import uuid
from contextlib import suppress
from datetime import UTC, datetime

from wirebook.layout.types import Int, Names, Nothing, String, Type, unwrapped
from wirebook.runtime.typed_text import printable


def shown(value: object, type: Type) -> str:
    """A decoded number, text or bytes, or a constant of the layout."""
    match value, unwrapped(type):
        case None, _:
            return "null"
        case int(number), Int(boolean=True):
            return "true" if number else "false"
        case int(number), Int(names=Names() as names) as integer:
            return _named(int(number), names, integer)
        case int(number), Int() as integer:
            return show_integer(number, integer)
        case bytes(data), String(display=display):
            return show_bytes(data, display)
        case str(text), Nothing():  # a label is prose, with no bytes to be exact about
            return f'"{printable(text)}"'
        case str(text), _:
            return quoted(text)
    return str(value)


def _named(number: int, names: Names, type: Int) -> str:
    if not names.is_set:
        name = next((name for name, value in names.values.items() if value == number), None)
        return name or show_integer(number, type)
    found = []
    for name, mask in names.values.items():
        if number & mask:
            found.append(name)
            number &= ~mask
    return " | ".join([*found, hex(number)] if number else found) or "0"


def quoted(text: str) -> str:
    return '"' + printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def show_integer(number: int, type: Int) -> str:
    with suppress(ValueError, OverflowError, OSError):
        match type.display:
            case "hex":
                return f"{number:#0{(type.bits + 3) // 4 + 2}x}"
            case "char" if number > sys.maxunicode:  # several, such as 'IHDR'
                return f"'{printable(number.to_bytes((number.bit_length() + 7) // 8).decode('ascii'))}'"
            case "char":
                return f"'{printable(chr(number))}'"
            case "time":
                return f"{datetime.fromtimestamp(number, UTC):%Y-%m-%dT%H:%M:%SZ}"
            case "ipv4" | "mac":
                return show_bytes(number.to_bytes((type.bits + 7) // 8), type.display)
    return str(number)


def show_bytes(data: bytes, display: str | None = None) -> str:
    """As the hint says; without one, as text if that is what they look like."""
    with suppress(ValueError):
        match display:
            case "ipv4" | "ipv6":
                return str(ipaddress.ip_address(data))
            case "mac":
                return data.hex(":")
            case "uuid":
                return str(uuid.UUID(bytes=data))
            case None | "char" if (text := data.decode()).isprintable():
                return "b" + quoted(text)
    return f"<{data.hex(' ')}>"
