"""Step 4: a budget that is enough, and nearly always the least. Only speed rests on this file.

Every budget that it gives pays for a real tree, and the exact method then has the last word.
"""

from guesscost.solvers.rising.exact import Rising

PATIENCE = 2  # As in rising.h.


def enough_for(prices: Rising, count: int, known: int | None) -> int:
    """The least budget for `count` values that passes the quick test.

    It gallops down from a budget that is `known` to be enough, and otherwise bisects.
    """
    levels = prices.levels(count)
    too_little, enough = levels * prices.price(0) - 1, levels * prices.price(count - 1)
    enough, stride = (enough, enough) if known is None else (min(known, enough), 1)
    failures = 0  # In a row.
    while enough - too_little > 1:
        budget = max(enough - stride, (too_little + enough) // 2)
        if failures == PATIENCE:  # The last tree found may well be the best.
            budget = enough - 1
        unspent = _quick_test(prices, count, budget)
        if unspent is None:
            too_little, failures = budget, failures + 1
            continue
        enough, failures = budget - unspent, 0
        # A tree that leaves much of its budget unspent is often the best: try just below it.
        promising = stride > 1 and 8 * unspent > enough - too_little
        stride = 1 if promising else min(4 * (stride + unspent), enough + 1)
    return enough


def _quick_test(prices: Rising, hi: int, budget: int) -> int | None:
    """Tries only trees in which each guess down the left edge has a left-filled tree above it.

    Gives what the tree that it finds leaves of the budget.
    """
    least = budget
    while budget >= 0:
        levels = prices.levels(hi)
        after_balanced = budget - levels * prices.price(hi - 1)
        if after_balanced >= 0:
            return min(least, after_balanced)
        if prices.hopeless(0, hi, budget):
            return None
        size, _, unspent = prices.widest(hi, budget, roots=1, deepest=max(levels - 2, 0))
        if unspent < 0 or size >= hi:
            return None
        least = min(least, unspent)
        hi -= size + 1
        budget -= prices.price(hi)
    return None
