"""A serial port or a CAN bus as a command's input."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wirebook.cli.common import complain
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.net.can import python_can
from wirebook.runtime.net.serial_port import DEFAULT_BAUD, POLL, SerialPort
from wirebook.tools.logs.log import Log
from wirebook.tools.logs.python_can import read_frames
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
        _on_interrupt((live := LivePort(port)).stop)
        complain(f"reading {name} at {baud or DEFAULT_BAUD} baud; Ctrl-C ends it")
        yield live


@contextmanager
def opened_bus(name: str) -> Iterator[Log]:
    with bus_frames(name) as frames:
        yield Log(lambda account: read_frames(frames, account))


@contextmanager
def bus_frames(name: str) -> Iterator[Iterator[Any]]:
    """Ctrl-C ends its input too. A bitrate and the like come from python-can's own configuration."""
    library, (interface, _, channel) = (
        python_can(),
        name.partition(":") if ":" in name else ("socketcan", "", name),
    )
    try:
        bus = library.Bus(
            interface=interface, channel=channel, **({"fd": True} if interface == "socketcan" else {})
        )
    except Exception as error:  # Each driver has its own.
        raise WirebookError(f"{name} cannot be read as a CAN bus: {error}") from None
    stopped = threading.Event()

    def frames() -> Iterator[Any]:
        while not stopped.is_set():
            sys.stdout.flush()
            if (frame := bus.recv(POLL)) is not None:
                yield frame

    with bus:
        _on_interrupt(stopped.set)
        complain(f"reading {name}; Ctrl-C ends it")
        yield frames()


def _on_interrupt(stop: Callable[[], None]) -> None:
    """A second Ctrl-C does what it always did."""
    usual = signal.getsignal(signal.SIGINT)

    def handle(*_: object) -> None:
        stop()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, handle)
