"""Left-filled trees: the cheapest shape of a given depth when costs rise in a straight line.

Start from a perfect tree of `depth` paid levels. It has 2^depth slots at the bottom. Put one
more paid guess in each of the slots 0..last. The most expensive path then leads to slot `last`, and
the bits of `last` are its turns (1 is right).

A path costs price(hi) once per guess, less a *discount*: how far each guess lies below hi, summed,
in slots. `roots` is 1 if the tree hangs to the right of one more guess, which is then part of every
path and counts as a right turn already made. G is defined in step 3 of docs/internals/algorithm.md.
"""

from collections.abc import Iterator


def perfect_discount(depth: int, roots: int) -> int:
    """The discount on the rightmost path of a perfect tree: 1 + 2 + 4 + ..., a term a guess."""
    return (1 << (depth + roots)) - 1


def best_discount(depth: int, roots: int) -> int:
    """G(depth, roots): the greatest discount of any left-filled tree over this perfect one."""
    if depth <= roots:
        return ((roots + 1) << (depth + 1)) - 1
    return ((depth + roots) << depth) + (2 << roots) - 1


def last_slot(depth: int, roots: int, spare: int) -> tuple[int, int]:
    """The highest last slot that gives up at most `spare` of the best discount, and what is left.

    O(depth). A right turn at `bit` gives up ((bit + 1 - rights) << bit) - (2 << rights).

    >>> last_slot(depth=2, roots=0, spare=1), last_slot(depth=2, roots=0, spare=2)
    ((1, 1), (3, 0))
    """
    rights, bit, last = roots, depth - 1, 0
    refund = 2 << rights
    spare += refund  # Carried in `spare` to keep it out of the comparison in this hot loop.
    # Invariant: the best turns from `bit` down would leave spare - refund, which is not negative.
    while bit > rights:
        loss = (bit + 1 - rights) << bit
        if loss <= spare:
            refund += refund
            spare += refund - loss
            last += 1 << bit
            rights += 1
        bit -= 1
    return last + (1 << (bit + 1)) - 1, spare - refund  # From here down, right turns lose nothing.


def rooted_shapes(depth: int) -> Iterator[tuple[int, int]]:
    """(last slot, discount) of each rooted tree that `last_slot` can name, the cheapest first."""
    pending = [(depth - 1, 1, 0, best_discount(depth, 1))]
    while pending:
        bit, rights, last, discount = pending.pop()
        while bit > rights:
            loss = ((bit + 1 - rights) << bit) - (2 << rights)
            pending.append((bit - 1, rights + 1, last + (1 << bit), discount - loss))
            bit -= 1
        yield last + (1 << (bit + 1)) - 1, discount
