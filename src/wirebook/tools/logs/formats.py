"""Picks the reader for a log."""

import os
from io import BufferedReader
from typing import Any

from wirebook.runtime.codec import Codec
from wirebook.tools.capture.files import is_capture
from wirebook.tools.logs import python_can
from wirebook.tools.logs.candump import read_candump
from wirebook.tools.logs.log import Log
from wirebook.tools.logs.socketcan import read_socketcan
from wirebook.tools.logs.tlog import read_tlog


def log_in(file: BufferedReader, name: str, codec: Codec[Any, Any]) -> Log | None:
    """None if the file is no log."""
    suffix = os.path.splitext(name.lower())[1]
    if suffix == ".tlog":  # Nothing in such a file says what it is.
        return Log(lambda _: read_tlog(file, codec))
    if "can" not in codec.transports:
        return None
    if suffix in python_can.SUFFIXES:
        return Log(lambda account: python_can.read_file(name, account))
    read = read_socketcan if is_capture(file.peek()) else read_candump
    return Log(lambda account: read(file, account))
