"""Which words of a passage changed."""

import difflib
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from wirebook.tools.diff.changes import Passage

LONGEST_COMPARED_PROSE = 2000
"""In words. Between the common start and end of a longer one, everything counts as changed."""


@dataclass(frozen=True)
class Word:
    text: str
    """Empty for the break between two paragraphs."""
    space: str = field(default="", compare=False)
    """What stands before it in its paragraph."""
    is_preformatted: bool = field(default=False, compare=False)


def word_changes(passage: Passage) -> list[tuple[bool, list[Word], list[Word]]]:
    """Stretches of words: whether they are the same, and each side's."""
    old, new = _words(passage.old), _words(passage.new)
    if max(len(old), len(new)) > LONGEST_COMPARED_PROSE:
        start = _common(old, new)
        end = _common(old[start:][::-1], new[start:][::-1])
        a, b = len(old) - end, len(new) - end
        return [
            (True, old[:start], new[:start]),
            (False, old[start:a], new[start:b]),
            (True, old[a:], new[b:]),
        ]
    stretches: list[tuple[bool, list[Word], list[Word]]] = []
    codes = difflib.SequenceMatcher(None, old, new).get_opcodes()
    for index, (tag, a, b, c, d) in enumerate(codes):
        # A word or two in common between two changes is chance, and hard to read.
        is_same = tag == "equal" and (b - a > 2 or index in (0, len(codes) - 1))
        if stretches and not is_same and not stretches[-1][0]:
            stretches[-1][1].extend(old[a:b])
            stretches[-1][2].extend(new[c:d])
        else:
            stretches.append((is_same, old[a:b], new[c:d]))
    return stretches


def _words(paragraphs: Sequence[str]) -> list[Word]:
    words = []
    for text in paragraphs:
        words += [
            Word(""),
            *(Word(word, space, "\n" in text) for space, word in re.findall(r"(\s*+)(\S+)", text)),
        ]
    return words[1:]


def _common(old: Sequence[Word], new: Sequence[Word]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
