"""Step 3 for any prices that never fall: search for the last slot that can be filled."""

from collections.abc import Callable

from guesscost.solvers.rising.exact import Rising
from guesscost.solvers.rising.meter import Meter


class Climb(Rising):
    """Guess i costs prices(i), and below 0 as much as at 0.

    >>> Climb(lambda i: i, per_slot=2, meter=Meter(1000)).widest(101, 285, roots=0, deepest=9)
    (11, 2, 0)
    """

    def __init__(self, prices: Callable[[int], int], per_slot: int, meter: Meter) -> None:
        self._prices, self.per_slot, self._meter = prices, per_slot, meter
        self._covered: dict[tuple[int, int], tuple[int, int]] = {}

    def price(self, index: int) -> int:
        return self._prices(max(index, 0))

    def cover(self, lo: int, hi: int, budget: int, all_or_nothing: bool = False) -> int:
        """Where prices are flat, the same end and budget come up again and again.

        A result above its lo holds for any lo. One at its lo holds for any higher one.
        """
        if all_or_nothing:
            return super().cover(lo, hi, budget, all_or_nothing)
        asked, reach = self._covered.get((hi, budget), (hi + 1, hi + 1))
        if reach == asked > lo:
            reach = super().cover(lo, hi, budget)
            self._covered[hi, budget] = lo, reach
        return max(lo, reach)

    def widest(self, hi: int, budget: int, roots: int, deepest: int) -> tuple[int, int, int]:
        # A perfect tree's dearest path is its rightmost, and one more level adds a guess to it.
        depth, unspent = 0, budget - roots * self.price(hi - self.per_slot)
        while depth < deepest:
            deeper = unspent - self.price(hi - (self.per_slot << (depth + roots)))
            if deeper < 0:
                break
            depth, unspent = depth + 1, deeper
        found = self._last_slot(depth, hi, budget, [1] * roots)
        if found is None:
            return (self.per_slot << depth) - 1, depth, unspent
        last, left = found
        return self.per_slot * ((1 << depth) + last + 1) - 1, depth, min(unspent, left)

    def _last_slot(
        self, depth: int, hi: int, budget: int, rights: list[int]
    ) -> tuple[int, int] | None:
        """The highest slot of a subtree whose path keeps the budget, and the money then left.

        The subtree ends just below hi. The guesses at which the path turned left lie above it,
        and are already paid. Those at which it turned right lie `rights` below its first value, so
        they move as it fills.
        """
        self._meter.spend(depth + 1 + len(rights))
        first = hi - (self.per_slot << (depth + 1)) + 1  # If every slot were filled.
        # No path does better than this, and at depth 0 it is the path itself.
        least = sum(self.price(first - distance) for distance in rights)
        least += sum(self.price(first + (self.per_slot << level) - 1) for level in range(depth + 1))
        if least > budget:
            return None
        if depth == 0:
            return 0, budget - least
        passed = self.per_slot << depth  # By a right turn: a filled half, and this guess.
        moved = [*(distance + passed for distance in rights), 1]
        if found := self._last_slot(depth - 1, hi, budget, moved):
            return found[0] + (1 << (depth - 1)), found[1]
        guess = hi - (self.per_slot << (depth - 1))  # With no slot filled above it.
        return self._last_slot(depth - 1, guess, budget - self.price(guess), rights)
