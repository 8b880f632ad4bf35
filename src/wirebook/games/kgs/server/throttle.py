"""Slowing down whoever does something too often, such as getting a password wrong."""

from collections.abc import Hashable
from dataclasses import dataclass

from .limits import HOUR


@dataclass
class _Entry:
    strikes: int = 0
    struck_at: float = 0
    next_turn: float = 0


class Throttle:
    """After `free` strikes, each doubles the pause between turns. An hour without one wipes the slate."""

    def __init__(self, free: int, longest_pause: float) -> None:
        self._free, self._longest = free, longest_pause
        self._entries: dict[Hashable, _Entry] = {}

    def turn(self, key: Hashable, now: float) -> float:
        """When the next try may be."""
        return max(now, self._entries[key].next_turn) if key in self._entries else now

    def slows(self, key: Hashable, now: float) -> bool:
        entry = self._entries.get(key)
        return entry is not None and entry.strikes >= self._free and now - entry.struck_at <= HOUR

    def take_turn(self, key: Hashable, at: float) -> None:
        entry = self._entries.setdefault(key, _Entry())
        if at - entry.struck_at > HOUR:
            entry.strikes = 0
        excess = min(entry.strikes - self._free, 20)
        pause = min(2.0**excess, self._longest) if excess >= 0 else 0
        entry.next_turn = max(entry.next_turn, at + pause)

    def strike(self, key: Hashable, at: float) -> None:
        self.take_turn(key, at)
        self._entries[key].strikes += 1
        self._entries[key].struck_at = at

    def forgive(self, key: Hashable) -> None:
        self._entries.pop(key, None)

    def prune(self, now: float) -> None:
        self._entries = {key: entry for key, entry in self._entries.items() if now - entry.next_turn < HOUR}
