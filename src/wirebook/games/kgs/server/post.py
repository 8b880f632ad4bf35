"""Handing packets to connections, so that news for a crowd does not hold up anybody's move."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Protocol

from .outbox import Delivery, Packet
from .people import Session

# A write costs about 20 µs, so one line of chat to 10,000 people would stop the server for 0.2 s.
WRITES_A_TURN = 64
PACKETS_A_WRITE = 20  # cost about as much as the write itself
TURNS_BEHIND = 500  # at most: past that the slices grow, and so the backlog cannot

Parcel = Sequence[Packet | None]


class Link(Protocol):
    """A connection as the hub sees it. Neither method blocks or raises."""

    def send(self, packet: Packet) -> None: ...

    def close(self) -> None:
        """Close it, once what was sent has gone out."""


class Post:
    """A crowd is served a slice each turn of the loop. Each session still gets its packets in order."""

    def __init__(self) -> None:
        self.links: dict[Session, Link] = {}
        self._backlog: OrderedDict[Session, list[Parcel]] = OrderedDict()
        self._waiting = 0  # packets in the backlog
        self._is_busy = False

    def deliver(self, deliveries: Iterable[Delivery]) -> None:
        for _, alike in groupby(deliveries, lambda delivery: id(delivery.sessions)):
            batch = list(alike)
            sessions, parcel = batch[0].sessions, [delivery.packet for delivery in batch]
            if len(sessions) > WRITES_A_TURN:
                self._waiting += len(sessions) * len(parcel)
                for session in sessions:
                    self._backlog.setdefault(session, []).append(parcel)
            else:
                for session in sessions:
                    self._catch_up(session)
                    self._hand_over(session, parcel)
        if not self._is_busy:
            self._serve_slice()

    def close_all(self) -> None:
        for session in list(self.links):
            self._catch_up(session)
            self._hand_over(session, [None])

    def _serve_slice(self) -> None:
        effort = max(WRITES_A_TURN * PACKETS_A_WRITE, self._waiting // TURNS_BEHIND)
        while self._backlog and effort > 0:
            effort -= PACKETS_A_WRITE + self._catch_up(next(iter(self._backlog)))
        self._is_busy = bool(self._backlog)
        if self._is_busy:
            asyncio.get_running_loop().call_soon(self._serve_slice)

    def _catch_up(self, session: Session) -> int:
        """Give a session all that waits for it, and say how many packets that was."""
        parcels = self._backlog.pop(session, ())
        if session in self.links:
            for parcel in parcels:
                self._hand_over(session, parcel)
        packets = sum(map(len, parcels))
        self._waiting -= packets
        return packets

    def _hand_over(self, session: Session, parcel: Parcel) -> None:
        for packet in parcel:
            if (link := self.links.get(session)) is not None:
                link.send(packet) if packet else self.links.pop(session).close()
