"""The prices as a bar chart: the values are cut into cells, each taken at its least price."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from guesscost.core.problem import Problem
from guesscost.core.series import Series
from guesscost.solvers.bounds.flat import capacity

# A cell is halved while a price varies within it by more than one part in EVENNESS; but not if
# that comes to under one part in NEGLIGIBLE of the whole chart, and is far below the highest price.
EVENNESS, NEGLIGIBLE = 100, 10**5
MOST_HALVED = 20_000


class Cells:
    """`lower` and `higher` are shares of `most`, the highest price. So is the price of a bit."""

    def __init__(self, problem: Problem, weights: Series | None, count: int) -> None:
        prices = problem.prices[:2]
        self.edges = [*range(0, problem.count, -(-problem.count // count)), problem.count]
        for series in dict.fromkeys(filter(None, (*prices, weights))):
            if not (series.constant or series.is_rough):
                self.edges = _finer(self.edges, series)
        self.most = max(1, *(each.most for each in prices))
        least = {
            series: [series.least_within(*cell) / self.most for cell in pairwise(self.edges)]
            for series in set(prices)
        }
        self.lower, self.higher = (least[each] for each in prices)
        self.of_a_bit = [1 / each for each in map(cache(capacity), self.lower, self.higher)]


def _finer(edges: list[int], series: Series) -> list[int]:
    pending = list(pairwise(edges))
    area, finer = sum(series.least_within(lo, hi) * (hi - lo) for lo, hi in pending), edges[-1:]
    while pending:
        lo, hi = pending.pop()
        least, most = series.least_within(lo, hi), series.most_within(lo, hi)
        matters = (most - least) * (hi - lo) * NEGLIGIBLE > area or most * EVENNESS > series.most
        if (most - least) * EVENNESS > least and matters and len(finer) < MOST_HALVED:
            pending += [(lo, (lo + hi) // 2), ((lo + hi) // 2, hi)]
        else:
            finer.append(lo)
    return finer[::-1]


def layers(heights: Sequence[float]) -> Iterator[tuple[int, int, float, float]]:
    """Yield the rectangles that make up a bar chart: first cell, end, bottom and top of each."""
    open_now = [(0, 0.0)]
    for cell, height in enumerate([*heights, 0.0]):
        first = cell
        while open_now[-1][1] > height:
            first, top = open_now.pop()
            yield first, cell, max(open_now[-1][1], height), top
        if height > open_now[-1][1]:
            open_now.append((first, height))
