"""From streams and datagrams to the frames in them, for captures, raw streams and traces alike."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from wirebook.runtime.codec import Described
from wirebook.runtime.message import ORIGINS, Origin, Unknown
from wirebook.runtime.net.transform import Transform, TransformFactory
from wirebook.runtime.net.watcher import Seen, Watcher
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.flows import Flow
from wirebook.tools.capture.reassembly import Chunk
from wirebook.tools.traffic.observed import ObservedFrame, SyncState

MAX_UNFINISHED = 256 * 1024 * 1024
"""The bytes of unfinished frames in all connections. A wrong length makes each wait for a huge frame."""

_UNEXPLAINED = Exception, Unknown


@dataclass(slots=True)
class _Followed:
    watcher: Watcher[Any, Any] | None
    """None once it is given up."""
    sync_states: dict[Origin, SyncState]
    ended: set[Origin] = field(default_factory=set)


class Follower:
    """Decodes the chunks of any number of flows, and numbers what it finds."""

    def __init__(
        self,
        protocol: Described[Any, Any],
        transform: TransformFactory | None = None,
        midstream: bool = False,
    ) -> None:
        self._protocol, self._transform, self._midstream = protocol, transform, midstream
        self._flows: WeakKeyDictionary[Flow, _Followed] = WeakKeyDictionary()
        self.is_stateful = bool(protocol.CODEC.phases) or (
            (transform or protocol.CODEC.transform) not in (None, Transform)
        )
        """Reading one side may depend on what the other has sent."""
        self._stateless = Watcher(protocol, Transform)
        self.on_end: Callable[[int, Flow], None] = lambda time, flow: None
        """Called after a flow's last frame."""

    def follow(self, chunks: Iterable[Chunk | CaptureError]) -> Iterator[ObservedFrame]:
        number = 0
        for chunk in self._within_memory(chunks):
            if isinstance(chunk, CaptureError):
                number += 1
                yield ObservedFrame(number, chunk)
                continue
            flow, origin, content = chunk.flow, chunk.origin, chunk.content
            time, packet = chunk.packet.time, chunk.packet.number
            followed = self._flows.get(flow) or self._start(flow)
            watcher, sync_states, is_stream = followed.watcher, followed.sync_states, flow.transport == "tcp"
            if not watcher:
                continue
            found: Iterable[Seen[Any, Any]]
            if type(content) is bytes:
                found = watcher.feed(origin, content) if is_stream else watcher.feed_datagram(origin, content)
            elif content is None:
                found = watcher.feed_eof(origin) if is_stream else ()
            else:
                found = [Seen(origin, b"", content, watcher.phase)]
            for seen in found:
                number += 1
                message, sync_state = seen.message, sync_states[origin]
                yield ObservedFrame(
                    number, message, seen.frame, flow, origin, seen.phase, sync_state, time, packet
                )
                if not isinstance(message, _UNEXPLAINED):
                    sync_states[origin] = SyncState.SYNCED
                elif is_stream and (sync_state is SyncState.UNTESTED or type(message) is not Unknown):
                    sync_states[origin] = SyncState.LOST
            if content is None or (is_stream and type(content) is not bytes):
                followed.ended.add(origin)
                if len(followed.ended) == len(ORIGINS):
                    del self._flows[flow]
                    self.on_end(time, flow)

    def _within_memory(self, chunks: Iterable[Chunk | CaptureError]) -> Iterator[Chunk | CaptureError]:
        unchecked = 0
        for chunk in chunks:
            yield chunk
            if type(chunk) is Chunk and type(chunk.content) is bytes:
                unchecked += len(chunk.content)
                if unchecked > MAX_UNFINISHED // 8:
                    unchecked = 0
                    yield from self._give_up_largest(chunk.packet)

    def _give_up_largest(self, packet: Packet) -> Iterator[Chunk]:
        sizes = {
            flow: {origin: followed.watcher.buffered(origin) for origin in ORIGINS}
            for flow, followed in self._flows.items()
            if followed.watcher
        }
        total = sum(sum(sides.values()) for sides in sizes.values())
        for flow, sides in sorted(sizes.items(), key=lambda item: -sum(item[1].values())):
            if total <= MAX_UNFINISHED:
                return
            total -= sum(sides.values())
            followed, origin = self._flows[flow], max(sides, key=sides.__getitem__)
            reason = (
                f"the connection is given up, as unfinished frames take over {MAX_UNFINISHED} bytes in all"
            )
            yield Chunk(packet, flow, origin, CaptureError(f"{reason}; is the frame's length right?"))
            followed.watcher = None
            self._flows[flow] = followed  # even if both sides now count as ended, for more will come

    def _start(self, flow: Flow) -> _Followed:
        sync_state = SyncState.LOST if self._midstream and flow.transport == "tcp" else SyncState.UNTESTED
        if flow.transport == "udp" and not self.is_stateful:
            watcher = self._stateless
        else:
            watcher = Watcher(self._protocol, Transform if flow.is_plain else self._transform)
        followed = self._flows[flow] = _Followed(watcher, dict.fromkeys(ORIGINS, sync_state))
        return followed
