"""The full O(n^3) table, for costs that differ by answer and for the mean.

Each cell is the least, over x, of a term in (lo, x) joined with a term in (x, hi): by max for the
worst case, by + for the mean. That is a matrix product, which cubic.c tiles and vectorises.
"""

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from guesscost.core.problem import Objective, Problem
from guesscost.core.progress import report
from guesscost.core.strategy import best_of
from guesscost.solvers import machine, native
from guesscost.solvers.solver import Solver
from guesscost.solvers.table_form import columns, worst_bound

MOST_VALUES = {"d": 8193, "w": 4097, "": 500}  # For doubles, 128-bit integers and Python's own.
CELL_BYTES = {"d": 8, "w": 16, "": 64}
TILE = 64  # As in cubic.c.


class Cubic(Solver):
    method = "cubic"

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        if problem.count > max(MOST_VALUES.values()):
            return False
        code = _type_code(problem, objective)
        needed = (problem.count + TILE) ** 2 * CELL_BYTES[code]
        return problem.count <= MOST_VALUES[code] and machine.has_memory(needed)

    def __init__(self, problem: Problem, objective: Objective) -> None:
        self._mean, self._count = objective == "mean", problem.count
        self._columns = columns(problem, objective, as_floats=_rough(problem, objective))
        self._join: Callable[[Any, Any], Any] = operator.add if self._mean else max
        self._stride = self._count + 1
        code = _type_code(problem, objective)
        self._read = self._fill_compiled(code) if code else self._fill()

    def _below(self, lo: int, x: int, cost: float) -> float:
        """The term in (lo, x), given C(lo, x)."""
        lower, _, hit, starts, ends = self._columns
        if self._mean:
            return cost + lower[x] * (ends[x] - starts[lo]) + hit[x]
        return max(lower[x] + cost, hit[x]) if lo < x else hit[x]

    def _above(self, x: int, hi: int, cost: float) -> float:
        """The term in (x, hi), given C(x + 1, hi)."""
        _, higher, _, starts, ends = self._columns
        if self._mean:
            return cost + higher[x] * (ends[hi] - starts[x + 1])
        return higher[x] + cost if x + 1 < hi else 0

    def _fill(self) -> Callable[[slice], Sequence[float]]:
        count, stride = self._count, self._stride
        table: list[float] = [0] * stride**2
        aboves: list[list[float]] = [[] for _ in range(stride)]  # By hi, with x falling.
        for lo in reversed(range(count)):
            report("Solving", (1 - lo / count) ** 3)
            belows = []
            for hi in range(lo + 1, count + 1):
                belows.append(self._below(lo, hi - 1, table[lo * stride + hi - 1]))
                aboves[hi].append(self._above(lo, hi, table[(lo + 1) * stride + hi]))
                table[lo * stride + hi] = min(map(self._join, belows, reversed(aboves[hi])))
        return table.__getitem__

    def _fill_compiled(self, code: str) -> Callable[[slice], Sequence[float]]:
        tiles, wide = self._count // TILE + 1, code == "w"
        side = tiles * TILE
        self._stride = side + 8  # An odd number of cache lines keeps rows off the same cache sets.
        cells = side * self._stride
        words = native.zeros(2 * cells if wide else cells, "Q" if wide else "d", dense=False)
        padded = [x for column in self._columns for x in column + [0] * (side + 1 - len(column))]
        floors = native.zeros(4 * tiles * side * CELL_BYTES[code] * self._mean, dense=False)
        numbers = native.packed(padded, code)
        fill = partial(native.kernels.cubic_tiles, words, numbers, floors, side, wide, self._mean)
        with ThreadPoolExecutor(machine.cores()) as pool:
            # The tiles of one diagonal depend only on earlier diagonals.
            each, parts = (pool.map, 3 * machine.cores()) if tiles > 4 else (map, 1)
            for distance in range(tiles):
                report("Solving", (distance / tiles) ** 2 * (3 - 2 * distance / tiles))
                rows = [(tiles - distance) * part // parts for part in range(parts + 1)]
                list(each(partial(fill, distance), rows, rows[1:]))
        if not wide:
            return lambda part: words[part].tolist()
        lows, highs = words[::2], words[1::2]
        return lambda part: [b << 64 | a for a, b in zip(lows[part], highs[part], strict=True)]

    def options(self, lo: int, hi: int) -> list[float]:
        stride = self._stride
        left = self._read(slice(lo * stride + lo, lo * stride + hi))
        right = self._read(slice((lo + 1) * stride + hi, hi * stride + hi + 1, stride))
        return [
            self._join(self._below(lo, x, below), self._above(x, hi, above))
            for x, below, above in zip(range(lo, hi), left, right, strict=True)
        ]

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        return lo + best_of(self.options(lo, hi))

    def worst(self, lo: int, hi: int) -> int | None:
        cell = lo * self._stride + hi
        return None if self._mean else int(self._read(slice(cell, cell + 1))[0])


def _rough(problem: Problem, objective: Objective) -> bool:
    """A mean of numbers that are already rounded loses nothing by floating point."""
    return objective == "mean" and problem.rounded


def _type_code(problem: Problem, objective: Objective) -> str:
    if not native.enabled:
        return ""
    if objective == "mean":
        weight = sum(problem.weights.items) if problem.weights else problem.count + 1
        bound = (worst_bound(problem.prices) + 1) * weight
    else:
        bound = worst_bound(problem.as_game)
    if bound <= 2**53 or _rough(problem, objective):  # Doubles hold whole numbers up to 2^53.
        return "d"
    return "w" if bound < native.WIDE_LIMIT else ""
