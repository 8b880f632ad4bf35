"""Makes up an hour of Modbus polling, saved as a rotating capture would be: `python boiler_captures.py DIR`.

Each of the four files has a quarter of one long connection, so only the first has its handshake.
"""

import math
import struct
import sys
from pathlib import Path

from wirebook.protocols import modbus

HOSTS, PORTS = (bytes([10, 0, 0, 1]), bytes([10, 0, 0, 2])), (49152, 502)
CLIENT, SERVER = 0, 1
SYN, ACK = 0x02, 0x10
START = 1_767_225_600  # 2026-01-01
PCAP_HEADER = struct.pack("<I2H4I", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101)

sequences = [1000, 5000]


def packet(second, side, data=b"", flags=ACK):
    numbers = sequences[side], sequences[1 - side]
    tcp = struct.pack(">2H2I2BH4x", PORTS[side], PORTS[1 - side], *numbers, 0x50, flags, 65535) + data
    ip = struct.pack(">BxH4x2B2x4s4s", 0x45, 20 + len(tcp), 64, 6, HOSTS[side], HOSTS[1 - side]) + tcp
    sequences[side] += len(data) + bool(flags & SYN)
    return struct.pack("<4I", START + second, 4000 * side, len(ip), len(ip)) + ip


def poll(second):
    tenths = round(600 + 50 * math.sin(second / 200))
    request = modbus.client.ReadInputRegisters(transaction=second, address=0, quantity=1)
    answer = modbus.server.ReadInputRegisters(transaction=second, values=[tenths])
    return packet(second, CLIENT, modbus.encode(request)) + packet(second, SERVER, modbus.encode(answer))


folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for quarter in range(4):
    with (folder / f"boiler-{quarter}.pcap").open("wb") as file:
        file.write(PCAP_HEADER)
        if quarter == 0:
            file.write(packet(0, CLIENT, flags=SYN) + packet(0, SERVER, flags=SYN | ACK))
        file.writelines(poll(second) for second in range(900 * quarter, 900 * (quarter + 1), 5))
