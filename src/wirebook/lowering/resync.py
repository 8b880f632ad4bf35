"""Decides whether frames can be recognised among noise, and by what."""

from collections.abc import Sequence

from wirebook.layout.literals import constant_bytes
from wirebook.layout.protocol import Frame, Layout, Message
from wirebook.layout.types import ChecksumOf, Field
from wirebook.runtime.framing import Resync

_LONGEST_SYNC = 8


def find_resync(layout: Layout, frame: Frame, messages: Sequence[Message]) -> Resync | None:
    if frame.delimited == "datagram" or frame.struct.source.attributes.get("resync") == "false":
        return None
    is_reliable = "tcp" in layout.transports and "serial" not in layout.transports
    sync = _sync(frame.struct.fields[: frame.body_index])
    has_checksum = bool(messages) and all(_has_checksum(m.whole.fields + m.body.fields) for m in messages)
    # On TCP one constant byte is more often a version than a mark, and what follows a wrong one is no frame.
    if not (has_checksum or (sync and len(sync[0]) > is_reliable)):
        return None
    return Resync(sync, is_reliable, bool(frame.unknown and _has_checksum(frame.unknown.fields)))


def _sync(header: Sequence[Field]) -> tuple[bytes, ...]:
    pattern = b""
    for field in header:
        if field.guard or (more := constant_bytes(field)) is None:
            break
        pattern += more
    return (pattern[:_LONGEST_SYNC],) if pattern else ()


def _has_checksum(fields: Sequence[Field]) -> bool:
    return any(isinstance(field.role, ChecksumOf) and not field.guard for field in fields)
