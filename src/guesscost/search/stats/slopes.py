"""Where a change that looks like an even creep is too steep for one, and so may hold a step."""

from collections.abc import Container, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from guesscost.search.stats.arrays import Array
from guesscost.search.stats.scale import Scale
from guesscost.search.stats.survey import Layout, survey

Span = tuple[int, int]

# In standard errors: a window is steep at first, and then stays so; a cell's rise counts.
# benchmarks/suites.py and benchmarks/regression.py weigh missed steps against runs for a creep.
STEEP, STILL_STEEP, CLEAR = 2.5, 1.8, 1.5
ROOM = 1.5  # A cell is read again while it may hold so many times the step that is to be ruled out.


class Window(NamedTuple):
    """A span, and the part of a creep that would fall to it."""

    span: Span
    even: float


class Slopes:
    """The changes between any two values that were read. `least` is the smallest that counts."""

    def __init__(self, readings: Sequence[tuple[int, float]], least: float) -> None:
        scale, self._least = Scale.fitting([level for _, level in readings]), least
        self._ranks = {at: rank for rank, at in enumerate(sorted({at for at, _ in readings}))}
        self._by_run = np.array([self._ranks[at] for at, _ in readings])
        self._levels = np.array([[scale.of(level) for _, level in readings]])

    def steep_window(self, whole: Span, total: float, searched: Sequence[Span]) -> Window | None:
        """Return a short span with clearly more of the `total` than an even creep would give it."""
        width = whole[1] - whole[0]
        inner = [(low, high) for low, high in searched if high - low < width]
        spans = [
            (low, high)
            for low, high in combinations(self._within(whole), 2)
            if 2 * (high - low) <= width and not any(a < high and low < b for a, b in inner)
        ]
        if not spans:
            return None
        sizes, errors = self._changes(spans)
        even = total * np.array([(high - low) / width for low, high in spans])
        excess = (sizes - even) * np.sign(total)
        best = int(np.argmax(excess / errors))
        is_steep = excess[best] >= max(self._least, STEEP * errors[best])
        return Window(spans[best], float(even[best])) if is_steep else None

    def is_still_steep(self, window: Window) -> bool:
        (size,), (error,) = self._changes([window.span])
        excess = (size - window.even) * np.sign(window.even)
        return bool(excess >= max(self._least, STILL_STEEP * error))

    def steep_cell(
        self, whole: Span, step: float, left_out: Container[Span]
    ) -> tuple[Span, float] | None:
        """Return the neighbours that differ most, and by how much, if that is clearly a `step`."""
        cells, rises, errors = self._rises(whole, step, left_out)
        best = int(np.argmax(rises))
        is_steep = rises[best] >= max(abs(step), CLEAR * errors[best])
        return (cells[best], float(rises[best] * np.sign(step))) if is_steep else None

    def unclear_cell(self, whole: Span, step: float, left_out: Container[Span]) -> Span | None:
        """Return neighbours whose readings are too few to rule out such a step between them."""
        cells, rises, errors = self._rises(whole, step, left_out)
        best = int(np.argmax(most := rises + CLEAR * errors))
        return cells[best] if most[best] >= ROOM * abs(step) else None

    def _within(self, span: Span) -> list[int]:
        return [at for at in self._ranks if span[0] <= at <= span[1]]

    def _rises(
        self, whole: Span, step: float, left_out: Container[Span]
    ) -> tuple[list[Span], Array, Array]:
        """Return the cells, the change of each in the direction of the step, and the errors."""
        cells = list(pairwise(self._within(whole)))
        sizes, errors = self._changes(cells)
        rises = np.where([cell in left_out for cell in cells], -1e9, sizes * np.sign(step))
        return cells, rises, errors

    def _changes(self, spans: list[Span]) -> tuple[Array, Array]:
        """Return the change over each span, and its standard error."""
        cells = np.arange(len(self._ranks) - 1)
        lows, highs = np.array([[self._ranks[at] for at in span] for span in spans]).T[:, :, None]
        members = 1.0 * ((lows <= cells) & (cells < highs))
        weights = np.ones(len(cells)) / len(cells)
        found = survey(
            Layout(self._by_run, members, np.ones(len(spans), bool), weights), self._levels, 0
        )
        return found.size[0], found.error[0]
