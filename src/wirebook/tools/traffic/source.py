"""A capture or a raw stream, read for one protocol."""

from collections.abc import Collection, Iterator
from io import BufferedReader
from typing import Any

from wirebook.runtime.codec import Described
from wirebook.runtime.message import Origin, Unknown
from wirebook.runtime.net.addresses import TransportName
from wirebook.runtime.net.transform import PIECE_SIZE, TransformFactory
from wirebook.tools.capture.files import CaptureError, Interface, Packet, read_packets
from wirebook.tools.capture.flows import Endpoint, Flow, Selection
from wirebook.tools.capture.headers import RAW_IP
from wirebook.tools.capture.reassembly import Chunk
from wirebook.tools.capture.streams import Streams
from wirebook.tools.traffic.follower import Follower
from wirebook.tools.traffic.observed import ObservedFrame

MAX_DATAGRAM = 65_507

_LOOPBACK = bytes([127, 0, 0, 1])
_MADE_UP_PORTS = 49152, 49153


def transports_of(protocol: Described[Any, Any]) -> list[TransportName]:
    """A serial protocol travels over TCP, and one that names no transport over either."""
    named = protocol.CODEC.transports or ("tcp", "udp")
    return list(dict.fromkeys("udp" if name == "udp" else "tcp" for name in named))


def moment(time: int) -> Packet:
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
        protocol: Described[Any, Any],
        file: BufferedReader,
        *,
        ports: Collection[int] = (),
        transform: TransformFactory | None = None,
        midstream: bool = False,
        raw: Origin | None = None,
    ) -> None:
        self._protocol, self._file, self._ports = protocol, file, ports
        self._midstream, self._raw = midstream, raw
        self.selection = Selection(transports_of(protocol), ports, protocol.CODEC.port)
        self.follower = Follower(protocol, transform, midstream)

    def __iter__(self) -> Iterator[ObservedFrame]:
        return _never_empty(self.follower.follow(self._chunks()))

    def segments(self) -> Iterator[ObservedFrame]:
        """Each segment or datagram as it was sent, as if it were an unknown frame."""
        return _never_empty(self._segments())

    def _segments(self) -> Iterator[ObservedFrame]:
        for number, chunk in enumerate(self._chunks(), 1):
            if isinstance(chunk, CaptureError):
                yield ObservedFrame(number, chunk)
            elif (content := chunk.content) is not None:
                data = content if isinstance(content, bytes) else b""
                message = content if isinstance(content, CaptureError) else Unknown(chunk.origin, 0, data)
                yield ObservedFrame(
                    number, message, data, chunk.flow, chunk.origin, packet=chunk.packet.number
                )

    def _chunks(self) -> Iterator[Chunk | CaptureError]:
        if self._raw:
            return self._raw_chunks(self._raw)
        streams = Streams(self.selection, self.follower.is_stateful, self._midstream)
        return streams.read(read_packets(self._file))

    def _raw_chunks(self, origin: Origin) -> Iterator[Chunk | CaptureError]:
        codec, packet = self._protocol.CODEC, moment(0)
        framing = codec.framing(origin)
        is_stream = "tcp" in transports_of(self._protocol) and (framing.measure or framing.scan)
        port = next(iter(self._ports), codec.port or _MADE_UP_PORTS[1])
        ends = Endpoint(_LOOPBACK, _MADE_UP_PORTS[0]), Endpoint(_LOOPBACK, port)
        flow = Flow(1, "tcp" if is_stream else "udp", *ends)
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
