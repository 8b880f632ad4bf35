"""Game clocks. Time is always an argument, in seconds on any steady scale."""

import math
from typing import NamedTuple

from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, Timesys

from .rules import MAX_SECONDS


class Reading(NamedTuple):
    """One player's clock as the wire holds it, which is all that there is to save.

    In byo-yomi, `time` is main time plus all periods left, and `periods_or_stones` is those periods.
    In Canadian time it is 0 during main time; then it is the stones to play within `time`.
    """

    time: float
    periods_or_stones: int = 0

    def face(self, rules: kgs.Rules) -> tuple[float, int]:
        """As GTP and SGF give it: main time and 0, or the time in this period and the count left.

        Main time would promise all the periods, so once one is spent, added time lengthens the present one.
        """
        time, count = self
        if rules.timesys != Timesys.BYO_YOMI or not count:
            return time, count
        main_time = round(time - count * rules.interval, 3)
        return (
            (main_time, 0)
            if main_time > 0 and count == rules.count
            else (round(main_time + rules.interval, 3), count)
        )


def initial(rules: kgs.Rules) -> Reading:
    match rules.timesys:
        case Timesys.NONE:
            return Reading(0)
        case Timesys.BYO_YOMI:
            return Reading(rules.time + rules.interval * rules.count, rules.count)
        case Timesys.CANADIAN if not rules.time:
            return Reading(rules.interval, rules.count)
    return Reading(rules.time)


def allowance(rules: kgs.Rules, reading: Reading) -> float:
    """The longest that a player may think about this move."""
    if rules.timesys == Timesys.NONE:
        return math.inf
    in_canadian_main_time = rules.timesys == Timesys.CANADIAN and not reading.periods_or_stones
    return reading.time + (rules.interval if in_canadian_main_time else 0)


def after_thinking(rules: kgs.Rules, reading: Reading, seconds: float) -> Reading:
    time, count = reading
    time = round(time - seconds, 3)
    if rules.timesys == Timesys.CANADIAN and not count and time <= 0:
        time, count = round(time + rules.interval, 3), rules.count
    if rules.timesys == Timesys.BYO_YOMI:
        count = min(count, max(0, math.ceil(time / rules.interval)))
    return Reading(max(0, time), count)


def after_moving(rules: kgs.Rules, reading: Reading) -> Reading:
    time, count = reading
    if rules.timesys == Timesys.BYO_YOMI:
        return Reading(max(time, count * rules.interval), count)
    if rules.timesys == Timesys.CANADIAN and count == 1:
        return Reading(max(time, rules.interval), rules.count)
    if rules.timesys == Timesys.CANADIAN and count:
        return Reading(time, count - 1)
    return reading


class Clocks:
    """Both players' clocks, of which at most one runs. To restore them, pass the readings that were saved."""

    def __init__(self, rules: kgs.Rules, black: Reading | None = None, white: Reading | None = None) -> None:
        self.rules = rules
        self.running: Colour | None = None
        self._readings = [black or initial(rules), white or initial(rules)]
        self._since = 0.0

    def reading(self, colour: int, now: float) -> Reading:
        if colour != self.running:
            return self._readings[colour]
        return after_thinking(self.rules, self._readings[colour], max(0, now - self._since))

    @property
    def deadline(self) -> float:
        """When the running clock's flag falls: infinity if none runs, or the game has no time limit."""
        if self.running is None:
            return math.inf
        return self._since + allowance(self.rules, self._readings[self.running])

    def start(self, colour: int, now: float) -> None:
        """Run this player's clock, and stop the other."""
        self.stop(now)
        self.running, self._since = Colour(colour), now

    def stop(self, now: float) -> None:
        if self.running is not None:
            self._readings[self.running] = self.reading(self.running, now)
        self.running = None

    def reading_on_move(self, colour: int, now: float) -> Reading:
        """What a player's clock would show after a move now, which must be before the deadline."""
        return after_moving(self.rules, self.reading(colour, now))

    def moved(self, colour: int, now: float) -> Reading:
        """Stop the clocks for a move, and give the mover's new reading."""
        self.stop(now)
        self._readings[colour] = self.reading_on_move(colour, now)
        return self._readings[colour]

    def set(self, colour: int, reading: Reading, now: float) -> None:
        self._readings[colour] = reading
        if colour == self.running:
            self._since = now

    def add_time(self, colour: int, seconds: float, now: float) -> None:
        """Give a player more time, up to `MAX_SECONDS` in all."""
        if self.rules.timesys != Timesys.NONE:
            time, count = self.reading(colour, now)
            self.set(colour, Reading(min(round(time + seconds, 3), MAX_SECONDS), count), now)
