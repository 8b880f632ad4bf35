"""What the runtime knows of each kind of message."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeAlias

from wirebook.runtime.message import Message, Origin

Scan: TypeAlias = Callable[[Any, int], Generator[int, None, int]]


@dataclass(frozen=True, slots=True)
class Kind:
    """One message of one origin."""

    cls: type[Message]
    origin: Origin
    name: str
    id: int | None
    read: Callable[[bytes], Any]
    write: Callable[[Any], bytes]
    max_size: int
    mask: int | None = None
    id_field: str | None = None
    """The field that carries the id, if the message takes more than one."""
    phases: tuple[str | None, ...] = (None,)
    applies: Callable[[], int] | None = None
    """Whether the remembered values let it be sent."""
    next_state: Callable[[list[int], Any], None] | None = None
    """Changes the numbers of a state to those after a message."""
    scan: Scan | None = None
    needs_proof: bool = False
    """Only decoding a frame again shows whether it says what was meant."""

    def claims(self, id: int | None) -> bool:
        if self.id is None or id is None:
            return self.id is None
        return self.id == (id if self.mask is None else id & self.mask)
