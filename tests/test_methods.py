"""Every method, kind and objective against brute force, with and without the C kernels."""

import math
import random
from fractions import Fraction
from functools import partial

import pytest
from oracle import Case, by_tie_rule, cubic_table, random_case

from guesscost import Game, InputError, LimitError, Plan, Threshold, solve
from guesscost.api.plan import solved_of
from guesscost.api.problems import statement_of
from guesscost.core.pricing import tally
from guesscost.core.solution import Solution
from guesscost.solvers import native
from guesscost.solvers.by_budget import ByBudget
from guesscost.solvers.cubic import Cubic
from guesscost.solvers.near_optimal import NearOptimal, first_band
from guesscost.solvers.planning import Solved
from guesscost.solvers.quadratic import Quadratic
from guesscost.solvers.textbook import Textbook

OBJECTIVES = ["worst", "mean"]


def check(case, plan):
    options = case.solver(plan.objective)
    assert getattr(plan, f"{plan.objective}_cost") == case.optimum(plan.objective), case
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost), case
    for low in range(1, case.n + 1):
        for high in range(low, case.n + 1):
            secrets = tuple(range(low, high + 1 + case.threshold))
            assert plan.guess(low, high) == by_tie_rule(options(secrets)), (case, low, high)


def built(solver, problem, objective, **more):
    return solver(statement_of(problem).problem, objective, **more)


def plan_by(solver, problem, objective, **more):
    statement = statement_of(problem)
    strategy = solver(statement.problem, objective, **more)
    return Plan(Solved(statement, Solution(statement.problem, strategy, objective)))


def free_on_both_sides_or_neither(case):
    case.too_high = [a and (b or 1) for a, b in zip(case.too_low, case.too_high, strict=True)]
    return case


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("method", [Textbook, Cubic])
def test_general_methods(twins, method, objective):
    for seed in range(150):
        case = random_case(seed)
        check(case, plan_by(method, case.problem(), objective))


def test_quadratic(twins):
    for seed in range(200):
        case = random_case(seed, most=11, same=True)
        check(case, plan_by(Quadratic, case.problem(), "worst"))


@pytest.mark.parametrize("parts", [1, 3])
def test_by_budget(twins, parts, monkeypatch):
    monkeypatch.setattr("guesscost.solvers.by_budget.LEAST_PART", 2)
    monkeypatch.setattr(native, "cores", lambda: parts)
    for seed in range(200):
        case = free_on_both_sides_or_neither(random_case(seed, most=11, tops=(1, 2, 9)))
        check(case, plan_by(ByBudget, case.problem(), "worst", rows=400))


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_near_optimal_is_optimal_within_its_band(twins, objective):
    for seed in range(100):
        case = random_case(seed, tops=(1, 2, 40))
        check(case, plan_by(NearOptimal, case.problem(), objective, band=16))


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_one_constant_per_answer(objective):
    rng = random.Random(0)
    for _ in range(150):
        n, threshold = rng.randint(1, 14), rng.random() < 0.5
        case = Case(threshold, *([rng.choice([0, 1, 1, 2, 3, 7, 50])] * n for _ in range(3)))
        plan = solve(case.problem(), objective=objective)
        assert plan.method == "table-free"
        check(case, plan)


def test_bisection_is_priced_right_under_any_straight_prices():
    rng = random.Random(0)
    for _ in range(150):
        n = rng.randint(1, 70)
        lines = [(rng.randint(-3, 3), rng.randint(210, 400)) for _ in range(3)]
        case = Case(rng.random() < 0.5, *([a * x + b for x in range(n)] for a, b in lines))
        plan = solve(case.problem()).bisect
        assert case.play(plan) == (plan.worst_cost, plan.mean_cost), case


def shapes(n, seed):
    rng = random.Random(seed)
    return {
        "rising": [x * x for x in range(n)],
        "falling": [(n - x) ** 3 for x in range(n)],
        "valley": [abs(x - n // 3) + 1 for x in range(n)],
        "hill": [n * n - (x - n // 2) ** 2 for x in range(n)],
        "wide": [rng.randint(0, 10**6) for _ in range(n)],
        "narrow": [rng.randint(1000, 2000) for _ in range(n)],
        "cached": [1 if x % 5 == 0 else 30 for x in range(n)],
        "digits": [rng.randint(0, 9) for _ in range(n)],
    }


@pytest.mark.parametrize("n", [127, 128, 129, 400])
@pytest.mark.parametrize("shape", shapes(1, 0))
def test_kernels_across_their_tiles(kernels, n, shape):
    prices = shapes(n, n)[shape]
    table, rng = cubic_table(prices, True), random.Random(0)
    ranges = [(0, n), *(sorted(rng.sample(range(n + 1), 2)) for _ in range(300))]
    # A huge price for a hit that is the same everywhere forces 128 bits and changes no choice.
    for hit in (0, 2**70 + 1):
        problem = Game(n, cost=prices, hit_cost=hit)
        strategies = [built(solver, problem, "worst") for solver in (Quadratic, Cubic)]
        if max(prices) <= 30 and not hit:
            strategies.append(built(ByBudget, problem, "worst", rows=400))
        for lo, hi in ranges:
            assert {strategy.worst(lo, hi) for strategy in strategies} == {int(table[lo, hi]) + hit}
            assert len({strategy.guess(lo, hi) for strategy in strategies}) == 1


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(("method", "n"), [(Cubic, 200), (partial(NearOptimal, band=16), 700)])
@pytest.mark.parametrize("seed", range(4))
def test_the_twins_give_the_same_plan(kernels, monkeypatch, method, n, objective, seed):
    case = random_case(seed, least=n - 10, most=n, tops=[(3, 1000, 10**17, 10**6)[seed]])
    if seed == 3:
        case.weights = [1 / secret for secret in case.secrets]
    problem, rng = case.problem(), random.Random(0)
    compiled = built(method, problem, objective)
    monkeypatch.setattr(native, "enabled", False)
    python = built(method, problem, objective)
    for lo, hi in [(0, case.n), *(sorted(rng.sample(range(case.n + 1), 2)) for _ in range(500))]:
        assert compiled.guess(lo, hi) == python.guess(lo, hi)
        assert compiled.worst(lo, hi) == python.worst(lo, hi)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("shape", shapes(1, 0))
def test_near_optimal_is_within_two_percent(kernels, shape, objective):
    prices = shapes(1500, 0)[shape]
    lopsided = Threshold(1500, cost=prices, fail_cost=500, prior="log")
    # The bands of a million values, and of the least that is past the exact limits.
    for problem, count in (Game(1500, cost=prices), 10**6), (lopsided, 9000):
        near = plan_by(NearOptimal, problem, objective, band=first_band(count))
        best = solve(problem, objective=objective)
        assert best.exact
        cost, least = (getattr(plan, f"{objective}_cost") for plan in (near, best))
        assert least * 0.999999 <= cost <= least * 1.02


def test_past_the_exact_limits_the_plan_says_so_and_its_costs_are_its_own(twins):
    n = 9000 if native.enabled else 700
    case = Case(True, shapes(n, 0)["narrow"], shapes(n, 1)["wide"])
    plan = solve(case.problem())
    assert (plan.method, plan.exact) == ("near-optimal", False)
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert plan.mean_cost <= plan.bisect.mean_cost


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
            with pytest.raises(
                InputError, match=f"least possible is --budget {safest.worst_cost}$"
            ):
                solve(problem, budget=safest.worst_cost - 1)


@pytest.mark.parametrize("cost", ["sqrt(x)", "x/3", "x/7 + 1e20"])
def test_the_least_budget_is_enough_as_printed(cost):
    problem = Game(20, cost=cost)
    with pytest.raises(InputError) as refusal:
        solve(problem, budget=1)
    plan = solve(problem, budget=str(refusal.value).split()[-1])
    assert plan.worst_cost == solve(problem).worst_cost


@pytest.mark.parametrize(
    ("problem", "objective", "method"),
    [
        (Game(10**30, cost="0.5*x + 2"), "worst", "table-free"),
        (Threshold(10**30, pass_cost=10, fail_cost=0.2), "worst", "table-free"),
        (Threshold(10**30, cost=1), "mean", "table-free"),
        (Game(2000, cost="1 + x % 7"), "worst", "by-budget"),
        (Game(200, cost="x^2"), "worst", "quadratic"),
        (Game(200, low_cost=3), "worst", "cubic"),
        (Game(200), "mean", "cubic"),
    ],
)
def test_the_choice_of_method(twins, problem, objective, method):
    plan = solve(problem, objective=objective)
    assert (plan.method, plan.exact) == (method, True)


def test_the_stated_exact_sizes(kernels):
    squares = solve(Game(20_000, cost="x^2"))
    assert squares.exact
    solution = solved_of(squares).solution
    assert tally(solution.problem, solution.strategy, 0, 20_000).worst == squares.worst_cost
    assert solve(Threshold(4096, fail_cost=0.2)).exact
    digits = random.Random(0).choices(range(1, 10), k=10**6)
    assert solve(Threshold(10**6, cost=digits), objective="worst").method == "by-budget"


def test_a_refusal_names_a_step_that_fits():
    with pytest.raises(LimitError, match="--step 5000 "):
        Game("1..3e9", cost="x^2")
    with pytest.raises(LimitError, match=r"--step 0\.01 "):
        solve(Threshold("0..1e4", step="0.0001"))
    with pytest.raises(LimitError, match="500 values"):
        solve(Game(501), method="textbook")


def test_memory_is_checked_before_it_is_taken(kernels, monkeypatch):
    monkeypatch.setattr(native, "free_memory", lambda: [200 * 2**20])
    assert solve(Game(20_000, cost="x^2")).method == "near-optimal"
    with pytest.raises(LimitError, match="not free"):
        solve(Game(200_000, cost="x^2"))


def test_decimals_stay_exact_and_roots_say_they_are_rounded():
    plan = solve(Game(10, cost="0.1*x"))
    assert (plan.worst_cost, plan.rounded) == (Fraction(8, 5), False)
    plan = solve(Game(3, cost=math.sqrt))
    assert (plan.worst_cost, plan.rounded) == (pytest.approx(math.sqrt(2), rel=1e-11), True)


def test_a_budget_past_the_cubic_limit(twins):
    n = 8200 if native.enabled else 520
    prices = list(range(1, n + 1))
    case = Case(True, prices, prices)
    safest, eager = (solve(case.problem(), objective=objective) for objective in OBJECTIVES)
    budget = (safest.worst_cost + eager.worst_cost) // 2
    plan = solve(case.problem(), budget=budget)
    assert (plan.method, plan.exact) == ("near-optimal within a budget", False)
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert plan.worst_cost <= budget < eager.worst_cost
    assert plan.mean_cost < safest.mean_cost


def test_a_budget_when_neither_objective_is_exact(monkeypatch):
    monkeypatch.setattr(native, "enabled", False)
    case = Case(True, shapes(520, 0)["narrow"], shapes(520, 1)["wide"])
    safest = solve(case.problem(), objective="worst")
    plan = solve(case.problem(), budget=safest.worst_cost)
    assert not safest.exact and not plan.exact
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert plan.worst_cost <= safest.worst_cost and plan.mean_cost <= safest.mean_cost
    with pytest.raises(InputError, match=f"best found is --budget {safest.worst_cost}$"):
        solve(case.problem(), budget=safest.worst_cost - 1)


def test_a_budget_with_too_many_values_to_blend_the_plans(monkeypatch):
    monkeypatch.setattr("guesscost.solvers.within_budget.MOST_VALUES", 99)
    case = Case(False, list(range(1, 101)), list(range(1, 101)))
    plan = solve(case.problem(), budget=400)
    assert (plan.method, plan.exact, case.play(plan)[0]) == ("table-free", False, 400)


def test_a_budget_with_too_many_values_to_lower_the_mean():
    plan = solve(Game(10**9), budget=10**11)
    assert (plan.objective, plan.worst_cost) == ("worst", 25185825311)
    with pytest.raises(LimitError, match="mean objective"):
        solve(Game(10**9), budget=10**11, objective="mean")


def test_by_budget_gives_up_when_its_estimate_was_too_low(twins):
    prices = [1] * 200 + [40] * 200
    problem = Game(400, cost=prices)
    core = statement_of(problem).problem
    assert ByBudget.suits(core, "worst") and ByBudget.build(core, "worst") is None
    plan = solve(problem)
    assert (plan.method, plan.worst_cost) == ("quadratic", cubic_table(prices, True)[0, 400])


def test_by_budget_leaves_a_guess_that_is_free_on_one_side(twins):
    too_low, too_high = [x % 3 for x in range(200)], [1] * 200
    case = Case(False, too_low, too_high)
    plan = solve(case.problem())
    assert (plan.method, plan.worst_cost) == ("cubic", case.play(plan)[0])
