"""What every kind of log gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import CaptureError


class Logged(NamedTuple):
    number: int
    """Of its record, packet or line, from 1."""
    time: int | None
    """Nanoseconds since 1970."""
    frame: bytes
    bus: str | None = None


Records: TypeAlias = Iterator[Logged | CaptureError]


@dataclass(frozen=True)
class Log:
    read: Callable[[PacketAccount], Records]
    """Counts in the account what it leaves out."""
