"""How slow the machine was in each run, going by the metrics that the values do not move."""

from typing import NamedTuple, Self

import numpy as np

from guesscost.search.stats.arrays import Array

FEWEST_WITNESSES = 4  # With fewer, one that does move could pass for the machine.
WORTHWHILE = 0.7  # The machine counts if the typical metric's variance falls to this share.


class Machine(NamedTuple):
    """Readings are logarithms, by metric and run. A missing one is NaN."""

    witnesses: Array  # The rows of the quiet metrics.
    usual: Array  # The level of each of those.
    signs: Array  # By metric: 1 if it rises when the machine is slow, -1 if it falls, or else 0.
    follows: Array  # By metric: whether it is steadier without the machine's part.

    @classmethod
    def seen_in(cls, readings: Array, ranks: Array, signs: Array, is_quiet: Array) -> Self | None:
        """Return the machine, if enough metrics wander together. `ranks` tells the values apart.

        At least half of the metrics that might follow it must be quiet.
        """
        witnesses = np.flatnonzero(is_quiet & (signs != 0))
        if len(witnesses) < max(FEWEST_WITNESSES, np.count_nonzero(signs) / 2):
            return None
        machine = cls(witnesses, np.nanmedian(readings[witnesses], axis=1), signs, signs != 0)
        before, after = (_scatter(each, ranks) for each in (readings, machine.removed(readings)))
        if np.median(after[witnesses]) >= WORTHWHILE * np.median(before[witnesses]):
            return None
        follows = after < before
        return machine._replace(follows=follows)

    def part_in(self, row: int) -> int:
        """Return the factor with which the slowness goes into one metric."""
        return int(self.signs[row] * self.follows[row]) if 0 <= row < len(self.signs) else 0

    def slowness(self, readings: Array) -> Array:
        """Return for each run the mean of the middle half of the witnesses' deviations."""
        deviations = readings[self.witnesses] - self.usual[:, None]
        ordered = np.sort(deviations * self.signs[self.witnesses, None], axis=0)  # NaN goes last.
        counts, places = np.isfinite(ordered).sum(axis=0), np.arange(len(ordered))[:, None]
        is_middle = (counts // 4 <= places) & (places < counts - counts // 4)
        total = np.where(is_middle, ordered, 0).sum(axis=0)
        return np.where(counts, total / is_middle.sum(axis=0).clip(1), np.nan)

    def removed(self, readings: Array) -> Array:
        """Return the readings as they would be on a steady machine."""
        steady, slowness = readings.copy(), np.nan_to_num(self.slowness(readings))
        steady[: len(self.signs)] -= np.outer(self.signs * self.follows, slowness)
        return steady


def _scatter(readings: Array, ranks: Array) -> Array:
    """Return for each metric the summed squares of the differences between runs of one value."""
    order = np.argsort(ranks, kind="stable")
    is_repeat = np.diff(ranks[order]) == 0
    squares: Array = np.nansum(np.diff(readings[:, order])[:, is_repeat] ** 2, axis=1)
    return squares
