"""A blocking connection over a serial port."""

import time
from typing import Any, Literal, overload

from wirebook.runtime.codec import Described
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import Origin
from wirebook.runtime.net.blocking import BlockingConnection
from wirebook.runtime.net.connection import C, Connection, In, Out, S
from wirebook.runtime.net.serial_port import Port, SerialPort
from wirebook.runtime.net.transform import TransformFactory


class _SerialConnection(BlockingConnection[In, Out]):
    def __init__(self, port: SerialPort, core: Connection[In, Out], timeout: float | None) -> None:
        self._port = port
        self.peer = self.local = port.name, 0
        self._start(core, timeout, is_stream=True)

    @property
    def closed(self) -> bool:
        return self._port.closed

    def close(self) -> None:
        self._port.close()

    def _read(self, deadline: float | None) -> bytes:
        """Nothing at the end of the stream."""
        while (data := self._port.read()) == b"":
            if deadline is not None and time.monotonic() >= deadline:
                raise TimeoutError(f"no message came in time from {self._port.name}")
        return data or b""

    def _flush(self) -> None:
        self._port.write(self._core.data_to_send())


@overload
def connect_serial_blocking(
    protocol: Described[C, S],
    port: Port,
    baud: int | None = ...,
    *,
    side: Literal["client"] = ...,
    timeout: float | None = ...,
    transform: TransformFactory | None = ...,
    max_frame: int | None = ...,
) -> BlockingConnection[S, C]: ...
@overload
def connect_serial_blocking(
    protocol: Described[C, S],
    port: Port,
    baud: int | None = ...,
    *,
    side: Literal["server"],
    timeout: float | None = ...,
    transform: TransformFactory | None = ...,
    max_frame: int | None = ...,
) -> BlockingConnection[C, S]: ...
def connect_serial_blocking(
    protocol: Described[Any, Any],
    port: Port,
    baud: int | None = None,
    *,
    side: Origin = "client",
    timeout: float | None = 10,
    transform: TransformFactory | None = None,
    max_frame: int | None = MAX_FRAME_SIZE,
) -> BlockingConnection[Any, Any]:
    """Open a serial port, by default at 9600 baud. With `side="server"`, play the device."""
    core: Connection[Any, Any] = Connection(protocol, side, transform, max_frame, "serial")
    return _SerialConnection(SerialPort(port, baud, timeout), core, timeout)
