"""What can-utils' candump writes, to a log or to the screen:

(1700000000.250000) can0 123#AABB
(1700000000.250000) can0 12345678##1AABB
 can0  123   [2]  AA BB
 (2023-11-14 22:13:20.250000)  can0  123   [2]  AA BB

And what cansend takes: 123#AABB
"""

import re
from datetime import datetime
from io import BufferedReader

from wirebook.runtime.net.can import ERROR, EXTENDED, MAX_STANDARD_ID, REMOTE, can_frame
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.files import NANOSECONDS, CaptureError
from wirebook.tools.logs.log import Logged, Records, next_line
from wirebook.tools.logs.socketcan import holds_data

MAX_BAD_FIRST_LINES = 20

_LINE = re.compile(
    rb"""(?:\xef\xbb\xbf)? \s*+
    (?: \( \s*+ (?: (?P<date>\d{4}-\d\d-\d\d\ \d\d:\d\d:\d\d) | (?P<seconds>\d{1,12}) )
        (?:\.(?P<fraction>\d{1,9}))? \) \s*+ )?
    (?: (?P<bus>\S++) \s++ | (?=\w++\#) ) (?: [RT]X \s++ [B-] \s++ [E-] \s++ )? (?P<id>[\da-f]{1,8})
    (?: \#(?P<remote>R)\d? (?:_[\da-f])? (?:\s++[RT])?
      | \#(?:\#[\da-f])? (?P<data>(?:\.?[\da-f]{2}){0,64}+) (?:_[\da-f])? (?:\s++[RT])?
      | \s++ \[(?P<size>\d\d?)\] (?: \s++(?P<request>remote\ request)
                                   | (?P<spaced>(?:\s++[\da-f]{2}\b){0,64}+) (?:\s++(?:'.*'|ERRORFRAME))? )
    ) \s*+""",
    re.VERBOSE | re.IGNORECASE,
)


def read_candump(file: BufferedReader, account: PacketAccount) -> Records:
    """It may be a pipe from a live bus."""
    bad: list[CaptureError] | None = []  # held back until a good line shows that this is a log at all
    is_after_error = False
    for number, line in enumerate(iter(lambda: next_line(file), b""), 1):
        if not (logged := _parsed(number, line)):
            if line.removeprefix(b"\xef\xbb\xbf").strip()[:1] in (b"", b"#"):
                continue
            if is_after_error and line.startswith(b"\t"):  # `candump -e` explains it so.
                continue
            fault = CaptureError(f"line {number} is no CAN frame as candump writes one")
            if bad is None:
                yield fault
            elif len(bad := [*bad, fault]) > MAX_BAD_FIRST_LINES:
                break
            continue
        yield from bad or ()
        bad, id = None, int.from_bytes(logged.frame[:4])
        is_after_error = bool(id & ERROR)
        account.total += 1
        if holds_data(account, number, id):
            yield logged
    if bad:
        raise CaptureError(
            "the file is no candump log or capture; other CAN logs need their suffix, such as .asc"
        )


def _parsed(number: int, line: bytes) -> Logged | None:
    if not (found := _LINE.fullmatch(line)):
        return None
    id = int(found["id"], 16)
    data = bytes.fromhex((found["data"] or found["spaced"] or b"").replace(b".", b"").decode())
    if found["remote"] or found["request"]:
        id |= REMOTE
    elif found["size"] and int(found["size"]) != len(data):
        return None
    elif not id & ERROR and (len(found["id"]) > 3 or id > MAX_STANDARD_ID):
        id |= EXTENDED
    fraction = int((found["fraction"] or b"").ljust(9, b"0"))
    try:  # A date is in local time.
        seconds = (
            datetime.fromisoformat(found["date"].decode()).timestamp() if found["date"] else found["seconds"]
        )
    except ValueError:
        return None
    time = None if seconds is None else int(seconds) * NANOSECONDS + fraction
    bus = found["bus"].decode(errors="replace") if found["bus"] else None
    return Logged(number, time, can_frame(id, data), bus)
