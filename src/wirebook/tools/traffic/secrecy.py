"""Decides which bytes of a frame may be shown. Every tool that shows traffic asks here.

A secret member can be hidden by itself only in a frame that decodes. Where the bytes and the description
disagree, no position can be trusted, so all that might be a secret is hidden.
"""

import copy
from contextlib import suppress
from typing import Any

import msgspec

from wirebook.layout.facts import reveals_secret
from wirebook.layout.types import Field
from wirebook.runtime.errors import DecodeError, EncodeError
from wirebook.runtime.message import Message, Record
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.shapes import Records
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.observed import ObservedFrame, SyncState
from wirebook.tools.traffic.values import holds

FILL = "*"


def is_secret(field: Field) -> bool:
    return field.secret


class Secrecy:
    def __init__(self, anatomy: Anatomy, show: bool) -> None:
        self.anatomy, layout = anatomy, anatomy.layout
        self._bearers = {m for m in layout.messages if not show and holds(m.whole.fields, is_secret)}
        self._in_header = {
            key for key, frame in layout.frames.items() if not show and holds(frame.struct.fields, is_secret)
        }
        self._revealing_headers = {
            (message.origin, phase)
            for message in self._bearers
            for phase in message.phases
            if any(reveals_secret(message.whole.fields, at) for at in range(message.frame.body_index))
        }
        self._senders = {message.origin for message in self._bearers} | {key[0] for key in self._in_header}
        self.hides = bool(self._senders)
        self._is_noisy = "serial" in layout.transports
        self._classes = {cls for cls, message in anatomy.messages.items() if message in self._bearers}
        self._catch_alls = {
            cls: layout.secrets_mistaken_for(message)
            for cls, message in anatomy.messages.items()
            if message.origin in self._senders and message not in self._bearers and message.takes_anything
        }

    def visible(self, observed: ObservedFrame) -> int | None:
        """How many of the frame's first bytes may be shown, or None if all but its secret members may."""
        cls = type(observed.message)
        if not self.hides or not observed.frame:
            return None
        if cls in self.anatomy.messages and cls not in self._catch_alls:
            return None
        if cls is Noise or (self._is_noisy and cls not in self._catch_alls):
            return 0  # On a noisy line even the id may be damaged.
        if cls is StreamError or (observed.origin, observed.phase) in self._in_header:
            return 0
        sync_state = observed.sync_state if observed.origin in self._senders else SyncState.SYNCED
        if sync_state is SyncState.LOST:
            return 0
        is_untested = sync_state is SyncState.UNTESTED and cls not in self._catch_alls
        if is_untested or self._is_claimed(observed, self.anatomy.id(observed)):
            if (observed.origin, observed.phase) in self._revealing_headers:
                return 0
            head = self.anatomy.head_size(observed)
            return head if head < len(observed.frame) else None
        return self._swallowed_from(observed)

    def id(self, observed: ObservedFrame) -> int | None:
        """The frame's id, unless it has none or it is hidden."""
        return None if self.visible(observed) == 0 else self.anatomy.id(observed)

    def error(self, observed: ObservedFrame) -> Exception:
        """The frame's error, without the numbers in it that might come from hidden bytes."""
        error, visible = observed.message, self.visible(observed)
        assert isinstance(error, Exception)
        if isinstance(error, Noise) and visible is not None:
            return error.concealed()
        if visible is None or not isinstance(error, DecodeError | StreamError):
            return error
        if isinstance(error, StreamError):
            return _concealed(error, is_lost=observed.sync_state is SyncState.LOST)
        return censored(error, visible) if visible else DecodeError("the frame does not decode")

    def overwritten(self, observed: ObservedFrame) -> bytes | None:
        """The frame with its secrets overwritten, or None if it cannot stay a frame without them."""
        codec, message, frame = self.anatomy.codec, observed.message, observed.frame
        visible = self.visible(observed)
        if isinstance(message, Message) and type(message) in self._classes:
            try:
                return codec.encode(_blanked(message, codec.records, False), observed.when)
            except EncodeError:  # the description forbids the blank
                return None
        if visible is None:
            return frame
        # The rest can be overwritten only if the header alone says where the frame ends.
        keeps_end = not codec.framing(observed.origin, observed.when).scan
        return frame[:visible].ljust(len(frame), FILL.encode()) if visible and keeps_end else None

    def _is_claimed(self, observed: ObservedFrame, id: int | None) -> bool:
        """Whether the frame may be meant as a message with a secret. The sides may have been mistaken."""
        if (mistaken := self._catch_alls.get(type(observed.message))) is not None:
            return any(id is None or message.claims(id) for message in mistaken)
        # Without an id, any frame might be the other side's, so it takes more than that to doubt.
        either_side = id is not None or observed.sync_state is not SyncState.SYNCED
        return any(
            message.origin == observed.origin or (either_side and (id is None or message.id is not None))
            for message in self._bearers
            if id is None or message.claims(id)
        )

    def _swallowed_from(self, observed: ObservedFrame) -> int | None:
        """Too great a length takes in the frames that follow. Find the first that may have a secret."""
        measure = self.anatomy.codec.framing(observed.origin, observed.when).measure
        if not measure or not isinstance(observed.message, DecodeError):
            return None
        start = observed.message.offset
        with suppress(DecodeError):
            while start and (size := measure(observed.frame, start)):
                id = self.anatomy.id(observed, start)
                if observed.origin in self._senders and self._is_claimed(observed, id):
                    return start
                start += size
        return None


def censored(error: DecodeError, visible: int) -> DecodeError:
    """The error with its place, but not its reason if that may quote the bytes from `visible` on."""
    shown = copy.copy(error)
    shown.attempts = [censored(attempt, visible) for attempt in error.attempts]
    return shown if error.offset < visible else shown.conceal()


def _concealed(error: StreamError, *, is_lost: bool) -> StreamError:
    """Our own reasons quote no bytes. A decoder's may, and so may a transform's once the stream is lost."""
    if isinstance(cause := error.__cause__, DecodeError):
        return StreamError(str(censored(cause, 0)), error.offset)
    return StreamError("the stream cannot be followed", error.offset) if is_lost else error


def masked_hex(frame: bytes, visible: int | None) -> str:
    return frame.hex() if visible is None else frame[:visible].hex().ljust(2 * len(frame), FILL)


def _blanked(value: Any, records: Records, is_secret: bool) -> Any:
    """A copy in which secret numbers are zero, and secret text and bytes are as many asterisks."""
    if isinstance(value, Record):
        changes = {
            slot.attribute: _blanked(getattr(value, slot.attribute), records, is_secret or slot.secret)
            for slot in records[type(value)]
        }
        return msgspec.structs.replace(value, **changes)
    if isinstance(value, list):
        return [_blanked(item, records, is_secret) for item in value]
    if value is None or not is_secret:
        return value
    if isinstance(value, str | bytes):
        return (FILL if isinstance(value, str) else FILL.encode()) * len(value)
    return 0
