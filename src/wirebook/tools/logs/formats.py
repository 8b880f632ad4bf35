"""Picks the reader for a log."""

import functools
import gzip
import os
from collections.abc import Callable
from io import BufferedReader
from typing import Any

from wirebook.runtime.codec import Codec
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import GZIP_ERRORS, CaptureError, damaged_gzip, is_capture
from wirebook.tools.logs import python_can
from wirebook.tools.logs.candump import read_candump
from wirebook.tools.logs.log import Log, Records
from wirebook.tools.logs.socketcan import read_socketcan
from wirebook.tools.logs.tlog import read_tlog

_GZIP = b"\x1f\x8b"


def log_in(file: BufferedReader, name: str, codec: Codec[Any, Any]) -> Log | None:
    """None if the file is no log."""
    suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    if suffix != ".tlog" and "can" not in codec.transports:
        return None

    def read(account: PacketAccount) -> Records:
        plain: BufferedReader[Any] = (
            BufferedReader(_Unpacked(fileobj=file)) if file.peek().startswith(_GZIP) else file
        )
        if suffix == ".tlog":  # Nothing in such a file says what it is.
            return read_tlog(plain, codec)
        if suffix in python_can.SUFFIXES:
            return python_can.read_file(plain, name, suffix, account)
        return (read_socketcan if is_capture(plain.peek()) else read_candump)(plain, account)

    return Log(functools.partial(_checked, read))


class _Unpacked(gzip.GzipFile):
    def readinto(self, buffer: Any) -> int:
        """Gives what there is before any damage, which a full read would lose."""
        return self.readinto1(buffer)


def _checked(read: Callable[[PacketAccount], Records], account: PacketAccount) -> Records:
    try:
        records = read(account)
        yield next(records, CaptureError("the log holds no frame"))
        yield from records
    except GZIP_ERRORS as error:
        yield damaged_gzip(error)
