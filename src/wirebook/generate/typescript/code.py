"""Lines of JavaScript, and literals and comments that keep a stranger's text as text."""

import json
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from wirebook.runtime.typed_text import printable

_KEYWORDS = """
arguments async await break case catch class const continue debugger default delete do else enum eval export
extends false finally for function if implements import in instanceof interface let new null package private
protected public return static super switch this throw true try typeof undefined var void while with yield
"""
KEYWORDS = frozenset(_KEYWORDS.split())

_PLAIN_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_INHERITED = re.compile(
    r"constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf|__.*__"
)


class Code:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._indent = ""

    def add(self, *lines: str) -> None:
        self.lines += [self._indent + line if line else "" for line in lines]

    @contextmanager
    def block(self, opening: str, closing: str = "}") -> Iterator[None]:
        """An opening that starts with `else` or `catch` goes on the line of the last block's end."""
        if opening.startswith(("else ", "catch ")):
            self.lines[-1] += f" {opening}"
        else:
            self.add(opening)
        outer, self._indent = self._indent, self._indent + "  "
        yield
        self._indent = outer
        self.add(closing)

    def document(self, paragraphs: Sequence[str]) -> None:
        width = 104 - len(self._indent)
        # An editor would take `@deprecated` in the prose for a tag.
        safe = [comment(text).replace("*/", "*\\/").replace("@", "\\@") for text in paragraphs]
        wrapped = [
            textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False) for text in safe
        ]
        if len(lines := "\n\n".join(wrapped).splitlines()) == 1:
            self.add(f"/** {lines[0]} */")
        elif lines:
            self.add("/**", *(f" * {line}".rstrip() for line in lines), " */")

    def __str__(self) -> str:
        return "\n".join(self.lines)


def comment(text: str) -> str:
    """On one line, and harmless inside a page's `<script>`."""
    return re.sub(r"<(?=[!/]|script)", r"<\\", printable(text), flags=re.IGNORECASE)


def string(text: str) -> str:
    """ASCII only, and harmless inside a page's `<script>`."""
    return json.dumps(text).replace("<", "\\x3c")


def number(value: float) -> str:
    return repr(value) if math.isfinite(value) else json.dumps(value)


def key(name: str) -> str:
    """For an object literal, where a plain `__proto__` would set the prototype."""
    return (
        f"[{string(name)}]" if name == "__proto__" else name if _PLAIN_NAME.fullmatch(name) else string(name)
    )


def property_of(holder: str, name: str) -> str:
    if _INHERITED.fullmatch(name):
        return f"own({holder}, {string(name)})"
    return f"{holder}.{name}" if _PLAIN_NAME.fullmatch(name) else f"{holder}[{string(name)}]"


def object_literal(**properties: object) -> str:
    """Without those that are None or False."""
    shown = {name: "true" if value is True else value for name, value in properties.items()}
    pairs = (f"{name}: {value}" for name, value in shown.items() if value is not None and value is not False)
    return f"{{ {', '.join(pairs)} }}"


def boolean(value: bool) -> str:
    return "true" if value else "false"
