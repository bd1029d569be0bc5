"""The exact method. docs/internals/algorithm.md proves it, and its step numbers appear below.

C(lo, hi) is the least worst case of the indexes lo <= i < hi. A budget *covers* a range if it is
at least that. A guess x is *able* if it pays for all above it: price(x) + C(x + 1, hi) <= budget.
"""

from abc import ABC, abstractmethod


class Rising(ABC):
    """Prices that never fall, and are not negative from index 0 on.

    `per_slot` is 2 if the last value is free, and 1 if it is paid like any other. A perfect tree
    of d paid levels then holds per_slot * 2^d - 1 values.
    """

    per_slot: int

    @abstractmethod
    def price(self, index: int) -> int:
        """Also of an index below 0, where a wide tree may reach."""

    @abstractmethod
    def widest(self, hi: int, budget: int, roots: int, deepest: int) -> tuple[int, int, int]:
        """Step 3: the widest left-filled tree that ends just below hi and keeps the budget.

        Gives its size, the depth of the perfect tree within it, and money that it is sure to leave
        unspent. The depth is at most `deepest`. With roots=1 the budget also pays for the guess
        just below the tree, and the money left is negative if it cannot.
        """

    def levels(self, size: int) -> int:
        """The paid levels of a balanced tree of so many values. No tree has fewer."""
        return (size // self.per_slot).bit_length()

    def cost(self, count: int, enough: int) -> int:
        """C(0, count), given a budget that is enough. It takes one test if that is the answer."""
        too_little, stride = self.levels(count) * self.price(0) - 1, 1
        while enough - too_little > 1:  # Invariant: too_little < C(0, count) <= enough.
            budget = max(enough - stride, (too_little + enough) // 2)
            if self.covers(count, budget):
                enough, stride = budget, 16 * stride
            else:
                too_little = budget
        return enough

    def covers(self, count: int, budget: int) -> bool:
        return self.cover(0, count, budget, all_or_nothing=True) == 0

    def cover(self, lo: int, hi: int, budget: int, all_or_nothing: bool = False) -> int:
        """Step 1: the least p >= lo such that the budget covers p..hi.

        Needs 0 <= lo <= hi and budget >= 0. With `all_or_nothing`, any result above lo only says
        that the whole range is not covered.
        """
        # Invariant: the result is the same for the present hi and budget as for those given.
        # The loop ends once the budget pays for a balanced tree at the most expensive price.
        while (levels := self.levels(hi - lo)) * self.price(hi - 1) > budget:
            if all_or_nothing and self.hopeless(lo, hi, budget):
                return hi
            size, depth, _ = self.widest(hi, budget, roots=0, deepest=levels)
            reach = hi - size
            # A tree that reaches negative prices would be paid for guessing there.
            if reach <= lo and self.price(reach) >= 0:
                return lo
            # One more value needs a path of depth + 2 guesses, none below reach - 1.
            if reach > lo and (depth + 2) * self.price(reach - 1) > budget:
                return reach
            # Some guess is able: if the last paid one cost too much, a test above would have held.
            x = self.root(lo + (hi - lo - 1) // 3, hi, budget)
            hi, budget = x, budget - self.price(x)
        return lo

    def root(self, x: int, hi: int, budget: int) -> int:
        """Step 2: the lowest able guess from x on, or hi if there is none.

        Needs 0 <= x <= hi and budget >= 0.
        """
        size, depth, unspent = self.widest(hi, budget, roots=1, deepest=self.levels(hi - x))
        shallow = hi - size - 1  # Able if unspent >= 0, as that tree hangs above it.
        # Invariant: no guess from the given x up to the present one is able.
        while x < hi and self.price(x) <= budget:
            # A guess below `shallow` has more above it than depth + 1 levels can hold. With
            # itself, that makes a path of depth + 3 guesses, none cheaper than x.
            if unspent >= 0 and x <= shallow and (depth + 3) * self.price(x) > budget:
                return shallow
            # Those skipped have no more money than x, and more above them than it covers.
            following = self.cover(x + 1, hi, budget - self.price(x)) - 1
            if following == x:
                return x
            x = following
        return hi

    def hopeless(self, lo: int, hi: int, budget: int) -> bool:
        """True only if the budget does not cover lo..hi.

        The range costs at least as much as its top per_slot * 2^depth values. Those need
        depth + 1 levels, each at their lowest price or more.
        """
        return any(
            (depth + 1) * self.price(hi - (self.per_slot << depth)) > budget
            for depth in self.telling_depths(hi, hi - lo)
        )

    def telling_depths(self, hi: int, size: int) -> range:
        """Those that `hopeless` tries. Any below levels(size) would be right."""
        return range(self.levels(size))
