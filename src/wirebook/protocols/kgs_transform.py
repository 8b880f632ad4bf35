"""What lies between the KGS wire and its plain frames: a version byte, zlib, and a masking each way."""

import struct

from wirebook.runtime.message import Origin
from wirebook.runtime.net.transform import Transform, Zlib

PLAIN_VERSION = 3  # also what every server answers
ZLIB_VERSION = 4
LONGEST_UNMASKED = 44
LOGIN_ID = b"\0\0"
LOGIN_NAME = slice(16, 26)  # after the header and three version numbers
NO_NAME = b" "

_HEADER = struct.Struct("<HH")
_BYTES = [bytes([value]) for value in range(256)]


class KgsTransform(Transform):
    """For a client, a server or a watcher. A client with `compress=False` asks for no zlib."""

    def __init__(self, compress: bool = True) -> None:
        self._compress = compress
        self._client_has_greeted = False
        self._client_state = 0
        self._server_state = 0
        self._name = NO_NAME

    def write_greeting(self, origin: Origin) -> bytes | None:
        if origin == "server":
            return _BYTES[PLAIN_VERSION] if self._client_has_greeted else None
        version = ZLIB_VERSION if self._compress else PLAIN_VERSION
        self._note_client_version(version)
        return _BYTES[version]

    def read_greeting(self, origin: Origin, data: bytes) -> int:
        if origin == "client":
            self._note_client_version(data[0])
        elif not self._client_has_greeted:
            raise ValueError("a KGS server's stream cannot be read without the start of the client's")
        elif data[0] != PLAIN_VERSION:
            raise ValueError(f"a KGS server starts with the byte {PLAIN_VERSION}, not {data[0]}")
        return 1

    def head_size(self, origin: Origin) -> int:
        return 1 if origin == "client" else 0

    def read_head(self, origin: Origin, head: bytes) -> bytes:
        return _BYTES[head[0] ^ self._client_state >> 24]

    def read_frame(self, origin: Origin, frame: bytes) -> bytes:
        if origin == "client":
            self._client_state = (self._client_state * 0x04C2AF9B + (len(frame) - 5)) & 0xFFFFFFFF
            if frame[2:4] == LOGIN_ID:
                self._name = frame[LOGIN_NAME].partition(b"\0")[0] or NO_NAME
            return frame
        if len(frame) > LONGEST_UNMASKED:
            frame = _add_to_id(frame, self._server_state)
        # Here and below, not in a method: the call would be a tenth of a small frame's cost.
        id, name = frame[2] + frame[3] * 256, self._name
        self._server_state = (self._server_state * (id - 0x6CDD) + name[id % len(name)]) % 65536
        return frame

    def write_frame(self, origin: Origin, frame: bytes) -> bytes:
        if origin == "client":
            masked = self.read_head(origin, frame) + frame[1:]  # an XOR undoes itself
            KgsTransform.read_frame(self, origin, frame)  # which moves the state on
            return masked
        id, name, state = frame[2] + frame[3] * 256, self._name, self._server_state
        self._server_state = (state * (id - 0x6CDD) + name[id % len(name)]) % 65536
        return _add_to_id(frame, -state) if len(frame) > LONGEST_UNMASKED else frame

    def _note_client_version(self, version: int) -> None:
        if version not in (PLAIN_VERSION, ZLIB_VERSION):
            raise ValueError(
                f"a KGS client starts with the byte {PLAIN_VERSION} or {ZLIB_VERSION}, not {version}"
            )
        if version == ZLIB_VERSION:
            self.add_layer("server", Zlib())
        self._client_has_greeted = True


def _add_to_id(frame: bytes, amount: int) -> bytes:
    length, id = _HEADER.unpack_from(frame)
    return _HEADER.pack(length, (id + amount) % 65536) + frame[_HEADER.size :]
