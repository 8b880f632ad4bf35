"""Tells a connection that began before the capture from one whose handshake is merely out of order."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from wirebook.tools.capture.accounting import Skipped
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.headers import SYN, Headers, Segment
from wirebook.tools.capture.links import Aggregate

MAX_AHEAD = 64
MAX_BYTES_BEFORE = 1 << 20


class Lookahead:
    """Passes packets on, and reads ahead only when asked."""

    def __init__(self, packets: Iterable[Packet]) -> None:
        self._packets = iter(packets)
        self._ahead: deque[Packet] = deque()
        self._error: CaptureError | None = None

    def __iter__(self) -> Iterator[Packet]:
        for packet in self._packets:
            yield packet
            while self._ahead:
                yield self._ahead.popleft()
        if self._error:
            raise self._error

    def has_syn_of(self, segment: Segment) -> bool:
        """Whether the SYN of this segment's own stream is among the next packets."""
        try:
            self._ahead += itertools.islice(self._packets, MAX_AHEAD - len(self._ahead))
        except CaptureError as error:
            self._error = error
        ports = segment.source_port.to_bytes(2) + segment.destination_port.to_bytes(2)
        for packet in self._ahead:
            if ports in packet.data:
                with suppress(Skipped, Aggregate):
                    if (other := Headers().read(packet)) and other.flags & SYN and _opens(other, segment):
                        return True
        return False


def _opens(syn: Segment, segment: Segment) -> bool:
    routes = {(each.hosts, each.source_port, each.destination_port) for each in (syn, segment)}
    return len(routes) == 1 and 0 < (segment.sequence - syn.sequence) % 2**32 <= MAX_BYTES_BEFORE
