"""How far plans that are not proven optimal are from their bound, and from the optimum."""

import random
from itertools import product

from guesscost import Game, Threshold
from guesscost.api.problems import statement_of
from guesscost.core.solution import Solution
from guesscost.solvers.near_optimal.banded import NearOptimal, first_band
from guesscost.solvers.planning import plan_for
from guesscost.solvers.strides.solver import Strides
from guesscost.solvers.tallying import tally

N = 4000
UNEQUAL = [("10*x", "x"), ("x", "3*x"), ("x", 50), (50, "x"), ("x", "sqrt(x)")]


def gaps(problem, objective):
    """Planned with no more work for each value than 10^4 values would get, and then 10^6."""
    statement = statement_of(problem)
    best = plan_for(statement, objective).solution
    assert best.exact
    for band in first_band(10**4), first_band(10**6):
        near = Solution(best.problem, NearOptimal(best.problem, objective, band), objective, tally)
        yield float(getattr(near, objective) / getattr(best, objective)) - 1


def above_the_bound():
    sizes = 10**4, 10**6, 10**9, 10**18
    print("| Problem | Objective | 10^4 values | 10^6 | 10^9 | 10^18 |\n" + "|---" * 6 + "|")
    rows = [("the game", Game, {}, "mean")]
    rows += [(f"cost {x}", Threshold, {"cost": x}, "mean") for x in ("x", "x^2", "sqrt(x)", "1/x")]
    rows.append(("cost x, log prior", Threshold, {"prior": "log"}, "mean"))
    for objective, (one, other) in product(("mean", "worst"), UNEQUAL):
        costs = {"pass_cost": one, "fail_cost": other}
        rows.append((f"pass {one}, fail {other}", Threshold, costs, objective))
    for objective in "mean", "worst":
        rows.append(
            ("the game, low x, high 50", Game, {"low_cost": "x", "high_cost": 50}, objective)
        )
    for name, kind, costs, objective in rows:
        solutions = [plan_for(statement_of(kind(n, **costs)), objective).solution for n in sizes]
        cells = [
            f"{float(each.cost / each.lower_bound - 1):.1%}{' †' * each.strategy.is_shortened}"
            for each in solutions
        ]
        print(f"| {name} | {objective} | {' | '.join(cells)} |", flush=True)
    print()


def strides_above_the_optimum():
    """The largest excess, over both kinds of search and both objectives."""
    print(f"| Prices | Strides above the optimum, on {N} values |\n|---|---|")
    for one, other in UNEQUAL:
        problems = (
            Game(N, low_cost=one, high_cost=other),
            Threshold(N, pass_cost=one, fail_cost=other),
        )
        excesses = []
        for problem, objective in product(problems, ("mean", "worst")):
            best = plan_for(statement_of(problem), objective).solution
            near = Solution(best.problem, Strides(best.problem, objective), objective, tally)
            excesses.append(float(near.cost / best.cost - 1))
        print(f"| {one} and {other} | {max(excesses):.1%} |")
    print()


def above_the_optimum():
    rng = random.Random(1)
    shapes = [
        "x",
        "x^2",
        f"1 + abs(x - {N // 2})",
        [rng.randint(1, 1000) for _ in range(N)],
        [1 if rng.random() < 0.05 else 30 for _ in range(N)],
    ]
    print("| Pass and fail cost | As for 10^4 values | As for 10^6 values |\n|---|---|---|")
    for name, fail_costs in ("the same", None), ("unrelated", [5, *shapes]):
        problems = [
            Threshold(N, pass_cost=shape, fail_cost=fail)
            for shape in shapes
            for fail in fail_costs or [shape]
        ]
        pairs = [list(gaps(each, aim)) for each in problems for aim in ("worst", "mean")]
        small, large = map(max, zip(*pairs, strict=True))
        print(f"| {name} | {small:.1%} | {large:.1%} |")


if __name__ == "__main__":
    above_the_bound()
    strides_above_the_optimum()
    above_the_optimum()
