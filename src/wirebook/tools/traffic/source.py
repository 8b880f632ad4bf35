"""A capture or a raw stream, read for one protocol."""

from collections.abc import Collection, Iterator
from io import BufferedReader
from typing import Any

from wirebook.compiler.compiled import Compiled
from wirebook.runtime.codec import Described
from wirebook.runtime.message import Origin, Unknown
from wirebook.runtime.net.addresses import TransportName
from wirebook.runtime.net.transform import PIECE_SIZE, TransformFactory
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import CaptureError, Interface, Packet, read_packets
from wirebook.tools.capture.flows import Endpoint, Flow, Selection
from wirebook.tools.capture.links import RAW_IP
from wirebook.tools.capture.streams import Streams
from wirebook.tools.traffic.follower import Follower
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss
from wirebook.tools.traffic.state import Assumptions

MAX_DATAGRAM = 65_507

_LOOPBACK = bytes([127, 0, 0, 1])
_MADE_UP_PORTS = 49152, 49153


def transports_of(protocol: Described[Any, Any]) -> list[TransportName]:
    """A serial protocol travels over TCP, and one that names no transport over either."""
    named = protocol.CODEC.transports or ("tcp", "udp")
    return list(dict.fromkeys("udp" if name == "udp" else "tcp" for name in named))


def moment(time: int | None) -> Packet:
    """Stands in for a packet where bytes came in none."""
    return Packet(0, time, Interface(RAW_IP), b"")


def _never_empty(frames: Iterator[ObservedFrame]) -> Iterator[ObservedFrame]:
    """Silence would pass for success."""
    yield next(frames, ObservedFrame(1, CaptureError("no frame was sent: every stream is empty")))
    yield from frames


class Source:
    """With `raw`, the file is no capture but the bytes that this side sent."""

    def __init__(
        self,
        compiled: Compiled,
        file: BufferedReader,
        *,
        ports: Collection[int] = (),
        transform: TransformFactory | None = None,
        assumed: Assumptions | None = None,
        raw: Origin | None = None,
        is_live: bool = False,
    ) -> None:
        self._protocol, self._file, self._ports, self._raw = compiled.module, file, ports, raw
        self.selection = Selection(transports_of(self._protocol), ports, compiled.codec.port)
        self.follower = Follower(compiled, transform, assumed, is_live)
        self._streams = Streams(self.selection, self.follower.coupling, is_live)
        self.account = self._streams.account

    def __iter__(self) -> Iterator[ObservedFrame]:
        return _never_empty(self.follower.follow(self._chunks()))

    def segments(self) -> Iterator[ObservedFrame]:
        """Each segment or datagram as it was sent, as if it were an unknown frame."""
        return _never_empty(self._segments())

    def _segments(self) -> Iterator[ObservedFrame]:
        for number, chunk in enumerate(self._chunks(), 1):
            if isinstance(chunk, CaptureError):
                yield ObservedFrame(number, chunk)
                continue
            content, place = chunk.content, (chunk.flow, chunk.origin)
            if isinstance(content, bytes):
                unknown = Unknown(chunk.origin, 0, content)
                yield ObservedFrame(number, unknown, content, *place, packet=chunk.packet.number)
            elif isinstance(content, CaptureError) or (content and content.size):
                fault = Loss(content) if isinstance(content, Gap) else content
                yield ObservedFrame(number, fault, b"", *place, packet=chunk.packet.number)

    def _chunks(self) -> Iterator[Chunk | CaptureError]:
        return self._raw_chunks(self._raw) if self._raw else self._streams.read(read_packets(self._file))

    def _raw_chunks(self, origin: Origin) -> Iterator[Chunk | CaptureError]:
        codec, packet = self._protocol.CODEC, moment(None)
        framing = codec.framing(origin)
        is_stream = "tcp" in transports_of(self._protocol) and (framing.measure or framing.scan)
        port = next(iter(self._ports), codec.port or _MADE_UP_PORTS[1])
        ends = Endpoint(_LOOPBACK, _MADE_UP_PORTS[0]), Endpoint(_LOOPBACK, port)
        flow = Flow(1, "tcp" if is_stream else "udp", *ends, began_earlier=True)
        if is_stream:
            while data := self._file.read1(PIECE_SIZE):
                yield Chunk(packet, flow, origin, data)
            yield Chunk(packet, flow, origin, None)
        elif len(data := self._file.read(MAX_DATAGRAM + 1)) <= MAX_DATAGRAM:
            yield Chunk(packet, flow, origin, data)
        else:
            yield CaptureError(
                f"{codec.name} has no streams, and a datagram has at most {MAX_DATAGRAM} bytes"
            )
