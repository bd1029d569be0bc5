"""How far near-optimal plans are from the optimum, on problems small enough to have both."""

import random

from guesscost import Plan, Threshold, solve
from guesscost.solvers.near_optimal import NearOptimal, first_band

N = 4000


def gap(problem, objective, as_if):
    """Planned with no more work for each value than `as_if` values would get."""
    near = Plan(problem, NearOptimal(problem, objective == "mean", first_band(as_if)), objective)
    best = solve(problem, objective=objective)
    assert best.exact
    return float(getattr(near, f"{objective}_cost") / getattr(best, f"{objective}_cost")) - 1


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
        gaps = [
            max(gap(each, objective, size) for each in problems for objective in ("worst", "mean"))
            for size in (10**4, 10**6)
        ]
        print(f"| {name} | {gaps[0]:.1%} | {gaps[1]:.1%} |")


if __name__ == "__main__":
    main()
