"""What every kind of log gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from typing import NamedTuple, TypeAlias

from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import CaptureError

MAX_LINE = 4096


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


def next_line(file: BufferedReader) -> bytes:
    """One that is too long is passed over, and a stand-in given that is no frame."""
    line = rest = file.readline(MAX_LINE)
    while len(rest) == MAX_LINE and not rest.endswith(b"\n"):
        line, rest = b"?", file.readline(MAX_LINE)
    return line
