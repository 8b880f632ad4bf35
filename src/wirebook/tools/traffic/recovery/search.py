"""Looks for the first frame in a segment, with the segments after it as evidence."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeVar

from wirebook.runtime.envelopes import Prefixed
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Origin
from wirebook.runtime.net.transform import Transform, TransformFactory
from wirebook.runtime.state import State
from wirebook.tools.capture.flows import OTHER
from wirebook.tools.traffic.recovery.evidence import BYTE, Evidence
from wirebook.tools.traffic.recovery.trial import MAX_INNER_FRAME, Start, Trial
from wirebook.tools.traffic.state import States

MAX_LOOKAHEAD = 1024 * 1024
"""The memory for a connection's segments that wait as evidence."""

# Work is counted in steps of about 10 ns, so that a stream with no frames in it costs linear time.
BUDGET = 16_000_000
"""For each loss: enough to try every place in 100 KB. Then segments are mostly tried at their start alone."""
_EARNED_BY_BYTE, _EARNED_BY_SEGMENT = 50, 2000
_FOR_PLACE, _FOR_FEED, _FOR_DECODED_BYTE = 200, 500, 5
_HEAD = 64  # bytes in which a frame's length and id are expected

T = TypeVar("T")
Waiting: TypeAlias = Generator[None, bool | None, T]
"""Yields when it needs more segments, and is sent True if it must decide without."""


class Queued(NamedTuple):
    """What has come from one side, and is not yet read."""

    data: bytes | None
    """None for a gap, or the end."""
    turn: int
    """Goes up whenever the other side has sent something in between."""


class Found(NamedTuple):
    """The place of a frame, counted from the start of the segment that was searched."""

    start: int
    end: int
    states: list[State]
    """Those that fit best. The frame is the same message in all of them."""


@dataclass(frozen=True)
class Protocol:
    """What a search needs to know, and all of a capture's searches share."""

    states: States
    evidence: Evidence
    transform: TransformFactory


class Search:
    """For one side. Its `queue` may grow while the search waits."""

    def __init__(self, protocol: Protocol, origin: Origin, queue: Sequence[Queued]) -> None:
        self._protocol, self._origin, self._queue = protocol, origin, queue
        self._budget = BUDGET
        self.was_ambiguous = False
        """The latest segment has frames, but they would be other messages in other states."""

    def renew(self) -> None:
        self._budget = BUDGET

    def in_segment(self, data: bytes, start: Start, states: list[State]) -> Waiting[Found | None]:
        """`data` is what is first in the queue. `start` holds for its first byte."""
        self._budget = min(BUDGET, self._budget + _EARNED_BY_SEGMENT + _EARNED_BY_BYTE * len(data))
        self.was_ambiguous = False
        if start is Start.KNOWN:
            return (yield from self._try(data, 0, start, states))
        if start is Start.TRUSTED and (found := (yield from self._try(data, 0, start, states))):
            return found
        likely = [state for state in states if self._may_start(data, 0, state) and self._budget > -BUDGET]
        if likely and (found := (yield from self._try(data, 0, Start.SEGMENT, likely))):
            return found
        for at in range(1, len(data)):
            if self._budget < 0:
                break
            self._budget -= _FOR_PLACE * len(states)
            likely = [state for state in states if self._may_start(data, at, state)]
            if likely and (found := (yield from self._try(data, at, Start.INSIDE_SEGMENT, likely))):
                return found
        return None

    def _may_start(self, data: bytes, at: int, state: State) -> bool:
        """A quick look at the length and the id, which rules out most places."""
        framing, head = self._protocol.states.framing(state, self._origin), data[at : at + _HEAD]
        if isinstance(prefix := self._protocol.states.envelope, Prefixed):
            size = int.from_bytes(head[: prefix.size], prefix.order)
            return size <= min(MAX_INNER_FRAME if at else MAX_LOOKAHEAD, framing.max_size)
        try:
            size = framing.measure(head, 0) if framing.measure else 0
        except DecodeError:
            return False
        if size > min(MAX_INNER_FRAME if at else MAX_LOOKAHEAD, framing.max_size):
            return False
        may_be_unknown = not at and size <= len(data)
        if may_be_unknown or not framing.read_id or self._protocol.transform is not Transform:
            return True
        try:
            return bool(framing.candidates(framing.read_id(head[: size or None])))
        except DecodeError:
            return not 0 < size <= len(head)  # the id may lie further on

    def _try(self, data: bytes, at: int, start: Start, states: list[State]) -> Waiting[Found | None]:
        protocol = self._protocol
        everyone = trials = [
            Trial(protocol.states.watcher(state, protocol.transform), self._origin, start, protocol.evidence)
            for state in states
        ]
        segment, index = Queued(data[at:], self._queue[0].turn), 0
        # A state that the other side may have switched meanwhile is not ruled out by later frames.
        excused: list[Trial] = []
        while True:
            is_final = segment.data is None
            if segment.data is not None and not (trials := self._feed(trials, segment.data)):
                return None
            if proven := [trial for trial in trials if trial.is_proven(is_final)]:
                rivals = sorted({*excused, *_as_good(trials, proven)}, key=everyone.index)
                rivals = [
                    trial for trial in rivals if protocol.states.is_assumed(trial.state, self._origin)
                ] or rivals
                if (first := rivals[0].first) and all(trial.first == first for trial in rivals):
                    fitting = list(dict.fromkeys(trial.state for trial in rivals))
                    return Found(at + first.start, at + first.end, fitting)
                readings = [trial.first for trial in excused if trial.first]
                if is_final or any(each != readings[0] for each in readings):
                    self.was_ambiguous = True
                    return None
            if is_final:
                return None
            turn, index = segment.turn, index + 1
            segment = yield from self._segment(index)
            if segment.turn != turn and (leaders := [trial for trial in trials if trial.first]):
                excused += [t for t in _as_good(trials, leaders) if t not in excused and self._may_switch(t)]

    def _may_switch(self, trial: Trial) -> bool:
        return len(self._protocol.states.after_loss([trial.present_state], OTHER[self._origin])) > 1

    def _feed(self, trials: list[Trial], segment: bytes) -> list[Trial]:
        for trial in trials:
            before = trial.examined
            trial.feed(segment)
            self._budget -= _FOR_FEED + len(segment) // 8 + _FOR_DECODED_BYTE * (trial.examined - before)
        return [trial for trial in trials if not trial.is_refuted]

    def _segment(self, index: int) -> Waiting[Queued]:
        """With no data if there is no time to wait for it."""
        while index >= len(self._queue):
            must_decide = yield
            if must_decide:
                return Queued(None, self._queue[-1].turn)
        return self._queue[index]


def _as_good(trials: list[Trial], leaders: list[Trial]) -> list[Trial]:
    """Those that the best of the leaders does not clearly beat."""
    best = max(trial.evidence for trial in leaders)
    return [trial for trial in trials if trial.evidence > best - BYTE]
