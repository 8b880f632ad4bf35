"""Answers the page's questions about one reading."""

import functools
from typing import Any

from wirebook.runtime.errors import WirebookError
from wirebook.tools.viewer.inspector import Inspector
from wirebook.tools.viewer.members import Members, steps_of
from wirebook.tools.viewer.query import Queries
from wirebook.tools.viewer.reading import Reading
from wirebook.tools.viewer.scans import Search, Series
from wirebook.tools.viewer.store import Entry

MAX_ROWS = 500
"""In one answer."""
KEPT_SCANS = 4


class Browser:
    def __init__(self, reading: Reading) -> None:
        self.reading, self._store = reading, reading.store
        self._members = Members(reading.compiled.codec.records, reading.secrecy.hides)
        self._queries, self._inspector = Queries(reading, self._members), Inspector(reading)
        self._search = functools.lru_cache(KEPT_SCANS)(self._new_search)
        self._series = functools.lru_cache(KEPT_SCANS)(self._new_series)

    def rows(self, query: str, start: int, count: int, around: int | None) -> dict[str, Any]:
        """From `start` on. With `around`, that counts from this frame's row, once it has been found."""
        search = self._search(query.strip())
        with search.lock:
            search.advance()
            numbers, index = search.numbers, None
            if around is not None and search.scanned >= min(around, search.end):
                index = search.index(around)
            start = max(0, min(start + (index or 0), len(numbers) - count))
            return {
                "count": len(numbers),
                "scanned": search.scanned,
                "end": search.end,
                "start": start,
                "index": index,
                "rows": [self._row(self._store[n]) for n in numbers[start : start + min(count, MAX_ROWS)]],
            }

    def frame(self, number: int, candidate: int | None) -> dict[str, Any]:
        entry = self._store[number]
        return self._row(entry) | self._inspector.inspect(entry, candidate)

    def example(self, number: int) -> str:
        return self._inspector.example(self._store[number])

    def plot(self, query: str, message: str, path: str, first: int, last: int | None) -> dict[str, Any]:
        series = self._series(query.strip(), message, path, first, last)
        with series.lock:
            series.advance()
            return series.summary() | {"scanned": series.scanned, "end": series.end}

    def _row(self, entry: Entry) -> dict[str, Any]:
        heading, summary = self.reading.words(entry)
        return {
            "number": entry.number,
            "place": entry.place,
            "time": entry.time,
            "connection": entry.connection,
            "origin": entry.origin,
            "status": entry.status,
            "isLeft": entry.is_left,
            "name": entry.name,
            "heading": heading,
            "summary": summary,
        }

    def _new_search(self, query: str) -> Search:
        return Search(self._store, self._queries.test(query))

    def _new_series(self, query: str, message: str, path: str, first: int, last: int | None) -> Series:
        test, steps, reading = self._queries.test(query), steps_of(path), self.reading
        if not (
            classes := [cls for cls, each in reading.secrecy.anatomy.messages.items() if each.name == message]
        ):
            raise WirebookError(f"there is no message {message!r:.40}")
        is_value = any(self._members.has(cls, steps) for cls in classes)

        def value(entry: Entry) -> float | None:
            if entry.name != message or entry.visible is not None or (test and not test(entry)):
                return None
            found: object = None
            if is_value:
                found, _ = next(self._members.at(reading.message(entry), steps), (None, None))
            else:  # A size or a checksum is no field of the message, so only a trace has it.
                spans = (span for attempt in self._inspector.trace(entry)[-1:] for span in attempt.walk())
                shown = (span for span in spans if not (span.secret and reading.secrecy.hides))
                found = next((span.value for span in shown if span.path == path), None)
            return float(found) if isinstance(found, int | float) else None

        return Series(self._store, value, first, last)
