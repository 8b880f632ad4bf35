"""Names and labels as our language takes them: short, printable and distinct."""

from collections.abc import Iterable

from wirebook.description.grammar import MAX_NAME_LENGTH

_ROOM = MAX_NAME_LENGTH - len(" (-9223372036854775808)")


def tidy(text: str) -> str:
    if not text.isprintable():
        text = "".join(each if each.isprintable() else " " for each in text)
    words = " ".join(text.split())
    return words if len(words) <= MAX_NAME_LENGTH else words[: _ROOM - 1] + "…"


def numbered(label: str, number: int) -> str:
    return f"{label[:_ROOM]} ({number})"


class Names:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last = dict.fromkeys(taken, 1)
        """The last number that was given to each name."""

    def claim(self, wish: str) -> str:
        name = wish = tidy(wish).replace("`", "'") or "_"
        while name in self._last:
            self._last[wish] += 1
            name = f"{wish[:_ROOM]}_{self._last[wish]}"
        self._last[name] = 1
        return name
