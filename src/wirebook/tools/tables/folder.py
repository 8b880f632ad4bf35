"""Sorts frames into the tables of one folder, in bounded memory."""

import os
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from wirebook.runtime.errors import WirebookError, counted
from wirebook.runtime.message import ORIGINS, Unknown
from wirebook.tools.tables.columns import Column, ColumnMaker, free_name
from wirebook.tools.tables.csv_file import CsvFile
from wirebook.tools.tables.formats import Format, Row, TableFile
from wirebook.tools.traffic.lines import Lines
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy

MAX_BUFFERED = 16 * 1024 * 1024
"""Roughly the memory for rows not yet written. Past it, the tables that hold most are written out."""
ERRORS = "errors"

_ROW_COST, _BYTE_COST = 400, 40
_TIMES = range(-(2**63) + 1, 2**63)

_PLACE = (
    Column("uint64", name="number"),
    Column("nanoseconds", name="time"),
    Column("uint64", name="packet"),
)
_PEERS = Column("uint64", name="connection"), Column("string", name="client"), Column("string", name="server")
_BUS = Column("string", name="bus")
_PHASE = Column("string", name="phase")
# Frames are in hex, which can show `**` for a hidden byte. An id may be any integer.
_UNKNOWN = tuple(Column("string", str, name=name) for name in ("id", "frame"))
_ERROR = (
    *(Column("string", name=name) for name in ("origin", "error", "path", "frame")),
    *(Column("int64", name=name) for name in ("offset", "missing", "skipped")),
)


@dataclass
class _Table:
    name: str
    columns: Sequence[Column]
    """Those that follow the place."""
    file: TableFile
    rows: list[Row] = field(default_factory=list)
    cost: int = 0


class TableFolder:
    """Use it in a `with`. Only when that ends well do the tables replace those of an earlier run."""

    def __init__(self, path: Path, format: Format, secrecy: Secrecy) -> None:
        self._path, self._file_type = path, _file_type(format)
        self._secrecy, self._lines = secrecy, Lines(secrecy)
        self._has_phases = bool(secrecy.anatomy.codec.phases)
        self._peers = (_BUS,) if "can" in secrecy.anatomy.codec.transports else _PEERS
        wanted: dict[object, str] = {
            (origin, kind.cls): f"{origin}.{secrecy.anatomy.messages[kind.cls].key}"
            for origin in ORIGINS
            for kind in secrecy.anatomy.codec.side(origin).kinds
        }
        self._names = _file_names(wanted | {side: f"{side}.unknown" for side in ORIGINS} | {ERRORS: ERRORS})
        self._tables: dict[object, _Table] = {}
        self._buffered = 0
        self._misfits: list[str] = []
        self._first_fault = ""
        self.counts: dict[str, int] = {}
        """The rows of each table."""

    def __enter__(self) -> Self:
        if self._path.exists() and not self._path.is_dir():
            raise WirebookError(f"{self._path} is no folder")
        for path in map(self._final_path, self._names.values()):
            if os.path.lexists(path) and not (path.is_file() and self._file_type.is_ours(path)):
                raise WirebookError(f"{path} is no table of Wirebook's, so it is not replaced")
        self._path.mkdir(parents=True, exist_ok=True)
        self._scratch = tempfile.TemporaryDirectory(prefix=".unfinished-", dir=self._path)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._scratch as scratch:
            if failure:
                return
            for table in self._tables.values():
                self._write(table)
                table.file.close()
            for name in self._names.values():
                if name in self.counts:
                    Path(scratch, name).replace(self._final_path(name))
                else:
                    self._final_path(name).unlink(missing_ok=True)

    def add(self, observed: ObservedFrame) -> None:
        content, cls = self._lines.content(observed), type(observed.message)
        if "fields" in content:
            is_hidden = self._secrecy.visible(observed) is not None
            values = {} if is_hidden else content["fields"]
            self._add_row((observed.origin, cls), observed, values, lambda _: self._message_columns(cls))
        elif cls is Unknown:
            self._add_row(observed.origin, observed, content, lambda _: _UNKNOWN)
        else:
            self._add_fault(observed, content)
        while self._misfits:
            self._add_fault(observed, {"origin": observed.origin, "error": self._misfits.pop()})
        if self._buffered > MAX_BUFFERED:
            for table in sorted(self._tables.values(), key=lambda table: -table.cost):
                if self._buffered > MAX_BUFFERED // 2:
                    self._write(table)

    def summary(self) -> str:
        rows = [count for name, count in self.counts.items() if name != ERRORS]
        text = f"{self._path}: {counted(sum(rows), 'row')} in {counted(len(rows), 'table')}"
        if faults := self.counts.get(ERRORS):
            text += (
                f"; {counted(faults, 'fault')} in {self._final_path(ERRORS).name}, first: {self._first_fault}"
            )
        return text

    def _add_row(
        self,
        key: Any,
        observed: ObservedFrame,
        values: dict[str, Any],
        make: Callable[[Any], Sequence[Column]],
    ) -> None:
        table = self._tables.get(key) or self._start(key, make(key))
        time = observed.time if (observed.time or 0) in _TIMES else None
        label = observed.flow.label if observed.flow and observed.packet else {}
        peers = [label.get(column.name) for column in self._peers]
        row = [observed.number, time, observed.packet or None, *peers, *[observed.phase] * self._has_phases]
        row += [column.cell_in(values) for column in table.columns]
        table.rows.append(row)
        cost = _ROW_COST + _BYTE_COST * len(observed.frame) + 8 * len(row)
        table.cost += cost
        self._buffered += cost

    def _add_fault(self, observed: ObservedFrame, content: dict[str, Any]) -> None:
        self._first_fault = self._first_fault or content["error"]
        self._add_row(ERRORS, observed, content, lambda _: _ERROR)

    def _message_columns(self, cls: type) -> Sequence[Column]:
        maker = ColumnMaker(self._secrecy.hides, self._misfits.append)
        return maker.columns(self._secrecy.anatomy.messages[cls].values)

    def _start(self, key: object, columns: Sequence[Column]) -> _Table:
        name, taken = self._names[key], [column.name for column in columns]
        place = [*_PLACE, *self._peers, *[_PHASE] * self._has_phases]
        place = [replace(each, name=free_name(each.name, taken)) for each in place]
        path = Path(self._scratch.name, name)
        path.touch(0o600)
        table = self._tables[key] = _Table(name, columns, self._file_type(path, [*place, *columns]))
        self.counts[name] = 0
        return table

    def _write(self, table: _Table) -> None:
        if table.rows:
            table.file.write(table.rows)
        self.counts[table.name] += len(table.rows)
        self._buffered -= table.cost
        table.rows, table.cost = [], 0

    def _final_path(self, name: str) -> Path:
        return self._path / (name + self._file_type.SUFFIX)


def _file_type(format: Format) -> type[TableFile]:
    if format == "csv":
        return CsvFile
    if format != "parquet":
        raise ValueError(f"the format must be parquet or csv, not {format!r}")
    try:
        from wirebook.tools.tables.parquet_file import ParquetFile
    except ImportError:
        raise WirebookError("Parquet needs pyarrow. In Wirebook's folder: pip install '.[parquet]'") from None
    return ParquetFile


def _file_names(wanted: dict[object, str]) -> dict[object, str]:
    """Any text may name a message. These are safe and distinct on any system, also one that ignores case."""
    names, taken = {}, set()
    for key, text in wanted.items():
        safe = re.sub(r"[^\w.-]", lambda found: quote(found[0], safe=""), text)
        name = stem = safe.encode()[:200].decode(errors="ignore")
        copy = 1
        while name.casefold() in taken:
            name = f"{stem}~{(copy := copy + 1)}"
        taken.add(name.casefold())
        names[key] = name
    return names
