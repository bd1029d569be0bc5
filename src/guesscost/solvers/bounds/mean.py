"""A floor under the mean: steps 1 to 5 of docs/internals/bounds.md."""

import math
from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from operator import mul, sub

from guesscost.core.problem import Problem
from guesscost.core.series import Series
from guesscost.solvers.bounds.cells import Cells, layers
from guesscost.solvers.bounds.flat import LeastTotals, capacity, ramp_loss

LEAST_RATIO = (
    1e-4  # Of the prices, for ramps. Below it, whole costly answers matter more than bits.
)
MARGIN = 1 - 1e-9  # For the rounding of floats.
_BITS = 2**40


class MeanFloor:
    """Under these weights, or else under a uniform prior."""

    def __init__(self, problem: Problem, cells: Cells, weights: Series | None) -> None:
        self._problem, self._cells, self._weights = problem, cells, weights
        self._outcomes = problem.outcomes(0, problem.count)
        self._whole = problem.weight(0, problem.count) if weights else self._outcomes
        self._totals = cache(LeastTotals)
        self._is_rough = bool(weights and weights.is_rough)
        if weights and self._is_rough:  # Whole numbers, so that differences of sums lose nothing.
            terms = (w * (int(math.log2(w or 1) * _BITS) + 2) for w in weights.items)
            self._weight_logs = [0, *accumulate(terms)]
        elif weights:  # Each is taken at the least in its cell; in the game, or just below that.
            spans, reach = list(pairwise(cells.edges)), not problem.threshold
            least = [weights.least_within(max(lo - reach, 0), hi) for lo, hi in spans]
            masses = [w * (hi - lo) for w, (lo, hi) in zip(least, spans, strict=True)]
            logs = (int(math.log2(w or 1) * _BITS) + 2 for w in least)
            self._masses = dict(zip(cells.edges, [0, *accumulate(masses)], strict=True))
            self._logs = dict(
                zip(cells.edges, [0, *accumulate(map(mul, masses, logs))], strict=True)
            )

    def best(self) -> float:
        """Return the floor as a share of the highest price, for hits that cost nothing."""
        lower, higher, edges = self._cells.lower, self._cells.higher, self._cells.edges
        places = [(self._problem.count - 1) * quarter // 4 for quarter in range(5)]
        spread = [(lower[cell], higher[cell]) for cell in (bisect(edges, at) - 1 for at in places)]
        ratios = {(1.0, 1.0), *((a / max(a, b), b / max(a, b)) for a, b in spread if a or b)}
        found = []
        for a, b in ratios:
            pairs = zip(lower, higher, strict=True)
            heights = [min(x / a if a else math.inf, y / b if b else math.inf) for x, y in pairs]
            found.append(self._by_layers(heights, edges, a, b))
            if not self._weights and min(a, b) > LEAST_RATIO:
                mirrored = [self._problem.count - at for at in reversed(edges)]
                found.append(self._by_ramps(heights, edges, a, b))
                found.append(self._by_ramps(heights[::-1], mirrored, b, a))
        if self._problem.threshold or not self._is_rough:
            found.append(self._by_bits())
        return max(found)

    def of_the_hits(self) -> Fraction:
        problem = self._problem
        if not problem.prices.hit.most:
            return Fraction(0)
        cells = pairwise(self._cells.edges)
        total = sum(problem.prices.hit.least_within(*x) * problem.weight(*x) for x in cells)
        return Fraction(total, problem.weight(0, problem.count))

    def _by_layers(self, heights: Sequence[float], edges: list[int], a: float, b: float) -> float:
        """Steps 1 and 2. Each cell's prices are at least its height times a and b."""
        problem, total, bits_for_a_unit = self._problem, 0.0, capacity(a, b)
        totals = None if self._weights else self._totals(*sorted((a, b)), problem.count + 1)
        for first, end, bottom, top in layers(heights):
            lo, hi = edges[first], edges[end]
            if totals:
                paid = totals.at(hi - lo + 1) / self._whole
            elif self._is_rough and not problem.threshold:
                total += (top - bottom) * self._of_a_rough_game(lo, hi, min(a, b), bits_for_a_unit)
                continue
            else:
                paid = math.prod(self._share_and_bits(lo, hi)) / bits_for_a_unit
            total += (top - bottom) * max(paid * MARGIN - (a + b) * self._spared(lo, hi), 0)
        return total

    def _by_bits(self) -> float:
        """Step 3: a bit has its own price in each cell, by the ratio of the answers there."""
        total, chart, edges = 0.0, self._cells, self._cells.edges
        for first, end, bottom, top in layers(chart.of_a_bit):
            total += (top - bottom) * math.prod(self._share_and_bits(edges[first], edges[end]))
        cells = zip(chart.lower, chart.higher, pairwise(edges), strict=True)
        return total * MARGIN - sum((a + b) * self._spared(*cell) for a, b, cell in cells)

    def _spared(self, lo: int, hi: int) -> float:
        """Step 5: how often the game pays less for each answer than a threshold search would."""
        if self._problem.threshold:
            return 0
        return (self._problem.weight(lo, hi) if self._weights else hi - lo) / self._whole

    def _of_a_rough_game(self, lo: int, hi: int, cheap: float, bits_for_a_unit: float) -> float:
        """Step 5, where each guess keeps a part of its share for the hit."""
        share, bits = self._share_and_bits(lo, hi)
        if not cheap:
            return 0
        bits_for_a_unit += math.log2(1 + 1 / (bits + 1)) / cheap
        return share * max(bits - math.log2(bits + 2), 0) / bits_for_a_unit

    def _share_and_bits(self, lo: int, hi: int) -> tuple[float, float]:
        """Return the chance of these values' outcomes, and their entropy."""
        problem = self._problem
        if not self._weights:  # Those of a threshold search, as step 5 wants.
            return (hi - lo + 1) / self._whole, math.log2(hi - lo + 1)
        if self._is_rough:
            weight, logs = problem.weight(lo, hi), self._weight_logs
            summed = logs[lo + problem.outcomes(lo, hi)] - logs[lo]
        else:
            weight, summed = self._masses[hi] - self._masses[lo], self._logs[hi] - self._logs[lo]
        if not weight:
            return 0, 0
        return weight / self._whole, max(math.log2(weight) - (summed / weight + 1) / _BITS, 0)

    def _by_ramps(self, heights: list[float], edges: list[int], a: float, b: float) -> float:
        """Step 4: take off the ramps that fit under the heights, and cut the rest into layers."""
        count, rising = self._problem.count, list(accumulate(heights[::-1], min))[::-1]
        widths = [(b - a) / count for a, b in pairwise(edges)]
        steepest = [
            0.0,
            *(rise / w for rise, w in zip(map(sub, rising[1:], rising), widths[1:], strict=True)),
        ]
        slopes = list(accumulate(steepest[::-1], min))[::-1]
        if not slopes[-1]:
            return 0
        total, bits_for_a_unit = 0.0, capacity(a, b)
        loss = ramp_loss(a * bits_for_a_unit, b * bits_for_a_unit) / bits_for_a_unit
        loss += 0 if self._problem.threshold else (a + b) / 2  # Step 5.
        for start, before, slope in zip(edges, [0.0, *slopes], slopes, strict=False):
            outcomes = count - start + 1
            per_outcome = math.log2(outcomes) / 2 / bits_for_a_unit - loss * (1 - 1 / outcomes)
            size = (outcomes / count) * (outcomes / self._outcomes)
            total += (slope - before) * size * max(per_outcome, 0)
        taken = accumulate(slope * width for slope, width in zip(slopes, widths, strict=True))
        rest = [max(height - ramps, 0) for height, ramps in zip(heights, taken, strict=True)]
        return total + self._by_layers(rest, edges, a, b)
