"""The exact method. docs/algorithm.md proves it, and its step numbers appear below.

C(lo, hi) is the least worst case of the indexes lo <= i < hi. A budget *covers* a range if it is
at least that. A guess x is *able* if it pays for all above it: price(x) + C(x + 1, hi) <= budget.
"""

from guesscost.solvers.rising.left_filled import best_discount, last_slot, perfect_discount


class Ramp:
    """Guess i costs slope * i + start, with slope > 0 and start >= 0.

    `per_slot` is 2 if the last value is free, and 1 if it is paid like any other. A perfect tree
    of d paid levels then holds per_slot * 2^d - 1 values.
    """

    def __init__(self, slope: int, start: int, per_slot: int) -> None:
        self.slope, self.start, self.per_slot = slope, start, per_slot

    def price(self, index: int) -> int:
        return self.slope * index + self.start

    def levels(self, size: int) -> int:
        """The paid levels of a balanced tree of so many values. No tree has fewer."""
        return (size // self.per_slot).bit_length()

    def cost(self, count: int, enough: int) -> int:
        """C(0, count), given a budget that is enough. It takes one test if that is the answer.

        >>> Ramp(slope=1, start=1, per_slot=2).cost(10, enough=100)
        16
        """
        too_little, stride = -1, 1
        while enough - too_little > 1:  # Invariant: too_little < C(0, count) <= enough.
            budget = max(enough - stride, (too_little + enough) // 2)
            if self.cover(0, count, budget, all_or_nothing=True) == 0:
                enough, stride = budget, 2 * stride
            else:
                too_little = budget
        return enough

    def cover(self, lo: int, hi: int, budget: int, all_or_nothing: bool = False) -> int:
        """Step 1: the least p >= lo such that the budget covers p..hi.

        Needs 0 <= lo <= hi and budget >= 0. With `all_or_nothing`, any result above lo only says
        that the whole range is not covered.

        >>> Ramp(slope=1, start=0, per_slot=2).cover(1, 11, budget=12)
        8
        """
        # Invariant: the result is the same for the present hi and budget as for those given.
        # The loop ends once the budget pays for a balanced tree at the dearest price.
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
            # Some guess is able: were the last paid one too dear, a test above would have held.
            x = self.root(lo + (hi - lo - 1) // 3, hi, budget)
            hi, budget = x, budget - self.price(x)
        return lo

    def root(self, x: int, hi: int, budget: int) -> int:
        """Step 2: the lowest able guess from x on, or hi if there is none.

        Needs 0 <= x <= hi and budget >= 0.

        >>> Ramp(slope=1, start=0, per_slot=2).root(4, 11, budget=16)
        7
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

    def widest(
        self, hi: int, budget: int, roots: int, deepest: int, skipped_bits: int = 0
    ) -> tuple[int, int, int]:
        """Step 3: the widest left-filled tree that ends just below hi and keeps the budget.

        Gives its size, the depth of the perfect tree within it, and the money left unspent. The
        depth is at most `deepest`. With roots=1 the budget also pays for the guess just below the
        tree, and the money left is negative if it cannot. Needs price(hi) > 0. The result is the
        widest only if no bits are skipped.

        >>> Ramp(slope=1, start=0, per_slot=2).widest(101, budget=285, roots=0, deepest=9)
        (11, 2, 0)
        """
        top, per_discount = self.price(hi), self.slope * self.per_slot
        depth = max(0, min(budget // top - roots, deepest))  # Affordable even with no discount.
        while depth < deepest:
            deeper = (depth + 1 + roots) * top - per_discount * perfect_discount(depth + 1, roots)
            if deeper > budget:
                break
            depth += 1
        left = budget - (depth + roots) * top
        spare = left - top + per_discount * best_discount(depth, roots)
        if spare < 0:  # Not one slot can be filled.
            unspent = left + per_discount * perfect_discount(depth, roots)
            return (self.per_slot << depth) - 1, depth, unspent
        spare_discount, odd_money = divmod(spare, per_discount)
        last, spare_discount = last_slot(depth, roots, spare_discount, skipped_bits)
        size = self.per_slot * ((1 << depth) + last + 1) - 1
        return size, depth, spare_discount * per_discount + odd_money

    def hopeless(self, lo: int, hi: int, budget: int) -> bool:
        """True only if the budget does not cover lo..hi, which must not be empty.

        The range costs at least as much as any stretch at its top. That stretch needs its levels,
        each at its lowest price or more. Any length would be right; this one is near the best.
        """
        size = hi - lo
        stretch = min(size, self.price(hi) // (self.slope * size.bit_length()))
        return self.levels(stretch) * self.price(hi - stretch) > budget
