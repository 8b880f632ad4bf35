"""Where the decisions come from: a seed here, or Hypothesis in `wirebook.strategies`."""

import math
import random
import struct
from typing import Protocol

LONGEST_DRAW = 24

_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "
_AWKWARD = "\0\t\n\r\"'\\<&%\x7féßÿĀΩж碁\ufeff\uffff😀\U0010ffff"


class Choices(Protocol):
    def index(self, count: int) -> int:
        """Any of 0 to `count - 1` alike. Callers put the simplest option at 0."""

    def integer(self, least: int, most: int) -> int: ...

    def real(self, bits: int) -> float:
        """Exact in that width, and never NaN, which would not equal itself."""

    def text(self, highest: int) -> str:
        """Up to LONGEST_DRAW characters, none above this code point."""

    def data(self) -> bytes:
        """Up to LONGEST_DRAW bytes."""


class SeededChoices:
    """Favours the values that implementations get wrong. Uses only the generator's raw bits, since
    Python's ways of shaping them may change between versions."""

    def __init__(self, seed: str) -> None:
        self._bits = random.Random(seed).getrandbits

    def index(self, count: int) -> int:
        return self._bits(count.bit_length() + 32) % count

    def integer(self, least: int, most: int) -> int:
        match self.index(6):
            case 0:
                number = (least, most, 0, 1, -1)[self.index(5)]
            case 1:
                number = (1 << self.index(max(-least, most).bit_length() + 1)) - self.index(2)
            case 2 | 3:
                number = self.index(200) - 100 if least < 0 else least + self.index(100)
            case _:
                number = least + self.index(most - least + 1)
        return number if least <= number <= most else least + number % (most - least + 1)

    def real(self, bits: int) -> float:
        match self.index(4):
            case 0:
                return (0.0, -0.0, math.inf, -math.inf)[self.index(4)]
            case 1:
                number: float = struct.unpack(">f" if bits == 32 else ">d", self._bytes(bits // 8))[0]
                return 0.0 if math.isnan(number) else number
        return (self.index(16000) - 8000) / 8

    def text(self, highest: int) -> str:
        awkward = "".join(char for char in _AWKWARD if ord(char) <= highest)
        alphabet = _PLAIN if self.index(3) else _PLAIN + awkward * 2
        return "".join(alphabet[self.index(len(alphabet))] for _ in range(self._length()))

    def data(self) -> bytes:
        return self._bytes(self._length())

    def _length(self) -> int:
        return self.index(LONGEST_DRAW + 1) >> self.index(3)

    def _bytes(self, count: int) -> bytes:
        return self._bits(8 * count).to_bytes(count)
