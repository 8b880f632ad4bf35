"""One TCP connection's segments, put back in the order in which they were sent."""

import enum
import heapq
from collections.abc import Iterator
from typing import NamedTuple

from wirebook.runtime.message import Origin
from wirebook.tools.capture.accounting import Unreadable, Unrelated
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import NANOSECONDS, Packet
from wirebook.tools.capture.flows import Flow
from wirebook.tools.capture.headers import ACK, FIN, RST, SYN, Segment

MAX_BEFORE_START = 64
"""How many segments may come before their SYN, in a connection that began in the capture."""
MAX_BEHIND_HOLE = 256
"""How many segments wait for bytes that the peer has acknowledged. Those will not be sent again, but the
capture may have them out of order."""
MAX_PACKETS_SINCE_HOLE = 4096
"""How many packets of any connection they wait for."""
LIVE_PATIENCE = 5 * NANOSECONDS
"""How long they wait in a live capture."""
LIVE_RESEND_PATIENCE = 60 * NANOSECONDS
"""How long, in a live capture, segments wait for bytes that may still be sent again."""
SEGMENT_COST = 500
"""Roughly what Python needs to hold a segment, beside its bytes."""

_WRAP, _HALF = 1 << 32, 1 << 31
_CONTROL = SYN | FIN | RST
_MAX_WINDOW = 1 << 30  # RFC 7323, section 2.3
_NEAR = 1 << 20


class Coupling(enum.Enum):
    """How much reading one side depends on the other."""

    NONE = enum.auto()
    PHASES = enum.auto()
    """A segment waits for all that its sender had received, which may have changed the phase."""
    TRANSFORM = enum.auto()
    """The same; and since nothing can be read after a gap, it waits as long as it can."""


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
        self.acknowledged = 0  # as far as the peer says that it has received
        self.is_over = False
        self.began_earlier = False  # so offset 0 is only the first byte seen
        self.latest: Packet | None = None  # the last in the file of those given out since a gap
        self.witness: Packet | None = None  # first showed the present hole
        self.cut: Packet | None = None  # was cut off at the present hole
        self.last_gap = range(0)
        self.earlier: tuple[int, int] | None = None  # `start` and `sent` of the last to use these ports

    def locate(self, sequence: int) -> int:
        """The offset with this sequence number that lies nearest to the present one."""
        assert self.start is not None
        return self.offset + (sequence - self.start - self.offset + _HALF) % _WRAP - _HALF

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
    """Bytes come out once and in order, with a Gap wherever some are missing for good.

    `is_live` says that someone waits for the output, so holes are given up sooner.
    """

    def __init__(self, flow: Flow, coupling: Coupling, is_live: bool) -> None:
        self.flow, self._coupling, self._is_live = flow, coupling, is_live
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
            if side.start is None and side.peer.began_earlier:
                return not (segment.flags & ACK and segment.acknowledged == side.peer.start)
            if side.start is None:
                return any((early.sequence - segment.sequence) % _WRAP > _MAX_WINDOW for early in side.early)
            answers_again = segment.flags & ACK and segment.acknowledged == side.peer.start and not side.sent
            return side.start != (segment.sequence + 1) % _WRAP and not answers_again
        if self.is_over and segment.size and side.start is not None and not segment.flags & RST:
            last = side.sent + _MAX_WINDOW if side.end is None else side.end
            return not -1 <= side.locate(segment.sequence) <= last
        return False

    def add(self, side: Direction, segment: Segment) -> list[Chunk]:
        """What the segment lets out. Raises Skipped."""
        if (
            side.start is not None
            and segment.sequence == (side.start + side.offset) % _WRAP
            and side.sent == side.offset
            and not (segment.flags & _CONTROL or side.is_over or self.cost)
            and segment.size == len(segment.payload)
            and (self._note_receipt(side, segment) <= side.peer.offset or self._coupling is Coupling.NONE)
        ):
            # Nearly every segment is simply the next one.
            side.sent = side.offset = side.offset + segment.size
            return [Chunk(segment.packet, self.flow, side.origin, segment.payload)] if segment.size else []
        if side.is_late(segment):
            raise Unrelated("are left over from an earlier connection between the same ports")
        if segment.flags & RST:
            self.is_reset = True
            if segment.flags & ACK and side.start is not None:  # an abort, which tells how much was sent
                sent = side.locate(segment.sequence)
                side.note_sent(sent if sent <= side.sent + _NEAR else 0, segment.packet)
            return []
        chunks = []
        if segment.flags & SYN:
            self._open(side, segment)
        elif side.start is None and segment.size and self.flow.began_earlier and not side.is_over:
            chunks.append(self._join_late(side, segment))
        elif side.start is not None and segment.size:
            _check_in_time(side, segment)
        self._hold(side, segment)
        if len(side.early) > MAX_BEFORE_START:
            chunks += self._join_early(side)
        return [*chunks, *self._release(segment.packet), *self.skip_overdue(segment.packet)]

    def skip_overdue(self, now: Packet) -> list[Chunk]:
        """Give up the holes that have been waited for long enough."""
        chunks = []
        while self.cost and self._is_overdue(now):
            chunks += self._skip_hole(now)
        return chunks

    def give_up(self, packet: Packet) -> list[Chunk]:
        """Stop waiting for what is missing."""
        chunks = [*self._join_early(self.client), *self._join_early(self.server), *self._release(packet)]
        while self.client.held or self.server.held:
            chunks += self._skip_hole(packet)
        return chunks

    def finish(self, packet: Packet) -> list[Chunk]:
        """No more segments will come."""
        chunks = self.give_up(packet)
        for side in (self.client, self.server):
            end = side.sent if side.end is None else side.end
            # A lone sequence number may be that of a FIN.
            if not side.is_over and end - side.offset > (side.end is None and not side.cut):
                chunks.append(self._gap(side, end, side.witness or packet))
            if not side.is_over:
                chunks.append(Chunk(packet, self.flow, side.origin, None))
        for side in (self.client, self.server):
            del side.peer, side.connection  # so that the memory is freed now, and not by a rare collection
        return chunks

    def _open(self, side: Direction, syn: Segment) -> None:
        side.start = (syn.sequence + 1) % _WRAP
        if syn.flags & ACK:
            if side.peer.start is None:
                side.peer.start = syn.acknowledged
            self._acknowledges = side.peer.start == syn.acknowledged
        self._place_early()

    def _join_late(self, side: Direction, first: Segment) -> Chunk:
        side.start, side.end, side.began_earlier = first.sequence, None, True
        self._place_early()
        return Chunk(first.packet, self.flow, side.origin, Gap(0, None))

    def _join_early(self, side: Direction) -> list[Chunk]:
        """Stop waiting for this side's SYN."""
        if not (early := [segment for segment in side.early if segment.size]):
            self.cost -= sum(map(_cost, side.early))
            side.early = []
            return []
        lowest = early[0].sequence - _HALF
        return [self._join_late(side, min(early, key=lambda each: (each.sequence - lowest) % _WRAP))]

    def _place_early(self) -> None:
        started = [side for side in (self.client, self.server) if side.start is not None and side.early]
        waiting = [(side, segment) for side in started for segment in side.early]
        for side in started:
            side.early, side.sent = [], 0
        for side, segment in waiting:
            self.cost -= _cost(segment)
            self._hold(side, segment)

    def _note_receipt(self, side: Direction, segment: Segment) -> int:
        """Note how many of the peer's bytes the sender had received, and say so."""
        peer = side.peer
        if not (segment.flags & ACK and segment.acknowledged) or peer.start is None:
            return peer.sent
        if self._acknowledges and segment.acknowledged == (peer.start + peer.sent) % _WRAP:  # as is usual
            if peer.sent > peer.acknowledged:
                peer.acknowledged = peer.sent
            return peer.sent
        received = peer.locate(segment.acknowledged)
        if not self._acknowledges:  # With no handshake to test them on, believe them once one fits.
            self._acknowledges = peer.began_earlier and 0 < received <= peer.sent
        if not self._acknowledges or received > peer.sent + _MAX_WINDOW:
            return peer.sent
        if received > peer.acknowledged:
            peer.acknowledged = received
            peer.note_sent(received, segment.packet)
        return received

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
        if segment.flags & FIN and offset + segment.size >= side.offset:
            side.end = offset + segment.size
        side.note_sent(offset + segment.size, segment.packet)
        if segment.size and offset + segment.size > side.offset and not side.is_over:
            heapq.heappush(side.held, _Held(offset, segment.packet.number, needs, segment))
            self.cost += _cost(segment)

    def _release(self, packet: Packet) -> Iterator[Chunk]:
        while side := self._next_side():
            offset, number, _, segment = heapq.heappop(side.held)
            self.cost -= _cost(segment)
            if data := segment.payload[side.offset - offset :]:
                side.offset += len(data)
                side.cut = None
                if not side.latest or side.latest.number < number:
                    side.latest = segment.packet
                yield Chunk(side.latest, self.flow, side.origin, data)
            if offset + segment.size > side.offset:
                side.cut = segment.packet
        for side in (self.client, self.server):
            if not side.held:
                side.latest = None
            if side.offset == side.end and side.start is not None and not side.is_over:
                self.cost -= sum(_cost(held.segment) for held in side.held)
                side.held, side.is_over = [], True
                yield Chunk(packet, self.flow, side.origin, None)

    def _next_side(self) -> Direction | None:
        ready = [side for side in (self.client, self.server) if side.is_ready]
        free = [side for side in ready if not self._must_wait(side)]
        if free:
            return min(free, key=lambda side: side.held[0].number)
        # If each waits for the other, the later is a resend, which acknowledges more than the original did.
        return max(ready, key=lambda side: side.held[0].number) if len(ready) == 2 else None

    def _must_wait(self, side: Direction) -> bool:
        """Whether this side's next segment answers bytes of the peer's that have not come out yet."""
        peer, (offset, _, needs, segment) = side.peer, side.held[0]
        # A FIN takes a sequence number too, so a closed side is always acknowledged one byte too far.
        is_complete = peer.is_over or (peer.start is not None and peer.offset == peer.end)
        # Uncoupled sides wait only so that an answer is not shown before its captured request.
        matters = self._coupling is not Coupling.NONE or bool(peer.held and peer.held[0].offset < needs)
        return matters and needs > peer.offset and not is_complete and offset + segment.size > side.offset

    def _first_hole(self) -> tuple[Direction, int, Packet]:
        """The hole waited for longest: its side, where it ends, and the packet that shows it."""
        waiting = (side for side in (self.client, self.server) if side.held)
        side = min(waiting, key=lambda side: side.held[0].number)
        first = side.held[0]
        if not side.is_ready:
            return side, first.offset, first.segment.packet
        peer = side.peer  # which it waits for
        # With phases, the rest of the hole must come later: what is lost there may switch the phase.
        if peer.held and (self._coupling is not Coupling.PHASES or peer.held[0].offset <= first.needs):
            return peer, peer.held[0].offset, peer.held[0].segment.packet
        end = peer.end if peer.end is not None and peer.offset < peer.end < first.needs else first.needs
        return peer, end, first.segment.packet

    def _is_overdue(self, now: Packet) -> bool:
        waiting = len(self.client.held) + len(self.server.held)
        awaits_syn = any(side.start is None and side.sent for side in (self.client, self.server))
        if not waiting or awaits_syn or self._coupling is Coupling.TRANSFORM:
            return False
        side, end, since = self._first_hole()
        waited = (now.time or 0) - (since.time or 0) if self._is_live else 0
        if side.acknowledged >= end and side.held:
            is_old = now.number - since.number > MAX_PACKETS_SINCE_HOLE
            return is_old or waiting > MAX_BEHIND_HOLE or waited > LIVE_PATIENCE
        return waited > LIVE_RESEND_PATIENCE

    def _skip_hole(self, packet: Packet) -> list[Chunk]:
        return [self._gap(*self._first_hole()), *self._release(packet)]

    def _gap(self, side: Direction, end: int, witness: Packet) -> Chunk:
        gap = Gap(side.offset, end - side.offset, is_cut=bool(side.cut))
        chunk = Chunk(side.cut or witness, self.flow, side.origin, gap)
        side.last_gap = range(side.offset, end)
        side.offset, side.cut, side.latest = end, None, None
        return chunk


def _check_in_time(side: Direction, segment: Segment) -> None:
    """Raises Skipped for a segment that is no mere resend, though reading has passed its place."""
    offset = side.locate(segment.sequence)
    if offset < -_NEAR and not (side.began_earlier and offset > -_NEAR * 16):
        raise Unreadable("belong to a second connection between the same ports, whose start is missing")
    if side.began_earlier and offset < 0 and offset + segment.size <= 0 and segment.size > 1:
        raise Unreadable("have bytes from before the first that was seen of their stream")
    if offset in side.last_gap and offset + segment.size <= side.offset:
        raise Unrelated("came after their bytes were given up as a gap")


def _cost(segment: Segment) -> int:
    return SEGMENT_COST + 2 * len(segment.packet.data) + len(segment.payload)
