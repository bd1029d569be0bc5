"""Remake the table in docs/internals/savings.md: what plans cost beside three rules of thumb."""

import math
import random
import re
from pathlib import Path

from guesscost import Threshold, solve

PAGE = Path(__file__).parent.parent / "docs" / "internals" / "savings.md"
N = 1000
VALUES = range(1, N + 1)
FIFTHS, SCATTERED = set(range(5, N + 1, 5)), set(random.Random(1).sample(VALUES, 50))


def same(price):
    return [price] * N


def builds(cached, others):
    return [1 if x in cached else others for x in VALUES]


# Name, pass costs, fail costs (None if the same), prior, cached values, objectives.
CASES = [
    ("all equal", same(1), None, "uniform", None, ["mean"]),
    ("x", list(VALUES), None, "uniform", None, ["mean", "worst"]),
    ("x, log prior", list(VALUES), None, "log", None, ["mean", "worst", "budget"]),
    ("x², log prior", [x * x for x in VALUES], None, "log", None, ["mean"]),
    ("pass 1, fail 2", same(1), same(2), "uniform", None, ["mean"]),
    ("pass 1, fail 10", same(1), same(10), "uniform", None, ["mean"]),
    ("pass 10, fail 0.2", same(10), same(0.2), "uniform", None, ["mean"]),
    ("every fifth 1, others 30", builds(FIFTHS, 30), None, "uniform", FIFTHS, ["mean"]),
    ("50 at random 1, others 30", builds(SCATTERED, 30), None, "uniform", SCATTERED, ["mean"]),
    ("50 at random 1, others 2", builds(SCATTERED, 2), None, "uniform", SCATTERED, ["mean"]),
]


def bisection(low, high):
    return (low + high) // 2


def doubling(low, high):
    """1, 2, 4, ... until one fails, then bisection."""
    power = 1 << (low - 1).bit_length()
    return power if power <= high == N else bisection(low, high)


def cached_first(cached):
    def rule(low, high):
        """Bisect the cached values that are left, then the rest."""
        left = sorted(x for x in cached if low <= x <= high)
        return left[(len(left) - 1) // 2] if left else bisection(low, high)

    return rule


def price(rule, passes, fails, prior):
    """The worst case and the mean of a rule, by playing every boundary."""

    def totals(low, high, paid):
        if low > high:
            return [paid]
        x = rule(low, high)
        below = totals(low, x - 1, paid + fails[x - 1])
        return below + totals(x + 1, high, paid + passes[x - 1])

    costs = totals(1, N, 0)
    weights = [math.log1p(1 / x) if prior == "log" else 1 for x in range(1, N + 2)]
    return max(costs), sum(c * w for c, w in zip(costs, weights, strict=True)) / sum(weights)


def table():
    lines = ["| Costs | Plan | Bisection | Doubling | Cached first |", "|---|---|---|---|---|"]
    for name, passes, fails, prior, cached, objectives in CASES:
        fails = fails or passes
        problem = Threshold(VALUES, pass_cost=passes, fail_cost=fails, prior=prior)
        rules = [bisection, doubling, cached and cached_first(cached)]
        theirs = [rule and price(rule, passes, fails, prior) for rule in rules]
        for objective in objectives:
            aim = {"budget": theirs[0][0]} if objective == "budget" else {"objective": objective}
            plan = solve(problem, **aim)
            worst, mean = float(plan.worst_cost), float(plan.mean_cost)
            cells = [f"{worst / r[0]:.2f} / {mean / r[1]:.2f}" if r else "-" for r in theirs]
            lines.append(f"| {' | '.join([name, objective, *cells])} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(re.sub(r"(?m)(^\|.*\n)+", table(), page, count=1), encoding="utf-8")
