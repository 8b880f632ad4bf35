"""A capture or a raw stream, read for one protocol."""

import functools
import itertools
from collections.abc import Collection, Iterator
from io import BufferedReader
from typing import Any

from wirebook.compiler.compiled import Compiled
from wirebook.runtime.codec import Described
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import Origin, Unknown
from wirebook.runtime.net.addresses import TransportName
from wirebook.runtime.net.transform import PIECE_SIZE, TransformFactory
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import MAX_INTERFACES, CaptureError, Interface, Packet, read_packets
from wirebook.tools.capture.flows import Endpoint, Flow, Selection
from wirebook.tools.capture.links import RAW_IP
from wirebook.tools.capture.streams import Streams
from wirebook.tools.logs.log import Log
from wirebook.tools.traffic.follower import Follower
from wirebook.tools.traffic.live import Port, from_pipe, with_ticks
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss
from wirebook.tools.traffic.state import Assumptions

MAX_DATAGRAM = 65_507

_LOOPBACK = bytes([127, 0, 0, 1])
_MADE_UP_PORTS = 49152, 49153


def transports_of(protocol: Described[Any, Any]) -> list[TransportName]:
    """A serial protocol travels over TCP, and one that names no transport over either."""
    named = protocol.CODEC.transports or ("tcp", "udp")
    return list(dict.fromkeys("udp" if name in ("udp", "can") else "tcp" for name in named))


def moment(time: int | None) -> Packet:
    """Stands in for a packet where bytes came in none."""
    return Packet(0, time, Interface(RAW_IP), b"")


def _never_empty(frames: Iterator[ObservedFrame]) -> Iterator[ObservedFrame]:
    """Silence would pass for success."""
    yield next(frames, ObservedFrame(1, CaptureError("no frame was sent: every stream is empty")))
    yield from frames


class Source:
    """With `raw`, the file is no capture but the bytes that this side sent. A port needs `raw`.

    A log does not say who sent its frames, so they count as those of `raw`, or else as the server's.
    """

    def __init__(
        self,
        compiled: Compiled,
        file: BufferedReader | Port | Log,
        *,
        ports: Collection[int] = (),
        transform: TransformFactory | None = None,
        assumed: Assumptions | None = None,
        raw: Origin | None = None,
        is_live: bool = False,
    ) -> None:
        self._is_live = is_live
        self._protocol, self._file, self._ports, self._raw = compiled.module, file, ports, raw
        self.selection = Selection(
            transports_of(self._protocol), ports, compiled.codec.port, compiled.codec.any_reply_port
        )
        self.follower = Follower(compiled, transform, assumed, is_live)
        self._streams = Streams(self.selection, self.follower.coupling, is_live)
        self.account = self._streams.account

    def __iter__(self) -> Iterator[ObservedFrame]:
        return _never_empty(self.follower.follow(self._chunks()))

    def remarks(self) -> list[str]:
        """What became of the packets, unless every connection was read from its start and none is left."""
        remarks = list(self.account.lines()) if self.account.skipped or self.account.late_starts else []
        return remarks + [self.selection.doubt()] * (len(self.selection.unasked) > 1)

    def segments(self) -> Iterator[ObservedFrame]:
        """Each segment or datagram as it was sent, as if it were an unknown frame."""
        return _never_empty(self._segments())

    def _segments(self) -> Iterator[ObservedFrame]:
        for number, chunk in enumerate(self._chunks(), 1):
            if isinstance(chunk, CaptureError):
                yield ObservedFrame(number, chunk)
                continue
            content, place = chunk.content, (chunk.flow, chunk.origin)
            if content == b"" and self._raw:
                continue
            if isinstance(content, bytes):
                unknown = Unknown(chunk.origin, 0, content)
                yield ObservedFrame(number, unknown, content, *place, packet=chunk.packet.number)
            elif isinstance(content, CaptureError) or (content and content.size):
                fault = Loss(content) if isinstance(content, Gap) else content
                yield ObservedFrame(number, fault, b"", *place, packet=chunk.packet.number)

    def _chunks(self) -> Iterator[Chunk | CaptureError]:
        if isinstance(self._file, Log):
            return self._logged_chunks(self._file, self._raw or "server")
        if self._raw:
            return self._raw_chunks(self._file, self._raw)
        assert not isinstance(self._file, Port)
        return self._streams.read(read_packets(self._file))

    def _made_up_ends(self) -> tuple[Endpoint, Endpoint]:
        port = next(iter(self._ports), self._protocol.CODEC.port or _MADE_UP_PORTS[1])
        return Endpoint(_LOOPBACK, _MADE_UP_PORTS[0]), Endpoint(_LOOPBACK, port)

    def _logged_chunks(self, log: Log, origin: Origin) -> Iterator[Chunk | CaptureError]:
        ends, interface, numbers = self._made_up_ends(), Interface(RAW_IP), itertools.count(1)
        flow_of = functools.lru_cache(MAX_INTERFACES)(
            lambda bus: Flow(next(numbers), "udp", *ends, is_serial=True, bus=bus)
        )
        for each in log.read(self.account):
            if isinstance(each, CaptureError):
                yield each
            else:
                packet = Packet(each.number, each.time, interface, b"")
                yield Chunk(packet, flow_of(each.bus), origin, each.frame)

    def _raw_chunks(self, file: BufferedReader | Port, origin: Origin) -> Iterator[Chunk | CaptureError]:
        codec, packet = self._protocol.CODEC, moment(None)
        framing = codec.framing(origin)
        is_serial = "serial" in codec.transports or isinstance(file, Port)
        shows_ends = framing.measure or framing.scan or codec.envelope("serial" if is_serial else "tcp")
        is_stream = "tcp" in transports_of(self._protocol) and shows_ends
        ends = self._made_up_ends()
        flow = Flow(1, "tcp" if is_stream else "udp", *ends, began_earlier=True, is_serial=is_serial)
        if isinstance(file, Port):
            if not is_stream:
                raise WirebookError(f"the frames of {codec.name} are datagrams, which a serial port has not")
            yield from (Chunk(moment(file.now()), flow, origin, data) for data in with_ticks(file))
            yield Chunk(moment(file.now()), flow, origin, None)
        elif is_stream:
            pieces = iter(lambda: file.read1(PIECE_SIZE), b"")
            for data in with_ticks(from_pipe(file)) if self._is_live else pieces:
                yield Chunk(packet, flow, origin, data)
            yield Chunk(packet, flow, origin, None)
        elif len(data := file.read(MAX_DATAGRAM + 1)) <= MAX_DATAGRAM:
            yield Chunk(packet, flow, origin, data)
        else:
            yield CaptureError(
                f"{codec.name} has no streams, and a datagram has at most {MAX_DATAGRAM} bytes"
            )
