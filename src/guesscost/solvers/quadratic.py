"""The exact worst case in O(n^2) for any costs that are the same for both answers.

With L(x) = C(lo, x) rising and R(x) = C(x + 1, hi) falling, the costlier side switches once, at a
crossing that moves one way as either end does. A sliding-window minimum serves each side of it.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from guesscost.core.problem import Objective, Prices, Problem
from guesscost.core.progress import report
from guesscost.core.strategy import best_of
from guesscost.solvers import machine, native
from guesscost.solvers.solver import Solver
from guesscost.solvers.table_form import worst_bound

MOST_VALUES = 30_000
MOST_VALUES_IN_PYTHON = 3000
CELL_BYTES = {"q": 8, "w": 16, "": 48}  # For integers of 64 bits, of 128, and Python's own.
PANEL, MOST_WORKERS = 128, 4  # As in quadratic.c.

Sides = Callable[[int, int], tuple[list[int], list[int]]]


class Quadratic(Solver):
    method = "quadratic"

    @staticmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        count, prices = problem.count, problem.prices
        if objective != "worst" or count > MOST_VALUES or not prices.higher.same_as(prices.lower):
            return False
        code = _type_code(problem.as_game)
        if not code and count > MOST_VALUES_IN_PYTHON:
            return False
        return machine.has_memory(count * count // 2 * CELL_BYTES[code])

    def __init__(self, problem: Problem, objective: Objective) -> None:
        game = problem.as_game
        self._prices, self._hits = game.lower.items, game.hit.items
        code = _type_code(game)
        sweep = partial(_sweep_compiled, code) if code else _sweep
        self._sides = sweep(self._prices, self._hits)

    def guess(self, lo: int, hi: int, spent: int = 0) -> int:
        if hi - lo == 1:
            return lo
        left, right = self._sides(lo, hi)
        rows = zip(self._prices[lo:hi], self._hits[lo:hi], left[:-1], right[1:], strict=True)
        return lo + best_of([max(hit, price + max(a, b)) for price, hit, a, b in rows])

    def worst(self, lo: int, hi: int) -> int:
        return self._sides(lo, hi)[0][-1]


def _type_code(game: Prices) -> str:
    bound = worst_bound(game)
    if not native.enabled or bound >= native.WIDE_LIMIT:
        return ""
    return "q" if bound < 2**62 else "w"


def _sweep_compiled(code: str, prices: list[int], hits: list[int]) -> Sides:
    panels = len(prices) // PANEL + 1
    workers = min(machine.cores(), MOST_WORKERS, panels // 16 + 1)
    sweep = native.kernels.quadratic_start(len(prices), code == "w", workers)
    numbers = native.packed([*prices, 0], code), native.packed(hits, code)
    fill = partial(native.kernels.quadratic_panel, sweep, *numbers)
    with ThreadPoolExecutor(workers) as pool:
        try:
            for done, _ in enumerate(pool.map(fill, range(panels))):
                report("Solving", (done / panels) ** 2)
        finally:
            pool.shutdown(cancel_futures=True)
    return partial(native.kernels.quadratic_sides, sweep)


def _sweep(prices: list[int], hits: list[int]) -> Sides:
    """Fill the table. The result gives C(lo, x) and C(x, hi) for each x from lo to hi."""
    count = len(prices)
    table = [[0] * (count + 1) for _ in range(count + 1)]
    # Each window holds (cost, x) with rising costs, so its least is at the front.
    right_windows: list[deque[tuple[int, int]]] = [deque() for _ in range(count + 1)]
    for lo in reversed(range(count)):
        report("Solving", (1 - lo / count) ** 2)
        row, shorter, crossing = table[lo], table[lo + 1], lo
        row[lo + 1] = hits[lo]
        left_window = deque([(prices[lo], lo)])
        for hi in range(lo + 2, count + 1):
            right_window = right_windows[hi]
            _push(left_window, prices[hi - 1] + row[hi - 1], hi - 1)
            _push(right_window, prices[lo] + shorter[hi], lo)
            while row[crossing] < table[crossing + 1][hi]:
                crossing += 1
            while left_window[0][1] < crossing:
                left_window.popleft()
            while right_window and right_window[0][1] >= crossing:
                right_window.popleft()
            best = min(left_window[0], right_window[0]) if right_window else left_window[0]
            # The shorter ranges bring in the costliest hit, which every plan pays on some secret.
            row[hi] = max(best[0], row[hi - 1], shorter[hi])
    return lambda lo, hi: (table[lo][lo : hi + 1], [row[hi] for row in table[lo : hi + 1]])


def _push(window: deque[tuple[int, int]], cost: int, x: int) -> None:
    while window and window[-1][0] >= cost:
        window.pop()
    window.append((cost, x))
