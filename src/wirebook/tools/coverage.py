"""How much of a capture a description explains."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError, EncodeError, counted
from wirebook.runtime.message import ORIGINS, Message, Unknown
from wirebook.runtime.typed_text import printable
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.traffic.lines import place
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.values import holds, is_unknown, unknown_members

MAX_ROWS = 10_000
"""How many different things a table counts apart."""
SHOWN_ROWS = 40

_INDEX = re.compile(r"\[\d+\]")


@dataclass
class _Tally:
    first: int
    remark: str
    frames: int = 0
    size: int = 0


class Table:
    def __init__(self, word: str, title: str, has_sizes: bool = True) -> None:
        self._word, self.title, self._has_sizes = word, title, has_sizes
        self.rows: dict[str, _Tally] = {}

    def key(self, name: str) -> str:
        """Tells a row from those of all tables."""
        return f"{self._word} {name}"

    def add(self, name: str, observed: ObservedFrame, size: int = 0, remark: str = "") -> str:
        """Gives the row's key."""
        if name not in self.rows and len(self.rows) >= MAX_ROWS:
            name, remark = "others", ""
        row = self.rows.setdefault(name, _Tally(observed.number, remark))
        row.frames += 1
        row.size += size
        return self.key(name)

    def ranked(self) -> list[tuple[str, _Tally]]:
        return sorted(self.rows.items(), key=lambda item: (-item[1].frames, item[0]))

    def lines(self) -> Iterator[str]:
        if not self.rows:
            return
        rows = self.ranked()
        width = max(len(name) for name, _ in rows[:SHOWN_ROWS])
        yield ""
        yield self.title
        for name, row in rows[:SHOWN_ROWS]:
            size = f"{counted(row.size):>12}  " * self._has_sizes
            remark = row.remark and f": {row.remark}"
            times = f"×{row.frames}"
            yield printable(f"  {name:<{width}} {times:>6}  {size}first in frame {row.first}{remark}")
        if rest := rows[SHOWN_ROWS:]:
            yield f"  and {len(rest)} more, ×{sum(row.frames for _, row in rest)} in all"


class Coverage:
    def __init__(self, secrecy: Secrecy) -> None:
        anatomy = secrecy.anatomy
        self._anatomy, self._secrecy = anatomy, secrecy
        self._unfinished = {cls for cls, m in anatomy.messages.items() if holds(m.values, is_unknown)}
        self._seen: set[type] = set()
        self._frames = self._decoded = self._size = self._explained = self._breaks = 0
        self._first_breaks: list[str] = []
        self._unknown_ids = Table("id", "Unknown ids")
        self._left_over = Table("bytes", "Bytes left over")
        self._failures = Table("misfit", "Frames that do not fit")
        self._unknown_members = Table("member", "Members of type unknown")
        self._altered = Table("altered", "Frames that do not encode back the same", has_sizes=False)
        self.tables = self._unknown_ids, self._left_over, self._failures, self._unknown_members, self._altered

    @property
    def is_complete(self) -> bool:
        """Every byte was in a frame, and every frame decoded."""
        return self._decoded == self._frames and not self._breaks

    def add(self, observed: ObservedFrame) -> tuple[str, ...]:
        """Gives the keys of the rows that count the frame."""
        return tuple(self._count(observed))

    def _count(self, observed: ObservedFrame) -> Iterator[str]:
        message = observed.message
        if not observed.is_frame:
            self._breaks += 1
            if self._breaks <= SHOWN_ROWS:
                self._first_breaks.append(printable(f"  {place(observed)}{self._secrecy.error(observed)}"))
            return
        self._frames += 1
        self._size += len(observed.frame)
        if isinstance(message, Unknown):
            id = self._secrecy.id(observed)
            name = "(hidden)" if id is None else self._anatomy.id_text(observed, id)
            phase = f" in phase {observed.phase}" if observed.phase else ""
            yield self._unknown_ids.add(f"{observed.origin} {name}{phase}", observed, len(observed.frame))
        elif isinstance(message, Message):
            yield from self._count_message(observed, message)
        elif isinstance(error := self._secrecy.error(observed), DecodeError):
            path = _INDEX.sub("[]", ".".join(filter(None, (error.message_name, error.path))))
            name = f"{observed.origin} {path}".rstrip()
            if error.code is ErrorCode.LEFT_OVER:
                yield self._left_over.add(name, observed, cast(int, error.values[0]))
            else:
                yield self._failures.add(name, observed, len(observed.frame), error.reason)

    def shares(self) -> tuple[str, str]:
        """Of the frames that are explained, and of the bytes."""
        return self._share(self._decoded, self._frames), self._share(self._explained, self._size)

    def lines(self, account: PacketAccount) -> Iterator[str]:
        frames, size = self.shares()
        yield f"frames explained: {frames}"
        yield f"bytes explained:  {size}"
        if account.skipped or account.late_starts:
            yield from account.lines()
        if self._breaks:
            yield from ("", "Not read, and so not counted above", *self._first_breaks)
            if self._breaks > SHOWN_ROWS:
                yield f"  and {self._breaks - SHOWN_ROWS} more"
        for table in self.tables:
            yield from table.lines()
        if unseen := [message for cls, message in self._anatomy.messages.items() if cls not in self._seen]:
            yield from ("", "Never seen")
        for sender in (*ORIGINS, "either"):
            keys = (each.key for each in unseen if sender == ("either" if each.is_shared else each.origin))
            if names := ", ".join(map(printable, keys)):
                yield textwrap.fill(names, 100, initial_indent=f"  {sender}: ", subsequent_indent=" " * 10)

    def _count_message(self, observed: ObservedFrame, message: Message) -> Iterator[str]:
        codec, layout = self._anatomy.codec, self._anatomy.messages[type(message)]
        name = f"{observed.origin} {layout.key}"
        self._seen.add(type(message))
        self._decoded += 1
        self._explained += len(observed.frame)
        if type(message) in self._unfinished:
            for path, data in unknown_members(layout.values, codec.to_json(message)["fields"]):
                if data:
                    self._explained -= len(data)
                    yield self._unknown_members.add(f"{name}.{path}", observed, len(data))
        try:
            if (again := codec.encode(message, observed.when)) != observed.frame:
                pairs = enumerate(zip(again, observed.frame, strict=False))
                at = next((at for at, (a, b) in pairs if a != b), min(len(again), len(observed.frame)))
                yield self._altered.add(name, observed, remark=f"differs from byte {at}")
        except EncodeError as error:
            yield self._altered.add(name, observed, remark=f"{error.path or 'it'} cannot be encoded")

    def _share(self, part: int, whole: int) -> str:
        """100% means all, so a share is rounded down, and none is given of a whole that is not known."""
        if self._breaks:
            return f"{part} of the {whole} that could be read"
        return f"{part} of {whole}" + (f" ({1000 * part // whole / 10:g}%)" if whole else "")
