"""Plan again once values have turned out untestable. A heuristic: nothing here is proven best.

Untestable values come in runs, as broken builds do. So the search goes on in the likeliest stretch
between skips, and never close to one. Each probe then either leaves the run behind or cuts a fixed
share off the distance to its edge, so a long run costs a few probes and not a walk along it.
"""

from fractions import Fraction
from itertools import pairwise

from guesscost.core.problem import Problem
from guesscost.core.strategy import Strategy

REACH = 50  # How far to look for a cheaper value than the planned one.


def around_skips(
    problem: Problem, strategy: Strategy, lo: int, hi: int, skipped: list[int], spent: int
) -> int | None:
    """The next probe in lo <= i < hi, given its skips in order. None if all are skipped."""

    def promise(stretch: tuple[int, int]) -> tuple[Fraction, int]:
        a, b = stretch
        weight = problem.weight(a, b)
        # The more skips in a row, the less likely a testable value lies between two of them.
        return Fraction(weight, 1 if a == lo or b == hi else len(skipped) ** 2), b - a

    stretches = [(a + 1, b) for a, b in pairwise([lo - 1, *skipped, hi]) if a + 1 < b]
    if not stretches:
        return None
    a, b = max(stretches, key=promise)
    margin = (b - a) // 3
    first = a if a == lo else a + margin
    last = b - 1 if b == hi else b - 1 - margin
    planned = strategy.guess(a, b, spent)
    if first <= planned <= last:
        return planned
    lower, higher, _ = problem.prices
    nearest = min(max(planned, first), last)
    reach = min(REACH, (b - a) // 4)  # Going further for a low price would end in a scan.
    near = range(max(first, nearest - reach), min(last, nearest + reach) + 1)
    return min(near, key=lambda x: (lower[x] + higher[x], abs(x - nearest)))
