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
