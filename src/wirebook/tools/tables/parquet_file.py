"""Tables as Parquet. Importing this needs pyarrow."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import pyarrow
from pyarrow import parquet

from wirebook.tools.tables.columns import Column
from wirebook.tools.tables.formats import Row

_MARK = {b"written_by": b"wirebook"}


class ParquetFile:
    SUFFIX: ClassVar[str] = ".parquet"

    def __init__(self, path: Path, columns: Sequence[Column]) -> None:
        self._path, self._unwritten = path, io.BytesIO()
        self._schema = pyarrow.schema(map(_field, columns), _MARK)
        self._writer = parquet.ParquetWriter(self._unwritten, self._schema, compression="zstd")

    def write(self, rows: Sequence[Row]) -> None:
        """As one row group."""
        columns = zip(zip(*rows, strict=True), self._schema.types, strict=True)
        arrays = [pyarrow.array(values, type) for values, type in columns]
        self._writer.write_table(pyarrow.Table.from_arrays(arrays, schema=self._schema))
        self._append()

    def close(self) -> None:
        self._writer.close()
        self._append()

    @staticmethod
    def is_ours(path: Path) -> bool:
        try:
            return _MARK.items() <= (parquet.read_schema(path).metadata or {}).items()
        except pyarrow.ArrowInvalid:
            return False

    def _append(self) -> None:
        with self._path.open("ab") as file:
            file.write(self._unwritten.getvalue())
        self._unwritten.seek(0)  # pyarrow counts its own position
        self._unwritten.truncate()


def _field(column: Column) -> Any:
    return pyarrow.field(column.name, _type(column), metadata=column.notes or None)


def _type(column: Column) -> Any:
    match column.kind:
        case "list":
            return pyarrow.list_(_type(column.children[0]))
        case "struct":
            return pyarrow.struct(map(_field, column.children))
        case "time":
            return pyarrow.timestamp("us", "UTC")
        case "nanoseconds":
            return pyarrow.timestamp("ns", "UTC")
    return pyarrow.type_for_alias(column.kind)
