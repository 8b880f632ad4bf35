"""Frames of tests/data/dbc/tractor.dbc: a plain one, a request for it, CAN FD, and an unknown id."""

import struct

import can

FRAMES = [
    can.Message(1.7e9, 0x100, False, data=bytes.fromhex("e2047d0100c80000"), channel=0),
    can.Message(1.7e9 + 1, 0x100, False, is_remote_frame=True, channel=0),
    can.Message(
        1.7e9 + 2, 0x18FEF1FE, data=struct.pack("<f", 1.5) + struct.pack(">d", 2), is_fd=True, channel=0
    ),
    can.Message(1.7e9 + 3, 0x100, True, data=b"\1", channel=0),
]


def write_capture(path, link_type):
    """As tcpdump.org's list of link types has them."""
    packets = []
    for frame in FRAMES:
        id = frame.arbitration_id | frame.is_extended_id << 31 | frame.is_remote_frame << 30
        head = struct.pack(">IBBxx" if link_type == 227 else "<IBBxx", id, len(frame.data), 4 * frame.is_fd)
        data = head + frame.data.ljust(64 if frame.is_fd else 8, b"\0")
        data = (b"" if link_type == 227 else struct.pack(">HHH8xH", 1, 280, 0, 0x0C + frame.is_fd)) + data
        packets.append(struct.pack("<4I", int(frame.timestamp), 0, len(data), len(data)) + data)
    path.write_bytes(struct.pack("<IHH4I", 0xA1B2C3D4, 2, 4, 0, 0, 999, link_type) + b"".join(packets))
