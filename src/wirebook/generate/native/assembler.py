"""Gathers instructions into routines, and routines into a program. `instructions.h` lists them."""

import re
import struct
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple, TypeAlias

from wirebook.plan.shapes import Enumeration, Literal, Record

_HEADER = files("wirebook.runtime.engine").joinpath("c/instructions.h").read_text(encoding="utf-8")
SIGNATURES: dict[str, str] = dict(re.findall(r'X\((\w+), "(\w*)"\)', _HEADER))
INSTRUCTIONS = " ".join(
    [*re.findall(r'REVISION "(\w+)"', _HEADER), *(f"{name}:{each}" for name, each in SIGNATURES.items())]
)
"""The extension has the same text, if it was built from the same header."""
_MAX_WORDS = 4_000_000
_NUMBERS = {name: number for number, name in enumerate(SIGNATURES)}


class Total(NamedTuple):
    """An integer register plus a number. The header calls it a sum."""

    register: int
    number: int = 0

    def plus(self, number: int) -> "Total":
        return Total(self.register, self.number + number)


class Value(NamedTuple):
    """The object in a register, or a field of it."""

    register: int
    record: int = -1
    field: int = 0


class Span(NamedTuple):
    """The bytes in an object register, or with register 0 those of the buffer."""

    register: int
    start: Total = Total(0)
    stop: Total = Total(0)


@dataclass(frozen=True)
class Helper:
    """Something of `runtime.engine.helpers`; with arguments, what it gives for them."""

    name: str
    arguments: tuple[Hashable, ...] | None = None


@dataclass(frozen=True)
class Cases:
    """A dict from each record's class to its index."""

    records: tuple[Record, ...]


Constant: TypeAlias = Literal | tuple[int, ...] | Record | Enumeration | Cases | Helper | None
"""A record stands for its class, and an enumeration for a dict from numbers to its members."""


class Label:
    __slots__ = ("place",)
    place: int


Operand: TypeAlias = int | Label | Total | Value | Span


class Unfit(Exception):
    """The machine cannot do this, so its routine declines."""


class TooLarge(Exception):
    """The whole plan is left to Python."""


def wrapped(number: int) -> int:
    """As a signed register holds it."""
    return (number + 2**63) % 2**64 - 2**63


class Assembler:
    def __init__(self) -> None:
        self.words: list[int | Label] = []
        self.constants: list[Constant] = []
        self.declined: list[Hashable] = []
        """The keys of the routines that are left to Python."""
        self._indexes: dict[object, int] = {}
        self._routines: dict[Hashable, Label] = {}
        self._unwritten: list[tuple[Hashable, Callable[[Routine], None]]] = []

    def constant(self, value: Constant) -> int:
        key = type(value), struct.pack("d", value) if isinstance(value, float) else value  # -0.0 is not 0.0
        if key not in self._indexes:
            self._indexes[key] = len(self.constants)
            self.constants.append(value)
        return self._indexes[key]

    def routine(self, key: Hashable, write: "Callable[[Routine], None]") -> Label:
        """Where the routine of this key starts. It is written once, by `finish`."""
        if key not in self._routines:
            self._routines[key] = Label()
            self._unwritten.append((key, write))
        return self._routines[key]

    def finish(self) -> bytes:
        while self._unwritten:
            key, write = self._unwritten.pop()
            self._routines[key].place = start = len(self.words)
            try:
                write(routine := Routine(self))
            except Unfit:
                del self.words[start:]
                self.declined.append(key)
                (routine := Routine(self)).add("DECLINE")
            routine.finish()
        numbers = [word.place if isinstance(word, Label) else word % 2**64 for word in self.words]
        return struct.pack(f"<{len(numbers)}Q", *numbers)


class Routine:
    """The routine that is being written. Registers are taken and given back as on a stack."""

    def __init__(self, assembler: Assembler) -> None:
        self.assembler, self.constant = assembler, assembler.constant
        self.failure = Label()
        self.integers = self.objects = 1
        """The first free register of each kind."""
        self._most_integers, self._most_objects = 3, 2
        self._words, self._start = assembler.words, len(assembler.words)
        self.add("ENTER", 0, 0)

    def add(self, name: str, *operands: Operand) -> None:
        words = self._words
        stop = len(words) + 1 + len(SIGNATURES[name])
        words.append(_NUMBERS[name])
        for operand in operands:
            if not isinstance(operand, tuple):
                words.append(operand)
            elif isinstance(operand, Span):
                words += operand.register, *operand.start, *operand.stop
            else:
                words += operand
        assert len(words) == stop, name
        if stop > _MAX_WORDS:
            raise TooLarge

    def mark(self, label: Label) -> Label:
        label.place = len(self._words)
        return label

    def new_integer(self) -> int:
        self.integers += 1
        self._most_integers = max(self._most_integers, self.integers)
        return self.integers - 1

    def new_object(self) -> int:
        self.objects += 1
        self._most_objects = max(self._most_objects, self.objects)
        return self.objects - 1

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The registers that are taken inside are free again afterwards."""
        integers, objects = self.integers, self.objects
        yield
        self.integers, self.objects = integers, objects

    def set(self, register: int, total: Total) -> None:
        if total != (register, 0):
            self.add("SET", register, total)

    def alone(self, total: Total) -> int:
        """A register that holds the whole sum."""
        if not total.number:
            return total.register
        self.add("SET", register := self.new_integer(), total)
        return register

    def switch(self, key: int, targets: dict[int, Label], otherwise: Label) -> None:
        """By a table where keys are dense, and else by halves."""
        targets = {wrapped(number): label for number, label in targets.items()}
        keys = sorted(targets)
        if len(keys) < 3:
            for number in keys:
                self.add("IF_EQUAL", key, Total(0, number), targets[number])
        elif (count := keys[-1] - keys[0] + 1) <= 8 * len(keys):
            self.add("SWITCH", key, keys[0], count)
            for number in range(keys[0], keys[-1] + 1):
                self.add("JUMP", targets.get(number, otherwise))
        else:
            middle = len(keys) // 2
            self.add("IF_NOT_LESS", key, Total(0, keys[middle]), upper := Label())
            self.switch(key, {number: targets[number] for number in keys[:middle]}, otherwise)
            self.mark(upper)
            self.switch(key, {number: targets[number] for number in keys[middle:]}, otherwise)
            return
        self.add("JUMP", otherwise)

    def switch_class(self, value: Value, targets: dict[Record, Label]) -> None:
        self.add("SWITCH_CLASS", value, self.constant(Cases(tuple(targets))), len(targets))
        for label in targets.values():
            self.add("JUMP", label)
        self.add("DECLINE")

    def finish(self) -> None:
        self.mark(self.failure)
        self.add("FAIL")
        self._words[self._start + 1 : self._start + 3] = self._most_integers, self._most_objects
