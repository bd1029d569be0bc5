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
        self._since_build: dict[int, list[float]] = {}  # By index. Their number is its age.
        self._rebuilt: set[int] = set()  # The values whose last run replaced a build of theirs.

    def add(self, index: int, reading: float, is_new_build: bool = False) -> None:
        self._rebuilt.discard(index)
        if is_new_build and index in self._since_build:
            del self._since_build[index]
            self._rebuilt.add(index)
        self._since_build.setdefault(index, []).append(reading)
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

    def younger(self, low: int, high: int) -> int | None:
        """Return the value that has run less often since its build, if more runs would mend that.

        If its last run needed a new build, the two may share one, and then neither grows older.
        """
        ages = {at: len(self._since_build[at]) for at in (low, high)}
        younger = min(ages, key=ages.__getitem__)
        return None if ages[low] == ages[high] or younger in self._rebuilt else younger

    def change_at_equal_ages(self, low: int, high: int) -> float:
        """Return the median difference of two values' first runs, their second runs, and so on."""
        pairs = zip(self._since_build[low], self._since_build[high], strict=False)
        return median(self.scale.of(b) - self.scale.of(a) for a, b in pairs)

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
