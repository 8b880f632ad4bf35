"""UBX beside pyubx2, and the cost of streams that are all noise.

The log is made up: each epoch has an NMEA sentence, NAV-PVT, NAV-STATUS, NAV-DOP and NAV-SAT with 24
satellites, written by pyubx2. Both read it from memory into their own objects, and must find the same values
first; pyubx2 is told to pass over NMEA without parsing it. A figure is the best processor time of 5 rounds.
"""

import io
import time
from random import Random

from pyubx2 import GET, UBX_PROTOCOL, UBXMessage, UBXReader

import wirebook
from wirebook.protocols import modbus_rtu, ubx

# Each with its size in the smaller run. That is far over one claim, as the last starts go untested.
NOISES = {
    "UBX, random bytes": (2_000_000, ubx, lambda size: Random(1).randbytes(size)),
    "UBX, false starts that claim 60 KB": (
        500_000,
        ubx,
        lambda size: bytes.fromhex("b562 7777 00f0") * (size // 6),
    ),
    "UBX, false starts that claim 2 KB": (
        30_000,
        ubx,
        lambda size: bytes.fromhex("b562 7777 f107") * (size // 6),
    ),
    "Modbus RTU, random bytes": (20_000, modbus_rtu, lambda size: Random(1).randbytes(size)),
}


def log(epochs):
    random, parts = Random(1), []
    for epoch in range(epochs):
        strengths = {f"cno_{number:02}": random.randrange(50) for number in range(1, 25)}
        position = {"lat": random.randrange(-90, 90), "lon": random.randrange(-180, 180)}
        parts.append(b"$GNTXT,01,01,02,ANTSTATUS=OK*25\r\n")
        for name, values in [
            ("PVT", position),
            ("STATUS", {}),
            ("DOP", {}),
            ("SAT", {"numSvs": 24} | strengths),
        ]:
            parts.append(UBXMessage("NAV", f"NAV-{name}", GET, iTOW=1000 * epoch, **values).serialize())
    return b"".join(parts)


def ours(protocol, data):
    watcher = wirebook.Watcher(protocol)
    seen = [*watcher.feed("server", data), *watcher.feed_eof("server")]
    return [each.message for each in seen if isinstance(each.message, wirebook.Message)]


def theirs(data):
    return [parsed for _, parsed in UBXReader(io.BytesIO(data), protfilter=UBX_PROTOCOL)]


def seconds(work, *arguments, rounds=5):
    def once():
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    return min(once() for _ in range(rounds))


def main():
    data = log(100)
    mine, other = ours(ubx, data), theirs(data)
    assert [each.iTOW for each in mine] == [each.iTOW for each in other]
    assert [(each.lat, each.lon) for each in mine[::4]] == [(each.lat, each.lon) for each in other[::4]]
    assert [each.satellites[-1].cno for each in mine[3::4]] == [each.cno_24 for each in other[3::4]]
    speed = seconds(theirs, data) / (own := seconds(ours, ubx, data))
    print(
        f"UBX log: {len(mine) / own:,.0f} frames a second, {speed:.1f}× pyubx2's speed"
        + ": MISSED" * (speed < 1)
    )
    for name, (size, protocol, noise) in NOISES.items():
        small, large = (seconds(ours, protocol, noise(n), rounds=1) for n in (size, 10 * size))
        print(f"{name}: {large / size * 1e5:.3f} µs a byte; 10× the bytes take {large / small:.1f}× the time")


if __name__ == "__main__":
    main()
