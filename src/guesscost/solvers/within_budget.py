"""Lower the mean within a budget. The guarantee is exact; the mean is not proven least."""

from collections.abc import Iterable
from functools import cache

from guesscost.core.pricing import outcome_costs
from guesscost.core.problem import Problem
from guesscost.core.strategy import Strategy, in_tie_order

MOST_VALUES = 100_000


class WithinBudget(Strategy):
    """Of the guesses that `safe` could still finish within the budget, the best for the mean."""

    exact = False

    def __init__(self, problem: Problem, safe: Strategy, eager: Strategy, budget: int) -> None:
        self.method = f"{eager.method} within a budget"
        self._problem, self._safe, self._eager, self._budget = problem, safe, eager, budget
        self._reserve = cache(self._needed)

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        for x in self._by_mean(lo, hi):
            if self._needed_from(x, lo, hi) <= self._budget - spent:
                return x
        return self._safe.guess(lo, hi)

    def _by_mean(self, lo: int, hi: int) -> Iterable[int]:
        if means := self._eager.options(lo, hi):
            return sorted(in_tie_order(lo, hi), key=lambda x: means[x - lo])
        # Without a table of means, give way to the safe guess by ever longer strides.
        eager, safe = self._eager.guess(lo, hi), self._safe.guess(lo, hi)
        return dict.fromkeys(eager + (safe - eager) * share // 16 for share in (0, 1, 2, 4, 8, 12))

    def _needed_from(self, x: int, lo: int, hi: int) -> int:
        sides = self._problem.sides(x, lo, hi).items()
        return max(self._problem.price(x, side) + self._reserve(*rest) for side, rest in sides)

    def _needed(self, lo: int, hi: int) -> int:
        """The safe strategy's worst case."""
        if lo == hi:
            return 0
        known = self._safe.worst(lo, hi)
        if known is None:
            return max(outcome_costs(self._problem, self._safe, lo, hi))
        return known
