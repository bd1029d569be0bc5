"""A problem in the plain form that the table methods take."""

from itertools import accumulate
from typing import NamedTuple

from guesscost.core.problem import Objective, Prices, Problem
from guesscost.core.series import Series


def worst_bound(prices: Prices) -> int:
    """No sum that a table method forms is above this: bisection, plus one guess before it."""
    dearest = max(prices.lower.most, prices.higher.most)
    return (prices.lower.count.bit_length() + 1) * dearest + prices.hit.most


class TableForm(NamedTuple):
    """For the mean, the range lo..hi weighs ends[hi] - starts[lo] and `hit` is already weighted."""

    lower: list[float]
    higher: list[float]
    hit: list[float]
    starts: list[float]
    ends: list[float]


def columns(problem: Problem, objective: Objective, as_floats: bool = False) -> TableForm:
    """Exact whole numbers, or floats scaled so that nothing overflows."""

    def numbers(series: Series, most: int) -> list[float]:
        if not as_floats:
            return list(series.items)
        if most < 2**200:
            return list(map(float, series.items))
        return [item / most for item in series.items]

    prices = problem.prices if objective == "mean" else problem.as_game
    lower, higher, hit = (numbers(series, worst_bound(prices)) for series in prices)
    if objective == "worst":
        return TableForm(lower, higher, hit, [], [])
    weights = problem.weights or Series.straight(problem.outcomes(0, problem.count), 0, 1)
    each = numbers(weights, weights.most)
    sums = list(accumulate(each, initial=0))
    if prices.hit.most:
        hit = [price * weight for price, weight in zip(hit, each, strict=True)]
    ends = sums[1:] if problem.threshold else sums
    return TableForm(lower, higher, hit, sums[: problem.count + 1], ends)
