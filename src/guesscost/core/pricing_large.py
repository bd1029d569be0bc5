"""What a strategy costs on too many values to play them all. The results are exact.

It is played until a range `repeats`. All that matters of such a range is worked out once for its
length. docs/bounds.md has the method.
"""

import heapq
import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from operator import add, mul
from typing import Generic, TypeAlias, TypeVar

from guesscost.core.curves import differences
from guesscost.core.problem import Problem
from guesscost.core.strategy import Strategy
from guesscost.errors import LimitError

MOST_RANGES = 30_000  # That repeat, and still have to be played.

Fact = TypeVar("Fact")
Sums: TypeAlias = list[list[int]]
Counts: TypeAlias = list[tuple[int, int]]


_IRREGULAR = (
    "this cost jumps too often to price so many values; "
    "leave out its floor, ceil or //, or step through at most a million values"
)


class _ByLength(Generic[Fact]):
    """A fact about each range that repeats. `join` makes it from the guess and its sides' facts."""

    def __init__(
        self, strategy: Strategy, join: Callable[[int, int, Fact | None, Fact | None], Fact]
    ) -> None:
        self._strategy, self._join = strategy, join
        self._known: dict[Hashable, dict[int, Fact]] = {}

    def of(self, name: Hashable, lo: int, hi: int) -> Fact:
        known, pending = self._known.setdefault(name, {}), [hi - lo]
        while pending:
            if (length := pending[-1]) in known:
                pending.pop()
                continue
            x = self._strategy.guess(lo, lo + length) - lo
            if missing := [side for side in (x, length - x - 1) if side and side not in known]:
                pending += missing
            else:
                known[length] = self._join(x, length, known.get(x), known.get(length - x - 1))
        return known[hi - lo]


class LargeMean:
    """The uniform mean, for prices that are polynomials in pieces.

    A polynomial at lo + t is the sum of C(t, k) times its k-th difference at lo. So for each k, a
    length needs only the sum of C(t, k) over all the times that a guess at lo + t is paid.
    """

    def __init__(self, problem: Problem, strategy: Strategy) -> None:
        self._problem, self._strategy = problem, strategy
        paid = [series for series in dict.fromkeys(problem.prices) if series.most]
        self._series = [(series, series.degree + 1) for series in paid]
        self._sums = _ByLength(strategy, self._join)

    def over(self, first: int, end: int) -> Fraction:
        problem, total, pending, played = self._problem, 0, [(first, end)], 0
        while pending:
            lo, hi = pending.pop()
            name = self._strategy.repeats(lo, hi)
            if name and (paid := self._in_one_piece(name, lo, hi)) is not None:
                total += paid
                continue
            if (played := played + bool(name)) > MOST_RANGES:
                raise LimitError(_IRREGULAR)
            x = self._strategy.guess(lo, hi)
            for side, (low, high) in problem.sides(x, lo, hi).items():
                total += problem.price(x, side) * (side == "hit" or problem.outcomes(low, high))
                pending += [(low, high)] * (low < high)
        return Fraction(total, problem.outcomes(first, end))

    def _in_one_piece(self, name: Hashable, lo: int, hi: int) -> int | None:
        degrees = []
        for series, _ in self._series:
            if (degree := series.degree_on(lo, hi)) is None:
                return None
            degrees.append(min(degree, hi - lo - 1))
        total, sums = 0, self._sums.of(name, lo, hi)
        for (series, _), degree, own in zip(self._series, degrees, sums, strict=True):
            total += sum(map(mul, own, differences([series[lo + t] for t in range(degree + 1)])))
        return total

    def _join(self, x: int, length: int, below: Sums | None, above: Sums | None) -> Sums:
        problem, joined = self._problem, []
        times = problem.outcomes(0, x), problem.outcomes(x + 1, length), not problem.threshold
        for place, (series, terms) in enumerate(self._series):
            paid = sum(
                each for each, own in zip(times, problem.prices, strict=True) if own is series
            )
            sums = [paid * math.comb(x, k) for k in range(terms)]
            if below:
                sums = list(map(add, sums, below[place]))
            if above:  # By Vandermonde's identity, as its guesses lie x + 1 further on.
                shift = [math.comb(x + 1, k) for k in range(terms)]
                sums = [
                    each + sum(map(mul, above[place], shift[k::-1])) for k, each in enumerate(sums)
                ]
            joined.append(sums)
        return joined


class LargeWorst:
    """The worst case, by branch and bound.

    No path in a range pays more than its counts of answers would at the range's highest prices.
    """

    def __init__(self, problem: Problem, strategy: Strategy) -> None:
        self._problem, self._strategy = problem, strategy
        self._counts = _ByLength(strategy, self._join)

    def ceiling(self, name: Hashable, lo: int, hi: int) -> int:
        """For a range that repeats."""
        most = {series: series.most_within(lo, hi) for series in set(self._problem.prices)}
        lower, higher, hit = map(most.__getitem__, self._problem.prices)
        return hit + max(a * lower + b * higher for a, b in self._counts.of(name, lo, hi))

    def over(self, first: int, end: int) -> tuple[int, int]:
        """Also gives an outcome that costs so much."""
        # Among equal ceilings the shortest range goes first, which soon ends at an outcome.
        heap: list[tuple[float, int, int, int]] = [(-math.inf, end - first, first, 0)]
        for _ in range(5 * MOST_RANGES):
            _, length, lo, paid = heapq.heappop(heap)
            if not length:
                return paid, lo
            x = self._strategy.guess(lo, lo + length)
            for side, (low, high) in self._problem.sides(x, lo, lo + length).items():
                after = paid + self._problem.price(x, side)
                most: float = after
                if low < high:
                    name = self._strategy.repeats(low, high)
                    most = after + self.ceiling(name, low, high) if name else math.inf
                heapq.heappush(heap, (-most, high - low, low, after))
        raise LimitError(_IRREGULAR)

    def _join(self, x: int, length: int, below: Counts | None, above: Counts | None) -> Counts:
        """How often "lower" and "higher" are paid, on those paths that no other outdoes in both."""
        at_the_end = [(0, 0)] * self._problem.threshold
        paths = [(0, 0), *((a + 1, b) for a, b in below or at_the_end)]
        paths += [(a, b + 1) for a, b in above or at_the_end]
        kept: Counts = []
        for path in sorted(paths, reverse=True):
            if not kept or path[1] > kept[-1][1]:
                kept.append(path)
        return kept


def bisection_worst(problem: Problem, lo: int, hi: int) -> tuple[int, int]:
    """Bisection's worst case and an outcome that costs it, at any size.

    The prices must be straight, or go one way and be alike for both answers. Going down level by
    level, only two lengths of range occur, and few ranges of each can lead to the worst case.
    """
    level = {hi - lo: [(lo, 0)]}
    worst = (0, lo)
    while level:
        below: dict[int, list[tuple[int, int]]] = {}
        for length, ranges in level.items():
            for start, paid in _contenders(problem, ranges):
                x = start + (length - 1) // 2
                for side, (low, high) in problem.sides(x, start, start + length).items():
                    total = paid + problem.price(x, side)
                    if low == high:
                        worst = max(worst, (total, low))
                    else:
                        below.setdefault(high - low, []).append((low, total))
        level = below
    return worst


def _contenders(problem: Problem, ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of the (start, paid) of ranges of one length and level, those that may prove dearest."""
    directions = [series.direction or 0 for series in problem.prices]
    if not problem.straight:
        # Both answers cost alike, so the range at the expensive end is dearest at every guess.
        return [max(ranges) if max(directions) > 0 else min(ranges)]
    # The paths onward cost a line in where the range starts.
    hull = _upper_hull(ranges)
    peak = hull.index(max(hull, key=lambda point: (point[1], point[0])))
    # If prices only rise or only fall, one side of the hull's peak cannot catch up.
    first = peak if min(directions) >= 0 else 0
    return hull[first : peak + 1 if max(directions) <= 0 else len(hull)]


def _upper_hull(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    hull: list[tuple[int, int]] = []
    for x, y in sorted(points):
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull
