"""One TCP connection's segments, put back in the order in which they were sent."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from wirebook.runtime.errors import counted
from wirebook.runtime.message import Origin
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.flows import Flow
from wirebook.tools.capture.headers import ACK, FIN, RST, SYN, Segment

MAX_BEFORE_START = 64
"""How many segments may come before their SYN."""
SEGMENT_COST = 500
"""Roughly what Python needs to hold a segment, beside its bytes."""

_WRAP = 1 << 32
_MAX_WINDOW = 1 << 30  # RFC 7323, section 2.3
_NEAR = 1 << 20


class Chunk(msgspec.Struct, gc=False):
    """What comes next from one side: bytes, a loss that ends it, or None for its end."""

    packet: Packet
    flow: Flow
    origin: Origin
    content: bytes | CaptureError | None


class _Held(NamedTuple):
    offset: int
    number: int
    needs: int
    """How many bytes of the other side's its sender had seen."""
    segment: Segment


class Direction:
    """What one side sends. Offsets count from its first byte, and unlike sequence numbers never wrap."""

    peer: "Direction"

    def __init__(self, connection: "TcpConnection", origin: Origin) -> None:
        self.connection, self.origin = connection, origin
        self.start: int | None = None  # the sequence number of offset 0
        self.offset = 0  # of the next byte to give out
        self.sent = 0  # as far as any packet shows
        self.end: int | None = None  # where the FIN stands
        self.held: list[_Held] = []
        self.early: list[Segment] = []  # came before the start was known
        self.is_over = False
        self.witness: Packet | None = None  # first showed the present hole
        self.cut: Packet | None = None  # was cut off at the present hole
        self.stray: Packet | None = None  # has bytes from before the start
        self.earlier: tuple[int, int] | None = None  # `start` and `sent` of the last to use these ports

    def locate(self, sequence: int) -> int:
        """The offset with this sequence number that lies nearest to the present one."""
        assert self.start is not None
        return self.offset + (sequence - self.start - self.offset + _WRAP // 2) % _WRAP - _WRAP // 2

    def note_sent(self, offset: int, packet: Packet) -> None:
        if offset > self.sent:
            if self.sent <= self.offset:
                self.witness = packet
            self.sent = offset

    def is_late(self, segment: Segment) -> bool:
        """Whether the segment is left over from the earlier connection, and far from this one's numbers."""
        if not self.earlier or segment.flags & SYN:
            return False
        start, sent = self.earlier
        is_near = self.start is not None and -1 <= self.locate(segment.sequence) <= self.sent + _NEAR
        return (segment.sequence - start) % _WRAP <= sent + 1 and not is_near

    @property
    def is_ready(self) -> bool:
        return bool(self.held) and self.held[0].offset <= self.offset


class TcpConnection:
    """Bytes come out once, in order, and never from beyond a hole.

    If the sides are `coupled`, by a transform or by phases, a segment also waits for all that its sender
    had received, since it may not be readable without. `midstream` takes the first byte seen for the start.
    """

    def __init__(self, flow: Flow, coupled: bool, midstream: bool) -> None:
        self.flow, self._coupled, self._midstream = flow, coupled, midstream
        self.client, self.server = Direction(self, "client"), Direction(self, "server")
        self.client.peer, self.server.peer = self.server, self.client
        self.cost = 0
        """The memory that waiting segments take."""
        self.is_reset = False
        self._acknowledges = False  # made-up captures often leave these numbers out

    @property
    def is_over(self) -> bool:
        return self.is_reset or (self.client.end is not None and self.server.end is not None)

    def is_foreign(self, side: Direction, segment: Segment) -> bool:
        """Whether the segment belongs to a later connection between the same ports."""
        if segment.flags & SYN:
            if self.is_over and not segment.flags & ACK:
                return True
            if side.start is None:
                return any((early.sequence - segment.sequence) % _WRAP > _MAX_WINDOW for early in side.early)
            answers_again = segment.flags & ACK and segment.acknowledged == side.peer.start and not side.sent
            return side.start != (segment.sequence + 1) % _WRAP and not answers_again
        if self.is_over and segment.size and side.start is not None and not segment.flags & RST:
            last = side.sent + _MAX_WINDOW if side.end is None else side.end
            return not -1 <= side.locate(segment.sequence) <= last
        return False

    def add(self, side: Direction, segment: Segment) -> list[Chunk]:
        if (
            side.start is not None
            and segment.sequence == (side.start + side.offset) % _WRAP
            and side.sent == side.offset
            and not (segment.flags & (SYN | FIN | RST) or side.is_over or self.cost)
            and segment.size == len(segment.payload)
            and self._note_receipt(side, segment) <= side.peer.offset
        ):
            # Nearly every segment is simply the next one.
            side.sent = side.offset = side.offset + segment.size
            return [Chunk(segment.packet, self.flow, side.origin, segment.payload)] if segment.size else []
        if side.is_late(segment):
            return []
        if segment.flags & RST:
            self.is_reset = True
            if segment.flags & ACK and side.start is not None:  # an abort, which tells how much was sent
                sent = side.locate(segment.sequence)
                side.note_sent(sent if sent <= side.sent + _NEAR else 0, segment.packet)
            return []
        if segment.flags & SYN:
            self._open(side, segment)
        elif side.start is None and self._midstream and segment.size:
            side.start = segment.sequence
        self._hold(side, segment)
        chunks = list(self._release(segment.packet))
        if len(side.early) > MAX_BEFORE_START:
            chunks += self._stop(side, segment.packet)
        return chunks

    def give_up(self, packet: Packet) -> list[Chunk]:
        """Stop waiting for what is missing."""
        waiting = [side for side in (self.client, self.server) if side.held or side.early]
        return [chunk for side in waiting for chunk in self._stop(side, packet)]

    def finish(self, packet: Packet) -> list[Chunk]:
        """No more segments will come."""
        chunks = [chunk for side in (self.client, self.server) for chunk in self._stop(side, packet)]
        for side in (self.client, self.server):
            del side.peer, side.connection  # so that the memory is freed now, and not by a rare collection
        return chunks

    def _open(self, side: Direction, syn: Segment) -> None:
        side.start = (syn.sequence + 1) % _WRAP
        if syn.flags & ACK:
            if side.peer.start is None:
                side.peer.start = syn.acknowledged
            self._acknowledges = side.peer.start == syn.acknowledged
        started = [each for each in (side, side.peer) if each.start is not None and each.early]
        waiting = [(each, segment) for each in started for segment in each.early]
        for each in started:
            each.early, each.sent = [], 0
        for each, segment in waiting:
            self.cost -= _cost(segment)
            self._hold(each, segment)

    def _note_receipt(self, side: Direction, segment: Segment) -> int:
        """Note what the sender had received, and say how much of that must come out before this segment."""
        peer = side.peer
        received = peer.sent
        if self._acknowledges and segment.flags & ACK and segment.acknowledged:
            received = peer.locate(segment.acknowledged)
            if received > peer.sent + _MAX_WINDOW:
                received = peer.sent
            elif received > peer.sent:
                peer.note_sent(received, segment.packet)
        return received if self._coupled else 0

    def _hold(self, side: Direction, segment: Segment) -> None:
        needs = self._note_receipt(side, segment)
        if side.start is None:
            if segment.flags & FIN:
                side.end = 0
            if (segment.size or segment.flags & FIN) and not side.is_over:
                side.early.append(segment)
                side.sent += segment.size
                self.cost += _cost(segment)
            return
        offset = side.locate(segment.sequence + bool(segment.flags & SYN))
        if offset > side.sent + _MAX_WINDOW and not segment.size:
            return
        if offset < -_NEAR and segment.size:
            side.stray = side.stray or segment.packet
        if segment.flags & FIN and offset + segment.size >= side.offset:
            side.end = offset + segment.size
        side.note_sent(offset + segment.size, segment.packet)
        if segment.size and offset + segment.size > side.offset and not side.is_over:
            heapq.heappush(side.held, _Held(offset, segment.packet.number, needs, segment))
            self.cost += _cost(segment)

    def _release(self, packet: Packet) -> Iterator[Chunk]:
        while side := self._next_side():
            offset, _, _, segment = heapq.heappop(side.held)
            self.cost -= _cost(segment)
            if data := segment.payload[side.offset - offset :]:
                side.offset += len(data)
                side.cut = None
                yield Chunk(packet, self.flow, side.origin, data)
            if offset + segment.size > side.offset:
                side.cut = segment.packet
        for side in (self.client, self.server):
            if side.offset == side.end and side.start is not None and not side.is_over:
                self._drop(side)
                yield Chunk(packet, self.flow, side.origin, None)

    def _next_side(self) -> Direction | None:
        ready = [side for side in (self.client, self.server) if side.is_ready]
        free = [side for side in ready if not _must_wait(side)]
        if free:
            return min(free, key=lambda side: side.held[0].number)
        # If each waits for the other, the later is a resend, which acknowledges more than the original did.
        return max(ready, key=lambda side: side.held[0].number) if len(ready) == 2 else None

    def _stop(self, side: Direction, packet: Packet) -> list[Chunk]:
        if side.is_over:
            return []
        loss = _loss(side)
        self._drop(side)
        if loss:
            return [Chunk(loss[0], self.flow, side.origin, CaptureError(loss[1]))]
        return [Chunk(packet, self.flow, side.origin, None)]

    def _drop(self, side: Direction) -> None:
        self.cost -= sum(map(_cost, side.early + [held.segment for held in side.held]))
        side.held, side.early, side.is_over = [], [], True


def _cost(segment: Segment) -> int:
    return SEGMENT_COST + 2 * len(segment.packet.data) + len(segment.payload)


def _must_wait(side: Direction) -> bool:
    peer, (offset, _, needs, segment) = side.peer, side.held[0]
    # A FIN takes a sequence number too, so a closed side is always acknowledged one byte too far.
    is_complete = peer.start is not None and peer.offset == peer.end
    return needs > peer.offset and not is_complete and offset + segment.size > side.offset


def _loss(side: Direction) -> tuple[Packet, str] | None:
    """Why the rest of this side cannot be given out, and the packet that shows it."""
    if side.start is None:
        packets = [segment.packet for segment in side.early if segment.size]
        reason = "the capture misses the start of this stream; if a frame starts here, use --midstream"
        return (packets[0], reason) if packets else None
    place = f"at byte {side.offset} of the stream"
    if side.is_ready:
        reason = f"what follows {place} depends on bytes of the {side.peer.origin}'s that the capture misses"
        return side.held[0].segment.packet, reason
    if side.cut:
        return side.cut, f"the packet is cut off {place}: capture with a greater snap length"
    if side.held:
        missing = side.held[0].offset - side.offset
        return side.held[0].segment.packet, f"the capture misses {counted(missing)} {place}"
    missing = (side.sent if side.end is None else side.end) - side.offset
    if side.witness and missing > (side.end is None):  # a lone number may be that of a FIN
        return side.witness, f"the capture misses {counted(missing)} {place}"
    if side.stray:
        return side.stray, "the capture misses the start of another connection between the same ports"
    return None
