"""Passes over the stored frames. Each request takes one a little further, so none keeps the page waiting."""

import bisect
import math
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wirebook.tools.viewer.query import Test
from wirebook.tools.viewer.store import Entry, Store

MAX_BUCKETS = 1024
"""A plot keeps the lowest and the highest point of each."""

_STEP = 0.1  # seconds


class Scan:
    def __init__(self, store: Store, first: int = 1, last: int | None = None) -> None:
        self._store, self._last = store, last
        self.scanned = first - 1
        """The number of the last frame that has been looked at."""
        self.lock = threading.Lock()

    @property
    def end(self) -> int:
        return min(self._store.count, self._last or self._store.count)

    def advance(self) -> None:
        deadline, end = time.monotonic() + _STEP, self.end
        for entry in self._store.starting(self.scanned + 1):
            if entry.number > end or time.monotonic() > deadline:
                return
            self._take(entry)
            self.scanned = entry.number

    def _take(self, entry: Entry) -> None:
        raise NotImplementedError


class Search(Scan):
    """The numbers of the frames that pass a filter."""

    def __init__(self, store: Store, test: Test | None) -> None:
        super().__init__(store)
        self._test, self._found = test, array("I")

    @property
    def numbers(self) -> Sequence[int]:
        return self._found if self._test else range(1, self.scanned + 1)

    def index(self, number: int) -> int:
        """Of this frame, or else of the next that passes."""
        return bisect.bisect_left(self.numbers, number)

    def advance(self) -> None:
        if self._test:
            super().advance()
        else:
            self.scanned = self.end

    def _take(self, entry: Entry) -> None:
        if self._test and self._test(entry):
            self._found.append(entry.number)


class Point(NamedTuple):
    value: float
    number: int
    time: float | None


class Series(Scan):
    """A number of each frame. Past the limit, neighbours share a bucket, in which no peak is lost."""

    def __init__(self, store: Store, value: Callable[[Entry], float | None], first: int, last: int | None):
        super().__init__(store, first, last)
        self._value = value
        self._buckets: list[tuple[Point, Point]] = []
        self._width = 1
        self._count = self._not_finite = 0

    def summary(self) -> dict[str, Any]:
        points = sorted(
            {point for bucket in self._buckets for point in bucket}, key=lambda point: point.number
        )
        return {"points": points, "count": self._count, "notFinite": self._not_finite}

    def _take(self, entry: Entry) -> None:
        if (value := self._value(entry)) is None:
            return
        if not math.isfinite(value):
            self._not_finite += 1
            return
        point, buckets = Point(value, entry.number, entry.time), self._buckets
        if self._count == MAX_BUCKETS * self._width:
            pairs = zip(buckets[::2], buckets[1::2], strict=True)
            buckets[:] = [(min(a[0], b[0]), max(a[1], b[1])) for a, b in pairs]
            self._width *= 2
        if self._count % self._width:
            buckets[-1] = min(buckets[-1][0], point), max(buckets[-1][1], point)
        else:
            buckets.append((point, point))
        self._count += 1
