"""How far plans that are not proven optimal are from their bound, and from the optimum."""

import random

from guesscost import Game, Threshold, solve
from guesscost.api.problems import statement_of
from guesscost.core.solution import Solution
from guesscost.solvers.near_optimal.banded import NearOptimal, first_band
from guesscost.solvers.planning import plan_for
from guesscost.solvers.tallying import tally

N = 4000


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
    print("| The mean of | 10^4 values | 10^6 | 10^9 | 10^18 |\n|---|---|---|---|---|")
    rows = {"the game": (Game, {})}
    rows |= {f"a threshold, {x}": (Threshold, {"cost": x}) for x in ("x", "x^2", "sqrt(x)")}
    rows["a threshold, pass x and fail 50"] = Threshold, {"pass_cost": "x", "fail_cost": 50}
    for name, (kind, costs) in rows.items():
        plans = [solve(kind(n, **costs), objective="mean") for n in sizes]
        cells = [f"{float(plan.mean_cost / plan.lower_bound - 1):.1%}" for plan in plans]
        print(f"| {name} | {' | '.join(cells)} |")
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
    above_the_optimum()
