"""The few values, of a range of any size, at which a curve is drawn and a probe is considered."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from guesscost.search.policies.axis import Axis, is_unordered
from guesscost.search.policies.testable import Testable
from guesscost.search.spec import Spec
from guesscost.search.stats.arrays import Array
from guesscost.search.stats.curve import ORDERED, UNORDERED, Curves, curves_through, most_telling
from guesscost.verdicts.events import Running

SPLITS = 0.05, 0.25, 0.5, 0.75, 0.95
EVENLY = 40  # So many cells are spread over the range.
DRAWS, MOST_DRAWS = 1000, 20_000


class Cells:
    """Values on an axis: some evenly spread, the tested ones, and a few in each gap `to_split`."""

    def __init__(
        self,
        spec: Spec,
        tested: Iterable[int],
        testable: Testable,
        axis: Axis,
        to_split: Iterable[tuple[int, int]],
    ) -> None:
        self._spec, self.testable, settings = spec, testable, spec.settings
        wanted_draws = round(20 / (1 - (settings.confidence or 0)))
        self.draws = min(max(DRAWS, wanted_draws), MOST_DRAWS)
        self.axis, first, last = axis, axis.first, axis.last
        wanted = {*(range(first, last + 1) if last - first < EVENLY else axis.spread(EVENLY))}
        wanted.update(axis.between(*gap, share) for gap in to_split for share in SPLITS)
        for low, high in settings.skipped.spans[:EVENLY]:
            wanted.update([settings.beside(low, -1), settings.beside(high - 1, 1)])
        usable = [at for at in wanted if first <= at <= last and at in self.testable]
        self.indexes = sorted({*usable, *tested})
        self.places = np.array(list(map(axis.place, self.indexes)))
        self.cell = {index: cell for cell, index in enumerate(self.indexes)}

    def curves(self, runs: Sequence[tuple[int, float]]) -> Curves:
        """Draw curves through these runs, each an index and a level."""
        family = UNORDERED if is_unordered(self._spec) else ORDERED
        at, levels = [self.cell[index] for index, _ in runs], np.array([x for _, x in runs])
        return curves_through(self.places, at, levels, family, self.draws)


class Doubt(NamedTuple):
    """What further probes should settle: a number that differs from curve to curve."""

    cells: Cells
    curves: Curves
    numbers: Array
    may_matter: Array  # For each cell.

    def most_telling(self, last: int, running: Sequence[Running], count: int) -> list[int]:
        """Return so many probes, to follow the `last` one and run beside the `running` ones."""
        cells, curves, numbers, may_matter = self
        may_run = np.array([index in cells.testable for index in cells.indexes])
        may_run &= may_matter if (may_run & may_matter).any() else True
        if not may_run.any():
            return []
        busy = [int(np.abs(cells.places - cells.axis.place(at)).argmin()) for at, _ in running]
        chosen = most_telling(curves, numbers, may_run, cells.cell[last], busy, count)
        return [cells.indexes[cell] for cell in chosen]
