"""`wirebook decode` on a large capture, against scapy, `tshark -T json` and `tshark -T fields`.

The capture is pcapng with Ethernet: Modbus requests and answers, one a packet, on 50 connections at a time
that each close after 200 messages. Each tool runs as its own process and prints JSON to the null device:
scapy dissects each packet and prints the Modbus fields, with no reassembly. A rate is messages for each
second of CPU time, less the time that the tool needs for a capture of one connection. The rivals get a
tenth of the capture, unless `--full` is given. Peak memory is the process's greatest resident size.

Wirebook also reads both sizes with every hundredth packet missing, and writes both as Parquet.
"""

import argparse
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.tools.capture.packets import Tcp, ethernet, pcap

EXCHANGES, AT_ONCE = 100, 50
WIREBOOK = [Path(sys.executable).parent / "wirebook", "decode", "modbus"]
TSHARK = ["tshark", "-T", "json", "-r"]
FIELDS = ["frame.number", "frame.time_epoch", "tcp.stream", "mbtcp.trans_id", "mbtcp.unit_id"]
FIELDS += [f"modbus.{name}" for name in ("func_code", "reference_num", "word_cnt", "regval_uint16")]
TSHARK_FIELDS = ["tshark", "-Y", "modbus", "-T", "fields", *(f"-e{name}" for name in FIELDS), "-r"]
SCAPY = """
import json, sys
from scapy.contrib.modbus import ModbusADURequest, ModbusADUResponse
from scapy.utils import PcapReader
for packet in PcapReader(sys.argv[1]):
    layer = packet.payload.payload.payload
    if isinstance(layer, (ModbusADURequest, ModbusADUResponse)):
        print(json.dumps(layer.fields | layer.payload.fields))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def conversation(number):
    turns = []
    for transaction in range(EXCHANGES):
        turns.append(("client", struct.pack(">3H2B2H", transaction, 0, 6, 1, 3, number % 1000, 4)))
        turns.append(("server", struct.pack(">3H3B4H", transaction, 0, 11, 1, 3, 8, 1, 2, 3, transaction)))
    return Tcp((number + 1, number + 2), ports=(10000 + number % 50000, 502)).talk(*turns)


def make_capture(folder, messages, has_gaps=False):
    path, connections = folder / f"{messages}-{has_gaps}.pcap", messages // (2 * EXCHANGES)
    header = pcap([], 1)
    with path.open("wb") as file:
        file.write(header)
        for first in range(0, connections, AT_ONCE):
            talks = map(conversation, range(first, min(connections, first + AT_ONCE)))
            packets = [ethernet(packet) for turn in zip(*talks, strict=True) for packet in turn]
            # One of each hundred, at a place that moves on, or it would always hit the same connection.
            kept = (p for n, p in enumerate(packets) if not has_gaps or n % 100 != n // 100 * 37 % 100)
            file.write(pcap(kept)[len(header) :])
    subprocess.run(["editcap", "-F", "pcapng", path, path.with_suffix(".pcapng")], check=True)
    return path.with_suffix(".pcapng")


def cost(command, capture, expected=0):
    process = subprocess.Popen([*command, capture], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == expected, f"{command[0]} failed"
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--full", action="store_true", help="give the rivals the whole capture too")
    options = parser.parse_args()
    tiny, tenth, whole = sizes = 2 * EXCHANGES, options.messages // 10, options.messages
    with tempfile.TemporaryDirectory() as folder:
        captures = {size: make_capture(Path(folder), size) for size in sizes}

        def measure(command, size, mark):
            sample = subprocess.run([*command, captures[tiny]], capture_output=True, check=True).stdout
            assert sample.count(mark) == tiny, f"{command[0]} does not decode every message"
            found = cost(command, captures[size])
            return (size - tiny) / (found.seconds - cost(command, captures[tiny]).seconds), found

        rivals_get = whole if options.full else tenth
        ours, large = measure(WIREBOOK, whole, b'"transaction"')
        scapy, _ = measure([sys.executable, "-c", SCAPY], rivals_get, b'"transId"')
        tshark, _ = measure(TSHARK, rivals_get, b'"mbtcp.trans_id"')
        by_fields, _ = measure(TSHARK_FIELDS, rivals_get, b"\n")
        small = cost(WIREBOOK, captures[tenth])
        to_parquet = [*WIREBOOK, "--parquet", Path(folder, "tables")]
        growth = {
            "JSON": (small, large),
            "JSON, with gaps": [
                cost(WIREBOOK, make_capture(Path(folder), n, True), 1) for n in (tenth, whole)
            ],
            "Parquet": [cost(to_parquet, captures[size]) for size in (tenth, whole)],
        }
    print(f"{whole:,} messages; a second: wirebook {ours:,.0f}, scapy {scapy:,.0f}, tshark {tshark:,.0f}")
    for name, costs in growth.items():
        first, second = (f"{each.seconds:5.1f} s, {each.megabytes:5.1f} MB" for each in costs)
        print(f"{name:<16} a tenth: {first}   all: {second}")
    for name, ratio, target in [
        ("speed against scapy", ours / scapy, "at least 10"),
        ("speed against tshark -T json", ours / tshark, "over 1"),
        ("speed against tshark -T fields", ours / by_fields, "at least 3"),
        ("peak memory against a tenth", large.megabytes / small.megabytes, "1"),
    ]:
        print(f"{name:<30} {ratio:6.2f}×   target: {target}")


if __name__ == "__main__":
    main()
