"""One level of the table. A *leaf* is the values between two of its guesses, or beyond the last.

A *run* is some guesses in a row, with the leaves on either side of each. It may begin with any of
them. It may also begin with a *scan*: to cross the leaf at one end by the guesses of a finer level,
one after another. That is best where one answer is far cheaper than the other.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from guesscost.core.strategy import in_tie_order
from guesscost.solvers.table_form import TableForm

SCAN = 65_000  # A root from here on is SCAN + 2 * the finer level, and 1 more if it goes upward.


class Level(NamedTuple):
    guesses: Sequence[int]
    roots: Any  # The first guess of each run, at [length * width + first].
    costs: Any  # Likewise.
    # For this level and each finer one, downward and upward, two rows with a cell for each leaf:
    # the cost if the scan stops within the leaf, and the price of passing right through.
    scans: Any


def solve_level(numbers: TableForm, mean: bool, level: Level, finer: Level) -> None:
    """A run that the finer level solved takes its cost from there."""
    guesses, roots, costs, scans = level
    width, finer_width = len(guesses) + 1, len(finer.guesses) + 1
    los, his = [0, *(x + 1 for x in guesses)], [*guesses, len(numbers.lower)]
    finer_los, finer_his = ([bisect_left(finer.guesses, at) for at in ends] for ends in (los, his))
    lower, higher, hit = ([column[x] for x in guesses] for column in numbers[:3])
    starts = [numbers.starts[lo] if mean else 0 for lo in los]
    ends = [numbers.ends[hi] if mean else 0 for hi in his]
    finer_scans = len(finer.scans) // (2 * finer_width)
    for scan in range(finer_scans):
        for leaf in range(width):
            cells = range(finer_los[leaf], finer_his[leaf] + 1)[:: 1 if scan % 2 else -1]
            places = (2 * scan * finer_width + cell for cell in cells)
            steps = [(finer.scans[at], finer.scans[at + finer_width]) for at in places]
            at = 2 * scan * width + leaf
            scans[at], scans[at + width] = reduce(_sum_of if mean else _worst_of, steps)
    nothing = 0.0 if mean else -math.inf  # The cost of a side without values.
    for length in range(len(costs) // width):
        order = list(in_tie_order(0, length)) if length else []
        for first in range(width - length):
            cell, last = length * width + first, first + length
            solved = (finer_his[last] - finer_los[first]) * finer_width + finer_los[first]
            if solved < len(finer.costs):
                costs[cell] = finer.costs[solved]
                continue
            best = math.inf if length else nothing
            for offset in order:
                x = first + offset
                below, above = costs[offset * width + first], costs[(last - x - 1) * width + x + 1]
                if mean:
                    below += lower[x] * (ends[x] - starts[first]) + hit[x]
                    cost = below + (above + higher[x] * (ends[last] - starts[x + 1]))
                else:
                    cost = max(below + lower[x], above + higher[x], hit[x])
                if cost < best:
                    best, roots[cell] = cost, offset
            for scan in range(finer_scans if length else 0):
                upward = scan % 2
                at, rest = (
                    2 * scan * width + (first if upward else last),
                    costs[cell - width + upward],
                )
                stop, through = scans[at], scans[at + width]
                if mean:
                    cost = stop + through * (ends[last] if upward else -starts[first]) + rest
                else:
                    cost = max(stop, through + rest)
                if cost < best:
                    best, roots[cell] = cost, SCAN + scan
            costs[cell] = best
    down = 2 * finer_scans * width + 1  # Guess x is below leaf x + 1, and above leaf x.
    up = down - 1 + 2 * width
    for x in range(width - 1):
        if (
            mean
        ):  # The passing is paid by the weight beyond x, less a share that depends on the run.
            both = hit[x] + lower[x] * ends[x] - higher[x] * starts[x + 1]
            scans[down + x] = both + higher[x] * ends[x + 1] + costs[x + 1]
            scans[up + x] = both - lower[x] * starts[x] + costs[x]
        else:
            scans[down + x] = max(hit[x], higher[x] + costs[x + 1])
            scans[up + x] = max(hit[x], lower[x] + costs[x])
        scans[down + width + x], scans[up + width + x] = lower[x], higher[x]


def _sum_of(first: tuple[float, float], then: tuple[float, float]) -> tuple[float, float]:
    return first[0] + then[0], first[1] + then[1]


def _worst_of(first: tuple[float, float], then: tuple[float, float]) -> tuple[float, float]:
    return max(first[0], first[1] + then[0]), first[1] + then[1]
