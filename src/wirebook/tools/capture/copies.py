"""A datagram that crosses two captured interfaces is in the file twice. In TCP a copy is just a resend."""

from collections import OrderedDict

from wirebook.tools.capture.files import NANOSECONDS
from wirebook.tools.capture.headers import Segment
from wirebook.tools.capture.links import place_on_link

MAX_REMEMBERED = 4096
MAX_DELAY = NANOSECONDS


class Copies:
    def __init__(self) -> None:
        self._latest: OrderedDict[int, tuple[object, int]] = OrderedDict()

    def is_copy(self, datagram: Segment) -> bool:
        """Whether it has just been seen at another place. At the same place it was really sent again."""
        packet = datagram.packet
        on_link, now = place_on_link(packet.interface.link_type, packet.data), packet.time or 0
        place = id(packet.interface), on_link, datagram.depth
        key = hash((datagram.hosts, datagram.source_port, datagram.destination_port, datagram.payload))
        first_place, time = self._latest.get(key, (place, 0))
        if first_place != place and abs(now - time) <= MAX_DELAY:
            return True
        self._latest[key] = place, now
        self._latest.move_to_end(key)
        if len(self._latest) > MAX_REMEMBERED:
            self._latest.popitem(last=False)
        return False
