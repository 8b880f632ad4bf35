"""Cuts a DBC file into statements, and those into words.

Real files break the grammar in many ways, and most often lack a semicolon. So a statement ends where a line
starts with the next keyword, and a slip costs only the statement that holds it.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from wirebook.description.model import Position

# Whatever stands before `100 Name:` counts too, or the signals of a misspelt message would join the last one.
_KEYWORD = (
    r"(?:VERSION|[A-Z][A-Z_]{1,20}_|FILTER|(?i:sg_|bo_))(?!\w)"
    r"|\w{1,9}+(?=[ \t]++\d++[ \t]++\w++[ \t]*+:[ \t]*+\d)"
)
# A text may span lines. If it runs into a line that is plainly a statement, its closing quote is missing.
_PLAINLY = r"[ \t]*+(?:BO_ \d+ \w+ ?:|SG_ \w+ (?:\w+ )?: ?\d+\||CM_ (?:SG_|BO_) \d+ |VAL_ \d+ \w+ -?\d)"
_TEXT = rf'"(?:\\"(?![ \t]*;?[ \t]*$)|[^"\n]|\n(?!{_PLAINLY}))*+"'
_WORD = re.compile(
    rf"(?P<first>(?:^|(?<=;))[ \t]*+(?:{_KEYWORD}))|//.*|(?P<word>{_TEXT}|[^\s\"|@:;,()\[\]]++|[^\s;])",
    re.MULTILINE,
)
_NUMBER = re.compile(r"[-+]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_INTEGER = re.compile(r"[-+]?\d{1,30}", re.ASCII)


class Slip(Exception):
    """What is wrong with a statement."""


class Statement(NamedTuple):
    keyword: str
    """Empty for what stands before the first."""
    words: list[str]
    position: Position


def statements(text: str, file: str) -> Iterator[Statement]:
    statement, line, counted_to = Statement("", [], Position(file, 1)), 1, 0
    for found in _WORD.finditer(text):
        if found["first"]:
            yield statement
            line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
            statement = Statement(found["first"].strip().upper(), [], Position(file, line))
        elif found["word"]:
            statement.words.append(found["word"])
    yield statement


class Words:
    """Takes the words of a statement in turn. Each method raises Slip if the next is not what it wants."""

    def __init__(self, statement: Statement) -> None:
        self._left, self.position = statement.words[::-1], statement.position

    def __bool__(self) -> bool:
        return bool(self._left)

    @property
    def next(self) -> str:
        return self._left[-1] if self._left else ""

    def _take(self, fits: object, what: str) -> str:
        if not fits:
            raise Slip(f"expected {what}, but found {f'{self.next!r:.40}' if self else 'no more'}")
        return self._left.pop()

    def skips(self, word: str) -> bool:
        return self.next == word and bool(self._left.pop())

    def after(self, sign: str) -> "Words":
        self._take(self.next == sign, repr(sign))
        return self

    def name(self) -> str:
        return self._take(self and self.next[0] not in '"|@:,()[]', "a name")

    def integer(self) -> int:
        if _INTEGER.fullmatch(self.next):
            return int(self._left.pop())
        is_whole = _NUMBER.fullmatch(self.next) and Fraction(self.next).denominator == 1
        return int(Fraction(self._take(is_whole and abs(float(self.next)) < 1e30, "an integer")))

    def number(self) -> str:
        return self._take(_NUMBER.fullmatch(self.next), "a number")

    def text(self) -> str:
        return self._take(self.next[:1] == '"' and self.next[1:], "a text in quotes")[1:-1].replace(
            '\\"', '"'
        )

    def value(self) -> str:
        return self.text() if self.next[:1] == '"' else self.number()

    def names(self) -> list[str]:
        """All that are left."""
        names, self._left = [word for word in self._left[::-1] if word not in ",:"], []
        return names
