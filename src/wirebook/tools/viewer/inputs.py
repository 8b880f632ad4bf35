"""Bytes that can be read again from their start, as each new version of the description must."""

import io
import os
import pickle
import struct
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from wirebook.compiler.compiled import Compiled
from wirebook.tools.logs.log import Log
from wirebook.tools.logs.python_can import read_frames
from wirebook.tools.traffic.live import TICK, Port
from wirebook.tools.traffic.observed import ObservedFrame

MAX_RECORDING = 4 * 2**30
"""The bytes that are kept of live input."""

_READ_SIZE = 256 * 1024
_PIECE = struct.Struct("<qI")  # when it came, in nanoseconds, and its size

Opened: TypeAlias = BufferedReader | Port | Log
_Played: TypeAlias = Iterator[tuple[int, bytes]]
Decode: TypeAlias = Callable[[Compiled, Opened], Iterable[ObservedFrame]]


class Medium(Protocol):
    size: int | None
    """None if it is live."""
    problem: str
    """Why it ended early."""

    def open(self, stop: threading.Event) -> AbstractContextManager[Opened]:
        """Once `stop` is set, the bytes end."""


@dataclass(frozen=True)
class Input:
    name: str
    medium: Medium
    decode: Decode


class Saved:
    """A file, or pasted text."""

    problem = ""

    def __init__(self, content: Path | bytes) -> None:
        self._content = content
        self.size: int | None = len(content) if isinstance(content, bytes) else content.stat().st_size

    def open(self, stop: threading.Event) -> BufferedReader:
        content = self._content
        return BufferedReader(io.BytesIO(content) if isinstance(content, bytes) else _File(content, stop))


class _File(io.FileIO):
    def __init__(self, path: Path, stop: threading.Event) -> None:
        super().__init__(path)
        self._stop = stop

    def readinto(self, buffer: Any) -> int:
        return 0 if self._stop.is_set() else super().readinto(buffer)


class Recording:
    """Keeps what a pipe, a port or a bus gives in a temporary file, and plays it to any number of readers."""

    size: int | None = None

    def __init__(self, pieces: Iterable[bytes], replay: Callable[[_Played], Opened] | None = None) -> None:
        """Without `replay`, it is played as a pipe."""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._grown = threading.Condition()
        self._end, self._is_over, self._replay = 0, False, replay
        self.problem = ""
        threading.Thread(target=self._record, args=[pieces], daemon=True).start()

    @classmethod
    def of_pipe(cls, descriptor: int) -> "Recording":
        return cls(iter(lambda: os.read(descriptor, _READ_SIZE), b""))

    @classmethod
    def of_port(cls, port: Port) -> "Recording":
        return cls(port, _PlayedPort)

    @classmethod
    def of_bus(cls, frames: Iterable[Any]) -> "Recording":
        """Of python-can's messages."""

        def replay(pieces: _Played) -> Log:
            return Log(
                lambda account: read_frames((pickle.loads(data) for _, data in pieces if data), account)
            )

        return cls(map(pickle.dumps, frames), replay)

    @contextmanager
    def open(self, stop: threading.Event) -> Iterator[Opened]:
        if self._replay:
            yield self._replay(self._play(stop))
            return
        # A real pipe, so that it is read by the rules for live input.
        source, sink = os.pipe()
        threading.Thread(target=self._feed, args=[sink, stop], daemon=True).start()
        with open(source, "rb", _READ_SIZE) as reader:
            assert isinstance(reader, BufferedReader)
            yield reader

    def _record(self, pieces: Iterable[bytes]) -> None:
        try:
            for data in filter(None, pieces):
                if self._end + len(data) > MAX_RECORDING:
                    self.problem = f"only the first {MAX_RECORDING // 2**30} GiB of live input are read"
                    break
                with self._grown:
                    self._file.seek(self._end)
                    self._end += self._file.write(_PIECE.pack(time.time_ns(), len(data)) + data)
                    self._grown.notify_all()
        except Exception as error:  # A full disk, or whatever a bus's driver raises.
            self.problem = f"the input cannot be recorded any further: {error}"
        finally:
            with self._grown:
                self._is_over = True
                self._grown.notify_all()

    def _play(self, stop: threading.Event) -> _Played:
        """Empty bytes say that nothing has come for a while."""
        position = 0
        while not stop.is_set():
            with self._grown:
                if position == self._end and self._is_over:
                    return
                if position == self._end:
                    self._grown.wait(TICK)
                moment, data = time.time_ns(), b""
                if position < self._end:
                    self._file.seek(position)
                    moment, size = _PIECE.unpack(self._file.read(_PIECE.size))
                    data, position = self._file.read(size), position + _PIECE.size + size
            yield moment, data

    def _feed(self, sink: int, stop: threading.Event) -> None:
        waiting, least = b"", 4  # The first read must show what kind of file it is.
        with suppress(OSError), open(sink, "wb") as pipe:  # The reader may have left.
            for _, data in self._play(stop):
                if len(waiting := waiting + data) >= least:
                    pipe.write(waiting)
                    pipe.flush()
                    waiting, least = b"", 1
            pipe.write(waiting)


class _PlayedPort(Port):
    def __init__(self, pieces: _Played) -> None:
        self._pieces, self._moment = pieces, time.time_ns()

    def now(self) -> int:
        return self._moment

    def __iter__(self) -> Iterator[bytes]:
        for self._moment, data in self._pieces:  # noqa: B020
            yield data
