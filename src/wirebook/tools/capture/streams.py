"""A capture's packets, sorted into the streams and datagrams of one protocol."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wirebook.runtime.errors import counted
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.tools.capture.accounting import COPY, PacketAccount, Skipped, Unreadable, Unrelated
from wirebook.tools.capture.chunks import Chunk
from wirebook.tools.capture.copies import Copies
from wirebook.tools.capture.files import CaptureError, Interface, Packet
from wirebook.tools.capture.flows import Flow, Route, Selection
from wirebook.tools.capture.fragments import MAX_FRAGMENTED
from wirebook.tools.capture.headers import RST, SYN, TCP, Headers, Segment
from wirebook.tools.capture.links import SUBFRAME, Aggregate
from wirebook.tools.capture.lookahead import Lookahead
from wirebook.tools.capture.reassembly import MAX_PACKETS_SINCE_HOLE, Coupling, Direction, TcpConnection

MAX_OPEN = 65_536
"""How many TCP connections are followed at once. Then the one silent longest is dropped."""
MAX_DATAGRAM_FLOWS = 16_384
MAX_CLOSED = 1024
"""How many closed connections are remembered, for their late segments."""
MAX_WAITING = 64 * 1024 * 1024
"""The memory for segments behind holes. Past it, the holes of those that hold most count as gaps."""

_BATCH_BYTES = 8192
"""Of a file's packets, so much is put in order before any is decoded. Long turns suit the processor."""
_SUBFRAMES = Interface(SUBFRAME)


class Streams:
    def __init__(
        self, selection: Selection, coupling: Coupling = Coupling.NONE, is_live: bool = False
    ) -> None:
        self._selection, self._coupling, self._is_live = selection, coupling, is_live
        self.account = PacketAccount()
        self._headers = Headers(selection.ports)
        self._directions: dict[Route, Direction] = {}
        self._open: OrderedDict[TcpConnection, None] = OrderedDict()
        self._closed: OrderedDict[TcpConnection, None] = OrderedDict()
        self._waiting = 0
        self._stalled: dict[TcpConnection, None] = {}  # in which segments have had to wait
        self._senders: dict[Route, tuple[Flow, Origin]] = {}
        self._datagram_flows: OrderedDict[Flow, dict[Route, Origin]] = OrderedDict()
        self._copies = Copies()
        self._unanswered: dict[tuple[bytes, int], Flow] = {}
        """UDP flows that have had no answer, by the hosts and the port that one would go to."""

    def read(self, packets: Iterable[Packet]) -> Iterator[Chunk | CaptureError]:
        """Faults that belong to no flow come bare, and once each."""
        self._packets = Lookahead(packets)
        packet, fragmented = None, self._headers.fragments.waiting
        batch: list[Chunk | CaptureError] = []
        room = full_room = 0 if self._is_live else _BATCH_BYTES
        try:
            for packet in self._packets:
                self.account.total += 1
                batch += self._add_packet(packet)
                if len(fragmented) > MAX_FRAGMENTED:
                    batch += self._add_unfinished(MAX_FRAGMENTED)
                if self._stalled and not self.account.total % MAX_PACKETS_SINCE_HOLE:
                    batch += self._skip_overdue(packet)
                if (room := room - len(packet.data)) <= 0:
                    yield from batch
                    batch, room = [], full_room
        except CaptureError as error:
            batch.append(error)
        except OSError:
            yield from batch
            raise
        yield from batch
        if batch and not packet:  # The file is no capture at all.
            return
        while fragmented:  # one may hold a fragment in turn
            yield from self._add_unfinished(0)
        if packet:
            for connection in sorted([*self._closed, *self._open], key=lambda each: each.flow.number):
                yield from connection.finish(packet)
        if not self._selection.count:
            yield CaptureError(self._selection.why_nothing())

    def _add_packet(self, packet: Packet, segment: Segment | None = None) -> Iterable[Chunk | CaptureError]:
        try:
            if segment := segment or self._headers.read(packet):
                return self._add_tcp(segment) if segment.protocol == TCP else self._add_udp(segment)
            return ()
        except Skipped as why:
            return self._skip(packet, why)
        except Aggregate as aggregate:  # it is counted as what its first part is
            return [
                chunk
                for index, part in enumerate(aggregate.parts)
                for chunk in self._add_packet(
                    Packet(packet.number, packet.time, _SUBFRAMES, part, index == 0)
                )
            ]

    def _skip(self, packet: Packet, why: Skipped) -> list[CaptureError]:
        if not (self.account.skip(packet, why) and isinstance(why, Unreadable)):
            return []
        detail = why.detail and f" ({why.detail})"
        return [CaptureError(f"packets that {why.reason} are not read; the first is {packet.number}{detail}")]

    def _add_unfinished(self, keep: int) -> Iterator[Chunk | CaptureError]:
        for each in self._headers.unfinished(keep):
            yield from self._add_packet(each.packet, each) if isinstance(each, Segment) else self._skip(*each)

    def _add_tcp(self, segment: Segment) -> list[Chunk]:
        side = self._directions.get((segment.hosts, segment.source_port, segment.destination_port))
        if side is None:
            return self._start_tcp(segment)
        connection = side.connection
        if is_open := connection in self._open:
            self._open.move_to_end(connection)
        if (segment.flags & SYN or not is_open) and connection.is_foreign(side, segment):
            earlier = side, side.peer
            return self._forget(connection, segment.packet) + self._start_tcp(segment, *earlier)
        cost = connection.cost
        chunks = connection.add(side, segment)
        if cost != connection.cost:
            self._waiting += connection.cost - cost
            self._stalled[connection] = None
            if self._waiting > MAX_WAITING:
                chunks += self._make_room(segment.packet)
        if (side.end is not None or connection.is_reset) and connection.is_over and is_open:
            self._closed[connection] = self._open.pop(connection)
            if len(self._closed) > MAX_CLOSED:
                chunks += self._forget(next(iter(self._closed)), segment.packet)
        return chunks

    def _start_tcp(self, segment: Segment, *earlier: Direction) -> list[Chunk]:
        if not earlier:
            self._selection.check(segment)
        if segment.flags & RST or not (segment.size or segment.flags & SYN):
            return []
        flow, origin = self._selection.admit(segment)
        if not segment.flags & SYN:
            flow.began_earlier = self._is_live or not self._packets.has_syn_of(segment)
        self.account.late_starts += flow.began_earlier
        chunks = self._forget(next(iter(self._open)), segment.packet) if len(self._open) >= MAX_OPEN else []
        connection = TcpConnection(flow, Coupling.NONE if flow.is_plain else self._coupling, self._is_live)
        self._open[connection] = None
        for side in (connection.server, connection.client):
            self._directions[flow.route(side.origin)] = side
        sender = self._directions[flow.route(origin)]
        for new, old in zip((sender, sender.peer), earlier, strict=False):
            new.earlier = None if old.start is None else (old.start, old.sent)
        return chunks + self._add_tcp(segment)

    def _forget(self, connection: TcpConnection, packet: Packet) -> list[Chunk]:
        self._open.pop(connection, None)
        self._closed.pop(connection, None)
        self._stalled.pop(connection, None)
        for origin in ORIGINS:
            self._directions.pop(connection.flow.route(origin), None)
        self._waiting -= connection.cost
        return connection.finish(packet)

    def _skip_overdue(self, packet: Packet) -> Iterator[Chunk]:
        """For connections that have closed or fallen silent, and so no longer look at their own holes."""
        for connection in self._stalled:
            self._waiting -= connection.cost
            yield from connection.skip_overdue(packet)
            self._waiting += connection.cost
        self._stalled = {connection: None for connection in self._stalled if connection.cost}

    def _make_room(self, packet: Packet) -> list[Chunk]:
        chunks = []
        for connection in sorted([*self._closed, *self._open], key=lambda each: -each.cost):
            if self._waiting <= MAX_WAITING // 2:
                break
            self._waiting -= connection.cost
            chunks += connection.give_up(packet)
        return chunks

    def _add_udp(self, segment: Segment) -> list[Chunk]:
        packet, chunks = segment.packet, []
        sender = self._senders.get((segment.hosts, segment.source_port, segment.destination_port))
        if sender is None and not (sender := self._follow_reply(segment)):
            self._check_udp(segment)
        if self._copies.is_copy(segment):
            raise Unrelated(COPY)
        if sender is None:
            if len(self._datagram_flows) >= MAX_DATAGRAM_FLOWS:
                chunks += self._forget_oldest_udp(packet)
            sender = self._start_udp(segment)
        flow, origin = sender
        if origin == "server":
            self._unanswered.pop((segment.hosts, segment.destination_port), None)
        self._datagram_flows.move_to_end(flow)
        if len(segment.payload) < segment.size:
            reason = f"the capture has only {len(segment.payload)} of the datagram's {counted(segment.size)}"
            return [*chunks, Chunk(packet, flow, origin, CaptureError(reason))]
        return [*chunks, Chunk(packet, flow, origin, segment.payload)]

    def _follow_reply(self, segment: Segment) -> tuple[Flow, Origin] | None:
        """A flow goes on at the port of its first answer. Another request to the old one is a new flow."""
        flow = self._unanswered.get((segment.hosts, segment.destination_port))
        if not (flow and self._selection.any_reply_port):
            return None
        self._drop_routes(flow)
        self._add_routes(flow, segment.source_port)
        return flow, "server"

    def _add_routes(self, flow: Flow, server_port: int) -> None:
        actual = replace(flow, server=flow.server._replace(port=server_port))
        routes = self._datagram_flows[flow] = {actual.route(origin): origin for origin in ORIGINS}
        self._senders.update({route: (flow, origin) for route, origin in routes.items()})

    def _drop_routes(self, flow: Flow) -> None:
        for route in self._datagram_flows[flow]:
            self._senders.pop(route, None)

    def _check_udp(self, segment: Segment) -> None:
        try:
            self._selection.check(segment)
        except Unrelated:
            half = len(segment.hosts) // 2
            to_client = segment.hosts, segment.destination_port
            from_client = segment.hosts[half:] + segment.hosts[:half], segment.source_port
            if to_client in self._unanswered or from_client in self._unanswered:  # as in TFTP
                hint = (
                    ""
                    if self._selection.any_reply_port
                    else 'if the protocol allows that, say reply-port="any"'
                )
                raise Unreadable("pass between a client and another port of its server", hint) from None
            raise

    def _start_udp(self, segment: Segment) -> tuple[Flow, Origin]:
        flow, _ = sender = self._selection.admit(segment)
        self._add_routes(flow, flow.server.port)
        self._unanswered[flow.server.host + flow.client.host, flow.client.port] = flow
        return sender

    def _forget_oldest_udp(self, packet: Packet) -> list[Chunk]:
        self._drop_routes(flow := next(iter(self._datagram_flows)))
        del self._datagram_flows[flow]
        if self._unanswered.get(key := (flow.server.host + flow.client.host, flow.client.port)) is flow:
            del self._unanswered[key]
        return [Chunk(packet, flow, origin, None) for origin in ORIGINS]
