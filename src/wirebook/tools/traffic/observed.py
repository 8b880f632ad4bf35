"""What the traffic tools pass around: a frame, with when and where it was seen."""

import enum

import msgspec

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.state import State, When
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.capture.flows import Flow


class SyncState(enum.Enum):
    """How sure it is that a frame really starts where it was found.

    A frame that was cut at the wrong place may start in the middle of a password, so this decides how much
    of a frame that does not decode may be shown.
    """

    SYNCED = enum.auto()
    """An earlier frame from this side decoded, and none has failed since."""
    UNTESTED = enum.auto()
    """Nothing from this side has decoded yet, so the description may be wrong about it."""
    LOST = enum.auto()
    """In a stream: a frame failed, or the start was missed, and none has decoded since."""


class ObservedFrame(msgspec.Struct, gc=False):
    """A frame that passed, with any transform undone, or a fault in its place."""

    number: int
    """Counts frames and faults from 1."""
    message: Message | DecodeError | StreamError | CaptureError
    frame: bytes = b""
    flow: Flow | None = None
    """None for a fault of the file as a whole."""
    origin: Origin = "client"
    phase: str | None = None
    sync_state: SyncState = SyncState.SYNCED
    time: int | None = None
    """Nanoseconds since 1970, if that is known."""
    packet: int = 0
    """The number of the packet that completed the frame; 0 outside captures."""
    state: State | None = None
    """In which the frame was read."""

    @property
    def when(self) -> When:
        """To read or write the frame again."""
        return self.state or self.phase

    @property
    def is_frame(self) -> bool:
        return isinstance(self.message, Message | DecodeError) and type(self.message) is not Noise
