"""The memoised minimax recursion, as taught: O(n^3) time and O(n^2) memory."""

from functools import cache

from guesscost.core.problem import Objective, Problem
from guesscost.core.progress import report
from guesscost.core.strategy import best_of
from guesscost.solvers.solver import Solver

MOST_VALUES = 500


class Textbook(Solver):
    method = "textbook"

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        return problem.count <= MOST_VALUES

    def __init__(self, problem: Problem, objective: Objective) -> None:
        count, threshold, mean = problem.count, problem.threshold, objective == "mean"
        lower, higher, hit = (series.items for series in problem.prices)
        weights = problem.weights.items if problem.weights else [1] * count
        weight = cache(problem.weight)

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
            below = lower[x] + cost(lo, x) if threshold or lo < x else 0
            above = higher[x] + cost(x + 1, hi) if threshold or x + 1 < hi else 0
            return max(below, above, hit[x])

        # Short ranges first, so that the recursion never runs deep.
        for length in range(1, count + 1):
            report("Solving", length / count)
            for lo in range(count - length + 1):
                cost(lo, lo + length)
        self._cost, self._cost_from, self._mean = cost, cost_from, mean

    def options(self, lo: int, hi: int) -> list[float]:
        return [self._cost_from(x, lo, hi) for x in range(lo, hi)]

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        return lo + best_of(self.options(lo, hi))

    def worst(self, lo: int, hi: int) -> int | None:
        return None if self._mean else self._cost(lo, hi)
