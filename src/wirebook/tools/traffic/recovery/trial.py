"""One guess at where a stream's frames start, and in which state, put to the test."""

import enum
import math
from typing import Any, NamedTuple

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Origin, Unknown
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.net.watcher import Watcher
from wirebook.runtime.state import State
from wirebook.tools.traffic.recovery.evidence import BYTE, Evidence

ENOUGH = 32
"""The evidence that will do when no more bytes are to be had."""
SURE = 192, 56, 36
"""The evidence that will do at once: for any frames, for those that end where a segment does, and for those
that also start with one."""
FIRST = 20
"""What the first frame needs by itself. A payload that ends in `c0 00` looks like an MQTT ping, and all the
real frames after it would vouch for that."""

MAX_INNER_FRAME = 64 * 1024
"""The greatest first frame that is looked for inside a segment."""


class Start(enum.Enum):
    """What speaks for the place, before any frame is read."""

    INSIDE_SEGMENT = enum.auto()
    SEGMENT = enum.auto()
    """Most senders start a segment with a frame."""
    TRUSTED = enum.auto()
    """The user says so. One frame that decodes will do."""
    KNOWN = enum.auto()
    """Only the state is in question."""


class FirstFrame(NamedTuple):
    """The frame from which to read on. `start` and `end` count from the trial's place."""

    start: int
    end: int
    cls: type | None
    """None if it is no message of the description."""
    message: object = None
    """Only where variables may change its fields."""


class Trial:
    """Reads on from one place, a segment at a time, and adds up the evidence."""

    def __init__(self, watcher: Watcher[Any, Any], origin: Origin, start: Start, scale: Evidence) -> None:
        self._watcher, self._origin, self._start, self._scale = watcher, origin, start, scale
        self.evidence: float = 0 if start is Start.INSIDE_SEGMENT else BYTE
        self.is_refuted = False
        self.first: FirstFrame | None = None
        self.state: State = watcher.state
        """Before the first frame."""
        self.examined = 0
        """How many bytes the codec has had to look at."""
        self._decoded = 0  # the bytes of the frames so far
        self._fed = 0
        self._cuts = 0  # segment edges inside the unfinished frame

    @property
    def present_state(self) -> State:
        return self._watcher.state

    def feed(self, segment: bytes) -> None:
        watcher = self._watcher
        self._fed += len(segment)
        for seen in watcher.feed(self._origin, segment):
            start, end = self._decoded, self._fed - watcher.buffered(self._origin)
            is_message = not isinstance(seen.message, Exception | Unknown)
            edge = 0.0
            if end == self._fed:  # In a frame that is cut into many segments, that may well be chance.
                edge = min(BYTE, math.log2((end - start) / self._cuts)) if self._cuts else BYTE
            evidence = self._scale.of(seen) + edge
            self.evidence += evidence
            self.examined += seen.message.offset if isinstance(seen.message, DecodeError) else end - start
            self._decoded, self._cuts = end, 0
            if isinstance(seen.message, StreamError | Noise) or (
                not is_message and self._breaks(start, evidence)
            ):
                self.is_refuted = not (self._start is Start.KNOWN and self.first)
                return
            if self.first:
                continue
            # The end of a payload is often the end of a segment too, so that does not speak for its start.
            own = self.evidence - edge * (self._start is Start.INSIDE_SEGMENT)
            if own >= FIRST or self._start in (Start.TRUSTED, Start.KNOWN):
                message = seen.message if is_message and seen.state.space.variables else None
                self.first = FirstFrame(start, end, type(seen.message) if is_message else None, message)
            else:
                self.state = self.present_state
        self._cuts += self._decoded < self._fed
        if self._start is Start.INSIDE_SEGMENT and not self._decoded and self._fed > MAX_INNER_FRAME:
            self.is_refuted = True

    def _breaks(self, start: int, evidence: float) -> bool:
        """Whether this frame, which is no message, ends the trial. After strong ones it may be real."""
        if self._start is Start.KNOWN:
            return False
        return (evidence <= 0 and self.evidence < SURE[1]) or not (start or self._start is Start.SEGMENT)

    def is_proven(self, is_final: bool) -> bool:
        """`is_final` says that no more bytes are to be had."""
        if not self.first:
            return False
        if self._start is Start.TRUSTED or (self._start is Start.KNOWN and (is_final or self.first.cls)):
            return True
        if is_final:  # A long frame that never ends is what the bytes after a false one often look like.
            return self.evidence >= (ENOUGH if self._cuts <= 1 else SURE[1])
        edges = 0 if self._decoded < self._fed else 1 if self._start is Start.INSIDE_SEGMENT else 2
        return self.evidence >= SURE[edges]
