"""What every file format for tables offers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, TypeAlias

from wirebook.tools.tables.columns import Column

Format: TypeAlias = Literal["parquet", "csv"]
Row: TypeAlias = Sequence[Any]


class TableFile(Protocol):
    """Appends to an empty file. It holds none open, as a description may have thousands of messages."""

    SUFFIX: ClassVar[str]

    def __init__(self, path: Path, columns: Sequence[Column]) -> None: ...

    def write(self, rows: Sequence[Row]) -> None: ...

    def close(self) -> None: ...

    @staticmethod
    def is_ours(path: Path) -> bool:
        """Whether the file is a table that Wirebook wrote."""
