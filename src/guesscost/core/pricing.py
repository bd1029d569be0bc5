"""What any strategy costs, found by playing it. Shares no code with the solvers."""

import operator
from fractions import Fraction
from typing import NamedTuple

from guesscost.api.problems import Problem
from guesscost.core.progress import report
from guesscost.core.strategy import Strategy


class Tally(NamedTuple):
    """A range played on every outcome."""

    worst: int
    mean: Fraction
    dearest: int  # The highest outcome that costs `worst`.


def outcome_costs(
    problem: Problem, strategy: Strategy, lo: int, hi: int, spent: int = 0
) -> list[int]:
    """What each outcome of the range costs, on top of `spent`. O(hi - lo) guesses."""
    prices, gaps, guess, first = problem._prices, problem._gaps, strategy.guess, lo
    lower, higher, hit = prices.lower.items, prices.higher.items, prices.hit.items
    costs = [0] * (hi - lo + gaps)
    pending = [(lo, hi, spent)]
    while pending:
        lo, hi, paid = pending.pop()
        while hi - lo > 1:
            if hi - lo > 10_000:
                report("Pricing the plan", (lo - first) / len(costs))
            x = guess(lo, hi, paid)
            if not gaps:
                costs[x - first] = paid + hit[x]
            pending.append((x + 1, hi, paid + higher[x]))
            hi = x
            paid += lower[x]
        if gaps and lo < hi:
            costs[lo - first], costs[hi - first] = paid + lower[lo], paid + higher[lo]
        elif gaps or lo < hi:
            costs[lo - first] = paid if gaps else paid + hit[lo]
    return [cost - spent for cost in costs] if spent else costs


def tally(problem: Problem, strategy: Strategy, lo: int, hi: int, spent: int = 0) -> Tally:
    """The worst case and the mean of a range. The mean of a range without weight is 0."""
    costs = outcome_costs(problem, strategy, lo, hi, spent)
    total, weight = sum(costs), len(costs)
    if problem._weights:
        weights = problem._weights.items[lo : lo + len(costs)]
        total, weight = sum(map(operator.mul, costs, weights)), sum(weights) or 1
    worst = max(costs)
    return Tally(worst, Fraction(total, weight), lo + len(costs) - 1 - costs[::-1].index(worst))


def straight(problem: Problem) -> bool:
    """Whether every price lies on a line, so that ranges of one length can be priced at once."""
    prices = problem._prices
    return bool(prices.lower.line and prices.higher.line and prices.hit.line)


def mean_by_length(problem: Problem, strategy: Strategy, first: int, end: int) -> Fraction:
    """The uniform mean under straight prices, playing one range for each length that repeats."""
    gaps = problem._gaps
    totals: dict[object, tuple[int, int]] = {}  # The outcomes of a range sum to a * lo + b.

    def key(lo: int, hi: int) -> object:
        return hi - lo if strategy.repeats(lo, hi) else (lo, hi)

    pending: list[tuple[int, int, int | None]] = [(first, end, None)]
    while pending:
        lo, hi, x = pending.pop()
        if x is None:
            if lo < hi and key(lo, hi) not in totals:
                x = strategy.guess(lo, hi)
                pending += [(lo, hi, x), (lo, x, None), (x + 1, hi, None)]
            continue
        slope = total = 0
        for side, (low, high) in problem._sides(lo, hi, x).items():
            outcomes = 1 if side == "hit" else high - low + gaps
            a, b = totals[key(low, high)] if low < high else (0, 0)
            slope += a + outcomes * getattr(problem._prices, side).line[0]
            total += a * low + b + outcomes * problem._prices.of(side, x)
        totals[key(lo, hi)] = (slope, total - slope * lo)
    slope, total = totals[key(first, end)]
    return Fraction(slope * first + total, end - first + gaps)


def bisection_worst(problem: Problem, lo: int, hi: int) -> tuple[int, int]:
    """Bisection's worst case under straight prices and an outcome that costs it, at any size.

    Going down level by level, only two lengths of range occur. Of the ranges of one length, the
    paths onward cost a line in where the range starts, so the dearest lies on the upper hull of
    the points (start, paid).
    """
    slopes = [series.line[0] for series in problem._prices[:3] if series.line]
    level = {hi - lo: [(lo, 0)]}
    worst = (0, lo)
    while level:
        below: dict[int, list[tuple[int, int]]] = {}
        for length, ranges in level.items():
            hull = _upper_hull(ranges)
            peak = hull.index(max(hull, key=lambda point: point[::-1]))
            # If prices only rise or only fall, one side of the hull's peak cannot catch up.
            hull = hull[peak if min(slopes) >= 0 else 0 : peak + 1 if max(slopes) <= 0 else None]
            for start, paid in hull:
                x = start + (length - 1) // 2
                for side, (low, high) in problem._sides(start, start + length, x).items():
                    total = paid + problem._prices.of(side, x)
                    if low == high:
                        worst = max(worst, (total, low))
                    else:
                        below.setdefault(high - low, []).append((low, total))
        level = below
    return worst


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
