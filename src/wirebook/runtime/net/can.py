"""CAN frames, as a protocol with `transport="can"` sees them and as python-can does.

Ours have the header that SocketCAN has in a capture: a big-endian id whose top bit says that it is extended,
the number of data bytes, and three bytes that are not read. So `123#aabb` is `00000123 02 000000 aabb`.
"""

import struct
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from wirebook.runtime.codec import Described
from wirebook.runtime.errors import DecodeError, EncodeError, WirebookError
from wirebook.runtime.message import Message

if TYPE_CHECKING:
    import can

S = TypeVar("S", bound=Message)

EXTENDED, REMOTE, ERROR = 1 << 31, 1 << 30, 1 << 29
MAX_STANDARD_ID, MAX_EXTENDED_ID = 0x7FF, 0x1FFFFFFF
HEADER = struct.Struct(">IB3x")
FD_SIZES = (*range(9), 12, 16, 20, 24, 32, 48, 64)


def can_frame(id: int, data: bytes | bytearray) -> bytes:
    return HEADER.pack(id, len(data)) + data


def python_can() -> ModuleType:
    try:
        import can
    except ImportError:
        raise WirebookError("this needs python-can: pip install 'wirebook[can]'") from None
    return can


def from_can(protocol: Described[Any, S], frame: "can.Message") -> S:
    """The message in a frame of python-can. Raises DecodeError."""
    if frame.is_error_frame or frame.is_remote_frame:
        raise DecodeError("a remote or error frame holds no message")
    id = frame.arbitration_id | EXTENDED if frame.is_extended_id else frame.arbitration_id
    return protocol.CODEC.server.decode(HEADER.pack(id, len(frame.data)) + frame.data)


def to_can(protocol: Described[Any, Any], message: Message, **options: Any) -> "can.Message":
    """A frame for `bus.send`: CAN FD if it has over 8 bytes. `options` go to `can.Message`."""
    if "can" not in protocol.CODEC.transports:
        raise EncodeError(f"{protocol.CODEC.name} is no CAN protocol")
    frame = protocol.CODEC.encode(message)
    id, size = HEADER.unpack_from(frame)
    data = frame[HEADER.size :].ljust(next((each for each in FD_SIZES if each >= size), size), b"\0")
    given = {"is_extended_id": bool(id & EXTENDED), "is_fd": size > 8} | options
    made: can.Message = python_can().Message(arbitration_id=id & MAX_EXTENDED_ID, data=data, **given)
    return made
