"""What can be told of a frame that no message explains: its id, and where its body lies."""

from contextlib import suppress

from wirebook.compiler.compiled import Compiled
from wirebook.layout.facts import size_range
from wirebook.layout.protocol import Message
from wirebook.layout.types import Int
from wirebook.runtime.errors import DecodeError
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.wording import can_id_text


class Anatomy:
    def __init__(self, compiled: Compiled) -> None:
        layout, codec = compiled.layout, compiled.codec
        self.layout, self.codec = layout, codec
        self.messages: dict[type, Message] = {
            kind.cls: message
            for side in (codec.client, codec.server)
            for kind, message in zip(side.kinds, layout.sent_by(side.origin), strict=True)
        }
        """The layout of each generated class."""
        self._heads, self._tails = {}, {}
        for key, frame in layout.frames.items():
            self._heads[key] = size_range(frame.struct.fields[: frame.body_index])[0]
            self._tails[key] = size_range(frame.struct.fields[frame.body_index + 1 :])[0]

    def id(self, observed: ObservedFrame, start: int = 0) -> int | None:
        """Of the frame, or of one that starts inside it."""
        if read_id := self.codec.framing(observed.origin, observed.when).read_id:
            with suppress(DecodeError):
                return read_id(observed.frame[start : start + 1024] if start else observed.frame)
        return None

    def id_text(self, observed: ObservedFrame, id: int) -> str:
        """In hex, as wide as the member that holds it."""
        frame = self.layout.frames[observed.origin, observed.phase]
        if frame.has_can_id:
            return can_id_text(id)
        selector = frame.id_field and frame.id_field.type
        digits = (
            (selector.bits + 7) // 8 * 2 if isinstance(selector, Int) and selector.packing == "fixed" else 2
        )
        return f"{id:#0{digits + 2}x}"

    def head_size(self, observed: ObservedFrame) -> int:
        """The least size of the members before the body, or more where the length member takes more."""
        frame, size = observed.frame, self._heads[observed.origin, observed.phase]
        if measure := self.codec.framing(observed.origin, observed.when).measure:
            with suppress(DecodeError):
                while size < len(frame) and not measure(frame[:size], 0):
                    size += 1
        return min(size, len(frame))

    def body(self, observed: ObservedFrame) -> bytes:
        end = len(observed.frame) - self._tails[observed.origin, observed.phase]
        return observed.frame[self.head_size(observed) : max(0, end)]
