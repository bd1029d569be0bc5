"""C(1), C(2), ... of the plain game in constant time each, with every value proven.

The part below the first guess is an earlier entry, and the part above it a left-filled tree. That
gives each C(n) as the better of two neighbouring shapes, unless a deeper tree above the guess does
better. One exact test rules that out for a whole block of n. See docs/algorithm.md.
"""

from array import array
from collections.abc import Iterator

from guesscost.core.progress import report
from guesscost.errors import LimitError
from guesscost.solvers import native
from guesscost.solvers.linear.left_filled import best_discount, perfect_discount, rooted_shapes
from guesscost.solvers.linear.strategy import ramp

MOST_VALUES = 10**9
SOLVED_SINGLY = 64
LONGEST_BLOCK = 2**16


def blocks(last: int) -> Iterator[tuple[memoryview, int]]:
    """Runs of C(1) ... C(last), each with its sum. A run is valid until the next is asked for."""
    if last > MOST_VALUES:
        raise LimitError("a table stops at N = 1e9; `solve` gives single values of any size")
    # The first guess is within about n / log2(n) of n, so older entries can be overwritten.
    entries = 1 << max(2 * last // last.bit_length(), 4 * LONGEST_BLOCK).bit_length()
    if not native.has_memory(8 * entries):
        raise LimitError(f"this table needs {entries >> 17} MB, which is not free; lower N")
    return _blocks(last, native.zeros(entries, "q"))


def _blocks(last: int, ring: memoryview) -> Iterator[tuple[memoryview, int]]:
    solver = ramp(1, 1, 2, last)
    fill = native.kernels.prefix_fill if native.enabled else _fill
    shapes = array("q")  # (values above the guess, guesses on the dearest path, their discount)
    shape = depth = 0
    first, length = 1, 1
    while first <= last:
        place = first % len(ring)
        length = min(length, LONGEST_BLOCK, last - first + 1, len(ring) - place)
        while not shapes or shapes[-3] < 3 * first // (2 * first.bit_length()) + 16:
            for slot, discount in rooted_shapes(depth):
                shapes.extend((2 * ((1 << depth) + slot + 1) - 1, depth + 2, 2 * discount))
            depth += 1
        block, proven = ring[place : place + length], False
        if first > SOLVED_SINGLY:
            shape, lowest, highest, total = fill(shapes, shape, ring, first, first + length)
            # Each value compares one shape with the next wider one.
            fewest, (widest, most) = (
                shapes[3 * lowest + 4],
                shapes[3 * highest + 3 : 3 * highest + 5],
            )
            # A tree's short paths must be no dearer than its long one.
            narrow = first >= 2 * (best_discount(most - 2, 1) - perfect_discount(most - 2, 1))
            whole = total >= 0 and widest + 2 * LONGEST_BLOCK < len(ring)
            proven = whole and narrow and _none_deeper(first, block[-1], fewest)
        if not proven and length > 1:
            length //= 2
            continue
        if not proven:
            block[0] = total = solver.cost(first)
        yield block, total
        first += length
        length = min(2 * length, first // 64 + 1)
        report("Solving", first / last)


def _none_deeper(first: int, dearest: int, guesses: int) -> bool:
    """Whether no n >= first can get under `dearest` with a longer path above its first guess."""
    lowest_guess = ramp(1, 1, 2, first).root((first - 1) // 3, first, dearest - 1) + 1
    return (guesses + 1) * lowest_guess >= dearest


def _fill(
    shapes: "array[int]", shape: int, ring: memoryview, n: int, end: int
) -> tuple[int, int, int, int]:
    """Write C(n) up to `end`. Gives the last, lowest and highest shape, and the sum or else -1."""
    lowest = highest = shape
    total, mask = 0, len(ring) - 1
    while n < end:  # Keep to the widest shape that is no dearer than the side below its guess.
        if shape < 0 or 3 * shape + 6 > len(shapes) or shapes[3 * shape + 3] >= n:
            return lowest, lowest, highest, -1
        size, guesses, discount, wider, wider_guesses, wider_discount = shapes[
            3 * shape : 3 * shape + 6
        ]
        lowest, highest = min(lowest, shape), max(highest, shape)
        while n < end:
            below = n - size + ring[(n - size - 1) & mask]
            above_wider = wider_guesses * (n + 1) - wider_discount
            if guesses * (n + 1) - discount > below:
                shape -= 1
                break
            if above_wider <= n - wider + ring[(n - wider - 1) & mask]:
                shape += 1
                break
            ring[n & mask] = cost = min(below, above_wider)
            total += cost
            n += 1
    return shape, lowest, highest, total
