"""Picks the reader for a log."""

from io import BufferedReader
from typing import Any

from wirebook.runtime.codec import Codec
from wirebook.tools.logs.log import Log
from wirebook.tools.logs.tlog import read_tlog


def log_in(file: BufferedReader, name: str, codec: Codec[Any, Any]) -> Log | None:
    """None if the file is no log."""
    if name.lower().endswith(".tlog"):  # Nothing in such a file says what it is.
        return Log(lambda _: read_tlog(file, codec))
    return None
