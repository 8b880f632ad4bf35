"""The logs and the live buses that python-can reads."""

import io
import os
import re
from collections.abc import Iterable
from io import BufferedReader
from typing import TYPE_CHECKING, TypeAlias

from wirebook.description.legacy_text import decoded
from wirebook.runtime.net.can import ERROR, EXTENDED, REMOTE, can_frame, python_can
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.logs.log import Logged, Records, next_line
from wirebook.tools.logs.socketcan import holds_data, leave_out

if TYPE_CHECKING:
    import can

SUFFIXES = (".asc", ".blf", ".csv", ".mf4", ".trc")

_Numbered: TypeAlias = Iterable[tuple[int, "can.Message"]]
_NO_RECORD = re.compile(
    r"\s*($|//|;|(date|base|(no )?internal events|(begin|end) triggerblock|[\d.]+\s+start of measurement)\b)",
    re.IGNORECASE,
)
"""The lines of ASC and TRC files that are their heads and comments."""


def read_file(file: BufferedReader, name: str, suffix: str, account: PacketAccount) -> Records:
    library = python_can()

    def of_text() -> _Numbered:
        lines = _Lines(file, account)
        reader = library.ASCReader if suffix == ".asc" else library.TRCReader
        # An ASC file counts from the date in its head, in local time.
        for frame in reader(lines, relative_timestamp=False):
            lines.is_unused = False
            yield lines.number, frame

    def of_other() -> _Numbered:
        with library.LogReader(name) as reader:
            yield from enumerate(reader, 1)
        if name.lower().endswith(".blf") and (size := os.path.getsize(name)) < reader.file_size:
            raise EOFError(f"the file is cut off, at byte {size} of {reader.file_size}")

    return _records(of_text() if suffix in (".asc", ".trc") else of_other(), account)


class _Lines(io.TextIOBase):
    """Counts the lines that give no frame, which python-can passes over in silence: events, or damage."""

    def __init__(self, file: BufferedReader, account: PacketAccount) -> None:
        self._file, self._account = file, account
        self.number, self.is_unused = 0, False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if self.is_unused:
            self._account.total += 1
            leave_out(self._account, self.number, "are lines without a CAN frame")
        data = next_line(self._file)
        line = decoded(data) or "\n" * bool(data)  # Vector's tools write Windows-1252.
        self.number, self.is_unused = self.number + 1, not _NO_RECORD.match(line)
        return line


def read_frames(frames: Iterable["can.Message"], account: PacketAccount) -> Records:
    return _records(enumerate(frames, 1), account)


def _records(frames: _Numbered, account: PacketAccount) -> Records:
    number = 0
    try:
        for number, frame in frames:
            flags = (
                EXTENDED * frame.is_extended_id
                | REMOTE * frame.is_remote_frame
                | ERROR * frame.is_error_frame
            )
            id, bus = frame.arbitration_id | flags, None if frame.channel is None else str(frame.channel)
            logged = Logged(number, round(frame.timestamp * 10**6) * 1000, can_frame(id, frame.data), bus)
            account.total += 1
            if holds_data(account, number, id):
                yield logged
    except Exception as error:  # Its readers and drivers raise whatever they meet.
        reason = str(error) or type(error).__name__
        yield CaptureError(f"python-can stopped after record {number}: {reason}")
