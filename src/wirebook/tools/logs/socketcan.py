"""CAN frames in a pcap or pcapng file, and what all CAN logs share."""

from io import BufferedReader

from wirebook.runtime.net.can import ERROR, HEADER, REMOTE, can_frame
from wirebook.tools.capture.accounting import PacketAccount, Unrelated
from wirebook.tools.capture.files import CaptureError, Interface, Packet, read_packets
from wirebook.tools.logs.log import Logged, Records

SOCKETCAN = 227
_COOKED = {113: (14, 16), 276: (0, 20)}
"""Linux's two link types for `any` interface: where the protocol stands, and where the frame starts."""
_CAN_PROTOCOLS = b"\x00\x0c", b"\x00\x0d"
_XL = 0x80
"""In the byte that otherwise holds the size."""


def leave_out(account: PacketAccount, number: int, reason: str, detail: str = "") -> None:
    account.skip(Packet(number, None, Interface(SOCKETCAN), b""), Unrelated(reason, detail))


def holds_data(account: PacketAccount, number: int, id: int) -> bool:
    """Counts the frames that do not."""
    if id & (REMOTE | ERROR):
        leave_out(account, number, "hold no data", "error frame" if id & ERROR else "remote frame")
    return not id & (REMOTE | ERROR)


def read_socketcan(file: BufferedReader, account: PacketAccount) -> Records:
    try:
        for packet in read_packets(file):
            account.total += 1
            yield from _frame_in(packet, account)
    except CaptureError as error:
        yield error


def _frame_in(packet: Packet, account: PacketAccount) -> Records:
    data, link = packet.data, packet.interface.link_type
    if link in _COOKED and data.startswith(_CAN_PROTOCOLS, _COOKED[link][0]):
        data = data[_COOKED[link][1] :]
        data = data[3::-1] + data[4:]  # The id has the order of the machine, which is taken to be little.
    elif link != SOCKETCAN:
        leave_out(account, packet.number, "are not CAN")
        return
    id, size = HEADER.unpack_from(data.ljust(HEADER.size, b"\0"))
    if size & _XL:
        leave_out(account, packet.number, "are CAN XL")
    elif not holds_data(account, packet.number, id):
        return
    elif len(data) < HEADER.size + size:
        yield CaptureError(f"packet {packet.number} ends inside its CAN frame")
    else:
        frame = can_frame(id, data[HEADER.size : HEADER.size + size])
        yield Logged(packet.number, packet.time, frame, packet.interface.name or None)
