"""Finds frames among noise. `runtime.framing.Resync` states the rules, by the numbers used here."""

import functools
import re
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.framing import Framing
from wirebook.runtime.limits import CREDIT_PER_BYTE, LONG_WAIT, MAX_DEBT_IN_FRAMES, SMALL_FRAME
from wirebook.runtime.message import Message, Unknown
from wirebook.runtime.net.noise import Intake

T = TypeVar("T")
Waiting: TypeAlias = Generator[int, None, T]
"""It yields the length that the intake must reach."""


class Candidate(NamedTuple):
    frame: bytes
    """Empty if the bytes show no end."""
    content: Message | DecodeError
    is_good: bool = False

    @property
    def error(self) -> DecodeError | None:
        return self.content if isinstance(self.content, DecodeError) else None


@functools.cache
def _starts(sync: tuple[bytes, ...]) -> re.Pattern[bytes]:
    """Matches a sync pattern, as group 1, or the first bytes of one where the data ends."""
    cut = [re.escape(each[:size]) + rb"\Z" for each in sync for size in range(1, len(each))]
    return re.compile(b"|".join([b"(%b)" % (b"|".join(map(re.escape, sync)) or b"."), *cut]), re.DOTALL)


class Finder:
    """For one side in one phase."""

    def __init__(self, intake: Intake, framing: Framing[Any], decode: Callable[[bytes], Message]) -> None:
        assert framing.resync
        self.max_size = framing.max_size
        self.is_lost = False
        self._intake, self._data, self._framing, self._decode = intake, intake.data, framing, decode
        self._rules, self._starts = framing.resync, _starts(framing.resync.sync)
        self._debt = 0
        self.doubted = None if framing.resync.checks_unknown else Unknown
        """By rule 2, a frame that decodes is good unless it gives this class."""
        self.previous = b""
        """The latest frame, while it is good and nothing has followed."""
        self._put_back = 0  # bytes at the front that were its last
        self._waits = True
        self._finding: Waiting[Candidate | None] | None = None
        self._wanted = 0
        self._doubtful: Candidate | None = None  # at the front, while the bytes inside it are searched
        self._looked_ahead = 0  # when the stream had come to this offset

    @property
    def is_idle(self) -> bool:
        """On a reliable stream there is nothing to search for until the reader is lost."""
        return self._rules.is_reliable and not self.is_lost

    @property
    def is_in_step(self) -> bool:
        """Whether a good frame at the front may be taken without it. It then becomes `previous`."""
        return not (self._finding or self.is_lost or self._debt or self._put_back)

    def next_frame(self) -> Candidate | None:
        """Take the next frame from the intake. None if more bytes must come."""
        if not self._finding:
            # The usual cases, which `_find` would take several times as long for.
            self._wanted = self._wanted_in_step()
            if self._wanted > len(self._data) and self._waits:
                return None
            if 0 < self._wanted <= len(self._data) and (found := self._take_if_good(self._wanted)):
                return found
            self._finding, self._wanted = self._find(), 0
        if self._wanted > len(self._data) and self._waits:
            return None
        try:
            self._wanted = next(self._finding)
        except StopIteration as done:
            self._finding = None
            return done.value and self._take(done.value)
        return None

    def _wanted_in_step(self) -> int:
        """The size of the candidate at the front, or the least that it can be. 0 leaves it to `_find`."""
        data, measure = self._data, self._framing.measure
        if self._debt or self.is_lost or not measure:
            return 0
        try:
            size = measure(data, 0) or len(data) + 1
        except DecodeError:
            return 0
        return size if size <= self.max_size and (not data or self._starts.match(data)) else 0

    def _take_if_good(self, size: int) -> Candidate | None:
        try:
            message = self._decode(frame := b"" + self._data[:size])
        except DecodeError:
            return None
        if type(message) is self.doubted:
            return None
        self._intake.drop(size)
        self.previous = frame
        return Candidate(frame, message, True)

    def finish(self) -> Candidate | None:
        """The same, where no more bytes will come."""
        self._waits = False
        return self.next_frame()

    def stop_waiting(self, is_late: bool) -> Candidate | None:
        """Rule 5, once `next_frame` has given None. `is_late` says that it has waited long."""
        size = len(self._data)
        # Looking again only once the intake has grown by a part keeps the time linear.
        end = self._intake.offset + size
        is_due = self._wanted - size > LONG_WAIT and end - self._looked_ahead > size // 64
        if not (is_late or is_due):
            return None
        self._looked_ahead, self._waits = end, False
        try:
            next(self._first_good(size))
            raise AssertionError("it does not wait")
        except StopIteration as done:
            found: tuple[int, Candidate] | None = done.value
        finally:
            self._waits = True
        if found and self._doubtful and found[0] >= len(self._doubtful.frame):
            return self._take(self._doubtful)
        if found:
            self._skip(found[0], self._doubtful.error if self._doubtful else _unfinished(self._wanted, size))
            return self._take(found[1])
        return self._take(self._doubtful) if is_late and self._doubtful else None

    def _find(self) -> Waiting[Candidate | None]:
        while (yield from self._has(1)):
            needs_nothing = self.is_lost and not (self._put_back or self.previous) and self._intake.has_cause
            if needs_nothing and (size := self._pass_over(0, len(self._data), skips=True)):
                self._intake.skip(size)
                self._passed(0, is_lost=True)
                continue
            start = self._starts.search(self._data)
            if not start or start.start():
                self._move_on(start.start() if start else len(self._data), None)
                continue
            candidate = yield from self._candidate(0)
            if candidate.is_good:
                return candidate
            size = len(candidate.frame)
            may_be_bad = size and (self._rules.sync or not self.is_lost) and not self._put_back
            self._doubtful = candidate if may_be_bad else None
            if not self._doubtful or (self.is_lost and not (yield from self._is_boundary(size))):
                self._move_on(1, candidate.error)
            elif inner := (yield from self._first_good(size)):
                self._skip(inner[0], candidate.error)
                return inner[1]
            else:
                return candidate
        return None

    def _first_good(self, stop: int) -> Waiting[tuple[int, Candidate] | None]:
        """Of those that start after the intake's first byte, and before `stop`."""
        at = 0
        while (start := self._starts.search(self._data, self._pass_over(at + 1, stop))) and (
            at := start.start()
        ) < stop:
            if (candidate := (yield from self._candidate(at))).is_good:
                return at, candidate
        return None

    def _pass_over(self, at: int, stop: int, *, skips: bool = False) -> int:
        """The first place from `at` that the native engine does not find to be plain noise."""
        if natively := self._framing.pass_over:
            at, self._debt = natively(self._data, at, stop, self.max_size, self._debt, self._waits, skips)
        return at

    def _candidate(self, at: int) -> Waiting[Candidate]:
        """Rules 1 and 2."""
        limit = self.max_size
        if self._debt > MAX_DEBT_IN_FRAMES * limit:
            limit = min(limit, SMALL_FRAME)
        try:
            if not (yield from self._has_sync(at)):
                raise DecodeError("the sync pattern is cut short")
            size = yield from self._size(at, limit)
        except DecodeError as error:
            self._debt += error.offset
            return Candidate(b"", error)
        frame = b"" + self._data[at : at + size]
        try:
            message = self._decode(frame)
            candidate = Candidate(frame, message, type(message) is not self.doubted)
        except DecodeError as error:
            candidate = Candidate(frame, error)
        self._debt += 0 if candidate.is_good else size
        return candidate

    def _size(self, at: int, limit: int) -> Waiting[int]:
        data, framing = self._data, self._framing
        if framing.measure:
            while not (size := framing.measure(data, at)):
                yield from self._need(at, len(data) + 1 - at, limit)
        else:
            size = yield from self._scan(at, limit)
        yield from self._need(at, size, limit)
        return size

    def _scan(self, at: int, limit: int) -> Waiting[int]:
        """A scan reads on for as long as there are bytes, so under a lowered limit it gets a copy."""
        assert self._framing.scan
        data = self._data
        seen, start = (data, at) if limit == self.max_size else (data[at : at + limit], 0)
        scan = self._framing.scan(seen, start)
        while True:
            try:
                size = next(scan) - start
            except StopIteration as done:
                return int(done.value) - start
            try:
                yield from self._need(at, size, limit)
            except DecodeError:
                self._debt += min(size, len(seen) - start)
                raise
            if seen is not data:
                seen += data[at + len(seen) : at + limit]

    def _need(self, at: int, size: int, limit: int) -> Waiting[None]:
        if size > limit:
            raise DecodeError(ErrorCode.FRAME_TOO_LARGE, "", 0, (size, limit))
        if at + size > len(self._data) and not (yield from self._has(at + size)):
            raise _unfinished(size, len(self._data) - at)

    def _is_boundary(self, at: int) -> Waiting[bool]:
        return not (yield from self._has(at + 1)) or (yield from self._has_sync(at))

    def _has_sync(self, at: int) -> Waiting[bool]:
        while (start := self._starts.match(self._data, at)) and not start.lastindex:
            if not (yield from self._has(len(self._data) + 1)):
                return False
        return bool(start)

    def _has(self, length: int) -> Waiting[bool]:
        while len(self._data) < length and self._waits:
            yield length
        return len(self._data) >= length

    def _move_on(self, size: int, cause: DecodeError | None) -> None:
        """Rules 4 and 7."""
        if self.previous and self._rules.overlap:
            tail = self.previous[1:][-self._rules.overlap :]
            self._intake.put_back(tail)
            self._passed(0, is_lost=True)
            self._put_back = len(tail)
        else:
            self._skip(size, cause)

    def _skip(self, size: int, cause: DecodeError | None) -> None:
        self._intake.drop(again := min(size, self._put_back))
        if size > again:
            self._intake.skip(size - again, None if again else cause)
        self._passed(size, is_lost=True)

    def _take(self, candidate: Candidate) -> Candidate:
        self._intake.drop(len(candidate.frame))
        self._passed(len(candidate.frame), is_lost=bool(candidate.error) and not self._rules.is_reliable)
        self._finding, self.previous = None, candidate.frame if candidate.is_good else b""
        return candidate

    def _passed(self, size: int, is_lost: bool) -> None:
        self._debt = max(0, self._debt - CREDIT_PER_BYTE * size)
        self.is_lost, self._doubtful, self._looked_ahead = is_lost, None, 0
        self.previous, self._put_back = b"", max(0, self._put_back - size)


def _unfinished(size: int, left: int) -> DecodeError:
    return DecodeError(ErrorCode.CUT_SHORT, "", 0, (size, left))
