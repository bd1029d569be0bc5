"""The exact worst case for small whole costs in O(n * answer): what each budget reaches.

Row b of the table holds, for each lo, the furthest hi such that b covers lo..hi. Its inverse, the
least lo for each hi, is needed only for the latest rows, and is kept in a ring.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import chain

from guesscost.api.problems import Prices
from guesscost.core.progress import report
from guesscost.core.strategy import Strategy, in_tie_order
from guesscost.solvers import native
from guesscost.solvers.columns import worst_bound

MOST_CELLS = 200 * 10**6
MOST_CELLS_IN_PYTHON = 10**7
LEAST_PART = 100_000  # Fewer values do not pay for a thread.


class ByBudget(Strategy):
    method = "by-budget"

    @classmethod
    def attempt(cls, game: Prices) -> "ByBudget | None":
        """The strategy, unless the answer is too large for this method to hold or to be quick."""
        count = game.lower.count
        cells = MOST_CELLS if native.enabled else MOST_CELLS_IN_PYTHON
        most_rows = min(cells // count, count // 4)
        dearest = max(game.lower.most, game.higher.most, game.hit.most)
        sample = sorted(
            game.lower[x] + game.higher[x] for x in range(0, count, count // 1009 + 1 | 1)
        )
        # A plan runs mostly on the cheapest tenth. A wrong estimate costs only time.
        likely = sample[len(sample) // 10] * count.bit_length() // 2 + 2 * dearest
        rows, ring = min(most_rows, worst_bound(game) + 1), max(dearest, 1) + 1
        if likely > most_rows or not native.has_memory(4 * (count + 1) * (rows + ring)):
            return None
        if not (game.lower.least and game.higher.least):
            pairs = zip(game.lower.items, game.higher.items, strict=True)
            if any(bool(lower) != bool(higher) for lower, higher in pairs):
                return None  # A guess that is free on one side only makes a row depend on itself.
        strategy = cls(game, rows, ring)
        with ThreadPoolExecutor(native.cores()) as pool:
            return strategy if strategy._fill(rows, pool) else None

    def __init__(self, game: Prices, rows: int, ring: int) -> None:
        self._count = count = game.lower.count
        columns = {series: array("i", series.items) for series in set(game[:3])}
        self._prices = columns[game.lower] + columns[game.higher] + columns[game.hit]
        self._reach = native.zeros(rows * (count + 1), "i")
        self._ring, self._any_free = ring, not game.lower.least
        self._guess: Callable[[int, int], int] = self._first_that_fits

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
        parts = min(native.cores(), -(-width // LEAST_PART))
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
            for x in chain(*in_tie_order(lo, hi))
            if prices[2 * count + x] <= budget
            and covers(lo, x, prices[x])
            and covers(x + 1, hi, prices[count + x])
        )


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
