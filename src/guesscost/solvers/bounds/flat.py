"""Floors under the cost of a search whose two answers have constant prices, in floating point.

A run of answers with j cheap and e costly ones can be ordered in C(j + e, e) ways. The best tree
for m outcomes has its guesses after the m - 1 cheapest runs.
docs/internals/bounds.md has the proofs.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

GROWTH = 1.15  # Of the number of outcomes, from one tangent to the next.
FIRST_ODDS, ODDS_STEP = 1e-3, 1.004  # The intervals over which a ramp's loss is bounded.
SLACK = 1e-12  # For the rounding of floats.


def capacity(a: float, b: float) -> float:
    """Return the most bits that a unit of money buys: c with 2^(-ac) + 2^(-bc) = 1, rounded up."""
    cheap, costly = sorted((a, b))
    if cheap <= 1e-200 * costly:
        return math.inf
    # Newton's steps for u = c * costly * ln 2. As exp(-u) + exp(-ru) is convex, they only rise.
    ratio, u = cheap / costly, math.log(2)
    while True:
        excess = math.exp(-u) + math.expm1(-ratio * u)
        step = excess / (math.exp(-u) + ratio * math.exp(-ratio * u))
        u += step
        if step < 1e-9:
            return (u + 1e-9) / (costly * math.log(2))


def most_values(money: float, a: float, b: float, is_threshold: bool, enough: int) -> int:
    """Return how many values this money can search, if a hit is free. It may stop at `enough`."""
    cheap, costly = sorted((a, b))
    money -= costly * is_threshold  # There the last guess may get either answer.
    if money < -SLACK * costly:
        return 0
    if cheap <= 1e-200 * costly or money >= enough.bit_length() * costly:
        return enough
    return sum(count for count, _ in _runs(max(money, 0), cheap, costly))


def least_budget(values: int, a: float, b: float, is_threshold: bool) -> float:
    """Return a sum that is at most the worst case of so many values, if a hit is free."""
    low = max(a, b) * is_threshold
    high = low + min((values - 1) * min(a, b), values.bit_length() * max(a, b))
    if most_values(low, a, b, is_threshold, values) >= values:
        return low
    while high > low * (1 + 1e-4):
        middle = (low + high) / 2
        is_enough = most_values(middle, a, b, is_threshold, values) >= values
        low, high = (low, middle) if is_enough else (middle, high)
    return low


class LeastTotals:
    """The least sum over all outcomes of a threshold search, for up to `most` of them.

    That is convex in their number, so each of its tangents is a floor at every number.
    """

    def __init__(self, a: float, b: float, most: int) -> None:
        cheap, costly = sorted((a, b))
        self._both, self._counts, self._tangents = a + b, [0], [(0.0, 0.0)]
        if cheap <= 1e-200 * costly:
            return
        price, step = 0.0, cheap
        while self._counts[-1] < most:
            runs = list(_runs(price + step, cheap, costly))
            count, last = sum(x for x, _ in runs), self._counts[-1]
            if count > GROWTH**2 * last and step > max(cheap, SLACK * price):
                step /= 2
                continue
            price += step
            step *= 2 if count < GROWTH * last else 1
            self._counts.append(count)
            self._tangents.append((price, sum(each * saved for each, saved in runs)))

    def at(self, outcomes: int) -> float:
        guesses = outcomes - 1
        place = bisect_left(self._counts, guesses)
        near = self._tangents[max(place - 1, 0) : place + 1]
        return guesses * self._both + max(0, *(guesses * price - saved for price, saved in near))


def _runs(price: float, cheap: float, costly: float) -> Iterator[tuple[int, float]]:
    """Yield for each number of costly answers how many runs cost at most the price.

    Each comes with how far those runs stay below it, on average.
    """
    for expensive in range(int(price / costly * (1 + SLACK)) + 1):
        left = max(price - expensive * costly, 0)
        most = int(left / cheap * (1 + SLACK))
        count = math.comb(most + expensive + 1, expensive + 1)
        # The runs have most * (e + 1) / (e + 2) cheap answers on average.
        yield count, left - cheap * most * (expensive + 1) / (expensive + 2)


@cache
def ramp_loss(lower: float, higher: float) -> float:
    """Return the β of step 4 in docs/internals/bounds.md, for answers that cost so many bits.

    It is half of a bound on A + B - C - higher over all odds z = p / q. Each of the three rises
    with z. So over an interval, A and B are taken at its top, and C at its bottom.
    """

    def rising(z: float) -> float:
        return (z * math.log1p(1 / z) + (2 + 1 / z) * math.log1p(z)) / (2 * math.log(2))

    low, high, most = 0.0, FIRST_ODDS, -math.inf
    while low < max(3 / lower, 1):  # From there on, C rises faster than A + B.
        most = max(most, rising(high) - lower * low - higher)
        low, high = high, high * ODDS_STEP
    return most / 2
