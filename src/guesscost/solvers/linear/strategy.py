"""The exact worst case for costs a*x + b at any size, without a table.

docs/algorithm.md has the proof; its step numbers appear below. linear.c is the twin of `Ramp`.
"""

from collections.abc import Callable
from functools import partial

from guesscost.api.problems import Prices
from guesscost.core.progress import report
from guesscost.core.strategy import Strategy
from guesscost.solvers import native
from guesscost.solvers.linear.left_filled import best_discount, last_slot, perfect_discount

KERNEL_BITS = 112  # Leaves room in 128 bits for a price times the depth of a tree.
MOST_REMEMBERED = 50_000


class Ramp:
    """Guess i costs slope * i + start, with slope > 0 and start >= 0.

    `slot` is 2 if the last value is free, and 1 if it is paid like any other. A perfect tree of
    d paid levels then holds slot * 2^d - 1 values.
    """

    def __init__(self, slope: int, start: int, slot: int) -> None:
        self.slope, self.start, self.slot = slope, start, slot
        self._longest = 0  # The longest spine that the quick test has followed.

    def price(self, index: int) -> int:
        return self.slope * index + self.start

    def levels(self, size: int) -> int:
        """The paid levels that a tree of so many values has at least."""
        return (size // self.slot).bit_length()

    def cost(self, count: int, enough: int = -1) -> int:
        """The least budget that covers the first `count` values. `enough` may name one that does.

        Step 4: the quick test brings the budget down, then the exact test has the last word.
        """
        quick = partial(self._spare, count)
        if enough < 0:
            enough = self.levels(count) * self.price(count - 1)
            enough = _lowest(quick, enough, stride=enough)
        enough = _lowest(lambda budget, _: quick(budget, 0), enough)
        return _lowest(lambda budget, _: -bool(self._cover(0, count, budget, whole=True)), enough)

    def root(self, x: int, hi: int, budget: int) -> int:
        """Step 2: the least guess from x on that can pay for all above it; hi if there is none."""
        size, depth, spare = self._widest(hi, budget, 1, self.levels(hi - x))
        shallow = hi - size - 1
        while x < hi and self.price(x) <= budget:
            if spare >= 0 and x <= shallow and (depth + 3) * self.price(x) > budget:
                return shallow
            following = self._cover(x + 1, hi, budget - self.price(x)) - 1
            if following == x:
                return x
            x = following
        return hi

    def _cover(self, lo: int, hi: int, budget: int, whole: bool = False) -> int:
        """Step 1: the least p >= lo such that the budget covers p..hi.

        If only the `whole` range matters, any result above lo stands for no.
        """
        while (levels := self.levels(hi - lo)) * self.price(hi - 1) > budget:
            if whole and self._hopeless(hi, hi - lo, budget):
                return hi
            size, depth, _ = self._widest(hi, budget, 0, levels)
            reach = hi - size
            if reach <= lo and self.price(reach) >= 0:
                return lo
            if reach > lo and (depth + 2) * self.price(reach - 1) > budget:
                return reach
            x = self.root(lo + (hi - lo - 1) // 3, hi, budget)
            if x == hi:
                return hi - self.slot + 1
            hi, budget = x, budget - self.price(x)
        return lo

    def _spare(self, hi: int, budget: int, leeway: int) -> int:
        """What a tree with left-filled right subtrees leaves unspent, or -1 if none is found.

        Bits far below the `leeway` of the search are skipped, and more at each step down the
        spine, where an error matters less. A wrong -1 would only leave more to the later tests.
        """
        least, length, bits = budget, 0, (leeway // self.slope).bit_length()
        per_step = 0.9 * max(hi.bit_length() - bits, 0) / (self._longest + 8) if bits else 0
        while budget >= 0:
            levels = self.levels(hi)
            rest = budget - levels * self.price(hi - 1)
            if rest >= 0:
                return min(least, rest)
            if self._hopeless(hi, hi, budget):
                break
            skipped = bits - 32 + int(per_step * length)
            size, _, spare = self._widest(hi, budget, 1, max(levels - 2, 0), skipped)
            if spare < 0 or size >= hi:
                break
            least = min(least, spare)
            length += 1
            self._longest = max(self._longest, length)
            hi -= size + 1
            budget -= self.price(hi)
        return -1

    def _hopeless(self, hi: int, size: int, budget: int) -> bool:
        """Whether the dearest stretch of the `size` values below hi alone is plainly too much."""
        stretch = min(size, self.price(hi) // (self.slope * size.bit_length()))
        return self.levels(stretch) * self.price(hi - stretch) > budget

    def _widest(
        self, hi: int, budget: int, roots: int, deepest: int, coarse: int = 0
    ) -> tuple[int, int, int]:
        """Step 3: the size and depth of the widest left-filled tree below hi, and money left."""
        top, step = self.price(hi), self.slope * self.slot
        depth = max(0, min(budget // top - roots, deepest))
        while depth < deepest and (
            (depth + 1 + roots) * top - step * perfect_discount(depth + 1, roots) <= budget
        ):
            depth += 1
        left = budget - (depth + roots) * top
        spare = left - top + step * best_discount(depth, roots)
        if spare < 0:
            return (self.slot << depth) - 1, depth, left + step * perfect_discount(depth, roots)
        steps, rest = divmod(spare, step)
        last, steps = last_slot(depth, roots, steps, coarse)
        return self.slot * ((1 << depth) + last + 1) - 1, depth, steps * step + rest


def _lowest(spare_of: Callable[[int, int], int], enough: int, stride: int = 1) -> int:
    """The least budget that leaves a spare of 0 or more: gallop down from `enough`, then bisect."""
    short, bits = -1, enough.bit_length()
    while (leeway := enough - short) > 1:
        report("Solving", 1 - leeway.bit_length() / (bits + 1))
        budget = max(enough - stride, (short + enough) // 2)
        spare = spare_of(budget, leeway if stride > 1 else 0)
        if spare < 0:
            short = budget
            continue
        enough = budget - spare
        # A tree that leaves much of its budget unspent is often the best: try just below it.
        stride = 1 if stride > 1 and 8 * spare > enough - short else 4 * (stride + spare)
    return enough


class CompiledRamp(Ramp):
    """The same in 128-bit integers."""

    def cost(self, count: int, enough: int = -1) -> int:
        return native.kernels.ramp_cost(self.slope, self.start, self.slot, count, enough)

    def root(self, x: int, hi: int, budget: int) -> int:
        return native.kernels.ramp_root(self.slope, self.start, self.slot, x, hi, budget)


def ramp(slope: int, start: int, slot: int, count: int) -> Ramp:
    """The fastest twin that can hold the numbers."""
    fits = native.enabled and (slope * count + start).bit_length() <= KERNEL_BITS
    return (CompiledRamp if fits else Ramp)(slope, start, slot)


class Linear(Strategy):
    """Falling costs are solved in the mirror, so their ties go to the lower guess."""

    method = "table-free"

    @staticmethod
    def suits(game: Prices) -> bool:
        return bool(
            game.lower.line
            and game.lower.line[0]
            and game.higher.same_as(game.lower)
            and (game.hit.constant or game.hit.same_as(game.lower))
        )

    def __init__(self, game: Prices) -> None:
        assert game.lower.line
        self._prices, self._slope = game.lower, game.lower.line[0]
        self._slot, self._hit = (2, game.hit[0]) if game.hit.constant else (1, 0)
        self._costs: dict[tuple[int, int], int] = {}
        self._offsets: dict[int, int] = {}
        self._next_on_spine = (0, 0, 0)  # A range, and a budget that is known to cover it.
        self.mean_limit = 10**9 if native.enabled else 10**6

    def _cheapest(self, lo: int, hi: int) -> int:
        return self._prices[lo if self._slope > 0 else hi - 1]

    def _ramp(self, lo: int, hi: int) -> Ramp:
        return ramp(abs(self._slope), self._cheapest(lo, hi), self._slot, hi - lo)

    def worst(self, lo: int, hi: int) -> int:
        if (lo, hi) not in self._costs:
            if len(self._costs) > MOST_REMEMBERED:
                self._costs.clear()
            *spine, enough = self._next_on_spine
            cost = self._ramp(lo, hi).cost(hi - lo, enough if spine == [lo, hi] else -1)
            self._costs[lo, hi] = cost + self._hit
        return self._costs[lo, hi]

    def repeats(self, lo: int, hi: int) -> bool:
        # One more guess then outweighs any choice of places, wherever the range starts.
        return self._cheapest(lo, hi) > abs(self._slope) * (hi - lo) * (hi - lo).bit_length()

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        if not self.repeats(lo, hi):
            return self._solve(lo, hi)
        if hi - lo not in self._offsets:
            self._offsets[hi - lo] = self._solve(lo, hi) - lo
        return lo + self._offsets[hi - lo]

    def _solve(self, lo: int, hi: int) -> int:
        size = hi - lo
        if size == 1:
            return lo
        costs, budget = self._ramp(lo, hi), self.worst(lo, hi) - self._hit
        x = costs.root((size - 1) // 3, size, budget)
        while x < (size - 1) // 2:  # Rare: the tie rule prefers a higher guess, if one is as good.
            higher = costs.root(x + 1, size, budget)
            if higher == size or costs.price(higher) + costs.cost(higher) > budget:
                break
            x = higher
        rest = budget - costs.price(x)
        self._next_on_spine = (lo, lo + x, rest) if self._slope > 0 else (hi - x, hi, rest)
        return lo + x if self._slope > 0 else hi - 1 - x
