"""What any strategy costs, found by playing it. It asks the strategy for guesses alone."""

import operator
from fractions import Fraction
from typing import NamedTuple

from guesscost.core.problem import Problem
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
    lower, higher, hit = (series.items for series in problem.prices)
    threshold, guess, first = problem.threshold, strategy.guess, lo
    costs = [0] * problem.outcomes(lo, hi)
    pending = [(lo, hi, spent)]
    while pending:
        lo, hi, paid = pending.pop()
        while hi - lo > 1:  # Walk down the lower sides, and leave the higher ones for later.
            if hi - lo > 10_000:
                report("Pricing the plan", (lo - first) / len(costs))
            x = guess(lo, hi, paid)
            if not threshold:
                costs[x - first] = paid + hit[x]
            pending.append((x + 1, hi, paid + higher[x]))
            hi = x
            paid += lower[x]
        if threshold and lo < hi:
            costs[lo - first], costs[hi - first] = paid + lower[lo], paid + higher[lo]
        elif threshold:
            costs[lo - first] = paid
        elif lo < hi:
            costs[lo - first] = paid + hit[lo]
    return [cost - spent for cost in costs] if spent else costs


def tally(problem: Problem, strategy: Strategy, lo: int, hi: int, spent: int = 0) -> Tally:
    """The worst case and the mean of a range. The mean of a range without weight is 0."""
    costs = outcome_costs(problem, strategy, lo, hi, spent)
    total, weight = sum(costs), len(costs)
    if problem.weights:
        weights = problem.weights.items[lo : lo + len(costs)]
        total, weight = sum(map(operator.mul, costs, weights)), sum(weights) or 1
    worst = max(costs)
    highest = lo + len(costs) - 1
    return Tally(worst, Fraction(total, weight), highest - costs[::-1].index(worst))


def mean_by_length(problem: Problem, strategy: Strategy, first: int, end: int) -> Fraction:
    """The uniform mean under straight prices, playing one range for each length that repeats."""
    slopes = _slopes(problem)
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
        for side, (low, high) in problem.sides(x, lo, hi).items():
            outcomes = 1 if side == "hit" else problem.outcomes(low, high)
            a, b = totals[key(low, high)] if low < high else (0, 0)
            slope += a + outcomes * slopes[side]
            total += a * low + b + outcomes * problem.price(x, side)
        totals[key(lo, hi)] = (slope, total - slope * lo)
    slope, total = totals[key(first, end)]
    return Fraction(slope * first + total, problem.outcomes(first, end))


def bisection_worst(problem: Problem, lo: int, hi: int) -> tuple[int, int]:
    """Bisection's worst case and an outcome that costs it, at any size.

    The prices must be straight, or go one way and be alike for both answers. Going down level by
    level, only two lengths of range occur, and few ranges of each can lead to the dearest outcome.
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


def _slopes(problem: Problem) -> dict[str, int]:
    by_side = problem.prices._asdict()
    return {side: series.line[0] for side, series in by_side.items()}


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
