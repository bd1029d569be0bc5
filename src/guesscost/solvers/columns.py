"""A problem in the plain form that the table methods take."""

from itertools import accumulate
from typing import NamedTuple

from guesscost.api.problems import Prices, Problem
from guesscost.core.series import Series


def as_game(problem: Problem) -> Prices:
    """Prices of a game with the same worst cases.

    A threshold search is a game whose hit costs the dearer answer: each probe is paid at that
    price on some outcome, and nothing else is paid once a side is empty.
    """
    prices = problem._prices
    if not problem._gaps:
        return prices
    lower, higher = prices.lower, prices.higher
    if lower.same_as(higher) or (lower.constant and higher.constant):
        return prices._replace(hit=lower if lower[0] >= higher[0] else higher)
    return prices._replace(hit=Series.listed(list(map(max, lower.items, higher.items))))


def worst_bound(prices: Prices) -> int:
    """No sum that a table method forms is above this: bisection, plus one guess before it."""
    dearest = max(prices.lower.most, prices.higher.most)
    return (prices.lower.count.bit_length() + 1) * dearest + prices.hit.most


class Columns(NamedTuple):
    """For the mean, the range lo..hi weighs ends[hi] - starts[lo] and `hit` is already weighted."""

    lower: list[float]
    higher: list[float]
    hit: list[float]
    starts: list[float]
    ends: list[float]


def columns(problem: Problem, mean: bool, as_floats: bool = False) -> Columns:
    """Exact whole numbers, or floats scaled so that nothing overflows."""

    def numbers(series: Series, most: int) -> list[float]:
        if not as_floats:
            return list(series.items)
        if most < 2**200:
            return list(map(float, series.items))
        return [item / most for item in series.items]

    count, gaps = problem._values.count, problem._gaps
    prices = problem._prices if mean else as_game(problem)
    lower, higher, hit = (numbers(series, worst_bound(prices)) for series in prices[:3])
    if not mean:
        return Columns(lower, higher, hit, [], [])
    weights = problem._weights or Series.straight(count + gaps, 0, 1)
    each = numbers(weights, weights.most)
    sums = list(accumulate(each, initial=0))
    if prices.hit.most:
        hit = [price * weight for price, weight in zip(hit, each, strict=True)]
    return Columns(lower, higher, hit, sums[: count + 1], sums[gaps:])
