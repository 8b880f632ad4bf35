"""A message's JSON fields, read with its layout: for people, and to find what is not yet understood."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wirebook.display import quoted, show_bytes, show_integer, text_of
from wirebook.layout.facts import nested_types
from wirebook.layout.types import Array, Choice, Field, Int, String, Struct, Type, unwrapped
from wirebook.runtime.shapes import HIDDEN
from wirebook.runtime.typed_text import printable

HIDDEN_TEXT = "<hidden>"


def holds(fields: Iterable[Field], wanted: Callable[[Field], bool]) -> bool:
    """Whether such a field is among these, at any depth."""
    waiting, met = list(fields), set()
    while waiting:
        if wanted(field := waiting.pop()):
            return True
        *_, inner = nested_types(field.type)
        for struct in [case.struct for case in inner.union.cases] if isinstance(inner, Choice) else [inner]:
            if isinstance(struct, Struct) and struct not in met:
                met.add(struct)
                waiting += struct.fields
    return False


def is_unknown(field: Field) -> bool:
    return any(isinstance(type, String) and type.unknown for type in nested_types(field.type))


def _case(choice: Choice, value: Any) -> Struct:
    return next(case.struct for case in choice.union.cases if case.struct.name == value["case"])


def unknown_members(fields: Iterable[Field], values: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    """The path, without indexes, and the bytes of each `unknown` member that is not hidden."""
    for field in fields:
        if field.role is None and not (field.secret and values.get(field.name) == HIDDEN):
            for path, data in _unknown_in(field.type, values.get(field.name)):
                yield field.name + path, data


def _unknown_in(type: Type, value: Any) -> Iterator[tuple[str, bytes]]:
    match unwrapped(type):
        case _ if value is None:
            return
        case String(unknown=True):
            yield "", bytes.fromhex(value)
        case Array(item=item):
            yield from ((f"[]{path}", data) for each in value for path, data in _unknown_in(item, each))
        case Struct(fields=fields):
            yield from ((f".{path}", data) for path, data in unknown_members(fields, value))
        case Choice() as choice:
            inner = _unknown_in(_case(choice, value), value["fields"])
            yield from ((f".{value['case']}{path}", data) for path, data in inner)


def show_fields(fields: Iterable[Field], values: dict[str, Any], hide_secrets: bool) -> str:
    return " ".join(
        f"{printable(field.name)}="
        + (
            HIDDEN_TEXT
            if field.secret and hide_secrets
            else _show(field.type, values[field.name], hide_secrets)
        )
        for field in fields
        if field.role is None and field.name in values
    )


def _show(type: Type, value: Any, hide_secrets: bool) -> str:
    match inner := unwrapped(type):
        case _ if value is None:
            return "null"
        case Array(item=item):
            return f"[{', '.join(_show(item, each, hide_secrets) for each in value)}]"
        case Struct(fields=fields):
            return f"{{{show_fields(fields, value, hide_secrets)}}}"
        case Choice():
            return printable(value["case"]) + _show(_case(inner, value), value["fields"], hide_secrets)
        case String(encoding=None):
            return show_bytes(bytes.fromhex(value), inner.display)
        case String():
            return quoted(text_of(value, inner))
        case Int(names=None, boolean=False, scale=None):
            return show_integer(int(value), inner)
        case Int(boolean=True):
            return "true" if value else "false"
    return printable("|".join(map(str, value)) or "0" if isinstance(value, list) else str(value))
