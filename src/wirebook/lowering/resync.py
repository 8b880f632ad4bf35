"""Decides whether frames can be recognised among noise, and by what."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from wirebook.layout.facts import size_range
from wirebook.layout.literals import constant_bytes
from wirebook.layout.protocol import Frame, Layout, Message
from wirebook.layout.types import ChecksumOf, Constant, Field
from wirebook.runtime.framing import Resync

_LONGEST_SYNC = 8
_LONGEST_OVERLAP = 128


def find_resync(layout: Layout, frame: Frame, messages: Sequence[Message]) -> Resync | None:
    if frame.delimited == "datagram" or frame.struct.source.attributes.get("resync") == "false":
        return None
    is_reliable = "tcp" in layout.transports and "serial" not in layout.transports
    sync = _sync(frame.struct.fields[: frame.body_index])
    has_checksum = bool(messages) and all(_has_checksum(m.whole.fields + m.body.fields) for m in messages)
    # On TCP one constant byte is more often a version than a mark, and what follows a wrong one is no frame.
    is_marked = sync and (len(sync[0]) > is_reliable or frame.struct.fields[0].sync)
    if not (has_checksum or is_marked):
        return None
    checks_unknown = bool(frame.unknown and _has_checksum(frame.unknown.fields))
    overlap = _overlap(frame.struct.fields[frame.body_index + 1 :]) if has_checksum and not is_reliable else 0
    return Resync(sync, is_reliable, checks_unknown, overlap)


def _overlap(trailer: Sequence[Field]) -> int:
    """What follows the checksum, such as a signature, and one byte, which is right once in 256 times."""
    unchecked = list(takewhile(lambda field: not isinstance(field.role, ChecksumOf), reversed(trailer)))
    return min(1 + (size_range(unchecked[::-1])[1] or 0), _LONGEST_OVERLAP)


def _sync(header: Sequence[Field]) -> tuple[bytes, ...]:
    patterns = [b""]
    for field in header:
        forms = [constant_bytes(replace(field, role=Constant(number))) for number in field.sync]
        known = [form for form in forms or [constant_bytes(field)] if form is not None]
        if field.guard or not known:
            break
        patterns = [(pattern + form)[:_LONGEST_SYNC] for pattern in patterns for form in known]
    return tuple(filter(None, patterns))


def _has_checksum(fields: Sequence[Field]) -> bool:
    """One that can be tested."""
    return any(isinstance(f.role, ChecksumOf) and f.role.salt is not None and not f.guard for f in fields)
