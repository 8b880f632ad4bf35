"""A serial port as a command's input."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wirebook.cli.common import complain
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.net.serial_port import DEFAULT_BAUD, SerialPort
from wirebook.tools.traffic.live import LivePort


def is_port(name: str) -> bool:
    """On Windows, only `--baud` says so."""
    if sys.platform == "win32" or not Path(name).is_char_device():
        return False
    descriptor = os.open(name, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        return os.isatty(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def opened_port(name: str, baud: int | None) -> Iterator[LivePort]:
    """Ctrl-C ends its input, so that what is still held is printed and tables are finished."""
    try:
        port = SerialPort(name, baud, None)
    except (OSError, ValueError) as error:
        raise WirebookError(f"{name} cannot be read as a serial port: {error}") from None
    with closing(port):
        live, usual = LivePort(port), signal.getsignal(signal.SIGINT)

        def stop(*_: object) -> None:
            live.stop()
            signal.signal(signal.SIGINT, usual)

        signal.signal(signal.SIGINT, stop)
        complain(f"reading {name} at {baud or DEFAULT_BAUD} baud; Ctrl-C ends it")
        yield live
