"""What a plan costs, beside bisection, and how sure that is."""

from typing import Any, NamedTuple

from guesscost.core.amounts import Amount
from guesscost.core.solution import Solution
from guesscost.inputs.statement import Statement
from guesscost.solvers.planning import Solved


class Standing(NamedTuple):
    objective: str
    exact: bool
    rounded: bool
    method: str


class Costs(NamedTuple):
    worst_cost: Amount
    mean_cost: Amount | None


class Headline(NamedTuple):
    """The little that is quick to work out, for output that is about something else."""

    threshold: bool
    values: str
    worst_cost: Amount
    mean_cost: Amount | None  # None unless the mean is the objective.
    standing: Standing


class Summary(NamedTuple):
    headline: Headline
    plan: Costs
    bisection: Costs
    first_guess: Any
    first_guess_text: str


def standing_of(solution: Solution) -> Standing:
    rounded, method = solution.problem.rounded, solution.strategy.method
    return Standing(solution.objective, solution.exact, rounded, method)


def costs_of(statement: Statement, solution: Solution) -> Costs:
    return Costs(statement.money(solution.worst), statement.mean_money(solution.mean))


def headline_of(solved: Solved) -> Headline:
    statement, solution = solved.statement, solved.solution
    return Headline(
        statement.problem.threshold,
        str(statement.values),
        statement.money(solution.worst),
        statement.mean_money(solution.mean) if solution.objective == "mean" else None,
        standing_of(solution),
    )


def summary_of(solved: Solved) -> Summary:
    statement, solution = solved.statement, solved.solution
    return Summary(
        headline_of(solved),
        costs_of(statement, solution),
        costs_of(statement, solution.bisection),
        statement.values[solution.first_guess],
        statement.values.text(solution.first_guess),
    )
