"""How members are drawn: one after another, or in a grid of bits if they state their place."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wirebook.generate.html.members import Row


@dataclass
class Grid:
    """A line for each byte, with bit 7 at the left. It holds members that have one guard and share no bit."""

    guard: str
    size: int
    owners: dict[int, Row] = field(default_factory=dict)
    """By position: bit 0 of the second byte is 8."""

    @property
    def lines(self) -> Iterator[tuple[str, list[tuple[Row | None, int]]]]:
        """Which bytes, and who has how many bits of each. Bytes that look alike are one line: "2–5"."""
        first = 0
        for cells, alike in itertools.groupby(map(self._cells, range(self.size))):
            last = first + len(list(alike)) - 1
            if not self.guard or any(row for row, _ in cells):  # The other bytes are in the other grids.
                yield str(first) if first == last else f"{first}–{last}", cells
            first = last + 1

    def _cells(self, byte: int) -> list[tuple[Row | None, int]]:
        owners = (self.owners.get(8 * byte + bit) for bit in reversed(range(8)))
        return [(row, len(list(bits))) for row, bits in itertools.groupby(owners)]


def drawn(rows: Sequence[Row]) -> list[list[Row] | Grid]:
    """The rows that take bytes, each run of bit fields as one group or as grids."""
    runs: list[list[Row]] = []
    for row in rows:
        if row.field.bits and not row.field.bits.is_first:
            runs[-1].append(row)
        elif row.field.bits or row.most != 0:
            runs.append([row])
    groups: list[list[Row] | Grid] = []
    for run in runs:
        groups += _grids(run) if run[0].field.is_placed else [run]
    return groups


def _grids(run: Sequence[Row]) -> list[Grid]:
    by_guard = defaultdict[str, list[Grid]](list)
    for row in sorted(run, key=lambda row: row.guard_order):
        assert row.field.bits
        grids, positions = by_guard[row.field.guard_text], row.field.positions
        grid = next((each for each in grids if each.owners.keys().isdisjoint(positions)), None)
        if not grid:
            grids.append(grid := Grid(row.field.guard_text, row.field.bits.size))
        grid.owners |= dict.fromkeys(positions, row)
    return [grid for grids in by_guard.values() for grid in grids]
