"""The bytes of a stream that belong to no frame."""

import math
from collections.abc import Callable

from wirebook.runtime.errors import DecodeError, counted
from wirebook.runtime.limits import PATIENCE

MAX_KEPT = 256


class Noise(DecodeError):
    """A run of bytes that were skipped. It is reported, and never raised.

    `offset` is where it starts in the stream, and `frame` holds up to 256 of its first bytes. `cause` says
    why the first thing in it that looked like a frame is none. Both may show secrets, so the text does not.
    """

    def __init__(self, offset: int) -> None:
        super().__init__("noise", "", offset)
        self.size = 0
        self.cause: DecodeError | None = None

    @property
    def reason(self) -> str:
        return f"skipped {counted(self.size)}"

    def concealed(self) -> "Noise":
        """Without its bytes and its cause."""
        copy = Noise(self.offset)
        copy.size = self.size
        return copy

    def __str__(self) -> str:
        return f"{self.reason} at byte {self.offset} of the stream"


class Intake:
    """The bytes of a stream that have come, and have been neither read nor skipped."""

    __slots__ = (
        "_awaited",
        "_late_at",
        "_noise",
        "_report_at",
        "data",
        "is_late",
        "offset",
        "on_noise",
        "skipped",
    )

    def __init__(self) -> None:
        self.data = bytearray()
        self.offset = 0
        """Of the first of them, in the stream."""
        self.skipped = 0
        self.on_noise: Callable[[Noise], object] | None = None
        self.is_late = False
        """The bytes at the front have waited too long to become a frame."""
        self._noise: Noise | None = None
        self._report_at = math.inf
        self._awaited, self._late_at = -1, math.inf  # the offset of the front, and when its time is up

    @property
    def has_cause(self) -> bool:
        """Whether the present run of noise has found its cause, and so needs no more errors."""
        return self._noise is not None and self._noise.cause is not None

    def drop(self, size: int) -> None:
        del self.data[:size]
        self.offset += size

    def put_back(self, data: bytes) -> None:
        self.data[:0] = data
        self.offset -= len(data)

    def skip(self, size: int, cause: DecodeError | None = None) -> None:
        noise = self._noise = self._noise or Noise(self.offset)
        if noise.size < MAX_KEPT:
            noise.frame += self.data[: min(size, MAX_KEPT - noise.size)]
        noise.size += size
        noise.cause = noise.cause or cause
        self.skipped += size
        self.drop(size)

    def report(self) -> None:
        """End the run of noise, if there is one."""
        noise, self._noise, self._report_at = self._noise, None, math.inf
        if noise and self.on_noise:
            self.on_noise(noise)

    def tick(self, now: float) -> float:
        """Note the time, and give that of the next tick. Noise that goes on is reported in parts."""
        if now >= self._report_at:
            self.report()
        elif self._noise:
            self._report_at = min(self._report_at, now + PATIENCE)
        if not self.data:
            return self._report_at
        if self._awaited != self.offset:
            self._awaited, self._late_at = self.offset, now + PATIENCE
        elif now >= self._late_at:
            self.is_late, self._late_at = True, now + PATIENCE
            return now
        return min(self._late_at, self._report_at)
