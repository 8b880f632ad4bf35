"""A ground station's telemetry log: each frame follows its time, a big-endian u64 of µs since 1970."""

from contextlib import suppress
from io import BufferedReader
from typing import Any

from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import DecodeError, counted
from wirebook.runtime.framing import Framing
from wirebook.runtime.message import Unknown
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.logs.log import Logged, Records

_STAMP = 8
_READ_SIZE = 256 * 1024
_NEAR = 86_400 * 10**6
"""Two times that are less than a day apart are not chance."""


def read_tlog(file: BufferedReader, codec: Codec[Any, Any]) -> Records:
    """A record is believed if a like one follows it, or if its frame decodes. After damage it must decode."""
    framing = codec.framing("server")
    if not (framing.measure and framing.resync and (sync := framing.resync.sync)):
        raise CaptureError(f"a .tlog file holds frames with a sync pattern and a length, unlike {codec.name}")
    data, at, passed, number, skipped, is_over = b"", 0, 0, 0, 0, False
    last_time: int | None = None
    reach = 3 * _STAMP + framing.max_size
    while True:
        while not is_over and len(data) - at < reach:
            more = file.read1(_READ_SIZE)
            data, at, passed, is_over = data[at:] + more, 0, passed + at, not more
        if at == len(data):
            break
        start, time = at + _STAMP, int.from_bytes(data[at : at + _STAMP])
        end = start + (_size(framing, data, start) if data.startswith(sync, start) else 0)
        is_near_next = abs(int.from_bytes(data[end : end + _STAMP]) - time) < _NEAR
        is_followed = end == len(data) or (data.startswith(sync, end + _STAMP) and is_near_next)
        if not (
            start < end <= len(data) and ((is_followed and not skipped) or _decodes(framing, data[start:end]))
        ):
            at, skipped = at + 1, skipped + 1
            continue
        if skipped:
            yield _damage(skipped, passed + at)
        number, at, skipped = number + 1, end, 0
        # No checksum covers the time. A clock may jump, but not for one record alone.
        if last_time is None or is_near_next or abs(time - last_time) < _NEAR:
            last_time = time
            yield Logged(number, time * 1000, data[start:end])
        else:
            yield CaptureError(f"the time of record {number} is damaged, so its frame is given without one")
            yield Logged(number, None, data[start:end])
    if skipped:
        yield _damage(skipped, passed + at)


def _size(framing: Framing[Any], data: bytes, start: int) -> int:
    with suppress(DecodeError):
        return framing.measure(data, start) if framing.measure else 0
    return 0


def _decodes(framing: Framing[Any], frame: bytes) -> bool:
    with suppress(DecodeError):
        return not isinstance(framing.decode(frame), Unknown)
    return False


def _damage(size: int, end: int) -> CaptureError:
    return CaptureError(f"skipped {counted(size)} at byte {end - size} of the log: no whole record is there")
