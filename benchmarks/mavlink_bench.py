"""MAVLink beside pymavlink: a vehicle's usual telemetry as one stream, and the time to load its dialect.

Both must give the same values first. A figure is the best processor time of 15 interleaved rounds.
"""

import random

import wirebook
from benchmarks.codec_bench import best_times
from benchmarks.loading import load_times
from tests.importers.pymavlink_oracle import DIALECTS, assert_same, oracle, random_message

TARGET = 8
SPEC = DIALECTS / "ardupilotmega.xml"
USUAL = (
    "HEARTBEAT SYS_STATUS GPS_RAW_INT RAW_IMU SCALED_PRESSURE ATTITUDE GLOBAL_POSITION_INT SERVO_OUTPUT_RAW"
    " RC_CHANNELS VFR_HUD BATTERY_STATUS AHRS2 EKF_STATUS_REPORT VIBRATION PARAM_VALUE STATUSTEXT"
)


def main():
    mav, module, rng = wirebook.load(SPEC), oracle(SPEC.stem), random.Random(1)
    classes = [cls for cls in module.mavlink_map.values() if cls.msgname in USUAL.split()]
    link = module.MAVLink(None, 1, 1)
    stream = b"".join(random_message(cls, rng).pack(link) for cls in classes * 32)
    pieces, count = [stream[at : at + 4096] for at in range(0, len(stream), 4096)], 32 * len(classes)

    def ours(pieces):
        connection, messages = wirebook.Connection.client(mav), []
        for piece in pieces:
            connection.feed(piece)
            messages += connection
        return messages

    def theirs(pieces):
        parser = module.MAVLink(None)
        return [message for piece in pieces for message in parser.parse_buffer(piece) or ()]

    assert len(ours(pieces)) == count
    for pair in zip(ours(pieces), theirs(pieces), strict=True):
        assert_same(mav, *pair)
    times = best_times(ours=(ours, pieces), theirs=(theirs, pieces))
    speed, each = times["theirs"] / times["ours"], times["ours"] / count * 1e6
    line = f"Stream, {mav.CODEC.engine}: {each:.2f} µs a frame, {speed:.1f}× pymavlink's speed"
    print(line + ": MISSED" * (speed < TARGET))
    print(load_times(SPEC))


if __name__ == "__main__":
    main()
