"""A budget is kept, and lowers the mean."""

import pytest
from helpers import OBJECTIVES, shapes
from oracle import Case, random_case

from guesscost import Game, InputError, min_cost, solve
from guesscost.solvers import native


def test_a_budget_is_kept_and_lowers_the_mean(twins):
    for seed in range(120):
        case = random_case(seed, most=12, tops=(5, 40))
        problem = case.problem()
        safest, eager = (solve(problem, objective=objective) for objective in OBJECTIVES)
        for budget in {safest.worst_cost, (safest.worst_cost + eager.worst_cost) // 2, 10**6}:
            plan = solve(problem, budget=budget)
            assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
            assert plan.worst_cost <= budget
            assert eager.mean_cost <= plan.mean_cost <= safest.mean_cost
            assert plan.exact == (plan.mean_cost == eager.mean_cost)
        if safest.worst_cost:
            with pytest.raises(InputError, match=f"least possible is budget={safest.worst_cost}$"):
                solve(problem, budget=safest.worst_cost - 1)


@pytest.mark.parametrize("cost", ["sqrt(x)", "x/3", "x/7 + 1e20"])
def test_the_least_budget_is_enough_as_printed(cost):
    problem = Game(20, cost=cost)
    with pytest.raises(InputError) as refusal:
        solve(problem, budget=1)
    plan = solve(problem, budget=str(refusal.value).split("=")[-1])
    assert plan.worst_cost == solve(problem).worst_cost


@pytest.mark.slow
def test_a_budget_past_the_cubic_limit(twins):
    n = 8200 if native.enabled else 520
    prices = list(range(1, n + 1))
    case = Case(True, prices, prices)
    safest, eager = (solve(case.problem(), objective=objective) for objective in OBJECTIVES)
    budget = (safest.worst_cost + eager.worst_cost) // 2
    plan = solve(case.problem(), budget=budget)
    assert (plan.method, plan.exact) == ("blocks within a budget", False)
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert plan.worst_cost <= budget < eager.worst_cost
    assert plan.mean_cost < safest.mean_cost


@pytest.mark.slow
def test_a_budget_when_neither_objective_is_exact(monkeypatch):
    monkeypatch.setattr(native, "enabled", False)
    case = Case(True, shapes(520, 0)["narrow"], shapes(520, 1)["wide"])
    safest = solve(case.problem(), objective="worst")
    plan = solve(case.problem(), budget=safest.worst_cost)
    assert not safest.exact and not plan.exact
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert plan.worst_cost <= safest.worst_cost and plan.mean_cost <= safest.mean_cost
    with pytest.raises(InputError, match=f"best found is budget={safest.worst_cost}$"):
        solve(case.problem(), budget=safest.worst_cost - 1)


def test_a_budget_with_too_many_values_to_blend_the_plans(monkeypatch):
    monkeypatch.setattr("guesscost.solvers.within_budget.MOST_VALUES", 99)
    case = Case(False, list(range(1, 101)), list(range(1, 101)))
    plan = solve(case.problem(), budget=400)
    assert (plan.method, plan.exact, case.play(plan)[0]) == ("table-free", False, 400)


def test_a_budget_with_too_many_values_to_lower_the_mean():
    plan = solve(Game(10**9), budget=10**11)
    assert (plan.objective, plan.worst_cost) == ("worst", 25185825311)
    eager = solve(Game(10**9), budget=10**11, objective="mean")
    assert eager.lower_bound < eager.mean_cost < plan.bisect.mean_cost
    assert solve(Game(10**8), budget=min_cost(10**8), objective="mean").worst_cost == min_cost(
        10**8
    )
