"""What the core has to say, held until the changes that it tells of are stored."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from wirebook.protocols import kgs

from .people import Session

T = TypeVar("T")

# So many of each fit a frame, however long their notes and names are.
USERS_A_FRAME, GAMES_A_FRAME, ROOMS_A_FRAME = 4000, 64, 256


class Packet:
    """A message with its wire forms, each made once however many receive it."""

    def __init__(self, message: kgs.server.Message) -> None:
        self.message = message
        self.frame = kgs.encode(message)

    @cached_property
    def json(self) -> str:
        return json.dumps(kgs.to_json(self.message), separators=(",", ":"), ensure_ascii=False)


class Delivery(NamedTuple):
    sessions: Sequence[Session]
    packet: Packet | None  # None closes their connections


class Outbox:
    def __init__(self) -> None:
        self._deliveries: list[Delivery] = []
        self.packets = self.bytes = 0

    def send(self, session: Session, *messages: kgs.server.Message | Packet) -> None:
        self.broadcast((session,), *messages)

    def broadcast(self, sessions: Iterable[Session], *messages: kgs.server.Message | Packet) -> None:
        recipients = tuple(sessions) if messages else ()
        for message in messages if recipients else ():
            packet = message if isinstance(message, Packet) else Packet(message)
            self._deliveries.append(Delivery(recipients, packet))
            self.packets += len(recipients)
            self.bytes += len(recipients) * len(packet.frame)

    def close(self, session: Session) -> None:
        self._deliveries.append(Delivery((session,), None))

    def take(self) -> list[Delivery]:
        deliveries, self._deliveries = self._deliveries, []
        return deliveries


def batches(items: list[T], size: int) -> Iterator[list[T]]:
    """At least one batch, as an empty list is an answer too."""
    return (items[start : start + size] for start in range(0, len(items) or 1, size))
