"""Dumps with offsets, as Wireshark, xxd, hexdump -C, od -tx1, tcpdump -X and OpenSSL print them.

    00000000: 6d6f 6f3a 7879  moo:xy

The offsets and the text column say again what the hex says, so both are checked against it.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

MAX_DUMP = 64 * 1024 * 1024
"""Bytes. A `*` row can stand for any number of them."""

_ROW = re.compile(r"\s*(?:0x)?([0-9a-f]{4,16})(?:(:\s+| - |\s+)(.+))?", re.IGNORECASE)
_BYTES = re.compile(
    r"(?:[0-9a-f]{2}[ -]){8} ?[0-9a-f]{2}(?: [0-9a-f]{2})*+|[0-9a-f]{2}(?: [0-9a-f]{2})*+", re.I
)
_PAIRS = re.compile(r"(?:[0-9a-f]{4} )*+[0-9a-f]{2}(?:[0-9a-f]{2})?", re.IGNORECASE)
_WORDS = re.compile(r"(?:[0-9a-f]{2})++(?:\s+(?:[0-9a-f]{2})++)*+", re.IGNORECASE)
_LONGEST_ROW = 1200  # xxd's widest, of 256 bytes


@dataclass(frozen=True)
class DumpRow:
    offset: str
    gap: str
    rest: str
    """The hex and any text column. Empty in a last row that gives only the size."""

    @property
    def is_marked(self) -> bool:
        """Punctuation, not mere space, sets the offset apart."""
        return bool(self.gap.strip())

    def may_start_dump(self) -> bool:
        """Otherwise it is plain hex whose first group happens to be long, as in `0600 3412 aa bb`."""
        if not self.rest:
            return False
        if self.is_marked or len(self.offset) == 7 or _with_text(self) is not None:
            return True
        number, is_even = int(self.offset, 16), len({len(group) for group in self.rest.split()}) == 1
        if self.gap != " " and number % 16 == 0:
            return is_even or (number == 0 and not _WORDS.fullmatch(self.rest))
        return number == 0 and is_even and (len(self.offset) == 6 or bool(_BYTES.fullmatch(self.rest)))

    def follows(self, earlier: "DumpRow") -> bool:
        is_alike = self.gap == earlier.gap or not self.rest
        is_as_wide = len(self.offset) == len(earlier.offset) or not self.offset.startswith("0")
        return (
            bool(earlier.rest) and is_alike and is_as_wide and int(self.offset, 16) > int(earlier.offset, 16)
        )


def as_row(line: str) -> DumpRow | None:
    found = _ROW.fullmatch(line) if len(line) <= _LONGEST_ROW else None
    return DumpRow(found[1], found[2] or "", found[3] or "") if found else None


def read_dump(rows: Sequence[DumpRow | None]) -> bytes:
    """None is a `*`: the row above repeats up to the next offset. Raises ValueError."""
    first = rows[0]
    assert first
    parts = [(row.offset, _row_bytes(row)) if row else None for row in rows]
    if len(rows) == 1 and not _is_surely_offset(first):
        raise ValueError(
            f"{first.offset} may be a dump's offset or the first bytes: "
            "leave it out if it is an offset, or else take out the spaces"
        )
    # od counts in seven octal digits, or with -Ad in decimal. All others count in hex.
    radixes = (8, 10) if len(first.offset) == 7 and not first.is_marked else (16,)
    readings = set()
    for radix in radixes:
        with suppress(ValueError):
            readings.add(_joined(parts, radix))
    if len(readings) > 1:
        raise ValueError("the offsets may be octal or decimal, so what `*` stands for is unknown: use od -v")
    return readings.pop() if readings else _joined(parts, radixes[0])


def _is_surely_offset(row: DumpRow) -> bool:
    is_set_apart = row.gap != " " and int(row.offset, 16) == 0
    return is_set_apart or len(row.offset) == 7 or _with_text(row) is not None


def _joined(parts: Sequence[tuple[str, bytes] | None], radix: int) -> bytes:
    data, start, above, repeats = bytearray(), None, b"", False
    for part in parts:
        if part is None:
            repeats = True
            continue
        offset, row = part
        start = int(offset, radix) if start is None else start
        size = int(offset, radix) - start
        if size > MAX_DUMP:
            raise ValueError(f"the dump is over {MAX_DUMP} bytes long")
        if repeats:
            data += above * ((size - len(data)) // len(above))
        if size != len(data):
            raise ValueError(f"the dump's offset {offset} comes after {len(data)} bytes: is a row missing?")
        data += row
        above, repeats = row, False
    if repeats:
        raise ValueError("the dump ends in `*`, without the offset up to which its last row repeats")
    return bytes(data)


def _row_bytes(row: DumpRow) -> bytes:
    if not row.rest:
        return b""
    if (data := _with_text(row) or _hex_column(row, row.rest)) is not None:
        return data
    if any(_hex_column(row, row.rest[: gap.start()]) for gap in re.finditer(r"\s\s+", row.rest)):
        raise ValueError(f"at the dump's offset {row.offset}, the text column does not match the hex")
    raise ValueError(
        f"the dump's row {row.offset} does not hold single bytes in hex, "
        "and words may be in either byte order: make it with xxd, hexdump -C or od -tx1"
    )


def _hex_column(row: DumpRow, text: str) -> bytes | None:
    """xxd and tcpdump print pairs in wire order. od and hexdump, which have no colon, swap them."""
    if _BYTES.fullmatch(text) or (row.is_marked and _PAIRS.fullmatch(text)):
        return bytes.fromhex(text.replace("-", " "))
    return None


def _with_text(row: DumpRow) -> bytes | None:
    """The row's bytes, if a text column follows that shows them. It may look like hex itself: `cafe 42`."""
    is_xxd = (
        row.is_marked and len(row.offset) == 8
    )  # always has the column, even if pasting folded the spaces
    for gap in re.finditer(r"\s+" if is_xxd else r"\s\s+", row.rest):
        if data := _hex_column(row, row.rest[: gap.start()]):
            column = re.sub(r"[^ -~]", ".", row.rest[gap.end() :]).replace(" ", "")
            letters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)
            for shown in (letters.replace(" ", ""), letters.replace(" ", ".")):
                if column in (shown, f"|{shown}|", f">{shown}<"):
                    return data
    return None
