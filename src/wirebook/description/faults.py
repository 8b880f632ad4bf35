"""Faults in a description, gathered so that they are shown together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wirebook.description.model import Node, Position
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.typed_text import printable

MAX_FAULTS = 200
_SHOWN_WIDTH = 160


@dataclass(frozen=True)
class Fault:
    file: str
    line: int
    """0 if the fault is the whole file's."""
    source: str
    """The text of that line."""
    message: str
    hint: str
    is_warning: bool = False

    @property
    def position(self) -> Position:
        return Position(self.file, self.line)

    def __str__(self) -> str:
        source = self.source[:_SHOWN_WIDTH] + ("…" if self.source[_SHOWN_WIDTH:] else "")
        lines = [
            f"{self.position}: {'warning' if self.is_warning else 'error'}: {self.message}",
            *([f"{self.line:5} | {source}"] if self.line else []),
            f"  hint: {self.hint}",
        ]
        return "\n".join(map(printable, lines))


class DescriptionError(WirebookError):
    """A description cannot be compiled."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class Faults:
    """Gathers the faults of a description and of the files that it draws on."""

    def __init__(self, file: str, lines: dict[str, list[str]] | None = None) -> None:
        self._file = file
        self.lines = lines or {}
        """Of each file, for faults to quote."""
        self._found: dict[tuple[Position, str], Fault] = {}
        self._errors = 0

    def add_file(self, file: str, text: str) -> None:
        self.lines[file] = re.split(r"\r\n|\r|\n", text)

    def error(self, where: Node | Position, message: str, hint: str) -> None:
        self._add(where, message, hint, is_warning=False)
        if self._errors >= MAX_FAULTS:
            stop = Fault(self._file, 0, "", f"stopped after {MAX_FAULTS} faults", "mend these first")
            raise DescriptionError([*self.sorted(), stop])

    def warning(self, where: Node | Position, message: str, hint: str) -> None:
        if len(self._found) < MAX_FAULTS:
            self._add(where, message, hint, is_warning=True)

    def fatal(self, where: Node | Position, message: str, hint: str) -> DescriptionError:
        """The exception to raise where there is no going on. It holds the earlier faults too."""
        self.error(where, message, hint)
        return DescriptionError(self.sorted())

    def sorted(self) -> list[Fault]:
        return sorted(self._found.values(), key=lambda fault: fault.position)

    def _add(self, where: Node | Position, message: str, hint: str, is_warning: bool) -> None:
        position = where.position if isinstance(where, Node) else where
        file, line = position.file or self._file, position.line
        lines = self.lines.get(file, [])
        source = lines[line - 1].strip().expandtabs(1) if 0 < line <= len(lines) else ""
        if (position, message) not in self._found:
            self._found[position, message] = Fault(file, line, source, message, hint, is_warning)
            self._errors += not is_warning
