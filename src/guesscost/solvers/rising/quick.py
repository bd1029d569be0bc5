"""Step 4: a budget that is enough, and nearly always the least. Only speed rests on this file.

Every budget that it gives pays for a real tree, and the exact method then has the last word.
"""

from guesscost.core.progress import report
from guesscost.solvers.rising.exact import Ramp

KEPT_BITS = 32  # Precision kept below the leeway of the search.
FADE = 0.9  # The share of the remaining bits that is dropped by the foot of the spine.
SPINE_MARGIN = 8


def enough_for(ramp: Ramp, count: int, enough: int | None) -> int:
    """A budget that covers the first `count` values. `enough` may name one to start from."""
    test = QuickTest(ramp, count)
    if enough is None:
        balanced = ramp.levels(count) * ramp.price(count - 1)
        enough = test.lowest(balanced, rough=True)
    return test.lowest(enough, rough=False)


class QuickTest:
    """Tries only trees in which each guess down the left spine has a left-filled tree above it."""

    def __init__(self, ramp: Ramp, count: int) -> None:
        self._ramp, self._count = ramp, count
        self._longest_spine = 0

    def lowest(self, enough: int, rough: bool) -> int:
        """The least budget that passes. A rough search bisects; a fine one gallops down first."""
        too_little, bits = -1, enough.bit_length()
        stride = enough if rough else 1
        while (leeway := enough - too_little) > 1:
            report("Solving", 1 - leeway.bit_length() / (bits + 1))
            budget = max(enough - stride, (too_little + enough) // 2)
            unspent = self._unspent(budget, leeway if rough and stride > 1 else 0)
            if unspent is None:
                too_little = budget
                continue
            enough = budget - unspent
            # A tree that leaves much of its budget unspent is often the best: try just below it.
            promising = stride > 1 and 8 * unspent > enough - too_little
            stride = 1 if promising else 4 * (stride + unspent)
        return enough

    def _unspent(self, budget: int, leeway: int) -> int | None:
        """What the tree that is found leaves of the budget, or None if none is found.

        Bits far below the `leeway` of the search are skipped, and more at each step down the
        spine, where an error matters less. A wrong None only leaves more to the later tests.
        """
        ramp, hi, least, spine = self._ramp, self._count, budget, 0
        rough_bits, more_per_step = (leeway // ramp.slope).bit_length(), 0.0
        if rough_bits:
            other_bits = max(hi.bit_length() - rough_bits, 0)
            more_per_step = FADE * other_bits / (self._longest_spine + SPINE_MARGIN)
        while budget >= 0:
            levels = ramp.levels(hi)
            after_balanced = budget - levels * ramp.price(hi - 1)
            if after_balanced >= 0:
                return min(least, after_balanced)
            if ramp.hopeless(0, hi, budget):
                return None
            skipped_bits = rough_bits - KEPT_BITS + int(more_per_step * spine)
            size, _, unspent = ramp.widest(hi, budget, 1, max(levels - 2, 0), skipped_bits)
            if unspent < 0 or size >= hi:
                return None
            least = min(least, unspent)
            spine += 1
            self._longest_spine = max(self._longest_spine, spine)
            hi -= size + 1
            budget -= ramp.price(hi)
        return None
