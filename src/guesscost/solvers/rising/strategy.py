"""The method as a strategy: any range of a problem, rising or falling, by the tie rule."""

from guesscost.core.problem import Objective, Problem
from guesscost.solvers import native
from guesscost.solvers.rising.exact import Ramp
from guesscost.solvers.rising.fastest import least_cost, lowest_root
from guesscost.solvers.solver import Solver

MOST_REMEMBERED = 50_000


class Linear(Solver):
    """Falling costs are solved in the mirror, so their ties go to the lower guess."""

    method = "table-free"

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        lower, higher, _ = problem.prices
        if objective != "worst" or not lower.line or lower.constant or not higher.same_as(lower):
            return False
        hit = problem.as_game.hit
        return hit.constant or hit.same_as(lower)

    def __init__(self, problem: Problem, objective: Objective) -> None:
        game = problem.as_game
        assert game.lower.line
        self._prices, self._slope = game.lower, game.lower.line[0]
        # Every secret pays a constant hit once, so it is left out and added at the end.
        self._per_slot = 2 if game.hit.constant else 1
        self._hit = game.hit[0] if game.hit.constant else 0
        self._costs: dict[tuple[int, int], int] = {}
        self._offsets: dict[int, int] = {}  # The guess for each size of range that repeats.
        self._enough: dict[tuple[int, int], int] = {}  # For the cheap side of the latest guess.
        self.mean_limit = 10**9 if native.enabled else 10**6

    def worst(self, lo: int, hi: int) -> int:
        if (lo, hi) not in self._costs:
            if len(self._costs) > MOST_REMEMBERED:
                self._costs.clear()
            cost = least_cost(self._ramp(lo, hi), hi - lo, self._enough.get((lo, hi)))
            self._costs[lo, hi] = cost + self._hit
        return self._costs[lo, hi]

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        if not self.repeats(lo, hi):
            return self._solve(lo, hi)
        if hi - lo not in self._offsets:
            self._offsets[hi - lo] = self._solve(lo, hi) - lo
        return lo + self._offsets[hi - lo]

    def repeats(self, lo: int, hi: int) -> bool:
        """Whether the lowest price b is more than all that a balanced path adds to its b's.

        A balanced tree of L levels then costs under (L + 1) * b, so no best tree is deeper. Its
        shorter paths cost under L * b, so only those of L guesses count. They all pay L * b plus
        a sum that b has no part in, so the best guesses are the same whatever b is.
        """
        size = hi - lo
        return self._cheapest(lo, hi) > abs(self._slope) * size * size.bit_length()

    def _cheapest(self, lo: int, hi: int) -> int:
        return self._prices[lo if self._slope > 0 else hi - 1]

    def _ramp(self, lo: int, hi: int) -> Ramp:
        """The prices of a range, counted from its cheap end."""
        return Ramp(abs(self._slope), self._cheapest(lo, hi), self._per_slot)

    def _solve(self, lo: int, hi: int) -> int:
        size = hi - lo
        if size == 1:
            return lo
        ramp, budget = self._ramp(lo, hi), self.worst(lo, hi) - self._hit
        x = lowest_root(ramp, (size - 1) // 3, size, budget)
        while x < (size - 1) // 2:  # Rare: the tie rule prefers a higher guess, if one is as good.
            higher = lowest_root(ramp, x + 1, size, budget)
            if higher == size or ramp.price(higher) + least_cost(ramp, higher) > budget:
                break
            x = higher
        cheap_side = (lo, lo + x) if self._slope > 0 else (hi - x, hi)
        self._enough = {cheap_side: budget - ramp.price(x)}
        return lo + x if self._slope > 0 else hi - 1 - x
