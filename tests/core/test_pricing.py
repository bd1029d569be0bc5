"""What a strategy costs, against playing every outcome."""

import math
import random
from fractions import Fraction

import pytest
from oracle import Case

from guesscost import Game, solve


def test_bisection_is_priced_right_under_any_straight_prices():
    rng = random.Random(0)
    for _ in range(150):
        n = rng.randint(1, 70)
        lines = [(rng.randint(-3, 3), rng.randint(210, 400)) for _ in range(3)]
        case = Case(rng.random() < 0.5, *([a * x + b for x in range(n)] for a, b in lines))
        plan = solve(case.problem()).bisect
        assert case.play(plan) == (plan.worst_cost, plan.mean_cost), case


def test_decimals_stay_exact_and_roots_say_they_are_rounded():
    plan = solve(Game(10, cost="0.1*x"))
    assert (plan.worst_cost, plan.rounded) == (Fraction(8, 5), False)
    plan = solve(Game(3, cost=math.sqrt))
    assert (plan.worst_cost, plan.rounded) == (pytest.approx(math.sqrt(2), rel=1e-11), True)
