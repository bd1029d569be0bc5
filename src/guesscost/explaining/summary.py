"""What a plan costs, beside bisection, and how sure that is."""

from fractions import Fraction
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
    gap: Fraction | None  # If not exact: at most how far above the optimum, as a share of that.
    is_shortened: bool = False  # Whether it costs more so that its games stay playable.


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
    lower_bound: Amount | None


def standing_of(solution: Solution) -> Standing:
    rounded, method = solution.problem.rounded, solution.strategy.method
    floor = None if solution.exact else solution.lower_bound
    gap = Fraction(solution.cost) / floor - 1 if floor and solution.cost is not None else None
    return Standing(
        solution.objective, solution.exact, rounded, method, gap, solution.strategy.is_shortened
    )


def lower_bound_of(statement: Statement, solution: Solution) -> Amount | None:
    if (floor := solution.lower_bound) is None:
        return None
    is_mean = solution.objective == "mean"
    return statement.mean_money(Fraction(floor)) if is_mean else statement.money(floor)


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
        lower_bound_of(statement, solution),
    )
