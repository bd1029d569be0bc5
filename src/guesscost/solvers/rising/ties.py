"""Of a range's best guesses, the one that the tie rule takes.

A guess is best if it is able and what it leaves covers the values below it. The second holds up to
some guess and not beyond, since both the price and the values below only grow.
"""

from guesscost.solvers.rising.exact import Rising


def best_guess(prices: Rising, count: int, budget: int, mirrored: bool) -> int:
    """`budget` is C(0, count). If `mirrored`, the rule is that for the values in reverse order."""
    middle = count // 2 if mirrored else (count - 1) // 2
    x = prices.root((count - 1) // 3, count, budget)  # Best, by step 2.
    if x < middle:
        higher = _first_best(prices, middle, count, budget)
        if higher == middle or (higher < count and not mirrored):
            return higher
    elif x == middle or not mirrored:
        return x
    else:
        x = prices.root(0, count, budget)  # No higher than a best guess, so best itself.
    stride, top = 1, middle - 1
    while x < top:  # Invariant: x is best, and no guess above top and up to the middle is.
        start = min(x + stride, (x + top + 1) // 2)
        higher = _first_best(prices, start, count, budget)
        if higher <= top:
            x, stride = higher, 2 * stride
        else:
            top = start - 1
    return x


def _first_best(prices: Rising, start: int, count: int, budget: int) -> int:
    """The lowest best guess from `start` on, or `count` if there is none."""
    x = prices.root(start, count, budget)
    return x if x < count and prices.covers(x, budget - prices.price(x)) else count
