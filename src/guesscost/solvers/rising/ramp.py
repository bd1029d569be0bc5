"""Step 3 for prices on a straight line, where the widest tree has a formula."""

from guesscost.solvers.rising.exact import Rising
from guesscost.solvers.rising.left_filled import best_discount, last_slot, perfect_discount


class Ramp(Rising):
    """Guess i costs slope * i + start, with slope > 0 and start >= 0.

    >>> ramp = Ramp(slope=1, start=0, per_slot=2)
    >>> ramp.cover(1, 11, budget=12), ramp.root(4, 11, budget=16)
    (8, 7)
    >>> ramp.widest(101, budget=285, roots=0, deepest=9)
    (11, 2, 0)
    """

    def __init__(self, slope: int, start: int, per_slot: int) -> None:
        self.slope, self.start, self.per_slot = slope, start, per_slot

    def price(self, index: int) -> int:
        return self.slope * index + self.start

    def widest(self, hi: int, budget: int, roots: int, deepest: int) -> tuple[int, int, int]:
        """Needs price(hi) > 0."""
        top, per_discount = self.price(hi), self.slope * self.per_slot
        depth = max(0, min(budget // top - roots, deepest))  # Affordable even with no discount.
        while depth < deepest:
            deeper = (depth + 1 + roots) * top - per_discount * perfect_discount(depth + 1, roots)
            if deeper > budget:
                break
            depth += 1
        left = budget - (depth + roots) * top
        unspent = left + per_discount * perfect_discount(depth, roots)
        spare = left - top + per_discount * best_discount(depth, roots)
        if spare < 0:  # Not one slot can be filled.
            return (self.per_slot << depth) - 1, depth, unspent
        spare_discount, odd_money = divmod(spare, per_discount)
        last, spare_discount = last_slot(depth, roots, spare_discount)
        size = self.per_slot * ((1 << depth) + last + 1) - 1
        return size, depth, min(unspent, spare_discount * per_discount + odd_money)

    def telling_depths(self, hi: int, size: int) -> range:
        """One more level adds a price, and takes about slope * 2^depth off each of the others."""
        depth = self.price(hi).bit_length() - self.slope.bit_length()
        depth = min(depth - size.bit_length().bit_length(), self.levels(size) - 1)
        return range(max(depth - 1, 0), depth + 1)
