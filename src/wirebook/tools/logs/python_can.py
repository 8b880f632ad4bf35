"""The logs and the live buses that python-can reads."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wirebook.runtime.net.can import ERROR, EXTENDED, REMOTE, can_frame, python_can
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.logs.log import Logged, Records
from wirebook.tools.logs.socketcan import holds_data

if TYPE_CHECKING:
    import can

SUFFIXES = (".asc", ".blf", ".csv", ".mf4", ".trc")


def read_file(name: str, account: PacketAccount) -> Records:
    library = python_can()

    def frames() -> Iterable["can.Message"]:
        # An ASC file counts from the date in its head, in local time.
        with library.LogReader(name, relative_timestamp=False) as reader:
            yield from reader

    return read_frames(frames(), account)


def read_frames(frames: Iterable["can.Message"], account: PacketAccount) -> Records:
    try:
        for number, frame in enumerate(frames, 1):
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
        yield CaptureError(f"python-can stopped after frame {account.total}: {reason}")
