"""C(1), C(2), ... of the plain game in constant time each, with every value proven.

The part below the first guess is an earlier entry, and the part above it a left-filled tree. That
gives each C(n) as the better of two neighbouring shapes, unless a deeper tree above the guess does
better. One exact test rules that out for a whole block of n. See docs/internals/algorithm.md.
"""

import math
from array import array
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from guesscost.core.progress import report
from guesscost.core.series import Series
from guesscost.errors import LimitError
from guesscost.solvers import machine, native
from guesscost.solvers.rising.fastest import Method
from guesscost.solvers.rising.left_filled import best_discount, perfect_discount, rooted_shapes
from guesscost.solvers.rising.meter import Meter

MOST_VALUES = 10**9
SOLVED_SINGLY = 64
LONGEST_BLOCK = 2**16


class Candidate(NamedTuple):
    """A first guess and a left-filled tree above it, costing guesses * (n + 1) - discount."""

    size: int  # The values above the guess.
    guesses: int
    discount: int


class Shapes:
    """The shapes from narrow and cheap to wide and expensive, kept flat for the kernel."""

    def __init__(self) -> None:
        self.flat = array("q")
        self._depth = 0

    def __len__(self) -> int:
        return len(self.flat) // 3

    def __getitem__(self, place: int) -> Candidate:
        return Candidate(*self.flat[3 * place : 3 * place + 3])

    def grow_to(self, size: int) -> None:
        while not self.flat or self[len(self) - 1].size < size:
            for last, discount in rooted_shapes(self._depth):
                slots = (1 << self._depth) + last + 1
                self.flat.extend((2 * slots - 1, self._depth + 2, 2 * discount))
            self._depth += 1


def blocks(last: int) -> Iterator[tuple[memoryview, int]]:
    """Runs of C(1) ... C(last), each with its sum. A run is valid until the next is asked for."""
    if last > MOST_VALUES:
        raise LimitError("a table stops at N = 1e9; `solve` gives single values of any size")
    # The first guess is within about n / log2(n) of n, so older entries can be overwritten.
    entries = 1 << max(2 * last // last.bit_length(), 4 * LONGEST_BLOCK).bit_length()
    if not machine.has_memory(8 * entries):
        raise LimitError(f"this table needs {entries >> 17} MB, which is not free; lower N")
    return _blocks(last, native.zeros(entries, "q"))


def _blocks(last: int, ring: memoryview) -> Iterator[tuple[memoryview, int]]:
    shapes, shape = Shapes(), 0
    first, length = 1, 1
    while first <= last:
        place = first % len(ring)
        length = min(length, LONGEST_BLOCK, last - first + 1, len(ring) - place)
        shapes.grow_to(3 * first // (2 * first.bit_length()) + 16)
        block, proven = ring[place : place + length], False
        if first > SOLVED_SINGLY:
            end = first + length
            if native.enabled:
                filled = native.kernels.prefix_fill(shapes.flat, shape, ring, first, end)
            else:
                filled = fill(shapes, shape, ring, first, end)
            shape, lowest, highest, total = filled
            # Each value compared one shape with the next wider one.
            narrowest, widest = shapes[lowest + 1], shapes[highest + 1]
            proven = (
                total >= 0
                and widest.size + 2 * LONGEST_BLOCK < len(ring)  # Nothing read was overwritten.
                and long_path_is_dearest(first, widest.guesses - 2)
                and none_deeper(first, block[-1], narrowest.guesses)
            )
        if not proven and length > 1:
            length //= 2
            continue
        if not proven:
            block[0] = total = _plain_game().cost(0, first)
        yield block, total
        first += length
        length = min(2 * length, first // 16 + 1)
        report("Solving", first / last)


@cache
def _plain_game() -> Method:
    return Method(Series.straight(MOST_VALUES, 1, 1), per_slot=2, meter=Meter(math.inf))


def long_path_is_dearest(first: int, depth: int) -> bool:
    """Whether each shape up to this depth costs what its long path does, for every n >= first.

    The long path costs at least (depth + 2)(n + 1) - 2 * best. A short one costs at most what the
    perfect tree does, (depth + 1)(n + 1) - 2 * perfect. And best - perfect never falls with depth.
    """
    return first >= 2 * (best_discount(depth, 1) - perfect_discount(depth, 1))


def none_deeper(first: int, dearest: int, guesses: int) -> bool:
    """Whether no n >= first can get under `dearest` with a longer path above its first guess.

    A guess that is able for n is able for `first`, which has fewer values above it. So no root is
    below the lowest for `first`, and nor is any guess on the path above it.
    """
    lowest = _plain_game().root(0, first, dearest - 1, (first - 1) // 3)
    return (guesses + 1) * (lowest + 1) >= dearest


def fill(shapes: Shapes, at: int, ring: memoryview, n: int, end: int) -> tuple[int, int, int, int]:
    """Write C(n) up to `end`. Gives the last, lowest and highest shape, and the sum or else -1."""
    lowest = highest = at
    total, mask = 0, len(ring) - 1
    while n < end:  # Keep to the widest shape that is no costlier than the side below its guess.
        if at < 0 or at + 2 > len(shapes) or shapes[at + 1].size >= n:
            return lowest, lowest, highest, -1
        size, guesses, discount = shapes[at]
        wider, wider_guesses, wider_discount = shapes[at + 1]
        lowest, highest = min(lowest, at), max(highest, at)
        while n < end:
            below = n - size + ring[(n - size - 1) & mask]
            above_wider = wider_guesses * (n + 1) - wider_discount
            if guesses * (n + 1) - discount > below:
                at -= 1
                break
            if above_wider <= n - wider + ring[(n - wider - 1) & mask]:
                at += 1
                break
            ring[n & mask] = cost = min(below, above_wider)
            total += cost
            n += 1
    return at, lowest, highest, total
