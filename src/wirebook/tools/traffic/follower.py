"""From streams and datagrams to the frames in them, for captures, raw streams and traces alike."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import ref

from wirebook.compiler.compiled import Compiled
from wirebook.runtime.envelopes import Delimited
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.net.transform import Transform, TransformFactory
from wirebook.runtime.net.watcher import Watcher
from wirebook.tools.capture.chunks import Chunk, Gap
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.flows import Flow
from wirebook.tools.capture.reassembly import SEGMENT_COST, Coupling
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.decoder import FlowDecoder
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.continuer import Continuer
from wirebook.tools.traffic.recovery.evidence import Evidence
from wirebook.tools.traffic.recovery.resumer import Resumer
from wirebook.tools.traffic.recovery.search import Protocol
from wirebook.tools.traffic.recovery.transforms import Stopper, has_state
from wirebook.tools.traffic.state import Assumptions, States

MAX_UNFINISHED = 256 * 1024 * 1024
"""The bytes of unfinished frames in all connections. A wrong length makes each wait for a huge frame."""


@dataclass(slots=True)
class _Followed:
    flow: ref[Flow]
    """Not all flows end, so this entry goes when its flow does."""
    decoder: FlowDecoder | None
    """None once it is given up."""
    recovery: Resumer | Stopper | Continuer | None = None
    """Stands before the decoder from the first loss on."""
    ended: set[Origin] = field(default_factory=set)


class Follower:
    """Decodes the chunks of any number of flows, and numbers what it finds."""

    def __init__(
        self,
        compiled: Compiled,
        transform: TransformFactory | None = None,
        assumed: Assumptions | None = None,
        is_live: bool = False,
    ) -> None:
        self._module, self._assumed, self._is_live = compiled.module, assumed or Assumptions(), is_live
        transform = transform or compiled.codec.transform or Transform
        states = States(compiled, self._assumed)
        self._protocol = Protocol(states, Evidence(Anatomy(compiled)), transform)
        self._flows: dict[int, _Followed] = {}  # by id, as a WeakKeyDictionary is slow to look into
        self.coupling = Coupling.NONE
        if states.can_change or transform is not Transform:
            self.coupling = Coupling.TRANSFORM if has_state(transform) else Coupling.PHASES
        is_noisy = "serial" in compiled.codec.transports and not states.envelope and transform is Transform
        self._finds_own_way = isinstance(states.envelope, Delimited) or (
            is_noisy and all(frame.resync for frame in compiled.layout.frames.values())
        )
        self._unchecked = 0  # bytes since the memory was last looked at
        self._stateless = Watcher(self._module, Transform)
        self.on_end: Callable[[int, Flow], None] = lambda time, flow: None
        """Called after a flow's last frame."""

    def follow(self, chunks: Iterable[Chunk | CaptureError]) -> Iterator[ObservedFrame]:
        number = 0
        for chunk in chunks:
            for observed in self._read(chunk):
                observed.number = number = number + 1
                yield observed

    def _read(self, chunk: Chunk | CaptureError) -> Iterable[ObservedFrame]:
        if not isinstance(chunk, Chunk):
            return [ObservedFrame(0, chunk)]
        followed = self._flows.get(id(chunk.flow)) or self._start(chunk.flow)
        if not (decoder := followed.decoder):
            return ()
        if type(chunk.content) is not bytes:
            return self._read_event(followed, decoder, chunk)
        frames = (followed.recovery or decoder).read(chunk)
        self._unchecked += SEGMENT_COST + len(chunk.content)
        if self._unchecked <= MAX_UNFINISHED // 8:
            return frames
        self._unchecked = 0
        return itertools.chain(frames, self._give_up_largest(chunk.packet))

    def _read_event(self, followed: _Followed, decoder: FlowDecoder, chunk: Chunk) -> Iterator[ObservedFrame]:
        """A gap, a fault or an end."""
        flow, content = chunk.flow, chunk.content
        if type(content) is Gap and decoder.watcher.state.is_tls_handshake:
            return  # What it misses could not have been read anyway.
        if type(content) is Gap and not followed.recovery:
            followed.recovery = self._recovery(flow, decoder)
        yield from (followed.recovery or decoder).read(chunk)
        if content is None or (flow.transport == "tcp" and isinstance(content, CaptureError)):
            followed.ended.add(chunk.origin)
            if len(followed.ended) == len(ORIGINS):
                del self._flows[id(flow)]
                self.on_end(chunk.packet.time or 0, flow)

    def _give_up_largest(self, packet: Packet) -> Iterator[ObservedFrame]:
        sizes = {
            flow: {
                origin: each.decoder.watcher.buffered(origin) + (each.recovery.queued if each.recovery else 0)
                for origin in ORIGINS
            }
            for each in list(self._flows.values())
            if each.decoder and (flow := each.flow())
        }
        total = sum(sum(sides.values()) for sides in sizes.values())
        for flow, sides in sorted(sizes.items(), key=lambda item: -sum(item[1].values())):
            if total <= MAX_UNFINISHED:
                return
            total -= sum(sides.values())
            followed, origin = self._flows[id(flow)], max(sides, key=sides.__getitem__)
            reason = (
                f"the connection is given up, as unfinished frames take over {MAX_UNFINISHED} bytes in all"
            )
            followed.recovery = None  # or the fault would wait in its queue
            fault = CaptureError(f"{reason}; is the frame's length right?")
            yield from self._read(Chunk(packet, flow, origin, fault))
            followed.decoder = None
            self._flows[id(flow)] = followed  # even if both sides now count as ended, for more will come

    def _start(self, flow: Flow) -> _Followed:
        states, transform = self._protocol.states, Transform if flow.is_plain else self._protocol.transform
        if flow.transport == "udp" and self.coupling is Coupling.NONE:
            watcher = self._stateless
        elif flow.transport == "udp" or flow.began_earlier:
            watcher = states.watcher(
                states.at_late_start[0], transform, "serial" if flow.is_serial else "tcp"
            )
        else:
            watcher = Watcher(self._module, transform)
        forget = partial(self._flows.pop, id(flow))  # The dead reference becomes its default.
        followed = self._flows[id(flow)] = _Followed(ref(flow, forget), FlowDecoder(watcher))
        return followed

    def _recovery(self, flow: Flow, decoder: FlowDecoder) -> Resumer | Stopper | Continuer:
        if self.coupling is Coupling.TRANSFORM and not flow.is_plain:
            return Stopper(decoder, self._assumed.midstream)
        if self._finds_own_way:
            return Continuer(decoder, self._protocol.states.envelope, self._assumed.midstream)
        protocol = replace(self._protocol, transform=Transform) if flow.is_plain else self._protocol
        resumer = Resumer(protocol, decoder, self._assumed.midstream, self._is_live)
        if flow.began_earlier:
            resumer.begin_late()
        return resumer
