"""The base classes of generated messages, structs and flag sets."""

import enum
from collections.abc import Callable, Iterator
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import msgspec

Origin: TypeAlias = Literal["client", "server"]
ORIGINS: tuple[Origin, Origin] = ("client", "server")

_REMEMBERED_COMBINATIONS = 4096


class Record(msgspec.Struct, frozen=True, gc=False):
    """A struct, a union's case or a message. Change a copy with `wirebook.replace`."""


R = TypeVar("R", bound=type[Record])


class _Secret:
    def __repr__(self) -> str:
        return "<secret>"


def hiding(*secrets: str) -> Callable[[R], R]:
    """A class decorator, so that printing or logging a record gives no password away."""

    def shown_fields(record: Record) -> Iterator[tuple[str, object]]:
        for name, value in msgspec.structs.asdict(record).items():
            yield name, _Secret() if name in secrets and value is not None else value

    def text(record: Record) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in shown_fields(record))
        return f"{type(record).__name__}({fields})"

    def decorate(cls: R) -> R:
        for method, function in (("__repr__", text), ("__rich_repr__", shown_fields)):
            setattr(cls, method, function)
        return cls

    return decorate


class Message(Record, frozen=True, gc=False):
    """One frame's worth of values."""


class Unknown(Message, frozen=True, gc=False):
    """A well-formed frame whose id no message claims. It encodes to the same bytes."""

    origin: Origin
    id: int
    frame: bytes
    phase: str | None = None


class Flags(enum.IntFlag):
    """A set of bits that keeps those it has no name for."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        # IntFlag remembers every combination it has met, so a peer could fill our memory with them.
        flags = super()._missing_(value)
        if len(cls._value2member_map_) > _REMEMBERED_COMBINATIONS:
            cls._value2member_map_.pop(value, None)
            cls._value2member_map_.pop(flags.value, None)
        return flags


class FloatEnum(float, enum.ReprEnum):
    """The named values of a scaled number. As with an IntEnum, each is a number too."""


E = TypeVar("E", bound=enum.IntEnum)
F = TypeVar("F", bound=Flags)


def by_byte(names: type[E]) -> list[E | int]:
    """For each value of a byte, its member or else the number."""
    members: dict[int, E | int] = {member.value: member for member in names}
    return [members.get(number, number) for number in range(256)]


class FlagTable(dict[int, F], Generic[F]):
    """Number to flag set, at the price of a dict lookup."""

    def __init__(self, flags: type[F]) -> None:
        self._flags = flags

    def __missing__(self, number: int) -> F:
        flags = self._flags(number)
        if len(self) < _REMEMBERED_COMBINATIONS:
            self[number] = flags
        return flags
