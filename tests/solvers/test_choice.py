"""Which method takes which problem, and what is refused."""

import random
from types import SimpleNamespace

import psutil
import pytest

from guesscost import Game, LimitError, Threshold, solve
from guesscost.api.plan import solved_of
from guesscost.core.pricing import tally


@pytest.mark.parametrize(
    ("problem", "objective", "method"),
    [
        (Game(10**30, cost="0.5*x + 2"), "worst", "table-free"),
        (Threshold(10**30, pass_cost=10, fail_cost=0.2), "worst", "table-free"),
        (Threshold(10**30, cost=1), "mean", "table-free"),
        (Game(2000, cost="1 + x % 7"), "worst", "by-budget"),
        (Game(1), "worst", "table-free"),
        (Game(200, cost="x^2"), "worst", "table-free"),
        (Game(200, cost="(x - 50)^2"), "worst", "quadratic"),
        (Game(200, low_cost=3), "worst", "cubic"),
        (Game(200), "mean", "cubic"),
    ],
)
def test_the_choice_of_method(twins, problem, objective, method):
    plan = solve(problem, objective=objective)
    assert (plan.method, plan.exact) == (method, True)


@pytest.mark.slow
def test_the_stated_exact_sizes(kernels):
    squares = solve(Game(20_000, cost="(x - 50)^2"))
    assert squares.exact
    solution = solved_of(squares).solution
    assert tally(solution.problem, solution.strategy, 0, 20_000).worst == squares.worst_cost
    assert solve(Threshold(4096, fail_cost=0.2)).exact
    digits = random.Random(0).choices(range(1, 10), k=10**6)
    assert solve(Threshold(10**6, cost=digits), objective="worst").method == "by-budget"


def test_a_refusal_names_a_step_that_fits():
    with pytest.raises(LimitError, match="step=5000 "):
        Game("1..3e9", cost="x % 7")
    with pytest.raises(LimitError, match=r"step=0\.01 "):
        solve(Threshold("0..1e4", step="0.0001", prior=lambda x: 1))
    with pytest.raises(LimitError, match="500 values"):
        solve(Game(501), method="textbook")


@pytest.mark.slow
def test_memory_is_checked_before_it_is_taken(kernels, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=200 * 2**20))
    assert solve(Game(20_000, cost="(x - 50)^2")).method == "near-optimal"
    assert solve(Game(200_000, cost="(x - 50)^2")).method == "blocks"
    with pytest.raises(LimitError, match="not free"):
        solve(Threshold(200_000, prior=[1, 2] * 100_000))


def test_a_curve_past_the_kernels_integers_gets_a_plan_that_is_not_proven():
    assert not solve(Game(10**19, cost="x^2")).exact


def test_costs_that_had_to_be_rounded_say_so():
    assert solve(Game(50, cost="sqrt(x)")).rounded
    assert not solve(Game(50, cost="x / 8")).rounded
