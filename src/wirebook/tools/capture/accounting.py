"""What became of each packet of a capture."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from wirebook.runtime.errors import counted
from wirebook.tools.capture.files import Packet

MAX_DETAILS = 4096
"""How many ports or types one reason counts apart."""
SHOWN_DETAILS = 5

NO_TRANSPORT = "hold neither TCP nor UDP"
UNKNOWN = "hold a protocol that Wirebook does not open"
ENCRYPTED = "are encrypted"
DAMAGED = "have a damaged header"
COPY = "are copies, seen at a second place"


class Skipped(Exception):
    """Raised for a packet that is not read. `reason` finishes the sentence "These packets …".

    `detail`, such as `ARP`, is one of many values under the same reason.
    """

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


class Unrelated(Skipped):
    """The packet cannot add to the protocol's traffic, so nothing is missed."""


class Unreadable(Skipped):
    """The packet may hold the protocol's traffic."""


@dataclass
class _Count:
    first: int
    is_unreadable: bool
    packets: int = 0
    details: Counter[str] = field(default_factory=Counter)


class PacketAccount:
    """Every packet is either read, or counted under one reason."""

    def __init__(self) -> None:
        self.total = 0
        self.late_starts = 0
        """TCP connections that began before the capture."""
        self._counts: dict[str, _Count] = {}

    def skip(self, packet: Packet, why: Skipped) -> bool:
        """Count the packet, and say whether it is the first with this reason."""
        is_first = why.reason not in self._counts
        if is_first:
            self._counts[why.reason] = _Count(packet.number, isinstance(why, Unreadable))
        count = self._counts[why.reason]
        count.packets += packet.weight
        if why.detail and (why.detail in count.details or len(count.details) < MAX_DETAILS):
            count.details[why.detail] += packet.weight
        return is_first

    @property
    def skipped(self) -> dict[str, int]:
        """How many packets were not read, by reason."""
        return {reason: count.packets for reason, count in self._counts.items()}

    @property
    def read(self) -> int:
        return self.total - sum(self.skipped.values())

    def lines(self) -> Iterator[str]:
        late = f"; {counted(self.late_starts, 'connection')} began before the capture"
        yield f"packets read:     {self.read} of {self.total}{late * bool(self.late_starts)}"
        for reason, count in sorted(self._counts.items(), key=lambda item: -item[1].packets):
            details = [f"{name} ×{times}" for name, times in count.details.most_common(SHOWN_DETAILS)]
            details += ["…"] * (len(count.details) > SHOWN_DETAILS)
            verdict = "not opened" if count.is_unreadable else "left out"
            listed = f" ({', '.join(details)})" * bool(details)
            yield f"  {count.packets} {verdict}: packets that {reason}{listed}; the first is {count.first}"
