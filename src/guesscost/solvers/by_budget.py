"""The exact worst case for small whole costs in O(n * answer): what each budget reaches.

Row b of the table holds, for each lo, the furthest hi such that b covers lo..hi. Its inverse, the
least lo for each hi, is needed only for the latest rows, and is kept in a ring.
"""

import math
from array import array
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

from guesscost.core.problem import Objective, Prices, Problem
from guesscost.core.progress import report
from guesscost.core.series import MOST_LISTED
from guesscost.core.strategy import Strategy, in_tie_order
from guesscost.solvers import machine, native
from guesscost.solvers.columns import worst_bound
from guesscost.solvers.solver import Solver

MOST_CELLS = 200 * 10**6
MOST_CELLS_IN_PYTHON = 10**7
LEAST_PART = 100_000  # Fewer values do not pay for a thread.


class ByBudget(Solver):
    method = "by-budget"

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        if objective != "worst" or problem.count > MOST_LISTED:
            return False
        game, count = problem.as_game, problem.count
        if _likely_answer(game) > _most_rows(count):
            return False
        rows = min(_most_rows(count), worst_bound(game) + 1)
        if not machine.has_memory(4 * (count + 1) * (rows + _ring_rows(game))):
            return False
        if game.lower.least and game.higher.least:
            return True
        # A guess that is free on one side only would make a row depend on itself.
        pairs = zip(game.lower.items, game.higher.items, strict=True)
        return all((lower == 0) == (higher == 0) for lower, higher in pairs)

    @classmethod
    def build(cls, problem: Problem, objective: Objective) -> Strategy | None:
        strategy = cls(problem, objective)
        return strategy if strategy.complete else None

    def __init__(self, problem: Problem, objective: Objective, rows: int | None = None) -> None:
        """`complete` then says whether the answer was below `rows`, the most that are filled."""
        game, count = problem.as_game, problem.count
        rows = rows or min(_most_rows(count), worst_bound(game) + 1)
        columns = {series: array("i", series.items) for series in set(game)}
        self._prices = columns[game.lower] + columns[game.higher] + columns[game.hit]
        self._reach = native.zeros(rows * (count + 1), "i")
        self._count, self._ring, self._any_free = count, _ring_rows(game), game.lower.least == 0
        self._guess: Callable[[int, int], int] = self._first_that_fits
        with ThreadPoolExecutor(machine.cores()) as pool:
            self.complete = self._fill(rows, pool)

    def _fill(self, rows: int, pool: Executor) -> bool:
        width = self._count + 1
        starts = native.zeros(self._ring * width, "i")
        for budget in range(rows):
            if native.enabled:
                self._add_row_compiled(starts, budget, pool)
            else:
                _add_row(self._prices, self._reach, starts, budget)
            reached = self._reach[budget * width]
            report("Solving", reached.bit_length() / width.bit_length())
            if reached == self._count:
                self._reach = self._reach[: (budget + 1) * width]
                if native.enabled:
                    self._guess = partial(native.kernels.budget_guess, self._prices, self._reach)
                return True
        return False

    def _add_row_compiled(self, starts: memoryview, budget: int, pool: Executor) -> None:
        width = self._count + 1
        parts = min(machine.cores(), math.ceil(width / LEAST_PART))
        ends = [width * part // parts for part in range(parts + 1)]
        add_part = partial(native.kernels.budget_part, self._prices, self._reach, starts, budget)
        list((pool.map if parts > 1 else map)(add_part, ends, ends[1:]))
        row, inverse = self._reach[budget * width :], starts[budget % self._ring * width :]
        native.kernels.budget_finish(self._prices, row, inverse, budget, self._any_free)

    def worst(self, lo: int, hi: int) -> int:
        return bisect_left(self._reach[lo :: self._count + 1], hi)

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        return self._guess(lo, hi)

    def _first_that_fits(self, lo: int, hi: int) -> int:
        budget, count, prices = self.worst(lo, hi), self._count, self._prices

        def covers(low: int, high: int, price: int) -> bool:
            row = (budget - price) * (count + 1)
            return low == high or (row >= 0 and self._reach[row + low] >= high)

        return next(
            x
            for x in in_tie_order(lo, hi)
            if prices[2 * count + x] <= budget
            and covers(lo, x, prices[x])
            and covers(x + 1, hi, prices[count + x])
        )


def _most_rows(count: int) -> int:
    """Past so many, the table would not fit, or the quadratic method would be quicker."""
    cells = MOST_CELLS if native.enabled else MOST_CELLS_IN_PYTHON
    return min(cells // count, count // 4)


def _ring_rows(game: Prices) -> int:
    """A row looks back as far as the dearest price."""
    return max(game.lower.most, game.higher.most, game.hit.most, 1) + 1


def _likely_answer(game: Prices) -> int:
    """A plan runs mostly on the cheapest tenth of the values. A wrong estimate costs only time."""
    count = game.lower.count
    stride = (count // 1009 + 1) | 1  # Odd, or it would miss a price that alternates.
    sample = sorted(game.lower[x] + game.higher[x] for x in range(0, count, stride))
    dearest = max(series.most for series in game)
    return sample[len(sample) // 10] * count.bit_length() // 2 + 2 * dearest


def _add_row(prices: "array[int]", reach: memoryview, starts: memoryview, budget: int) -> None:
    count = len(prices) // 3
    width = count + 1
    ring = len(starts) // width
    row, free = list(range(width)), []
    for x in range(count):
        below, above = budget - prices[x], budget - prices[count + x]
        if prices[2 * count + x] > budget:
            continue
        if below == budget:
            free.append(x)
            continue
        lo = starts[below % ring * width + x] if below >= 0 else x
        row[lo] = max(row[lo], reach[above * width + x + 1] if above >= 0 else x + 1)
    for lo in range(count):
        row[lo + 1] = max(row[lo + 1], row[lo])
    # A free guess joins the ranges on its two sides.
    nearest = width
    for lo in reversed(range(count if free else 0)):
        if free and free[-1] == lo:
            nearest = free.pop()
        if nearest <= row[lo]:
            row[lo] = row[nearest + 1]
    reach[budget * width : (budget + 1) * width] = array("i", row)
    inverse = array("i", (bisect_left(row, hi) for hi in range(width)))
    starts[budget % ring * width : (budget % ring + 1) * width] = inverse
