"""The readings of a regression search, and what they show without any model of the noise."""

from collections.abc import Container
from itertools import pairwise
from statistics import median

from guesscost.search.stats.scale import Scale

LATEST = 5  # A value's level goes by this many of its last readings, as a machine's speed changes.


class Readings:
    def __init__(self) -> None:
        self.series: list[tuple[int, float]] = []  # Each in turn, with its index.
        self.by_index: dict[int, list[float]] = {}
        self.scale = Scale(1)

    def add(self, index: int, reading: float) -> None:
        self.series.append((index, reading))
        self.by_index.setdefault(index, []).append(reading)
        self.scale = Scale.fitting([each for _, each in self.series])

    @property
    def ends(self) -> tuple[int, int]:
        return min(self.by_index), max(self.by_index)

    @property
    def is_exact(self) -> bool:
        """Whether values were read again, and none has ever read two ways."""
        return len(set(self.series)) == len(self.by_index) < len(self.series)

    def times(self, index: int) -> int:
        return len(self.by_index[index])

    def level(self, index: int) -> float:
        """Return the median of a value's latest readings."""
        return median(self.by_index[index][-LATEST:])

    def change(self, low: int, high: int) -> float:
        return self.scale.of(self.level(high)) - self.scale.of(self.level(low))

    def sure_if_exact(self, low: int, high: int) -> float:
        """Return our confidence that two values always read as they did. 0 if any has varied.

        Noise is taken to repeat a reading at most every other time.
        """
        if not self.is_exact or min(self.times(low), self.times(high)) < 2:
            return 0.0
        repeats = len(self.series) - len(self.by_index)
        return 1 - 2 * 0.5**repeats

    def steepest(self, left_out: Container[tuple[int, int]]) -> tuple[int, int] | None:
        """Return the neighbours, among the values that were read, that differ most."""
        cells = [cell for cell in pairwise(sorted(self.by_index)) if cell not in left_out]
        return max(cells, key=lambda cell: abs(self.change(*cell)), default=None)
