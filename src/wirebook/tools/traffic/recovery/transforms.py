"""Losses under a transform with state, such as compression: nothing after them can be read."""

from collections.abc import Iterator

from wirebook.runtime.message import Origin
from wirebook.runtime.net.transform import Transform, TransformFactory
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.capture.flows import OTHER
from wirebook.tools.traffic.decoder import FlowDecoder
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss


def has_state(factory: TransformFactory) -> bool:
    """True, unless it plainly only maps each frame: it has no other hooks, and no attributes."""
    transform = factory()
    classes = type(transform).__mro__[: type(transform).__mro__.index(Transform)]
    names = {name for cls in classes for name in vars(cls) if not name.startswith("__")}
    names |= vars(transform).keys() - {"layers"}
    return bool(names - {"read_frame", "write_frame"}) or any(transform.layers.values())


class Stopper:
    """Stands in for a Resumer. A loss ends its side, and the other from where that had seen the bytes."""

    queued = 0

    def __init__(self, decoder: FlowDecoder, midstream: bool) -> None:
        self._decoder, self._midstream = decoder, midstream
        self._stopped: set[Origin] = set()

    def read(self, chunk: Chunk) -> Iterator[ObservedFrame]:
        origin, content, decoder = chunk.origin, chunk.content, self._decoder
        error: CaptureError
        if origin in self._stopped:
            return
        if isinstance(content, Gap) and content.size is None and self._midstream:
            decoder.skip(origin, 0)
            return
        if isinstance(content, Gap):
            remark = "the transform has state, so nothing after that can be read"
            hint = "; if only the handshake is missing, give --midstream" * (content.size is None)
            error = Loss(content, remark=remark + hint)
        elif self._stopped and isinstance(content, bytes):
            error = CaptureError(
                f"what follows at byte {decoder.offsets[origin]} of the stream depends on bytes of the "
                f"{OTHER[origin]}'s that the capture misses"
            )
        else:
            yield from decoder.read(chunk)
            return
        self._stopped.add(origin)
        yield decoder.fault(chunk, error)
