"""Values as people want to see them: by their names, and as `display` hints say."""

import ipaddress
import sys
import uuid
from contextlib import suppress
from datetime import UTC, datetime

from wirebook.layout.types import Float, Int, Names, Nothing, String, Type, unwrapped
from wirebook.runtime.typed_text import printable

_KEPT_BYTES = {0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)}


def shown(value: object, type: Type) -> str:
    """A decoded number, text or bytes, or a constant of the layout."""
    match value, unwrapped(type):
        case None, _:
            return "null"
        case int(number), Int(boolean=True):
            return "true" if number else "false"
        case float(real), Int(names=Names() as names):
            return names.name_of(real) or str(real)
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
        return names.name_of(number) or show_integer(number, type)
    found = []
    for name, mask in names.values.items():
        if number & mask:
            found.append(name)
            number &= ~mask
    return " | ".join([*found, hex(number)] if number else found) or "0"


def quoted(text: str) -> str:
    return '"' + printable(with_kept_bytes(text.replace("\\", "\\\\").replace('"', '\\"'))) + '"'


def with_kept_bytes(text: str) -> str:
    r"""Each byte that was kept for being no text, as `\xe9`."""
    return text.translate(_KEPT_BYTES)


def text_of(value: str | dict[str, str], type: String) -> str:
    """From the JSON form, which gives invalid text as its bytes."""
    if isinstance(value, str):
        return value
    return bytes.fromhex(value["bytes"]).decode(type.encoding or "", "surrogateescape")


def with_unit(text: str, type: Type) -> str:
    """A value that is shown by its name has none."""
    leaf = unwrapped(type)
    is_name = isinstance(leaf, Int) and leaf.names and text in leaf.names.values
    return f"{text} {leaf.unit}" if isinstance(leaf, Int | Float) and leaf.unit and not is_name else text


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
                return f"{datetime.fromtimestamp(number + type.epoch, UTC):%Y-%m-%dT%H:%M:%SZ}"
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
