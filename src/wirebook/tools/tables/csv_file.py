"""Tables as CSV, after RFC 4180, in UTF-8."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from wirebook.tools.tables.columns import EPOCH, Column
from wirebook.tools.tables.formats import Row

# A spreadsheet runs what starts like this, and some first strip spaces and invisible characters.
_LIKE_FORMULA = re.compile(r"['\t\r\n]|[\s\x00-\x1f\u200b-\u200f\ufeff]*[-=+@－＝＋＠]")
_OUR_HEADER = re.compile(rb'"_*number","_*time","_*packet","_*connection",')


class CsvFile:
    SUFFIX: ClassVar[str] = ".csv"

    def __init__(self, path: Path, columns: Sequence[Column]) -> None:
        self._path = path
        self._formats = [_capture_time if column.kind == "nanoseconds" else _cell for column in columns]
        self._append([[_cell(column.name) for column in columns]])

    def write(self, rows: Sequence[Row]) -> None:
        self._append(
            [format(value) for format, value in zip(self._formats, row, strict=True)] for row in rows
        )

    def close(self) -> None:
        pass

    @staticmethod
    def is_ours(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(_OUR_HEADER.match(file.read(1024)))

    def _append(self, rows: Iterable[Row]) -> None:
        with self._path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _LIKE_FORMULA.match(value) else value
    if isinstance(value, list | dict | bool):
        return json.dumps(_for_json(value), ensure_ascii=False)
    return _for_json(value) if isinstance(value, bytes | datetime) else value


def _for_json(value: Any) -> Any:
    match value:
        case list():
            return [_for_json(item) for item in value]
        case dict():
            return {name: _for_json(item) for name, item in value.items()}
        case bytes():
            return value.hex()
        case datetime():
            return value.isoformat().replace("+00:00", "Z")
        case float() if not math.isfinite(value):
            return json.dumps(value)
    return value


def _capture_time(nanoseconds: int | None) -> str | None:
    if nanoseconds is None:
        return None
    seconds, fraction = divmod(nanoseconds, 10**9)
    return f"{EPOCH + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S}.{fraction:09d}".removesuffix("000") + "Z"
