"""What the tests of the solvers share."""

import random

from oracle import by_tie_rule

from guesscost import Plan
from guesscost.api.problems import statement_of
from guesscost.core.solution import Solution
from guesscost.solvers.planning import Solved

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


def sides_of(result):
    return result.passed, result.failed


def answer_of(result):
    return result.status, result.passed, result.failed
