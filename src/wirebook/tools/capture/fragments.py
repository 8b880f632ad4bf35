"""IP packets that were sent in pieces."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from wirebook.tools.capture.accounting import COPY, DAMAGED, Unreadable, Unrelated
from wirebook.tools.capture.files import NANOSECONDS, Packet

MAX_FRAGMENTED = 256
"""How many packets may wait for their other pieces at once."""
MAX_JOINED = 32
"""How many whole packets are remembered, since a piece may be captured twice."""
MAX_IP_PAYLOAD = 65535
PATIENCE = 60 * NANOSECONDS
"""After this long an id belongs to another packet (RFC 8200, section 4.5)."""

Key: TypeAlias = tuple[bytes, int, int]
"""The hosts, the protocol and the id."""


@dataclass
class _Pieces:
    first: Packet
    data: bytearray = field(default_factory=bytearray)
    present: bytearray = field(default_factory=bytearray)
    """1 for each byte of `data` that has come."""
    size: int | None = None
    packets: int = 0

    @property
    def start(self) -> bytes:
        """The bytes before the first hole."""
        return bytes(self.data[: (self.present + b"\0").index(0)])


class Fragments:
    def __init__(self) -> None:
        self.waiting: dict[tuple[Key, int], _Pieces] = {}
        """A packet whose id has been used again moves from `(key, 0)` to its packet's number."""
        self._joined: deque[tuple[Key, bytes]] = deque(maxlen=MAX_JOINED)

    def add(self, packet: Packet, key: Key, offset: int, data: bytes, size: int | None) -> bytes | None:
        """Take a piece, and give the whole payload if that completes it. The last piece tells the `size`."""
        end = offset + len(data)
        if end > MAX_IP_PAYLOAD:
            raise Unreadable(DAMAGED)
        is_copy = any(key == known and whole[offset:end] == data for known, whole in self._joined)
        if is_copy and (key, 0) not in self.waiting:
            raise Unrelated(COPY)
        if (old := self.waiting.get((key, 0))) and (packet.time or 0) - (old.first.time or 0) > PATIENCE:
            self.waiting[key, old.first.number] = self.waiting.pop((key, 0))
        pieces = self.waiting.setdefault((key, 0), _Pieces(packet))
        for buffer, content in ((pieces.data, data), (pieces.present, b"\1" * len(data))):
            buffer.extend(bytes(max(0, end - len(buffer))))
            buffer[offset:end] = content
        pieces.packets += packet.weight
        pieces.size = size or pieces.size
        if pieces.size != len(pieces.data) or 0 in pieces.present:
            return None
        whole = bytes(self.waiting.pop((key, 0)).data)
        self._joined.append((key, whole))
        packet.weight = pieces.packets
        return whole

    def give_up(self, keep: int) -> Iterator[tuple[Packet, Key, bytes]]:
        """Drop the oldest until `keep` are left, and give what there is of their starts."""
        while len(self.waiting) > keep:
            oldest = next(iter(self.waiting))
            pieces = self.waiting.pop(oldest)
            pieces.first.weight = pieces.packets
            yield pieces.first, oldest[0], pieces.start
