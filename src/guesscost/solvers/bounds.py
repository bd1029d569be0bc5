"""A floor under the cost of every strategy. docs/bounds.md has the proofs, by these numbers."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import sub

from guesscost.core.problem import Objective, Problem

CELLS, MOST_CELLS = 2048, 2**16  # For prices that go one way, and for others.
BETA = 0.035
MARGIN = 1 - 1e-9  # For the rounding of floats.
_BITS = 2**40


def lower_bound(problem: Problem, objective: Objective, cells: int | None = None) -> int | Fraction:
    """In whole units. `cells` is for trying the method on small problems."""
    lower, higher, hit = problem.prices
    is_rough = any(each.is_listed and each.direction is None for each in (lower, higher))
    bounds = _Bounds(problem, objective, cells or (MOST_CELLS if is_rough else CELLS))
    best = Fraction(bounds.best() * MARGIN) * bounds.most
    if objective == "worst":
        return max(math.ceil(best) + hit.least, hit.most)
    best += bounds.mean_hit()
    place = Fraction(10) ** (len(str(math.floor(best * 10**6))) - 15)  # Nine digits say enough.
    return best // place * place


class _Bounds:
    """Prices are shares of the highest, and are taken at their least in each cell of values."""

    def __init__(self, problem: Problem, objective: Objective, cells: int) -> None:
        self._problem, self._by_mean = problem, objective == "mean"
        self._edges = [*range(0, problem.count, -(-problem.count // cells)), problem.count]
        self._outcomes = problem.outcomes(0, problem.count)
        self.most = max(problem.prices.lower.most, problem.prices.higher.most, 1)
        least = {
            series: [series.least_within(*cell) / self.most for cell in pairwise(self._edges)]
            for series in set(problem.prices[:2])
        }
        self._lower, self._higher = least[problem.prices.lower], least[problem.prices.higher]
        self._weighted = problem.weights if self._by_mean else None
        if self._weighted:  # Whole numbers, so that differences of these sums lose nothing.
            terms = (w * (int(math.log2(w or 1) * _BITS) + 2) for w in self._weighted.items)
            self._weight_logs = [0, *accumulate(terms)]

    def best(self) -> float:
        lower, higher = self._lower, self._higher
        spread = [(lower[at], higher[at]) for at in _spread(len(lower))]
        ratios = {(1.0, 1.0), *((a / max(a, b), b / max(a, b)) for a, b in spread if a or b)}
        found = []
        for a, b in ratios:
            pairs = zip(lower, higher, strict=True)
            heights = [min(x / a if a else math.inf, y / b if b else math.inf) for x, y in pairs]
            mean, worst = self._by_layers(heights, self._edges, a, b)
            found += [mean] if self._by_mean else [mean, worst]
        if not self._weighted:
            heights, count = list(map(min, lower, higher)), self._problem.count
            found.append(self._by_ramps(heights, self._edges))
            found.append(self._by_ramps(heights[::-1], [count - at for at in self._edges[::-1]]))
        return max(found)

    def mean_hit(self) -> Fraction:
        problem = self._problem
        if not problem.prices.hit.most:
            return Fraction(0)
        cells = pairwise(self._edges)
        total = sum(problem.prices.hit.least_within(*x) * problem.weight(*x) for x in cells)
        return Fraction(total, problem.weight(0, problem.count))

    def _by_layers(
        self, heights: Sequence[float], edges: list[int], a: float, b: float
    ) -> tuple[float, float]:
        """Steps 1 and 5: floors under the mean and the worst case.

        Each cell's prices are at least its height times a and b.
        """
        total, worst, capacity = 0.0, 0.0, _capacity(a, b)
        for first, end, bottom, top in _layers(heights):
            share, mean = self._on_a_run(edges[first], edges[end], a, b, capacity)
            total, worst = total + (top - bottom) * share * mean, max(worst, top * mean)
        return total, worst

    def _on_a_run(
        self, lo: int, hi: int, a: float, b: float, capacity: float
    ) -> tuple[float, float]:
        """Step 2: the chance of these values' outcomes, and their least mean at prices a and b."""
        problem, count = self._problem, hi - lo
        if not self._weighted:
            mean = max(math.log2(count + 1) / capacity, (a + b) * (count / (count + 1)))
            if not problem.threshold:  # Step 4.
                mean = mean * ((count + 1) / count) * MARGIN - a - b
            return problem.outcomes(lo, hi) / self._outcomes, max(mean, 0)
        if not (weight := problem.weight(lo, hi)):
            return 0, 0
        logs = self._weight_logs[lo + problem.outcomes(lo, hi)] - self._weight_logs[lo]
        entropy = max(math.log2(weight) - (logs / weight + 1) / _BITS, 0)
        if not problem.threshold and min(a, b):
            capacity += math.log2(1 + 1 / (entropy + 1)) / min(a, b)
            entropy = max(entropy - math.log2(entropy + 2), 0)
        return weight / problem.weight(0, problem.count), entropy / capacity

    def _by_ramps(self, heights: list[float], edges: list[int]) -> float:
        """Step 3: take off the ramps that fit under the heights, and cut the rest into layers."""
        count, rising = self._problem.count, list(accumulate(heights[::-1], min))[::-1]
        widths = [(b - a) / count for a, b in pairwise(edges)]
        steepest = [
            0.0,
            *(rise / w for rise, w in zip(map(sub, rising[1:], rising), widths[1:], strict=True)),
        ]
        slopes = list(accumulate(steepest[::-1], min))[::-1]
        total = 0.0
        for start, before, slope in zip(edges, [0.0, *slopes], slopes, strict=False):
            outcomes = count - start + 1
            per_outcome = math.log2(outcomes) / 2 - BETA
            if not self._problem.threshold:  # Step 4.
                per_outcome -= 1 - 1 / outcomes
            size = (outcomes / count) * (outcomes / self._outcomes)
            total += (slope - before) * size * max(per_outcome, 0)
        taken = accumulate(slope * width for slope, width in zip(slopes, widths, strict=True))
        rest = [max(height - ramps, 0) for height, ramps in zip(heights, taken, strict=True)]
        return total + self._by_layers(rest, edges, 1, 1)[0]


def _layers(heights: Sequence[float]) -> Iterator[tuple[int, int, float, float]]:
    """The rectangles that make up a bar chart: first cell, end, bottom and top of each."""
    open_now = [(0, 0.0)]
    for cell, height in enumerate([*heights, 0.0]):
        first = cell
        while open_now[-1][1] > height:
            first, top = open_now.pop()
            yield first, cell, max(open_now[-1][1], height), top
        if height > open_now[-1][1]:
            open_now.append((first, height))


def _capacity(a: float, b: float) -> float:
    """The most bits that a unit of money can buy: c with 2^(-ac) + 2^(-bc) = 1, rounded up."""
    cheap, costly = sorted((a, b))
    if cheap < 1e-200:
        return math.inf
    low, high = 0.0, 1000 / costly
    for _ in range(60):
        middle = (low + high) / 2
        is_enough = 2 ** (-costly * middle) <= -math.expm1(-cheap * middle * math.log(2))
        low, high = (low, middle) if is_enough else (middle, high)
    return high


def _spread(count: int) -> list[int]:
    return [(count - 1) * quarter // 4 for quarter in range(5)]
