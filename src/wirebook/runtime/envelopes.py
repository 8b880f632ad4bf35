"""Envelopes: how a stream carries frames that need not show their own end. They are part of the plan."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError, EncodeError

Stream: TypeAlias = Literal["tcp", "serial"]

_COBS_RUN = 254


@dataclass(frozen=True)
class Prefixed:
    """Each frame follows its size: an unsigned integer of `size` bytes that does not count itself."""

    size: int
    order: Literal["big", "little"] = "big"

    def measure(self, data: bytes | bytearray, start: int, max_size: int) -> int:
        """The size of the prefix at `start` and its frame, or 0 while the prefix is cut."""
        if len(data) < start + self.size:
            return 0
        size = int.from_bytes(data[start : start + self.size], self.order)
        if size > max_size:
            raise DecodeError(ErrorCode.FRAME_TOO_LARGE, "", 0, (size, max_size))
        return self.size + size

    def wrap(self, frame: bytes) -> bytes:
        if len(frame) >= 256**self.size:
            raise EncodeError(ErrorCode.FRAME_TOO_LARGE, "", (len(frame), 256**self.size - 1))
        return len(frame).to_bytes(self.size, self.order) + frame


@dataclass(frozen=True)
class Cobs:
    """Consistent overhead byte stuffing: `11 22 00 33` is `03 11 22 02 33`.

    Each byte `n` is followed by `n - 1` of the frame's, and stands for a zero after them unless it is 255 or
    the last. Nothing is written after a last block of 255.
    """

    def stuff(self, frame: bytes) -> bytes:
        blocks = [
            run[at : at + _COBS_RUN] for run in frame.split(b"\0") for at in range(0, len(run) + 1, _COBS_RUN)
        ]
        if len(blocks) > 1 and not blocks[-1] and len(blocks[-2]) == _COBS_RUN:
            blocks.pop()
        return b"".join(bytes([len(block) + 1]) + block for block in blocks)

    def unstuff(self, data: bytes) -> bytes | None:
        frame, at = bytearray(), 0
        while at < len(data):
            code = data[at]
            frame += data[at + 1 : at + code]
            at += code
            if code <= _COBS_RUN and at < len(data):
                frame.append(0)
        return bytes(frame) if at == len(data) else None


@dataclass(frozen=True)
class Escaped:
    """Each of `special` is written as `escape` and the byte of `codes` at the same index.

    A reader takes any other code as `code ^ xor`. If there is no `xor`, or no code, the stuffing is wrong.
    """

    escape: int
    special: bytes
    codes: bytes
    xor: int | None = None

    def stuff(self, frame: bytes) -> bytes:
        def escaped(match: re.Match[bytes]) -> bytes:
            return bytes([self.escape, self.codes[self.special.index(match[0])]])

        return re.sub(b"[%b]" % re.escape(self.special), escaped, frame)

    def unstuff(self, data: bytes) -> bytes | None:
        frame, start = bytearray(), 0
        while (at := data.find(self.escape, start)) >= 0:
            frame += data[start:at]
            start = at + 2
            if start > len(data):
                return None
            if (index := self.codes.find(data[at + 1])) >= 0:
                frame.append(self.special[index])
            elif self.xor is not None:
                frame.append(data[at + 1] ^ self.xor)
            else:
                return None
        return bytes(frame) + data[start:]


@dataclass(frozen=True)
class Delimited:
    """A frame is written as `start`, if there is one, its stuffed bytes, and `end`.

    A reader takes the bytes up to and with each `end`. If `start` is another byte than `end`, those before
    the last `start` are noise, or all if it is not there. If nothing stands between the marks, they are
    passed over. If the stuffing is wrong or the frame is over its `max_size`, the bytes are noise, as are
    those that are left when the input ends. All else is a frame, whether or not it decodes.
    """

    end: int
    start: int | None = None
    stuffing: Cobs | Escaped | None = None

    def wrap(self, frame: bytes) -> bytes:
        data = self.stuffing.stuff(frame) if self.stuffing else frame
        start = b"" if self.start is None else bytes([self.start])
        if not data:
            raise EncodeError("a frame of no bytes cannot be told from the gap between two")
        if self.end in data or (start and start in data):
            raise EncodeError("the frame holds its envelope's delimiter, and the envelope has no stuffing")
        return start + data + bytes([self.end])


Envelope: TypeAlias = Prefixed | Delimited
