"""From the number on the wire to a physical value, and back."""

import math
from dataclasses import dataclass
from fractions import Fraction

from wirebook.runtime.errors import EncodeError
from wirebook.runtime.limits import SAFELY_SCALED


@dataclass(frozen=True)
class Scale:
    """A value is `(raw * times + plus) / over`. Steps of 0.05 from -1600 are `Scale(1, -32000, 20)`.

    `times` is not 0 and `over` is positive. Each of the three may need more than 64 bits.
    """

    times: int = 1
    plus: int = 0
    over: int = 1
    rounds: bool = False
    """A value between two steps is written as the nearer one, or the even one, instead of being refused."""

    @classmethod
    def of(cls, step: Fraction, offset: Fraction, rounds: bool = False) -> "Scale":
        over = math.lcm(step.denominator, offset.denominator)
        return cls(int(step * over), int(offset * over), over, rounds)

    @property
    def step(self) -> Fraction:
        return Fraction(self.times, self.over)

    @property
    def offset(self) -> Fraction:
        return Fraction(self.plus, self.over)

    @property
    def safe(self) -> int:
        """Up to this size, `raw` always finds an integer again from its value."""
        if (self.times, self.plus) == (1, 0):
            return SAFELY_SCALED
        return SAFELY_SCALED // 4 - abs(self.plus // self.times)

    def value(self, raw: float) -> float:
        """Of an integer, the float nearest to the exact result. Of a float, each step is in doubles."""
        return (raw * self.times + self.plus if self.plus else raw * self.times) / self.over

    def steps(self, value: float) -> float:
        """The reverse, in doubles, so that every back end gets the same."""
        return (value * float(self.over) - self.plus) / self.times

    def raw(self, value: float, path: str = "") -> int:
        """The integer on the wire. Unless it `rounds`, only noise, as in 0.1 + 0.2, is rounded away."""
        number = round(steps := self.steps(value))
        if not self.rounds and self.value(number) != value:
            noise = min(0.01, max(1e-9, (abs(number) + abs(self.plus / self.times)) * 1e-15))
            if abs(number) > self.safe or abs(steps - number) > noise:
                raise EncodeError(f"{value} is {self._off_step()}; round it first", path)
        return number

    def _off_step(self) -> str:
        if not self.plus:
            return f"no multiple of {abs(self.step)}"
        return f"no whole number of steps of {abs(self.step)} from {float(self.offset)}"
