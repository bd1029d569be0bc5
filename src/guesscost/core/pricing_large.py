"""What a strategy costs on too many values to play them all."""

from fractions import Fraction

from guesscost.core.problem import Problem
from guesscost.core.strategy import Strategy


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
