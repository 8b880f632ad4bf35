"""A message's fields as typed columns, which are filled from its JSON form."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeAlias

from wirebook.display import show_bytes, show_integer, text_of, with_kept_bytes
from wirebook.layout.types import Array, Choice, Field, Float, Int, String, Struct, Type, unwrapped

MAX_NESTED = 2000
"""The columns that one table may have inside its structs, unions and lists."""
MAX_DEPTH = 12

Scalar: TypeAlias = Literal[
    "bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64",
    "float32", "float64", "string", "binary", "time", "nanoseconds",
]  # fmt: skip

_INTEGERS: dict[bool, dict[int, Scalar]] = {
    False: {8: "uint8", 16: "uint16", 32: "uint32", 64: "uint64"},
    True: {8: "int8", 16: "int16", 32: "int32", 64: "int64"},
}
_ADDRESSES = "ipv4", "ipv6", "mac", "uuid"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Column:
    kind: Scalar | Literal["list", "struct"]
    convert: Callable[[Any], Any] = lambda value: value
    """From a value of the JSON form that is not null."""
    children: tuple["Column", ...] = ()
    """A list's item, or a struct's fields."""
    name: str = ""
    notes: dict[str, str] = field(default_factory=dict)
    """What the type does not tell, for formats that can keep it."""
    field_name: str | None = None
    """The field that fills it, if that has another name."""

    def cell_in(self, values: dict[str, Any]) -> Any:
        return self.cell(values.get(self.field_name or self.name))

    def cell(self, value: Any) -> Any:
        return None if value is None else self.convert(value)


_AS_JSON = Column("string", lambda value: json.dumps(value, ensure_ascii=False), notes={"format": "json"})


class ColumnMaker:
    """For one table. What is recursive, too deep or too wide becomes JSON text."""

    def __init__(self, hide_secrets: bool, report: Callable[[str], None]) -> None:
        self._hide_secrets, self._report = hide_secrets, report
        self._room = MAX_NESTED

    def columns(self, fields: Iterable[Field], depth: int = 0) -> tuple[Column, ...]:
        values = [field for field in fields if field.role is None]
        taken = [field.name for field in values]
        return tuple(column for field in values for column in self._for_field(field, depth, taken))

    def _for_field(self, field: Field, depth: int, taken: list[str]) -> list[Column]:
        columns = [replace(self._for_type(field.type, field.name, depth), name=field.name)]
        if labels := _labels(field.type):
            taken.append(free_name(f"{field.name}_label", taken))
            columns.append(replace(labels, name=taken[-1], field_name=field.name))
        if field.secret and self._hide_secrets:
            return [replace(each, convert=lambda _: None, notes={"hidden": "true"}) for each in columns]
        return columns

    def _for_type(self, type: Type, name: str, depth: int) -> Column:
        self._room -= bool(depth)
        match inner := unwrapped(type):
            case Int():
                return _with_unit(self._for_integer(inner, name), inner.unit)
            case Float(bits=bits):  # JSON has "Infinity", and "NaN:" with its bits
                kind: Scalar = "float64" if bits == 64 or inner.scale else "float32"
                return _with_unit(Column(kind, lambda v: float(str(v).partition(":")[0])), inner.unit)
            case String(encoding=None, display=display) if display in _ADDRESSES:
                return Column("string", lambda value: show_bytes(bytes.fromhex(value), display))
            case String(encoding=None):
                return Column("binary", bytes.fromhex)
            case String(keeps_invalid=True) as text:
                return Column("string", lambda value: with_kept_bytes(text_of(value, text)))
            case String():
                return Column("string")
            case _ if depth >= MAX_DEPTH or self._room <= 0:
                return _AS_JSON
            case Array():
                return _list(self._for_type(inner.item, name, depth + 1))
            case Struct(recursive=False):
                return _struct(self.columns(inner.fields, depth + 1))
            case Choice(union=union) if not union.recursive:
                structs = [case.struct for case in union.cases if case.struct.values]
                return _union([replace(self._for_type(s, name, depth + 1), name=s.name) for s in structs])
        return _AS_JSON

    def _for_integer(self, type: Int, name: str) -> Column:
        if type.boolean:
            return Column("bool")
        if type.names and type.scale:  # It stays a column of numbers, and `_labels` gives the names.
            numbers = {name: type.scale.value(raw) for name, raw in type.names.values.items()}
            return Column("float64", lambda value: numbers.get(value, value))
        if type.names:  # A value without a name is its number.
            return _list(Column("string", str)) if type.names.is_set else Column("string", str)
        if type.display == "time":
            return Column("time", lambda seconds: self._time(seconds, type.epoch, name))
        if type.scale:
            return Column("float64")
        if type.display in _ADDRESSES:
            return Column("string", lambda value: show_integer(int(value), type))
        width = next(width for width in _INTEGERS[type.signed] if width >= type.width)
        return Column(_INTEGERS[type.signed][width], int)

    def _time(self, seconds: float | str, epoch: int, name: str) -> datetime | None:
        try:
            return EPOCH + timedelta(seconds=epoch) + timedelta(seconds=float(seconds))
        except OverflowError:
            self._report(
                f"{name} is {seconds}, which is no time of the years 1 to 9999, so its cell is empty"
            )
            return None


def _labels(type: Type) -> Column | None:
    """For an enum with a scale, or a list of them: the name of each value that has one."""
    if isinstance(inner := unwrapped(type), Array):
        return _list(item) if (item := _labels(inner.item)) else None
    is_named = isinstance(inner, Int) and inner.scale and inner.names
    return Column("string", lambda value: value if isinstance(value, str) else None) if is_named else None


def _with_unit(column: Column, unit: str | None) -> Column:
    return replace(column, notes={"unit": unit}) if unit else column


def _list(item: Column) -> Column:
    return Column("list", lambda values: [item.cell(value) for value in values], (item,), notes=item.notes)


def _struct(fields: tuple[Column, ...]) -> Column:
    if not fields:  # Parquet has no empty struct
        return Column("bool", lambda _: True)
    return Column("struct", lambda values: {f.name: f.cell_in(values) for f in fields}, fields)


def _union(cases: list[Column]) -> Column:
    """A struct of the case's name, and of a struct for each case with fields, of which one is filled."""
    by_name = {case.name: case for case in cases}
    label = free_name("case", by_name)

    def convert(value: dict[str, Any]) -> dict[str, Any]:
        case = by_name.get(name := value["case"])
        return {label: name} | ({name: case.cell(value["fields"])} if case else {})

    return Column("struct", convert, (Column("string", name=label), *cases))


def free_name(name: str, taken: Iterable[str]) -> str:
    """Our own column gives way to the description's. SQL ignores letter case."""
    folded = {each.casefold() for each in taken}
    while name.casefold() in folded:
        name = f"_{name}"
    return name
