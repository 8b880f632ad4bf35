"""Which frames the user wants to see."""

import fnmatch
from collections.abc import Sequence

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Origin, Unknown
from wirebook.runtime.typed_text import did_you_mean
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.observed import ObservedFrame


class Filter:
    """`only` and `skip` hold message names or shell patterns, perhaps with commas between.

    Names never filter out a fault. Raises ValueError for one that matches no message.
    """

    def __init__(
        self,
        anatomy: Anatomy,
        origin: Origin | None = None,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
    ) -> None:
        self._origin = origin
        self._names = {cls: message.name for cls, message in anatomy.messages.items()} | {Unknown: "unknown"}
        self._unwanted = self._matching(skip) | (self._names.keys() - self._matching(only) if only else set())

    def passes(self, observed: ObservedFrame) -> bool:
        is_other_side = self._origin and observed.flow and observed.origin != self._origin
        return not is_other_side and type(observed.message) not in self._unwanted

    def names(self, observed: ObservedFrame) -> bool:
        """Whether a frame that failed was tried as a wanted message. Any other passes."""
        error = observed.message
        if not isinstance(error, DecodeError) or not self._unwanted:
            return True
        tried = {attempt.message_name for attempt in (error, *error.attempts)}
        return any(name in tried for cls, name in self._names.items() if cls not in self._unwanted)

    def _matching(self, options: Sequence[str]) -> set[type]:
        classes: set[type] = set()
        for pattern in filter(None, (each.strip() for option in options for each in option.split(","))):
            found = {
                cls for cls, name in self._names.items() if fnmatch.fnmatchcase(name.lower(), pattern.lower())
            }
            if not found:
                raise ValueError(
                    f"no message is named {pattern!r:.40}; {did_you_mean(pattern, self._names.values())}"
                )
            classes |= found
        return classes
