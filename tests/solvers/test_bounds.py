"""No lower bound may exceed the optimum, and on smooth costs it must come close."""

import math
import random

import numpy as np
import pytest
from conftest import cli, document
from helpers import OBJECTIVES, shapes
from oracle import Case, random_case

from guesscost import Game, Threshold, solve
from guesscost.api.problems import statement_of
from guesscost.solvers.bounds import lower_bound
from guesscost.solvers.bounds.flat import LeastTotals, capacity, least_budget, ramp_loss


def floor_of(problem, objective, cells=None):
    statement = statement_of(problem)
    return lower_bound(statement.problem, objective, cells) * statement.unit


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_against_the_brute_force(objective):
    for seed in range(1500):
        case = random_case(seed, most=7, same=seed % 2)
        cells = random.Random(seed).choice([None, None, 1, 2, 3])
        assert floor_of(case.problem(), objective, cells) <= case.optimum(objective), case


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.slow
def test_against_the_exact_methods_where_the_bound_is_tight(objective):
    rng, closest = random.Random(0), 0
    for seed in range(500):
        n, threshold = rng.choice([15, 31, 63, rng.randint(2, 70)]), rng.random() < 0.5
        start, power = rng.choice([0, 0, 3, 1000]), rng.choice([0, 0.5, 1, 1, 2, 5])
        smooth = [start + round(99 * x**power) for x in range(n)][:: rng.choice([1, -1])]
        low = rng.choice([smooth, smooth, *shapes(n, seed).values()])
        high = rng.choice([low, low, [3 * x for x in low], [50] * n, [0] * n, smooth])
        weights = rng.choice([None, None, [2 ** rng.randint(0, 9) for _ in range(n + threshold)]])
        problem = Case(threshold, low, high, rng.choice([None, low]), weights).problem()
        best = getattr(solve(problem, objective=objective), f"{objective}_cost")
        floor = floor_of(problem, objective, rng.choice([None, None, 5]))
        assert floor <= best, seed
        closest += floor > 0.97 * best > 0
    assert closest > 10


@pytest.mark.parametrize("prices", [(1, 1), (1, 10), (10, 1), (1, 5000), (5000, 1)])
def test_the_loss_of_a_ramp_is_enough_and_hardly_more(prices):
    """g of docs/internals/bounds.md, from its definition."""
    lower, higher = (each * capacity(*prices) for each in prices)
    odds = np.geomspace(1e-6, 1e7, 10**5)
    p, q = odds / (1 + odds), 1 / (1 + odds)
    entropy = -p * np.log2(p) - q * np.log2(q)
    assert (p * lower + q * higher >= entropy).all()
    g = p * (p * lower + q * higher) - entropy / 2
    g += p * q * (np.log2(q / p) / 2 + 2 * ramp_loss(lower, higher))
    assert 0 < (g / (p * q)).min() < 0.02


@pytest.mark.parametrize("prices", [(1, 1), (2, 3), (1, 12), (40, 1), (0, 5)])
def test_the_floors_for_constant_prices_are_the_exact_costs(prices):
    totals = LeastTotals(*prices, 200)
    for n in range(1, 200, 9):
        search = Threshold(n, pass_cost=prices[0], fail_cost=prices[1])
        total = float(solve(search).mean_cost) * (n + 1)
        assert 0.98 * total < totals.at(n + 1) <= total * (1 + 1e-9)
        for problem in search, Game(n, low_cost=prices[0], high_cost=prices[1]):
            worst = solve(problem, objective="worst").worst_cost
            assert 0.999 * worst <= least_budget(n, *prices, problem is search) <= worst


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.slow
def test_unequal_smooth_prices_against_the_exact_methods(kernels, objective):
    rng, closest = random.Random(1), 0
    shapes = ["x", "10*x", "x+900", "N+1-x", "50", "3", "x^2", "sqrt(x)", "1000/x", "x//40+1"]
    for _ in range(60):
        n = rng.choice([90, 400, 1000])
        low, high = (each.replace("N", str(n)) for each in rng.sample(shapes, 2))
        prior = rng.choice(["uniform", "uniform", "log"])
        problem = rng.choice(
            [
                Game(n, low_cost=low, high_cost=high, prior=prior),
                Threshold(n, pass_cost=low, fail_cost=high, prior=prior),
            ]
        )
        best = getattr(solve(problem, objective=objective), f"{objective}_cost")
        floor = floor_of(problem, objective, rng.choice([None, 50]))
        assert floor <= best, (n, low, high, prior)
        closest += floor > 0.9 * best
    assert closest > 10


@pytest.mark.parametrize("n", [8200, 10**5, 10**9, 10**18])
@pytest.mark.parametrize("kind", [Game, Threshold])
def test_the_mean_of_straight_costs_is_within_one_percent(kernels, kind, n):
    plan = solve(kind(n, cost="x" if n % 3 == 1 else f"{n} - x"), objective="mean")
    assert plan.lower_bound < plan.mean_cost <= min(1.01 * plan.lower_bound, plan.bisect.mean_cost)


@pytest.mark.parametrize("n", [8200, 10**12])
@pytest.mark.parametrize("cost", ["x^2", "x*log(x)", "sqrt(x)"])
def test_the_mean_of_smooth_costs_is_within_five_percent(kernels, cost, n):
    plan = solve(Threshold(n, cost=cost))
    assert plan.exact or plan.lower_bound < plan.mean_cost < 1.05 * plan.lower_bound


def test_every_plan_has_a_bound_and_says_its_gap():
    proven = solve(Threshold(50))
    assert proven.lower_bound == proven.bisect.lower_bound == proven.mean_cost
    assert solve(Game(40), budget=125).lower_bound == solve(Game(40), objective="mean").mean_cost
    result = document("solve", "1e9", "--threshold")
    gap = math.ceil(1000 * (result["mean_cost"] / result["lower_bound"] - 1)) / 10
    assert f"at most {gap}% above the best possible" in cli("solve", "1e9", "--threshold").stdout
