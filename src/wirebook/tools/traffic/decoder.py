"""Decodes the bytes of one flow, as long as none are missing."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from wirebook.runtime.message import ORIGINS, Origin, Unknown
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.net.watcher import Seen, Watcher
from wirebook.tools.capture.chunks import Chunk
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.traffic.observed import ObservedFrame, SyncState

_SYNCED = SyncState.SYNCED  # Python 3.11 is slow to look a member up.


class FlowDecoder:
    """The frames that it gives are not yet numbered."""

    __slots__ = "_bases", "_kinds", "_sync", "broken", "offsets", "watcher"

    def __init__(self, watcher: Watcher[Any, Any]) -> None:
        self.watcher, self._kinds = watcher, watcher.codec.kinds
        self.offsets = dict.fromkeys(ORIGINS, 0)
        """Of each stream's next byte."""
        self.broken: tuple[Origin, ...] = ()
        """The sides on which the watcher has given up."""
        self._bases = dict.fromkeys(ORIGINS, 0)  # the offsets from which the watcher counts
        self._sync = dict.fromkeys(ORIGINS, SyncState.UNTESTED)

    def read(self, chunk: Chunk) -> Iterator[ObservedFrame]:
        flow, origin, content, packet = chunk.flow, chunk.origin, chunk.content, chunk.packet
        watcher, is_stream = self.watcher, flow.transport == "tcp"
        found: Iterable[Seen[Any, Any]]
        if type(content) is bytes and (content or not is_stream):
            self.offsets[origin] += len(content)
            found = watcher.feed(origin, content) if is_stream else watcher.feed_datagram(origin, content)
        elif type(content) is bytes:
            found = watcher.tick(origin, time.monotonic())
        elif content is None:
            found = watcher.feed_eof(origin) if is_stream else ()
        else:
            found = [Seen(origin, b"", content, watcher.state.phase(origin), watcher.state)]
        for seen in found:
            message, sync = seen.message, self._sync[origin]
            if type(message) in self._kinds:
                self._sync[origin] = _SYNCED
            elif is_stream and (sync is SyncState.UNTESTED or type(message) is not Unknown):
                self._sync[origin] = SyncState.LOST
                if isinstance(message, StreamError):
                    self.broken += (origin,)
                    message = _moved(message, self._bases[origin])
                elif isinstance(message, Noise):
                    message.offset += self._bases[origin]
            yield ObservedFrame(
                0, message, seen.frame, flow, origin, seen.phase, sync, packet.time, packet.number, seen.state
            )

    def fault(self, chunk: Chunk, error: CaptureError | Noise) -> ObservedFrame:
        """A fault at the place of this chunk."""
        packet = chunk.packet
        return ObservedFrame(0, error, b"", chunk.flow, chunk.origin, time=packet.time, packet=packet.number)

    def interrupt(self, origin: Origin) -> bytes:
        """Make the watcher forget this side's unfinished frame, and give its bytes."""
        unfinished = self.watcher.unread(origin)
        self.watcher.restart(origin)
        self.broken = tuple(side for side in self.broken if side != origin)
        self.offsets[origin] -= len(unfinished)
        self._bases[origin] = self.offsets[origin]
        return unfinished

    def skip(self, origin: Origin, size: int) -> None:
        """Pass over bytes of a side that has been interrupted."""
        self._bases[origin] = self.offsets[origin] = self.offsets[origin] + size
        self._sync[origin] = SyncState.LOST


def _moved(error: StreamError, distance: int) -> StreamError:
    moved = StreamError(error.reason, error.offset + distance, error.data)
    moved.__cause__ = error.__cause__
    return moved
