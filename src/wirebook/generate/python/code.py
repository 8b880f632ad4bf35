"""Lines of Python, and names that are safe to put in them."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from wirebook.plan.shapes import Source
from wirebook.runtime.typed_text import printable

BUILTINS_USED = frozenset(
    {"int", "float", "str", "bytes", "bytearray", "bool", "list", "tuple", "dict", "type"}
    | {"len", "min", "sum", "range", "round", "isinstance"}
    | {"TypeError", "ValueError", "ArithmeticError", "UnicodeDecodeError"}
)


class Code:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._indent = ""

    def add(self, *lines: str) -> None:
        self.lines += [self._indent + line if line else "" for line in lines]

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.add(opening)
        start, outer = len(self.lines), self._indent
        self._indent += "    "
        yield
        if len(self.lines) == start:
            self.add("pass")
        self._indent = outer

    def docstring(self, paragraphs: Sequence[str]) -> None:
        escaped = [printable(text.replace("\\", "\\\\").replace('"', '\\"')) for text in paragraphs]
        width = 104 - len(self._indent)
        wrapped = [
            textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
            if text[width:]
            else text
            for text in escaped
        ]
        if lines := "\n\n".join(wrapped).splitlines():
            self.add(*([f'"""{lines[0]}"""'] if len(lines) == 1 else [f'"""{lines[0]}', *lines[1:], '"""']))

    def cite(self, source: Source) -> None:
        if source.line:
            self.add(f"# {printable(source.place)}")

    def __str__(self) -> str:
        return "\n".join(self.lines)


class Namer:
    """Hands out each name once."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._reserved = {*keyword.kwlist, *reserved}
        self._taken: set[str] = set()
        self._last_number: dict[str, int] = {}

    def reserve(self, names: Iterable[str]) -> None:
        self._reserved.update(names)

    def claim(self, wish: str) -> str:
        name = f"{wish}_" if wish in self._reserved else wish
        while name in self._taken or name in self._reserved:
            self._last_number[wish] = self._last_number.get(wish, 1) + 1
            name = f"{wish.rstrip('_')}_{self._last_number[wish]}"
        self._taken.add(name)
        return name


def identifier(name: str) -> str:
    """The name itself if Python can take it. Two leading underscores would be mangled in a class."""
    if name.isascii() and name.isidentifier() and not name.startswith("__"):
        return name
    normal = unicodedata.normalize("NFKC", name)
    text = "".join(char if f"_{char}".isidentifier() else "_" for char in normal)
    return re.sub(r"^_+", "_", text if text.isidentifier() else f"_{text}")


def _words(name: str) -> list[str]:
    return [word for word in identifier(name).split("_") if word]


def camel_case(name: str) -> str:
    text = "".join(
        word.capitalize() if word.isupper() else word[0].upper() + word[1:] for word in _words(name)
    )
    return identifier(text if text.isidentifier() else f"X{text}")


def upper_case(name: str) -> str:
    return identifier("_".join(_words(name)).upper() or "X")


def snake_case(name: str) -> str:
    text = "_".join(_words(name)).lower()
    return identifier(text if text.isidentifier() else f"x{text}")


def ascii_name(name: str) -> str:
    """For locals and private names, which therefore never hide a class."""
    text = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[-60:].strip("_")
    return text if text[:1].isalpha() else f"x{text}"
