"""The table-free solver for costs that only rise or only fall."""

import math
import random
from itertools import accumulate

import pytest
from conftest import document
from helpers import built, check, plan_by
from oracle import Case, cubic_table

from guesscost import Game, Points, Threshold, solve
from guesscost.api.problems import statement_of
from guesscost.core import pricing, pricing_large
from guesscost.core.series import Series
from guesscost.core.strategy import Bisection
from guesscost.solvers import native, tallying
from guesscost.solvers.quadratic import Quadratic
from guesscost.solvers.rising import table_free as strategy
from guesscost.solvers.rising.climb import Climb
from guesscost.solvers.rising.meter import Meter
from guesscost.solvers.rising.table_free import TableFree


def one_way(rng, n):
    """Prices that go one way and lie on no line, with ties, zeros and jumps."""
    top, chance = rng.choice([1, 3, 50, 10**6]), rng.choice([0.05, 0.3, 1])
    while True:
        steps = [rng.randint(0, top) * (rng.random() < chance) for _ in range(n - 1)]
        for _ in range(rng.choice([0, 0, 1, 3])):
            steps[rng.randrange(n - 1)] += top * rng.choice([5, n, n * n])
        prices = list(accumulate(steps, initial=rng.choice([0, 0, 1, top * n])))
        if not Series.listed(prices).line:
            return prices[:: rng.choice([1, -1])]


def test_against_the_brute_force(twins):
    rng = random.Random(0)
    for _ in range(120):
        prices = one_way(rng, rng.randint(3, 11))
        hits = rng.choice([[0] * len(prices), [7] * len(prices), prices])
        case = Case(rng.random() < 0.4, prices, prices, hits)
        check(case, plan_by(TableFree, case.problem(), "worst"))


@pytest.mark.slow
def test_thousands_equal_the_quadratic_method(twins):
    rng = random.Random(1)
    for _ in range(2000):
        n = rng.randint(3, rng.choice([20, 20, 300] if native.enabled else [12, 40]))
        factor = rng.choice([1] * 17 + [10**20, 10**50, 10**150]) if n < 60 else 1
        prices = [factor * price + (factor > 1) for price in one_way(rng, n)]
        problem = rng.choice([Game, Threshold])(n, cost=prices)
        ours, table = (built(solver, problem, "worst") for solver in (TableFree, Quadratic))
        for lo, hi in (0, n), sorted(rng.sample(range(n + 1), 2)):
            assert ours.worst(lo, hi) == table.worst(lo, hi), (prices, lo, hi)
            assert ours.guess(lo, hi) == table.guess(lo, hi), (prices, lo, hi)


@pytest.mark.parametrize("last_is_free", [True, False])
def test_cover_and_root_need_no_quick_test(last_is_free):
    rng = random.Random(2)
    for _ in range(25):
        prices = sorted(one_way(rng, 30))
        table = cubic_table(prices, last_is_free).tolist()
        climb = Climb(prices.__getitem__, 2 if last_is_free else 1, Meter(math.inf))
        for _ in range(40):
            lo, hi = sorted(rng.sample(range(31), 2))
            budget = max(table[rng.randrange(hi)][hi] + rng.choice([-1, 0, prices[lo]]), 0)
            reach = next(p for p in range(lo, hi + 1) if table[p][hi] <= budget)
            able = (x for x in range(lo, hi) if prices[x] + table[x + 1][hi] <= budget)
            assert climb.cover(lo, hi, budget) == reach
            assert climb.root(lo, hi, budget) == next(able, hi)


def test_the_kernel_prices_a_plan_as_playing_it_does(kernels):
    rng = random.Random(3)
    for _ in range(40):
        prices = one_way(rng, 500)
        prior = rng.choice([None, [rng.randint(0, 9) for _ in prices]])
        problem = statement_of(rng.choice([Game, Threshold])(500, cost=prices, prior=prior)).problem
        for each in TableFree(problem, "worst"), Bisection():
            for lo, hi in (0, 500), (37, 411):
                assert tallying.tally(problem, each, lo, hi) == pricing.tally(problem, each, lo, hi)
        plain = pricing.tally(problem, Bisection(), 0, 500)
        assert pricing_large.bisection_worst(problem, 0, 500)[0] == plain.worst


@pytest.mark.parametrize(("n", "worst"), [(10**6, 14858762934888), (10**9, 24301017352113721714)])
def test_large_squares(twins, n, worst):
    plan = solve(Game(n, cost="x^2"))
    assert (plan.worst_cost, plan.exact, plan.method) == (worst, True, "table-free")
    assert worst < plan.bisect.worst_cost
    assert (plan.mean_cost is not None) == (native.enabled and n == 10**6)


@pytest.mark.parametrize(
    "cost",
    [
        "x*(x+1)/2 + 0.5*x",
        "ceil(x/64)^2",
        "max(x, 5*x - 3e7) + min(x, 1000)",
        "x if x < 9e6 else 3*x",
        "(1e7 - x)^2",
        "x^6",
        "1e120*x^2 + 1",
        "-((-x) // 1000)",
        Points({0: 1, 5 * 10**6: 2.5, 9 * 10**6: 30, 10**8: 31}),
    ],
)
def test_the_twins_agree_on_curves(kernels, monkeypatch, cost):
    problem = Game(10**7, cost=cost)
    ranges = [(0, 3000), (9 * 10**6 - 1500, 9 * 10**6 + 1500)]
    compiled = built(TableFree, problem, "worst")
    monkeypatch.setattr(native, "enabled", False)
    python = built(TableFree, problem, "worst")
    for lo, hi in ranges:
        assert compiled.worst(lo, hi) == python.worst(lo, hi)
        assert compiled.guess(lo, hi) == python.guess(lo, hi)


def test_the_dearest_game_at_1e18_pays_the_worst_case(kernels):
    plan = solve(Game(10**18, cost="x^2"))
    x = plan.first_guess
    assert plan.worst_cost == x * x + max(plan.cost(1, x - 1), plan.cost(x + 1, 10**18))
    explained = document("explain", "1e9", "--cost", "x^2")
    assert sum(step["cost"] for step in explained["dearest_path"]) == explained["worst_cost"]
    assert (
        sum(step["cost"] for step in explained["bisect_path"]) == explained["bisect"]["worst_cost"]
    )


@pytest.mark.posix
def test_a_real_search_follows_the_plan_for_a_curve(kernels):
    run = ["run", "1e7", "--cost", "x^2", "--objective", "worst", "--"]
    result = document(*run, "test", "{}", "-lt", 7654321)
    assert (result["failed"], result["plan"]["exact"]) == (7654321, True)
    assert result["spent"] <= result["plan"]["worst_cost"]


def test_too_much_work_is_left_to_the_next_method(kernels, monkeypatch):
    steep = [int(10**6 * 2 ** (x / 50)) for x in range(1000)]
    assert solve(Game(1000, cost=steep)).method == "quadratic"
    monkeypatch.setattr(strategy, "most_work", lambda count: 1000)
    plan = solve(Game(10**9, cost="x^2"))
    assert not plan.exact and plan.lower_bound < 24301017352113721714 <= plan.worst_cost


def test_a_plan_stays_proven_when_only_its_mean_is_too_much_work(kernels, monkeypatch):
    monkeypatch.setattr(strategy, "most_work", lambda count: 10**6)
    plan = solve(Game(10**5, cost="x^4"))
    assert (plan.exact, plan.mean_cost) == (True, None)


def test_a_staircase_and_its_mirror(twins):
    up, down = (solve(Game(10**12, cost=x)) for x in ("(x - 1)//1e11", "(1e12 - x)//1e11"))
    assert up.worst_cost == down.worst_cost and up.exact and down.exact


@pytest.mark.parametrize(("power", "method"), [(1, "table-free"), (4, "quadratic")])
def test_a_high_degree_is_tried_in_full_also_as_a_fraction(kernels, monkeypatch, power, method):
    monkeypatch.setattr(strategy, "most_work", lambda count: 60_000)  # Too little for every range.
    assert solve(Game(2000, cost=f"x^{power} * (x + 1) / 2")).method == method
