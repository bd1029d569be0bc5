"""How far near-optimal plans are from the optimum, on problems small enough to have both."""

import random

from guesscost import Threshold
from guesscost.api.problems import statement_of
from guesscost.core.solution import Solution
from guesscost.solvers.near_optimal.strategy import NearOptimal, first_band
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


def main():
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
    main()
