"""What a capture gives of each side of a flow, in order."""

from typing import NamedTuple

import msgspec

from wirebook.runtime.errors import counted
from wirebook.runtime.message import Origin
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.flows import Flow


class Gap(NamedTuple):
    """Bytes of a stream that the capture misses. `offset` counts from the stream's first captured byte."""

    offset: int
    size: int | None
    """None if it is the stream's start that is missing, and 0 if only the other side's bytes are."""
    is_cut: bool = False
    """The packet is there, but the snap length cut it off."""

    def __str__(self) -> str:
        if self.size is None:
            return "the capture misses the start of this stream"
        if not self.size:
            return f"the other side's loss leaves the state in doubt at byte {self.offset} of the stream"
        text = f"the capture misses {counted(self.size)} at byte {self.offset} of the stream"
        return text + ", as the snap length cuts the packet off" * self.is_cut


class Chunk(msgspec.Struct, gc=False):
    """What comes next from one side: bytes, a gap, a fault, or None for its end. A fault ends a stream.

    In a live stream, empty bytes say that time has passed.
    """

    packet: Packet
    flow: Flow
    origin: Origin
    content: bytes | Gap | CaptureError | None
