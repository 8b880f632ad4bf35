"""Where a function declares its variables, and which of them it needs at all.

C warns of a variable that is never read, and many are read only for an error's words, which C leaves out.
So a function is printed over again, each time with what the last printing showed, until that settles.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wirebook.generate.c.code import Namer, words
from wirebook.plan.terms import Var

_OF_EVERY_FUNCTION = ("in", "out", "codec", "data", "at", "result", "i")


@dataclass
class Usage:
    read: set[Var] = field(default_factory=set)
    hoisted: set[Var] = field(default_factory=set)
    """Used outside the block that first sets them, so declared at the top."""


class Variables:
    def __init__(self, file_scope: Namer, earlier: Usage | None) -> None:
        self._namer = Namer(file_scope.taken, _OF_EVERY_FUNCTION)
        self._earlier, self.usage = earlier, Usage()
        self._texts: dict[Var, str] = {}
        self._homes: dict[Var, object] = {}
        self._blocks: list[object] = [self]
        self.at_top: list[Var] = []

    def local(self, wish: str) -> str:
        name = words(wish)[-60:].lstrip("_")
        return self._namer.claim(f"x{name}" if name[0].isdigit() else name)

    def name(self, variable: Var) -> str:
        if variable not in self._texts:
            self._texts[variable] = self.local(variable.name)
        return self._texts[variable]

    def alias(self, variable: Var, text: str) -> None:
        self._texts[variable] = text

    def is_needed(self, variable: Var) -> bool:
        return self._earlier is None or variable in self._earlier.read

    def read(self, variable: Var) -> str:
        self.usage.read.add(variable)
        self._mention(variable)
        return self.name(variable)

    def write(self, variable: Var) -> bool:
        """Notes that it is set here. Gives whether it must be declared here too."""
        if variable in self._homes:
            self._mention(variable)
            return False
        self._homes[variable] = self._blocks[-1]
        if self._earlier and variable in self._earlier.hoisted:
            self.at_top.append(variable)
            return False
        return True

    def _mention(self, variable: Var) -> None:
        if self._homes.get(variable, self) not in self._blocks:
            self.usage.hoisted.add(variable)

    @contextmanager
    def block(self) -> Iterator[None]:
        self._blocks.append(object())
        yield
        self._blocks.pop()
