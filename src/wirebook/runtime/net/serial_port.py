"""Serial ports, through pyserial. Only this module needs it."""

from typing import TYPE_CHECKING, TypeAlias

from wirebook.runtime.errors import WirebookError

if TYPE_CHECKING:
    from serial import Serial

Port: TypeAlias = "str | Serial"
"""A name such as `/dev/ttyUSB0` or `COM3`, or a port that pyserial has opened with other settings."""

DEFAULT_BAUD = 9600
POLL = 0.05
"""The seconds that one read waits. Changing a port's timeout sets the whole port up again, so it stays."""

WRITE_SIZE = 256
"""A write's timeout holds for this many bytes, so a long frame on a slow line does not run into it."""


class SerialPort:
    """Its calls block. A failure of the port is an OSError."""

    def __init__(self, port: Port, baud: int | None, write_timeout: float | None) -> None:
        try:
            import serial
        except ImportError:
            raise WirebookError("serial ports need pyserial: pip install 'wirebook[serial]'") from None
        if isinstance(port, str):
            port = serial.Serial(port, DEFAULT_BAUD if baud is None else baud)
        elif baud is not None:
            port.baudrate = baud
        port.timeout, port.write_timeout = POLL, write_timeout
        self._port, self.name = port, str(port.name)

    @property
    def closed(self) -> bool:
        return not self._port.is_open

    def read(self) -> bytes | None:
        """What has come, or nothing after POLL seconds. None if the device is gone."""
        try:
            return self._port.read(self._port.in_waiting or 1)
        except OSError:
            return None

    def write(self, data: bytes) -> None:
        for at in range(0, len(data), WRITE_SIZE):
            self._port.write(data[at : at + WRITE_SIZE])

    def interrupt(self) -> None:
        """From another thread, make a write that is waiting return."""
        if cancel := getattr(self._port, "cancel_write", None):  # pyserial's ports by URL have none
            cancel()

    def close(self) -> None:
        self._port.close()
