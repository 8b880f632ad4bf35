"""Takes over a TCP connection at its first loss, and decides from where each side can be read again."""

import functools
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from wirebook.runtime.envelopes import Prefixed
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import ORIGINS, Message, Origin
from wirebook.runtime.state import State
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import NANOSECONDS
from wirebook.tools.capture.flows import OTHER
from wirebook.tools.capture.reassembly import SEGMENT_COST
from wirebook.tools.traffic.decoder import FlowDecoder
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss
from wirebook.tools.traffic.recovery.search import MAX_LOOKAHEAD, Found, Protocol, Queued, Search, Waiting
from wirebook.tools.traffic.recovery.trial import Start

LIVE_PATIENCE = 5 * NANOSECONDS
"""How long segments wait as evidence in a live capture."""


@dataclass
class _OpenLoss:
    """A loss is reported once it is known how much it takes with it."""

    chunk: Chunk
    gap: Gap
    skipped: int
    is_ambiguous: bool = False
    keep_alive: bool = False
    """The stream's first segment is a single byte, which a keep-alive sends though it is no data."""


@dataclass
class _Side:
    search: Search
    queue: deque[Queued]
    is_reading: bool = True
    """Its bytes go to the decoder."""
    next_frame: int | None = None
    """The offset at which a frame is known to start. While it is reading: where to stop and look again."""
    carried: bytes = b""
    """The start of a frame, taken back from the decoder when the state came into doubt."""
    loss: _OpenLoss | None = None


@dataclass(eq=False)
class Resumer:
    """Chunks wait in one queue, so that the sides keep their order while one of them gathers evidence."""

    protocol: Protocol
    decoder: FlowDecoder
    midstream: bool
    is_live: bool
    queued: int = 0
    """The memory that the queue takes."""
    _queue: deque[Chunk] = field(default_factory=deque)
    _turn: int = 0
    _sides: dict[Origin, _Side] = field(default_factory=dict)
    _searching: Waiting[Found | None] | None = None
    _doubts: list[State] = field(default_factory=list)
    """The states that the connection may be in, if there are several."""

    def __post_init__(self) -> None:
        for origin in ORIGINS:
            queue: deque[Queued] = deque()
            self._sides[origin] = _Side(Search(self.protocol, origin, queue), queue)

    def begin_late(self) -> None:
        """The capture has nothing of this connection's start."""
        self._believe(self.protocol.states.at_late_start)

    def read(self, chunk: Chunk) -> Iterator[ObservedFrame]:
        side = self._sides[chunk.origin]
        if type(chunk.content) is bytes and side.is_reading and side.next_frame is None and not self._queue:
            return self.decoder.read(chunk)
        self._turn += bool(self._queue) and self._queue[-1].origin != chunk.origin
        self._queue.append(chunk)
        side.queue.append(Queued(chunk.content if type(chunk.content) is bytes else None, self._turn))
        self.queued += _cost(chunk)
        return self._drain()

    def _drain(self) -> Iterator[ObservedFrame]:
        while self._queue:
            chunk = self._queue[0]
            side, content = self._sides[chunk.origin], chunk.content
            if isinstance(content, Gap):
                yield from self._lose(side, chunk, content)
            elif not isinstance(content, bytes):
                yield from self._end(side, chunk)
            elif side.is_reading:
                yield from self._pass_on(side, chunk, content)
            elif side.carried:
                self._replace_first(side.carried + content)
                side.carried = b""
            elif (ahead := self._ahead(side, chunk.origin)) or (ahead == 0 and not self._doubts):
                yield from self._go_to_known_frame(side, chunk, content, ahead)
            else:
                self._searching = self._searching or self._start_search(side, chunk, content)
                is_done, found = self._go_on(self._searching)
                if not is_done:
                    return
                self._searching = None
                yield from self._conclude(side, chunk, content, found)

    def _lose(self, side: _Side, chunk: Chunk, gap: Gap) -> Iterator[ObservedFrame]:
        self._replace_first(None)
        origin, decoder, loss = chunk.origin, self.decoder, side.loss
        torn = side.carried + decoder.interrupt(origin)
        is_opening = not decoder.offsets[origin] and not chunk.flow.began_earlier
        if torn and not self._doubts:  # Its length may tell where the next frame starts.
            measure = self.protocol.states.framing(self._states()[0], origin).measure
            if isinstance(prefix := self.protocol.states.envelope, Prefixed):
                measure = functools.partial(prefix.measure, max_size=MAX_FRAME_SIZE)
            with suppress(DecodeError):
                size = measure(torn, 0) if measure else 0
                side.next_frame = decoder.offsets[origin] + size if size else None
        decoder.skip(origin, len(torn) + (gap.size or 0))
        is_known = chunk.flow.is_plain or (self.midstream and gap.size is None)
        if is_known or (side.next_frame or 0) < decoder.offsets[origin] or gap.size is None:
            side.next_frame = decoder.offsets[origin] if is_known else None
        side.is_reading, side.carried = False, b""
        side.search.renew()
        if loss and loss.gap.size and gap.size and loss.gap.offset + loss.gap.size == gap.offset:
            loss.gap = loss.gap._replace(size=loss.gap.size + gap.size)
        else:
            yield from self._report(side)
            side.loss = _OpenLoss(chunk, gap, len(torn))
        if gap.size is not None or not chunk.flow.began_earlier:
            self._doubt(origin, is_opening)

    def _end(self, side: _Side, chunk: Chunk) -> Iterator[ObservedFrame]:
        self._replace_first(None)
        yield from self._report(side, is_unresolved=side.next_frame is None)
        if side.carried:
            yield from self.decoder.read(msgspec.structs.replace(chunk, content=side.carried))
        yield from self.decoder.read(chunk)

    def _pass_on(self, side: _Side, chunk: Chunk, data: bytes) -> Iterator[ObservedFrame]:
        """While the state is in doubt, that is one frame at a time."""
        ahead = self._ahead(side, chunk.origin)
        self._replace_first(data[ahead:] if ahead else None)
        for observed in self.decoder.read(msgspec.structs.replace(chunk, content=data[:ahead])):
            yield observed
            if self._doubts and isinstance(observed.message, Message):
                self._believe(self.protocol.states.after(self._doubts, observed.message))
        side.is_reading = self._ahead(side, chunk.origin) != 0

    def _go_to_known_frame(
        self, side: _Side, chunk: Chunk, data: bytes, ahead: int
    ) -> Iterator[ObservedFrame]:
        if ahead:
            self._skip(side, chunk.origin, data, ahead)
        elif self._may_be_keep_alive(side, chunk, data):
            side.next_frame = None  # so evidence decides
        else:
            yield from self._report(side)
            side.is_reading, side.next_frame = True, None

    def _start_search(self, side: _Side, chunk: Chunk, data: bytes) -> Waiting[Found | None]:
        start = Start.SEGMENT
        if self._may_be_keep_alive(side, chunk, data):
            side.next_frame, start = None, Start.TRUSTED if self.midstream and any(data) else start
        elif side.next_frame is not None:
            start = Start.KNOWN
        elif self.midstream and side.loss and self._is_at_gap(side.loss, chunk.origin):
            start = Start.TRUSTED
        return side.search.in_segment(data, start, self._states())

    def _go_on(self, searching: Waiting[Found | None]) -> tuple[bool, Found | None]:
        """Whether the search is done, and what it found. It waits for more segments only so long."""
        waited = (self._queue[-1].packet.time or 0) - (self._queue[0].packet.time or 0)
        must_decide = self.queued > MAX_LOOKAHEAD or (self.is_live and waited > LIVE_PATIENCE)
        try:
            next(searching)
            while must_decide:
                searching.send(True)
        except StopIteration as done:
            return True, done.value
        return False, None

    def _conclude(
        self, side: _Side, chunk: Chunk, data: bytes, found: Found | None
    ) -> Iterator[ObservedFrame]:
        origin, offset = chunk.origin, self.decoder.offsets[chunk.origin]
        if side.loss:
            side.loss.is_ambiguous |= side.search.was_ambiguous
        if found and found.start:  # The skipped bytes may switch the state, so weigh that again.
            side.next_frame = offset + found.start
            self._skip(side, origin, data, found.start)
        elif found:
            yield from self._report(side)
            self._believe(found.states)
            side.is_reading, side.next_frame = True, offset + found.end if self._doubts else None
        elif side.next_frame is not None and side.search.was_ambiguous and self.midstream:
            self._believe(self._states()[:1])
        elif side.next_frame is not None and not side.search.was_ambiguous and _is_cut_short(side):
            yield from self._report(side)
            side.is_reading, side.next_frame = True, None  # No frame is whole, so the state does not matter.
        else:
            side.loss = side.loss or _OpenLoss(chunk, Gap(offset, 0), 0, side.search.was_ambiguous)
            is_keep_alive = self._may_be_keep_alive(side, chunk, data)
            side.next_frame = offset + 1 if is_keep_alive and self.midstream else None
            self._skip(side, origin, data, len(data))

    def _skip(self, side: _Side, origin: Origin, data: bytes, size: int) -> None:
        size = min(size, len(data))
        self._replace_first(data[size:])
        self.decoder.skip(origin, size)
        assert side.loss
        side.loss.skipped += size
        if side.loss.skipped > side.loss.keep_alive:
            self._doubt(origin)

    def _report(self, side: _Side, is_unresolved: bool = False) -> Iterator[ObservedFrame]:
        loss, side.loss = side.loss, None
        if not loss or (loss.gap.size is None and loss.skipped <= loss.keep_alive):
            return
        remark = ""
        if loss.is_ambiguous and loss.skipped:
            remark = self.protocol.states.advice()
        elif is_unresolved and not self._is_at_gap(loss, loss.chunk.origin) and not self.midstream:
            remark = "there is too little evidence of a frame; if one starts right there, give --midstream"
        yield self.decoder.fault(loss.chunk, Loss(loss.gap, loss.skipped, remark))

    def _may_be_keep_alive(self, side: _Side, chunk: Chunk, data: bytes) -> bool:
        if not side.loss or side.loss.gap.size is not None or side.loss.skipped or chunk.flow.is_plain:
            return False
        side.loss.keep_alive = len(data) == 1
        return side.loss.keep_alive

    def _is_at_gap(self, loss: _OpenLoss, origin: Origin) -> bool:
        return self.decoder.offsets[origin] == loss.gap.offset + (loss.gap.size or 0)

    def _ahead(self, side: _Side, origin: Origin) -> int | None:
        return None if side.next_frame is None else side.next_frame - self.decoder.offsets[origin]

    def _states(self) -> list[State]:
        return self._doubts or [self.decoder.watcher.state]

    def _believe(self, states: list[State]) -> None:
        self._doubts = states if len(states) > 1 else []
        self.decoder.watcher.state = states[0]

    def _doubt(self, origin: Origin, is_opening: bool = False) -> None:
        """Unseen messages of this side may have switched the state, which the other side is read in too."""
        self._believe(self.protocol.states.after_loss(self._states(), origin, is_opening=is_opening))
        other = self._sides[origin := OTHER[origin]]
        if self._doubts and other.is_reading and origin not in self.decoder.broken:
            other.carried = self.decoder.interrupt(origin)
            other.is_reading, other.next_frame = False, self.decoder.offsets[origin]

    def _replace_first(self, rest: bytes | None) -> None:
        """Take the first chunk from the queue, but for any `rest`."""
        chunk = self._queue.popleft()
        own = self._sides[chunk.origin].queue
        turn = own.popleft().turn
        self.queued -= _cost(chunk)
        if rest:
            chunk = msgspec.structs.replace(chunk, content=rest)
            self._queue.appendleft(chunk)
            own.appendleft(Queued(rest, turn))
            self.queued += _cost(chunk)


def _is_cut_short(side: _Side) -> bool:
    return any(each.data is None for each in side.queue)


def _cost(chunk: Chunk) -> int:
    return SEGMENT_COST + (len(chunk.content) if isinstance(chunk.content, bytes) else 0)
