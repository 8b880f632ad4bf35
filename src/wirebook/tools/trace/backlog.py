"""Stands between the proxy and the thread that decodes and prints, so that they never hold the traffic up."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from weakref import WeakSet

from wirebook.runtime.limits import PATIENCE
from wirebook.runtime.message import Origin
from wirebook.tools.capture.chunks import Chunk
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.capture.flows import Flow
from wirebook.tools.capture.reassembly import SEGMENT_COST
from wirebook.tools.capture.writing import CaptureWriter
from wirebook.tools.traffic.live import TICK
from wirebook.tools.traffic.source import moment

MAX_BACKLOG = 64 * 1024 * 1024
"""Bytes not yet shown. A flow that adds to more is still passed on and recorded, but no longer decoded."""


class Backlog:
    """The proxy's observer. It records at once; `pieces` gives the rest to another thread."""

    def __init__(self, recording: CaptureWriter | None) -> None:
        self._recording = recording
        self._queue: queue.SimpleQueue[Chunk | str | None] = queue.SimpleQueue()
        self._size, self._lock = 0, threading.Lock()
        self._dropped: WeakSet[Flow] = WeakSet()
        self.failed = False
        """The recording or the output could not be written."""

    def passed(self, flow: Flow, origin: Origin, data: bytes | None) -> None:
        now = time.time_ns()
        if self._recording:
            try:
                if data is None:
                    self._recording.close_side(now, flow, origin)
                else:
                    self._recording.write(now, flow, origin, data)
            except OSError as error:
                self._recording, self.failed = None, True
                self.note(f"the recording stops here: {error.strerror}")
        if flow in self._dropped:
            return
        if self._size <= MAX_BACKLOG:
            self._put(Chunk(moment(now), flow, origin, data))
            return
        self._dropped.add(flow)
        if self._size <= 2 * MAX_BACKLOG:  # these take memory too
            loss = CaptureError("the output fell too far behind, so the rest of this connection is not shown")
            self._put(Chunk(moment(now), flow, origin, loss))

    def note(self, text: str) -> None:
        if self._size <= MAX_BACKLOG:
            self._put(text)

    def close(self) -> None:
        self._queue.put(None)

    def pieces(self, note: Callable[[str], None], ticks: bool = False) -> Iterator[Chunk]:
        """What has passed, until `close`. With `ticks`, also empty chunks, which say that time has."""
        heard: dict[tuple[Flow, Origin], float] = {}  # the streams that may be waiting on noise
        due = 0.0
        while True:
            if (now := time.monotonic()) >= due:
                due, heard = now + TICK, {side: at for side, at in heard.items() if now - at < 4 * PATIENCE}
                yield from (Chunk(moment(time.time_ns()), *side, b"") for side in heard)
            try:
                item = self._queue.get(timeout=TICK if heard else None)
            except queue.Empty:
                continue
            if item is None:
                return
            with self._lock:
                self._size -= _cost(item)
            if isinstance(item, str):
                note(item)
                continue
            heard.pop((item.flow, item.origin), None)
            if ticks and item.flow.transport == "tcp" and isinstance(item.content, bytes):
                heard[item.flow, item.origin] = time.monotonic()
            yield item

    def _put(self, item: Chunk | str) -> None:
        with self._lock:
            self._size += _cost(item)
        self._queue.put(item)


def _cost(item: Chunk | str) -> int:
    return SEGMENT_COST + (
        len(item.content) if isinstance(item, Chunk) and isinstance(item.content, bytes) else 0
    )
