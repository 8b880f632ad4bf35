"""Finds what the bytes at each offset do, over a sample of like frames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wirebook.display import quoted

_WIDTHS = 1, 2, 4, 8
_LEAST_TEXT = 3
_LISTED_VALUES = 4

Order = Literal["big", "little"]


class Observation(NamedTuple):
    data: bytes
    """The first bytes."""
    size: int
    before: bytes | None
    """The first bytes of the last such frame on the same connection."""


@dataclass(frozen=True)
class Pattern:
    start: int
    stop: int
    kind: str
    detail: str


class _Number(NamedTuple):
    start: int
    width: int
    order: Order

    def read(self, data: bytes) -> int:
        return int.from_bytes(data[self.start : self.start + self.width], self.order)

    def fits(self, data: bytes) -> bool:
        return self.start + self.width <= len(data)

    def pattern(self, kind: str, detail: str) -> Pattern:
        name = f"u{8 * self.width}" + f" {self.order}-endian" * (self.width > 1)
        return Pattern(self.start, self.start + self.width, kind, f"{name}, {detail}")


def find_patterns(samples: Sequence[Observation], first_order: Order = "big") -> list[Pattern]:
    """Findings that cover every offset once. Where two readings overlap, the more telling wins."""
    width = max(len(sample.data) for sample in samples)
    columns = [bytes(s.data[at] for s in samples if at < len(s.data)) for at in range(width)]
    varies = [len(set(column)) > 1 for column in columns]
    orders: list[Order] = [first_order, "little" if first_order == "big" else "big"]
    # What nearly all samples have: a segment may be a stray byte, or the tail of a frame.
    usual = sorted(len(sample.data) for sample in samples)[len(samples) // 10]
    # A constant byte at either end of a number cannot be told from a neighbour, so it is left to one.
    numbers = [
        _Number(start, size, order)
        for start in range(usual)
        for size in _WIDTHS
        for order in orders[:size]
        if start + size <= usual and _needs_its_width(varies[start : start + size], order)
    ]
    taken: list[Pattern | None] = [None] * width

    def take(pattern: Pattern) -> None:
        if not any(taken[pattern.start : pattern.stop]):
            taken[pattern.start : pattern.stop] = [pattern] * (pattern.stop - pattern.start)

    for pattern in (*_lengths(numbers, samples), *_counters(numbers, samples)):
        take(pattern)
    for pattern in _texts(columns, [bool(each) for each in taken], samples):
        take(pattern)
    for pattern in _leftovers(columns, [bool(each) for each in taken], usual):
        take(pattern)
    return [pattern for pattern in dict.fromkeys(taken) if pattern]


def _needs_its_width(varies: list[bool], order: Order) -> bool:
    low_first = varies[:: 1 if order == "little" else -1]
    return low_first[0] and any(low_first[len(varies) // 2 :])


def _lengths(numbers: list[_Number], samples: Sequence[Observation]) -> list[Pattern]:
    found = []
    for number in numbers:
        points = [(number.read(s.data), s.size) for s in samples if number.fits(s.data)]
        if not (line := _line_through_all(points) or _line_through_most(points)):
            continue
        unit, extra = line
        count = sum(size == unit * value + extra for value, size in points)
        rule = "length = value" + f" × {unit}" * (unit > 1) + f" + {extra}" * (extra > 0)
        rule += ": it counts the bytes after it" * (line == (1, number.start + number.width))
        rule += f" (in {count} of {len(samples)})" * (count < len(samples))
        found.append((-count, number.pattern("follows the length", rule)))
    return [pattern for _, pattern in sorted(found, key=lambda each: each[0])]


def _line_through_all(points: list[tuple[int, int]]) -> tuple[int, int] | None:
    """The unit and the fixed part by which each value gives its length."""
    (low, least), (high, most) = min(points), max(points)
    if low == high or least >= most or (most - least) % (high - low):
        return None
    unit = (most - least) // (high - low)
    extra = least - unit * low
    # A line passes through any two points, so with two lengths the fit must be a likely one.
    is_likely = extra >= 0 and len(points) > 2
    return (
        (unit, extra) if is_likely and all(size == unit * value + extra for value, size in points) else None
    )


def _line_through_most(points: list[tuple[int, int]]) -> tuple[int, int] | None:
    """Now and then a segment holds two frames, or a part of one."""
    ((extra, count),) = Counter(size - value for value, size in points).most_common(1)
    lengths = {size for value, size in points if size - value == extra}
    return (1, extra) if extra >= 0 and len(lengths) > 2 and 3 * count >= 2 * len(points) else None


def _counters(numbers: list[_Number], samples: Sequence[Observation]) -> list[Pattern]:
    pairs = [(sample.before, sample.data) for sample in samples if sample.before is not None]
    found = []
    for number in numbers:
        wrap, steps = 1 << 8 * number.width, []
        for before, data in pairs:
            if not (number.fits(before) and number.fits(data)):
                continue
            steps.append((number.read(data) - number.read(before)) % wrap)
            if steps[-1] >= wrap // 4:
                break
        else:
            least, most = min(steps, default=0), max(steps, default=0)
            # Few steps go the same way by chance, unless they are equal.
            if most and len(steps) > 1 and (least == most or sum(map(bool, steps)) >= 5):
                by = f"by {least}" if least == most else f"by {least} to {most}"
                # A clock's high bytes count too, and so does a counter with its neighbour: take the whole
                # of a clock, but no more than the bytes that count plainly.
                is_plain = least == most or (least == 1 and 4 * steps.count(1) > len(steps))
                rank = (0, most) if is_plain else (1, 0)
                found.append(((*rank, -number.width), number.pattern("counts up", by)))
    return [pattern for _, pattern in sorted(found, key=lambda each: each[0])]


def _runs(marks: Sequence[object]) -> Iterator[range]:
    """The stretches of equal marks, but for those that are None."""
    start = 0
    for stop in range(1, len(marks) + 1):
        if stop == len(marks) or marks[stop] != marks[start]:
            if marks[start] is not None:
                yield range(start, stop)
            start = stop


def _is_letter(byte: int) -> bool:
    return 32 <= byte < 127 or byte in b"\t\n\r"


def _may_be_text(column: bytes) -> bool:
    """Letters, the zeros of padding and UTF-16, and now and then a character past ASCII."""
    others = [byte for byte in column if byte and not _is_letter(byte)]
    return (
        len(others) <= max(1, len(column) // 3)
        and all(byte >= 128 for byte in others)
        and len(others) < len(column)
    )


def _ends_padding(data: bytes, at: int) -> bool:
    return data[at - 2 : at] == b"\0\0" and data[at : at + 1] > b"\0"


def _texts(columns: list[bytes], taken: list[bool], samples: Sequence[Observation]) -> Iterator[Pattern]:
    marks: list[int | None] = []
    slot = 0
    for at, column in enumerate(columns):
        slot += at > 1 and any(_ends_padding(sample.data, at) for sample in samples)
        marks.append(slot if _may_be_text(column) and not taken[at] else None)
    for run in _runs(marks):
        lettered = [at for at in run if any(map(_is_letter, columns[at]))]
        if len(lettered) < _LEAST_TEXT:
            continue
        start = lettered[0]
        is_wide = all((at - start) % 2 == 0 for at in lettered)
        stop = lettered[-1] + 1 if not is_wide else min(run.stop, lettered[-1] + 2)
        encoding = "utf-16le" if is_wide else "utf-8"
        texts = [s.data[start:stop].decode(encoding, "replace").rstrip("\0") for s in samples]
        shown = [text for text in dict.fromkeys(texts) if text]
        examples = ", ".join(quoted(text[:24] + "…" * (len(text) > 24)) for text in shown[:3])
        yield Pattern(start, stop, "text", "UTF-16: " * is_wide + examples + ", …" * (len(shown) > 3))


def _leftovers(columns: list[bytes], taken: list[bool], usual: int) -> Iterator[Pattern]:
    def mark(at: int) -> object:
        values = len(set(columns[at]))
        if len(columns[at]) == 1:
            return "seen once"
        if values == 1:
            return "constant"
        return at if at < usual and values <= _LISTED_VALUES and len(columns[at]) >= 2 * values else "varies"

    marks = [None if used else mark(at) for at, used in enumerate(taken)]
    for run in _runs(marks):
        kind, within = marks[run.start], columns[run.start : run.stop]
        if isinstance(kind, int):
            counts = sorted(Counter(within[0]).items())
            kind, detail = "few values", ", ".join(f"{value:02x} ×{count}" for value, count in counts)
        elif kind == "varies":
            detail = ", ".join(f"{min(column):02x}–{max(column):02x}" for column in within[:8])
            detail += ", …" * (len(within) > 8)
        else:
            detail = bytes(column[0] for column in within[:16]).hex(" ") + " …" * (len(within) > 16)
        yield Pattern(run.start, run.stop, str(kind), detail)
