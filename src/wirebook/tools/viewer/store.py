"""Keeps any number of frames on disk, and finds each by its number."""

import bisect
import tempfile
import threading
from array import array
from collections.abc import Iterator
from typing import Literal, TypeAlias

import msgspec

from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import Origin
from wirebook.tools.traffic.observed import SyncState

MAX_STORED = 8 * 2**30
"""In bytes. A frame takes about 100 more than its own."""

_PAGE_ENTRIES, _PAGE_BYTES = 256, 256 * 1024

Status: TypeAlias = Literal["decoded", "unknown", "failed", "noise", "fault"]
Place: TypeAlias = tuple[int, int]
"""A packet's number, and the bytes read in it so far. Unlike a frame's number, it outlasts a new framing."""


class Entry(msgspec.Struct, array_like=True, gc=False):
    """A frame or a fault. Its message is not kept, since decoding it again is quicker than storing it."""

    number: int
    place: Place
    time: float | None
    connection: int | None
    ends: tuple[str, ...] | None
    """The client's address and the server's, or a bus's name."""
    origin: Origin | None
    state: tuple[int, ...] | None
    sync_state: SyncState
    status: Status
    name: str
    """Of its message, if it has one."""
    frame: bytes
    """With its secrets."""
    visible: int | None
    """As `Secrecy.visible` gives it."""
    error: str = ""
    details: str = ""
    """Beside an error. Both are free of secrets."""
    left: tuple[str, ...] = ()
    """The rows of the coverage report that count it."""
    groups: tuple[tuple[str, int | None], ...] = ()
    """The survey's groups that it is in, each with where its bytes start unless they are a member's."""

    @property
    def is_left(self) -> bool:
        """Something in it is not yet explained."""
        return self.status != "decoded" or bool(self.left)


class Store:
    """Entries are numbered from 1, and written a page at a time. For any number of threads."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        self._encode, self._decode = msgspec.msgpack.encode, msgspec.msgpack.Decoder(list[Entry]).decode
        # For each page, the unwritten one too: the number of its first entry, and its place in the file.
        self._firsts, self._offsets = array("q", [1]), array("q", [0])
        self._unwritten: list[Entry] = []
        self._unwritten_size = 0
        self._recent: tuple[int, list[Entry]] = -1, []
        self.count = 0

    def add(self, entry: Entry) -> None:
        """Raises WirebookError when it is full, and OSError when the disk is."""
        with self._lock:
            if len(self._unwritten) == _PAGE_ENTRIES or self._unwritten_size > _PAGE_BYTES:
                self._write_page()
            self._unwritten.append(entry)
            self._unwritten_size += len(entry.frame)
            self.count += 1

    def __getitem__(self, number: int) -> Entry:
        if not 1 <= number <= self.count:
            raise WirebookError(f"there is no frame {number}")
        return next(self.starting(number))

    def starting(self, number: int) -> Iterator[Entry]:
        while number <= self.count:
            page = self._page(number)
            yield from page[number - page[0].number :]
            number = page[-1].number + 1

    def at(self, place: Place, likely: int) -> int:
        """The number of the entry that holds this place, or 0 if there are none."""
        if 1 <= likely <= self.count and self[likely].place == place:
            return likely  # Places are only nearly in order: a frame may have waited for a lost packet.
        numbers = range(1, self.count + 1)
        return max(bisect.bisect(numbers, place, key=lambda number: self[number].place), min(1, self.count))

    def _write_page(self) -> None:
        if (end := self._offsets[-1]) > MAX_STORED:
            raise WirebookError(f"only the first {MAX_STORED // 2**30} GiB of frames are read")
        self._file.seek(end)
        self._offsets.append(end + self._file.write(self._encode(self._unwritten)))
        self._firsts.append(self.count + 1)
        self._unwritten, self._unwritten_size = [], 0

    def _page(self, number: int) -> list[Entry]:
        with self._lock:
            index = bisect.bisect(self._firsts, number) - 1
            if index == len(self._firsts) - 1:
                return self._unwritten[:]
            if self._recent[0] != index:
                start, end = self._offsets[index : index + 2]
                self._file.seek(start)
                self._recent = index, self._decode(self._file.read(end - start))
            return self._recent[1]
