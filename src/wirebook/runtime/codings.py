"""The codings of members and bodies. See `plan.statements.Uncode`."""

import zlib

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError

_WINDOW_BITS = {"zlib": zlib.MAX_WBITS, "deflate": -zlib.MAX_WBITS}


def inflated(coding: str, data: bytes, most: int, path: str, at: int) -> bytes:
    inflater = zlib.decompressobj(_WINDOW_BITS[coding])
    try:
        plain = inflater.decompress(data, most + 1)
    except zlib.error:
        plain = b""
    if len(plain) > most:
        raise DecodeError(ErrorCode.INFLATES_TOO_FAR, path, at, [most])
    if not inflater.eof or inflater.unused_data:
        raise DecodeError(ErrorCode.NOT_CODED, path, at, [coding])
    return plain


def deflated(coding: str, data: bytearray) -> bytes:
    return zlib.compress(data, wbits=_WINDOW_BITS[coding])


def xored(data: bytes | bytearray, key: bytes) -> bytes:
    """As two large integers, which is far quicker than byte by byte."""
    mask = (key * (len(data) // len(key) + 1))[: len(data)]
    return (int.from_bytes(data, "little") ^ int.from_bytes(mask, "little")).to_bytes(len(data), "little")
