"""Cuts a stream at its delimiters, as `envelopes.Delimited` says."""

from wirebook.runtime.engine.streams import unstuffer
from wirebook.runtime.envelopes import Delimited
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.net.noise import Intake


class Unwrapper:
    def __init__(self, envelope: Delimited, intake: Intake, is_native: bool) -> None:
        self._end, stuffing, self._intake = envelope.end, envelope.stuffing, intake
        self._unstuff = stuffing and (unstuffer(stuffing) if is_native else stuffing.unstuff)
        self._start = None if envelope.start == envelope.end else envelope.start
        self._searched = 0  # bytes of the intake that hold no end
        self._is_spoilt = False  # the bytes up to the next end are noise

    def next_frame(self, max_size: int) -> bytes | None:
        intake, data = self._intake, self._intake.data
        while (end := data.find(self._end, self._searched)) >= 0:
            size = end + 1 - self._skip_to_start(end)
            is_spoilt, self._is_spoilt, self._searched = self._is_spoilt, False, 0
            stuffed = bytes(data[self._start is not None : size - 1])
            if is_spoilt:
                intake.skip(size)
            elif not stuffed:
                intake.report()
                intake.drop(size)
            elif (frame := self._unstuff(stuffed) if self._unstuff else stuffed) is None:
                intake.skip(size, DecodeError("its stuffing is wrong"))
            elif len(frame) > max_size:
                intake.skip(size, _too_large(len(frame), max_size))
            else:
                intake.drop(size)
                return frame
        self._skip_to_start(len(data))
        if self._is_spoilt and data:
            intake.skip(len(data))
        elif len(data) > 2 * max_size + 2:  # No stuffing does more than double a frame.
            self._is_spoilt = True
            intake.skip(len(data), _too_large(max_size + 1, max_size))
        self._searched = len(data)
        return None

    def finish(self) -> None:
        if size := len(self._intake.data):
            self._intake.skip(size, DecodeError("the stream ends before the delimiter"))
        self._searched = 0

    def _skip_to_start(self, stop: int) -> int:
        """Skip what stands before the last start mark, and give its size."""
        if self._start is None:
            return 0
        at = self._intake.data.rfind(self._start, self._searched, stop)
        if at >= 0 or not self._searched:
            self._is_spoilt = at < 0
        if at > 0:
            self._intake.skip(at)
        return max(at, 0)


def _too_large(size: int, limit: int) -> DecodeError:
    return DecodeError(ErrorCode.FRAME_TOO_LARGE, "", 0, (size, limit))
