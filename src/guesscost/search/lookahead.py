"""Plan as the search goes: solve a small search among the open values, and take its first probe.

The candidates cut the chances into equal parts, a power of two of them. Any other number would
leave the small search free to split unevenly where the real one is not. A heuristic, but a range
with no more values than candidates is solved exactly.
"""

import math
from itertools import pairwise

from guesscost.core.problem import Prices, Problem
from guesscost.core.series import Series
from guesscost.core.strategy import Strategy, best_of
from guesscost.search.costs.models import CostModel, Quote
from guesscost.search.priors import Prior
from guesscost.solvers import native
from guesscost.solvers.cubic import Cubic

PARTS, PARTS_IN_PYTHON = 128, 32
LOPSIDED = 100  # Prices count as at most this far apart, or the search would become a scan.
_SCALE = 2**90
NEIGHBOURS = 10  # How many values from a candidate on are looked at for a bargain.


class Lookahead(Strategy):
    method = "as-it-goes"
    exact = False

    def __init__(self, cost_model: CostModel, prior: Prior) -> None:
        self._cost_model, self._prior = cost_model, prior

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        return self.guess_up_to(lo, hi, hi - 1)

    def guess_up_to(self, lo: int, hi: int, most: int) -> int:
        """Return the best first probe that does not lie past `most`."""
        candidates = self.candidates(lo, hi)
        if most < hi - 1:
            candidates = sorted({*candidates, most})
        costs = self._means(lo, hi, candidates, self._cost_model.quotes(candidates))
        allowed = [cost for cost, at in zip(costs, candidates, strict=True) if at <= most]
        return candidates[best_of(allowed)]

    def forecast(self, lo: int, hi: int, enough: int) -> float:
        """Return the mean cost of narrowing the range to `enough` outcomes."""
        candidates = self.candidates(lo, hi)
        quotes = self._cost_model.quotes(candidates)
        shares = self._shares(lo, hi, candidates)
        sizes = [b - a for a, b in pairwise([lo - 1, *candidates, hi])]
        # The small search gives the price of a bit, and the cells say how many are still to find.
        found = -sum(share * math.log2(share) for share in shares if share)
        within = sum(s * math.log2(size / enough) for s, size in zip(shares, sizes, strict=True))
        mean = min(self._means(lo, hi, candidates, quotes))
        return mean * max(found + within, min(found, 1)) / found if found else mean

    def candidates(self, lo: int, hi: int) -> list[int]:
        parts = PARTS if native.enabled else PARTS_IN_PYTHON
        if hi - lo < parts:
            return list(range(lo, hi))
        shares = [part / parts for part in range(1, parts)]
        candidates = sorted({self._prior.split(lo, hi, share) for share in shares})
        return self._bargains(candidates, hi) if self._cost_model.has_bargains else candidates

    def _bargains(self, candidates: list[int], hi: int) -> list[int]:
        """Swap each candidate for a neighbour at under half its price, such as a cached build."""
        runs = [range(a, min(a + NEIGHBOURS, b)) for a, b in pairwise([*candidates, hi])]
        indexes = [index for run in runs for index in run]
        prices = dict(zip(indexes, map(sum, self._cost_model.quotes(indexes)), strict=True))
        cheapest = [min(run, key=prices.__getitem__) for run in runs]
        return [
            b if 2 * prices[b] < prices[a] else a for a, b in zip(candidates, cheapest, strict=True)
        ]

    def _shares(self, lo: int, hi: int, candidates: list[int]) -> list[float]:
        """Return the chance of each cell between candidates."""
        cells = pairwise([lo - 1, *candidates, hi])
        weights = [self._prior.weight(a + 1, b) for a, b in cells]
        total = sum(weights)
        return [weight / total if total else 1 / len(weights) for weight in weights]

    def _means(self, lo: int, hi: int, candidates: list[int], quotes: list[Quote]) -> list[float]:
        """Return the mean cost of the small search after each first probe."""
        quotes = [Quote(*(max(price, max(each) / LOPSIDED) for price in each)) for each in quotes]
        highest = max(map(max, quotes)) or 1.0
        lower, higher = (
            _whole([price / highest for price in each]) for each in zip(*quotes, strict=True)
        )
        weights = _whole(self._shares(lo, hi, candidates))
        free = Series.straight(len(candidates), 0, 0)
        small = Cubic(Problem(Prices(lower, higher, free), weights, threshold=True), "mean")
        # Equal costs must tie, whatever the order in which their floats were summed.
        return [
            float(f"{cost / _SCALE**2:.10g}") * highest
            for cost in small.options(0, len(candidates))
        ]


def _whole(shares: list[float]) -> Series:
    return Series.listed([round(share * _SCALE) + 1 for share in shares], rounded=True)
