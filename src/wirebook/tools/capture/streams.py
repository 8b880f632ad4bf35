"""A capture's packets, sorted into the streams and datagrams of one protocol."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator

from wirebook.runtime.errors import counted
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.tools.capture.copies import Copies
from wirebook.tools.capture.files import CaptureError, Packet
from wirebook.tools.capture.flows import Flow, Route, Selection
from wirebook.tools.capture.fragments import MAX_FRAGMENTED
from wirebook.tools.capture.headers import RST, SYN, TCP, Headers, Segment
from wirebook.tools.capture.reassembly import Chunk, Direction, TcpConnection

MAX_OPEN = 65_536
"""How many TCP connections are followed at once. Then the one silent longest is dropped."""
MAX_DATAGRAM_FLOWS = 16_384
MAX_CLOSED = 1024
"""How many closed connections are remembered, for their late segments."""
MAX_WAITING = 64 * 1024 * 1024
"""The memory for segments behind holes. Past it, the holes of those that hold most count as gaps."""


class Streams:
    def __init__(self, selection: Selection, coupled: bool = False, midstream: bool = False) -> None:
        self._selection, self._coupled, self._midstream = selection, coupled, midstream
        self._directions: dict[Route, Direction] = {}
        self._open: OrderedDict[TcpConnection, None] = OrderedDict()
        self._closed: OrderedDict[TcpConnection, None] = OrderedDict()
        self._waiting = 0
        self._senders: dict[Route, tuple[Flow, Origin]] = {}
        self._datagram_flows: OrderedDict[Flow, None] = OrderedDict()
        self._copies = Copies()
        self._told: set[str] = set()

    def read(self, packets: Iterable[Packet]) -> Iterator[Chunk | CaptureError]:
        """Faults that belong to no flow come bare, and once each."""
        headers = Headers()
        fragmented = headers.fragments.waiting
        packet = None
        try:
            for packet in packets:
                try:
                    segment = headers.read(packet)
                except CaptureError as error:
                    yield from self._tell_once(str(error), packet)
                    continue
                if segment:
                    yield from self._add_tcp(segment) if segment.protocol == TCP else self._add_udp(segment)
                elif len(fragmented) > MAX_FRAGMENTED:
                    yield from self._add_unfinished(headers.unfinished(MAX_FRAGMENTED))
        except CaptureError as error:
            yield error
            if not packet:
                return
        yield from self._add_unfinished(headers.unfinished(0))
        if packet:
            for connection in sorted([*self._closed, *self._open], key=lambda each: each.flow.number):
                yield from connection.finish(packet)
        if not self._selection.count:
            yield CaptureError(self._selection.why_nothing())

    def _tell_once(self, fault: str, packet: Packet) -> Iterator[CaptureError]:
        if fault not in self._told:
            self._told.add(fault)
            yield CaptureError(f"{fault}; the first is packet {packet.number}")

    def _add_unfinished(self, unfinished: Iterable[Segment | Packet]) -> Iterator[Chunk | CaptureError]:
        for each in unfinished:
            if isinstance(each, Segment):
                yield from self._add_tcp(each) if each.protocol == TCP else self._add_udp(each)
            elif "udp" in self._selection.transports:
                yield from self._tell_once("datagrams lack their first IP fragment, which has the port", each)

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
            if self._waiting > MAX_WAITING:
                chunks += self._make_room(segment.packet)
        if (side.end is not None or connection.is_reset) and connection.is_over and is_open:
            self._closed[connection] = self._open.pop(connection)
            if len(self._closed) > MAX_CLOSED:
                chunks += self._forget(next(iter(self._closed)), segment.packet)
        return chunks

    def _start_tcp(self, segment: Segment, *earlier: Direction) -> list[Chunk]:
        if segment.flags & RST or not (segment.size or segment.flags & SYN):
            return []
        if not (admitted := self._selection.admit(segment)):
            return []
        flow, origin = admitted
        chunks = self._forget(next(iter(self._open)), segment.packet) if len(self._open) >= MAX_OPEN else []
        connection = TcpConnection(flow, self._coupled and not flow.is_plain, self._midstream)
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
        for origin in ORIGINS:
            self._directions.pop(connection.flow.route(origin), None)
        self._waiting -= connection.cost
        return connection.finish(packet)

    def _make_room(self, packet: Packet) -> list[Chunk]:
        chunks = []
        for connection in sorted([*self._closed, *self._open], key=lambda each: -each.cost):
            if self._waiting <= MAX_WAITING // 2:
                break
            self._waiting -= connection.cost
            chunks += connection.give_up(packet)
        return chunks

    def _add_udp(self, segment: Segment) -> Iterator[Chunk]:
        packet = segment.packet
        sender = self._senders.get((segment.hosts, segment.source_port, segment.destination_port))
        if sender is None:
            if not (sender := self._selection.admit(segment)):
                return
            if len(self._datagram_flows) >= MAX_DATAGRAM_FLOWS:
                oldest, _ = self._datagram_flows.popitem(last=False)
                for origin in ORIGINS:
                    self._senders.pop(oldest.route(origin), None)
                    yield Chunk(packet, oldest, origin, None)
            self._datagram_flows[sender[0]] = None
            self._senders.update({sender[0].route(origin): (sender[0], origin) for origin in ORIGINS})
        if self._copies.is_copy(segment):
            return
        self._datagram_flows.move_to_end(sender[0])
        if len(segment.payload) < segment.size:
            reason = f"the capture has only {len(segment.payload)} of the datagram's {counted(segment.size)}"
            yield Chunk(packet, *sender, CaptureError(reason))
        else:
            yield Chunk(packet, *sender, segment.payload)
