"""Losses in a stream whose reader finds frames by itself, by delimiters or among noise."""

from collections.abc import Iterator

from msgspec.structs import replace

from wirebook.runtime.envelopes import Delimited, Envelope
from wirebook.runtime.message import Origin
from wirebook.runtime.net.noise import Noise
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.traffic.decoder import FlowDecoder
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss


class Continuer:
    """Stands in for a Resumer. A loss ends the stream, and another starts after it in the same state."""

    queued = 0

    def __init__(self, decoder: FlowDecoder, envelope: Envelope | None, midstream: bool) -> None:
        self._decoder, self._midstream = decoder, midstream
        self._delimited = envelope if isinstance(envelope, Delimited) else None
        self._torn: set[Origin] = set()  # the sides that may be inside a frame, whose end could pass for one

    def read(self, chunk: Chunk) -> Iterator[ObservedFrame]:
        origin, content, decoder = chunk.origin, chunk.content, self._decoder
        if isinstance(content, Gap):
            yield from decoder.read(replace(chunk, content=None))
            decoder.interrupt(origin)
            decoder.skip(origin, content.size or 0)
            if content.size:
                yield decoder.fault(chunk, Loss(content))
            if self._delimited and self._delimited.start in (None, self._delimited.end):
                self._torn |= set() if self._midstream else {origin}
            return
        if self._delimited and origin in self._torn and isinstance(content, bytes):
            torn, end, rest = content.partition(bytes([self._delimited.end]))
            if torn:
                noise = Noise(decoder.offsets[origin])
                noise.size = len(torn)
                decoder.skip(origin, len(torn))
                yield decoder.fault(chunk, noise)
            self._torn -= {origin} if end else set()
            chunk = replace(chunk, content=end + rest)
        yield from decoder.read(chunk)
