"""Our MQTT and Modbus decoding beside scapy's and pymodbus's own.

Each decoder turns the same whole frame into its own objects, and must find the same value in it. A figure is
the best processor time of 5 interleaved runs of about 20 ms each.
"""

import time
import timeit

from pymodbus.framer import FramerSocket
from pymodbus.pdu import DecodePDU
from scapy.contrib.modbus import ModbusADURequest, ModbusADUResponse
from scapy.contrib.mqtt import MQTT

from wirebook.protocols import modbus, mqtt

RUNS, SECONDS = 5, 0.02
REQUESTS, RESPONSES = FramerSocket(DecodePDU(is_server=True)), FramerSocket(DecodePDU(is_server=False))
REGISTERS = "".join(f"{number:04x}" for number in range(100))  # scapy reads no more

# A case is a frame, a value in it, and for each library a function from the frame to that value.
CASES = {
    "MQTT connect": (
        "10 20 0004 4d515454 04 ce 000a 0002 6331 0003 612f62 0003 627965 0003 616e6e 0001 78",
        b"x",
        {"ours": lambda f: mqtt.client.decode(f).password, "scapy": lambda f: MQTT(f).payload.password},
    ),
    "MQTT publish": (
        "32 09 0003 612f62 000a 6869",
        b"hi",
        {"ours": lambda f: mqtt.client.decode(f).payload, "scapy": lambda f: MQTT(f).payload.value},
    ),
    "Modbus read request": (
        "0001 0000 0006 01 03 006b 0003",
        107,
        {
            "ours": lambda f: modbus.client.decode(f).address,
            "scapy": lambda f: ModbusADURequest(f).payload.startAddr,
            "pymodbus": lambda f: REQUESTS.handleFrame(f, 0, 0)[1].address,
        },
    ),
    "Modbus 100 registers": (
        "0001 0000 00cb 01 03 c8" + REGISTERS,
        list(range(100)),
        {
            "ours": lambda f: modbus.server.decode(f).values,
            "scapy": lambda f: ModbusADUResponse(f).payload.registerVal,
            "pymodbus": lambda f: RESPONSES.handleFrame(f, 0, 0)[1].registers,
        },
    ),
    "Modbus 24 coils": (
        "0001 0000 0006 01 01 03 cd6b05",
        [digit == "1" for digit in "101100111101011010100000"],
        {
            "ours": lambda f: modbus.server.decode(f).values,
            "pymodbus": lambda f: RESPONSES.handleFrame(f, 0, 0)[1].bits,
        },
    ),
}


def seconds_each(decode, frame):
    timer = timeit.Timer(lambda: decode(frame), timer=time.process_time)
    number = max(10, int(SECONDS * 10 / timer.timeit(10)))
    return timer.timeit(number) / number


def main():
    print(f"{'':34}{'ours/s':>12}{'theirs/s':>12}{'speed':>9}  target")
    for case, (hex_frame, value, decoders) in CASES.items():
        frame = bytes.fromhex(hex_frame)
        assert all(decode(frame) == value for decode in decoders.values()), case
        runs = [{name: seconds_each(decode, frame) for name, decode in decoders.items()} for _ in range(RUNS)]
        best = {name: min(run[name] for run in runs) for name in decoders}
        ours = best.pop("ours")
        for name, theirs in best.items():
            verdict = "over 1×" + ("" if theirs > ours else ": MISSED")
            print(
                f"{f'{case}, {name}':34}{1 / ours:12,.0f}{1 / theirs:12,.0f}{theirs / ours:8.1f}×  {verdict}"
            )


if __name__ == "__main__":
    main()
