"""Raw streams that are read as they come. Empty bytes say that time has passed, as in a `Chunk`."""

import os
import select
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedReader, IOBase

from wirebook.runtime.net.serial_port import SerialPort

TICK = 0.1
"""Seconds."""

_READ_SIZE = 1024 * 1024  # over the reader's buffer, in which `select` would not see what is left


class Port(Iterable[bytes]):
    """The bytes of a serial line."""

    def now(self) -> int:
        """When the latest of them came, in nanoseconds since 1970."""
        return time.time_ns()


class LivePort(Port):
    """A serial port's bytes, until it is gone or `stop` is called."""

    def __init__(self, port: SerialPort) -> None:
        self._port, self._is_stopped = port, False

    def stop(self) -> None:
        self._is_stopped = True

    def __iter__(self) -> Iterator[bytes]:
        while not self._is_stopped and (data := self._port.read()) is not None:
            yield data
            _flush()


def _flush() -> None:
    with suppress(BrokenPipeError):  # a later write finds that out too
        sys.stdout.flush()


def is_pipe(file: IOBase) -> bool:
    """Or a socket, or anything else on which a read may wait. On Windows a pipe claims that it can seek."""
    return stat.S_ISFIFO(os.fstat(file.fileno()).st_mode) or not file.seekable()


def from_pipe(file: BufferedReader) -> Iterator[bytes]:
    while data := file.read1(_READ_SIZE):
        yield data
        _flush()
        while sys.platform != "win32" and not select.select([file], [], [], TICK)[0]:
            yield b""
            _flush()


def with_ticks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Also on a line that never pauses."""
    due = time.monotonic() + TICK
    for piece in pieces:
        yield piece
        if piece and time.monotonic() >= due:
            yield b""
            due = time.monotonic() + TICK
