"""The memoised minimax recursion, as taught: O(n^3) time and O(n^2) memory."""

from functools import cache

from guesscost.api.problems import Problem
from guesscost.core.progress import report
from guesscost.core.strategy import Strategy, best_of

MOST_VALUES = 500


class Textbook(Strategy):
    method = "textbook"

    def __init__(self, problem: Problem, mean: bool) -> None:
        count, gaps, self._mean = problem._values.count, problem._gaps, mean
        lower, higher, hit = (series.items for series in problem._prices[:3])
        weights = problem._weights.items if problem._weights else [1] * (count + gaps)

        @cache
        def cost(lo: int, hi: int) -> int:
            """The least that it costs to search lo <= i < hi."""
            return min(cost_from(x, lo, hi) for x in range(lo, hi)) if lo < hi else 0

        def cost_from(x: int, lo: int, hi: int) -> int:
            """The same, if the first guess is x."""
            if mean:  # Each outcome pays for its answer to x, in proportion to its weight.
                paid = lower[x] * weight(lo, x) + higher[x] * weight(x + 1, hi)
                return paid + hit[x] * weights[x] + cost(lo, x) + cost(x + 1, hi)
            # In the game, no answer points to a side without values.
            below = lower[x] + cost(lo, x) if gaps or lo < x else 0
            above = higher[x] + cost(x + 1, hi) if gaps or x + 1 < hi else 0
            return max(below, above, hit[x])

        @cache
        def weight(lo: int, hi: int) -> int:
            return sum(weights[lo : hi + gaps])

        # Short ranges first, so that the recursion never runs deep.
        for length in range(1, count + 1):
            report("Solving", length / count)
            for lo in range(count - length + 1):
                cost(lo, lo + length)
        self._cost, self._cost_from = cost, cost_from

    def options(self, lo: int, hi: int) -> list[float]:
        return [self._cost_from(x, lo, hi) for x in range(lo, hi)]

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        return lo + best_of(self.options(lo, hi))

    def worst(self, lo: int, hi: int) -> int | None:
        return None if self._mean else self._cost(lo, hi)
