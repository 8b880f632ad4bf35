"""Cuts pasted text into frames, and finds the form of each."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from wirebook.description.hex.dumps import DumpRow, as_row, read_dump
from wirebook.description.hex.literals import Statement, starts_literal
from wirebook.runtime.typed_text import parse_hex

_TCPDUMP_SUMMARY = re.compile(r"\d\d:\d\d:\d\d\.\d+ |(?:[\d.:-]+ )*IP6? \S+ > ")
_DASH = re.compile(r"(?<=[0-9a-fA-F]{2})-(?=[0-9a-fA-F]{2})")
_ROW_START = re.compile(r"\s(?=(?:0x)?0[0-9a-f]{2,6}0(?::|\s)\s+[0-9a-f]{2})|\s(?=0[0-9a-f]{7}\s*$)")
_PLAIN = re.compile(r"(#.*\n|[0-9a-fx\s:,\\-]){4,}+", re.IGNORECASE)
_QUOTED_BYTE = re.compile(r"""[\[{]\s*0x[0-9a-f]|["']\\x[0-9a-f]{2}|^b["']""", re.IGNORECASE)
_NO_TEXT = re.compile("[\0-\b\x0e-\x1f\ufffd]")

# For xxd -p, od -An -tx1 and basenc --base16: a full line, and any line that may come after one.
_WRAPPINGS = [
    (re.compile(rf"(?:{byte}){{{width}}}"), re.compile(rf"(?:{byte}){{1,{width}}}"))
    for byte, width in (("[0-9a-f]{2}", 30), (" [0-9a-f]{2}", 16), ("[0-9A-F]{2}", 38))
]


@dataclass(frozen=True)
class Pasted:
    line: int
    """Where it starts."""
    content: bytes | ValueError
    is_plain: bool = False
    """Mere hex digits: no dump and no literal."""


class _Lines:
    """Looks ahead only when asked, so that a frame from a pipe is not held back until the next one comes."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = iter(lines)
        self._ahead: tuple[int, str] | None = None
        self.number = 0

    def peek(self) -> str:
        """Empty at the end."""
        self._ahead = self._ahead or next(self._lines, (0, ""))
        return self._ahead[1]

    def peek_adjacent(self) -> str:
        """Empty also after an empty line or a comment."""
        return self.peek() if self.peek() and self._ahead and self._ahead[0] == self.number + 1 else ""

    def take(self) -> str:
        text = self.peek()
        if text and self._ahead:
            self.number, self._ahead = self._ahead[0], None
        return text


def read_frames(
    numbered_lines: Iterable[tuple[int, str]], decodes: Callable[[bytes], bool], shows_end: bool = False
) -> Iterator[Pasted]:
    """The frames in lines that are not empty.

    Only the protocol can tell wrapped hex from a frame a line: `decodes` says whether bytes are a frame, and
    `shows_end` that no frame is the start of a longer one.
    """
    lines = _Lines(numbered_lines)
    while text := lines.take():
        number = lines.number
        try:
            if (row := as_row(text)) and row.may_start_dump():
                yield Pasted(number, read_dump(_rows(row, lines)))
            elif starts_literal(text):
                if (data := _literal(text, lines).read()) is not None:
                    yield Pasted(number, data)
            elif not _TCPDUMP_SUMMARY.match(text):
                for index, data in enumerate(_plain(text, lines, decodes, shows_end)):
                    yield Pasted(number + index, data, is_plain=True)
        except ValueError as error:
            yield Pasted(number, error)


def read_frame(text: str) -> bytes:
    """The one frame in an XML attribute, where line breaks have become spaces. Raises ValueError.

    What can be plain hex is plain hex here: an example's fields show a misreading at once.
    """
    try:
        return parse_hex(text)
    except ValueError:
        frames = list(read_frames(enumerate(_ROW_START.split(text.strip())), lambda _: False))
    for frame in frames:
        if isinstance(frame.content, ValueError):
            raise frame.content
    if len(frames) != 1 or not isinstance(data := frames[0].content, bytes):
        raise ValueError(f"they are {len(frames)} frames, not one")
    return data


def looks_like_hex(start: bytes) -> bool:
    """Whether a file that starts like this was meant as hex, and not as the bytes themselves."""
    text = start.decode("utf-8-sig", "replace")
    if _NO_TEXT.search(text):
        return False
    rows = filter(None, map(as_row, text.splitlines()[:5]))
    is_dump = any(int(row.offset, 16) == 0 and row.may_start_dump() for row in rows)
    return is_dump or bool(_PLAIN.fullmatch(text) or (starts_literal(text) and _QUOTED_BYTE.search(text)))


def _rows(last: DumpRow, lines: _Lines) -> list[DumpRow | None]:
    """Until the offsets start again."""
    rows: list[DumpRow | None] = [last]
    while True:
        if lines.peek().strip() == "*":
            rows.append(None)
        elif (row := as_row(lines.peek())) and row.follows(last):
            rows.append(last := row)
        else:
            return rows
        lines.take()


def _literal(text: str, lines: _Lines) -> Statement:
    literal = Statement()
    while text:
        literal.add(text)
        goes_on = literal.is_open or text.endswith("\\")
        goes_on |= literal.ends_in_c_string and lines.peek_adjacent().lstrip().startswith('"')
        text = lines.take() if goes_on else ""
    return literal


def _plain(text: str, lines: _Lines, decodes: Callable[[bytes], bool], shows_end: bool) -> list[bytes]:
    """One frame, or one for each of several lines that looked wrapped and are not."""
    first, pieces = lines.number, [parse_hex(_DASH.sub(":", text))]
    if text.lstrip().startswith("0x"):  # the inside of a C array, as xxd -i prints it from a pipe
        while text.endswith(",") and lines.peek_adjacent().lstrip().startswith("0x"):
            pieces.append(parse_hex(text := lines.take()))
        return [b"".join(pieces)]
    for full, later in _WRAPPINGS:
        if full.fullmatch(text) and not (shows_end and decodes(pieces[0])):
            while full.fullmatch(text) and later.fullmatch(lines.peek_adjacent()):
                pieces.append(parse_hex(text := lines.take()))
            break
    if len(pieces) == 1 or not decodes(whole := b"".join(pieces)):
        return pieces
    if all(map(decodes, pieces)):
        raise ValueError(
            f"lines {first} to {lines.number} may be one wrapped frame or {len(pieces)} frames: "
            "put one frame on one line (xxd -p -c0), and an empty line between frames"
        )
    return [whole]
