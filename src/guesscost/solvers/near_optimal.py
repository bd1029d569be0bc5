"""A good plan for up to a million values: the cubic table, cut to a band, at every scale.

Level 0 solves all short ranges. Each further level keeps about half of the guesses, the cheapest
of their neighbourhoods, and so reaches ranges twice as long. A range that an earlier level solved
takes its cost from there. A range may also be scanned from either end, which is best where one
answer is far cheaper than the other. Floating point only steers the choice: the plan is priced
exactly afterwards.
"""

import math
import operator
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from guesscost.core.problem import Objective, Problem
from guesscost.core.progress import report
from guesscost.core.series import MOST_LISTED
from guesscost.core.strategy import in_tie_order
from guesscost.solvers import machine, native
from guesscost.solvers.columns import Columns, columns
from guesscost.solvers.solver import Solver

MOST_VALUES_IN_PYTHON = 20_000
SCAN_UP, SCAN_DOWN = 65535, 65534  # In place of a first guess, as in near_optimal.c.


def first_band(count: int) -> int:
    """The longest range of level 0: as long as a few seconds allow, pricing included."""
    work = 9 * 10**8 if count <= 200_000 else 3 * 10**8
    return max(16, math.isqrt((work if native.enabled else 10**6) // count))


def bytes_needed(count: int) -> int:
    """The lists of prices; then two levels of costs and every level of guesses."""
    return count * (350 + 21 * first_band(count))


class NearOptimal(Solver):
    method = "near-optimal"
    exact = False

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        most = MOST_LISTED if native.enabled else MOST_VALUES_IN_PYTHON
        return problem.count <= most and machine.has_memory(bytes_needed(problem.count))

    def __init__(self, problem: Problem, objective: Objective, band: int | None = None) -> None:
        """`band` is the longest range of level 0, for trying the method on small problems."""
        count, mean = problem.count, objective == "mean"
        level_0_band = band or first_band(count)
        numbers = columns(problem, objective, as_floats=True)
        solve_level: Any = _solve_level
        inputs: Any = numbers
        if native.enabled:
            solve_level, inputs = native.kernels.band_level, array("d")
            for column in numbers:
                inputs += array("d", column + [0] * (count + 1 - len(column)))
        self._levels: list[tuple[Sequence[int], int, memoryview]] = []
        finer, finer_costs = array("i"), native.zeros(0, "d")
        for level, kept in enumerate(_thinned(numbers, mean and problem.weights is not None)):
            report("Solving", level / count.bit_length() * 2)
            # Half the guesses and a band wider by the root of two: each level takes equally long.
            band = min(len(kept), round(level_0_band * math.sqrt(count / len(kept))))
            guesses, cells = array("i", kept), (band + 1) * (len(kept) + 1)
            costs, roots = native.zeros(cells, "d"), native.zeros(cells, "H")
            solve_level(inputs, mean, guesses, costs, roots, finer, finer_costs)
            self._levels.append((guesses, band, roots))
            finer, finer_costs = guesses, costs
            if band == len(kept):
                break
        self._width = count + 1
        _, self._band, self._roots = self._levels[0]

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        if hi - lo <= self._band:
            return lo + self._roots[(hi - lo) * self._width + lo]
        for guesses, band, roots in self._levels[1:]:
            first = bisect_left(guesses, lo)
            length = bisect_left(guesses, hi, first) - first
            if length <= band:
                root = roots[length * (len(guesses) + 1) + first]
                if root >= SCAN_DOWN:
                    return lo if root == SCAN_UP else hi - 1
                return guesses[first + root]
        raise AssertionError("the last level spans every range")


def _thinned(numbers: Columns, weighted: bool) -> Iterator[Sequence[int]]:
    """The guesses of each level: the cheapest in each bucket, as the buckets double."""
    count = len(numbers.lower)
    kept: Sequence[int] = range(count)
    yield kept
    prices = list(map(operator.add, numbers.lower, numbers.higher))
    # Buckets are narrow where outcomes are likely, and where a few values are most of the price.
    measures: list[Sequence[float]] = [numbers.ends] if weighted else []
    cheaper = list(map(min, numbers.lower, numbers.higher))
    if max(cheaper) * count > 20 * sum(cheaper):
        measures.append(list(accumulate(cheaper, initial=0)))
    places: Sequence[int] = range(count)
    for measure in measures:
        scale = count / measure[-1]
        places = [int(x + scale * sum_) >> 1 for x, sum_ in zip(places, measure, strict=False)]
    stay: list[float] = []
    if weighted:  # A guess beside a very likely outcome stays longer.
        scale = count / numbers.ends[-1] / 4
        stay = [
            (end - start) * scale
            for start, end in zip(numbers.starts, numbers.ends[1:], strict=False)
        ]
    for shift in range(1, 64):
        thinner: list[int] = []
        bucket, pair, seen = -1, 1 << shift, 0
        for x in kept:
            if stay and stay[x] > pair:
                thinner.append(x)
                bucket = -1
            elif places[x] >> shift != bucket or seen == 4:
                thinner.append(x)
                bucket, seen = places[x] >> shift, 1
            else:
                seen += 1
                if prices[x] <= prices[thinner[-1]]:
                    thinner[-1] = x
        yield (kept := thinner)


def _solve_level(
    numbers: Columns,
    mean: bool,
    guesses: Sequence[int],
    costs: Any,
    roots: memoryview,
    finer: Sequence[int],
    finer_costs: Any,
) -> None:
    """Fill in the cost and first guess of each run of guesses, at [length * width + first].

    A run stands for all values between the guesses on either side of it.
    """
    width, finer_width = len(guesses) + 1, len(finer) + 1
    los = [0, *(x + 1 for x in guesses)]
    his = [*guesses, len(numbers.lower)]
    finer_los, finer_his = ([bisect_left(finer, end) for end in ends] for ends in (los, his))
    lower = [numbers.lower[x] for x in guesses]
    higher = [numbers.higher[x] for x in guesses]
    hit = [numbers.hit[x] for x in guesses]
    starts = [numbers.starts[lo] for lo in los] if mean else []
    ends = [numbers.ends[hi] for hi in his] if mean else []
    blocks = [_scan(numbers, mean, lo, hi) for lo, hi in pairwise(his)] if finer else []
    scans = [_scan(numbers, mean, *leaf) for leaf in zip(los, his, strict=True)] if finer else []
    nothing = 0.0 if mean else -math.inf  # The cost of a side without values.
    for length in range(len(costs) // width):
        order = list(in_tie_order(0, length)) if length else []
        for first in range(width - length):
            cell, last = length * width + first, first + length
            solved = (finer_his[last] - finer_los[first]) * finer_width + finer_los[first]
            if finer and length:
                scans[first] = _joined(scans[first], blocks[last - 1], mean)
            if solved < len(finer_costs):
                costs[cell] = finer_costs[solved]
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
            if finer:
                up, down = scans[first].up, scans[first].down
                if mean:  # A threshold search has one more outcome, at the far end of the scan.
                    up += scans[first].higher * (ends[last] - numbers.starts[his[last]])
                    down += scans[first].lower * (numbers.ends[los[first]] - starts[first])
                for cost, root in (up, SCAN_UP), (down, SCAN_DOWN):
                    if cost < best:
                        best, roots[cell] = cost, root
            costs[cell] = best


class _Scan(NamedTuple):
    """What it costs to try a stretch of values one by one, from below and from above."""

    up: float = 0
    down: float = 0
    higher: float = 0  # The price of passing right through it, upward
    lower: float = 0  # and downward.
    weight_up: float = 0  # The weight of the outcomes at which a scan stops within it.
    weight_down: float = 0


def _joined(a: _Scan, b: _Scan, mean: bool) -> _Scan:
    """The scan of stretch a with stretch b above it."""
    up = a.up + a.higher * b.weight_up + b.up if mean else max(a.up, a.higher + b.up)
    down = b.down + b.lower * a.weight_down + a.down if mean else max(b.down, b.lower + a.down)
    weights = a.weight_up + b.weight_up, a.weight_down + b.weight_down
    return _Scan(up, down, a.higher + b.higher, a.lower + b.lower, *weights)


def _scan(numbers: Columns, mean: bool, lo: int, hi: int) -> _Scan:
    lower, higher, hit, starts, ends = numbers
    scan = _Scan()
    for x in range(lo, hi):
        if mean:
            up = lower[x] * (ends[x] - starts[x]) + hit[x]
            down = higher[x] * (ends[x + 1] - starts[x + 1]) + hit[x]
            weights = starts[x + 1] - starts[x], ends[x + 1] - ends[x]
        else:
            up, down, weights = hit[x], hit[x], (0, 0)
        scan = _joined(scan, _Scan(up, down, higher[x], lower[x], *weights), mean)
    return scan
