"""Who has kept whom waiting in a match, which decides who may claim it."""

import math
from collections.abc import Collection

from wirebook.protocols.kgs import Colour

from .. import go
from .limits import MINUTE
from .stopwatch import Stopwatch
from .storage import Record
from .timers import Timer
from .world import World

GRACE_SECONDS = MINUTE  # to be away for less may be a dropped line


class Absences:
    """Absence counts against whoever is away while the other waits.

    A *deserter* has kept the other waiting past the grace, or has agreed to adjourn. Their own waiting
    counts for nothing until both are back, or they could return at night and claim a game that they fled.
    """

    def __init__(self, world: World, record: Record) -> None:
        self._world, self._record = world, record
        self._watches = [Stopwatch(seconds) for seconds in record.away]
        self.awaited: Colour | None = None  # whose absence is counting now
        self._walked_out: set[Colour] = set()
        self._grace = Timer(world.timers, self._grace_ends)

    def of(self, colour: Colour) -> Stopwatch:
        return self._watches[colour]

    def note(self, present: Collection[Colour]) -> None:
        """Take in who is in the game now, and bring the record up to date."""
        record, now = self._record, self._world.now
        self._walked_out -= set(present)
        if len(present) == len(go.PLAYERS):
            record.deserters.clear()
        waiting = [one for one in present if one not in record.deserters and go.opponent(one) not in present]
        awaited = go.opponent(waiting[0]) if waiting else None
        if awaited != self.awaited:
            grace = min(GRACE_SECONDS, self._world.limits.absence_seconds)
            self._grace.set(math.inf if awaited is None else now + grace)
            self.awaited = awaited
        for colour, watch in zip(go.PLAYERS, self._watches, strict=True):
            watch.run_if(colour == awaited, now)
        record.away = [watch.read(now) for watch in self._watches]

    def walk_out(self, colour: Colour) -> None:
        """A player leaves on purpose. If both do so within the grace, they have agreed to adjourn."""
        self._walked_out.add(colour)
        if len(self._walked_out) == len(go.PLAYERS) and not self._record.deserters:
            self._record.deserters = {int(colour) for colour in go.PLAYERS}

    def forfeited(self) -> Colour | None:
        """The deserter against whom a claim is due, if there is one."""
        if len(self._record.deserters) != 1:
            return None
        colour = Colour(*self._record.deserters)
        return colour if self.of(colour).read(self._world.now) >= self._world.limits.absence_seconds else None

    def discard(self) -> None:
        self._grace.discard()

    def _grace_ends(self) -> None:
        assert self.awaited is not None
        self._record.deserters.add(int(self.awaited))
        self._record.away = [watch.read(self._world.now) for watch in self._watches]
        self._world.store.games.save(self._record)
