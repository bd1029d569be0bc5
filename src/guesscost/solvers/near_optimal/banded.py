"""The levels as a strategy: a range takes its guess from the finest level that spans it."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from guesscost.core.problem import Objective, Problem
from guesscost.core.progress import report
from guesscost.core.series import MOST_LISTED
from guesscost.solvers import machine, native
from guesscost.solvers.near_optimal.level import SCAN, Level, solve_level
from guesscost.solvers.near_optimal.thinning import thinned
from guesscost.solvers.solver import Solver
from guesscost.solvers.table_form import TableForm, columns

MOST_VALUES_IN_PYTHON = 20_000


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
        numbers = columns(problem, objective, as_floats=True)
        layers = _layers(numbers, mean and problem.weights is not None, band or first_band(count))
        if native.enabled:  # Five lists of floats take four times the room.
            numbers = TableForm(*(_padded(column, count + 1) for column in numbers))
        self._levels: list[tuple[Sequence[int], int, memoryview]] = []
        finer = Level(array("i"), b"", b"", b"")
        for place, (guesses, band) in enumerate(layers):
            report("Solving", place / len(layers))
            width = len(guesses) + 1
            roots, costs = (native.zeros((band + 1) * width, code) for code in "Hd")
            level = Level(guesses, roots, costs, native.zeros(4 * (place + 1) * width, "d"))
            if native.enabled:
                native.kernels.band_level(mean, *numbers, *level, *finer)
            else:
                solve_level(numbers, mean, level, finer)
            self._levels.append((guesses, band, roots))
            finer = level

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        for guesses, band, roots in self._levels:
            first = bisect_left(guesses, lo)
            length = bisect_left(guesses, hi, first) - first
            if length <= band:
                root = roots[length * (len(guesses) + 1) + first]
                if root < SCAN:
                    return guesses[first + root]
                finer, upward = divmod(root - SCAN, 2)
                steps = self._levels[finer][0]
                return steps[bisect_left(steps, lo) if upward else bisect_left(steps, hi) - 1]
        raise AssertionError("the last level spans every range")

    def guesses(self, lo: int, hi: int) -> Sequence[int] | None:
        guesses = array("i", [0]) * (hi - lo)
        native.kernels.band_guesses(self._levels, lo, guesses)
        return guesses


def _layers(numbers: TableForm, weighted: bool, first: int) -> list[tuple[Sequence[int], int]]:
    """The guesses and the band of each level, up to one whose band spans them all."""
    layers: list[tuple[Sequence[int], int]] = []
    for kept in thinned(numbers, weighted):
        # Half the guesses and a band wider by the root of two: each level takes equally long.
        band = min(len(kept), round(first * math.sqrt(len(numbers.lower) / len(kept))))
        layers.append((array("i", kept), band))
        if band == len(kept):
            break
    return layers


def _padded(column: Sequence[float], size: int) -> Any:
    return array("d", column) + array("d", [0]) * (size - len(column))
