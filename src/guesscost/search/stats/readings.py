"""The readings of a regression search, and what they show without any model of the noise."""

from collections.abc import Container
from itertools import pairwise
from statistics import median

from guesscost.search.stats.scale import Scale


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
        """It goes by the latest readings, since the machine's speed changes."""
        return median(self.by_index[index][-5:])

    def change(self, low: int, high: int) -> float:
        return self.scale.of(self.level(high)) - self.scale.of(self.level(low))

    def steepest(self, left_out: Container[tuple[int, int]]) -> tuple[int, int] | None:
        """The neighbours, among the values that were read, that differ most."""
        cells = [cell for cell in pairwise(sorted(self.by_index)) if cell not in left_out]
        return max(cells, key=lambda cell: abs(self.change(*cell)), default=None)
